package encode

import (
	"math/bits"
	"slices"

	"archlang/lang/model"
	"archlang/solver"
)

// Leap is a way for a few rounds to stand for very many. Package verify says when that is right.
type Leap uint8

// The ways to leap.
const (
	NoLeap Leap = iota
	// Repeats lets one round be followed by any number of copies of itself. Each such run is real.
	Repeats
	// Skips lets any time pass after a round that took some. Not every such run is real.
	Skips
)

// Repeat is a round that is followed by copies of itself.
type Repeat struct {
	Loop *model.Unbounded
	// Round counts from 0.
	Round, Copies int
}

// canRepeat says where a round that goes on could be followed by any number like it, if there were time.
func (v *visit) canRepeat(r *round) Bool {
	if v.plan.Leap != Repeats {
		return solver.False
	}
	if v.inRepeated {
		return solver.False // copies of copies would be a product, which no solver here is good at
	}
	if v.plan.IsTimed && !v.plan.IsUnderDeadline() {
		return solver.False // in a cleanup, nothing bounds the copies that a deadline can tell
	}
	return v.All([]Bool{v.free, r.goesOn, v.equal(r.state, r.after), v.overruns(Int{}).Not()})
}

// isRepeated reports whether a round, counted from 0, is the one that can have copies.
func (v *visit) isRepeated(round int) bool {
	if v.plan.Leap != Repeats {
		return false
	}
	repeated, ok := v.plan.Repeated()
	return ok && round == repeated
}

// repeat gives a round that has just ended its number of copies, if it is the one to have any.
func (v *visit) repeat(r *round) {
	if !v.isRepeated(len(v.rounds)-1) || r.settled == solver.False {
		return
	}
	r.copies = v.number(v.plan.CopyBits())
	time := times(r.spent, r.copies, v.sumOf, v.pickDuration)
	// Copies that would overrun are no run. They are cut out by a condition on the whole trace,
	// which keeps the number a plain sum for the solver.
	r.inTime = v.overruns(time.least).Not()
	v.repeated = append(v.repeated, r)
	v.pass(time)
}

// number returns the bits of a free number, the lowest first.
func (e *Encoding) number(width int) []Bool {
	digits := make([]Bool, width)
	for i := range digits {
		digits[i] = e.Digit()
	}
	return digits
}

// times returns a value added to itself as often as a binary number says.
func times[T any](value T, number []Bool, add func(x, y T) T, pick func(Bool, T, T) T) T {
	var product, nothing T
	shares := make([]T, len(number))
	for i, bit := range number {
		if i > 0 {
			value = add(value, value)
		}
		shares[i] = pick(bit, value, nothing)
	}
	// Few sums of the highest digits can lead to a given total, where all those of the lowest can.
	for _, share := range slices.Backward(shares) {
		product = add(product, share)
	}
	return product
}

// pass counts time between two rounds against the deadlines.
func (v *visit) pass(time duration) {
	v.spend(event{business: time}, solver.False)
	v.spent = v.sumOf(v.spent, time)
}

func (f *folder[T]) foldRound(b *block, inner folded[T]) folded[T] {
	if b.round.copies == nil || !f.sums || inner.values == nil {
		return folded[T]{b, inner.values}
	}
	return byEnding(b, func(c class) T {
		value, _ := inner.in(c)
		if c != b.on {
			return value
		}
		return f.sequence(value, times(value, b.round.copies, f.sequence, f.pick))
	})
}

// mirrorRound gives the rollback of a round as many copies as the round has.
func (e *Encoding) mirrorRound(b *block, saga *model.Step) *block {
	before := e.now.parts()
	undo := e.mirror(b.a, saga)
	r := b.round
	if r.copies == nil {
		return undo
	}
	end := undo.ending(normal)
	after := end.state.parts()
	changesNothing := after.flags == before.flags && after.met == before.met && !r.visit.plan.SlowRollback

	undo = e.wrap(roundBlock, undo, b.step)
	undo.round = &round{copies: r.copies, settled: e.And(end.when, solver.Truth(changesNothing))}
	r.undone = append(r.undone, undo)
	return undo
}

// IsReal says where each round that has copies may have them, and is all in the trace.
func (e *Encoding) IsReal() Bool {
	terms := make([]Bool, len(e.repeated))
	for i, r := range e.repeated {
		allowed := e.All([]Bool{r.settled, r.balanced, r.inTime, e.kept(r.parts[len(r.parts)-1])})
		for _, undo := range r.undone {
			isAlike := e.And(undo.round.settled, e.kept(undo))
			allowed = e.And(allowed, e.Or(e.reached(undo).Not(), isAlike))
		}
		terms[i] = e.Or(e.Any(r.copies).Not(), allowed)
	}
	return e.All(terms)
}

// skip builds a stand-in for the rounds that may follow one that took time. They add to the least
// time whatever still fits, and to the most time and the clocks whatever the deadlines allow.
func (v *visit) skip(r *round) *block {
	var amount Int
	if !v.plan.StopsFreely || v.plan.Overruns { // else a stop that it would force can be chosen
		for i, bit := range v.number(bits.Len64(uint64(v.plan.Deadline))) {
			amount = v.Add(amount, v.Choose(bit, solver.Const(1<<i), Int{}))
		}
	}
	fits := v.Or(solver.Truth(v.plan.Overruns), v.overruns(amount).Not())
	skips := v.All([]Bool{v.canReach(r.spent, 1), fits, v.Var()})
	amount = v.Choose(skips, amount, Int{})
	v.pass(duration{least: amount, most: amount, endless: skips})

	what := event{business: duration{endless: skips}}
	if v.plan.TakesSystemTime() {
		what.system = what.business
	}
	return v.happen(v.step, model.Succeeds, what, normal)
}

// Sample is a round that goes on, at or after the one that repeats.
type Sample struct {
	// Ran says where it is in a run, and Repeatable where copies could stand for rounds like it.
	Ran, Repeatable Bool
	// Sums holds all that it adds to the sums that the test or a deadline can tell.
	Sums []Int
}

// Samples returns the rounds that a repeated one must stand for, in the runs within a limit.
//
// A run that gets to a round which differs may not end at this depth, so any start of a run
// counts. Only where there is no deadline can the later rounds be left out to make it end.
func (e *Encoding) Samples(loop *model.Step, limit Size) (samples []Sample) {
	plan, sized := e.depth[loop], limit.Steps != NoLimit
	ofTraces := sized && !plan.IsTimed
	matters := e.IsReal()
	if ofTraces {
		matters = e.And(e.Ends(), e.Within(limit))
	}
	index, canRepeat := plan.Repeated()
	faults, sums := e.countByRound(loop, isFault), e.sumsByRound(loop, sized)
	for _, v := range e.visits[loop] {
		rounds := v.counted()
		for _, r := range rounds[min(index, len(rounds)):] {
			leavesWork := solver.Truth(r.parts[0].registers)
			if ofTraces {
				leavesWork = e.reachesAny(r.cleanups)
			}
			samples = append(samples, Sample{
				Ran:        e.All([]Bool{r.ran(), e.AtMost(faults[r].own, limit.Faults), matters}),
				Repeatable: e.All([]Bool{solver.Truth(canRepeat), r.settled, r.balanced, leavesWork.Not()}),
				Sums:       sums(r),
			})
		}
	}
	return samples
}

func (e *Encoding) reachesAny(blocks []*block) Bool {
	result := solver.False
	for _, b := range blocks {
		result = e.Or(result, e.reached(b))
	}
	return result
}

// sumsByRound returns a function that lists what a round adds to each sum that matters.
func (e *Encoding) sumsByRound(loop *model.Step, sized bool) func(*round) []Int {
	var counts []map[*round]share[Int]
	var clocks []map[*round]share[reading]
	if sized {
		counts = append(counts, e.countByRound(loop, isFault), e.countByRound(loop, isStep))
	}
	for _, c := range slices.Concat(e.spec.Given, e.spec.Then) {
		if c.Kind == model.CountCheck {
			counts = append(counts, e.matchesByRound(loop, c.Ref))
		}
		if c.Kind == model.FaultsCheck {
			counts = append(counts, e.countByRound(loop, isFault))
		}
		if c.Kind == model.TimeCheck {
			counts = append(counts, byRound(e, loop, e.shortest(c.Clock), e.leavesIn(loop)))
			clocks = append(clocks, byRound(e, loop, e.longest(c.Clock), e.leavesIn(loop)))
		}
	}
	return func(r *round) (sums []Int) {
		for _, count := range counts {
			sums = append(sums, count[r].own)
		}
		times := []duration{r.spent}
		for _, clock := range clocks {
			most := clock[r].own
			times = append(times, most.clock, most.total, most.cleanups)
		}
		for _, time := range times {
			sums = append(sums, time.least, time.most, e.Count(time.endless))
		}
		return sums
	}
}

// balanceRounds notes where each round that may be repeated leaves every `paired` check as it found it.
func (e *Encoding) balanceRounds(loop *model.Step) {
	var rounds []*round
	for _, v := range e.visits[loop] {
		rounds = append(rounds, v.counted()...)
	}
	for _, r := range rounds {
		r.balanced = solver.True
	}
	for _, c := range e.spec.Then {
		if !c.Paired {
			continue
		}
		pairing := e.pairing(e.matcher(c.Ref), e.matcher(c.Other), false)
		debts := byRound(e, loop, pairing, e.leavesOf(c.Ref, c.Other))
		for _, r := range rounds {
			net := debts[r].own.net
			r.balanced = e.All([]Bool{r.balanced, e.AtMost(net, 0), e.AtLeast(net, 0)})
		}
	}
}

// readRepeat notes the copies of a round of a loop that repeats, once its last part has been read.
func (r *reader) readRepeat(part *block) {
	round := part.round
	if round.visit == nil { // a rollback has the copies of its round
		return
	}
	plan := round.visit.plan
	if plan.Leap != Repeats || part != round.parts[len(round.parts)-1] || !r.model.Holds(round.goesOn) {
		return
	}
	repeat := Repeat{Loop: plan.Unbounded, Round: slices.Index(round.visit.rounds, round)}
	for i, bit := range round.copies {
		if r.model.Holds(bit) {
			repeat.Copies |= 1 << i
		}
	}
	r.witness.Repeats = append(r.witness.Repeats, repeat)
}
