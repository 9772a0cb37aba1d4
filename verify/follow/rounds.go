package follow

import (
	"slices"

	"archlang/lang/model"
	"archlang/lang/record"
)

// fork starts a `parallel each` with the first of some numbers of rounds. The others wait on the stack, since each
// makes all of its branches.
func (s *search) fork(at spot, c config, rounds []int, likeliest int) {
	c.hasSpareRound = at.hasSpareRound || rounds[0] > likeliest
	s.workLeft -= rounds[0]
	s.take(at, c, model.Answer{Rounds: rounds[0]})
	if len(rounds) > 1 {
		s.stack = append(s.stack, &node{resume: func() { s.fork(at, c, rounds[1:], likeliest) }})
	}
}

// likelyRounds lists the numbers of rounds that the rest of the record leaves a `parallel each`, the likeliest
// first. A round may show nothing, so it allows enough more for the fork to fail.
func (s *search) likelyRounds(fork *model.Step, from int) (rounds []int, likeliest int) {
	counted := fork
	if first := firstCall(fork); first != nil && s.hidden[first.Index] == nil {
		counted = first
	}
	shown, together, isTogether := 0, 0, true
	isSure := counted != fork && s.isAlone(fork) // that each call which begins now has a round of its own
	for i := from; i < len(s.run.Events); i++ {
		e := &s.run.Events[i]
		if e.IsRetried || e.Attempt > 1 || e.Kind == record.Waited && e.Name != "" {
			continue // it belongs to a call that has been counted
		}
		isTimer := e.Kind == record.Waited && counted == fork
		isInside := isTimer || slices.ContainsFunc(s.Steps(e.Name), counted.Holds)
		isTogether = isTogether && e.Kind == record.Began && isInside
		if isTogether {
			together++
			isSure = isSure && len(s.Steps(e.Name)) == 1
		}
		if isInside && e.Kind != record.Ended {
			shown++
		}
	}
	most := shown + 1 + fork.Tolerates
	canCountUnseen := counted == fork && s.spec.UsesVariables()
	if fork.Max > 0 && (fork.Max < most || canCountUnseen) {
		most = fork.Max
	}
	least := 0
	if isSure {
		least = min(together, most)
	}
	likeliest = min(max(together, s.roundsThatShow(fork, from)), most)
	for n := likeliest; n <= most; n++ {
		rounds = append(rounds, n)
	}
	for n := least; n < likeliest; n++ {
		rounds = append(rounds, n)
	}
	return rounds, likeliest
}

// roundsThatShow guesses the rounds of a fork where they do not all begin together, as in a log. It is the
// most times that a call is made which no round makes twice, before some call outside the fork begins.
func (s *search) roundsThatShow(fork *model.Step, from int) (rounds int) {
	ends := map[*model.Step]int{} // but for those that may be retried
	for i := from; i < len(s.run.Events); i++ {
		e := &s.run.Events[i]
		steps := s.Steps(e.Name)
		if e.Kind == record.Began && len(steps) > 0 && !slices.ContainsFunc(steps, fork.Holds) {
			break
		}
		if e.Kind != record.Ended || len(steps) != 1 || !fork.Holds(steps[0]) {
			continue
		}
		call := steps[0]
		between := s.Process.Steps[fork.Index+1 : call.Index]
		isLoop := func(outer *model.Step) bool { return outer.Kind.IsLoop() && outer.Holds(call) }
		isRetry := func(outer *model.Step) bool { return outer.Kind == model.Retry && outer.Holds(call) }
		if slices.ContainsFunc(between, isLoop) {
			continue
		}
		rounds = max(rounds, ends[call]+1)
		if e.Outcome == record.OK || !slices.ContainsFunc(between, isRetry) {
			ends[call]++
		}
	}
	return rounds
}

// isAlone reports whether no other fork is inside a fork or around it, so that calls which overlap each need a round.
func (s *search) isAlone(fork *model.Step) bool {
	return !slices.ContainsFunc(s.Process.Steps, func(other *model.Step) bool {
		return other != fork && other.IsFork() && (other.Holds(fork) || fork.Holds(other))
	})
}

// firstCall returns the call with which every round of a fork starts, or nil. Under a stopper of
// its own, a round could go on without that call.
func firstCall(fork *model.Step) *model.Step {
	for s := fork; len(s.Body()) > 0; {
		switch s = s.Body()[0]; {
		case s.Kind == model.Call:
			return s
		case s.Kind == model.Try && slices.ContainsFunc(s.Stoppers, isEventStopper):
			return nil
		case !s.Kind.IsGuard() && s.Kind != model.Group && s.Kind != model.Do:
			return nil
		}
	}
	return nil
}

func isEventStopper(by *model.Stopper) bool { return by.Kind == model.EventStopper }
