package loops

import (
	"math"

	"archlang/encode"
	"archlang/lang/model"
	"archlang/solver"
)

// These say something of any one run of a loop, as terms of the encoding that holds every real run.

// size is that of a trace. Of two, the one with fewer faults is smaller, and then the one with fewer steps.
type size struct{ faults, steps int64 }

// noLimit is a number of faults or steps that no trace has.
const noLimit = math.MaxInt64 / 16

// within says where a trace is no larger than a size.
func (u Unrolled) within(limit size) solver.Bool { return u.fits(u.Faults(), u.Steps(), limit) }

func (u Unrolled) fits(faults, steps solver.Int, limit size) solver.Bool {
	fewEnough := u.Or(u.Limit(faults, limit.faults-1), u.Limit(steps, limit.steps))
	return u.And(u.Limit(faults, limit.faults), fewEnough)
}

// anyVisit says where something is true of a run of a loop.
func (u Unrolled) anyVisit(l loop, holds func(*encode.Visit) solver.Bool) solver.Bool {
	var terms []solver.Bool
	for _, v := range u.Visits(l.Step) {
		terms = append(terms, holds(v))
	}
	return u.Any(terms)
}

// counted returns the rounds of all the runs of a loop that could be left out.
func (u Unrolled) counted(l loop) (rounds []*encode.Round) {
	for _, v := range u.Visits(l.Step) {
		rounds = append(rounds, v.Counted()...)
	}
	return rounds
}

// outruns says where a run is stuck in a loop whose own rounds are within a size.
func (u Unrolled) outruns(l loop, limit size) solver.Bool {
	anyhow := u.Stuck(l.Step)
	if anyhow == solver.False || l.SideBySide || limit.faults == noLimit {
		return anyhow
	}
	faults, steps := u.FaultsByRound(l.Step), u.StepsByRound(l.Step)
	return u.anyVisit(l, func(v *encode.Visit) solver.Bool {
		var ownFaults, ownSteps []solver.Int
		for _, r := range v.Counted() {
			ownFaults, ownSteps = append(ownFaults, faults[r].Own), append(ownSteps, steps[r].Own)
		}
		return u.And(v.IsStuck(), u.fits(u.Sum(ownFaults), u.Sum(ownSteps), limit))
	})
}

// circles says where a run can repeat a loop without limit: it comes back to a state that it
// was in, with no fault if `given` bounds those, and in no time if a deadline can stop it.
func (u Unrolled) circles(l loop) solver.Bool {
	if u.Stuck(l.Step) == solver.False {
		return solver.False
	}
	_, bounded := l.spec.FaultBound()
	var faults map[*encode.Round]encode.Share[solver.Int]
	if bounded {
		faults = u.FaultsByRound(l.Step)
	}
	isIdle := func(r *encode.Round) solver.Bool {
		idle := u.AtMost(faults[r].Own, 0)
		if l.IsUnderDeadline() && !l.SideBySide {
			idle = u.And(idle, u.Or(u.AtMost(r.Least(), 0), r.PastDue))
		}
		return idle
	}
	circles := u.anyVisit(l, func(v *encode.Visit) (some solver.Bool) {
		switch {
		case !l.SideBySide: // only idle rounds have led back to the state in which it is stuck
			last := v.Rounds[len(v.Rounds)-1]
			for _, r := range v.Counted() {
				some = u.And(u.Or(some, u.Equal(r.State, last.State)), isIdle(r))
			}
			return u.And(v.IsStuck(), some)
		case bounded: // an idle round that moves no pin can be there any number of times
			flags := len(l.Reads) // each round starts from the same flags
			for _, r := range v.Rounds {
				movesNoPin := u.Equal(r.State[flags:], r.After[flags:])
				some = u.Or(some, u.All([]solver.Bool{r.Ran(), isIdle(r), movesNoPin}))
			}
			return u.And(v.Free, some)
		}
		return v.IsStuck()
	})
	if circles == solver.False {
		return circles
	}
	return u.All([]solver.Bool{circles, u.KeepsFaultBound(), u.IsReal()})
}

// sort says where a counted round of a visit, by its index, is of some sort.
type sort func(v *encode.Visit, i int) solver.Bool

// hasRounds says where a run of a loop has n counted rounds of a sort.
func (u Unrolled) hasRounds(l loop, n int, isOfSort sort) solver.Bool {
	return u.anyVisit(l, func(v *encode.Visit) solver.Bool {
		var counts []solver.Int
		for i, r := range v.Counted() {
			if is := isOfSort(v, i); is != solver.False {
				counts = append(counts, u.Count(u.And(r.Ran(), is)))
			}
		}
		return u.AtLeast(u.Sum(counts), int64(n))
	})
}

// isTimed is the sort that uses up time under a deadline.
func isTimed(v *encode.Visit, i int) solver.Bool { return v.Rounds[i].Timed }

// stretches is the sort that adds to the most time that may have passed under a deadline.
func stretches(v *encode.Visit, i int) solver.Bool { return v.Rounds[i].Stretches }

// addsTo is the sort that, with its cleanups, adds to the sum that a check limits.
func (u Unrolled) addsTo(l loop, c *model.Check) sort {
	if c.Paired {
		return u.addsDebt(l, c)
	}
	clock := c.Clock
	if l.IsTimed && l.slowCleanup {
		clock = model.Total // any time in a cleanup raises what a deadline lets each clock read
	}
	adds := u.AddsByRound(l.Step, c, clock)
	return func(v *encode.Visit, i int) solver.Bool {
		share := adds[v.Rounds[i]]
		if c.Kind == model.TimeCheck && l.acceleration == encode.Skips && !l.Overruns {
			return share.Later // a skip stands for its own time
		}
		return u.Or(share.Own, share.Later)
	}
}

// addsDebt is the sort that ends a cycle in which the steps of a `paired` check can outnumber their
// partners. Seen from the check's end of the trace, the near share of a round can be counted without
// the far one, but not the other way.
func (u Unrolled) addsDebt(l loop, c *model.Check) sort {
	debts, backward := u.DebtsByRound(l.Step, c), c.Kind == model.LeadsToCheck
	owes := func(near, both solver.Int) solver.Bool { return u.Or(u.AtLeast(near, 1), u.AtLeast(both, 1)) }
	if l.SideBySide { // each round can be held at its worst moment
		return func(v *encode.Visit, i int) solver.Bool {
			near, far := debts[v.Rounds[i]].Own, debts[v.Rounds[i]].Later
			if backward {
				near, far = far, near
			}
			return owes(near.High, u.Add(near.Net, far.High))
		}
	}
	return func(v *encode.Visit, last int) (adds solver.Bool) {
		var near, both solver.Int
		for first := last; first >= 0 && last-first < l.states; first-- {
			debt := debts[v.Rounds[first]]
			both = u.Add(both, u.Add(debt.Own.Net, debt.Later.Net))
			if backward {
				near = u.Add(near, debt.Later.Net)
			} else {
				near = u.Add(near, debt.Own.Net)
			}
			isCycle := u.Equal(v.Rounds[first].Toggles, v.Rounds[last+1].Toggles)
			adds = u.Or(adds, u.And(isCycle, owes(near, both)))
		}
		return adds
	}
}
