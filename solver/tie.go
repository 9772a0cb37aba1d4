package solver

import "slices"

// Far-apart blocks can read one condition: a flag, or an answer that a pin keeps the same.
// Such a tie holds them in one group, where their ways multiply. So the planner decides it
// first, and writes its value into the other terms, which then fall apart as usual.

const (
	// narrow is the width up to which a node's only tie is a variable with many users.
	narrow = 4
	// shallow is the depth down to which a condition is met soon enough without being a tie.
	shallow = 5
	// Each tie doubles the work. Where there are more than fewTies, one that has few users is
	// left alone: its readers will make a small group of their own.
	fewTies, mostTies, fewUsers = 3, 12, 32
)

// tieOf returns a condition that keeps the two parts of a node in one group, or 0.
func (b *Builder) tieOf(id ID) ID {
	if e := b.extentOf(id); !e.hasTie {
		tie := b.findTie(id)
		e = b.extentOf(id)
		e.tie, e.hasTie = tie, true
	}
	return b.extentOf(id).tie
}

func (b *Builder) findTie(id ID) ID {
	n, width := b.nodes[id], b.widthOf(id)
	operands := n.operands()
	if n.Op == OpVar && b.extentOf(id).users > fewUsers {
		return id
	}
	if width <= narrow {
		for _, operand := range operands {
			if operand != 0 && b.tieOf(operand) != 0 {
				return b.tieOf(operand)
			}
		}
		return 0
	}
	for _, operand := range operands {
		if b.widthOf(operand) == width {
			return b.tieOf(operand)
		}
	}
	x, y := operands[0], operands[1]
	if n.Op == OpIf || n.Op == OpChoose || !b.supportOf(x).meets(b.supportOf(y)) {
		return 0
	}
	if tie := b.tieIn(y, b.supportOf(x)); tie != 0 {
		return tie
	}
	return b.tieIn(x, b.supportOf(y))
}

// tieIn looks at the outermost conditions in a node that have only foreign variables, and
// returns the most used of them if it is worth deciding first.
func (b *Builder) tieIn(root ID, foreign support) (tie ID) {
	wires := 0
	b.memo.reset(len(b.nodes))
	var visit func(id ID, depth int)
	visit = func(id ID, depth int) {
		if _, seen := b.memo.get(id); seen || wires > mostTies || !b.supportOf(id).meets(foreign) {
			return
		}
		b.Tick()
		b.memo.set(id, Int{})
		if b.nodes[id].Op.IsInt() || !foreign.includes(b.supportOf(id)) {
			for _, operand := range b.nodes[id].operands() {
				visit(operand, depth+1)
			}
			return
		}
		wires++
		if depth > shallow && (tie == 0 || b.extentOf(id).users > b.extentOf(tie).users) {
			tie = id
		}
	}
	visit(root, 0)
	if wires > mostTies || wires > fewTies && b.extentOf(tie).users <= fewUsers {
		return 0
	}
	return tie
}

// tieAmong returns the condition to decide first in a group of so many variables, or False.
func (b *Builder) tieAmong(items []item, span int) Bool {
	for _, it := range items {
		// The ways of a comparison are many and overlap, but it folds as its variables get values.
		if it.width() <= widestComparison && b.has(it.node(), arithmetic) {
			return Literal(b.variables[b.variablesOf(it).first()])
		}
	}
	for _, it := range slices.Backward(items) {
		if tie := b.tieOf(it.node()); tie != 0 {
			return Literal(tie)
		}
	}
	return b.linkingStandIn(items, span)
}

// linkingStandIn returns a stand-in that links the widest item to others which lie mostly outside
// it, or False. All the branches of a fork can overrun a deadline by the same one.
func (b *Builder) linkingStandIn(items []item, span int) Bool {
	const mostLinks = 8
	widest := items[len(items)-1]
	if !b.has(widest.node(), loose) || 3*span < 4*widest.width() {
		return False
	}
	var outside support
	own := b.variablesOf(widest)
	for _, it := range items {
		if variables := b.variablesOf(it); !own.includes(variables) {
			outside = outside.union(variables)
		}
	}
	links := own.without(own.without(outside))
	if links.size() > mostLinks || links.size() == widest.width() {
		return False
	}
	for _, number := range links.list() {
		if id := b.variables[number]; b.has(id, loose) {
			return Literal(id)
		}
	}
	return False
}

// assuming returns a new frontier in which a term is demanded, and is True within the other items.
func (f frontier) assuming(tie Bool) frontier {
	r := f.cofactors[tie]
	if r == nil {
		r = f.lastingRewriter()
		r.keep = func(id ID) bool { return !f.supportOf(id).includes(f.supportOf(tie.ID())) }
		r.assume(tie)
		f.cofactors[tie] = r
	}
	result, before := frontier{planner: f.planner}, f.work
	result.demand(tie)
	for _, it := range f.items {
		if !it.isBoolean() {
			result.count(r.integer(Int{node: it.node()}), it.role())
		} else {
			result.demand(r.boolean(it.literal()))
		}
	}
	if f.nodes[tie.ID()].Op == OpVar {
		r.keepFamilies(false)
	}
	const costOfANode = 20
	f.spend(len(f.items) + costOfANode*(f.work-before))
	return result
}
