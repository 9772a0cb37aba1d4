package syntax

import (
	"slices"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"archlang/lang/diag"
)

// Test is a scenario or a proof.
type Test struct {
	ID       ID               `parser:"'test' @@?"`
	Name     String           `parser:"@@"`
	In       Path             `parser:"('in' @@)?"`
	Of       Path             `parser:"('of' @@)?"`
	InAtEnd  Path             `parser:"('in' @@)? '{' EOL?"`
	When     Block[Pin, *Pin] `parser:"('when' @@ EOL?)?"`
	HasGiven bool             `parser:"(@'given'"`
	Given    Checks           `parser:"@@ EOL?)?"`
	Then     Checks           `parser:"'then' @@ EOL? '}'"`
}

// Pin is `key: value, …`.
type Pin struct {
	diag.Range
	pin
}

type pin struct {
	Key    Word       `parser:"( @@"`
	Star   bool       `parser:"| @'*' )"`
	Index  *Count     `parser:"('[' @@ ']')? ':'"`
	Values []PinValue `parser:"@@ (',' @@)*"`
}

// PinValue is one value of a pin. What its words mean depends on the places
// that the key names: `ok` may be a keyword or a case.
type PinValue struct {
	diag.Range
	Head         Word
	Cause        Word      // after `fails`
	Wait         *Duration // after `within`
	Rounds       *Count
	Cases        *CaseList
	Takes, After *Duration
}

// CaseList is `[a, b]`.
type CaseList struct {
	Names []Word `parser:"'[' (@@ (',' @@?)*)? ']'"`
}

// Checks is a `given` or `then` block, or a `parallel` inside one.
type Checks = Block[Check, *Check]

// Check is one check.
type Check struct {
	diag.Range
	// Form is a *StepCheck, *EndCheck, *TimeCheck, *FaultsCheck or *ParallelCheck.
	Form any
}

// StepCheck is a ref with a modal, or with a second ref that it is ordered with.
type StepCheck struct {
	Ref       Ref   `parser:"@@"`
	Modal     Modal `parser:"( @@"`
	OnlyAfter bool  `parser:"| (@'only' 'after' | 'leads' 'to')"`
	Other     *Ref  `parser:"  @@"`
	Paired    bool  `parser:"  @'paired'? )?"`
}

// Ref matches steps of a trace.
type Ref struct {
	diag.Range
	Caller, Name Word
	// Outcome is "ok", "fails", "elapses" or "".
	Outcome string
	Cause   Cause
}

// Modal says on which traces, and how often, a ref or an end must match.
type Modal struct {
	// Kind is "happens", "never", "sometimes" or "".
	Kind  string
	Op    Op
	Count *Count
}

// EndCheck matches how a trace ended.
type EndCheck struct {
	Fail  bool  `parser:"(@'fail' | 'finish')"`
	All   bool  `parser:"@'all'?"`
	Cause Cause `parser:"@@?"`
	Modal Modal `parser:"@@?"`
}

// TimeCheck is a budget on a clock.
type TimeCheck struct {
	Clock string   `parser:"'time' @('system' | 'business' | 'total')"`
	Op    Op       `parser:"@@"`
	Limit Duration `parser:"@@"`
}

// FaultsCheck bounds the number of faults.
type FaultsCheck struct {
	Op    Op    `parser:"'faults' @@"`
	Count Count `parser:"@@"`
}

// ParallelCheck is one link of the chain, whose members occur in any order.
type ParallelCheck struct {
	Members Checks `parser:"'parallel' @@"`
}

// Cause is the optional cause in a check.
type Cause struct{ Word }

// Op is a comparison.
type Op string

var (
	testGrammar      = grammarOf[Test]()
	pinGrammar       = grammarOf[pin]()
	caseListGrammar  = grammarOf[CaseList]()
	stepCheckGrammar = grammarOf[StepCheck]()

	checkForms = map[string]formParser{
		"fail": grammarOf[EndCheck]().form, "finish": grammarOf[EndCheck]().form, "time": grammarOf[TimeCheck]().form,
		"faults": grammarOf[FaultsCheck]().form, "parallel": grammarOf[ParallelCheck]().form,
	}
	checkKeywords = []string{"happens", "never", "sometimes", "only", "leads", "paired"}
)

// Parse implements participle.Parseable.
func (p *Pin) Parse(lex *lexer.PeekingLexer) error {
	first := lex.Peek()
	if !isWord(first) && first.Value != "*" {
		return expected(first, "a pin, such as `Bank.charge: fails`")
	}
	err := parseInto(&p.pin, pinGrammar, lex)
	p.Range = since(first, lex)
	return err
}

// Parse implements participle.Parseable.
func (v *PinValue) Parse(lex *lexer.PeekingLexer) (err error) {
	first := lex.Peek()
	switch {
	case first.Value == "[":
		v.Cases, err = caseListGrammar(lex)
	case first.Type == numberToken:
		v.Rounds = new(Count)
		err = v.Rounds.Parse(lex)
	case !isWord(first):
		return participle.NextMatch
	default:
		err = v.parseWords(lex)
	}
	v.Range = since(first, lex)
	return err
}

func (v *PinValue) parseWords(lex *lexer.PeekingLexer) (err error) {
	atDelay := func() bool {
		keyword := lex.Peek().Value
		return (keyword == "takes" || keyword == "after") && !atEnd(peek(lex, 1)) && peek(lex, 1).Value != ","
	}
	if !atDelay() {
		v.Head = wordOf(lex.Next())
	}
	switch next := lex.Peek(); {
	case v.Head.Is("fails") && isWord(next) && !atDelay():
		v.Cause = wordOf(lex.Next())
	case v.Head.Is("within") && !atEnd(next) && next.Value != ",":
		v.Wait, err = requireDuration(lex)
	}
	for err == nil && atDelay() {
		keyword, delay := lex.Next(), &v.Takes
		if keyword.Value == "after" {
			delay = &v.After
		}
		if *delay != nil {
			return mistakef(tokenRange(keyword), "this value already has a `%s`", keyword.Value)
		}
		*delay, err = requireDuration(lex)
	}
	return err
}

func requireDuration(lex *lexer.PeekingLexer) (*Duration, error) {
	if lex.Peek().Type != durationToken {
		return nil, expected(lex.Peek(), aDuration)
	}
	d := new(Duration)
	return d, d.Parse(lex)
}

// Parse implements participle.Parseable.
func (c *Check) Parse(lex *lexer.PeekingLexer) (err error) {
	first := lex.Peek()
	form := checkForms[first.Value]
	switch {
	case !isWord(first):
		return expected(first, aCheck)
	case form == nil, peek(lex, 1).Value == ">" && first.Value != "faults":
		c.Form, err = stepCheckGrammar(lex)
	default:
		c.Form, err = form(lex)
	}
	c.Range = since(first, lex)
	if budget, ok := c.Form.(*TimeCheck); ok && err == nil && budget.Op == "!=" {
		return mistakef(c.Range, "a time budget takes no `!=`")
	}
	return err
}

// Parse implements participle.Parseable.
func (r *Ref) Parse(lex *lexer.PeekingLexer) error {
	first := lex.Peek()
	if err := r.Name.Parse(lex); err != nil {
		return err
	}
	if accept(lex, ">") {
		if r.Caller = r.Name; r.Name.Parse(lex) != nil {
			return expected(lex.Peek(), aWord)
		}
	}
	if outcome := lex.Peek().Value; outcome == "ok" || outcome == "fails" || outcome == "elapses" {
		if r.Outcome = lex.Next().Value; outcome == "fails" {
			_ = r.Cause.Parse(lex) // the cause is optional
		}
	}
	r.Range = since(first, lex)
	return nil
}

// Parse implements participle.Parseable.
func (c *Cause) Parse(lex *lexer.PeekingLexer) error {
	return c.parseIf(lex, isWord(lex.Peek()) && !slices.Contains(checkKeywords, lex.Peek().Value))
}

// Parse implements participle.Parseable.
func (m *Modal) Parse(lex *lexer.PeekingLexer) error {
	if kind := lex.Peek().Value; kind != "happens" && kind != "never" && kind != "sometimes" {
		return participle.NextMatch
	}
	if m.Kind = lex.Next().Value; m.Kind != "happens" || atEnd(lex.Peek()) {
		return nil
	}
	if m.Op.Parse(lex) != nil {
		m.Op = "=="
	}
	if lex.Peek().Type != numberToken {
		return expected(lex.Peek(), "a number")
	}
	m.Count = new(Count)
	return m.Count.Parse(lex)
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

// Holds reports whether the comparison is true of two values, given the sign of
// their difference.
func (o Op) Holds(sign int) bool {
	switch {
	case sign < 0:
		return o == "<" || o == "<=" || o == "!="
	case sign > 0:
		return o == ">" || o == ">=" || o == "!="
	}
	return o == "==" || o == "<=" || o == ">="
}
