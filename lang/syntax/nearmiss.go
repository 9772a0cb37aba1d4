package syntax

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"archlang/lang/diag"
	"archlang/lang/lazy"
)

var (
	habits = map[string]string{
		"times": "the number stands alone: `retry 3 { … }`", "elif": "write `else if`", "elsif": "write `else if`",
	}
	spokenDuration = lazy.Regexp(`^([\d.]+)[ \x{a0}]*(\pL+)`)
	unitSpellings  = []struct{ prefix, unit string }{
		{"ms", "ms"}, {"milli", "ms"}, {"mo", ""}, {"s", "s"}, {"m", "m"}, {"h", "h"}, {"d", "d"}, {"w", "w"},
	}
)

// stepHabits gives the working form of steps that other languages have.
var stepHabits = map[string]string{
	"race": "for the first of two events, write `try { await A } on B { … }`; " +
		"to stop branches when one fails, `parallel until failure { … }`",
	"timeout": "for a deadline, write `try within 30s { … }`",
	"within":  "for a deadline, write `try within 30s { … }`",
	"sleep":   "for a timer, write `await 30s`",
	"wait":    "write `await 30s` for a timer, `await Event`, or `await until condition`",
	"throw":   "write `fail \"cause\"`, or `rethrow` in a catch",
	"raise":   "write `fail \"cause\"`, or `rethrow` in a catch",
	"goto":    "write `go label`",
}

// nearMiss recognises what people type out of habit from other languages and
// editors, and returns the fix.
func nearMiss(text string, found *lexer.Token, wanted string) string {
	before, rest := strings.TrimRight(text[:found.Pos.Offset], " \t"), text[found.Pos.Offset:]
	previous := before[strings.LastIndexAny(before, " \t\n")+1:]
	lowered := strings.ToLower(previous)
	startsWith := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(rest, p) })
	}
	switch {
	case startsWith("“", "”", "„", "‘", "’", "«", "»"):
		return `this is a curly quote: strings take straight double quotes, as in "text"`
	case startsWith("'", "`"):
		return `strings take double quotes, as in "text"`
	case startsWith("->", "-->", "=>", "→"):
		return "a call is written with `>` alone: `Shop > Bank.charge`"
	case startsWith("#"):
		return "a comment starts with `//`, not `#`"
	case startsWith("=======", ">>>>>>>", "|||||||"):
		return "this is a merge-conflict marker: resolve the conflict and remove it"
	case startsWith("≤", "≥", "≠"):
		return "write comparisons as `<=`, `>=` and `!=`"
	case startsWith("(") && wanted != aSelector:
		return "calls and conditions take no parentheses"
	case found.Type == numberToken || found.Type == durationToken:
		return durationHint(rest, wanted)
	case found.Type == endToken && strings.HasPrefix(strings.TrimSpace(rest), "{"):
		return "put the `{` on the same line"
	case habits[found.Value] != "":
		return habits[found.Value]
	case previous == "loops" && found.Value == "end":
		return "`loops end` stands in `given`"
	case previous == "case":
		return "a case has no keyword: write just its name, as in `paper: > Printer.print`"
	case previous == "never" && wanted != "`late`":
		return "`never` comes after the step, as in `Bank.refund never`"
	case wanted == aCheck && found.Value == ">":
		return "a check names its step without `>`"
	case startsWith(".", "/") && wanted == "a value":
		return "put a path in double quotes"
	case found.Value == "=":
		return "a key is followed by `:`"
	case found.Value == "on" && wanted == "the end of the line":
		return whereOnStands
	case wanted == "`then`" && slices.Contains(assertingWords, found.Value):
		return howToAssert
	case found.Value == "else":
		return whereElseStands
	case (wanted == "`then`" || wanted == "`}`") && slices.Contains([]string{"}", "when", "given"}, found.Value):
		return "a test holds `when`, `given` and `then`, in that order, and `then` is required"
	case strings.HasSuffix(before, "@"):
		return "the attributes are `@tested`, `@proved`, `@testCoverage` and `@mutationScore`; an aspect is `@@name`"
	case previous != lowered && (lowered == "one" || lowered == "all"):
		return diag.DidYouMean(previous, slices.Values(keywords))
	case found.Type == nameToken && !slices.Contains(keywords, found.Value):
		return diag.DidYouMean(found.Value, slices.Values(append([]string{"dependencies"}, keywords...)))
	}
	return ""
}

func durationHint(rest, wanted string) string {
	if wanted != aDuration {
		return ""
	}
	const rule = "the units are ms, s, m, h, d and w, with no space before them"
	match := spokenDuration().FindStringSubmatch(rest)
	if match == nil {
		return rule
	}
	written, number, spokenUnit := match[0], match[1], strings.ToLower(match[2])
	for _, spelling := range unitSpellings {
		if !strings.HasPrefix(spokenUnit, spelling.prefix) {
			continue
		}
		fixed := number + spelling.unit
		if spelling.unit == "" || fixed == written {
			return rule
		}
		return "write `" + fixed + "`: " + rule
	}
	return rule
}
