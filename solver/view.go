package solver

import (
	"math"
	"slices"
)

// view is the part of a circuit that one gate depends on, down to its points.
type view struct {
	// gates ends with that gate. A point has, as a, its place in the whole circuit.
	gates []gate
	// scratch holds the last scores.
	scratch []int64
}

func (c *circuit) view(root gateID) (v view) {
	c.places.reset(len(c.gates))
	var place func(id gateID) gateID
	place = func(id gateID) gateID {
		if known, ok := c.places.get(ID(id)); ok {
			return gateID(known.node)
		}
		g := c.gates[id]
		if g.kind == pointGate {
			g.a = id
		} else {
			g.a, g.b = place(g.a), place(g.b)
		}
		v.gates = append(withRoom(v.gates), g)
		c.places.set(ID(id), Int{node: ID(v.root())})
		return v.root()
	}
	place(root)
	v.scratch = make([]int64, len(v.gates))
	return v
}

func (v view) root() gateID { return gateID(len(v.gates) - 1) }

// outcome is one outcome of a view: its vector, and how to find its literals.
type outcome struct {
	value vector
	parts []part
}

// part is a point of the whole circuit, or else a renaming of all the parts since an earlier one.
type part struct {
	point           gateID
	renaming, since int32
}

// renamed ends the parts of a gate's outcome, which start at an index, with its renaming if it has one.
func (g *gate) renamed(parts []part, since int) []part {
	if g.renaming == 0 {
		return parts
	}
	return append(parts, part{renaming: g.renaming, since: int32(since)})
}

// magnitudes bounds, for each axis, the size of every partial sum of an outcome.
func (v view) magnitudes() vector {
	sizes := make([]vector, len(v.gates))
	for i := range v.gates {
		g := &v.gates[i]
		for axis, gain := range g.gain {
			size := max(gain, -gain)
			switch g.kind {
			case pointGate:
			case sumGate:
				size += sizes[g.a][axis] + sizes[g.b][axis]
			case choiceGate:
				size = max(sizes[g.a][axis], sizes[g.b][axis])
			default:
				panic(g.kind)
			}
			if size > maxMagnitude {
				Abandon(errTangled)
			}
			sizes[i][axis] = size
		}
	}
	return sizes[v.root()]
}

// scores returns for each gate the best score of its outcomes: the sum of the axes, each
// with a weight. They last until the next call.
func (v view) scores(weights *vector) []int64 {
	scores := v.scratch
	for i := range v.gates {
		switch g := &v.gates[i]; g.kind {
		case pointGate:
			scores[i] = g.gain.dot(weights)
		case sumGate:
			scores[i] = g.gain.dot(weights) + scores[g.a] + scores[g.b]
		case choiceGate:
			scores[i] = max(scores[g.a], scores[g.b])
		default:
			panic(g.kind)
		}
	}
	return scores
}

// best returns an outcome with the best score.
func (v view) best(weights *vector) (o outcome) {
	scores := v.scores(weights)
	var visit func(id gateID)
	visit = func(id gateID) {
		g := &v.gates[id]
		o.value = o.value.plus(g.gain)
		switch {
		case g.kind == pointGate:
			o.parts = append(o.parts, part{point: g.a})
		case g.kind == sumGate:
			start := len(o.parts)
			visit(g.a)
			visit(g.b)
			o.parts = g.renamed(o.parts, start)
		case scores[g.a] == scores[id]:
			visit(g.a)
		default:
			visit(g.b)
		}
	}
	visit(v.root())
	return o
}

// ceilings returns for each gate a value on an axis with which any whole that it is part of
// reaches a goal, and that none of its outcomes is forced to pass. More than that is of no use.
func (v view) ceilings(axis int, goal int64) []int64 {
	var down vector
	down[axis] = -1
	negatedWorst := v.scores(&down)
	ceilings := slices.Repeat([]int64{math.MinInt64}, len(v.gates))
	ceilings[v.root()] = goal
	for i := v.root(); i >= 0; i-- {
		g := &v.gates[i]
		ceilings[i] = max(ceilings[i], -negatedWorst[i])
		if g.kind == pointGate {
			continue
		}
		forA, forB := ceilings[i], ceilings[i]
		if g.kind == sumGate {
			forA, forB = forA-g.gain[axis]+negatedWorst[g.b], forB-g.gain[axis]+negatedWorst[g.a]
		}
		ceilings[g.a], ceilings[g.b] = max(ceilings[g.a], forA), max(ceilings[g.b], forB)
	}
	return ceilings
}
