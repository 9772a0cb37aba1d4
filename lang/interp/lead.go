package interp

import (
	"slices"

	"archlang/lang/model"
)

// AppendLead appends what a key leaves out, each number so that more of it never harms with the machine's timing. Take
// two states with one key, and no twins. If the first is nowhere behind, it can make every move that the second can,
// and stays so. With NoLater it is better to be early. Otherwise it is better to be late, as far as some horizons say
// that each clock matters.
func (k *Keys) AppendLead(list []model.Duration, s *State, horizons [3]model.Duration) []model.Duration {
	for clock := 0; s.halt != nil && clock < len(horizons); clock++ {
		list = append(list, min(s.halt.clocks[clock].Most, horizons[clock]))
	}
	s.root.any(func(t *thread) bool {
		start := len(list)
		list = k.appendWaits(list, t, slices.Max(horizons[:]))
		if k.machine.Timing != NoLater {
			list = t.time.appendMost(list, horizons)
			return false
		}
		for in := &t.time; in.outer != nil; in = in.outer {
			list = append(list, in.spent.Least)
		}
		for i := start; i < len(list); i++ {
			list[i] = -list[i]
		}
		// These now stand in the list with both signs, so they must be equal.
		k.machine.eachUncounted(t, func(count int) { list = append(list, model.Duration(count)) })
		return false
	})
	return list
}

// longestDeadline returns the length of the longest that is around the span, or 0.
func (s *span) longestDeadline() (longest model.Duration) {
	for ; s != nil; s = s.outer {
		if s.try != nil {
			longest = max(longest, s.try.After)
		}
	}
	return longest
}

// appendWaits appends how far a thread's backoffs have grown, how long it is about to wait, and the rounds it has had.
func (k *Keys) appendWaits(list []model.Duration, t *thread, horizon model.Duration) []model.Duration {
	horizon = max(horizon, t.time.longestDeadline())
	for f := t.top; f != nil; f = f.below {
		for i := 0; f.isInRetry() && i < len(f.counts); i++ {
			clause := f.step.Clauses[i]
			grows := clause.Factor != nil && k.backoffGrows(clause, f.counts[i]+1, horizon)
			list = append(list, choose(grows, model.Duration(f.counts[i]), Unbounded))
		}
	}
	k.machine.eachUncounted(t, func(count int) { list = append(list, model.Duration(count)) })
	return append(list, choose(t.isAboutToWait(), t.length, 0))
}

func (s *span) appendMost(list []model.Duration, horizons [3]model.Duration) []model.Duration {
	deadline, longest := s.longestDeadline(), slices.Max(horizons[:])
	for ; s != nil; s = s.outer {
		list = append(list, choose(s.outer == nil, 0, min(s.spent.Most, deadline)))
		if longest == 0 {
			continue
		}
		list = append(list, min(s.inCleanups, longest))
		for clock, horizon := range horizons {
			list = append(list, min(s.clocks[clock].Most, choose(s.isCleanup, longest, horizon)))
		}
	}
	return list
}
