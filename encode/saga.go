package encode

import (
	"fmt"

	"archlang/lang/model"
	"archlang/solver"
)

func (e *Encoding) compensated(s *model.Step) *block {
	b := e.step(s)
	if s.UnwindAlways || s.Unwind != nil && b.when(normal) != solver.False {
		b = e.wrap(compensatedBlock, b, s)
		b.registers = true
	}
	return b
}

func (e *Encoding) saga(s *model.Step) *block {
	body := e.guarded(s)
	e.markEnd(s, model.RollsBack, body, body.when(failed))
	isStopped := e.endsIn(body, class.isStop)
	whole := body
	if body.registers {
		whole = e.cleanUpAfter(body, []class{failed}, func() *block { return e.mirror(body, s) })
	}
	if whole == body && isStopped == solver.False {
		return body
	}
	b := e.wrap(sagaBlock, whole, s)
	b.body = body
	b.registers = body.registers && e.rollsBack(body) != solver.True
	b.owes = isStopped != solver.False
	return b
}

// rollsBack says where the body of a saga fails or is stopped.
func (e *Encoding) rollsBack(body *block) Bool {
	return e.endsIn(body, func(c class) bool { return c == failed || c.isStop() })
}

// mirror builds a saga's rollback of a block that has run: what it registered, in
// reverse where that was in sequence and in parallel where it was in parallel. It
// reuses the block's own conditions, which say the same after it has run.
func (e *Encoding) mirror(b *block, saga *model.Step) *block {
	if !b.registers {
		return e.empty()
	}
	mirrorOf := func(part *block) func() *block { return func() *block { return e.mirror(part, saga) } }
	switch b.kind {
	case compensatedBlock:
		return e.mirrorCompensated(b, saga)
	case thenBlock:
		if !b.b.registers {
			return e.mirror(b.a, saga)
		}
		return e.thenMirror(e.branch(b.cond, mirrorOf(b.b), e.empty), b.a, saga)
	case eitherBlock:
		return e.branch(b.cond, mirrorOf(b.a), mirrorOf(b.b))
	case bothBlock:
		return e.forBranches(b, func(part *block) bool { return part.registers }, mirrorOf)
	case anyOrderBlock:
		return e.inFrame(func() *block { return e.mirrorInOrder(b.order, saga) })
	case sagaBlock:
		return e.branch(e.rollsBack(b.body), e.empty, mirrorOf(b.body))
	case roundBlock:
		return e.mirrorRound(b, saga)
	case resumeBlock, answerBlock, finallyBlock, deadlineBlock:
		return e.mirror(b.a, saga)
	case emptyBlock, eventBlock, mixBlock, cleanupBlock:
		panic(fmt.Sprint("this kind of block registers nothing by itself: ", b.kind))
	default:
		panic(fmt.Sprint("unknown kind of block: ", b.kind))
	}
}

// thenMirror follows a part of a rollback with the mirror of an earlier block.
func (e *Encoding) thenMirror(first, earlier *block, saga *model.Step) *block {
	if !earlier.registers {
		return first
	}
	return e.follow(first, normal, func() *block { return e.mirror(earlier, saga) })
}

// mirrorCompensated runs a step's compensation before those of the steps inside it,
// or after them if it was registered before the step started.
func (e *Encoding) mirrorCompensated(b *block, saga *model.Step) *block {
	s := b.step
	compensate := func() *block {
		if len(s.Locals) > 0 {
			e.setLocals(s, e.stateOnRegistering(b))
			e.undoing[s] = b
		}
		own := e.markStart(s.Unwind, model.CompensationStart, e.cleanupOf(b, e.step(s.Unwind)))
		if saga.BestEffort {
			return e.resume(own, failed, normal)
		}
		return own
	}
	switch {
	case !s.UnwindAlways:
		return e.thenMirror(e.branch(b.when(normal), compensate, e.empty), b.a, saga)
	case b.a.registers:
		return e.follow(e.mirror(b.a, saga), normal, compensate)
	}
	return compensate()
}

// stateOnRegistering returns the state in which a step was left, given that its compensation runs.
func (e *Encoding) stateOnRegistering(b *block) *state {
	if b.step.UnwindAlways {
		return e.finalState(b)
	}
	return b.ending(normal).state
}

// forBranches cleans up after those branches of a both block that need it, side by side.
func (e *Encoding) forBranches(b *block, needs func(*block) bool, cleanup func(*block) func() *block) *block {
	switch {
	case !needs(b.a):
		return cleanup(b.b)()
	case !needs(b.b):
		return cleanup(b.a)()
	}
	return e.sideBySide(b.inTurn, cleanup(b.a), cleanup(b.b))
}

func (e *Encoding) mirrorInOrder(forward *ordering, saga *model.Step) *block {
	order := &ordering{reversed: true}
	var registering []*block
	for i, part := range forward.parts {
		if part.registers {
			registering = append(registering, part)
			order.keys = append(order.keys, forward.keys[i])
		}
	}
	parts := e.apart(len(registering), func(i int) *block { return e.mirror(registering[i], saga) })
	stops, runs := make([]Bool, len(parts)), make([]Bool, len(parts))
	for i, part := range parts {
		stops[i] = part.when(normal).Not()
	}
	stopped := e.earlier(order, stops, false)
	for i := range runs {
		isSkipped := stopped(i)
		e.Loosen(isSkipped)
		runs[i] = e.Or(order.endsLast(i), isSkipped.Not()) // which counting is to know: that one is undone first
	}
	b := e.runInOrder(order, parts, runs, e.mix)
	if len(b.ends) == 2 && b.ends[0].class == normal { // whether anything stops it does not depend on the order
		succeeds := b.ends[0]
		succeeds.when = e.Any(stops).Not()
		e.Prefer(succeeds.when, b.when(normal))
		e.declareNoneStops(succeeds.when, stops)
		b.ends = tidy([]ending{succeeds, b.ends[1]})
	}
	return b
}

// declareNoneStops tells the solver that a rollback does not succeed by skipping the parts that would fail.
func (e *Encoding) declareNoneStops(succeeds Bool, stops []Bool) {
	if len(stops) < 2 || e.trial != nil {
		return
	}
	e.Lemma(e.Count(succeeds), func() Bool {
		isHidden := make([]Bool, len(stops))
		for i := range stops {
			isHidden[i] = e.And(succeeds, stops[i])
		}
		return e.Any(isHidden).Not()
	})
}
