package interp

import "slices"

// forgetAtRest is forget for a thread that has come to rest. What a cleanup's thread needs is not worked out.
func (r *mover) forgetAtRest() {
	t, live := r.t, r.keys.live
	if t.at == forked || t.at == unstarted || len(t.env)+len(t.cells)+len(t.flags)+len(t.written) == 0 {
		return
	}
	switch {
	case t.at == ended && len(t.path) == 0:
		r.forget(nil)
	case t.at == ended, t.top.kind == inNotice:
		r.forget(live.after[r.line[len(r.line)-2].step.Index])
	case t.top.kind == inSequence:
		r.forget(live.before[t.step.Index])
	default:
		r.forget(live.during[t.top.step.Index])
	}
}

// forget drops the flags and cells that nothing can read, and numbers the other cells in the order
// in which they are met. So states that differ in no more than that get one key.
func (r *mover) forget(live bits) {
	t := r.t
	keepsAll := t.time.isInCleanup()
	if !keepsAll {
		flags := live.union(r.keys.live.always)
		t.flags, t.written = t.flags.intersection(flags), t.written.intersection(flags)
	}
	if len(t.env)+len(t.cells) == 0 {
		return
	}
	if len(t.pending) > 0 {
		r.forgetLoneKeys()
	}
	depth := int32(len(t.path))
	places := slices.Grow(r.keys.places[:0], len(t.cells))[:len(t.cells)] // one more than each cell's new index
	clear(places)
	cells := r.keys.cells[:0]
	keep := func(b binding) binding {
		if b.depth != depth {
			return b
		}
		if places[b.index] == 0 {
			cells = append(cells, t.cells[b.index])
			places[b.index] = int32(len(cells))
		}
		b.index = places[b.index] - 1
		return b
	}
	t.rebindKept(keep)
	t.top = r.rebindFrames(t.top, keep)
	t.env, _ = rebind(t.env, func(b binding) binding {
		isKept := b.depth != depth || places[b.index] > 0
		if isKept || keepsAll || live.has(int(b.slot)) {
			return keep(b)
		}
		return binding{slot: b.slot, depth: nowhere}
	})
	t.cells = append(t.cells[:0], cells...)
	r.keys.places, r.keys.cells = places, cells
}

// forgetLoneKeys takes an unused key from a late call once nothing else can use it. The calls
// that the rounds of a loop leave pending are then alike, so they can be counted as many.
func (r *mover) forgetLoneKeys() {
	t := r.t
	for i := 0; i < len(t.pending); i++ {
		call := t.pending[i]
		key := -1
		if call.step.Flag != nil && call.step.Does == nil && r.layout.isInLoop[call.step.Index] {
			key = find(call.env, slot(call.step.Flag.Index))
		}
		if key < 0 || call.isMany || !r.isLoneAndUnused(call.env[key]) {
			continue
		}
		call.env = slices.Delete(slices.Clone(call.env), key, key+1)
		later := t.pending[i+1:]
		t.pending = slices.Clone(t.pending[:i])
		r.addPending(t, call)
		i, t.pending = len(t.pending)-1, append(t.pending, later...)
	}
}

// isLoneAndUnused reports whether a cell of the running thread holds nothing, and has but one binding.
func (r *mover) isLoneAndUnused(cell binding) bool {
	t := r.t
	if int(cell.depth) != len(t.path) || t.cells[cell.index] != 0 || slices.Contains(t.env, cell) {
		return false
	}
	holders := 0
	count := func(b binding) binding {
		holders += choose(b == cell, 1, 0)
		return b
	}
	t.rebindKept(count)
	r.rebindFrames(t.top, count)
	return holders == 1
}

func (r *mover) rebindFrames(f *frame, to func(binding) binding) *frame {
	if f == nil {
		return nil
	}
	below := r.rebindFrames(f.below, to)
	cleanups, changed := rebindCleanups(f.cleanups, to)
	if !changed && below == f.below {
		return f
	}
	rebound := *f
	rebound.below, rebound.cleanups, rebound.edition = below, slices.Clip(cleanups), 0
	return &rebound
}

func (s *span) isInCleanup() bool {
	for ; s != nil; s = s.outer {
		if s.isCleanup {
			return true
		}
	}
	return false
}
