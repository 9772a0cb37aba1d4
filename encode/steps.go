package encode

import (
	"fmt"

	"archlang/lang/model"
	"archlang/solver"
)

// steps encodes a body.
func (e *Encoding) steps(steps []*model.Step) *block {
	for i := len(steps) - 1; i > 0; i-- {
		if steps[i].JumpedTo {
			return e.aroundJumps(steps, i)
		}
	}
	if len(steps) == 1 {
		return e.compensated(steps[0])
	}
	return e.inSequence(func(i int) *block {
		if i == len(steps) {
			return nil
		}
		return e.compensated(steps[i])
	})
}

// aroundJumps encodes a body, given the last of its steps that a `go` leads to. Each jump is a class of
// ending in every block that it leaves, so the block that takes it starts as late as it can. In a
// saga that is written with jumps the blocks then nest, and none has more than a few classes.
func (e *Encoding) aroundJumps(steps []*model.Step, target int) *block {
	start := target
	for first := steps[target].FirstJump.Index; steps[start].Index > first; start-- {
		if steps[start].JumpedTo { // no jump may enter the block
			first = min(first, steps[start].FirstJump.Index)
		}
	}
	upTo := func(from, to int) *block { return e.resume(e.steps(steps[from:to]), goTo(steps[to]), normal) }
	rest := func() *block {
		return e.follow(upTo(start, target), normal, func() *block { return e.steps(steps[target:]) })
	}
	if start == 0 {
		return rest()
	}
	return e.follow(upTo(0, start), normal, rest)
}

// step encodes a step without its compensation.
func (e *Encoding) step(s *model.Step) *block {
	b := e.afterScope(s, e.construct(s))
	if s.Unwind == nil && !b.registers && !b.owes { // nothing of it is built later
		e.forgetLocals(s, b)
	}
	e.entries = append(e.entries, entry{s, b})
	return b
}

func (e *Encoding) construct(s *model.Step) *block {
	e.setLocals(s, nil)
	switch s.Kind {
	case model.Call:
		return e.call(s)
	case model.Await:
		return e.await(s)
	case model.Timer:
		return e.timer(s, solver.Const(int64(s.After)))
	case model.If:
		return e.yesOrNo(s, func(way model.Way) *block { return e.steps(s.ArmFor(way).Steps) })
	case model.Set:
		return e.set(s)
	case model.SelectOne:
		return e.selectOne(s)
	case model.SelectAny:
		return e.selectAny(s)
	case model.Try:
		return e.try(s)
	case model.Retry:
		return e.retry(s)
	case model.Saga:
		return e.saga(s)
	case model.Parallel:
		return e.fork(s, len(s.Arms), func(i int) *block { return e.steps(s.Arms[i].Steps) })
	case model.Group:
		return e.steps(s.Body())
	case model.Do:
		return e.resume(e.steps(s.Body()), breakOf(s), normal)
	case model.Each, model.While, model.Loop:
		return e.loop(s)
	case model.Break, model.Return:
		if s.Target == nil {
			return e.exit(returned, Int{})
		}
		return e.exit(breakOf(s.Target), Int{})
	case model.Continue:
		return e.exit(continueOf(s.Target), Int{})
	case model.Go:
		return e.exit(goTo(s.Target), Int{})
	case model.Rethrow:
		return e.exit(failed, e.caught[s.Target])
	case model.Fail, model.Finish:
		return e.terminator(s)
	case model.Declare, model.Assign:
		panic(noVariables)
	case model.On:
		panic("the event of an arm stands in no body")
	default:
		panic(fmt.Sprint("unknown kind of step: ", s.Kind))
	}
}

// yesOrNo asks a condition, or reads its flag, and goes on by the answer.
func (e *Encoding) yesOrNo(s *model.Step, arm func(model.Way) *block) *block {
	goOn := func(yes Bool) *block {
		return e.branch(yes,
			func() *block { return e.answered(s, model.Yes, arm) },
			func() *block { return e.answered(s, model.No, arm) })
	}
	if s.Applied {
		return e.lookUp(s, arm)
	}
	if !s.IsChoice() {
		return goOn(e.now.flag(s.Flag))
	}
	m := e.meet(s)
	return e.met(m, goOn(e.condition(m)))
}

func (e *Encoding) set(s *model.Step) *block {
	assign := func(yes bool) *block {
		e.now = e.withFlag(e.now, s.Flag, solver.True, solver.Truth(yes))
		return e.empty()
	}
	if s.Setting != model.AnyValue {
		return assign(s.Setting == model.YesValue)
	}
	return e.yesOrNo(s, func(way model.Way) *block { return assign(way == model.Yes) })
}

// answered builds what runs because a condition, a `set` or a select went one way, and
// records that for coverage and for witnesses.
func (e *Encoding) answered(s *model.Step, way model.Way, arm func(model.Way) *block) *block {
	var b *block
	if e.spec.Watches(s) {
		moment := e.happen(s, way, event{result: model.Answered}, normal)
		b = e.follow(moment, normal, func() *block { return arm(way) })
		e.markEnd(s, way, moment, solver.True)
	} else {
		b = arm(way)
		e.markStart(s, way, b)
	}
	return e.noted(s, way, b)
}

// noted records, for witnesses, that a block runs because a step went one way.
func (e *Encoding) noted(s *model.Step, way model.Way, b *block) *block {
	b = e.wrap(answerBlock, b, s)
	b.way = way
	return b
}

// opens is the way of an answer block around a whole `each` or select, whose
// answer is made up of the answer blocks inside it.
const opens model.Way = -2

func (e *Encoding) terminator(s *model.Step) *block {
	cause := e.causes.term(s.Name, s.Kind == model.Fail)
	switch {
	case s.All:
		return e.exit(halted, cause)
	case s.Kind == model.Fail:
		return e.exit(failed, cause)
	}
	return e.exit(finished, cause)
}

// mark ties an outcome to the start or the end of a block.
type mark struct {
	step  *model.Step
	way   model.Way
	at    *block
	atEnd bool
	when  Bool
}

func (e *Encoding) markStart(s *model.Step, way model.Way, b *block) *block {
	e.marks = append(e.marks, mark{s, way, b, false, solver.True})
	return b
}

func (e *Encoding) markEnd(s *model.Step, way model.Way, b *block, when Bool) {
	if when != solver.False {
		e.marks = append(e.marks, mark{s, way, b, true, when})
	}
}
