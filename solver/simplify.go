package solver

// reduction is a goal with what it forces taken out of it.
type reduction struct {
	// goal is satisfiable exactly if the original is, and with fixed implies it.
	goal  Bool
	fixed []Bool // variables and negated variables
	// conjuncts are those of goal.
	conjuncts []Bool
	// objective equals the original one wherever goal and fixed hold.
	objective Int
}

// maxRounds bounds simplification, each round of which costs the whole cone.
const maxRounds = 8

// reduce takes each conjunct of the goal as true inside the others, until nothing
// more folds. That narrows intervals, and so settles comparisons, with no search.
func (b *Builder) reduce(goal Bool, objective Int) reduction {
	red := reduction{goal: goal, objective: objective}
	for round, changed := 0, true; changed && round < maxRounds && red.goal.ID() != 0; round++ {
		r := b.rewriter(b.AtMost)
		var conjuncts []Bool
		if !r.force(red.goal, &conjuncts, &red.fixed) {
			return reduction{}
		}
		changed = false
		for i, p := range conjuncts {
			conjuncts[i] = r.rebuild(p)
			changed = changed || conjuncts[i] != p
		}
		red.objective = r.integer(red.objective)
		red.goal, red.conjuncts = b.All(conjuncts), conjuncts
	}
	return red
}

// force assumes p and its conjuncts. It returns false if they contradict.
func (r *rewriter) force(p Bool, conjuncts, variables *[]Bool) bool {
	if value, ok := r.known(p); ok {
		return value == True
	}
	r.assume(p)
	if x, y, ok := r.conjuncts(p); ok && !p.Negated() {
		return r.force(x, conjuncts, variables) && r.force(y, conjuncts, variables)
	}
	if r.nodes[p.ID()].Op == OpVar {
		*variables = append(*variables, p)
	} else {
		*conjuncts = append(*conjuncts, p)
	}
	return true
}

func (r *rewriter) isTrue(p Bool) bool {
	value, ok := r.known(p)
	return ok && value == True
}

// forcedBounds narrows an interval of x by the comparisons of it among some conjuncts.
func (b *Builder) forcedBounds(x Int, lo, hi int64, conjuncts []Bool) (int64, int64) {
	for _, p := range conjuncts {
		switch n := b.nodes[p.ID()]; {
		case n.Op != OpAtMost || n.A != x.node:
		case p.Negated():
			lo = max(lo, n.K+b.facts[x.node].stride+x.offset)
		default:
			hi = min(hi, n.K+x.offset)
		}
	}
	return lo, hi
}
