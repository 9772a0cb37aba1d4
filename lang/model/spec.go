package model

import (
	"slices"
	"sort"

	"archlang/lang/diag"
)

// Spec is a test bound to its process: what each choice may do, and what must hold.
type Spec struct {
	Process *Process
	// Proof is set by `*: any` or a `given`.
	Proof bool
	// Pins holds the pins with a key, in the order written.
	Pins        []*Pin
	Given, Then []*Check

	sequences []*Pin   // the pins with several values
	pinsAt    [][]*Pin // by step index, strongest first
	answered  []bool   // by step index: a guard that is answered, or a step in the body of one
	source    *diag.Source
	problems  []diag.Diagnostic
	causes    map[string]bool // those that pins name
}

// Unpinned returns the spec of a process with no pins and no checks.
func Unpinned(p *Process, proof bool) *Spec {
	return &Spec{Process: p, Proof: proof, pinsAt: make([][]*Pin, len(p.Steps)), answered: make([]bool, len(p.Steps))}
}

// Bind gives a test its meaning. If there are diagnostics the test is faulty.
func (t *Test) Bind() (*Spec, []diag.Diagnostic) {
	s := Unpinned(t.Process, t.decl.HasGiven)
	s.source = t.Span.Source
	s.bindPins(t.decl.When.Items)
	for _, check := range t.decl.Given.Items {
		s.bindGiven(check)
	}
	if s.bindThen(t.decl.Then.Items); len(s.Then) == 0 && len(s.problems) == 0 {
		s.problems = append(s.problems, diag.Errorf(t.Span, "this test checks nothing").WithHint("add a check to its `then` block"))
	}
	return s, s.problems
}

func (s *Spec) faultf(at diag.Range, hint, format string, args ...any) {
	s.problems = append(s.problems, diag.Errorf(s.source.Span(at), format, args...).WithHint(hint))
}

// PinsAt returns the pins that name a step, strongest first.
func (s *Spec) PinsAt(step *Step) []*Pin { return s.pinsAt[step.Index] }

// Sequences returns how many pins have several values, and so need a counter.
func (s *Spec) Sequences() int { return len(s.sequences) }

// CallOptions returns how a call may end under a pin's value, or (given nil)
// where no pin decides.
func (s *Spec) CallOptions(call *Step, v *Value) (succeeds bool, causes []string) {
	switch {
	case v == nil:
		if call.CannotFail || s.answered[call.Index] || !s.Proof && !call.MayFail && !call.Guarded() {
			return true, nil
		}
	case v.Kind == OKValue:
		return true, nil
	case v.Kind == FailsValue && v.Cause != nil:
		return false, v.Cause
	case v.Kind == FailsValue:
		if causes = call.FailureCauses(s.Proof); !s.Proof && slices.Contains(causes, "") {
			return false, unnamed
		}
		return false, causes
	}
	return true, call.FailureCauses(s.Proof)
}

// Answers returns how many answers a value, or nil for no pin, leaves at a
// choice point. Any number above one is given as 2.
func (s *Spec) Answers(step *Step, v *Value) int {
	switch {
	case step.Kind == Call:
		succeeds, causes := s.CallOptions(step, v)
		return min(2, len(causes)+choose(succeeds, 1, 0))
	case step.Kind == Await && !step.HasDeadline, step.Kind == SelectOne && len(step.Arms) == 1:
		return 1
	}
	return choose(v == nil || v.LeavesOpen(step), 2, 1)
}

// Unsettled reports whether a scenario leaves a choice open without saying so.
func (s *Spec) Unsettled(step *Step, v *Value) bool {
	return !s.Proof && s.Answers(step, v) > 1 && (v == nil || !v.LeavesOpen(step))
}

// Rounds returns how many rounds of a loop or attempts of a retry are searched.
func (s *Spec) Rounds(loop *Step, unroll int) int {
	if loop.Max > 0 {
		return loop.Max
	}
	// Within this many rounds, one moves no pin's counter, and so can repeat for ever.
	rounds := 1
	for _, pin := range s.sequences {
		if len(pin.placesIn(loop.Index, loop.bodyEnd)) > 0 {
			rounds += len(pin.Values) - 1
		}
	}
	return max(rounds, unroll)
}

// SequenceSpansCases reports whether a pin with several values names places in
// more than one case of a select, which then behave according to their order.
func (s *Spec) SequenceSpansCases(sel *Step) bool {
	for _, pin := range s.sequences {
		places := pin.placesIn(sel.Index+1, sel.bodyEnd)
		if len(places) > 1 && slices.ContainsFunc(sel.Arms, func(arm Arm) bool {
			return len(arm.Steps) > 0 && places[0].Index < arm.Steps[0].Index && arm.Steps[0].Index <= places[len(places)-1].Index
		}) {
			return true
		}
	}
	return false
}

func (p *Pin) placesIn(from, to int) []*Step {
	position := func(index int) int {
		return sort.Search(len(p.Places), func(i int) bool { return p.Places[i].Index >= index })
	}
	return p.Places[position(from):position(to)]
}

// Pinned tells which steps are pinned in the sense of coverage.
type Pinned struct {
	spec       *Spec
	openBefore []int32 // how many choice points before each index are not pinned
}

// Pinned works out which choice points and guards the test pins.
func (s *Spec) Pinned() Pinned {
	open := make([]int32, len(s.Process.Steps)+1)
	for i, step := range s.Process.Steps {
		open[i+1] = open[i] + choose[int32](step.Kind.IsChoice() && !s.settles(step), 1, 0)
	}
	return Pinned{s, open}
}

func (s *Spec) settles(step *Step) bool {
	for _, pin := range s.PinsAt(step) {
		fallsThrough := false
		for i := range pin.Values {
			if v := &pin.Values[i]; v.Kind == DelayValue {
				fallsThrough = true
			} else if s.Answers(step, v) > 1 {
				return false
			}
		}
		if !fallsThrough {
			return true
		}
	}
	return s.Answers(step, nil) == 1
}

// Covers reports whether a trace that takes the way covers its outcome.
func (p Pinned) Covers(step *Step, way Way) bool {
	if way == CompensationStart {
		step = step.saga
	}
	if step.Kind.IsGuard() {
		return p.spec.answered[step.Index] || p.openBefore[step.bodyEnd] == p.openBefore[step.Index]
	}
	return p.openBefore[step.Index+1] == p.openBefore[step.Index]
}
