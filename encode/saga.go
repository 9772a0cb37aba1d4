package encode

import (
	"archlang/lang/model"
	"archlang/solver"
)

func (e *Encoding) compensated(s *model.Step) *block {
	b := e.step(s)
	if s.Unwind != nil && b.when(normal) != solver.False {
		b = e.wrap(compensatedBlock, b, s)
		b.registers = true
	}
	return b
}

func (e *Encoding) saga(s *model.Step) *block {
	body := e.guarded(s)
	failure := body.ending(failed)
	if e.markEnd(s, model.RollsBack, body, failure.when); failure.when == solver.False || !body.registers {
		return body
	}
	b := e.wrap(sagaBlock, e.follow(body, failed, solver.True, func() *block {
		return e.follow(e.mirror(body, solver.False), normal, solver.True, func() *block { return e.exit(failed, failure.cause) })
	}), s)
	b.b, b.registers = body, failure.when != solver.True
	return b
}

// mirror builds the rollback of a block that has run: what it registered, in
// reverse where that was in sequence and in parallel where it was in parallel. It
// reuses the block's own conditions, which say the same after it has run.
//
// sure implies that the block ended normally. It adds nothing to those conditions,
// but lets them fold for a query that knows only how an enclosing choice ended.
func (e *Encoding) mirror(b *block, sure Bool) *block {
	if !b.registers {
		return e.empty()
	}
	switch {
	case b.kind == eitherBlock:
		sure = e.Or(sure, b.when(normal))
	case b.kind == resumeBlock, b.kind == thenBlock && b.on != normal:
		sure = solver.False // it can end normally though a part does not
	}
	mirrorOf := func(part *block) func() *block { return func() *block { return e.mirror(part, sure) } }
	// inReverse runs later where cond holds, and then the mirror of b.a.
	inReverse := func(cond Bool, later func() *block) *block {
		first := e.branch(e.Or(cond, sure), later, e.empty)
		if first.kind == eitherBlock && e.Or(cond, sure).ID() != 0 {
			first.bare = cond
		}
		if !b.a.registers {
			return first
		}
		return e.follow(first, normal, solver.True, mirrorOf(b.a))
	}
	switch {
	case b.kind == compensatedBlock:
		return inReverse(b.when(normal), func() *block {
			return e.markStart(b.step.Unwind, model.CompensationStart, e.step(b.step.Unwind))
		})
	case b.kind == thenBlock && b.b.registers:
		return inReverse(b.cond, mirrorOf(b.b))
	case b.kind == eitherBlock:
		return e.branch(b.cond, mirrorOf(b.a), mirrorOf(b.b))
	case b.kind == bothBlock && b.a.registers && b.b.registers:
		return e.fork(2, func(i int) *block { return e.mirror([]*block{b.a, b.b}[i], sure) })
	case b.kind == bothBlock && b.b.registers:
		return e.mirror(b.b, sure)
	case b.kind == anyOrderBlock:
		return e.mirrorInOrder(b.order)
	case b.kind == sagaBlock:
		return e.branch(b.b.when(failed), e.empty, mirrorOf(b.b))
	default:
		return e.mirror(b.a, sure)
	}
}

func (e *Encoding) mirrorInOrder(forward *ordering) *block {
	order := &ordering{reversed: true}
	var registering []*block
	for i, part := range forward.parts {
		if part.registers {
			registering, order.keys = append(registering, part), append(order.keys, forward.keys[i])
		}
	}
	parts, counted := e.apart(len(registering), func(i int) *block { return e.mirror(registering[i], solver.False) })
	stops, runs := make([]Bool, len(parts)), make([]Bool, len(parts))
	for i, part := range parts {
		stops[i] = part.when(normal).Not()
	}
	stopped := e.earlier(order, stops, false)
	for i := range runs {
		runs[i] = stopped(i).Not()
	}
	b := e.runInOrder(order, parts, runs, counted)
	if len(b.ends) == 2 && b.ends[0].class == normal { // whether anything stops it does not depend on the order
		b.ends = tidy([]ending{{class: normal, when: e.Any(stops).Not()}, b.ends[1]})
	}
	return b
}
