package solver

import "slices"

// Minimize improves *best, a model of base ∧ condition, until it has the least
// objective of them all. If the work is abandoned, *best is the best found so far.
// It returns the condition, less any disjuncts that it found impossible.
//
// What a goal forces gives the objective a lower bound that is often exact. A
// disjunction forces nothing, so the first few disjuncts that hold are taken alone.
func (s *Session) Minimize(base, condition Bool, objective Int, best **Model) (narrowed Bool) {
	const mostAlone = 3
	rest, witness, taken := s.Disjuncts(condition), *best, False
	for alone := 0; alone < mostAlone && len(rest) > 1; alone++ {
		if lo, _ := s.Bounds(objective); (*best).Value(objective) == lo {
			return condition
		}
		i := slices.IndexFunc(rest, witness.Holds)
		s.optimize(s.And(base, rest[i]), objective, 1, best)
		taken = s.Or(taken, rest[i])
		rest = slices.Delete(rest, i, i+1)
		if witness = s.Solve(s.And(base, s.Any(rest))); witness == nil {
			return taken
		}
	}
	s.optimize(s.And(base, s.Any(rest)), objective, 1, best)
	return condition
}

// MinimizeInTurn minimises each objective among the models that are best for those before it.
func (s *Session) MinimizeInTurn(base, condition Bool, best **Model, objectives ...Int) {
	for i, objective := range objectives {
		if i > 0 {
			base = s.And(base, s.AtMost(objectives[i-1], (*best).Value(objectives[i-1])))
		}
		condition = s.Minimize(base, condition, objective, best)
	}
}

// Maximize improves *best, a model of the goal, until it has the greatest objective.
func (s *Session) Maximize(goal Bool, objective Int, best **Model) {
	s.optimize(goal, objective, -1, best)
}

// optimize minimises sign × objective. It probes at the bound first and then ever
// further from it, because comparisons near a bound are the cheapest.
func (s *Session) optimize(goal Bool, objective Int, sign int64, best **Model) {
	if lo, hi := s.Bounds(objective); sign*(*best).Value(objective) == min(sign*lo, sign*hi) {
		return
	}
	red := s.reduce(goal, objective)
	if s.HasArithmetic(red.goal) { // a comparison that sharpens into conjuncts forces more
		fixed := red.fixed
		red = s.reduce(s.sharpen(red.goal), red.objective)
		red.fixed = append(red.fixed, fixed...)
	}
	if red.goal == False {
		return
	}
	x := s.regrouper().regroup(red.objective, everything)
	lo, hi := s.tightBounds(x, s.work+maxSplitWork)
	if lo, hi = s.forcedBounds(x, lo, hi, red.conjuncts); sign < 0 {
		lo = -hi
	}
	stride := max(1, s.facts[x.node].stride)
	for reach := int64(0); lo < sign*(*best).Value(objective); reach = min(2*reach+1, maxMagnitude) {
		gap := (sign*(*best).Value(objective) - 1 - lo) / stride
		probe := lo + min(reach, gap/2)*stride
		within := s.AtMost(x, probe)
		if sign < 0 {
			within = s.AtLeast(x, -probe)
		}
		if m := s.solveWith(red.fixed, s.And(red.goal, within)); m == nil {
			lo = probe + stride
		} else if !m.Holds(goal) || sign*m.Value(objective) > probe {
			Abandon(ErrWrongModel)
		} else {
			*best = m
		}
	}
}
