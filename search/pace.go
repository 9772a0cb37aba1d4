package search

import (
	"slices"

	"archlang/lang/model"
)

// The steps under a deadline all fit before it. So if the loops there add to a count at no more than some rate, the
// deadline caps the count, though the outline has forgotten it. Grant a path the whole deadline as credit when it
// enters the `try`, and charge it the least time of each step. No run overdraws that, so adding what is left, at any
// rate, can only raise its count: a Lagrangian relaxation. At the rate of the fastest cycle, none makes a path longer.

// pace ties a ceiling on a count to a deadline.
type pace struct {
	check *model.Check
	try   *model.Step
	// isInLine marks, by index, some steps that the deadline can stop, and of which no two run side by side.
	isInLine []bool
}

// paceOf takes the first count with an event under a long deadline, and the shortest such deadline. It may be nil.
func paceOf(p *model.Process, ceilings []ceiling) *pace {
	isLong := longDeadlines(p)
	for _, c := range ceilings {
		for i := 0; !isBudget(c.Check) && i < len(c.Ref.Places); i++ {
			counted := c.Ref.Places[i]
			var nearest *model.Stopper
			for _, by := range counted.StoppedBy() {
				isCap := by.Kind == model.DeadlineStopper && isLong(by.Owner)
				if isCap && (nearest == nil || by.Owner.After < nearest.Owner.After) {
					nearest = by
				}
			}
			if nearest != nil {
				return &pace{c.Check, nearest.Owner, inLineWith(p, counted, nearest)}
			}
		}
	}
	return nil
}

// inLineWith marks the steps that a deadline can stop, but of a fork under it only those in the branch of one step.
func inLineWith(p *model.Process, counted *model.Step, deadline *model.Stopper) []bool {
	isInLine := make([]bool, len(p.Steps))
	under := deadline.Owner.Held(p.Steps)
	for _, s := range under {
		isInLine[s.Index] = slices.Contains(s.StoppedBy(), deadline)
	}
	for _, fork := range under {
		if !fork.IsFork() {
			continue
		}
		for _, s := range fork.Held(p.Steps) {
			isBeside := fork.SideBySide || !fork.Holds(counted) || armOf(fork, s) != armOf(fork, counted)
			isInLine[s.Index] = isInLine[s.Index] && !isBeside
		}
	}
	return isInLine
}

// rate is so much of a sum in so much time.
type rate struct{ sum, time int64 }

// unpaced takes no note of credit.
var unpaced = rate{0, 1}

// weigh returns a sum and the credit that goes with it, in units of which the sum alone has r.time each.
func (r rate) weigh(sum, credit int64) int64 { return sum*r.time + credit*r.sum }

// fastest returns the rate of the fastest cycle of some arcs, by Dinkelbach's method. It is unpaced if a cycle adds
// to the sum in no time, or if products could overflow.
func (p *pace) fastest(arcs []arc, nodes int) rate {
	const mostProduct = 1 << 50
	for at := unpaced; ; {
		var next rate
		for _, a := range longerCycle(arcs, nodes, at) {
			next.sum, next.time = next.sum+a.adds, next.time-a.credit
		}
		switch {
		case next == rate{}:
			return at
		case next.time <= 0, next.time > mostProduct/(p.check.N+1), next.sum > mostProduct/int64(p.try.After+1):
			return unpaced
		}
		at = next
	}
}

// longerCycle returns a cycle that weighs more than nothing at a rate, or nil. Any cycle among the arcs that the
// Bellman-Ford algorithm has chosen is one.
func longerCycle(arcs []arc, nodes int, at rate) []arc {
	length, chosen := make([]int64, nodes), make([]*arc, nodes)
	for hasGrown := true; hasGrown; {
		hasGrown = false
		for i := range arcs {
			a := &arcs[i]
			if longer := at.weigh(a.adds, a.credit) + length[a.to]; longer > length[a.from] {
				length[a.from], chosen[a.from], hasGrown = longer, a, true
			}
		}
		if cycle := cycleAmong(chosen); cycle != nil {
			return cycle
		}
	}
	return nil
}

// cycleAmong is given at most one arc from each node.
func cycleAmong(chosen []*arc) (cycle []arc) {
	visitedFrom := make([]int, len(chosen))
	for start := range chosen {
		n := int32(start)
		for ; chosen[n] != nil && visitedFrom[n] == 0; n = chosen[n].to {
			visitedFrom[n] = start + 1
		}
		if visitedFrom[n] != start+1 {
			continue
		}
		for a := chosen[n]; len(cycle) == 0 || a.from != n; a = chosen[a.to] {
			cycle = append(cycle, *a)
		}
		return cycle
	}
	return nil
}
