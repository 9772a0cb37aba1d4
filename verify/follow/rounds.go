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
	needed := min(s.roundsThatShow(fork, from), most)
	if s.isCountSure(fork) {
		least = max(least, needed)
	}
	likeliest = max(min(together, most), needed)
	for n := likeliest; n <= most; n++ {
		rounds = append(rounds, n)
	}
	for n := least; n < likeliest; n++ {
		rounds = append(rounds, n)
	}
	return rounds, likeliest
}

// roundsThatShow counts the rounds that a fork needs, even where they do not all begin together, as in a log.
// That is the most times that a call is made which no round makes twice, before some call outside the fork begins.
func (s *search) roundsThatShow(fork *model.Step, from int) (rounds int) {
	done := map[*model.Step]int{} // the rounds that are past each call
	for i := from; i < len(s.run.Events); i++ {
		e := &s.run.Events[i]
		steps := s.Steps(e.Name)
		if e.Kind == record.Began && len(steps) > 0 && !slices.ContainsFunc(steps, fork.Holds) {
			break
		}
		if e.Kind != record.Ended || len(steps) != 1 || !fork.Holds(steps[0]) || s.repeatsOnSuccess(fork, steps[0]) {
			continue
		}
		rounds = max(rounds, done[steps[0]]+1)
		if e.Outcome == record.OK {
			done[steps[0]]++
		}
	}
	return rounds
}

// repeatsOnSuccess reports whether a round may well make a call again after it has succeeded:
// in a loop, or in a retry that has more steps after it.
func (s *search) repeatsOnSuccess(fork, call *model.Step) bool {
	steps := s.Process.Steps
	return slices.ContainsFunc(steps[fork.Index+1:call.Index], func(outer *model.Step) bool {
		goesOn := call.Index+1 < len(steps) && outer.Holds(steps[call.Index+1])
		return outer.Holds(call) && (outer.Kind.IsLoop() || outer.Kind == model.Retry && goesOn)
	})
}

// isCountSure reports whether a fork cannot have fewer rounds than show. It could if it ran twice, or if a
// retry could repeat even its last call after a success, as when it had given that up.
func (s *search) isCountSure(fork *model.Step) bool {
	isIntricate := func(step *model.Step) bool {
		return step.IsFork() || step.Unwind != nil || step.Kind == model.Try
	}
	return !slices.ContainsFunc(s.Process.Steps, func(step *model.Step) bool {
		if step.Index < fork.Index {
			return (step.Kind == model.Retry || step.Kind.IsLoop()) && step.Holds(fork)
		}
		isInnerRetry := step.Kind == model.Retry && fork.Holds(step)
		return isInnerRetry && slices.ContainsFunc(step.Held(s.Process.Steps)[1:], isIntricate)
	})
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
