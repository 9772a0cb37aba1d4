package interp

import "archlang/lang/model"

// A machine that forgets deadlines keeps the clocks out of its keys too. Time is *settled* once no deadline can cut it
// down, and its user banks that after each move. What a clock reads at the end is then no more than all that was
// banked, and just that much if no deadline was forgotten and no two branches took time side by side.

// isBanked reports whether keys leave out the time that is settled.
func (k *Keys) isBanked() bool { return k.machine.Forgets != nil }

// isCharged reports whether a forgotten deadline is charged for the time of a step, whatever that is.
func (s *span) isCharged(step *model.Step) bool {
	for ; s != nil && !s.isCleanup; s = s.outer {
		if s.isForgotten && !step.Holds(s.try) {
			return true
		}
	}
	return false
}

// Settled returns the most time that is settled on each clock, in the branch that has most.
func (s *State) Settled() (most [3]model.Duration) {
	if s.halt != nil {
		return mostOf(&s.halt.clocks)
	}
	s.root.any(func(t *thread) bool {
		own, _, _ := t.time.settled()
		for clock := range most {
			most[clock] = max(most[clock], own[clock])
		}
		return false
	})
	return most
}

func mostOf(clocks *Clocks) (most [3]model.Duration) {
	for clock, reading := range clocks {
		most[clock] = reading.Most
	}
	return most
}

// settled also reports whether the span is under a deadline that is forgotten, and under one that is not.
func (s *span) settled() (most [3]model.Duration, isCharged, isCut bool) {
	if s.outer != nil {
		most, isCharged, isCut = s.outer.settled()
	}
	if isCut || s.try != nil && !s.isForgotten {
		return most, isCharged, true
	}
	for clock, own := range mostOf(&s.clocks) {
		if s.isForgotten {
			own = s.inCleanups
		} else if isCharged { // a cleanup raises the deadline's limit on every clock by its total time
			own = s.clocks[model.Total].Most
		}
		most[clock] = sum(most[clock], own)
	}
	return most, isCharged || s.isForgotten, false
}

// Bank takes the time that is settled off the clocks, and returns it. Deadlines see no change. It is for a state that
// Advance may change, and whose last was banked: only the threads that are its own then have any.
func (s *State) Bank() [3]model.Duration {
	settled := s.Settled()
	if s.halt != nil {
		s.halt = &halt{step: s.halt.step}
	}
	s.root.any(func(t *thread) bool {
		if emptied, _ := t.time.emptied(); emptied != t.time {
			t.time = emptied
		}
		return false
	})
	return settled
}

// emptied returns a span with no time on the clocks, as far in as a deadline that is not forgotten would cut that time.
func (s span) emptied() (_ span, isCut bool) {
	if s.outer != nil {
		var outer span
		outer, isCut = s.outer.emptied()
		if outer != *s.outer {
			s.outer = new(outer)
		}
	}
	if isCut || s.try != nil && !s.isForgotten {
		return s, true
	}
	s.clocks, s.inCleanups = Clocks{}, 0
	return s, false
}
