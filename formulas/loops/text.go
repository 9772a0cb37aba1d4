package loops

import (
	"slices"

	"archlang/encode"
	"archlang/encode/late"
	"archlang/lang/model"
)

// manyRounds is more rounds than can be unrolled. Numbers of rounds go no higher.
const manyRounds = 1 << 47

// text is what the process and the pins say of a loop without a bound.
type text struct {
	encode.Loop
	spec *model.Spec
	// steps holds the loop and all that stands in it, and the others those in an `unwind` and in a `finally`.
	steps, compensations, finals []*model.Step
	// changes is the most rounds of one run that change the state for good.
	changes int
	// states counts the values of the toggles, in the loop and in its rollback.
	states int
	// batch is how many rounds are kept or left out together, since to leave out fewer would regroup the rest.
	batch int
	// tick is the shortest time above zero that one of its steps can take, if any.
	tick model.Duration
	// slowCleanup is set if any cleanup in the loop takes time.
	slowCleanup bool
	// holdsLandings is set if late calls keep one round from standing for copies of itself.
	holdsLandings bool
}

// describeAll returns the loops and retries that have no bound, in text order.
func describeAll(spec *model.Spec) (loops []*text) {
	var around []*model.Step
	landings := late.Of(spec)
	for _, step := range spec.Process.Steps {
		for len(around) > 0 && !around[len(around)-1].Holds(step) {
			around = around[:len(around)-1]
		}
		if step.IsUnbounded() {
			loops = append(loops, describe(spec, step, around, landings))
		}
		around = append(around, step)
	}
	return loops
}

func describe(spec *model.Spec, step *model.Step, around []*model.Step, landings late.Plan) *text {
	l := &text{spec: spec, steps: step.Held(spec.Process.Steps), states: 1, batch: 1}
	l.Step, l.Pins, l.tick = step, spec.SequencesIn(step), shortestDelay(spec, l.steps)
	for _, inner := range l.steps[1:] {
		if inner.Unwind != nil {
			l.compensations = append(l.compensations, inner.Unwind.Held(l.steps)...)
		}
		if inner.Kind == model.Try && inner.Finally() != nil {
			l.finals = append(l.finals, spec.Process.InFinally(inner)...)
		}
	}
	l.findDeadlines(around)
	limitsTime := func(c *model.Check) bool { return c.Kind == model.TimeCheck && !c.Op.Holds(1) }
	if step.Concurrency > 0 && l.tick > 0 && slices.ContainsFunc(spec.Then, limitsTime) {
		l.batch = step.Concurrency
	}

	// Each later phase has a round whose cleanup fails, and under a deadline one whose cleanup is slow.
	later := l.phases() - 1
	counted := spec.Rounds(step, 0) - 1 // the rounds that move a pin on, or count against a clause or a `tolerate`
	l.changes = counted + later
	switch {
	case l.IsTimed && step.SideBySide:
		l.changes += 2 * l.timedJoins() // a join takes the least and the most time from one round each
	case l.IsTimed:
		l.changes += later
	}
	l.changes += landings.HandedOn(step) * l.phases()
	l.holdsLandings = landings.LandsIn(step)
	l.weighFlags()
	l.planCopies()
	return l
}

func (l *text) findDeadlines(around []*model.Step) {
	// Only a catch, an arm, a retry or a `tolerate` lets a step that can be stopped follow a rollback.
	goesOn := false
	for _, outer := range around {
		if l.IsTimed && (outer.Kind == model.Try || outer.Kind == model.Retry || outer.Tolerates > 0) {
			goesOn = goesOn || slices.ContainsFunc(l.compensations, func(undo *model.Step) bool {
				return undo.Saga() != nil && outer.Holds(undo.Saga())
			})
		}
		if outer.Kind == model.Try && outer.HasDeadline && outer.BodyHolds(l.Step) {
			if !l.IsTimed {
				l.StopsFreely = leavesStopsOpen(l.spec, outer)
			}
			l.IsTimed, l.Deadline = true, max(l.Deadline, outer.After)
		}
	}
	slowUndo := shortestDelay(l.spec, l.compensations) > 0
	holdsSaga := slices.ContainsFunc(l.steps, isSaga)
	l.Overruns = shortestDelay(l.spec, l.finals) > 0 || slowUndo && holdsSaga
	l.slowCleanup = l.Overruns || slowUndo
	l.SlowRollback = slowUndo && goesOn
}

// leavesStopsOpen reports whether each step in the body of a try may be stopped, and none has to be.
func leavesStopsOpen(s *model.Spec, try *model.Step) bool {
	givesOutcome := func(v model.Value) bool { return v.Kind != model.AnyValue && v.Kind != model.DelayValue }
	canBeStopped := func(step *model.Step) bool {
		return try.BodyHolds(step) && step.Nearest != nil && step.Kind.TakesTime()
	}
	for _, pin := range s.Pins {
		if slices.ContainsFunc(pin.Values, givesOutcome) && slices.ContainsFunc(try.Held(pin.Places), canBeStopped) {
			return false
		}
	}
	return s.Proof
}

// phases counts the times at which steps of all the rounds can run: in the loop, in a
// rollback, and, for rounds that are stopped side by side, at their stopper.
func (l *text) phases() int {
	phases := 1
	if len(l.compensations) > 0 {
		phases++
	}
	if l.SideBySide && (len(l.finals) > 0 || slices.ContainsFunc(l.steps, isSaga)) {
		phases++
	}
	return phases
}

func isSaga(s *model.Step) bool { return s.Kind == model.Saga }

// timedJoins counts the phases whose time a deadline can miss.
func (l *text) timedJoins() int {
	if l.Overruns || l.SlowRollback {
		return l.phases()
	}
	return 1
}

// holding returns how many rounds hold every run that keeps so many besides its changes.
func (l *text) holding(kept int) int {
	stretches := l.changes + kept + 1
	if stretches > manyRounds/l.states/l.batch {
		return manyRounds
	}
	return stretches * l.states * l.batch
}

// roundsInTime returns the most rounds that take time and fit in the loop's deadline.
func (l *text) roundsInTime() int {
	if l.tick == 0 {
		return 0
	}
	return int(l.Deadline / l.tick)
}
