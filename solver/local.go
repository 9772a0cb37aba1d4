package solver

import (
	"slices"

	"archlang/tuning"
)

// A comparison that has no axis is no sum of parts, and nor is a maximum that is wanted small, or a minimum, large.
// But each only gets better as its operands do. So those are put on spare axes, and the group is planned as any other.
// The whole Pareto front of its circuit then holds all the outcomes that can matter, and each of them says what
// the item comes to. The rest of the goal sees only a choice among those, with the spare axes empty again.

// fewValues is a number of values that is cheaper to try one by one (values.go).
const fewValues = 8

// needsFront reports whether an item is no sum of parts, and is best planned by a front of its own.
func (p *planner) needsFront(it item) bool {
	n, sum := p.nodes[it.node()], it.node()
	switch _, wantsMore := axisOf(it.role()); {
	case n.Op == OpAtMost && p.nodes[n.A].Op == OpAdd && !p.isExact:
		sum = n.A
	case n.Op != OpMin && n.Op != OpMax, wantsMore == (n.Op == OpMax):
		return false
	}
	return p.isShort(sum) && p.hasManyValues(sum)
}

// isShort reports whether a sum is likely to have a small front.
func (b *Builder) isShort(sum ID) bool {
	return b.widthOf(sum) <= tuning.LocalFronts.Value && !b.has(sum, hasDigits)
}

func (p *planner) hasManyValues(id ID) bool {
	values := p.valuesOf(id)
	return values == nil || len(values) > fewValues
}

// planByFront plans a group, of which the item at an index needs a front.
func (p *planner) planByFront(f frontier, index int) gateID {
	it, n := f.items[index], p.nodes[f.items[index].node()]
	floor, spare := unlimited, f.spareAxis()
	f.items = slices.Delete(f.items, index, index+1)
	if it.isBoolean() {
		isAbove := it.role() == failsRole
		f.count(Int{n.A, -n.K}, roleOf(spare, isAbove))
		floor[spare] = int64(Truth(isAbove))
		return p.byFront(p.plan(f), floor, func(v *vector) { v[spare] = 0 })
	}
	// One axis has the rest of the sum with the first operand, and the other has it with the second.
	axis, wantsMore := axisOf(it.role())
	for _, other := range slices.Clone(f.items) {
		if other.role() == it.role() {
			f.count(Int{node: other.node()}, roleOf(spare, wantsMore))
		}
	}
	f.count(Int{node: n.A}, it.role())
	f.count(Int{n.B, n.K}, roleOf(spare, wantsMore))
	return p.byFront(p.plan(f), floor, func(v *vector) { v[axis], v[spare] = min(v[axis], v[spare]), 0 })
}

// spareAxis returns an axis that no item adds to.
func (f *frontier) spareAxis() int {
	for axis := range mostAxes {
		isOnIt := func(it item) bool { return it.role() == roleOf(axis, true) || it.role() == roleOf(axis, false) }
		if !slices.ContainsFunc(f.items, isOnIt) {
			return axis
		}
	}
	Abandon(errTangled)
	return noAxis
}

// byFront returns a choice among the outcomes of a gate that reach a floor, each as a function leaves it.
func (p *planner) byFront(root gateID, floor vector, settle func(*vector)) gateID {
	if root == never {
		return never
	}
	s := &search{planner: p, view: p.view(root), axes: mostAxes}
	p.spend(len(s.gates))
	s.magnitude = s.magnitudes()
	t := &pareto{planner: p, view: s.view, axes: s.axes, room: mostEntries, ceilings: make([][]int64, s.axes)}
	var evenly vector
	for axis := range mostAxes {
		s.magnitude[axis]++
		evenly[axis] = 1 + (1<<40)/s.magnitude[axis]
		if floor[axis] != noLimit {
			t.ceilings[axis] = s.ceilings(axis, floor[axis])
		}
	}
	s.fill(t, s.within(floor), evenly)
	t.found = t.found[:0]
	for i, e := range t.fronts[t.root()] {
		settle(&e.value)
		t.found = append(t.found, entry{value: e.value, score: e.value.dot(&evenly), inA: int32(i)})
	}
	var points []gateID
	made := map[*entry]gateID{}
	for _, e := range t.undominated() {
		points = append(points, p.addGate(gate{gain: e.value, a: t.pointOf(t.root(), e.inA, made)}))
	}
	return Balanced(points, never, p.either)
}

// pointOf returns a point with the literals of an entry of a front. Its gain is left out.
func (t *pareto) pointOf(id gateID, index int32, made map[*entry]gateID) gateID {
	g := &t.gates[id]
	if index < 0 {
		return nothing
	}
	if g.kind == pointGate {
		return g.a
	}
	e := &t.fronts[id][index]
	if _, ok := made[e]; !ok {
		a, b := t.pointOf(g.a, e.inA, made), t.pointOf(g.b, e.inB, made)
		made[e] = t.planner.addGate(gate{a: a, b: b, renaming: g.renaming})
	}
	return made[e]
}
