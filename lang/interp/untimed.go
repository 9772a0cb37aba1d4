package interp

import (
	"slices"

	"archlang/lang/model"
)

// Under a long deadline every round of a loop is a new state, since the time that is left has changed. A machine
// can forget that time (Options.Forgets). It is then no part of a key, and two things make up for it:
//
//   - With the timing AnyTime, the deadline may stop any step under it, and need stop none. Whatever time was
//     left, a step either ends as the other deadlines let it or is stopped by this one. So no run is lost.
//   - With that timing, the body counts as having taken as long as it can: the whole deadline, and its cleanups.
//
// The first relies on there being no pin that stops a step. A deadline around one that is forgotten must be
// forgotten too.

// Timing says when a deadline or a bound that is forgotten strikes. With each, every real run is left.
type Timing uint8

// The timings.
const (
	Exactly Timing = iota
	OnceDue        // it need never strike, but may once the time spent gets near it, or the rounds reach it
	NoLater        // a deadline may strike at any time, and must once it is due; a bound is exact
	AnyTime        // it may strike at any time, and need never
)

// isIgnored reports whether a step can end in time for a deadline, whatever time that has left.
func (q *Question) isIgnored(try *model.Step) bool {
	return q.machine.Timing != Exactly && q.machine.Forgets(try)
}

// isIgnoredStop reports whether a stopper, which may be nil, is such a deadline.
func (q *Question) isIgnoredStop(by *model.Stopper) bool {
	return by != nil && by.Kind == model.DeadlineStopper && q.isIgnored(by.Owner)
}

// heeded takes the deadlines that are ignored out of a list.
func (q *Question) heeded(deadlines []deadline) []deadline {
	return slices.DeleteFunc(deadlines, func(d deadline) bool { return q.isIgnored(d.try) })
}

// isOverdue reports whether a step that has ended now should have been stopped.
func (s *span) isOverdue() bool {
	return slices.ContainsFunc(s.deadlines(), func(d deadline) bool { return d.left.Most == 0 })
}

// ignoredStops lists how the deadlines that are ignored can stop the step.
func (q *Question) ignoredStops() []model.Answer {
	if q.machine.Timing == Exactly {
		return nil
	}
	deadlines := q.time.deadlines()
	return slices.DeleteFunc(q.Stops(), func(a model.Answer) bool {
		by := stopperOf(q.Step, a)
		if !q.isIgnoredStop(by) {
			return true
		}
		at := indexOf(by, deadlines)
		comesNoLater := func(outer deadline) bool { return outer.try.After <= by.Owner.After }
		return slices.ContainsFunc(deadlines[at+1:], comesNoLater) || q.isFarOff(deadlines, at)
	})
}

// isFarOff reports whether one of the deadlines may not strike yet. More time spent never makes it so.
func (q *Question) isFarOff(deadlines []deadline, at int) bool {
	if q.machine.Timing != OnceDue {
		return false
	}
	lasts := Unbounded
	if !q.canBeSlow() && q.Step.Timeout == nil && q.delays.Wait == nil {
		lasts = sum(q.wholeDelay(q.delays))
	}
	for _, inner := range deadlines[:at] {
		lasts = min(lasts, inner.try.After)
	}
	return lasts < deadlines[at].left.Least
}

// Offers reports whether a state allows a move that was made in one which differs from it only in what is forgotten.
func (m *Machine) Offers(s *State, move *Move) bool {
	line := m.lineTo(s, move.thread)
	t := line[len(line)-1]
	if !move.IsLanding() && t.at == atBound {
		count, bound := t.top.towardsBound()
		return move.strikes == (count == bound)
	}
	if move.IsLanding() || t.at != asking || !t.step.Kind.TakesTime() {
		return true
	}
	q := m.Question(s, Turn{thread: t})
	return slices.ContainsFunc(q.Options(), func(a model.Answer) bool { return alike(a, move.Answer) })
}

// Stopper returns what stops the step in this move, or nil.
func (m *Move) Stopper() *model.Stopper {
	if !m.IsQuestion() {
		return nil
	}
	return stopperOf(m.Step(), m.Answer)
}

// Progress tells apart most states that differ only in what is forgotten.
type Progress struct {
	// Spent adds up the time that the branches have spent under deadlines, and Rounds those that are not counted.
	Spent  Reading
	Rounds int
}

// Reversed returns a progress that is the greater, the earlier this one is.
func (p Progress) Reversed() Progress {
	return Progress{Reading{-p.Spent.Most, -p.Spent.Least}, -p.Rounds}
}

// Progress returns how far a state has got towards its deadlines and bounds.
func (m *Machine) Progress(s *State) (p Progress) {
	s.root.any(func(t *thread) bool {
		for in := &t.time; in.outer != nil; in = in.outer {
			p.Spent.Least += in.spent.Least
			p.Spent.Most += min(in.spent.Most, model.MaxDuration)
		}
		m.eachUncounted(t, func(count int) { p.Rounds += count })
		return false
	})
	return p
}
