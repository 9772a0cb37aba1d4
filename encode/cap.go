package encode

import (
	"slices"

	"archlang/lang/model"
)

// If each round of a loop takes some time, only so many fit before a deadline. Give each of those
// an allowance of a count. A run then counts no more than all the allowances, plus what its rounds
// add beyond their own, and leaving out a round that stays within its allowance does not lower that.
// So only the other rounds are heavy, however many there are and however they differ.

// Cap is what a deadline lets a loop add to a count.
type Cap struct {
	Loop *model.Step
	// Each of at most rounds takes the quickest time or more, and has the allowance.
	rounds, quickest, allowance int64
}

// RoundsThatFit returns the most rounds of a loop that can go on before its deadline stops it.
func (e *Encoding) RoundsThatFit(loop *model.Step) (rounds int64, isCapped bool) {
	quickest := e.quickestRound(loop)
	if quickest == 0 {
		return 0, false
	}
	return (int64(e.depth[loop].Deadline) - 1) / quickest, true
}

// quickestRound returns a time that each round which goes on uses up of a deadline. It is
// read from the rounds that are unrolled, so those must hold one of each kind.
func (e *Encoding) quickestRound(loop *model.Step) int64 {
	plan := e.depth[loop]
	if !loop.IsUnderDeadline() || loop.SideBySide || plan.Overruns {
		return 0
	}
	quickest := int64(plan.Deadline)
	for _, v := range e.visits[loop] {
		for _, r := range v.counted() {
			least, _ := e.Bounds(r.spent.least)
			quickest = min(quickest, least)
		}
	}
	return quickest
}

// CapOf returns the cap with the largest allowance that a check has room for, if there is any.
func (e *Encoding) CapOf(loop *model.Step, c *model.Check) (Cap, bool) {
	if c.Kind != model.CountCheck || c.Sometimes || !c.IsCeiling() {
		return Cap{}, false
	}
	rounds, _ := e.RoundsThatFit(loop)
	if rounds == 0 || rounds > c.N || e.depth[loop].UndoesAny(c.Ref.Places) {
		return Cap{}, false
	}
	var heaviest int64
	for _, s := range e.matchesByRound(loop, c.Ref) {
		_, most := e.Bounds(s.own)
		heaviest = max(heaviest, most)
	}
	return Cap{loop, rounds, e.quickestRound(loop), min(heaviest, c.N/rounds)}, true
}

func (e *Encoding) matchesByRound(loop *model.Step, ref *model.Ref) map[*round]share[Int] {
	return byRound(e, loop, e.counting(e.matcher(ref)), e.leavesOf(ref))
}

// Exceeds says where n rounds of a loop add more to a count than their allowance.
func (e *Encoding) Exceeds(limit Cap, c *model.Check, n int) Many {
	counts := e.matchesByRound(limit.Loop, c.Ref)
	return e.hasRounds(limit.Loop, n, func(v *visit, i int) Bool {
		return e.AtLeast(counts[v.rounds[i]].own, limit.allowance+1)
	})
}

// BreaksWithAllowances says where a trace would break a count if it also used the allowances
// of all the rounds that it lacks. None of the loops may hold another.
func (e *Encoding) BreaksWithAllowances(caps map[*model.Step]Cap, c *model.Check) Bool {
	count, leaves := e.counting(e.matcher(c.Ref)), [][]*block{e.leavesOf(c.Ref)}
	for loop := range caps {
		leaves = append(leaves, e.leavesIn(loop))
	}
	count.inRound = func(b *block, end class, own Int) Int {
		limit, isCapped := caps[b.step]
		r := b.round
		if !isCapped || r.visit == nil || b != r.parts[0] {
			return own
		}
		if r == r.visit.rounds[0] {
			own = own.Plus(limit.rounds * limit.allowance)
		}
		at := slices.IndexFunc(r.ownEnds, func(other ending) bool { return other.class == end })
		takesARound := e.AtLeast(r.ownEnds[at].state.parts().spent.least, limit.quickest)
		return e.Choose(e.Or(r.goesOn, takesARound), own.Plus(-limit.allowance), own)
	}
	return e.compare(summarize(e, count, leaves...), c).Not()
}
