package model

import (
	"slices"
	"strconv"
	"strings"

	"archlang/lang/diag"
	"archlang/lang/syntax"
)

// Kind is the construct that a step is.
type Kind uint8

// The kinds of step.
const (
	Call Kind = iota
	Await
	Timer
	If
	SelectOne
	SelectAny
	Try
	Retry
	Saga
	Parallel
	Group
	Do
	Each
	While
	Loop
	Break
	Continue
	Fail
	Finish
)

var kindNames = [...]string{
	"call", "await", "timer", "if", "select one", "select", "try", "retry", "saga", "parallel",
	"group", "do", "each", "while", "loop", "break", "continue", "fail", "finish",
}

func (k Kind) String() string { return kindNames[k] }

// IsGuard reports whether the kind is `try`, `retry` or `saga`.
func (k Kind) IsGuard() bool { return k == Try || k == Retry || k == Saga }

// IsLoop reports whether `break` and `continue` can belong to the kind.
func (k Kind) IsLoop() bool { return k == Each || k == While || k == Loop }

// IsSelect reports whether the kind is either select.
func (k Kind) IsSelect() bool { return k == SelectOne || k == SelectAny }

// IsChoice reports whether a run asks a question at steps of the kind.
func (k Kind) IsChoice() bool {
	return k == Call || k == Await || k == If || k == While || k == Each || k.IsSelect()
}

// Timeout is the cause with which an await fails.
const Timeout = "timeout"

// Step is one place in a process. A subprocess that is used twice gives two.
type Step struct {
	Kind        Kind
	MayFail     bool
	CannotFail  bool
	HasDeadline bool
	// All marks `fail all` and `finish all`.
	All bool

	// Index is the step's place in Process.Steps.
	Index int
	Span  diag.Span
	// Name is the callee, awaited word, condition, head of a select, word of an
	// `each`, process of a `do`, or cause of a terminator.
	Name, Label, Caller, Note string
	// Takes and After are a call's delays. After is also a timer's length and an
	// await's deadline.
	Takes, After Duration
	// Causes follow `may fail`, or the `on` of a retry.
	Causes []string
	// Max is the most attempts or rounds, or 0 for no limit.
	Max int
	// Arms holds the bodies: then and else; the cases; a try's body and its catches;
	// the branches; an await's else, if it has one; or the only body.
	Arms []Arm
	// Target is the loop that a `break` or `continue` belongs to.
	Target *Step
	// Unwind is the step's compensation.
	Unwind *Step

	moduleCaller bool  // Caller is the full name of a module
	bodyEnd      int   // the index after the body of a guard or loop, or the cases of a select
	guard        *Step // the nearest guard, in the sense of which calls can fail
	holder       *Step // the nearest guard in whose body the step is written
	saga         *Step // of a compensation: the saga that it is registered with
	handled      *handled
	cases        map[string]int
	outcomes     int // the index of its first outcome
	starts       int // of a compensation: the index of the outcome that it starts
}

// Arm is one body of a step.
type Arm struct {
	Steps []*Step
	// Name is a case's name, and Causes are those that a catch names.
	Name   string
	Causes []string
	Span   diag.Span
}

// handled is what a guard and the guards around it name.
type handled struct {
	named    []string
	catchAll bool
}

// Body returns the steps of the first arm.
func (s *Step) Body() []*Step { return s.Arms[0].Steps }

// Catches returns the catches of a try.
func (s *Step) Catches() []Arm { return s.Arms[1:] }

// Takes reports whether a catch takes a failure with the cause.
func (a *Arm) Takes(cause string) bool { return len(a.Causes) == 0 || slices.Contains(a.Causes, cause) }

// Retries reports whether a retry runs again after a failure with the cause.
func (s *Step) Retries(cause string) bool {
	return len(s.Causes) == 0 || slices.Contains(s.Causes, cause)
}

// Guarded reports whether a `try`, `retry` or `saga` guards the call.
func (s *Step) Guarded() bool { return s.guard != nil }

// FailureCauses returns the causes with which a call fails when it is open.
func (s *Step) FailureCauses(proof bool) []string {
	switch {
	case len(s.Causes) > 0:
		return s.Causes
	case s.guard == nil:
		return unnamed
	}
	named := s.guard.handled.named
	if (proof || s.guard.handled.catchAll || len(named) == 0) && !slices.Contains(named, "") {
		return append(unnamed[:1:1], named...)
	}
	return named
}

var unnamed = []string{""}

// Head spells the step without its bodies, owner or compensation.
func (s *Step) Head() string {
	parts := []string{s.Kind.String()}
	add := func(present bool, words ...string) {
		if present {
			parts = append(parts, words...)
		}
	}
	switch s.Kind {
	case Call:
		parts = []string{">", syntax.Spell(s.Name)}
		add(s.Takes > 0, "takes", s.Takes.String())
		add(s.After > 0, "after", s.After.String())
		add(s.MayFail, strings.TrimSpace("may fail "+SpellAll(s.Causes)))
		add(s.CannotFail, "cannot fail")
	case Await:
		add(true, syntax.Spell(s.Name))
		add(s.HasDeadline, "within", s.After.String())
	case Timer:
		parts = []string{"await", s.After.String()}
	case If, SelectOne, SelectAny, Each, While:
		add(true, syntax.Quote(s.Name))
	case Retry:
		add(s.Max > 0, strconv.Itoa(s.Max))
		add(len(s.Causes) > 0, "on", SpellAll(s.Causes))
	case Do:
		add(true, s.Name)
	case Break, Continue:
		add(s.Name != "", syntax.Spell(s.Name))
	case Fail, Finish:
		add(s.All, "all")
		add(s.Name != "", syntax.Quote(s.Name))
	}
	add(s.Kind.IsLoop() && s.Max > 0, "max", strconv.Itoa(s.Max))
	add(s.Label != "", "as", syntax.Spell(s.Label))
	return strings.Join(parts, " ")
}

// SpellAll writes words as a list in source text.
func SpellAll(words []string) string {
	spelt := make([]string, len(words))
	for i, word := range words {
		spelt[i] = syntax.Spell(word)
	}
	return strings.Join(spelt, ", ")
}
