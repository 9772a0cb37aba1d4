package syntax

import (
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

// This file gives the working form of assertions and temporal logic, as other tools spell them.

var assertingWords = strings.Fields("assert expect ensure require invariant")

const (
	eventually    = "eventually"
	howToAssert   = "the checks of a test stand in `then { … }`"
	howToExpectIt = "`Bank.refund` says that it happens in every run, `Bank.charge leads to Bank.refund` that it " +
		"follows, and `at end n == 0` what a variable comes to"
)

// claimAhead spells the rest of a line, if that is a condition or one name. A name may be a step as well as a variable.
func claimAhead(ahead lexer.PeekingLexer) (claim string, isName bool) {
	condition, err := parseExpr(&ahead)
	if err != nil || !atEnd(ahead.Peek()) {
		return "", false
	}
	claim = condition.String()
	return claim, !strings.Contains(claim, " ")
}

// assertionHabit explains a check that stands among steps, after its first word.
func assertionHabit(first *lexer.Token, ahead lexer.PeekingLexer) error {
	at, message := tokenRange(first), describe(first)+" is not a step"
	if first.Value == eventually {
		return &mistake{at, message, howToAssert + ": " + howToExpectIt}
	}
	if !slices.Contains(assertingWords, first.Value) && first.Value != "always" {
		return nil
	}
	claim, _ := claimAhead(ahead)
	if claim == "" {
		return &mistake{at, message, howToAssert}
	}
	hint := "in a test, write `then { always " + claim + " }`; for this place alone, " +
		"write `if … { fail \"wrong\" }` here, and `then { fail \"wrong\" never }`"
	return &mistake{at, message, hint}
}

// logicHabit explains a check that does not parse, if it starts with `assert` or has `eventually`.
func logicHabit(ahead lexer.PeekingLexer) error {
	if first := ahead.Peek(); slices.Contains(assertingWords, first.Value) {
		ahead.Next()
		hint := "leave it out, since each line here is asserted"
		if claim, isName := claimAhead(ahead); isName {
			hint = "write `" + claim + "` alone for a step, or `always " + claim + "` for a variable"
		} else if claim != "" {
			hint = "write `always " + claim + "`"
		}
		return &mistake{tokenRange(first), describe(first) + " is not a keyword", hint}
	}
	for !atEnd(ahead.Peek()) {
		word := ahead.Next()
		if word.Value != eventually {
			continue
		}
		hint := "leave it out: " + howToExpectIt
		if claim, isName := claimAhead(ahead); claim != "" && !isName {
			hint = "write `at end " + claim + "` if every run ends so, " +
				"or `sometimes " + claim + "` if some run comes to it"
		}
		return &mistake{tokenRange(word), describe(word) + " is not a keyword", hint}
	}
	return nil
}
