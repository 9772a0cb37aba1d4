package follow

import (
	"fmt"
	"slices"

	"archlang/lang/model"
	"archlang/lang/record"
)

// consume adds the ways past a node's event. spots holds all its turns, and movers those that are to be tried.
func (s *search) consume(n *node, e *record.Event, spots, movers []spot) {
	var needsNoMove bool
	after := n.next()
	switch e.Kind {
	case record.Began:
		for _, at := range movers {
			s.begin(at, e)
		}
		needsNoMove = (e.IsOptional || s.IsIgnored(e.Name)) && len(s.Steps(e.Name)) == 0
	case record.Dropped:
		needsNoMove = true
	case record.Ended:
		needsNoMove = s.end(n, e, movers)
	case record.Waited:
		for _, at := range movers {
			s.wait(at, e)
		}
		needsNoMove = e.IsOptional
	case record.Signalled:
		needsNoMove = true
		if len(s.Steps(e.Name)) > 0 {
			after = after.signalled(e.Name, 1)
		}
	case record.Closed:
		needsNoMove = n.state.HasEnded() && n.state.Unfounded() == nil && s.endsAs(n, e)
	case record.Stalled:
		canGoOn := func(at spot) bool { return !s.canWaitForEver(at) }
		needsNoMove = !n.state.IsOver() && n.state.Unfounded() == nil && !slices.ContainsFunc(spots, canGoOn)
	default:
		panic(fmt.Sprint("unknown kind of event: ", e.Kind))
	}
	if needsNoMove && !n.hasFocus {
		s.add(after, edge{parent: n})
	}
}

// begin ties a call to a branch that stands at it.
func (s *search) begin(at spot, e *record.Event) {
	if at.step == nil || at.IsLanding() || s.flightOf(at) >= 0 || s.passedDeadline(at) != nil || s.fullFork(at) != nil {
		return
	}
	if s.pendingCancellation(at) != nil {
		return
	}
	place, isChild := s.childAround(at)
	if !isChild {
		place = at.instance()
	}
	isCall := at.step.Kind == model.Call && s.hidden[at.step.Index] == nil
	isInQueue := e.IsQueued && at.step.Name == record.Pickup && len(s.Steps(e.Name)) > 0
	if isInQueue || (isCall || isChild && e.IsChild) && s.isCalled(place.step, e.Name) {
		s.add(at.launched(flight{place, at.at}).next(), edge{parent: at.node})
	}
}

// fullFork returns a fork around a spot that has as many other rounds under way as its `concurrency` allows, or nil.
func (s *search) fullFork(at spot) *model.Step {
	for _, step := range s.limitedForks {
		fork, isInside := s.around(at, step)
		depth, rounds := len(fork.path), map[int]bool{}
		for _, f := range at.flights {
			if isInside && fork.path.holds(f.path) && len(f.path) > depth && f.path[depth] != at.Path()[depth] {
				rounds[f.path[depth]] = true
			}
		}
		if len(rounds) >= step.Concurrency {
			return step
		}
	}
	return nil
}

// end ends a call as the record says, and reports whether no branch waits for it.
func (s *search) end(n *node, e *record.Event, movers []spot) (isGivenUp bool) {
	i := slices.IndexFunc(n.flights, func(f flight) bool { return s.run.Events[f.began].Call == e.Call })
	if i < 0 || n.state.IsHalted() && e.Outcome == record.Stopped {
		return true
	}
	for _, at := range movers {
		switch {
		case !at.isTimed() || !n.flights[i].path.holds(at.Path()) || s.flightOf(at) != i:
		case e.Outcome == record.Stopped:
			s.endStopped(at)
		case s.hidden[at.step.Index] != nil: // see moveInChild
		case at.step.Kind == model.Await:
			s.endInQueue(at, e)
		default:
			s.endCall(at, e)
		}
	}
	return false
}

// endStopped lets `until failure` stop a call before another branch has failed, since that may yet have
// cleanups to run. The machine voids the state if none does.
func (s *search) endStopped(at spot) {
	for i, by := range at.step.StoppedBy() {
		if s.hidden[by.Owner.Index] == nil && (by.Kind == model.ForkStopper || s.canStop(at, by)) {
			s.stop(at, at.next(), i)
		}
	}
}

func (s *search) endInQueue(at spot, e *record.Event) {
	if e.Outcome != record.TimedOut {
		return
	}
	if at.step.HasDeadline && at.step.After == e.Length {
		s.take(at, at.landed(at.instance()).next(), model.Answer{Way: model.Elapses})
	}
	s.timeOut(at, e)
}

func (s *search) endCall(at spot, e *record.Event) {
	call, after := at.step, at.landed(at.instance()).next()
	switch {
	case e.Outcome == record.OK:
		s.take(at, after, model.Answer{})
		return
	case call.CannotFail && e.IsRetried: // it does not fail in the end
		s.add(after, edge{parent: at.node})
	}
	if e.Outcome == record.TimedOut && (s.timeOut(at, e) || s.deadlineAgainst(call, e) != nil) {
		return
	}
	for _, cause := range s.causesFor(call, e) {
		s.takeInDoubt(at, after, model.Answer{Way: model.Fails, Cause: cause})
	}
}

// timeOut has a call stopped by each deadline that is as long as its timeout, and reports whether there is one.
func (s *search) timeOut(at spot, e *record.Event) (isStated bool) {
	for i, try := range deadlinesOf(at.step) {
		if try.After != e.Length && !s.run.Untimed {
			continue
		}
		c := at.next()
		deadline, _ := s.around(at, try)
		c.struck = with(c.struck, deadline)
		s.stop(at, c, i)
		isStated = isStated || !s.run.Untimed && s.isOwnDeadline(try, at.step)
	}
	return isStated
}

// deadlineAgainst returns a try whose deadline says that a call cannot time out as it did, or nil.
func (s *search) deadlineAgainst(call *model.Step, e *record.Event) *model.Step {
	if e.Length == 0 {
		return nil
	}
	for _, try := range deadlinesOf(call) {
		isOutlasted := try.After < e.Length && !e.IsQueued
		isSameLimit := e.IsTotal == s.repeatsInside(try, call) || e.IsTotal && e.Length < try.After
		if isOutlasted || isSameLimit && try.After != e.Length && s.isOwnDeadline(try, call) {
			return try
		}
	}
	return nil
}

// causesFor returns the causes of the process that a failure can stand for.
func (s *search) causesFor(call *model.Step, e *record.Event) []string {
	known, recorded := CausesOf(call), e.Causes
	if call.CannotFail && !s.Strict {
		known = slices.Concat(known, call.FailureCauses(true))
	}
	if e.AnyCause {
		return known
	}
	if e.Outcome == record.TimedOut && call.Timeout != nil {
		if e.Length > 0 && !isWithin(e.Length, call.Timeout) {
			return nil
		}
		return call.TimeoutCauses
	}
	if e.Outcome == record.TimedOut {
		recorded = []string{model.Timeout}
	}
	for _, name := range recorded {
		isNamed := func(cause string) bool { return Fold(cause) == s.fold(name) }
		if i := slices.IndexFunc(known, isNamed); i >= 0 {
			return known[i : i+1]
		}
		if i := slices.IndexFunc(call.Excluded, isNamed); i >= 0 && !s.Strict {
			return call.Excluded[i : i+1]
		}
	}
	switch {
	case slices.Contains(known, ""):
		return []string{""}
	case s.Strict:
		return nil
	case len(recorded) > 0:
		return recorded[:1]
	}
	return []string{""}
}

func isWithin(length model.Duration, w *model.Window) bool {
	return w.Least <= length && (w.Endless || length <= w.Most)
}

// wait has a timer or a deadline of the same length pass.
func (s *search) wait(at spot, e *record.Event) {
	if !at.isTimed() || s.pendingCancellation(at) != nil {
		return
	}
	step := at.step
	q := s.machine.Question(at.state, at.Turn)
	isBackoff := e.Name != "" && !e.IsTotal
	fits := e.Length == q.Length || isBackoff && e.Length == 0 || step.Jitter && e.Length < q.Length
	switch {
	case s.hidden[step.Index] != nil || !fits || e.IsTotal:
	case step.Kind == model.Timer:
		s.take(at, at.next(), model.Answer{})
	case step.HasDeadline && !isBackoff && at.flightAt(at.instance()) < 0:
		s.take(at, at.next(), model.Answer{Way: model.Elapses})
	}
	for _, try := range deadlinesOf(step) {
		deadline, _ := s.around(at, try)
		if try.After == e.Length && !isBackoff && !slices.ContainsFunc(at.struck, deadline.is) {
			c := at.next()
			c.struck = with(c.struck, deadline)
			s.add(c, edge{parent: at.node})
		}
	}
}

// endsAs reports whether the process has ended as the run did. A failure with no cause fits any.
func (s *search) endsAs(n *node, e *record.Event) bool {
	ending, _ := n.state.Outcome()
	if !ending.Failed || e.Outcome == record.OK {
		return !ending.Failed && e.Outcome == record.OK
	}
	isSame := func(name string) bool { return s.fold(name) == Fold(ending.Cause) }
	isKnown := func(name string) bool { return s.causes[s.fold(name)] }
	differs := slices.ContainsFunc(e.Causes, isKnown) || s.unknownCause(e) != ""
	return ending.Cause == "" || slices.ContainsFunc(e.Causes, isSame) || !differs
}

// unknownCause returns a cause that the code chose for its ending and that the process lacks, or "".
func (s *search) unknownCause(e *record.Event) string {
	for i, name := range e.Causes {
		isChosen := (s.Strict || i == 0 && e.IsCauseChosen) && name != model.Timeout && name != record.Cancelled
		if isChosen && !s.causes[s.fold(name)] {
			return name
		}
	}
	return ""
}

// canWaitForEver reports whether nothing in the process makes a branch go on.
func (s *search) canWaitForEver(at spot) bool {
	if !at.isTimed() || s.deadlineOverStall(at) != nil {
		return false
	}
	if s.flightOf(at) >= 0 {
		return !at.step.HasDeadline
	}
	step := at.step
	if step.IsWait() {
		q := s.machine.Question(at.state, at.Turn)
		return !step.HasDeadline && !q.Agrees(model.Answer{Way: model.Arrives})
	}
	return step.Kind == model.Await && !step.HasDeadline && s.signalFor(&at.config, step) < 0
}

// deadlineOverStall returns a try whose deadline keeps a branch from waiting for ever, or nil.
func (s *search) deadlineOverStall(at spot) *model.Step {
	flight := s.flightOf(at)
	for _, try := range deadlinesOf(at.step) {
		isStartToClose := flight >= 0 && at.step.Kind == model.Call && s.isOwnDeadline(try, at.step) &&
			try.After == s.run.Events[at.flights[flight].began].Length
		if !isStartToClose || s.QueueCounts {
			return try
		}
	}
	return nil
}
