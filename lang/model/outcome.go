package model

import (
	"strings"

	"archlang/lang/diag"
	"archlang/lang/syntax"
)

// Way is one way that a choice point can go. At a select it is the index of a
// case, and at a try Caught plus the index of a catch.
type Way int

// The first way of a condition, a call, an await and a guard.
const (
	Yes      Way = 0
	Succeeds Way = 0
	Arrives  Way = 0
	Passes   Way = 0
)

// The other ways.
const (
	No        Way = 1
	Fails     Way = 1
	Elapses   Way = 1
	Caught    Way = 1
	RollsBack Way = 1
	Retried   Way = 1
	GivesUp   Way = 2
	// CompensationStart is a way of any step that is a compensation.
	CompensationStart Way = -1
)

// Outcome is a unit of coverage: one way that one place in the source can go.
type Outcome struct {
	// Step is the first step that is written at that place.
	Step *Step
	Way  Way
}

// Ways returns the ways that count as outcomes of the step.
func (s *Step) Ways() []Way {
	count := 0
	switch s.Kind {
	case If, While, Saga:
		count = 2
	case Call, Await:
		if s.MayFail || s.HasDeadline {
			count = 2
		}
	case SelectOne, SelectAny, Try:
		count = len(s.Arms)
	case Retry:
		switch s.Max {
		case 0:
			return []Way{Passes, Retried}
		case 1:
			return []Way{Passes, GivesUp}
		}
		count = 3
	}
	ways := make([]Way, count)
	for i := range ways {
		ways[i] = Way(i)
	}
	return ways
}

// Outcome returns the index in Process.Outcomes of one way that the step can go,
// or false if the step has no outcomes.
func (s *Step) Outcome(way Way) (int, bool) {
	switch {
	case way == CompensationStart:
		return s.starts, true
	case s.Kind == Retry && s.Max == 1 && way == GivesUp:
		return s.outcomes + 1, true
	}
	return s.outcomes + int(way), s.outcomes >= 0
}

// Span returns the source text that the outcome belongs to.
func (o Outcome) Span() diag.Span {
	if o.Way >= 0 && (o.Step.Kind.IsSelect() || o.Step.Kind == Try && o.Way != Passes) {
		return o.Step.Arms[o.Way].Span
	}
	return o.Step.Span
}

// Place names the choice point.
func (o Outcome) Place() string {
	switch s := o.Step; {
	case o.Way == CompensationStart && s.Kind == Call:
		return "unwind > " + syntax.Spell(s.Name)
	case o.Way == CompensationStart:
		return "unwind"
	case s.Kind == Call:
		return "> " + syntax.Spell(s.Name)
	default:
		return s.Head()
	}
}

var wayNames = map[Kind][]string{
	If: {"yes", "no"}, While: {"yes", "no"}, Call: {"ok", "fails"}, Await: {"within", "elapses"},
	Retry: {"pass", "retried", "gives up"}, Saga: {"pass", "rolls back"}, Try: {"pass"},
}

// Name names the way, as in "no" or "rolls back".
func (o Outcome) Name() string {
	switch s := o.Step; {
	case o.Way == CompensationStart:
		return "starts"
	case s.Kind.IsSelect():
		return syntax.Spell(s.Arms[o.Way].Name)
	case s.Kind == Try && o.Way != Passes:
		return strings.TrimSpace("catch " + SpellAll(s.Arms[o.Way].Causes))
	default:
		return wayNames[s.Kind][o.Way]
	}
}
