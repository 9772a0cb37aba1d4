package solver

import (
	"math/bits"

	"archlang/tuning"
)

// Unary counters give a SAT solver much shorter proofs than adders do, so they
// are used for a comparison that lies near an end of its sum.

// spread turns each limit into comparisons of plain sums, which have tighter bounds.
func (b *Builder) spread(goal Bool) Bool {
	r := b.rewriter(b.AtMost)
	r.keep = func(id ID) bool { return !b.has(id, limited) }
	return r.boolean(goal)
}

// countSmall rewrites the comparisons as Boolean terms if all lie near a bound.
// Otherwise it leaves them all, so that a solver can weigh one against another.
func (b *Builder) countSmall(goal Bool) Bool {
	goal = b.spread(goal)
	for _, id := range b.Cone(goal) {
		if n := b.nodes[id]; n.Op == OpAtMost && b.slack(threshold{n.A, n.K}) > int64(tuning.SmallSlack.Value) {
			return goal
		}
	}
	return b.Blast(goal)
}

// Blast returns a term equal to the goal that has no integers in it.
func (b *Builder) Blast(goal Bool) Bool {
	goal = b.spread(goal)
	count, all := b.unary(), adders{}
	r := b.rewriter(func(x Int, k int64) Bool {
		t, settled, ok := b.normalize(x, k)
		if ok {
			return settled
		}
		f := b.facts[t.node]
		slack := b.slack(t)
		if slack <= int64(tuning.SmallSlack.Value) {
			return count(Int{node: t.node}, t.k)
		}
		format := numberFormat{fromTop: t.k-f.lo > f.hi-f.stride-t.k, unit: f.stride, width: bits.Len64(uint64(slack))}
		a := all.of(b, format)
		return a.atMost(a.distance(t.node), slack).NotIf(format.fromTop)
	})
	r.keep = func(id ID) bool { return !b.has(id, arithmetic) }
	return r.boolean(goal)
}

// numberFormat says how integers are put into bits: as their distance from one
// end of their interval, in units, saturating past a width. A comparison close to
// that end then needs few bits, however large the numbers are.
type numberFormat struct {
	fromTop bool
	unit    int64
	width   int
}

// number is a distance in bits, least first, which mean nothing if it has overflowed.
type number struct {
	bits     []Bool
	overflow Bool
}

func (n number) bit(i int) Bool {
	if i < len(n.bits) {
		return n.bits[i]
	}
	return False
}

type adder struct {
	*Builder
	numberFormat
	adders adders
	memo   map[ID]number
}

type adders map[numberFormat]*adder

func (all adders) of(b *Builder, format numberFormat) *adder {
	if all[format] == nil {
		all[format] = &adder{b, format, all, map[ID]number{}}
	}
	return all[format]
}

func (a *adder) constant(value int64) (n number) {
	if bits.Len64(uint64(value)) > a.width {
		return number{overflow: True}
	}
	for ; value > 0; value >>= 1 {
		n.bits = append(n.bits, Truth(value&1 == 1))
	}
	return n
}

func (a *adder) distance(id ID) number {
	result, ok := a.memo[id]
	if ok || id == 0 {
		return result
	}
	n, whole := a.nodes[id], a.facts[id]
	// arm measures an operand from this node's end of the interval, not its own.
	arm := func(x Int) number {
		lo, hi := a.Bounds(x)
		gap := lo - whole.lo
		if a.fromTop {
			gap = whole.hi - hi
		}
		if gap < 0 {
			return a.below(x, -gap/a.unit)
		}
		offset := a.constant(gap / a.unit)
		if offset.overflow == True {
			return offset
		}
		return a.add(a.distance(x.node), offset)
	}
	switch n.Op {
	case OpAdd:
		result = a.add(a.distance(n.A), a.distance(n.B))
	case OpChoose:
		result = a.choose(Bool(n.C), arm(Int{node: n.A}), arm(Int{n.B, n.K}))
	case OpMax, OpMin:
		x, y := arm(Int{node: n.A}), arm(Int{n.B, n.K})
		result = a.choose(a.less(x, y).NotIf(a.fromTop == (n.Op == OpMin)), x, y)
	case OpConst, OpVar, OpAnd, OpIf, OpAtMost:
		panic("only an integer has a distance")
	default:
		panic(n.Op)
	}
	a.memo[id] = result
	return result
}

// below returns an operand's distance from a point that lies above its least
// value by a gap, or 0 if it is under that point. Only a maximum or a minimum has such operands.
func (a *adder) below(x Int, gap int64) number {
	format := a.numberFormat
	format.width = min(62, max(a.width, bits.Len64(uint64(gap)))+1)
	wide := a.adders.of(a.Builder, format)
	distance := wide.distance(x.node)
	difference := wide.add(number{bits: distance.bits}, wide.constant(1<<wide.width-gap))
	above := difference.overflow // the carry of a subtraction by complement
	result := number{overflow: distance.overflow}
	for i, bit := range difference.bits {
		bit = a.And(above, bit)
		if i < a.width {
			result.bits = append(result.bits, bit)
		} else {
			result.overflow = a.Or(result.overflow, bit)
		}
	}
	return result
}

func (a *adder) add(x, y number) number {
	sum, carry := number{overflow: a.Or(x.overflow, y.overflow)}, False
	for i := range max(len(x.bits), len(y.bits)) {
		differ := a.Xor(x.bit(i), y.bit(i))
		sum.bits = append(sum.bits, a.Xor(differ, carry))
		carry = a.Or(a.And(x.bit(i), y.bit(i)), a.And(carry, a.Or(x.bit(i), y.bit(i))))
	}
	if len(sum.bits) == a.width {
		sum.overflow = a.Or(sum.overflow, carry)
	} else if carry != False {
		sum.bits = append(sum.bits, carry)
	}
	return sum
}

func (a *adder) choose(c Bool, x, y number) number {
	result := number{overflow: a.If(c, x.overflow, y.overflow)}
	switch {
	case x.overflow == True:
		result.bits = y.bits
	case y.overflow == True:
		result.bits = x.bits
	default:
		for i := range max(len(x.bits), len(y.bits)) {
			result.bits = append(result.bits, a.If(c, x.bit(i), y.bit(i)))
		}
	}
	return result
}

// less counts an overflowed number as greater than any other.
func (a *adder) less(x, y number) Bool {
	result := False
	for i := range max(len(x.bits), len(y.bits)) {
		result = a.LessAt(x.bit(i), y.bit(i), result)
	}
	return a.And(x.overflow.Not(), a.Or(y.overflow, result))
}

func (a *adder) atMost(x number, k int64) Bool { return a.less(a.constant(k), x).Not() }

// LessAt extends the comparison of two numbers by a more significant bit of each.
func (b *Builder) LessAt(x, y, lessBelow Bool) Bool {
	return b.If(lessBelow, b.Or(x.Not(), y), b.And(x.Not(), y))
}
