package interp

import (
	"fmt"
	"slices"

	"archlang/lang/model"
)

// A run can be too long to go through round by round. Then one round stands for many: its
// entries count once for each copy, and the clocks move on as far. That is a run only if
// the round leaves the state as it found it, and the last copy still ends in time.

// Repeater says how many copies follow a round that has just led to another. Rounds count
// from 0, without their copies. The loop's description may be nil if there are none.
type Repeater func(loop *model.Step, round int) (copies int, described *model.Unbounded)

// copies is so many more rounds of a loop like one that has run.
type copies struct {
	count int
	loop  *model.Unbounded
}

// roundStart is what a thread was when a round began.
type roundStart struct {
	time                span
	counters            []int
	raised              bits
	registered, entries int
	// copies is set for the rollback of a round that has some.
	copies *copies
}

func (r *mover) startRound() *roundStart {
	if r.Repeats == nil {
		return nil
	}
	t := r.t
	return &roundStart{t.time, slices.Clone(t.counters), r.raised(), len(t.registered), len(r.Entries), nil}
}

// raised returns the flags that the thread sees raised, in cells too.
func (r *mover) raised() bits {
	raised, in := r.t.flags, r.scope()
	for _, b := range r.t.env {
		if int(b.slot) < len(r.layout.isCell) {
			raised = raised.with(int(b.slot), in.load(b.slot) != 0)
		}
	}
	return raised
}

// repeat has a round that has led to another be followed by its copies, and counts them.
func (r *mover) repeat(f *frame) int {
	if r.Repeats == nil {
		return 0
	}
	count, described := r.Repeats(f.step, f.n)
	if count == 0 {
		return 0
	}
	more, before := &copies{count, described}, f.start.registered
	if own := r.t.registered[before:]; len(own) > 0 {
		all := cleanup{step: f.step, registered: slices.Clone(own), copies: more}
		r.t.registered = append(r.t.registered[:before], all)
	}
	r.copy(more, f.start)
	f.copied += count
	return count
}

// undoCopies rolls back what a round and its copies registered.
func (r *mover) undoCopies(saga *model.Step, c cleanup) {
	start := r.startRound()
	start.copies = c.copies
	r.push(frame{kind: inCopies, step: c.step, start: start})
	r.push(frame{kind: inRollback, step: saga, cleanups: c.registered})
}

func (r *mover) endCopies(end exit) {
	f := r.t.top
	if end.how != normally {
		r.err = fmt.Errorf("%w: the rollback of a repeated round of `%s` does not end", ErrNotAllowed, f.step.Head())
		return
	}
	r.copy(f.start.copies, f.start)
	r.leave(end)
}

// copy has all that has happened since a start happen so many times more. It is an error if that is no run.
func (r *mover) copy(more *copies, start *roundStart) {
	loop := more.loop.Step
	r.t.time.repeat(start.time, more.count)
	if !r.isAsAt(start, more.loop) || r.t.time.isOverdue() {
		r.err = fmt.Errorf("%w: a round of `%s` cannot be repeated %d times", ErrNotAllowed, loop.Head(), more.count)
		return
	}
	copied := Entry{Kind: Copied, Step: loop, Answer: model.Answer{Rounds: more.count}, From: start.entries}
	for i := range r.Entries[start.entries:] {
		e := &r.Entries[start.entries+i]
		if e.IsStep() {
			copied.StepsCopied += e.Times() * more.count
		}
		e.copies = e.Times()*(1+more.count) - 1
	}
	r.record(copied)
}

// isAsAt reports whether all that steers a loop is as it was at the start of a round.
func (r *mover) isAsAt(start *roundStart, loop *model.Unbounded) bool {
	raised := r.raised()
	flagMoved := func(f *model.Flag) bool { return raised.has(f.Index) != start.raised.has(f.Index) }
	pinMoved := func(pin *model.Pin) bool { return r.t.counters[pin.Counter] != start.counters[pin.Counter] }
	return !slices.ContainsFunc(loop.Reads, flagMoved) && !slices.ContainsFunc(loop.Pins, pinMoved)
}

// repeat lets the time since an earlier state of the span pass so many times more.
func (s *span) repeat(before span, copies int) {
	again := func(now, then model.Duration) model.Duration {
		if now-then > Unbounded/model.Duration(copies) {
			return Unbounded
		}
		return sum(now, (now-then)*model.Duration(copies))
	}
	reading := func(now, then Reading) Reading {
		return Reading{again(now.Least, then.Least), again(now.Most, then.Most)}
	}
	for clock := range s.clocks {
		s.clocks[clock] = reading(s.clocks[clock], before.clocks[clock])
	}
	s.spent = reading(s.spent, before.spent)
	s.inCleanups = again(s.inCleanups, before.inCleanups)
}

// Times returns how often the entry happens: more than once if its round has copies.
func (e *Entry) Times() int { return 1 + e.copies }

// Number returns the number of an event among the steps of the trace, in its round's first copy.
func (t *Trace) Number(event int) (number int) {
	for _, e := range t.Story {
		number += e.StepsCopied
		if e.IsStep() {
			number++
		}
		if e == t.Events[event] {
			break
		}
	}
	return number
}
