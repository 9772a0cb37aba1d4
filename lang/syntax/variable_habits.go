package syntax

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

// This file gives the working form of what people first type for variables, locks and atomic steps.

const (
	howToLock = "a lock is a variable: declare `shared held = no`, take it with " +
		"`await until not held does { set held }`, and free it with `set held: no`"
	howToBeAtomic = "a `does` block is atomic: write `> Seats.hold does { … }`, " +
		"or `await until condition does { … }` to wait and act in one moment"
)

var (
	declaringWords = strings.Fields("var let const int bool global shared local")
	lockWords      = strings.Fields("lock unlock mutex acquire release semaphore synchronized")
	clearingWords  = strings.Fields("unset clear reset")
	atomicWords    = strings.Fields("atomic atomically transaction")
)

// variableHabit explains a line that starts no step, if it is one of those.
func variableHabit(ahead lexer.PeekingLexer) error {
	if err := declarationHabit(&ahead); err != nil {
		return err
	}
	first := ahead.Next()
	if !isWord(first) {
		return nil
	}
	if err := assignmentHabit(wordOf(first), &ahead); err != nil {
		return err
	}
	if err := assertionHabit(first, ahead); err != nil {
		return err
	}
	at, message := tokenRange(first), describe(first)+" is not a step"
	switch {
	case slices.Contains(clearingWords, first.Value) && isWord(ahead.Peek()):
		return &mistake{at, message, "write `set " + Spell(wordOf(ahead.Peek()).Text) + ": no`, or `: 0` for a number"}
	case slices.Contains(lockWords, first.Value):
		return &mistake{at, message, howToLock}
	case slices.Contains(atomicWords, first.Value):
		return &mistake{at, message, howToBeAtomic}
	case first.Value == "does":
		return &mistake{at, "no step takes this `does`", "put it on the line of its call or await"}
	case first.Value == "on" && peek(&ahead, 1).Value == "does":
		return onDoesMistake(first, ahead.Peek())
	}
	return nil
}

// declarationHabit recognises `var n = 0`, and a `shared` or `local` that lacks its `=`.
func declarationHabit(lex *lexer.PeekingLexer) error {
	keyword, name := lex.Peek(), peek(lex, 1)
	if !slices.Contains(declaringWords, keyword.Value) || name.Type != nameToken {
		return nil
	}
	if keyword.Value == "shared" || keyword.Value == "local" {
		head := keyword.Value + " " + name.Value
		if slices.Contains(declaringWords, name.Value) && peek(lex, 2).Type == nameToken {
			head = keyword.Value + " " + peek(lex, 2).Value
		}
		hint := "write `" + head + " = 0` or `" + head + " = no`: the first value fixes the type"
		return &mistake{tokenRange(name), "a variable is declared with a name, `=` and a first value", hint}
	}
	rest := name.Value + " = 0"
	if value := peek(lex, 3); peek(lex, 2).Value == "=" && value.Type == numberToken {
		rest = name.Value + " = " + value.Value
	} else if value.Type == nameToken || keyword.Value == "bool" {
		rest = name.Value + " = " + yesOrNo(value.Value)
	}
	hint := "write `shared " + rest + "`, or in a process `local " + rest + "` for a run's own memory"
	return &mistake{tokenRange(keyword), describe(keyword) + " is not a keyword", hint}
}

func yesOrNo(word string) string {
	if word == "true" || word == "yes" {
		return "yes"
	}
	return "no"
}

// assignmentHabit recognises the rest of `n = …`, `n := …`, `n += …` and `n++`, after the name.
func assignmentHabit(name Word, lex *lexer.PeekingLexer) error {
	ahead := *lex
	first := ahead.Next()
	isSign := first.Value == "+" || first.Value == "-"
	target := Spell(name.Text)
	var value string
	switch {
	case isSign && accept(&ahead, first.Value):
		value = target + " " + first.Value + " 1"
	case isSign && accept(&ahead, "="):
		value = target + " " + first.Value + " " + valueAhead(ahead, first.Value == "-")
	case first.Value == "=", first.Value == ":" && accept(&ahead, "="):
		value = valueAhead(ahead, false)
	default:
		return nil
	}
	hint := "write `set " + target + ": " + value + "`"
	return &mistake{since(first, &ahead), "a variable is changed with `set` and `:`", hint}
}

// valueAhead spells the value that comes next, as `set` would take it.
func valueAhead(ahead lexer.PeekingLexer, subtracted bool) string {
	value, err := parseExpr(&ahead)
	switch {
	case err != nil:
		return "…"
	case value.Word.Is("true") || value.Word.Is("false"):
		return yesOrNo(value.Word.Text)
	case subtracted && value.Right != nil:
		return "(" + value.String() + ")"
	}
	return value.String()
}

// awaitHabit recognises a comparison after `await`, with no `until`.
func awaitHabit(ahead lexer.PeekingLexer) error {
	var op Op
	if afterWord := ahead; !isWord(afterWord.Next()) || op.Parse(&afterWord) != nil {
		return nil
	}
	condition, err := parseExpr(&ahead)
	if err != nil {
		return nil
	}
	hint := "write `await until " + condition.String() + "`"
	return &mistake{condition.Range, "a wait for a condition says `until`", hint}
}

// checkHabit recognises a comparison that stands alone as a check, or after `never`.
func checkHabit(ahead lexer.PeekingLexer) error {
	isNever := accept(&ahead, "never")
	condition, err := parseExpr(&ahead)
	if err != nil || !condition.IsComparison() && condition.Operator != And || !atEnd(ahead.Peek()) {
		return nil
	}
	if isNever {
		hint := "write `always not (" + condition.String() + ")`"
		return &mistake{condition.Range, "`never` takes no condition", hint}
	}
	const message = "a condition on variables follows `always`, `at end` or `sometimes`"
	return &mistake{condition.Range, message, "write `always " + condition.String() + "`"}
}

func onDoesMistake(keyword, event *lexer.Token) error {
	hint := "write `await " + event.Value + " does { … }` in a branch of a `parallel`, " +
		"in a `loop` if it comes again; to have it stop a `try`, write `on " + event.Value + " { set … }`"
	return &mistake{tokenRange(keyword), "`on` takes no `does`", hint}
}
