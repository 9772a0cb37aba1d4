package solver

// item is one demand on a node: that it is true, that it is false, or that its value is
// added to an axis. Items are ordered by the size of their support and then by age, so
// that a node comes after all of its operands.
type item uint64

// The roles of an item. Those of the axes follow: see roleOf.
const (
	holdsRole = iota
	failsRole
	firstAxisRole

	roleBits = 5
)

func (it item) node() ID   { return ID(uint32(it) >> roleBits) }
func (it item) role() int  { return int(it & (1<<roleBits - 1)) }
func (it item) width() int { return int(it >> 32) }

// roleOf returns the role of a summand of an axis that is wanted large, or small.
func roleOf(axis int, wantsMore bool) int {
	if wantsMore {
		return firstAxisRole + 2*axis
	}
	return firstAxisRole + 2*axis + 1
}

func axisOf(role int) (axis int, wantsMore bool) { return (role - firstAxisRole) / 2, role%2 == 0 }

func (it item) isBoolean() bool { return it.role() < firstAxisRole }

func (it item) isSummand() bool { return !it.isBoolean() }

// literal returns the term that a Boolean item demands.
func (it item) literal() Bool { return Literal(it.node()).NotIf(it.role() == failsRole) }

func (b *Builder) item(id ID, role int) item {
	return item(b.widthOf(id))<<32 | item(id)<<roleBits | item(role)
}

func (b *Builder) demandOf(p Bool) item {
	if p.Negated() {
		return b.item(p.ID(), failsRole)
	}
	return b.item(p.ID(), holdsRole)
}

// frontier is what is left of a problem that is being taken apart.
type frontier struct {
	*planner
	// items is in ascending order.
	items []item
	// gained is what has been added to the axes on the way here.
	gained vector
	// impossible is set once the demands contradict each other.
	impossible bool
}

// clone returns a copy whose items are on the planner's stack.
func (f frontier) clone() frontier {
	const room = 8
	start, size := len(f.stack), len(f.items)+room
	if start+size > cap(f.stack) {
		f.stack = make([]item, start, 2*(start+size))
	}
	f.stack = f.stack[:start+size]
	f.items = append(f.stack[start:start:start+size], f.items...)
	return f
}

// demand adds that a term holds.
func (f *frontier) demand(p Bool) {
	p = f.known(p)
	if p.IsConst() {
		f.impossible = f.impossible || p == False
		return
	}
	var buffer [4]Bool
	implied, kept := buffer[:0], f.items[:0]
	inFamily := f.familyOf(p) != nil
	for _, it := range f.items {
		if it.isBoolean() && inFamily && f.areRivals(p, it.literal().Not()) {
			continue
		}
		if n := &f.nodes[it.node()]; it.role() == failsRole && it.node() > p.ID() && n.Op == OpAnd {
			x, y := Bool(n.A), Bool(n.B)
			if y.ID() == p.ID() {
				x, y = y, x
			}
			if x == p {
				implied = append(implied, y.Not())
			}
			if x.ID() == p.ID() {
				continue
			}
		}
		kept = append(kept, it)
	}
	f.items = kept
	f.insert(f.demandOf(p))
	for _, q := range implied {
		f.demand(q)
	}
}

func (f *frontier) insert(it item) {
	i := len(f.items)
	f.items = append(f.items, it)
	for ; i > 0 && f.items[i-1] > it; i-- {
		f.items[i] = f.items[i-1]
	}
	f.items[i] = it
}

// count adds a term to an axis.
func (f *frontier) count(x Int, role int) {
	if axis, wantsMore := axisOf(role); wantsMore {
		f.gained[axis] += x.offset
	} else {
		f.gained[axis] -= x.offset
	}
	if x.node != 0 {
		f.insert(f.item(x.node, role))
	}
}

// known returns True or False if the demands plainly settle a term, and else the term.
func (f *frontier) known(p Bool) Bool {
	if p.IsConst() {
		return p
	}
	x, y, isAnd := f.conjuncts(p)
	inFamily, holding := f.facts[p.ID()].family != [2]int32{}, 0
	for _, it := range f.items {
		if !it.isBoolean() {
			continue
		}
		switch q := it.literal(); {
		case q.ID() == p.ID():
			return Truth(q == p)
		case isAnd && (q == x.Not() || q == y.Not()):
			return Truth(p.Negated())
		case isAnd && (q == x || q == y):
			holding++
		case !inFamily:
		case f.areRivals(q, p):
			return False
		case f.areRivals(q, p.Not()):
			return True
		}
	}
	if holding == 2 {
		return Truth(!p.Negated())
	}
	return p
}

// way is one way to meet an item: some terms hold, and for an integer, it is a sum.
type way struct {
	holds    [2]Bool
	summands [2]Int
}

func holding(p, q Bool) way { return way{holds: [2]Bool{p, q}} }

func being(p Bool, x, y Int) way { return way{[2]Bool{p, True}, [2]Int{x, y}} }

// follow replaces an item, which has been taken off, by one way to meet it.
func (f *frontier) follow(it item, w way) {
	f.demand(w.holds[0])
	f.demand(w.holds[1])
	if !it.isBoolean() {
		f.count(w.summands[0], it.role())
		f.count(w.summands[1], it.role())
	}
}

// ways appends the ways to meet an item, but for those that the other items plainly rule
// out or make needless. The ways may overlap, and may undervalue an axis so long as the
// best of them does not.
func (f *frontier) ways(it item, ways []way) []way {
	n := f.nodes[it.node()]
	if n.Op.IsInt() {
		return f.integerWays(it, ways)
	}
	p := it.literal()
	x, y := Bool(n.A).NotIf(p.Negated()), Bool(n.B).NotIf(p.Negated())
	switch {
	case n.Op == OpAtMost:
		return append(ways, holding(f.unfold(threshold{n.A, n.K}).NotIf(p.Negated()), True))
	case n.Op == OpIf:
		return f.possible(ways, holding(Bool(n.C), x), holding(Bool(n.C).Not(), y))
	case !p.Negated():
		return append(ways, holding(x, y))
	case f.known(x) == True || f.known(y) == True:
		return append(ways, holding(True, True))
	}
	if f.has(x.ID(), arithmetic) { // to deny a comparison would cost more than it saves
		return f.possible(ways, holding(x, True), holding(y, True))
	}
	// Ways that do not overlap settle more of the other items.
	return f.possible(ways, holding(x, True), holding(y, x.Not()))
}

func (f *frontier) integerWays(it item, ways []way) []way {
	n := f.nodes[it.node()]
	x, y := Int{node: n.A}, Int{n.B, n.K}
	_, wantsMore := axisOf(it.role())
	switch {
	case n.Op == OpAdd:
		return append(ways, being(True, x, y))
	case n.Op == OpChoose:
		return f.possible(ways, being(Bool(n.C).Not(), y, Int{}), being(Bool(n.C), x, Int{}))
	case wantsMore == (n.Op == OpMax): // either operand will do
		return append(ways, being(True, x, Int{}), being(True, y, Int{}))
	}
	// Both operands have to be good, which is no sum. So each value is a way of its own.
	whole := Int{node: it.node()}
	for _, value := range f.fewValuesOf(it.node()) {
		isAsGood := f.AtMost(whole, value)
		if wantsMore {
			isAsGood = f.AtLeast(whole, value)
		}
		ways = append(ways, being(isAsGood, Const(value), Int{}))
	}
	return ways
}

func (f *frontier) possible(ways []way, candidates ...way) []way {
	for _, w := range candidates {
		if f.known(w.holds[0]) != False && f.known(w.holds[1]) != False {
			ways = append(ways, w)
		}
	}
	return ways
}
