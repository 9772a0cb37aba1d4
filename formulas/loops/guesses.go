package loops

import (
	"slices"

	"archlang/encode"
	"archlang/lang/model"
	"archlang/solver"
	"archlang/tuning"
)

// This file says how deep each loop must go. Each question is
// put of all the loops at once, since one run often answers it for many.

// wanted returns the loops as they should next be unrolled, or nil if all have been unrolled enough.
func (d *Depth) wanted() []loop {
	next := slices.Clone(d.loops)
	var inDoubt []*loop
	for i, l := range next {
		if d.loose.Stuck(l.Step) != solver.False {
			inDoubt = append(inDoubt, &next[i])
		}
	}
	isClosed := func(l loop) bool { return !slices.Contains(d.open, l.Step) }
	if !d.spec.LoopsEnd {
		open := d.having(those(inDoubt, isClosed), solver.True, d.real.circles)
		d.open = append(d.open, stepsOf(open)...)
	}
	if !d.isBroken() {
		inDoubt = those(inDoubt, isClosed)
	}
	outrun := d.outrun(inDoubt)
	d.guessAgain(those(outrun, func(l loop) bool { return l.rounds >= d.enough(l) }))
	for _, l := range outrun {
		if enough := d.enough(*l); l.rounds < enough {
			l.rounds = min(enough, 2*l.rounds+1)
		}
	}
	if slices.Equal(next, d.loops) {
		return nil
	}
	return next
}

// outrun returns the loops whose rounds may not be enough, and that a run which matters can use up.
func (d *Depth) outrun(loops []*loop) []*loop {
	for _, l := range loops {
		d.countStates(*l)
	}
	mayBeShort := those(loops, d.mayBeShort)
	outrun := d.having(mayBeShort, solver.True, func(l loop) solver.Bool {
		if l.acceleration == encode.Skips && d.limit.faults == noLimit { // it skips because its rounds went on and on
			return solver.True
		}
		if d.keepsWayOut { // a run may leave a loop with any number of faults
			return d.loose.Stuck(l.Step)
		}
		return d.loose.outruns(l, d.limit)
	})
	return outrun
}

// mayBeShort reports whether the text alone does not show a loop's depth to be enough.
func (d *Depth) mayBeShort(l loop) bool {
	restsOnGuess := l.IsTimed || l.acceleration != encode.NotAccelerated
	return l.rounds < d.enough(l) || restsOnGuess || slices.ContainsFunc(d.spec.Then, l.lacksWitnesses)
}

// lacksWitnesses reports whether a check limits a sum that could need more rounds than a loop has.
func (l loop) lacksWitnesses(c *model.Check) bool {
	most, isSum := l.witnesses(c)
	return isSum && l.rounds < l.roomFor(most)
}

// guessAgain puts the guesses of some loops to the solver, and doubles those that are wrong.
func (d *Depth) guessAgain(loops []*loop) {
	guessing := those(loops, func(l loop) bool { return l.acceleration != encode.Repeats })
	d.checkRepeats(those(loops, func(l loop) bool { return l.acceleration == encode.Repeats }))
	mayBeMore := those(guessing, func(l loop) bool {
		return l.acceleration == encode.NotAccelerated && !l.fillsDeadlines()
	})
	for _, l := range d.having(mayBeMore, solver.True, d.timedRounds) {
		l.timed *= 2
	}
	unproved := slices.Clone(guessing)
	for _, c := range d.spec.Then {
		addingMore := d.addingMore(unproved, c)
		for _, l := range addingMore {
			l.adding *= 2
			d.stopSkipping(l)
		}
		unproved = slices.DeleteFunc(unproved, func(l *loop) bool { return slices.Contains(addingMore, l) })
	}
	for _, l := range those(guessing, d.isLong) {
		l.acceleration, l.hasRepeated = encode.Repeats, true
		l.rounds = d.enough(*l)
	}
}

// fillsDeadlines reports whether a loop whose every round counts as timed, for the sake of its rollback,
// keeps enough of them. Once a sum of time has as many rounds as fit and one more, it is past every deadline.
func (l loop) fillsDeadlines() bool {
	const sums = 4 // the least time and the most, of the rounds and of their rollback
	return l.SlowRollback && l.timed > sums*(l.roundsInTime()+1)
}

// onlyStretches reports whether the least time that a loop takes can be left out of account.
//
// That time only ever forces a stop. If the stop is free anyway, a run with less time can choose
// it, so long as the most time is kept: and after one slow call, that has no limit.
// A loop that adds to a sum in several rounds keeps both, which is how it finds that its deadline bounds its sum.
func (l loop) onlyStretches() bool {
	addsOnce := l.adding <= 2 // as the retry of an `idempotent` call does
	return tuning.Stretches.IsOn() && l.StopsFreely && !l.Overruns && addsOnce
}

// timedRounds says where a loop has as many timed rounds as its guess.
func (d *Depth) timedRounds(l loop) solver.Bool {
	if l.onlyStretches() {
		return d.loose.hasRounds(l, l.timed, stretches)
	}
	return d.loose.hasRounds(l, l.timed, isTimed)
}

// addingMore returns the loops of which a check may need more adding rounds than the guess.
func (d *Depth) addingMore(loops []*loop, c *model.Check) []*loop {
	loops = those(loops, func(l loop) bool { return l.lacksWitnesses(c) })
	if len(loops) == 0 {
		return nil
	}
	u := d.loose
	judgesEndlessRuns := d.keepsWayOut && !d.spec.LoopsEnd && slices.Contains(d.spec.Irreparable(), c)
	if judgesEndlessRuns {
		outruns := func(l loop) solver.Bool { return u.outruns(l, d.limit) }
		return d.having(loops, solver.True, outruns)
	}
	matters := d.loose.Traces
	if d.isBroken() {
		matters = d.And(matters, u.within(d.limit))
	}
	capped, at := d.capped(loops, c, matters)
	return d.having(loops, matters, func(l loop) solver.Bool {
		if slices.Contains(stepsOf(capped), l.Step) {
			return u.hasRounds(l, l.adding, u.exceeds(l, c, at))
		}
		return u.hasRounds(l, l.adding, u.addsTo(l, c))
	})
}

// witnesses is witnessesOf, but for the time that skipped rounds stand for.
// That is as much as the deadline allows, to which cleanups would add.
func (l loop) witnesses(c *model.Check) (rounds int, isSum bool) {
	if l.acceleration == encode.Skips && c.Kind == model.TimeCheck && !l.slowCleanup {
		return 0, false
	}
	return l.witnessesOf(c)
}

// roomFor returns the rounds that hold every trace that keeps so many for a check.
func (l loop) roomFor(witnesses int) int {
	timed := l.timed - 1
	if l.acceleration == encode.Skips {
		timed = 1 // the last of them, after which the rest are skipped
	}
	return l.holding(witnesses + l.givenWitnesses() + timed)
}

// enough returns how many rounds a loop needs, if its guesses are right.
func (d *Depth) enough(l loop) int {
	kept := 1 // for an outcome to cover, or for what an inner loop must keep
	for _, c := range d.spec.Then {
		rounds, isSum := l.witnesses(c)
		switch {
		case isSum && c.Paired:
			// Once the cycles that add no debt are left out, any n rounds in a row end one that does. Those
			// ends are kept, and the round in which the debt peaks, which may come before the last of them.
			rounds = l.adding + 1
		case isSum:
			rounds = min(rounds, l.adding)
		}
		kept = max(kept, rounds)
	}
	rounds := l.roomFor(kept)
	if l.acceleration == encode.Repeats {
		const mostOrderWitnesses = 2 // which a check on order needs as they are
		rounds = l.Repeated + 1 + l.holding(mostOrderWitnesses)
	}
	if d.keepsWayOut {
		rounds += l.holding(0) - 1 // the way out, from the last state to be reached
	}
	return min(rounds, manyRounds)
}
