package solver

import "slices"

// The lesser of two sums that are wanted large is no sum of parts, nor the greater of two that are wanted small.
// Either operand is at least as good, so it can stand for both in a relaxation. A minimum is mostly a long sum
// with a cap that the best outcome does not reach, so the cap is left out until an outcome is seen to pass it.

// leftOutCap is a minimum, and the operand that stands for it.
type leftOutCap struct {
	minimum ID
	operand Int
}

// halves returns sums of which the worst is never worse than an objective's, and that the planner can take apart.
// Of each pair that is too long for a front of its own, one half has the first and the other the second. That is
// exact if no run meets two such pairs.
func (p *planner) halves(o Objective) []Objective {
	if !p.has(o.Sum.node, extremal) {
		return []Objective{o}
	}
	return slices.Compact([]Objective{p.half(o, true), p.half(o, false)})
}

func (p *planner) half(o Objective, isFirst bool) Objective {
	r := p.rewriter(nil)
	r.keep = func(id ID) bool { return !p.has(id, extremal) || !p.nodes[id].Op.IsInt() }
	r.replaceInteger = func(id ID) (Int, bool) {
		n := p.nodes[id]
		first, second := Int{node: n.A}, Int{n.B, n.K}
		switch isAwkward := n.Op == OpMin && o.Greatest || n.Op == OpMax && !o.Greatest; {
		case !isAwkward || !p.hasManyValues(id):
			return Int{}, false
		case n.Op == OpMin && !p.keptCaps[id] && !p.isExact:
			if p.widthOf(n.A) > p.widthOf(n.B) {
				second = first
			}
			p.leftOut = append(p.leftOut, leftOutCap{id, second})
			return second, true
		case p.isShort(id) || p.valuesOf(id) != nil:
			return Int{}, false
		case isFirst:
			return first, true
		}
		return second, true
	}
	return Objective{r.integer(o.Sum), o.Greatest}
}

// keepPassedCaps puts back the caps that an outcome passes, and reports whether there are any.
func (p *planner) keepPassedCaps(outcome *Model) (found bool) {
	for _, c := range p.leftOut {
		if outcome.Value(c.operand) > outcome.Value(Int{node: c.minimum}) {
			p.keptCaps[c.minimum], found = true, true
		}
	}
	return found
}
