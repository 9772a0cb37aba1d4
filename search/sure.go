package search

import (
	"slices"

	"archlang/lang/model"
)

// What an outline can be sure of about loops.
//
// In a run that goes on for ever, take a loop that comes round for ever inside none that does. From some point on, the
// deadlines around it are not begun again, so only finitely many of its steps can be sure to take time under one. With
// a bound on faults, only finitely many are faults. So the run ends up on a cycle with neither, and a loop with no
// such cycle is not open. If it has none even with faults, it is no trap either.
//
// Otherwise a way out must be real, whatever time is left. That is a game of reachability: the run picks a move, and
// a forgotten deadline or bound may put another in its place. Where the run is sure to end, there is no trap. A node in
// which `until failure` has stopped a branch on a guess need not be judged: the loop is at the same head in one where
// that branch went on, and in one where the guess has come true.
//
// Partial-order reduction lets a branch go round its loops while the others wait. That hides nothing of what they do,
// if every node leads to one that has no move (Valmari, "Stop it, and be stubborn!", 2015) and no loop is a trap.

// timedLoops returns, by step index, the loops without a bound that stand between a step and a deadline that can
// stop it.
func timedLoops(p *model.Process) [][]*model.Step {
	loops := make([][]*model.Step, len(p.Steps))
	for _, loop := range p.Steps {
		if !loop.IsUnbounded() {
			continue
		}
		isAround := func(by *model.Stopper) bool { return by.Kind == model.DeadlineStopper && by.Owner.BodyHolds(loop) }
		for _, s := range loop.Held(p.Steps) {
			if slices.ContainsFunc(s.StoppedBy(), isAround) {
				loops[s.Index] = append(loops[s.Index], loop)
			}
		}
	}
	return loops
}

// loopsAreSettled reports whether it is sure that no loop is open, and that none is a trap, as far as the test asks.
func (r *outline) loopsAreSettled() bool {
	hasCount := slices.ContainsFunc(r.ceilings, func(c ceiling) bool { return !isBudget(c.Check) })
	mayBeBroken := hasCount || slices.Contains(r.marked(brokenForGood), true)
	asksOfTraps := r.spec.LoopsEnd || mayBeBroken || r.isConcurrent
	if r.isConcurrent && !r.alwaysComesToRest() {
		return false
	}
	var ending nodeSet
	for _, loop := range r.loopsThat(cameRound) {
		barred := []fact{{usedTime, loop.Index}}
		cycling := r.cycling(loop, 0, barred...)
		if !slices.Contains(cycling, true) {
			continue
		}
		if r.mostFaults != noBound {
			barred = append(barred, fact{kind: faulted})
		}
		if !r.spec.LoopsEnd && slices.Contains(r.cycling(loop, 0, barred...), true) {
			return false
		}
		if !asksOfTraps {
			continue
		}
		if ending == nil {
			ending = r.sureToEnd()
		}
		heads, staying := r.heads(r.setsWith(loop, entered, cameRound)), r.reaching(cycling, 0)
		mayBeTrap := func(n int32) bool { return heads[n] && staying[n] && !ending[n] && !r.has(n, unfounded) }
		if slices.Contains(r.nodesWhere(mayBeTrap), true) {
			return false
		}
	}
	return true
}

// alwaysComesToRest reports whether every node leads to an end, or to a move that shows a guess to be wrong.
func (r *outline) alwaysComesToRest() bool {
	return !slices.Contains(r.reaching(r.marked(ended|canBeVoid), 0), false)
}

// sureToEnd returns the nodes from which a run can end at any time: the attractor of the ends.
func (r *outline) sureToEnd() nodeSet {
	ending := r.marked(ended)
	for hasGrown := true; hasGrown; {
		hasGrown = false
		for n := int32(len(r.nodes)) - 1; n >= 0; n-- {
			if !ending[n] && r.isSureToReach(n, ending) {
				ending[n], hasGrown = true, true
			}
		}
	}
	return ending
}

// isSureToReach reports whether a move can be chosen that leads into a set, and every one that can be forced does.
func (r *outline) isSureToReach(n int32, set nodeSet) (canChoose bool) {
	for i := r.nodes[n].from; i < r.nodes[n].to; i++ {
		to, how := r.edges[i].to, r.tolls[i].cause
		if how == forced && !set[to] {
			return false
		}
		losesCount := r.has(to, approximate) && !r.has(n, approximate)
		canChoose = canChoose || how == chosen && set[to] && !losesCount
	}
	return canChoose && !r.has(n, voidedByTime)
}
