package encode

import (
	"slices"

	"archlang/lang/model"
	"archlang/solver"
)

// What earlier steps leave behind for later ones is one value, the state. A block is built in
// the state in which it starts, Encoding.now, and each of its endings has the state in which it
// is left that way. So after `{ > Pay.capture; set paid }` has ended normally, the flag is the
// constant True. Where no step touches the state it stays nil, and no term is built for it.
//
// Branches count on from their fork, and a deadline from its try. So all but the flags is measured
// from the start of a frame, and added to the frame around it when that ends.

// state is never changed in place.
type state struct {
	// flags holds the value of each model.Flag, and written whether it was set in this frame.
	flags, written *vector[Bool]
	// met holds how often each pin with several values has been met in this frame.
	met *vector[Int]
	// spent is the time that this frame has taken, as the deadlines around it count time.
	spent duration
}

// frame holds what had been counted when the innermost frame began.
type frame struct {
	met *vector[Int]
	// deadlines holds those that can stop a step here, outermost first.
	deadlines []deadline
	// timed is set under any deadline, even in a cleanup that it cannot stop.
	timed bool
}

func (s *state) parts() state {
	if s == nil {
		return state{}
	}
	return *s
}

// rebuilt returns a state of the parts: s itself, if they are its own.
func (s *state) rebuilt(parts state) *state {
	switch parts {
	case s.parts():
		return s
	case state{}:
		return nil
	}
	return new(parts)
}

func (s *state) flag(flag *model.Flag) Bool { return s.parts().flags.get(flag.Index) }

// withFlag returns the state in which a flag has been given a value, where a condition holds.
func (e *Encoding) withFlag(s *state, flag *model.Flag, where, value Bool) *state {
	parts := s.parts()
	parts.flags = parts.flags.with(flag.Index, e.If(where, value, s.flag(flag)))
	parts.written = parts.written.with(flag.Index, e.Or(where, parts.written.get(flag.Index)))
	return s.rebuilt(parts)
}

// setLocals gives the flags of one run of a step the values that they have in another state.
func (e *Encoding) setLocals(step *model.Step, from *state) {
	locals := e.late.localsOf(step)
	if len(locals) == 0 {
		return
	}
	parts := e.now.parts()
	for _, flag := range locals {
		parts.flags = parts.flags.with(flag.Index, from.flag(flag))
	}
	e.now = e.now.rebuilt(parts)
}

// forgetLocals takes the flags of one run of a step out of the states that it leaves, so that no join merges them.
func (e *Encoding) forgetLocals(step *model.Step, b *block) {
	locals := e.late.localsOf(step)
	if len(locals) == 0 {
		return
	}
	b.restate(func(end ending) *state {
		parts := end.state.parts()
		for _, flag := range locals {
			parts.flags = parts.flags.with(flag.Index, solver.False)
			parts.written = parts.written.with(flag.Index, solver.False)
		}
		return end.state.rebuilt(parts)
	})
}

func (e *Encoding) pickState(cond Bool, x, y *state) *state {
	switch {
	case x == y || cond == solver.True:
		return x
	case cond == solver.False:
		return y
	}
	p, q := x.parts(), y.parts()
	pickBool := func(x, y Bool) Bool { return e.If(cond, x, y) }
	pickInt := func(x, y Int) Int { return e.Choose(cond, x, y) }
	return x.rebuilt(state{
		flags:   pickEach(p.flags, q.flags, pickBool),
		written: pickEach(p.written, q.written, pickBool),
		met:     pickEach(p.met, q.met, pickInt),
		spent:   e.pickDuration(cond, p.spent, q.spent),
	})
}

// finalState returns the state in which a block is left, however it ends.
func (e *Encoding) finalState(b *block) *state {
	result := b.ends[len(b.ends)-1].state
	for _, end := range slices.Backward(b.ends[:len(b.ends)-1]) {
		result = e.pickState(end.when, end.state, result)
	}
	return result
}

// added returns the counts of two frames together, with the flags given and time combined as given.
func (e *Encoding) added(x, y *state, flags *vector[Bool], time func(x, y duration) duration) *state {
	p, q := x.parts(), y.parts()
	return x.rebuilt(state{
		flags:   flags,
		written: addEach(p.written, q.written, e.Or),
		met:     addEach(p.met, q.met, e.Add),
		spent:   time(p.spent, q.spent),
	})
}

// joinStates gives a block the states that its two parts leave, each of which ran in a frame
// of its own. Where both set a flag, the second counts.
func (e *Encoding) joinStates(b *block, time func(x, y duration) duration) {
	join := func(x, y *state) *state {
		flags := e.overlay(x.parts().flags, y.parts().flags, y.parts().written)
		return e.added(x, y, flags, time)
	}
	var anyhow *state
	if b.when(normal) != solver.True {
		anyhow = join(e.finalState(b.a), e.finalState(b.b))
	}
	b.restate(func(end ending) *state {
		if end.class == normal {
			return join(b.a.ending(normal).state, b.b.ending(normal).state)
		}
		return anyhow
	})
}

// restate replaces the state of each of a block's endings. Their list may be shared.
func (b *block) restate(change func(ending) *state) {
	copied := false
	for i, end := range b.ends {
		changed := change(end)
		if changed == end.state {
			continue
		}
		if !copied {
			b.ends, copied = slices.Clone(b.ends), true
		}
		b.ends[i].state = changed
	}
}

// inFrame builds a block, if there is one, in a frame of its own.
func (e *Encoding) inFrame(build func() *block) *block {
	outer, before := e.frame, e.now
	counted := before.parts()
	e.frame.met = addEach(outer.met, counted.met, e.Add)
	e.frame.deadlines = e.advanced(outer.deadlines, counted.spent)
	e.now = before.rebuilt(state{flags: counted.flags})
	b := build()
	e.frame, e.now = outer, before
	if b != nil {
		b.restate(func(end ending) *state { return e.added(before, end.state, end.state.parts().flags, e.sumOf) })
	}
	return b
}
