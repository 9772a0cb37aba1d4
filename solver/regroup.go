package solver

// maxRegroupWork bounds the nodes that one regrouper visits.
const maxRegroupWork = 3_000_000

// regrouper rewrites sums so that summands which choose by the same condition choose
// once. What a saga did and what its rollback undid then cancel, case by case.
type regrouper struct {
	*Builder
	done   map[ID]Int
	enough int
}

func (b *Builder) regrouper() *regrouper {
	return &regrouper{b, map[ID]Int{0: {}}, b.work + maxRegroupWork}
}

// regroup returns a term that equals x.
func (g *regrouper) regroup(x Int) Int {
	result, ok := g.done[x.node]
	if !ok {
		switch n := g.nodes[x.node]; {
		case g.work > g.enough:
			return x
		case n.Op == OpChoose:
			result = g.Choose(Bool(n.C), g.regroup(Int{node: n.A}), g.regroup(Int{n.B, n.K}))
		case n.Op == OpMax:
			result = g.Max(g.regroup(Int{node: n.A}), g.regroup(Int{n.B, n.K}))
		default:
			result = g.regroupSum(x.node)
		}
		g.done[x.node] = result
	}
	return result.Plus(x.offset)
}

func (g *regrouper) summands(id ID, list []Int) []Int {
	g.Tick()
	if n := g.nodes[id]; n.Op == OpAdd {
		return g.summands(n.B, g.summands(n.A, list))
	}
	return append(list, Int{node: id})
}

func (g *regrouper) regroupSum(id ID) Int {
	summands := g.summands(id, nil)
	position, repeated := make(map[Bool]int, len(summands)), false
	var groups [][]Int
	for _, x := range summands {
		n := g.nodes[x.node]
		i, seen := position[Bool(n.C)]
		switch {
		case n.Op != OpChoose || !seen:
			position[Bool(n.C)], groups = len(groups), append(groups, []Int{x})
		case g.nodes[Bool(n.C).ID()].Op == OpAnd:
			return g.splitOn(Bool(n.C), summands)
		default:
			groups[i], repeated = append(groups[i], x), true
		}
	}
	if !repeated { // its shape may be shared, so keep it
		return g.regroupInside(id)
	}
	merged := make([]Int, len(groups))
	for i, group := range groups {
		if merged[i] = group[0]; len(group) > 1 {
			c := Bool(g.nodes[group[0].node].C)
			merged[i] = g.Choose(c, g.Sum(g.arms(group, c)), g.Sum(g.arms(group, c.Not())))
		}
		merged[i] = g.regroup(merged[i])
	}
	return g.Sum(merged)
}

// regroupInside regroups each summand of a sum that has nothing to merge itself.
func (g *regrouper) regroupInside(id ID) Int {
	n := g.nodes[id]
	if _, ok := g.done[id]; ok || n.Op != OpAdd {
		return g.regroup(Int{node: id})
	}
	g.done[id] = g.Add(g.regroupInside(n.A), g.regroupInside(n.B))
	return g.done[id]
}

// splitOn merges by a conjunction, and takes along every summand that knowing its
// conjuncts simplifies.
func (g *regrouper) splitOn(c Bool, summands []Int) Int {
	r := g.rewriter(g.AtMost)
	var unused []Bool
	if !r.force(c, &unused, &unused) {
		return g.regroup(g.Sum(g.arms(summands, c.Not())))
	}
	var yes, no, rest []Int
	for _, x := range summands {
		if known := r.integer(x); known != x {
			yes, no = append(yes, known), append(no, x)
		} else {
			rest = append(rest, x)
		}
	}
	merged := g.Choose(c, g.regroup(g.Sum(yes)), g.regroup(g.Sum(g.arms(no, c.Not()))))
	return g.Add(merged, g.regroup(g.Sum(rest)))
}

// arms returns what some terms are where a condition, or a negated one, holds.
func (b *Builder) arms(terms []Int, holds Bool) []Int {
	arms := make([]Int, len(terms))
	for i, x := range terms {
		switch n := b.nodes[x.node]; {
		case n.Op == OpChoose && Bool(n.C) == holds:
			arms[i] = Int{n.A, x.offset}
		case n.Op == OpChoose && Bool(n.C) == holds.Not():
			arms[i] = Int{n.B, n.K + x.offset}
		default:
			arms[i] = x
		}
	}
	return arms
}
