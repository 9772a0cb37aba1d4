package encode

import (
	"slices"

	"archlang/lang/model"
	"archlang/solver"
)

// deadline is a `try within` whose body is being built. All deadlines around a step run at one
// pace, so how two of them stand to each other is settled when the inner one starts.
type deadline struct {
	stopper *model.Stopper
	length  int64
	// spent is the time that had passed under it when the innermost frame began.
	spent duration
	// givesWay says where some outer deadline has no more time left.
	givesWay Bool
	// shadowed says where an inner deadline is sure to elapse first.
	shadowed Bool
}

// deadlineOf returns the index of a stopper among the running deadlines, or -1.
func (e *Encoding) deadlineOf(stopper *model.Stopper) int {
	return slices.IndexFunc(e.frame.deadlines, func(d deadline) bool { return d.stopper == stopper })
}

// advanced returns the deadlines after some more time.
func (e *Encoding) advanced(deadlines []deadline, time duration) []deadline {
	if time == (duration{}) {
		return deadlines
	}
	later := slices.Clone(deadlines)
	for i := range later {
		later[i].spent = e.sumOf(later[i].spent, time)
	}
	return later
}

// spend counts an event against the deadlines around it.
func (e *Encoding) spend(what event, slow Bool) {
	if !e.frame.timed {
		return
	}
	time := e.sumOf(what.system, what.business)
	time.endless = e.Or(time.endless, slow)
	parts := e.now.parts()
	parts.spent = e.sumOf(parts.spent, time)
	e.now = e.now.rebuilt(parts)
}

// overruns says where a step that takes so long would use up all that some deadline has left.
func (e *Encoding) overruns(least Int) Bool {
	result := solver.False
	for _, d := range e.frame.deadlines {
		before := e.Add(d.spent.least, e.now.parts().spent.least)
		result = e.Or(result, e.AtLeast(e.Add(before, least), d.length))
	}
	return result
}

// canLastUntil says where a step can last until a deadline, with no other coming first. A
// stop that gives way needs no place here: the step can last until the outer deadline too.
func (e *Encoding) canLastUntil(stopper *model.Stopper, a attempt) (canLast, isFirst Bool) {
	d := e.frame.deadlines[e.deadlineOf(stopper)]
	end := e.sumOf(d.spent, e.now.parts().spent)
	end = e.sumOf(end, e.sumOf(a.whole.system, a.whole.business))
	end.endless = e.Or(end.endless, a.slow)
	return e.And(d.shadowed.Not(), e.canReach(end, d.length)), d.givesWay.Not()
}

// comesFirst says where a stopper is the deadline that has the least time left, at most.
func (e *Encoding) comesFirst(stopper *model.Stopper) Bool {
	at := e.deadlineOf(stopper)
	if at < 0 {
		return solver.False
	}
	result := e.frame.deadlines[at].givesWay.Not()
	for _, inner := range e.frame.deadlines[at+1:] {
		result = e.And(result, inner.givesWay)
	}
	return result
}

// underDeadline builds the body of a `try within`.
func (e *Encoding) underDeadline(try *model.Step) *block {
	return e.inFrame(func() *block {
		isInner := e.frame.timed
		e.startDeadline(try)
		firstLeaf := len(e.leaves)
		b := e.wrap(deadlineBlock, e.steps(try.Body()), try)
		b.on = stoppedBy(try.Stoppers[0])
		e.declareInTime(b, e.leaves[firstLeaf:])
		b.restate(func(end ending) *state {
			parts := end.state.parts()
			if isInner {
				parts.spent = e.spentUnder(try, parts.spent, end.class == b.on)
			} else {
				parts.spent = duration{}
			}
			return end.state.rebuilt(parts)
		})
		return b
	})
}

// declareInTime tells the solver that the steps of a body fit before its deadline, if they could take longer.
func (e *Encoding) declareInTime(body *block, leaves []*block) {
	for _, end := range body.ends {
		spent := end.state.parts().spent.least
		if _, most := e.Bounds(spent); most >= int64(body.step.After) && e.trial == nil {
			e.Lemma(spent, func() Bool { return e.Limit(e.timeInSteps(body, leaves), int64(body.step.After)-1) })
			return
		}
	}
}

// timeInSteps returns the least time that a run spends in the body of a `try within`, less its cleanups.
func (e *Encoding) timeInSteps(body *block, leaves []*block) Int {
	time := e.shortest(model.Total)
	withElapses := time.around
	time.ownBranch, time.sums = false, false
	time.around = func(b *block, c class, inner Int) Int {
		switch {
		case b.kind == cleanupBlock:
			return Int{}
		case b.step.Holds(body.step):
			return inner
		}
		return withElapses(b, c, inner)
	}
	time.inRound = func(b *block, c class, own Int) Int {
		r := b.round
		if r.copies == nil || c != b.on {
			return own
		}
		ofCopies := times(own, r.copies, e.Add, e.Choose)
		return e.Add(own, e.Choose(e.And(r.goesOn, r.inTime), ofCopies, Int{}))
	}
	return e.Choose(e.root.when(void), Int{}, summarizeAmong(e, time, class.isRun, leaves))
}

// startDeadline adds a deadline to a frame that has just begun.
func (e *Encoding) startDeadline(try *model.Step) {
	own := deadline{stopper: try.Stoppers[0], length: int64(try.After)}
	deadlines := slices.Clone(e.frame.deadlines)
	for i, outer := range deadlines {
		lead := outer.length - own.length
		own.givesWay = e.Or(own.givesWay, e.AtLeast(outer.spent.least, lead))
		deadlines[i].shadowed = e.Or(outer.shadowed, e.canReach(outer.spent, lead).Not())
	}
	e.frame.deadlines, e.frame.timed = append(deadlines, own), true
}

// spentUnder returns what the body of a `try within` counts as for the deadlines around it.
func (e *Encoding) spentUnder(try *model.Step, body duration, elapsed bool) duration {
	length := solver.Const(int64(try.After))
	if elapsed {
		return exactly(e.Max(length, body.least))
	}
	most := e.Choose(body.endless, length, e.Min(body.most, length))
	return duration{least: body.least, most: e.Max(most, body.least)}
}
