package solver

import (
	"math"
	"slices"
)

// problem is one way for a goal to hold: some conditions do, and some sums reach their limits.
type problem struct {
	conditions []Bool
	axes       []Objective
	// goal holds the least that each axis may be, times its sign.
	goal vector
}

const noLimit = math.MinInt64

var unlimited = vector(slices.Repeat([]int64{noLimit}, mostAxes))

func (p problem) withCondition(condition Bool) problem {
	p.conditions = append(slices.Clip(p.conditions), condition)
	return p
}

// withAxis returns the problem with an axis for a sum, and the index of that.
func (p problem) withAxis(o Objective) (problem, int) {
	if axis := slices.Index(p.axes, o); axis >= 0 {
		return p, axis
	}
	if len(p.axes) == mostAxes {
		Abandon(errTangled)
	}
	p.goal[len(p.axes)] = noLimit
	p.axes = append(slices.Clip(p.axes), o)
	return p, len(p.axes) - 1
}

// wishes holds the objectives of a goal, and a score that the first is known to reach.
type wishes struct {
	objectives []Objective
	toBeat     int64
}

// counter decides a goal, and finds its best models, with circuits.
type counter struct {
	*planner
	wishes
	cases []*countedCase
}

// countedCase is a problem whose circuit has outcomes.
type countedCase struct {
	*search
	goal vector
	// scores holds, for each objective, the axes of which the worst is its score.
	scores [][]shiftedAxis
}

// shiftedAxis is an axis plus a constant.
type shiftedAxis struct {
	axis  int
	shift int64
}

// withScore returns the problem with axes for an objective.
func (c *counter) withScore(p problem, o Objective) (problem, []shiftedAxis) {
	var score []shiftedAxis
	for _, half := range c.halves(o) {
		var axis int
		p, axis = p.withAxis(Objective{Int{node: half.Sum.node}, half.Greatest})
		score = append(score, shiftedAxis{axis, half.sign() * half.Sum.offset})
	}
	return p, score
}

// raised returns a goal in which a score is at least a value.
func raised(goal vector, score []shiftedAxis, least int64) vector {
	for _, part := range score {
		goal[part.axis] = max(goal[part.axis], least-part.shift)
	}
	return goal
}

func (c *counter) withLimit(p problem, comparison Bool) problem {
	n, isLowerLimit := c.nodes[comparison.ID()], comparison.Negated()
	p, score := c.withScore(p, Objective{Int{node: n.A}, isLowerLimit})
	if isLowerLimit {
		p.goal = raised(p.goal, score, n.K+1)
	} else {
		p.goal = raised(p.goal, score, -n.K)
	}
	return p
}

// split adds a case for each way that the limits among some terms can go. Disjunctions are
// put off, so that the axes that all cases have come first, and their circuits are shared.
func (c *counter) split(p problem, terms, disjunctions []Bool) {
	for len(terms) > 0 {
		term := terms[0]
		terms = terms[1:]
		switch n := c.nodes[term.ID()]; {
		case !c.has(term.ID(), limited):
			p = p.withCondition(term)
		case n.isLimit():
			p = c.withLimit(p, term)
		case n.Op == OpAtMost: // a limit within a sum gets no axis
			p = p.withCondition(term)
		case n.Op == OpAnd && !term.Negated():
			terms = append(terms, Bool(n.A), Bool(n.B))
		default:
			disjunctions = append(slices.Clip(disjunctions), term)
		}
	}
	if len(disjunctions) == 0 {
		c.addCase(p)
		return
	}
	term, rest := disjunctions[0], disjunctions[1:]
	n := c.nodes[term.ID()]
	first, second := []Bool{Bool(n.A).NotIf(term.Negated())}, []Bool{Bool(n.B).NotIf(term.Negated())}
	if n.Op == OpIf {
		first, second = append(first, Bool(n.C)), append(second, Bool(n.C).Not())
	}
	c.split(p, first, rest)
	c.split(p, second, rest)
}

func (c *counter) addCase(p problem) {
	scores := make([][]shiftedAxis, len(c.objectives))
	for i, o := range c.objectives {
		p, scores[i] = c.withScore(p, o)
	}
	if len(scores) > 0 {
		p.goal = raised(p.goal, scores[0], c.toBeat)
	}
	c.spend(1 + len(p.conditions))
	f := frontier{planner: c.planner}
	for _, condition := range p.conditions {
		f.demand(condition)
	}
	for axis, o := range p.axes {
		f.count(o.Sum, roleOf(axis, o.Greatest))
	}
	if root := c.plan(f); root != never {
		s := c.newSearch(c.view(root), max(1, len(p.axes)))
		c.spend(len(s.gates) / 4)
		c.cases = append(c.cases, &countedCase{s, p.goal, scores})
	}
}

// any returns the literals of an outcome that reaches its goal, if there is one.
func (c *counter) any() ([]Bool, bool) {
	for _, each := range c.cases {
		if o, ok := each.reach(each.goal); ok {
			return c.literalsOf(o), true
		}
	}
	return nil, false
}

// improve returns the literals of the best outcome for an objective and its score, if that
// is better than a score that is known. From then on, only outcomes as good as the best count.
func (c *counter) improve(objective int, known int64) (literals []Bool, best int64) {
	best = known
	for _, each := range c.cases {
		if o, score, ok := each.bestFor(each.scores[objective], best+1); ok {
			literals, best = c.literalsOf(o), score
		}
	}
	for _, each := range c.cases {
		each.goal = raised(each.goal, each.scores[objective], best)
	}
	return literals, best
}

// bestFor returns the outcome with the best score, if that is at least a value.
func (c *countedCase) bestFor(score []shiftedAxis, least int64) (best outcome, value int64, found bool) {
	if len(score) == 1 {
		best, found = c.improve(raised(c.goal, score, least), score[0].axis)
		return best, best.value[score[0].axis] + score[0].shift, found
	}
	most := int64(math.MaxInt64)
	for _, part := range score {
		most = min(most, c.known[part.axis].value[part.axis]+part.shift)
	}
	for probe := most; least <= most; probe = least + (most-least)/2 {
		if o, ok := c.reach(raised(c.goal, score, probe)); ok {
			best, value, found, least = o, probe, true, probe+1
		} else {
			most = probe - 1
		}
	}
	return best, value, found
}
