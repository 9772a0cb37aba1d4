package encode

import (
	"slices"

	"archlang/lang/model"
	"archlang/solver"
)

// The rounds of a loop all fit before its deadline. So if they add to a count at no more than some rate,
// the deadline caps the count, however many they are and however they differ. Charge a run at that rate
// for the time that its rounds leave unused. Leaving out a round that keeps to the rate then never
// lowers the total, so only the rounds that exceed it are heavy.

// Rate is so much of a count in so much time.
type Rate struct{ Count, Time int64 }

// fitsDeadline reports whether the least times of all the rounds of a loop add up to less than its deadline.
func (l *Unrolling) fitsDeadline() bool { return l.IsUnderDeadline() && !l.SideBySide && !l.Overruns }

// RoundsThatFit returns the most rounds of a loop that can go on before its deadline stops it. It
// goes by the rounds that are unrolled, so those must hold one of each kind.
func (e *Encoding) RoundsThatFit(loop *model.Step) (rounds int64, isCapped bool) {
	plan := e.depth[loop]
	if !plan.fitsDeadline() {
		return 0, false
	}
	quickest := int64(plan.Deadline)
	for _, v := range e.visits[loop] {
		for _, r := range v.counted() {
			least, _ := e.Bounds(r.spent.least)
			quickest = min(quickest, least)
		}
	}
	if quickest == 0 {
		return 0, false
	}
	return (int64(plan.Deadline) - 1) / quickest, true
}

// MayCap reports whether a loop's deadline may keep it from breaking a check.
func (e *Encoding) MayCap(loop *model.Step, c *model.Check) bool {
	plan := e.depth[loop]
	limitsCount := c.Kind == model.CountCheck && !c.Sometimes && c.IsCeiling()
	return limitsCount && plan.fitsDeadline() && !plan.UndoesAny(c.Ref.Places)
}

func (e *Encoding) matchesByRound(loop *model.Step, ref *model.Ref) map[*round]share[Int] {
	return byRound(e, loop, e.counting(e.matcher(ref)), e.leavesOf(ref))
}

// exceeds says where a round that goes on, and adds so much to a count, does so at more than a rate.
func (r *round) exceeds(count Int, rate Rate) Bool {
	e := r.visit.Encoding
	return e.AtLeast(e.Add(e.Scale(count, rate.Time), e.Scale(r.spent.least, -rate.Count)), 1)
}

// Exceeds says where n rounds of a loop add to a count at more than a rate.
func (e *Encoding) Exceeds(loop *model.Step, c *model.Check, rate Rate, n int) Many {
	counts := e.matchesByRound(loop, c.Ref)
	return e.hasRounds(loop, n, func(v *visit, i int) Bool {
		r := v.rounds[i]
		return r.exceeds(counts[r].own, rate)
	})
}

// FastestRate returns the highest rate at which a round of some loops adds to a count in a model.
func (e *Encoding) FastestRate(loops []*model.Step, c *model.Check, m *solver.Model) Rate {
	fastest := Rate{Time: 1}
	for _, loop := range loops {
		counts := e.matchesByRound(loop, c.Ref)
		for _, v := range e.visits[loop] {
			for _, r := range v.counted() {
				own := Rate{m.Value(counts[r].own), m.Value(r.spent.least)}
				if m.Holds(r.ran()) && own.Count*fastest.Time > fastest.Count*own.Time {
					fastest = own
				}
			}
		}
	}
	return fastest
}

// BreaksAt says where a trace would break a count if some loops used the rest of their time
// at a rate. None of them may hold another.
func (e *Encoding) BreaksAt(rate Rate, loops []*model.Step, c *model.Check) Bool {
	count := summarize(e, e.counting(e.matcher(c.Ref)), e.leavesOf(c.Ref))
	total := e.Add(e.Scale(count, rate.Time), e.Scale(e.unusedTime(loops), rate.Count))
	tooMany := c.N
	if c.Accepts(tooMany) {
		tooMany++
	}
	return e.Limit(total, tooMany*rate.Time-1).Not()
}

// unusedTime adds up, for each run of some loops, its deadline less the least time of its rounds.
func (e *Encoding) unusedTime(loops []*model.Step) Int {
	var parts [][]*block
	for _, loop := range loops {
		for _, v := range e.visits[loop] {
			for _, r := range v.rounds {
				parts = append(parts, r.parts)
			}
		}
	}
	unused := e.counting(func(*block, class) Bool { return solver.False })
	unused.inRound = func(b *block, c class, inner Int) Int {
		if b.round.visit == nil || !slices.Contains(loops, b.step) {
			return inner
		}
		v := b.round.visit
		alone := block{ends: b.round.ownEnds[slices.Index(b.round.parts, b)]}
		left := e.Scale(alone.ending(c).state.parts().spent.least, -1)
		if b == v.rounds[0].parts[0] {
			return left.Plus(int64(v.plan.Deadline) - 1)
		}
		return left
	}
	return summarize(e, unused, parts...)
}
