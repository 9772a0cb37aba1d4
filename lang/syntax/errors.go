package syntax

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"archlang/lang/diag"
	"archlang/lang/lazy"
)

// mistake is a syntax error whose message is already known.
type mistake struct {
	at            diag.Range
	message, hint string
}

func (m *mistake) Error() string { return m.message }

// unknown is what a switch panics with when it meets a form that it does not list.
func unknown(form any) string { return fmt.Sprintf("syntax: unknown form %T", form) }

func mistakef(at diag.Range, format string, args ...any) error {
	return &mistake{at: at, message: fmt.Sprintf(format, args...)}
}

func expected(found *lexer.Token, what string) error {
	return &participle.UnexpectedTokenError{Unexpected: *found, Expect: what}
}

const (
	aWord     = "a name or a string"
	aString   = "a string in double quotes"
	aNumber   = "a number"
	aBody     = "`{` or `:`"
	aDuration = "a duration, such as `500ms` or `1h30m`"
	aStep     = "a step, such as `> Service.call`"
	aCheck    = "a check, such as `Bank.charge happens`"
	aSelector = "a selector, such as `process` or `@tested`"
)

const (
	whereElseStands = "`else` follows the body of an `if`, an `await until`, or a `try` or an `await` that has `within`"
	whereOnStands   = "`on Event { … }` follows the body of a `try`, before any `catch`"
)

// ruleNames puts participle's names for productions in a user's words.
var ruleNames = map[string]string{
	"Word": aWord, "Condition": aWord, "Path": "a name", "String": aString, "Body": aBody, "Block": "`{`",
	"Length": aDuration, "Count": aNumber, "Limit": aNumber, "Decimal": aNumber, "<numeral>": "a value",
	"Op": "a comparison, such as `<=`", "Value": "a value",
	"Selector": aSelector, "Conjunction": aSelector, "Clause": aSelector,
}

var (
	expectedRule = lazy.Regexp(`^(?:\([^()]*\)|<?\w+>?|"[^"]+")`)
	ruleItem     = lazy.Regexp(`(?:^\(*|\| )(<?\w+>?|"[^"]+")`)
)

// explain turns a parser's error into a diagnostic.
func explain(source *diag.Source, err error) diag.Diagnostic {
	if m, ok := errors.AsType[*mistake](err); ok {
		return diag.Errorf(source.Span(m.at), "%s", m.message).WithHint(m.hint)
	}
	unexpected, ok := errors.AsType[*participle.UnexpectedTokenError](err)
	if !ok {
		return diag.FileErrorf(source.Name, "%v", err)
	}
	found, wanted := &unexpected.Unexpected, expectation(unexpected)
	problem := diag.Errorf(source.Span(tokenRange(found)), "expected %s, found %s", wanted, describe(found))
	if wanted == "" {
		problem.Message = "unexpected " + describe(found)
	}
	return problem.WithHint(nearMiss(source.Text, found, wanted))
}

// expectation names what had to come next. participle gives it only in its
// message, as the EBNF of the rest of the production.
func expectation(err *participle.UnexpectedTokenError) string {
	if err.Expect != "" {
		return err.Expect
	}
	afterToken := strings.TrimPrefix(err.Message(), fmt.Sprintf("unexpected token %q", err.Unexpected))
	_, ebnf, _ := strings.Cut(afterToken, "(expected ")
	if strings.HasPrefix(ebnf, "(") {
		ebnf = "(" + strings.TrimLeft(ebnf, "(")
	}
	var names []string
	for _, item := range ruleItem().FindAllStringSubmatch(expectedRule().FindString(ebnf), -1) {
		name, known := ruleNames[item[1]]
		if !known {
			name = "`" + strings.Trim(item[1], `"`) + "`"
		}
		names = append(names, name)
	}
	return strings.Join(names, " or ")
}

func describe(t *lexer.Token) string {
	const longest = 40
	switch {
	case t.EOF():
		return "the end of the file"
	case t.Type == endToken && t.Value != ";":
		return "the end of the line"
	case utf8.RuneCountInString(t.Value) > longest:
		return "`" + string([]rune(t.Value)[:longest]) + "…`"
	}
	return "`" + t.Value + "`"
}

// notAStep explains a line of a process that starts no step.
func notAStep(first, second *lexer.Token) error {
	at := tokenRange(first)
	switch first.Value {
	case "else":
		return &mistake{at, "no step takes this `else`", whereElseStands}
	case "catch":
		return &mistake{at, "no step takes this `catch`", "`catch` follows the body of a `try`"}
	case "finally":
		const hint = "`finally` comes last in a `try`, after any `on` and `catch`"
		return &mistake{at, "no step takes this `finally`", hint}
	case "on":
		return &mistake{at, "no step takes this `on`", whereOnStands}
	case "process", "subprocess", "test", "policy":
		const hint = "move it out of these braces, or add a missing `}` before it"
		return &mistake{at, "a " + first.Value + " cannot be declared here", hint}
	case "unwind":
		return &mistake{at, "this `unwind` follows no step", "write `> Stock.reserve unwind > Stock.release`"}
	}
	if habit := stepHabits[first.Value]; habit != "" {
		return &mistake{at, describe(first) + " is not a step", habit}
	}
	if habit := stepHabits[second.Value]; habit != "" && isWord(first) {
		return &mistake{tokenRange(second), describe(second) + " is not a step", habit}
	}
	if !isWord(first) || habits[first.Value] != "" {
		return expected(first, aStep)
	}
	misspelt := misspeltStep(first, second)
	if misspelt != nil && second.Value != "-" {
		return misspelt
	}
	if second.Type == symbolToken && !atEnd(second) && second.Value != "{" && second.Value != ":" {
		return expected(second, "`>`")
	}
	if atEnd(second) && first.Type == nameToken {
		return &mistake{at, describe(first) + " is not a step", "to call it, write `> " + first.Value + "`"}
	}
	return expected(first, aStep)
}

// misspeltStep looks for a keyword in the first two words, the first of which may be
// an owner. Owners are capitalised, so there only the wrong letter case counts.
func misspeltStep(first, second *lexer.Token) error {
	names := append(slices.Collect(maps.Keys(stepParsers)), "else", "catch", "finally", "unwind", "aspect")
	for _, t := range []*lexer.Token{first, second} {
		lower := strings.ToLower(t.Value)
		mayBeKeyword := t.Type == nameToken && (t.Value == lower || slices.Contains(names, lower))
		hint := diag.DidYouMean(t.Value, slices.Values(names))
		if mayBeKeyword && hint != "" {
			return &mistake{tokenRange(t), describe(t) + " is not a keyword", hint}
		}
	}
	return nil
}
