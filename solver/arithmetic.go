package solver

// Intervals treat the summands of a sum as independent. The two passes here find
// where they are not, before a comparison is left to a back end.

// These bound the nodes visited for the case splits of one comparison, and for
// all the comparisons of one goal.
const (
	maxSplitWork   = 200_000
	maxSharpenWork = 1_000_000
)

// sharpen rebuilds the goal with each comparison regrouped and split.
func (b *Builder) sharpen(goal Bool) Bool {
	sharper, enough := map[threshold]Bool{}, b.work+maxSharpenWork
	for _, id := range b.Cone(goal) {
		n := b.nodes[id]
		if n.Op != OpAtMost || b.work > enough {
			continue
		}
		x := b.regroup(Int{node: n.A})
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

// regroup merges the summands that choose by the same condition.
func (b *Builder) regroup(x Int) Int {
	var summands []Int
	position, merged := map[int32]int{}, false
	var visit func(ID)
	visit = func(id ID) {
		b.Tick()
		n := b.nodes[id]
		if n.Op == OpAdd {
			visit(n.A)
			visit(n.B)
			return
		}
		i, seen := position[n.C]
		if n.Op != OpChoose || !seen {
			position[n.C], summands = len(summands), append(summands, Int{node: id})
			return
		}
		c := Bool(n.C)
		yes, no := b.arms(summands[i], c)
		summands[i], merged = b.Choose(c, b.Add(yes, Int{node: n.A}), b.Add(no, Int{n.B, n.K})), true
	}
	if visit(x.node); !merged {
		return x
	}
	return b.Sum(summands).Plus(x.offset)
}

// arms returns what x is where c holds, and where it does not.
func (b *Builder) arms(x Int, c Bool) (yes, no Int) {
	if n := b.nodes[x.node]; n.Op == OpChoose && Bool(n.C) == c {
		return Int{n.A, x.offset}, Int{n.B, n.K + x.offset}
	}
	return x, x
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
