package solver

// Intervals treat the summands of a sum as independent. Regrouping (regroup.go) and
// case splits find where they are not, before a comparison is left to a back end.

// These bound the nodes visited for the case splits of one comparison, and for
// all the comparisons of one goal.
const (
	maxSplitWork   = 200_000
	maxSharpenWork = 4_000_000
)

// sharpen rebuilds the goal with each comparison regrouped and split.
func (b *Builder) sharpen(goal Bool) Bool {
	sharper, enough := map[threshold]Bool{}, b.work+maxSharpenWork
	g := b.regrouper()
	for _, id := range b.Cone(goal) {
		n := b.nodes[id]
		if n.Op != OpAtMost || b.work > enough {
			continue
		}
		x := g.regroup(Int{node: n.A}, window{n.K, n.K})
		deadline := b.work + maxSplitWork
		result, ok := b.split(x, n.K, deadline)
		if !ok {
			result = b.AtMost(x, n.K)
		}
		if result != Literal(id) {
			sharper[threshold{n.A, n.K}] = result
		}
	}
	if len(sharper) == 0 {
		return goal
	}
	return b.rewriter(func(x Int, k int64) Bool {
		if result, ok := sharper[threshold{x.node, k - x.offset}]; ok {
			return result
		}
		return b.AtMost(x, k)
	}).boolean(goal)
}

// split states x ≤ k in terms of shared variables alone, if the bounds settle it
// in every case of them.
func (b *Builder) split(x Int, k int64, deadline int) (Bool, bool) {
	if _, settled, ok := b.normalize(x, k); ok {
		return settled, true
	}
	if !b.facts[x.node].shared || b.work > deadline {
		return False, false
	}
	v := b.sharedVariable(x.node)
	var arms [2]Bool
	for i, value := range []Bool{v, v.Not()} {
		var ok bool
		if arms[i], ok = b.split(b.cofactor(x, value), k, deadline); !ok {
			return False, false
		}
	}
	return b.If(v, arms[0], arms[1]), true
}

func (b *Builder) sharedVariable(id ID) Bool {
	for b.nodes[id].Op != OpVar {
		for _, operand := range b.nodes[id].operands() {
			if b.facts[operand].shared {
				id = operand
			}
		}
	}
	return Literal(id)
}

// cofactor returns x where a shared variable, or its negation, holds.
func (b *Builder) cofactor(x Int, value Bool) Int {
	r := b.rewriter(b.AtMost)
	r.keep = func(id ID) bool { return !b.facts[id].shared }
	r.assume(value)
	return r.integer(x)
}

// tightBounds is Bounds, with cases split on shared variables while work allows.
func (b *Builder) tightBounds(x Int, deadline int) (lo, hi int64) {
	if !b.facts[x.node].shared || b.work > deadline {
		return b.Bounds(x)
	}
	v := b.sharedVariable(x.node)
	yesLo, yesHi := b.tightBounds(b.cofactor(x, v), deadline)
	noLo, noHi := b.tightBounds(b.cofactor(x, v.Not()), deadline)
	return min(yesLo, noLo), max(yesHi, noHi)
}
