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
	f.items = slices.Delete(f.items, index, index+1)
	floor, first := unlimited, f.spareAxis(noAxis)
	if it.isBoolean() {
		isAbove := it.role() == failsRole
		f.count(Int{n.A, -n.K}, roleOf(first, isAbove))
		floor[first] = int64(Truth(isAbove))
		return p.byFront(p.plan(f), floor, first, func(v *vector) { v[first] = 0 })
	}
	axis, wantsMore := axisOf(it.role())
	f.count(Int{n.B, n.K}, roleOf(first, wantsMore))
	second, capped := f.spareAxis(first), first
	if n.A != 0 {
		f.count(Int{node: n.A}, roleOf(second, wantsMore))
		capped = noAxis
	}
	return p.byFront(p.plan(f), floor, capped, func(v *vector) {
		worse := min(v[first], v[second])
		v[first], v[second] = 0, 0
		v[axis] += worse
	})
}

// spareAxis returns the first axis after one that no item adds to, and that has no slack.
func (f *frontier) spareAxis(after int) int {
	for axis := after + 1; axis < mostAxes; axis++ {
		isOnIt := func(it item) bool { return it.role() == roleOf(axis, true) || it.role() == roleOf(axis, false) }
		if f.slacks[axis] == noLimit && !slices.ContainsFunc(f.items, isOnIt) {
			return axis
		}
	}
	Abandon(errTangled)
	return noAxis
}

// noteSlacks takes from a problem how far each axis may fall short of the best that its sum can be, where that is
// not far. No part may fall further short of its own best, so fronts leave out what does, and are of no use for others.
func (p *planner) noteSlacks(of problem) {
	const mostSlack = 32
	slacks := unlimited
	for axis, o := range of.axes {
		if best := p.bestScore(o); of.goal[axis] >= best-mostSlack {
			slacks[axis] = max(0, best-of.goal[axis])
		}
	}
	if p.hasFronts && slacks != p.slacks {
		clear(p.planned)
		clear(p.originals)
		p.hasFronts = false
	}
	p.slacks = slacks
}

// byFront returns a choice among the outcomes of a gate that reach a floor, each as a function leaves it.
// On one axis, if any, it is of no use to be above both the floor and 0.
func (p *planner) byFront(root gateID, floor vector, capped int, settle func(*vector)) gateID {
	if root == never {
		return never
	}
	p.hasFronts = true
	s := &search{planner: p, view: p.view(root), axes: mostAxes}
	p.spend(len(s.gates))
	s.magnitude = s.magnitudes()
	var evenly vector
	for axis, slack := range p.slacks {
		s.magnitude[axis]++
		evenly[axis] = 1 + (1<<40)/s.magnitude[axis]
		if slack != noLimit {
			floor[axis] = s.scores(new(unit(axis)))[s.root()] - slack
		}
	}
	t := &pareto{planner: p, view: s.view, axes: s.axes, room: mostEntries, ceilings: make([][]int64, s.axes)}
	if capped != noAxis {
		t.ceilings[capped] = s.ceilings(capped, max(0, floor[capped]))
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
