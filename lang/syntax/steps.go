package syntax

import (
	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"

	"archlang/lang/diag"
)

// Step is one step of a process.
type Step struct {
	diag.Range
	// Actor is the caller of a call, or the owner of any other step.
	Actor Word
	// Form is a pointer to one of the productions below, or to Steps for a group.
	Form any
	// Unwind is the compensation, and UnwindAt its keyword.
	Unwind   *Step
	UnwindAt diag.Range
}

// Steps is a group in braces.
type Steps = Block[Step, *Step]

// Body is `{ step* }` or `: step`.
type Body struct {
	Steps  []*Step
	Inline bool
}

// Call is `> Callee.op` and its tails. The lists let a repeated tail be refused.
type Call struct {
	Callee     Word        `parser:"'>' @@"`
	Label      []Word      `parser:"( 'as' @@"`
	Takes      []Duration  `parser:"| 'takes' @@"`
	After      []Duration  `parser:"| 'after' @@"`
	MayFail    bool        `parser:"| @'may' 'fail'"`
	Causes     []CallCause `parser:"  (@@ (',' @@)*)?"`
	CannotFail bool        `parser:"| @'cannot' 'fail' )*"`
	Note       String      `parser:"(':' @@)?"`
}

// If is a condition.
type If struct {
	Condition Word `parser:"'if' @@"`
	Label     Word `parser:"('as' @@)?"`
	Then      Body `parser:"@@"`
	Else      Else `parser:"@@?"`
}

// Else is `else body` or `else if …`.
type Else struct {
	diag.Range
	Body
}

// Select runs one of its cases, or any of them.
type Select struct {
	One   bool               `parser:"('select' @'one'? | @'switch')"`
	Head  Word               `parser:"@@"`
	Label Word               `parser:"('as' @@)?"`
	Cases Block[Case, *Case] `parser:"@@"`
}

// Case is one case of a select.
type Case selectCase

type selectCase struct {
	Name Word `parser:"@@"`
	Body Body `parser:"@@"`
}

// Try handles the failures of its body.
type Try struct {
	Label   Word    `parser:"'try' ('as' @@)?"`
	Body    Body    `parser:"@@"`
	Catches []Catch `parser:"@@*"`
}

// Catch is one handler of a try.
type Catch struct {
	diag.Range
	handler
}

type handler struct {
	Causes []Word `parser:"'catch' (@@ (',' @@)*)?"`
	Body   Body   `parser:"@@"`
}

// Retry runs its body again when it fails.
type Retry struct {
	Attempts Limit  `parser:"'retry' @@?"`
	Causes   []Word `parser:"('on' @@ (',' @@)*)?"`
	Label    Word   `parser:"('as' @@)?"`
	Body     Body   `parser:"@@"`
}

// Saga rolls its body back when it fails.
type Saga struct {
	Label Word `parser:"'saga' ('as' @@)?"`
	Body  Body `parser:"@@"`
}

// Await waits for an event.
type Await struct {
	Event  Word      `parser:"'await' @@"`
	Within *Duration `parser:"('within' @@)?"`
	Label  Word      `parser:"('as' @@)?"`
	Else   Else
}

// Timer waits for a fixed time.
type Timer struct {
	Length Duration `parser:"'await' @@"`
}

// Parallel runs each step as a branch.
type Parallel struct {
	Branches Steps `parser:"'parallel' @@"`
}

// Each repeats its body any number of times.
type Each struct {
	First Word  `parser:"'each' @@"`
	In    Word  `parser:"('in' @@)?"`
	Max   Limit `parser:"('max' @@)?"`
	Label Word  `parser:"('as' @@)?"`
	Body  Body  `parser:"@@"`
}

// Loop is a `while`, or (with no condition) a `loop`.
type Loop struct {
	Condition Word  `parser:"('loop' | 'while' @@)"`
	Max       Limit `parser:"('max' @@)?"`
	Label     Word  `parser:"('as' @@)?"`
	Body      Body  `parser:"@@"`
}

// Jump is `break` or `continue`.
type Jump struct {
	Break bool `parser:"(@'break' | 'continue')"`
	Label Tail `parser:"@@?"`
}

// Do runs another process in place.
type Do struct {
	Process Path `parser:"'do' @@"`
}

// Terminator is `fail` or `finish`.
type Terminator struct {
	Fail  bool `parser:"(@'fail' | 'finish')"`
	All   bool `parser:"@'all'?"`
	Cause Tail `parser:"@@?"`
}

var (
	callGrammar    = grammarOf[Call]()
	caseGrammar    = grammarOf[selectCase]()
	handlerGrammar = grammarOf[handler]()
	awaitGrammar   = grammarOf[Await]()
	timerGrammar   = grammarOf[Timer]()

	stepForms map[string]formParser
)

// The table is filled here because its productions hold steps in turn.
func init() {
	selection, loop := grammarOf[Select]().form, grammarOf[Loop]().form
	jump, terminator := grammarOf[Jump]().form, grammarOf[Terminator]().form
	stepForms = map[string]formParser{
		"if": grammarOf[If]().form, "select": selection, "switch": selection,
		"try": grammarOf[Try]().form, "retry": grammarOf[Retry]().form, "saga": grammarOf[Saga]().form,
		"await": parseAwait, "parallel": grammarOf[Parallel]().form,
		"each": grammarOf[Each]().form, "while": loop, "loop": loop, "break": jump, "continue": jump,
		"do": grammarOf[Do]().form, "fail": terminator, "finish": terminator,
	}
}

func stepForm(t *lexer.Token) formParser { return stepForms[t.Value] }

// Parse implements participle.Parseable.
func (s *Step) Parse(lex *lexer.PeekingLexer) (err error) {
	first := lex.Peek()
	if isWord(first) {
		second := peek(lex, 1)
		isCaller := second.Value == ">" && first.Value != "unwind"
		isOwner := stepForm(first) == nil && stepForm(second) != nil && !continuesStep(first.Value)
		if isCaller || isOwner {
			s.Actor = wordOf(lex.Next())
		}
	}
	if s.Form, err = parseStepForm(lex); err != nil {
		return err
	}
	s.Range = since(first, lex)
	if err := s.validate(); err != nil {
		return err
	}
	if !goesOnWith(lex, "unwind") {
		return nil
	}
	s.UnwindAt, s.Unwind = tokenRange(lex.Next()), new(Step)
	return s.Unwind.Parse(lex)
}

func parseStepForm(lex *lexer.PeekingLexer) (any, error) {
	switch head := lex.Peek(); {
	case head.Value == ">":
		return callGrammar(lex)
	case head.Value == "{":
		group := new(Steps)
		return group, group.Parse(lex)
	case stepForm(head) != nil:
		return stepForm(head)(lex)
	default:
		return nil, notAStep(head, peek(lex, 1))
	}
}

// goesOnWith moves to the keyword if it continues the step, on this line or the next.
func goesOnWith(lex *lexer.PeekingLexer, keyword string) bool {
	if lex.Peek().Value == keyword {
		return true
	}
	if lex.Peek().Value == ";" || lex.Peek().Type != endToken || peek(lex, 1).Value != keyword {
		return false
	}
	if keyword != "unwind" && peek(lex, 2).Value == ">" {
		return false // a caller with that name
	}
	lex.Next()
	return true
}

func parseAwait(lex *lexer.PeekingLexer) (any, error) {
	if next := peek(lex, 1).Type; next == durationToken || next == numberToken {
		return timerGrammar(lex)
	}
	await, err := awaitGrammar(lex)
	if err == nil && await.Within != nil && goesOnWith(lex, "else") {
		err = await.Else.Parse(lex)
	}
	return await, err
}

// Parse implements participle.Parseable.
func (b *Body) Parse(lex *lexer.PeekingLexer) error {
	if accept(lex, ":") {
		return b.parseInline(lex)
	}
	var group Steps
	err := group.Parse(lex)
	b.Steps = group.Items
	return err
}

func (b *Body) parseInline(lex *lexer.PeekingLexer) error {
	b.Steps, b.Inline = []*Step{{}}, true
	return b.Steps[0].Parse(lex)
}

// Parse implements participle.Parseable.
func (e *Else) Parse(lex *lexer.PeekingLexer) error {
	if !goesOnWith(lex, "else") {
		return participle.NextMatch
	}
	e.Range = tokenRange(lex.Next())
	switch next := lex.Peek(); next.Value {
	case "if":
		return e.parseInline(lex)
	case "{", ":":
		return e.Body.Parse(lex)
	default:
		return expected(next, aBody)
	}
}

// Present reports whether an `else` was written.
func (e *Else) Present() bool { return e.End > 0 }

// Parse implements participle.Parseable.
func (c *Catch) Parse(lex *lexer.PeekingLexer) error {
	if !goesOnWith(lex, "catch") {
		return participle.NextMatch
	}
	c.Range = tokenRange(lex.Peek())
	return parseInto(&c.handler, handlerGrammar, lex)
}

// Parse implements participle.Parseable.
func (c *Case) Parse(lex *lexer.PeekingLexer) error {
	if !isWord(lex.Peek()) {
		return expected(lex.Peek(), "the name of a case")
	}
	return parseInto((*selectCase)(c), caseGrammar, lex)
}
