package search

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"archlang/engine"
	"archlang/lang/interp"
	"archlang/lang/model"
)

// An outline is a graph without the numbers that make every round of a loop a new state:
//
//   - The time under a deadline that holds a long loop is forgotten (interp/untimed.go).
//   - So are the rounds of a loop with a large bound, which may then strike after any (interp/uncounted.go).
//   - The time on the clocks and large counts are kept on the edges, so their limits are longest paths (longest.go).
//   - So are the faults, which `given` may bound.
//
// Every run is a path of the outline, with the same events and size, and no less time. So what is true of no path is
// true of no run. But a path need be no run, so whatever is to be shown possible is shown by a real run, for which
// the outline is only the map: any run in witness.go, and the smallest or the slowest in best.go. That the loops end
// is shown in sure.go.

// ErrUnsure says that an outline does not settle a test, which is then for another engine.
var ErrUnsure = errors.New("the outline does not settle the test")

// Outline implements engine.Engine by searching an outline. Its answers are right, or else ErrUnsure.
type Outline struct {
	Engine
	// CountsFurther keeps every moderate bound. That is a second try, for a test that a forgotten one has misled.
	CountsFurther bool
}

// outline implements engine.Runs.
type outline struct {
	*graph
	// mostFaults is the bound that `given` sets, or noBound.
	mostFaults int64
	// sources holds, by node, the edges that lead to it.
	sources [][]source
	// witnessed holds the facts of the real traces that have been found.
	witnessed  map[fact]bool
	worstCases [3]func() (model.Duration, error)
	// withoutTwins is inOrder, worked out once.
	withoutTwins func() (*outline, error)
}

const noBound = math.MaxInt32 - 1

// toll is what an edge of an outline adds to a run.
type toll struct {
	size size
	cause
	// bound is the bound that strikes on it, if any.
	bound int
	// credit is what it adds to that of a config.
	credit int64
}

// cause says how the move of an edge depends on what is forgotten.
type cause uint8

const (
	chosen   cause = iota // it can be made at any time, unless a move that is forced takes its place
	forced                // a forgotten deadline stops the step, or a bound strikes
	doubtful              // another deadline does, which one that is forgotten may come before
)

// Explore implements engine.Engine.
func (e Outline) Explore(ctx context.Context, spec *model.Spec, o engine.Options) (engine.Runs, error) {
	if !canOutline(spec) {
		return nil, ErrUnsure
	}
	exact := runs{setting: e.setting(ctx, spec, o), mostAlike: 1}
	a := exact.aim()
	var r *outline
	err := ErrUnsure
	if a.mostCounted = countsModerate(spec, e.CountsFurther); a.mostCounted != nil {
		r, err = newOutline(exact.setting, a)
	}
	if err != nil && !e.CountsFurther {
		a.mostCounted = countsFew(spec)
		r, err = newOutline(exact.setting, a)
	}
	if err != nil || !r.loopsAreSettled() {
		return nil, ErrUnsure
	}
	return r, nil
}

// countsFew forgets every bound that is not small, but for those of loops whose rounds leave compensations behind.
func countsFew(spec *model.Spec) func(loop *model.Step) int {
	most := slices.Repeat([]int{interp.FewRounds}, len(spec.Process.Steps))
	hasUnwind := func(s *model.Step) bool { return s.Unwind != nil }
	for _, loop := range spec.Process.Steps {
		if loop.SideBySide || loop.Max > 0 && slices.ContainsFunc(loop.Held(spec.Process.Steps)[1:], hasUnwind) {
			most[loop.Index] = loop.Max
		}
	}
	return func(loop *model.Step) int { return most[loop.Index] }
}

// countsModerate also keeps the moderate bounds: all, or those that can hold a ceiling's sum down. It is nil if there
// are none.
func countsModerate(spec *model.Spec, keepsAll bool) func(loop *model.Step) int {
	const moderate = 128
	few, ceilings := countsFew(spec), ceilingsOf(spec)
	isKept := make([]bool, len(spec.Process.Steps))
	for _, loop := range spec.Process.Steps {
		isModerate := func(bound int) bool { return few(loop) < bound && bound <= min(moderate, spec.Rounds(loop, 0)) }
		isOfClause := slices.ContainsFunc(loop.Clauses, func(c *model.Clause) bool { return isModerate(c.Max) })
		holdsDown := func(c ceiling) bool {
			if isBudget(c.Check) { // a long deadline is charged in full anyway
				return !loop.IsUnderDeadline()
			}
			return loop.HoldsAny(c.Ref.Places)
		}
		hasModerate := isModerate(loop.Max) || isOfClause
		isKept[loop.Index] = hasModerate && (keepsAll || slices.ContainsFunc(ceilings, holdsDown))
	}
	if !slices.Contains(isKept, true) {
		return nil
	}
	return func(loop *model.Step) int { return max(few(loop), moderate*int(bit(isKept[loop.Index]))) }
}

func newOutline(s *setting, a aim) (*outline, error) {
	a.isBounded, a.ceilings = false, ceilingsOf(s.spec)
	a.pace = paceOf(s.spec.Process, a.ceilings)
	for clock, horizon := range a.horizons {
		if horizon > 0 { // the worst case is wanted too
			a.horizons[clock] = interp.Unbounded
		}
	}
	r := &outline{graph: newGraph(s, a), mostFaults: noBound}
	r.witnessed, r.withoutTwins = map[fact]bool{}, sync.OnceValues(r.inOrder)
	if bound, isBounded := s.spec.FaultBound(); isBounded {
		r.mostFaults = min(bound, noBound)
	}
	r.pauseAt = s.MostStates / 6 // most of the work is kept for real runs
	_ = r.finish()               // it is kept in the graph
	if len(r.nodes) >= r.pauseAt || r.incompleteness() != nil {
		return nil, ErrUnsure
	}
	r.sources = r.sourcesOfNodes()
	for i := range r.ceilings {
		c := &r.ceilings[i]
		c.anyhow, c.byFaults = r.newLongestPaths(c, false), r.newLongestPaths(c, true)
	}
	return r, nil
}

// mostCountedEvents is the greatest number in a count that is no ceiling. An outline copies the process for each.
const mostCountedEvents = 200

// widestCrowd is the most rounds of a `parallel each` with no `max` that an outline is tried with.
const widestCrowd = 8

// canOutline reports whether a test is a proof with nothing that the arguments for an outline leave out.
func canOutline(spec *model.Spec) bool {
	steps := spec.Process.Steps
	isHardGiven := func(c *model.Check) bool {
		return c.Kind == model.FaultsCheck && !isCeiling(c) || isBudget(c) || c.Paired
	}
	isHardClaim := func(c *model.Check) bool {
		return (isBudget(c) || c.Kind == model.CountCheck && c.N > mostCountedEvents) && !isCeiling(c)
	}
	hasBudget := slices.ContainsFunc(spec.Then, isBudget)
	isHardStep := func(s *model.Step) bool {
		if s.SideBySide && s.Max == 0 {
			rounds := outlinedRounds(spec, s)
			return !spec.LoopsEnd || rounds == 0 || rounds > widestCrowd || s.Concurrency > 0 && hasBudget
		}
		return s.IsWait() || s.Concurrency > 0 && hasBudget
	}
	stops := func(pin *model.Pin) bool {
		return slices.ContainsFunc(pin.Values, func(v model.Value) bool { return v.Stops() })
	}
	if !spec.Proof || spec.UsesVariables() || spec.Sequences() > 0 || canCutBranches(steps) {
		return false
	}
	return !slices.ContainsFunc(spec.Pins, stops) && !slices.ContainsFunc(steps, isHardStep) &&
		!slices.ContainsFunc(spec.Given, isHardGiven) && !slices.ContainsFunc(spec.Then, isHardClaim)
}

// longDeadlines tells the `try`s whose bodies hold a loop of more than a few rounds.
func longDeadlines(p *model.Process) func(try *model.Step) bool {
	isLong := make([]bool, len(p.Steps))
	for _, try := range p.Steps {
		isLoopInBody := func(s *model.Step) bool {
			return (s.IsUnbounded() || s.Max > interp.FewRounds) && try.BodyHolds(s)
		}
		isLong[try.Index] = try.Kind == model.Try && slices.ContainsFunc(try.Held(p.Steps), isLoopInBody)
	}
	return func(try *model.Step) bool { return isLong[try.Index] }
}

func (o *observer) noteOutlineFacts(e *interp.Entry) {
	if e.IsFault() {
		o.note(faulted, 0)
	}
	for clock, mayMove := range e.MayTakeTime {
		if mayMove || e.Kind == interp.Fired && e.Step.HasDeadline && model.Clock(clock) != model.System {
			o.note(movedClock, clock)
		}
	}
	if pace := o.aim.pace; pace != nil && pace.isInLine[e.Step.Index] {
		o.credit -= int64(e.LeastTime)
	}
	if e.LeastTime > 0 {
		for _, loop := range o.timedLoops[e.Step.Index] {
			o.note(usedTime, loop.Index)
		}
	}
}

// noteToll keeps the toll of a move that has been followed from a node, and takes its sums off the next config, if any.
func (g *graph) noteToll(n int32, move *interp.Move, next *config) {
	how := g.causeOf(move)
	if next != nil {
		g.tolls = append(g.tolls, toll{g.size - g.nodes[n].size, how, move.Bound(), next.credit})
		g.bank(next)
		return
	}
	g.nodes[n].marks |= canBeVoid
	if how == forced {
		g.nodes[n].marks |= voidedByTime
	}
}

func (g *graph) causeOf(move *interp.Move) cause {
	isForgotten := func(by *model.Stopper) bool {
		return by.Kind == model.DeadlineStopper && g.machine.Forgets(by.Owner)
	}
	switch by := move.Stopper(); {
	case move.Bound() > 0:
		return forced
	case by == nil || by.Kind != model.DeadlineStopper:
		return chosen
	case isForgotten(by):
		return forced
	case slices.ContainsFunc(move.Step().StoppedBy(), isForgotten):
		return doubtful
	}
	return chosen
}

// Find implements engine.Runs.
func (r *outline) Find(q engine.Query) (found []engine.Found, err error) {
	isFaults := func(c *model.Check) bool { return c.Kind == model.FaultsCheck }
	if slices.ContainsFunc(q.Ignoring, isFaults) {
		defer func(bound int64) { r.mostFaults = bound }(r.mostFaults)
		r.mostFaults = noBound
	}
	if len(q.Ignoring) > 0 { // its traces are not those of the test
		defer func(witnessed map[fact]bool) { r.witnessed = witnessed }(r.witnessed)
		r.witnessed = map[fact]bool{}
	}
	isWarning := q.IsDetail && q.Show == engine.NoTrace
	if isWarning {
		r.limitTo(detailStates)
	}
	f := &finder{graph: r.graph, query: q}
	for i, fact := range q.Facts {
		example, err := r.find(f, fact)
		if err != nil && isWarning {
			err = &engine.LimitError{Reason: err.Error()}
		}
		if err != nil {
			return nil, err
		}
		if example != nil {
			found = append(found, engine.Found{Fact: i, Example: *example})
		}
		if q.Most > 0 && len(found) == q.Most {
			break
		}
	}
	return found, nil
}

func (r *outline) find(f *finder, asked engine.Fact) (*engine.Example, error) {
	show := f.query.Show
	g := goal{isEnd: f.isTrace, isSmallest: show == engine.SmallestTrace, wantsTrace: show != engine.NoTrace}
	isConfirmed := func(*interp.Trace) bool { return true }
	switch {
	case asked.Kind == engine.Meets, asked.Kind == engine.Fails:
		return f.find(asked)
	case f.query.Among != engine.Traces:
		return nil, ErrUnsure
	case asked.Kind == engine.Breaks && len(f.query.Ignoring) == 0:
		return r.smallestBreaking([]*model.Check{asked.Check})
	case asked.Kind == engine.TakesTime:
		g.via, g.wantsTrace = &fact{movedClock, int(asked.Clock)}, true
		isConfirmed = func(t *interp.Trace) bool { return t.Clocks[asked.Clock].Most > 0 }
	case !isOfEnds(asked):
		g.via = new(r.edgeFact(asked))
		if r.witnessed[*g.via] && !g.wantsTrace {
			return &engine.Example{}, nil
		}
	case asked.Kind == engine.Anything:
	default: // a monitor may have lost count of partners, so the trace is judged
		g.isEnd, g.wantsTrace = func(e *end) bool { return f.shows(e, asked) }, true
		isConfirmed = func(t *interp.Trace) bool { return t.Judge(asked.Check).Holds == (asked.Kind == engine.Holds) }
		if asked.Kind == engine.Holds && asked.Check.Paired {
			return nil, ErrUnsure
		}
	}
	defer r.lend(r.left / 2)()
	trace, err := r.witness(g)
	switch {
	case errors.Is(err, errNoPath):
		return nil, nil
	case err != nil || !isConfirmed(trace):
		return nil, ErrUnsure
	}
	return &engine.Example{Trace: trace, IsMinimal: g.isSmallest}, nil
}

// Unsettled implements engine.Runs. A proof leaves nothing so.
func (*outline) Unsettled(int) ([]*model.Step, error) { return nil, nil }

// Loops implements engine.Runs. Explore has made sure of them, so the next two are never asked.
func (*outline) Loops() engine.Loops { return engine.Loops{} }

// Unfinished implements engine.Runs.
func (*outline) Unfinished() (*engine.Example, error) { return nil, ErrUnsure }

// Trap implements engine.Runs.
func (*outline) Trap() (*engine.Example, error) { return nil, ErrUnsure }
