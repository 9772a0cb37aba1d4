package encode

import (
	"slices"

	"archlang/lang/model"
	"archlang/solver"
)

// These measure the rounds of a loop without a bound, for package loops.

// Visits returns the runs of a loop.
func (e *Encoding) Visits(loop *model.Step) []*Visit { return e.visits[loop] }

// Stuck says where a run uses up the rounds of a loop, and would go on.
func (e *Encoding) Stuck(loop *model.Step) Bool {
	terms := make([]Bool, len(e.visits[loop]))
	for i, v := range e.visits[loop] {
		terms[i] = v.IsStuck()
	}
	return e.Any(terms)
}

// IsStuck says where a run uses up the rounds of this visit.
func (v *Visit) IsStuck() Bool {
	if v.stuck == nil {
		return solver.False
	}
	return v.reached(v.stuck)
}

// Starts says where a run gets to the round.
func (r *Round) Starts() Bool { return r.visit.reached(r.head) }

// Least is the least time that the round takes under a deadline, if it goes on.
func (r *Round) Least() Int { return r.spent.least }

// Registers reports whether the round can register a compensation.
func (r *Round) Registers() bool { return r.parts[0].registers }

// RunsCleanup says where a cleanup that the round leaves is run after the loop.
func (r *Round) RunsCleanup() (runs Bool) {
	for _, b := range r.cleanups {
		runs = r.visit.Or(runs, r.visit.reached(b))
	}
	return runs
}

// Share is what a round comes to: in the loop, given that it goes on, and in the cleanups that it leaves.
type Share[T any] struct{ Own, Later T }

// byRound folds an algebra over each counted round of a loop. Its cleanups count as if they ran side by side.
func byRound[T any](e *Encoding, loop *model.Step, a algebra[T], leaves []*block) map[*Round]Share[T] {
	e.focus(leaves)
	f := folder[T]{Encoding: e, algebra: a}
	shares := map[*Round]Share[T]{}
	for _, v := range e.visits[loop] {
		for _, r := range v.Counted() {
			var s Share[T]
			for _, part := range r.parts {
				value, _ := f.among(f.fold(part.a), func(c class) bool { return c == part.on || loop.SideBySide })
				s.Own = a.sequence(s.Own, value)
			}
			for _, cleanup := range r.cleanups {
				var nothing T
				value, _ := f.among(f.fold(cleanup), func(class) bool { return true })
				s.Later = a.parallel(s.Later, a.pick(e.reached(cleanup), value, nothing))
			}
			shares[r] = s
		}
	}
	return shares
}

func (e *Encoding) countByRound(loop *model.Step, counts func(*block, class) bool) map[*Round]Share[Int] {
	has := func(b *block, c class) Bool { return solver.Truth(counts(b, c)) }
	return byRound(e, loop, e.counting(has), e.leavesIn(loop))
}

// leavesIn returns the events of a loop's rounds and of their cleanups.
func (e *Encoding) leavesIn(loop *model.Step) (leaves []*block) {
	for _, step := range loop.Held(e.spec.Process.Steps) {
		leaves = append(leaves, e.leavesAt[step.Index]...)
	}
	return leaves
}

// FaultsByRound counts the faults of each round.
func (e *Encoding) FaultsByRound(loop *model.Step) map[*Round]Share[Int] {
	return e.countByRound(loop, isFault)
}

// StepsByRound counts the calls and arrivals of each round.
func (e *Encoding) StepsByRound(loop *model.Step) map[*Round]Share[Int] {
	return e.countByRound(loop, isStep)
}

// MatchesByRound counts the matches of a ref in each round.
func (e *Encoding) MatchesByRound(loop *model.Step, ref *model.Ref) map[*Round]Share[Int] {
	return byRound(e, loop, e.counting(e.matcher(ref)), e.leavesOf(ref))
}

// DebtsByRound gives the debt of a `paired` check in each round.
func (e *Encoding) DebtsByRound(loop *model.Step, c *model.Check) map[*Round]Share[Debt] {
	pairing := e.pairing(e.matcher(c.Ref), e.matcher(c.Other), c.Kind == model.LeadsToCheck)
	if c.Kind == model.OnlyAfterCheck { // a landing after the process is no partner
		return byRound(e, loop, pairing, e.inProcess(c.Ref, c.Other))
	}
	return byRound(e, loop, pairing, e.leavesOf(c.Ref, c.Other))
}

// AddsByRound says where each round adds to the count of a check, or if that is a budget, to a clock.
func (e *Encoding) AddsByRound(loop *model.Step, c *model.Check, clock model.Clock) map[*Round]Share[Bool] {
	if c.Kind == model.CountCheck {
		return byRound(e, loop, e.finding(e.matcher(c.Ref)), e.leavesOf(c.Ref))
	}
	adds := func(b *block, end class) Bool {
		if c.Kind == model.FaultsCheck {
			return solver.Truth(isFault(b, end))
		}
		isDeadline := b.step.Kind == model.Try && b.event.result == model.Elapsed
		takesTime := e.canReach(e.delay(b.event.endingIn(end), clock), 1)
		return e.Or(solver.Truth(isDeadline && clock != model.System), takesTime)
	}
	return byRound(e, loop, e.finding(adds), e.leavesIn(loop))
}

// SumsByRound returns a function that lists what a round adds to each sum that the test
// or a deadline can tell, and if sized, to the size of a trace.
func (e *Encoding) SumsByRound(loop *model.Step, sized bool) func(*Round) []Int {
	var counts []map[*Round]Share[Int]
	var clocks []map[*Round]Share[reading]
	if sized {
		counts = append(counts, e.countByRound(loop, isFault), e.countByRound(loop, isStep))
	}
	for _, c := range slices.Concat(e.spec.Given, e.spec.Then) {
		if c.Kind == model.CountCheck {
			counts = append(counts, e.MatchesByRound(loop, c.Ref))
		}
		if c.Kind == model.FaultsCheck {
			counts = append(counts, e.countByRound(loop, isFault))
		}
		if c.Kind == model.TimeCheck {
			counts = append(counts, byRound(e, loop, e.shortest(c.Clock), e.leavesIn(loop)))
			clocks = append(clocks, byRound(e, loop, e.longest(c.Clock), e.leavesIn(loop)))
		}
	}
	return func(r *Round) (sums []Int) {
		for _, count := range counts {
			sums = append(sums, count[r].Own)
		}
		times := []duration{r.spent}
		for _, clock := range clocks {
			most := clock[r].Own
			times = append(times, most.clock, most.total, most.cleanups)
		}
		for _, time := range times {
			sums = append(sums, time.least, time.most, e.Count(time.endless))
		}
		return sums
	}
}

// UnusedTime adds up, for each run of some loops, its deadline less the least time of its rounds.
func (e *Encoding) UnusedTime(loops []*model.Step) Int {
	var parts [][]*block
	for _, loop := range loops {
		for _, v := range e.visits[loop] {
			for _, r := range v.Rounds {
				parts = append(parts, r.parts)
			}
		}
	}
	unused := e.counting(func(*block, class) Bool { return solver.False })
	unused.inRound = func(b *block, c class, inner Int) Int {
		if b.round.visit == nil || !slices.Contains(loops, b.step) {
			return inner
		}
		v := b.round.visit
		alone := block{ends: b.round.ownEnds[slices.Index(b.round.parts, b)]}
		left := e.Scale(alone.ending(c).state.parts().spent.least, -1)
		if b == v.Rounds[0].parts[0] {
			return left.Plus(int64(v.plan.Deadline) - 1)
		}
		return left
	}
	return summarize(e, unused, parts...)
}

// KeepsFaultBound says where a run, whether it ends or is stuck, has no more faults than `given` allows.
func (e *Encoding) KeepsFaultBound() Bool {
	isRun := e.root.when(void).Not()
	bound, bounded := e.spec.FaultBound()
	if !bounded {
		return isRun
	}
	isKeptFault := func(b *block, c class) Bool { return e.And(solver.Truth(isFault(b, c)), e.kept(b)) }
	faults := summarizeAmong(e, e.counting(isKeptFault), class.isRun, e.leaves)
	return e.And(isRun, e.Limit(faults, bound))
}
