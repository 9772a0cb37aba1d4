package interp

import (
	"slices"

	"archlang/lang/model"
)

// cleanup is something that is to run later: a compensation that is registered, a
// rollback or a `finally` that is due, or those that came from the branches of a fork.
type cleanup struct {
	// step is the compensated step, the saga, the try or the fork.
	step *model.Step
	// env names the cells that a compensation or a `finally` uses, which may be out of scope by then.
	env []binding
	// registered is what the saga has to roll back.
	registered []cleanup
	// branches is set for a fork, and only then.
	branches [][]cleanup
	// copies is set if registered is what a round and so many copies of it each registered.
	copies *copies
	// bundle, if set, holds the cleanups that this one stands for.
	bundle *bundle
}

func appendBranches(list []cleanup, fork *model.Step, branches [][]cleanup) []cleanup {
	if !slices.ContainsFunc(branches, func(branch []cleanup) bool { return len(branch) > 0 }) {
		return list
	}
	return append(list, cleanup{step: fork, branches: branches})
}

// stepsOf returns the steps of cleanups, branch after branch.
func stepsOf(cleanups []cleanup) (steps []*model.Step) {
	for _, c := range cleanups {
		if c.bundle != nil {
			steps = append(steps, stepsOf(c.bundle.list)...)
		} else if c.copies != nil {
			steps = append(steps, stepsOf(c.registered)...)
		} else if c.branches == nil {
			steps = append(steps, c.step)
		}
		for _, branch := range c.branches {
			steps = append(steps, stepsOf(branch)...)
		}
	}
	return steps
}

func (r *mover) register(s *model.Step) {
	r.addRegistered(cleanup{step: s, env: r.capture([]*model.Step{s.Unwind})})
}

func (r *mover) addRegistered(more ...cleanup) {
	if r.SkipsRepeatedUndo {
		known := stepsOf(r.t.registered)
		if !slices.ContainsFunc(stepsOf(more), func(s *model.Step) bool { return !slices.Contains(known, s) }) {
			return
		}
	}
	if r.Bundles {
		r.t.registered = appendBundled(r.t.registered, more)
	} else {
		r.t.registered = append(r.t.registered, more...)
	}
}

// shield starts cleanups, which no deadline around them can stop.
func (r *mover) shield() {
	r.t.time = span{outer: new(r.t.time), isCleanup: true}
	r.push(frame{kind: inCleanup})
}

// holdEnd keeps the way in which a step has ended until some cleanups have run.
func (r *mover) holdEnd(s *model.Step) {
	r.push(frame{kind: holdingEnd, step: s, end: r.t.end})
	r.t.end = exit{}
}

// releaseEnd goes on with the end that was held, unless the cleanups replace it.
func (r *mover) releaseEnd(cleanups exit) {
	if cleanups.how == normally {
		cleanups = r.t.top.end
	}
	r.leave(cleanups)
}

func (r *mover) saga(s *model.Step) {
	r.push(frame{kind: inSagaBody, step: s, cleanups: r.t.registered})
	r.t.registered = nil
	r.body(s.Body())
}

func (r *mover) endSagaBody(end exit) {
	r.notePass(end)
	f, own := r.t.top, r.t.registered
	r.t.registered = f.cleanups
	if f.edition != r.state.edition {
		r.t.registered = slices.Clip(f.cleanups)
	}
	r.leave(end)
	switch {
	case end.how == stopped:
		r.t.due = append(r.t.due, cleanup{step: f.step, registered: own})
	case end.how == failed:
		r.holdEnd(f.step)
		r.shield()
		r.rollBack(f.step, own)
	case r.layout.isInSaga[f.step]:
		r.addRegistered(own...)
	}
}

// The value of frame.n in a rollback.
const (
	partOfRollback = iota
	wholeRollback
)

func (r *mover) rollBack(saga *model.Step, registered []cleanup) {
	r.took(saga, model.RollsBack, "")
	r.t.Rollback = true
	r.push(frame{kind: inRollback, step: saga, cleanups: registered, n: wholeRollback})
}

// nextCompensation runs compensations as a mirror image of the steps that registered them.
func (r *mover) nextCompensation(end exit) {
	f := r.top()
	f.cleanups = unbundled(f.cleanups)
	saga, left := f.step, len(f.cleanups)
	if end.how == failed && saga.BestEffort {
		r.record(Entry{Kind: Dropped, Step: saga})
		end = exit{}
	}
	if end.how == failed && left > 0 {
		skipped := stepsOf(f.cleanups[left-1:])
		next := skipped[len(skipped)-1].Unwind
		r.record(Entry{Kind: Skipped, Step: next, Answer: model.Answer{Way: model.CompensationStart}})
	}
	if end.how != normally || left == 0 {
		r.t.Rollback = f.n != wholeRollback // no saga is inside a cleanup, so no rollback is either
		r.leave(end)
		return
	}
	c := f.cleanups[left-1]
	f.cleanups = f.cleanups[:left-1]
	switch {
	case c.copies != nil:
		r.undoCopies(saga, c)
	case c.branches != nil:
		r.fork(inCleanupFork, c.step, len(c.branches), func(i int) {
			r.push(frame{kind: inRollback, step: saga, cleanups: c.branches[i]})
		})
	default:
		r.recall(c.env)
		r.took(c.step.Unwind, model.CompensationStart, "")
		r.body([]*model.Step{c.step.Unwind})
	}
}

// recall puts the cells of a cleanup in scope for as long as it runs.
func (r *mover) recall(env []binding) {
	if len(env) > 0 {
		r.push(frame{kind: inCompensation, height: len(r.t.env)})
		r.t.env = slices.Concat(r.t.env, env)
	}
}

// nextDue runs every cleanup that a stop made due, and ends with the last failure.
func (r *mover) nextDue(end exit) {
	f := r.top()
	if end.how >= failed {
		f.end = end
	}
	if end.isFinal() || len(f.cleanups) == 0 {
		r.leave(f.end)
		return
	}
	c := f.cleanups[0]
	f.cleanups = f.cleanups[1:]
	switch {
	case c.branches != nil:
		r.fork(inCleanupFork, c.step, len(c.branches), func(i int) {
			r.push(frame{kind: inDue, cleanups: c.branches[i]})
		})
	case c.step.Kind == model.Saga:
		r.rollBack(c.step, c.registered)
	default:
		r.recall(c.env)
		r.finally(c.step)
	}
}
