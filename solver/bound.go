package solver

import (
	"math"
	"slices"
)

// An outcome of a gate is of use only if, with the best that the rest can do, it scores as much as
// the goal. That holds for any weights, so each set of them gives a Lagrangian bound on the entries of
// the Pareto fronts, as in reduced-cost fixing.

// bound holds, for each gate, the least score with which one of its outcomes can be part of a whole
// that reaches a goal.
type bound struct {
	weights        vector
	scores, floors []int64
}

// unreachable is the floor of a gate that is part of no such whole.
const unreachable = math.MaxInt64

// bounds returns one for each set of weights. A way to use a gate that one rules out counts for none.
func (v view) bounds(goal vector, weights []vector) []bound {
	all := make([]bound, len(weights))
	for i, w := range weights {
		all[i] = bound{w, slices.Clone(v.scores(&w)), slices.Repeat([]int64{unreachable}, len(v.gates))}
	}
	lower := func(id gateID, floors []int64) {
		for i := range all {
			if floors[i] > all[i].scores[id] {
				return
			}
		}
		for i := range all {
			all[i].floors[id] = min(all[i].floors[id], floors[i])
		}
	}
	forA, forB := make([]int64, len(all)), make([]int64, len(all))
	for i := range all {
		forA[i] = goal.dot(&all[i].weights)
	}
	lower(v.root(), forA)
	for id := v.root(); id >= 0; id-- {
		g := &v.gates[id]
		if g.kind == pointGate || all[0].floors[id] == unreachable {
			continue
		}
		for i := range all {
			forA[i], forB[i] = all[i].floorsOfInputs(g, id)
		}
		lower(g.a, forA)
		lower(g.b, forB)
	}
	return all
}

func (s *bound) floorsOfInputs(g *gate, id gateID) (forA, forB int64) {
	floor := s.floors[id]
	if g.kind == choiceGate {
		return floor, floor
	}
	floor -= g.gain.dot(&s.weights)
	return floor - s.scores[g.b], floor - s.scores[g.a]
}
