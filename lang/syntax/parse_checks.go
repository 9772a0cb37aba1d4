package syntax

import (
	"cmp"
	"slices"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

var (
	timeCheckGrammar     = grammarOf[TimeCheck]()
	faultsCheckGrammar   = grammarOf[FaultsCheck]()
	parallelCheckGrammar = grammarOf[ParallelCheck]()
)

// Parse implements participle.Parseable.
func (c *Check) Parse(lex *lexer.PeekingLexer) (err error) {
	first := lex.Peek()
	if !isWord(first) && first.Value != "(" {
		return expected(first, aCheck)
	}
	start := *lex
	c.Form, err = parseCheckForm(lex)
	if err != nil || !atEnd(lex.Peek()) {
		err = cmp.Or(logicHabit(start), err)
	}
	if _, isRef := c.Form.(*StepCheck); isRef && !atEnd(lex.Peek()) || c.Form == nil {
		err = cmp.Or(checkHabit(start), err)
	}
	if err != nil {
		return err
	}
	c.Range = since(first, lex)
	if budget, ok := c.Form.(*TimeCheck); ok && budget.Op == "!=" {
		return mistakef(c.Range, "a time budget takes no `!=`")
	}
	return nil
}

func parseCheckForm(lex *lexer.PeekingLexer) (CheckForm, error) {
	first, second := lex.Peek().Value, peek(lex, 1).Value
	switch {
	case first == "faults":
		return faultsCheckGrammar(lex)
	case second == ">":
		return parseRefCheck(lex)
	case atVariableCheck(lex):
		return parseVariableCheck(lex)
	case first == "fail" || first == "finish":
		return parseEndCheck(lex)
	case first == "time":
		return timeCheckGrammar(lex)
	case first == "parallel":
		return parallelCheckGrammar(lex)
	case first == "loops" && second == "end":
		lex.Next()
		lex.Next()
		return &LoopsEndCheck{}, nil
	default:
		return parseRefCheck(lex)
	}
}

func parseEndCheck(lex *lexer.PeekingLexer) (CheckForm, error) {
	check := &EndCheck{Fail: lex.Next().Value == "fail"}
	check.All = accept(lex, "all")
	if isWord(lex.Peek()) && !continuesCheck(lex.Peek().Value) {
		check.Cause.Word = wordOf(lex.Next())
	}
	if !isModal(lex.Peek().Value) {
		return check, nil
	}
	return check, check.Modal.Parse(lex)
}

// parseRefCheck reads a check that starts with a ref.
func parseRefCheck(lex *lexer.PeekingLexer) (CheckForm, error) {
	var ref Ref
	if err := ref.parse(lex); err != nil {
		return nil, err
	}
	switch next := lex.Peek().Value; {
	case next == "only":
		return parseOrder(lex, ref, OnlyAfter, "after")
	case next == "leads":
		return parseOrder(lex, ref, LeadsTo, "to")
	case next == "never" && peek(lex, 1).Value == "after":
		return parseOrder(lex, ref, NeverAfter, "after")
	case isModal(next):
		check := &StepCheck{Ref: ref}
		return check, check.Modal.Parse(lex)
	default:
		return &StepCheck{Ref: ref}, nil
	}
}

func parseOrder(lex *lexer.PeekingLexer, ref Ref, relation Relation, secondKeyword string) (CheckForm, error) {
	lex.Next()
	if err := require(lex, secondKeyword); err != nil {
		return nil, err
	}
	check := &OrderCheck{Ref: ref, Relation: relation}
	if err := check.Other.parse(lex); err != nil {
		return nil, err
	}
	next := lex.Peek()
	check.Paired = accept(lex, "paired")
	if check.Paired && relation == NeverAfter {
		return nil, mistakef(tokenRange(next), "`never after` takes no `paired`")
	}
	return check, nil
}

func (r *Ref) parse(lex *lexer.PeekingLexer) (err error) {
	first := lex.Peek()
	for more := true; more && err == nil; more = accept(lex, "or") {
		err = r.parseAlternative(lex)
	}
	r.Range = since(first, lex)
	return err
}

func (r *Ref) parseAlternative(lex *lexer.PeekingLexer) error {
	if accept(lex, "(") {
		r.Parenthesized = true
		if err := r.parse(lex); err != nil {
			return err
		}
		return require(lex, ")")
	}
	var match Match
	err := match.parse(lex)
	r.Alternatives = append(r.Alternatives, match)
	return err
}

func (m *Match) parse(lex *lexer.PeekingLexer) error {
	first := lex.Peek()
	err := m.Name.require(lex)
	if err == nil && accept(lex, ">") {
		m.Caller = m.Name
		err = m.Name.require(lex)
	}
	if err != nil {
		return err
	}
	if isOutcome(Outcome(lex.Peek().Value)) {
		m.Outcome = Outcome(lex.Next().Value)
	}
	if m.Outcome == Fails && atRefCause(lex) {
		m.Cause = wordOf(lex.Next())
	}
	if m.Outcome == Is {
		err = m.Answer.require(lex)
	}
	m.Range = since(first, lex)
	return err
}

func isOutcome(o Outcome) bool {
	return slices.Contains([]Outcome{OK, Fails, Elapses, Stopped, Applied, Late, Attempted, Is}, o)
}

func isModal(word string) bool { return word == "happens" || word == "never" || word == "sometimes" }

// Parse implements participle.Parseable.
func (m *Modal) Parse(lex *lexer.PeekingLexer) (err error) {
	if !isModal(lex.Peek().Value) {
		return participle.NextMatch
	}
	m.Kind = lex.Next().Value
	if m.Kind != "happens" || atEnd(lex.Peek()) {
		return nil
	}
	if m.Op.Parse(lex) != nil {
		m.Op = "=="
	}
	m.Count, err = requireCount(lex)
	return err
}

// Parse implements participle.Parseable.
func (o *Op) Parse(lex *lexer.PeekingLexer) error {
	switch lex.Peek().Value {
	case "=":
		lex.Next()
		*o = "=="
	case "==", "!=", "<", "<=", ">", ">=":
		*o = Op(lex.Next().Value)
	default:
		return participle.NextMatch
	}
	return nil
}
