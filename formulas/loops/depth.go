package loops

import (
	"slices"

	"archlang/encode"
	"archlang/lang/model"
	"archlang/solver"
	"archlang/tuning"
)

// Options adjust the search for a depth.
type Options struct {
	// Unroll is the least number of rounds of an open loop.
	Unroll int
	// Terse says that only the verdict is wanted.
	Terse bool
	// ShrinkWork is the ticks for making a counterexample smaller, and DetailWork for any other detail.
	ShrinkWork, DetailWork int
}

// Unrolled is a process at one depth.
type Unrolled struct {
	*encode.Encoding
	// Traces says where a run ends and satisfies `given`.
	Traces solver.Bool
	// Checks holds those that every trace must keep, and Breaks says where a trace breaks each.
	Checks []*model.Check
	Breaks []solver.Bool
}

// loop is how far one loop is unrolled, and why.
type loop struct {
	*text
	rounds       int
	acceleration encode.Acceleration
	// adding and timed are the guesses: no run has so many rounds of that kind.
	adding, timed int
	// mostStates is how many values the toggles could have, if states counts only those seen so far.
	mostStates int
	// hasRepeated is set once copies have been tried.
	hasRepeated bool
}

// findings is what is known at one depth.
type findings struct {
	loops []loop
	// real holds only real runs.
	real Unrolled
	// open holds the loops that can repeat without limit, and that nothing closes.
	open  []*model.Step
	traps []trap
	// best is the smallest model known to break a check, if any, and isMinimal says if none at this depth is smaller.
	best      *solver.Model
	isMinimal bool
}

// Depth searches for a depth that is enough for a test. Use it inside solver.Guard.
type Depth struct {
	*solver.Session
	spec    *model.Spec
	options Options
	findings
	// loose holds every real run, and more if a loop skips rounds.
	loose Unrolled
	// limit is the size of the largest traces that still matter.
	limit size
	// overBudget, if it is known, is a limit within which no trace breaks a budget, however its rounds are batched.
	overBudget *size
	// keepsWayOut is set once a loop seems to have a trap. The rounds must then hold a way out of it too.
	keepsWayOut bool
	// fallback is a depth that decides the verdict, but perhaps not all of the report.
	fallback *findings
	// tooShallow is set if the search ended before it had ruled out a smaller counterexample.
	tooShallow bool
}

// New readies the search.
func New(s *solver.Session, spec *model.Spec, o Options) *Depth {
	d := &Depth{Session: s, spec: spec, options: o, limit: givenLimit(spec)}
	for _, described := range describeAll(spec) {
		d.loops = append(d.loops, d.firstDepth(described))
	}
	return d
}

func (d *Depth) firstDepth(described *text) loop {
	l := loop{text: described, adding: 1, timed: 1, rounds: d.spec.Rounds(described.Step, d.options.Unroll)}
	if l.states > tuning.FewStates.Value && l.togglesInRounds() {
		l.mostStates, l.states = l.states, 1
	}
	if d.skipsAtOnce(l) {
		l.acceleration = encode.Skips
	}
	if d.spec.LoopsEnd {
		l.rounds = min(l.rounds, d.enough(l))
	}
	// With few faults, all the attempts of a retry cost little, and give a budget its exact worst case.
	addsToBudget := func(c *model.Check) bool {
		_, isSum := l.witnessesOf(c)
		return isSum && c.Kind == model.TimeCheck
	}
	const fewFaults = 8
	if l.Kind == model.Retry && d.limit.faults <= fewFaults && slices.ContainsFunc(d.spec.Then, addsToBudget) {
		l.rounds = max(l.rounds, int(d.limit.faults)+1)
	}
	return l
}

// givenLimit returns the size of the largest traces that `given` allows.
func givenLimit(spec *model.Spec) size {
	if bound, bounded := spec.FaultBound(); bounded {
		return size{bound, noLimit}
	}
	return size{noLimit, noLimit}
}

// Unroll encodes the process at a depth that is enough, and finds the open loops and the traps.
func (d *Depth) Unroll() Unrolled {
	d.spareBatches()
	for d.fallback == nil {
		next, isFound := d.encodeAndSearch()
		if isFound { // from here on, running out of time must not lose it
			d.refine(d.deepenPastCounterexample)
			return d.real
		}
		if d.deepen(next) {
			return d.real
		}
	}
	d.refine(d.tryDepth)
	return d.real
}

// Counterexample returns the smallest that the search came upon or nil, and whether it is proved smallest.
func (d *Depth) Counterexample() (m *solver.Model, isMinimal bool) {
	return d.best, d.isMinimal && !d.tooShallow
}

func (d *Depth) isBroken() bool { return d.best != nil }

// Deepest returns the loop that is unrolled furthest, and its rounds, which are 0 if there is none.
func (d *Depth) Deepest() (step *model.Step, rounds int) {
	for _, l := range d.loops {
		if l.rounds > rounds {
			step, rounds = l.Step, l.rounds
		}
	}
	return step, rounds
}

// refine goes on for a part of the test's work, once the verdict is known. Its first step is given.
func (d *Depth) refine(first func() (isEnough bool)) {
	work := d.options.DetailWork
	if d.isBroken() {
		work = d.options.ShrinkWork
	}
	isFinished := !d.options.Terse && d.Try(work, func() {
		for isEnough := first(); !isEnough; {
			isEnough = d.tryDepth()
		}
	})
	if !isFinished {
		d.findings, d.tooShallow = *d.fallback, true
		d.MakeRoom()
	}
}

// tryDepth encodes the process as far as it is unrolled, and reports whether that is
// enough. If not, it says how far to go next.
func (d *Depth) tryDepth() bool {
	next, isFound := d.encodeAndSearch()
	if isFound {
		return d.deepenPastCounterexample()
	}
	return d.deepen(next)
}

// encodeAndSearch returns the depth that is wanted next, and whether this one has a new counterexample.
func (d *Depth) encodeAndSearch() (next []loop, isFound bool) {
	d.loose = d.encodeAt(d.Builder, d.loops)
	d.real = d.loose
	if d.skips() {
		d.real = d.encodeAt(d.Builder, d.replaceSkips(encode.Repeats))
	}
	next = d.wanted()
	mayBeSmaller := next != nil || d.skips() || d.isBroken() || len(d.open) > 0
	return next, mayBeSmaller && d.findCounterexample()
}

// deepenPastCounterexample asks again how deep to go, since only smaller traces now matter.
func (d *Depth) deepenPastCounterexample() bool {
	d.dropBatches()
	return d.deepen(d.wanted())
}

// deepen moves to the depth that is wanted, or to any that skips or traps call for. It reports whether there is none.
func (d *Depth) deepen(next []loop) (isEnough bool) {
	if next == nil && d.skips() && !d.agrees() {
		next = d.replaceSkips(encode.NotAccelerated)
	}
	if next == nil && !d.isBroken() && len(d.open) == 0 && !d.settleTraps() {
		return false
	}
	if d.isHopeless(next) {
		next, d.tooShallow = nil, true
	}
	if next != nil {
		d.loops = next
		return false
	}
	if d.isBroken() {
		d.real, d.loops = d.fallback.real, d.fallback.loops
	}
	return true
}

func (d *Depth) encodeAt(b *solver.Builder, loops []loop) Unrolled {
	depth := make([]encode.Unrolling, len(loops))
	for i, l := range loops {
		depth[i] = encode.Unrolling{Loop: &l.Loop, Rounds: l.rounds, Acceleration: l.acceleration}
	}
	u := Unrolled{Encoding: encode.New(b, d.spec, d.options.Unroll, depth...)}
	u.Traces = u.Ends()
	for _, check := range d.spec.Given {
		u.Traces = u.And(u.Traces, u.Holds(check))
	}
	for _, check := range d.spec.Then {
		if !check.Sometimes {
			u.Checks, u.Breaks = append(u.Checks, check), append(u.Breaks, u.Holds(check).Not())
		}
	}
	return u
}

// findCounterexample looks for one that is no larger than any found before, and lowers the limit.
func (d *Depth) findCounterexample() bool {
	u := d.real
	goal := d.Any(u.Breaks)
	if d.isBroken() {
		goal = d.And(goal, u.within(size{d.limit.faults, d.limit.steps + 1}))
	}
	goal = d.And(u.Traces, goal)
	m := d.Solve(goal)
	if m == nil {
		return false
	}
	d.isMinimal = !d.options.Terse && d.Shrink(goal, &m)
	d.best = m
	d.fallback = new(d.findings)
	d.EvenIfLate(func() { d.limit = size{m.Value(u.Faults()), m.Value(u.Steps()) - 1} })
	return true
}

// Shrink makes *m a model of a goal with the fewest faults, and then the fewest steps.
// It reports whether it is proved that none is smaller.
func (d *Depth) Shrink(goal solver.Bool, m **solver.Model) bool {
	isFinished := d.Try(d.options.ShrinkWork, func() {
		d.Optimize(goal, m, solver.Least(d.real.Faults()), solver.Least(d.real.Steps()))
	})
	return isFinished && !d.tooShallow
}
