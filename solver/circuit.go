package solver

// mostAxes is how many sums a circuit keeps track of.
const mostAxes = 8

// vector holds a number for each axis. More is better on all of them.
type vector [mostAxes]int64

func (v vector) plus(w vector) vector {
	for i := range v {
		v[i] += w[i]
	}
	return v
}

func (v *vector) dot(w *vector) int64 {
	return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] + v[3]*w[3] + v[4]*w[4] + v[5]*w[5] + v[6]*w[6] + v[7]*w[7]
}

// covers reports whether v is at least w on every axis.
func (v *vector) covers(w *vector) bool {
	for i := range v {
		if v[i] < w[i] {
			return false
		}
	}
	return true
}

// circuit describes a set of outcomes, each an assignment of some variables and the vector
// that it gives. A gate comes after its inputs.
type circuit struct {
	gates []gate
	// leaves holds the point of each literal that has one, by the literal.
	leaves []gateID
	// renamings holds those of the copies. The first stands for none.
	renamings []renaming
	// places holds where each gate is in the view that is being made.
	places scratch
}

type gateID int32

const (
	never   gateID = -1 // has no outcome
	nothing gateID = 0  // has one, which assigns no variable and gains nothing
)

type gateKind uint8

const (
	pointGate  gateKind = iota // has one outcome, whose vector is gain: the literal, and the points a and b
	sumGate                    // an outcome of a with one of b, which have no variable in common, and gain
	choiceGate                 // an outcome of a, or one of b
)

type gate struct {
	gain    vector
	a, b    gateID
	literal Bool
	// renaming is set in a copy of a, whose outcomes are a's on other variables.
	renaming int32
	kind     gateKind
}

func newCircuit() circuit { return circuit{gates: make([]gate, 1), renamings: make([]renaming, 1)} }

func (c *circuit) addGate(g gate) gateID {
	c.gates = append(withRoom(c.gates), g)
	return gateID(len(c.gates) - 1)
}

func (c *circuit) leaf(literal Bool) gateID {
	c.leaves = lengthened(c.leaves, int(literal)+1)
	if c.leaves[literal] == nothing {
		c.leaves[literal] = c.addGate(gate{literal: literal})
	}
	return c.leaves[literal]
}

func (c *circuit) sumOf(parts []gateID, gain vector) gateID {
	if len(parts) == 1 && gain == (vector{}) {
		return parts[0]
	}
	if len(parts) == 0 && gain == (vector{}) {
		return nothing
	}
	var a, b gateID
	if half := len(parts) / 2; half > 0 {
		a, b = c.sumOf(parts[:half], vector{}), c.sumOf(parts[half:], vector{})
	} else if len(parts) == 1 {
		a = parts[0]
	}
	if x, y := &c.gates[a], &c.gates[b]; x.kind == pointGate && y.kind == pointGate {
		return c.addGate(gate{kind: pointGate, a: a, b: b, gain: gain.plus(x.gain).plus(y.gain)})
	}
	return c.addGate(gate{kind: sumGate, a: a, b: b, gain: gain})
}

// copyOf returns a gate with the outcomes of another, on other variables.
func (c *circuit) copyOf(id gateID, r renaming) gateID {
	if id == never || id == nothing {
		return id
	}
	c.renamings = append(withRoom(c.renamings), r)
	copied := gate{kind: sumGate, a: id, renaming: int32(len(c.renamings) - 1)}
	if g := &c.gates[id]; g.kind == pointGate {
		copied.kind, copied.gain = pointGate, g.gain
	}
	return c.addGate(copied)
}

// either returns a gate with the outcomes of two, but for a point that is no better than another.
func (c *circuit) either(a, b gateID) gateID {
	if a == never || a == b {
		return b
	}
	if b == never {
		return a
	}
	if x, y := &c.gates[a], &c.gates[b]; x.kind == pointGate && y.kind == pointGate {
		if x.gain.covers(&y.gain) {
			return a
		}
		if y.gain.covers(&x.gain) {
			return b
		}
	}
	return c.addGate(gate{kind: choiceGate, a: a, b: b})
}

// literalsOf returns the values that an outcome gives to variables.
func (p *planner) literalsOf(o outcome) (list []Bool) {
	starts := make([]int, len(o.parts))
	for i, part := range o.parts {
		starts[i] = len(list)
		if part.renaming == 0 {
			list = p.literals(part.point, list)
		} else {
			p.rename(list[starts[part.since]:], p.renamings[part.renaming])
		}
	}
	return list
}

// literals appends those of a point.
func (p *planner) literals(point gateID, list []Bool) []Bool {
	if point == nothing {
		return list
	}
	g, start := &p.gates[point], len(list)
	if g.literal != False {
		return append(list, g.literal)
	}
	list = p.literals(g.b, p.literals(g.a, list))
	if g.renaming != 0 {
		p.rename(list[start:], p.renamings[g.renaming])
	}
	return list
}
