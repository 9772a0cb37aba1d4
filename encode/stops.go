package encode

import (
	"slices"

	"archlang/lang/model"
	"archlang/solver"
)

// A stop is chosen at the step that it stops, as one more way for that step to end. It then
// goes outward as a class of ending that nothing but its stopper follows.

// attempt is one meeting of a call, an await or a timer.
type attempt struct {
	meeting
	// whole holds the delays that it has if nothing stops it.
	whole event
	// slow says where it can take any time, and overruns where it would end too late for a deadline.
	slow, overruns Bool
}

// stop is one way to stop a step, and where it is taken if no earlier one is.
type stop struct {
	when   Bool
	by     *model.Stopper
	unsent bool
	// isPinned is set unless the stop is known to be by the deadline that comes first.
	isPinned bool
	// needs is a part of when that holds even where a deadline forces the stop.
	needs Bool
}

// unlessStopped builds a step that its stoppers can stop, and that otherwise completes.
func (e *Encoding) unlessStopped(a attempt, complete func() *block) *block {
	if a.step.Nearest == nil {
		return complete()
	}
	var first func(stops []stop) *block
	first = func(stops []stop) *block {
		if len(stops) == 0 {
			return complete()
		}
		return e.branch(stops[0].when,
			func() *block { return e.stopped(a, stops[0]) },
			func() *block { return first(stops[1:]) })
	}
	return first(e.withForced(a, e.chosenStops(a)))
}

// withForced widens the chosen stops by those that a deadline forces. One with no time left comes before
// any choice, and one that the step overruns comes after all.
//
// A stop that can be chosen anyway is no freer for being taken as free. So counting sees no sum of time here,
// and all that it misses is that the steps which complete fit before the deadline: see declareInTime.
func (e *Encoding) withForced(a attempt, stops []stop) []stop {
	timeIsUp := e.overruns(Int{})
	e.noteBranch(timeIsUp)
	e.noteBranch(a.overruns)
	mustStop := timeIsUp == solver.True || a.overruns == solver.True
	laterIsChosen := solver.False
	for i, s := range slices.Backward(stops) {
		comesFirst := e.comesFirst(s.by)
		forTimeUp := e.And(comesFirst, solver.Truth(s.unsent == (a.step.Kind == model.Call)))
		forOverrun := e.And(comesFirst, solver.Truth(!s.unsent))
		forOverrun = e.And(forOverrun, e.And(a.overruns, laterIsChosen.Not()))
		laterIsChosen = e.Or(laterIsChosen, e.And(s.needs, s.when))

		taken := e.If(timeIsUp, forTimeUp, e.Or(s.when, forOverrun))
		if taken != s.when || e.HasArithmetic(taken) {
			e.Loosen(taken)
		}
		stops[i].when = e.And(s.needs, taken)
		if mustStop && stops[i].when != solver.False {
			stops[i].when, mustStop = solver.True, false
		}
	}
	return stops
}

// chosenStops returns the stops that the pins force or leave open.
func (e *Encoding) chosenStops(a attempt) (stops []stop) {
	options := make([]model.StopOptions, len(a.alternatives))
	for i, alt := range a.alternatives {
		options[i] = e.spec.StopOptions(a.step, alt.value)
	}
	for by := a.step.Nearest; by != nil; by = by.Next {
		for _, unsent := range []bool{false, true} {
			var free, pinned, lastPinned Bool
			for i, o := range options {
				when := a.alternatives[i].when
				switch allowed := o.Unsent && unsent || o.Started && !unsent; {
				case !allowed || !slices.Contains(o.By, by):
				case !o.Pinned:
					free = e.Or(free, when)
				case by == o.By[len(o.By)-1]:
					lastPinned = e.Or(lastPinned, when)
				default:
					pinned = e.Or(pinned, when)
				}
			}
			vars, needs := &e.choiceVars, solver.True
			if by.Kind == model.DeadlineStopper {
				canLast, isFirst := e.canLastUntil(by, a)
				if free == solver.True {
					needs, canLast = canLast, solver.Truth(canLast != solver.False)
				}
				vars, free = &e.faultVars, e.And(free, e.And(canLast, isFirst))
			}
			when := e.Or(lastPinned, e.freely(e.Or(free, pinned), vars))
			stops = append(stops, stop{when, by, unsent, e.Or(pinned, lastPinned) != solver.False, needs})
		}
	}
	return stops
}

// stopped builds a step that is stopped. A deadline gives way to an outer one that has no more time left.
func (e *Encoding) stopped(a attempt, how stop) *block {
	at := e.deadlineOf(how.by)
	if at <= 0 || !how.isPinned {
		return e.stoppedEvent(a, how)
	}
	outer := how
	outer.by = e.frame.deadlines[at-1].stopper
	return e.branch(e.frame.deadlines[at].givesWay,
		func() *block { return e.stopped(a, outer) },
		func() *block { return e.stoppedEvent(a, how) })
}

func (e *Encoding) stoppedEvent(a attempt, how stop) *block {
	s := a.step
	if how.unsent {
		return e.happen(s, model.Unsent, event{}, stoppedBy(how.by))
	}
	var what event
	if how.by.Kind != model.ForkStopper {
		what = event{system: a.whole.system.atMost(), business: a.whole.business.atMost()}
		e.spend(what, a.slow)
	}
	if s.Kind == model.Call {
		what.result = model.Stopped
	}
	if s.Kind == model.Call && e.spec.Watches(s) {
		what.applied, e.now = e.takeEffect(s, e.inDoubt(a.meeting, solver.False))
	}
	e.now = e.noteDoubt(a.meeting, solver.False, &what, e.now)
	return e.afterAttempt(s, e.happen(s, model.Stops, what, stoppedBy(how.by)))
}
