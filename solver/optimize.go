package solver

// Objective is a sum to make as small, or as large, as it can be.
type Objective struct {
	Sum      Int
	Greatest bool
}

// sign is 1 if more of the sum is better, and -1 if less is.
func (o Objective) sign() int64 {
	if o.Greatest {
		return 1
	}
	return -1
}

// Least returns the objective of making a sum small.
func Least(sum Int) Objective { return Objective{Sum: sum} }

// Greatest returns the objective of making a sum large.
func Greatest(sum Int) Objective { return Objective{Sum: sum, Greatest: true} }

// Optimize improves *best, a model of the goal, until it is the best for the first
// objective, and among those for the next. If the work is abandoned, *best is the best so far.
// It reports whether it did without probing.
func (s *Session) Optimize(goal Bool, best **Model, objectives ...Objective) (isCounted bool) {
	return s.optimize(goal, best, objectives, withCounting())
}

// OptimizeTangled is Optimize for a goal on which counting is likely to give up.
func (s *Session) OptimizeTangled(goal Bool, best **Model, objectives ...Objective) {
	s.optimize(goal, best, objectives, withoutCounting)
}

func (s *Session) optimize(goal Bool, best **Model, objectives []Objective, how effort) (isCounted bool) {
	red := s.reduce(goal, objectives...)
	isDone := true
	for _, o := range red.objectives {
		isDone = isDone && (*best).score(o) == s.bestScore(o)
	}
	if isDone || how != withoutCounting && s.optimizeByCounting(goal, red.fixed, best, objectives) {
		return true
	}
	first := objectives[0]
	s.optimizeByProbing(goal, first, best)
	// What misled counting about one objective may not matter to the next, so it gets another try.
	if rest := objectives[1:]; len(rest) > 0 {
		s.optimize(s.And(goal, s.scoresAtLeast(first, (*best).score(first))), best, rest, how)
	}
	return false
}

// score is the value of an objective's sum, times its sign.
func (m *Model) score(o Objective) int64 { return o.sign() * m.Value(o.Sum) }

func (b *Builder) bestScore(o Objective) int64 {
	lo, hi := b.Bounds(o.Sum)
	return max(o.sign()*lo, o.sign()*hi)
}

func (b *Builder) scoresAtLeast(o Objective, score int64) Bool {
	if o.Greatest {
		return b.Limit(o.Sum, score-1).Not()
	}
	return b.Limit(o.Sum, -score)
}

// optimizeByProbing asks for a better model until there is none. It probes at the bound
// first and then ever further from it, because comparisons near a bound are the cheapest.
func (s *Session) optimizeByProbing(goal Bool, o Objective, best **Model) {
	narrowed := s.reduce(goal, o).objectives[0]
	bound := s.bestScore(narrowed)
	stride := max(1, s.facts[narrowed.Sum.node].stride)
	for reach := int64(0); bound > (*best).score(o); reach = min(2*reach+1, maxMagnitude) {
		gap := (bound - (*best).score(o) - 1) / stride
		probe := bound - min(reach, gap/2)*stride
		if m := s.solve(s.And(goal, s.scoresAtLeast(o, probe)), withoutCounting); m != nil {
			*best = m
		} else {
			bound = probe - stride
		}
	}
}
