package follow

import (
	"fmt"
	"iter"
	"slices"

	"archlang/lang/model"
	"archlang/lang/record"
)

// canStop reports whether the record gives a stopper cause to stop a step.
func (s *search) canStop(at spot, by *model.Stopper) bool {
	switch by.Kind {
	case model.EventStopper:
		return s.signalFor(&at.config, by.Event) >= 0 || !s.IsSignal(by.Event)
	case model.DeadlineStopper:
		deadline, _ := s.around(at, by.Owner)
		return s.run.Untimed || slices.ContainsFunc(at.struck, deadline.is)
	case model.ForkStopper:
		return s.machine.HasFailedBranch(at.state, at.Turn, by.Owner)
	default:
		panic(fmt.Sprint("unknown kind of stopper: ", by.Kind))
	}
}

// stopSilently has each stopper that has cause stop the first branch under it. A call
// in flight is then given up, whatever the record later says of it.
func (s *search) stopSilently(spots []spot, isFocused func(spot) bool) {
	type use struct {
		by    *model.Stopper
		owner instance
	}
	var used []use
	for _, at := range spots {
		if !at.isTimed() || !isFocused(at) || s.mustAwaitChild(at) {
			continue
		}
		for i, by := range at.step.StoppedBy() {
			isIdle := by.Kind == model.DeadlineStopper && len(at.struck) == 0 && !s.run.Untimed
			if isIdle || s.hidden[by.Owner.Index] != nil {
				continue
			}
			owner, _ := s.around(at, by.Owner)
			if slices.ContainsFunc(used, func(u use) bool { return u.by == by && u.owner.is(owner) }) {
				continue
			}
			if s.canStop(at, by) {
				s.stop(at, at.unfocused(), i)
			}
			used = append(used, use{by, owner})
		}
	}
}

// stop has the i-th stopper of a step stop it.
func (s *search) stop(at spot, c config, i int) {
	a := model.Answer{Way: model.Stops, By: i}
	flight := s.flightOf(at)
	if at.step.Kind == model.Call && (flight < 0 || s.run.Events[c.flights[flight].began].IsQueued) {
		a.Way = model.Unsent
	}
	if flight >= 0 {
		c.flights = without(c.flights, flight)
	}
	s.takeInDoubt(at, c, a)
}

// passedDeadline returns a deadline around a step that has passed already, or nil.
func (s *search) passedDeadline(at spot) *model.Step {
	for _, deadline := range at.struck {
		if deadline.path.holds(at.Path()) && isStoppedBy(at.step, deadline.step) {
			return deadline.step
		}
	}
	return nil
}

// pendingCancellation returns the arm that must stop a step, since the workflow has been cancelled, or nil.
// The record must tell that the code knew, since a cancellation can cross a command.
func (s *search) pendingCancellation(at spot) *model.Step {
	if isKnown := s.Strict || s.run.Events[at.at].KnowsOfCancellation; !isKnown || len(at.signals) == 0 {
		return nil
	}
	for _, by := range at.step.StoppedBy() {
		isCancellation := by.Kind == model.EventStopper && by.Event.Name == record.Cancellation
		if isCancellation && s.signalFor(&at.config, by.Event) >= 0 {
			return by.Event
		}
	}
	return nil
}

// deadlinesOf yields the trys whose deadlines can stop a step, nearest first, each with its index among the stoppers.
func deadlinesOf(step *model.Step) iter.Seq2[int, *model.Step] {
	return func(yield func(int, *model.Step) bool) {
		for i, by := range step.StoppedBy() {
			if by.Kind == model.DeadlineStopper && !yield(i, by.Owner) {
				return
			}
		}
	}
}
