package loops

import (
	"math/big"
	"math/bits"
	"slices"

	"archlang/encode"
	"archlang/lang/model"
	"archlang/solver"
	"archlang/tuning"
)

// Loop acceleration lets a few rounds stand for very many, in one of two ways.
//
// First, one round *repeats*: it has a number, and stands for so many copies of itself.
// Every such run is real. If all the rounds from that one on are alike in what they add to
// each sum, and none changes the state, then every real run is one of these too, with its
// rounds moved. The solver proves that as it does a guess: the first round that differs
// would follow only rounds that are alike, and so be found.
//
// If rounds differ and it is a deadline that makes the loop long, a second encoding *skips*
// them: after a round, any amount of time may pass. That holds every real run, and others.
// What it cannot do no run can, and what the first encoding can do some run does. Where the
// two agree, the test is decided. Where they do not, the loop is unrolled round by round.

// planCopies picks a round by which the rounds have probably settled, and a number as wide as the test can need.
func (l *text) planCopies() {
	links, witnesses := 0, 0
	for _, c := range l.spec.Then {
		for _, link := range c.Links {
			links += min(1, l.refsHeld(link...))
		}
		if rounds, _ := l.witnessesOf(c); !c.Paired {
			witnesses = max(witnesses, rounds)
		}
	}
	growth, settles := l.growth()
	l.Repeated = l.changes + 1 + growth
	l.CanRepeat = settles && !l.SideBySide && links <= 1 // copies could complete two links of the chain
	l.CopyBits = bits.Len(uint(l.givenWitnesses() + l.roundsInTime() + witnesses))
}

// growth returns how many failures it takes for a retry's backoff to stop growing.
func (l *text) growth() (failures int, settles bool) {
	grows := func(c *model.Clause) bool { return c.Max == 0 && c.Factor != nil && c.Factor.Cmp(big.NewRat(1, 1)) > 0 }
	if !slices.ContainsFunc(l.Clauses, grows) {
		return 0, true
	}
	clause := l.Clauses[0]
	if len(l.Clauses) > 1 || clause.Longest == nil {
		return 0, false
	}
	const mostGrowth = 64
	for n := 1; n <= mostGrowth; n++ {
		if clause.Backoff(n) == *clause.Longest {
			return n, true
		}
	}
	return 0, false
}

// canSkip reports whether time that passes between its rounds can stand for rounds of the loop.
func (l loop) canSkip() bool {
	return l.IsUnderDeadline() && !l.SlowRollback && !l.SideBySide && tuning.Skips.IsOn()
}

// skipsAtOnce reports whether a loop's deadline is far off, and a skip needs no number. That is far cheaper than
// copies, which get their turn if it does not decide. It would not where rounds are counted.
func (d *Depth) skipsAtOnce(l loop) bool {
	countsRounds := func(c *model.Check) bool {
		rounds, isSum := l.witnessesOf(c)
		return isSum && c.Kind != model.TimeCheck && rounds > tuning.Acceleration.Value && !c.Paired
	}
	isCheap := l.canSkip() && l.onlyStretches() && !slices.ContainsFunc(d.spec.Then, countsRounds)
	return isCheap && l.hasFarDeadline() && !d.hasFewAttempts(l)
}

func (l loop) hasFarDeadline() bool { return l.roundsInTime() > 2*tuning.Acceleration.Value }

// isLong reports whether it is time to give a loop copies.
func (d *Depth) isLong(l loop) bool {
	canRepeat := !l.hasRepeated && !l.SideBySide && !l.holdsLandings
	if !canRepeat || l.acceleration != encode.NotAccelerated || d.hasFewAttempts(l) {
		return false
	}
	needsMany := func(c *model.Check) bool {
		rounds, _ := l.witnessesOf(c)
		return rounds > tuning.FewRounds.Value && !c.Paired
	}
	return l.outlasts() || l.adding > tuning.Acceleration.Value && slices.ContainsFunc(d.spec.Then, needsMany)
}

// hasFewAttempts reports whether a loop is a retry, and the runs that matter have few faults to give it.
func (d *Depth) hasFewAttempts(l loop) bool {
	return l.Kind == model.Retry && d.limit.faults < int64(tuning.FewRounds.Value)
}

// outlasts reports whether a loop goes on taking time, under a deadline that is many rounds away.
// One timed round says little, since a call that can be slow may use up all the time at once.
func (l loop) outlasts() bool {
	return l.timed > tuning.Acceleration.Value || l.timed > 2 && l.hasFarDeadline()
}

// stopSkipping unrolls all the rounds that fit before a loop's deadline, if those are not too many and
// many add to a sum. A skip stands for none of those, so it would save little, and its numbers are dear.
func (d *Depth) stopSkipping(l *loop) {
	rounds, isCapped := d.loose.roundsThatFit(*l)
	areFew := isCapped && rounds <= int64(tuning.RoundsToDeadline.Value)
	if l.acceleration == encode.Skips && l.adding > tuning.Acceleration.Value && areFew {
		l.acceleration, l.hasRepeated = encode.NotAccelerated, true
		l.rounds = max(l.rounds, int(rounds)+1)
	}
}

// isHopeless reports whether loops are about to be unrolled round by round, only to rule
// out a counterexample smaller than one that copies have found and no unrolling could reach.
func (d *Depth) isHopeless(next []loop) bool {
	const farRounds = 128
	isFar := func(l loop) bool { return l.hasRepeated && l.rounds > farRounds }
	return d.isBroken() && d.limit.steps > int64(tuning.Hopeless.Value) && slices.ContainsFunc(next, isFar)
}

// checkRepeats gives each loop whose rounds are not alike the next thing to try.
func (d *Depth) checkRepeats(loops []*loop) {
	for _, l := range d.unalike(loops, d.loose, d.limit) {
		l.acceleration = encode.NotAccelerated
		if l.outlasts() && l.canSkip() {
			l.acceleration, l.adding = encode.Skips, 1
		}
	}
}

// sample is a round that goes on, at or after the one that repeats.
type sample struct {
	// ran says where it is in a run, and repeatable where copies could stand for rounds like it.
	ran, repeatable solver.Bool
	sums            []solver.Int
}

// samples returns the rounds that a repeated one must stand for, in the runs within a limit.
//
// A run that gets to a round which differs may not end at this depth, so any start of a run
// counts. Only where there is no deadline can the later rounds be left out to make it end.
func (u Unrolled) samples(l loop, limit size) (samples []sample) {
	sized := limit.steps != noLimit
	ofTraces := sized && !l.IsTimed
	matters := u.IsReal()
	if ofTraces {
		matters = u.And(u.Ends(), u.within(limit))
	}
	faults, sums := u.FaultsByRound(l.Step), u.SumsByRound(l.Step, sized)
	for _, v := range u.Visits(l.Step) {
		rounds := v.Counted()
		for _, r := range rounds[min(l.Repeated, len(rounds)):] {
			leavesWork := solver.Truth(r.Registers())
			if ofTraces {
				leavesWork = r.RunsCleanup()
			}
			samples = append(samples, sample{
				ran:        u.All([]solver.Bool{r.Ran(), u.AtMost(faults[r].Own, limit.faults), matters}),
				repeatable: u.All([]solver.Bool{solver.Truth(l.CanRepeat), r.Settled, r.Balanced, leavesWork.Not()}),
				sums:       sums(r),
			})
		}
	}
	return samples
}

// unalike returns the loops with a round that copies cannot stand for, or that adds more to some sum than another.
func (d *Depth) unalike(loops []*loop, u Unrolled, limit size) []*loop {
	samples, someRan := make([][]sample, len(loops)), make([]solver.Bool, len(loops))
	for i, l := range loops {
		samples[i] = u.samples(*l, limit)
		for _, s := range samples[i] {
			someRan[i] = d.Or(someRan[i], s.ran)
		}
	}
	differs := map[*model.Step]solver.Bool{}
	d.Satisfiable(solver.True, someRan, func(i int, m *solver.Model) bool {
		differs[loops[i].Step] = d.differsFromFirst(samples[i], m)
		return true
	})
	return d.having(loops, solver.True, func(l loop) solver.Bool { return differs[l.Step] })
}

// differsFromFirst says where one of some rounds is not like the first that runs in a model.
func (d *Depth) differsFromFirst(samples []sample, m *solver.Model) solver.Bool {
	first := slices.IndexFunc(samples, func(s sample) bool { return m.Holds(s.ran) })
	sums := valuesOf(samples[first].sums, m)
	differs := make([]solver.Bool, len(samples))
	for i, s := range samples {
		differs[i] = d.And(s.ran, d.And(s.repeatable, d.haveValues(s.sums, sums)).Not())
	}
	return d.Any(differs)
}

func (d *Depth) skips() bool {
	return slices.ContainsFunc(d.loops, func(l loop) bool { return l.acceleration == encode.Skips })
}

func (d *Depth) replaceSkips(with encode.Acceleration) []loop {
	loops := slices.Clone(d.loops)
	for i := range loops {
		if loops[i].acceleration == encode.Skips {
			loops[i].acceleration = with
		}
	}
	return loops
}

// agrees reports whether the runs that skip rounds can do nothing that real runs cannot.
func (d *Depth) agrees() bool {
	if !d.agreesOn(d.verdictTerms) {
		return false
	}
	if d.isBroken() || len(d.open) > 0 || d.agreesOn(d.coverageTerms) {
		return true
	}
	if len(d.findTraps(d.loose, d.leaving())) == 0 {
		d.fallback = new(d.findings)
	}
	return false
}

// agreesOn asks of the loose encoding the terms that hold of no real run.
func (d *Depth) agreesOn(terms func(Unrolled) []solver.Bool) bool {
	unreal := terms(d.loose)
	d.Satisfiable(solver.True, terms(d.real), func(i int, _ *solver.Model) bool {
		unreal[i] = solver.False
		return true
	})
	return !slices.ContainsFunc(unreal, d.can)
}

// verdictTerms lists what a verdict depends on.
func (d *Depth) verdictTerms(u Unrolled) []solver.Bool {
	if d.isBroken() {
		return []solver.Bool{d.All([]solver.Bool{u.Traces, d.Any(u.Breaks), u.within(d.limit)})}
	}
	terms := []solver.Bool{u.Traces}
	for _, breaks := range u.Breaks {
		terms = append(terms, d.And(u.Traces, breaks))
	}
	for _, check := range d.spec.Then {
		if check.Sometimes {
			terms = append(terms, d.And(u.Traces, u.Holds(check)))
		}
	}
	if !d.spec.LoopsEnd {
		for _, l := range d.loops {
			terms = append(terms, u.circles(l))
		}
	}
	return terms
}

// coverageTerms says where a trace covers each outcome of the process.
func (d *Depth) coverageTerms(u Unrolled) []solver.Bool {
	terms := make([]solver.Bool, len(d.spec.Process.Outcomes))
	outcomes, taken := u.Outcomes(d.spec.Pinned().Covers)
	for i, outcome := range outcomes {
		terms[outcome] = d.And(u.Traces, taken[i])
	}
	return terms
}
