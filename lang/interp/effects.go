package interp

import (
	"slices"

	"archlang/lang/model"
)

// lateCall is a call that its caller has given up on, and that has yet to land.
type lateCall struct {
	step *model.Step
	// env names its key and the `shared` variables of its block. locals are as they were when it was sent.
	env    []binding
	locals []Access
	// isMany says that more calls like it are pending than are listed: see Options.MostAlike.
	isMany bool

	// The rest is no part of a key.
	Position
	sent int // entry
}

func (c *lateCall) isLike(other *lateCall) bool {
	return c.step == other.step && slices.Equal(c.env, other.env) && slices.Equal(c.locals, other.locals)
}

// hasPendingWithKey reports whether an attempt of a call is yet to land, with the key that it has in a scope.
func (s *scope) hasPendingWithKey(call *model.Step) bool {
	i := find(s.env, slot(call.Flag.Index))
	if i < 0 {
		return false
	}
	hasKey := func(late lateCall) bool { return late.step == call && slices.Contains(late.env, s.env[i]) }
	return slices.ContainsFunc(s.line, func(t *thread) bool { return slices.ContainsFunc(t.pending, hasKey) })
}

// IsUnseenRepeat reports whether a turn is the landing of a call whose key is used, and that no ref can match.
func (m *Machine) IsUnseenRepeat(s *State, turn Turn) bool {
	call := &turn.thread.pending[turn.landing-1]
	if call.step.Flag == nil || call.isMany || m.layout.landingCounts[call.step] {
		return false
	}
	in := scope{layout: m.layout, state: s, line: m.lineTo(s, turn.thread), env: call.env}
	return in.isRaised(call.step.Flag)
}

// takeEffect has the service do what a call asks, unless its key is used or its block refuses.
// It returns the reply, which is what the call would set its `local`s to.
func (r *mover) takeEffect(in *scope, entry *Entry) (reply []Access) {
	s := entry.Step
	if s.Flag != nil && in.isRaised(s.Flag) {
		entry.Repeated = true
		return r.recalledReply(in, s)
	}
	writes, refusal := in.run(s.Does)
	if s.Does != nil {
		r.noteReads(in, s.Does.Reads, entry)
	}
	if refusal != "" {
		entry.Refusal = refusal
		return nil
	}
	entry.TookEffect = true
	for i, w := range writes {
		if w.Variable.IsLocal {
			reply = append(reply, w)
		} else {
			r.commit(in, writes[i:i+1], entry)
		}
	}
	if s.Flag != nil {
		in.store(slot(s.Flag.Index), 1)
		for _, w := range reply {
			in.store(r.layout.replies[s]+slot(slices.Index(s.Does.Writes, w.Variable)), w.Value)
		}
	}
	for _, effect := range s.Effects {
		if r.layout.isCell[effect.Index] {
			in.store(slot(effect.Index), 1)
		} else {
			r.raiseBelow(r.t, effect)
		}
	}
	return reply
}

// recalledReply returns the reply that the attempt which used a call's key has left with it.
func (r *mover) recalledReply(in *scope, call *model.Step) (reply []Access) {
	first, hasReply := r.layout.replies[call]
	if !hasReply {
		return nil
	}
	for i, v := range call.Does.Writes {
		if value := in.load(first + slot(i)); value != noReply {
			reply = append(reply, Access{v, in.read(v), value})
		}
	}
	return reply
}

// raiseBelow raises a flag in a thread, and in every branch that it has forked since it sent the call.
func (r *mover) raiseBelow(t *thread, effect *model.Flag) {
	t.set(effect, true)
	for i := range t.children {
		r.raiseBelow(r.edit(&t.children[i]), effect)
	}
}

// sendLate leaves a call pending. It goes to the outermost thread that has all that it needs, so
// that it makes no difference which of several like branches sent it.
func (r *mover) sendLate(s *model.Step) {
	call := lateCall{step: s, Position: r.t.Position, sent: r.t.last}
	if s.Does != nil {
		in := r.scope()
		call.locals = slices.DeleteFunc(in.accesses(s.Does.Reads), func(a Access) bool { return !a.Variable.IsLocal })
	}
	call.env = slices.DeleteFunc(r.capture([]*model.Step{s}), func(b binding) bool {
		v := r.layout.variableAt(b.slot)
		return b.depth == nowhere || v != nil && v.IsLocal
	})
	depth := 0
	for _, b := range call.env {
		depth = max(depth, int(b.depth))
	}
	if slices.ContainsFunc(s.Effects, func(f *model.Flag) bool { return !r.layout.isCell[f.Index] }) {
		depth = len(r.line) - 1 // only this branch, and what follows it, sees the effect
	}
	r.addPending(r.line[depth], call)
}

func (r *mover) addPending(holder *thread, call lateCall) {
	first, alike := -1, 0
	for i := len(holder.pending) - 1; i >= 0 && r.MostAlike > 0; i-- {
		if holder.pending[i].isLike(&call) {
			first, alike = i, alike+1
		}
	}
	if first < 0 || alike < r.MostAlike || !r.layout.isInLoop[call.step.Index] {
		holder.pending = append(holder.pending, call)
		return
	}
	holder.pending = slices.Clone(holder.pending)
	holder.pending[first].isMany, r.state.approximate = true, true
}

// land has a late call of the running thread arrive. One of many may leave many, or just those that are listed.
func (r *mover) land(i int, leavesMany bool) {
	call := r.t.pending[i]
	r.t.pending = slices.Clone(r.t.pending)
	if call.isMany {
		r.t.pending[i].isMany = leavesMany
	} else {
		r.t.pending = slices.Delete(r.t.pending, i, i+1)
	}
	in := scope{r.layout, r.state, r.line, call.env, call.locals}
	entry := Entry{Kind: Landed, Step: call.step, Result: model.Landed, Sent: call.sent, previous: call.sent}
	r.takeEffect(&in, &entry)
	if !r.Terse {
		entry.Position, entry.Asked, entry.Clocks = call.Position, r.state.asked, r.Entries[call.sent].Clocks
		entry.SentAsked = r.Entries[call.sent].Asked
	}
	r.log(&entry)
}

// LeavesMany reports whether the move is the landing of one of many like calls, which leaves as many.
func (m *Move) LeavesMany() bool { return m.leavesMany }
