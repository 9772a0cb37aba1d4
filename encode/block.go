package encode

import (
	"archlang/lang/model"
	"archlang/solver"
)

// class is a way that a block can end. Where branches join, the greatest wins.
type class int32

const (
	normal class = iota
	finished
	failed
	stuck  // an unbounded loop used up its rounds
	halted // an `all` terminator ran
	jumps  // and above: a `break` or `continue` of some loop
)

func breakOf(loop *model.Step) class    { return jumps + class(2*loop.Index) }
func continueOf(loop *model.Step) class { return breakOf(loop) + 1 }

// ending says when a block that starts ends in a class, and then with what cause.
type ending struct {
	class class
	when  Bool
	cause Int
}

type blockKind uint8

const (
	emptyBlock  blockKind = iota // nothing but an ending
	eventBlock                   // a call, an arrival, a deadline passing, or a timer
	thenBlock                    // a; then b, where cond holds, which implies that a ended in class on
	eitherBlock                  // a where cond holds, else b
	bothBlock                    // a and b side by side; if both halt, a is first where cond holds
	mixBlock                     // a and b in some order, at most one of them ending other than normally

	// The rest are a, and something to know about it.
	resumeBlock      // ending in class on counts as ending normally
	answerBlock      // step's question got an answer
	anyOrderBlock    // a is a tree of mix blocks, which run in order
	compensatedBlock // ending normally registers step's compensation
	sagaBlock        // a is a saga's body and its rollback; b, the body, is in a
)

// block is a piece of the unrolled process.
type block struct {
	a, b, parent *block
	// ends holds each class that is not plainly impossible, in ascending order.
	ends []ending
	step *model.Step

	event *event
	order *ordering

	on   class
	cond Bool
	// bare is the cond of an either block, without what mirror adds to it.
	bare Bool
	way  model.Way

	reach   Bool  // memo
	stamp   int32 // marks the blocks that a pass cares about
	scratch Bool  // the pass's note on it
	kind    blockKind
	// registers is set if the block can hand a compensation to a saga around it.
	registers bool
}

const unknown Bool = -1

var endsNormally = []ending{{normal, solver.True, Int{}}}

// when says where the block ends in a class, given that it starts.
func (b *block) when(c class) Bool { return b.ending(c).when }

func (b *block) ending(c class) ending {
	if i := b.indexOf(c); i >= 0 {
		return b.ends[i]
	}
	return ending{class: c}
}

func (b *block) indexOf(c class) int {
	for i := range b.ends {
		if b.ends[i].class == c {
			return i
		}
	}
	return -1
}

func (e *Encoding) empty() *block {
	b := e.newBlock(emptyBlock)
	b.ends = endsNormally
	return b
}

func (e *Encoding) exit(c class, cause Int) *block {
	b := e.newBlock(emptyBlock)
	b.ends = []ending{{c, solver.True, cause}}
	return b
}

func (e *Encoding) wrap(kind blockKind, a *block, step *model.Step) *block {
	b := e.newBlock(kind)
	b.a, b.step, b.ends, b.registers, a.parent = a, step, a.ends, a.registers, b
	return b
}

// join makes a block of two, whose ending in each class comes from theirs.
func (e *Encoding) join(kind blockKind, a, b *block, cond Bool, combine func(x, y ending) (when, fromA Bool)) *block {
	j := e.newBlock(kind)
	j.a, j.b, j.cond, j.bare, j.registers, a.parent, b.parent = a, b, cond, cond, a.registers || b.registers, j, j
	var buffer [8]ending
	ends := buffer[:0]
	for xs, ys := a.ends, b.ends; len(xs)+len(ys) > 0; {
		var x, y ending
		takeX := len(ys) == 0 || len(xs) > 0 && xs[0].class <= ys[0].class
		takeY := len(xs) == 0 || len(ys) > 0 && ys[0].class <= xs[0].class
		if takeX {
			x, xs = xs[0], xs[1:]
			y.class = x.class
		}
		if takeY {
			y, ys = ys[0], ys[1:]
			x.class = y.class
		}
		if len(ends) == 1 && len(xs)+len(ys) == 0 && x.cause == y.cause {
			// The second of two classes is the negation of the first: say so plainly.
			ends = append(ends, ending{x.class, ends[0].when.Not(), x.cause})
			break
		}
		when, fromA := combine(x, y)
		if !takeY {
			y.cause = x.cause
		} else if !takeX {
			x.cause = y.cause
		}
		if when != solver.False {
			ends = append(ends, ending{x.class, when, e.Pick(fromA, x.cause, y.cause)})
		}
	}
	j.ends = tidy(ends)
	return j
}

// tidy copies endings, and uses the fact that exactly one of them holds.
func tidy(ends []ending) []ending {
	if len(ends) == 2 {
		ends[1].when = ends[0].when.Not()
	}
	for i, end := range ends {
		if end.when == solver.True || len(ends) == 1 {
			if end.class == normal {
				return endsNormally
			}
			return []ending{{end.class, solver.True, ends[i].cause}}
		}
	}
	return append([]ending(nil), ends...)
}

// then runs b after a where a ends in a class and also holds.
func (e *Encoding) then(a *block, on class, also Bool, b *block) *block {
	goes := e.And(a.when(on), also)
	t := e.join(thenBlock, a, b, goes, func(x, y ending) (Bool, Bool) {
		if x.class == on {
			return e.And(x.when, e.Or(also.Not(), y.when)), also.Not()
		}
		if goes == x.when.Not() {
			return e.Or(x.when, y.when), x.when
		}
		return e.Or(x.when, e.And(goes, y.when)), goes.Not()
	})
	t.on = on
	return t
}

func (e *Encoding) either(cond Bool, a, b *block) *block {
	return e.join(eitherBlock, a, b, cond, func(x, y ending) (Bool, Bool) { return e.If(cond, x.when, y.when), cond })
}

func (e *Encoding) both(a, b *block) *block {
	first := a.when(halted)
	if first != solver.False && b.when(halted) != solver.False {
		first = e.And(first, e.Or(b.when(halted).Not(), e.Var().Not()))
	}
	e.hasCut = e.hasCut || a.when(halted) != solver.False || b.when(halted) != solver.False
	return e.join(bothBlock, a, b, first, func(x, y ending) (Bool, Bool) {
		switch x.class {
		case normal:
			return e.And(x.when, y.when), solver.True
		case halted:
			return e.Or(x.when, y.when), first
		}
		return e.And(e.Or(x.when, y.when), e.And(e.endsUpTo(a, x.class), e.endsUpTo(b, x.class))), x.when
	})
}

// endsUpTo says where a block ends in no class above c.
func (e *Encoding) endsUpTo(b *block, c class) Bool {
	above := solver.False
	for _, end := range b.ends {
		if end.class > c {
			above = e.Or(above, end.when)
		}
	}
	return above.Not()
}

func (e *Encoding) mix(a, b *block) *block {
	return e.join(mixBlock, a, b, solver.False, func(x, y ending) (Bool, Bool) {
		if x.class == normal {
			return e.And(x.when, y.when), solver.True
		}
		return e.Or(x.when, y.when), x.when
	})
}

// resume goes on normally after a jump.
func (e *Encoding) resume(a *block, on class) *block {
	if a.indexOf(on) < 0 {
		return a
	}
	r := e.wrap(resumeBlock, a, nil)
	ends := []ending{{class: normal, when: e.Or(a.when(normal), a.when(on))}}
	for _, end := range a.ends {
		if end.class != normal && end.class != on {
			ends = append(ends, end)
		}
	}
	r.on, r.ends = on, tidy(ends)
	return r
}

// reached says where a block starts, if no branch is cut short.
func (e *Encoding) reached(b *block) Bool {
	p := b.parent
	if p == nil {
		return solver.True
	}
	if b.reach == unknown {
		local := solver.True
		switch {
		case p.kind == thenBlock && b == p.b, p.kind == eitherBlock && b == p.a:
			local = p.cond
		case p.kind == eitherBlock:
			local = p.cond.Not()
		}
		b.reach = e.And(e.reached(p), local)
	}
	return b.reach
}
