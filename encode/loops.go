package encode

import (
	"archlang/lang/model"
	"archlang/solver"
)

// loop unrolls an `each`, `while` or `loop`. A round that is not started is a
// `break`, and the round after the last one searched is stuck.
func (e *Encoding) loop(s *model.Step) *block {
	searched := e.spec.Rounds(s, e.unroll)
	leave := func() *block { return e.exit(breakOf(s), Int{}) }
	body := func() *block { return e.resume(e.steps(s.Body()), continueOf(s)) }
	bodyOrStuck := func(round int) *block {
		if round == searched {
			return e.getStuck(s)
		}
		return body()
	}
	var head meeting
	if s.Kind == model.Each {
		head = e.meet(s)
	}
	rounds := e.resume(e.chain(normal, nil, func(round int) *block {
		switch {
		case round == s.Max && s.Max > 0:
			return nil
		case s.Kind == model.Loop:
			return bodyOrStuck(round)
		case s.Kind == model.While:
			m := e.meet(s)
			return e.met(m, e.branch(e.condition(m),
				func() *block { return e.answered(s, model.Yes, bodyOrStuck(round)) },
				func() *block { return e.answered(s, model.No, leave()) }))
		}
		pinned, free := e.pinnedPast(head, round), solver.False
		if round <= searched {
			free = e.freely(e.where(head, model.AnyValue), &e.choiceVars)
		}
		return e.branch(e.Or(pinned, free), func() *block {
			if round < searched || free == solver.False {
				return e.answered(s, model.Yes, body())
			}
			return e.answered(s, model.Yes, e.branch(pinned, body, func() *block { return e.getStuck(s) }))
		}, leave)
	}), breakOf(s))
	if s.Kind == model.Each {
		return e.met(head, e.answered(s, opens, rounds))
	}
	return rounds
}

// pinnedPast says where an `each` is pinned to more rounds than have run.
func (e *Encoding) pinnedPast(m meeting, rounds int) Bool {
	result := solver.False
	for _, alt := range m.alternatives {
		if alt.value != nil && alt.value.Rounds > rounds {
			result = e.Or(result, alt.when)
		}
	}
	return result
}

func (e *Encoding) getStuck(loop *model.Step) *block {
	b := e.exit(stuck, Int{})
	b.step, e.stuck = loop, append(e.stuck, b)
	return b
}
