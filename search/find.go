package search

import (
	"errors"
	"fmt"
	"slices"

	"archlang/engine"
	"archlang/lang/model"
)

// boundHint is the advice where a loop never comes back to a state.
func (s *setting) boundHint() string {
	if s.spec.UsesVariables() {
		return "give the loop a `max`, or stop its counters at a limit, as in `if n < 3: set n: n + 1`"
	}
	return "give the loop a `max` or the retry a number of attempts, or leave the choice of engine to `auto`"
}

// incompleteness says why a graph that has been searched does not hold every trace, or is nil.
func (g *graph) incompleteness() error {
	if g.err != nil {
		return g.err
	}
	if g.cutOff != nil {
		grows := &engine.LimitError{
			Reason: "a variable, or the list of what a saga must undo, seems to grow without limit",
			Hint:   g.boundHint(),
		}
		return &engine.DeepLoopError{Err: grows, Loop: g.cutOff.loop, Rounds: int(g.mostRounds)}
	}
	if g.hasDoubtfulCut {
		return errImprecise
	}
	for _, crowd := range g.crowds {
		if g.isTooNarrow(crowd) {
			affects := &engine.LimitError{
				Reason: "any number of rounds can run side by side and affect each other",
				Hint:   "give the `parallel each` a `max`; most races show with 2 or 3 runs",
			}
			return &engine.DeepLoopError{Err: affects, Loop: crowd, Rounds: g.widest(crowd)}
		}
	}
	return nil
}

// Find implements engine.Runs. Unless the verdict is known, it finds nothing in a graph that is not whole.
func (r *runs) Find(q engine.Query) (found []engine.Found, err error) {
	if q.IsDetail {
		r.limitTo(detailStates)
		found, err = r.find(q)
		if errors.Is(err, errImprecise) {
			err = &engine.LimitError{Reason: err.Error()}
		}
		return found, err
	}
	if r.endless != nil && r.endless.isUndecided {
		return nil, &engine.LimitError{
			Reason: "the search found no way out of a loop, and could not rule one out", Hint: r.boundHint(),
		}
	}
	err = r.precisely(func() (err error) {
		found, err = r.find(q)
		return err
	})
	return found, err
}

func (r *runs) find(q engine.Query) (found []engine.Found, err error) {
	f := finder{graph: r.main, query: q}
	isFaults := func(c *model.Check) bool { return c.Kind == model.FaultsCheck }
	if slices.ContainsFunc(q.Ignoring, isFaults) {
		f.graph = r.ungivenGraph()
	}
	if len(q.Ignoring) > 0 && len(q.Facts) == 1 && isOfEnds(q.Facts[0]) { // one trace will do
		if e, _ := f.searchUntil(func(e *end) bool { return f.shows(e, q.Facts[0]) }); e != nil {
			return []engine.Found{{}}, nil
		}
	}
	_ = f.finish() // it is kept in the graph
	for i, fact := range q.Facts {
		example, err := f.find(fact)
		if err != nil {
			return found, err
		}
		if example != nil {
			found = append(found, engine.Found{Fact: i, Example: *example})
		}
		if q.Most > 0 && len(found) == q.Most {
			break
		}
	}
	return found, f.incompleteness()
}

func (r *runs) ungivenGraph() *graph {
	if r.ungiven == nil {
		a := r.aim()
		a.isBounded = false
		r.ungiven = newGraph(r.setting, a)
	}
	return r.ungiven
}

// finder answers one query.
type finder struct {
	*graph
	query engine.Query
	// onPaths holds the facts of the edges that runs in the query's scope take. It is false
	// of one that only a run with a lost count takes.
	onPaths map[fact]bool
}

func isOfEnds(f engine.Fact) bool {
	ofSteps := []engine.FactKind{engine.Happens, engine.Uses, engine.Covers, engine.Meets, engine.Fails}
	return !slices.Contains(ofSteps, f.Kind)
}

func (f *finder) find(asked engine.Fact) (*engine.Example, error) {
	var holds bool
	switch asked.Kind {
	case engine.Anything, engine.Holds, engine.Breaks, engine.Misorders, engine.TakesTime:
		return f.findEnd(asked)
	case engine.Happens, engine.Uses, engine.Covers:
		return f.findEdge(f.edgeFact(asked))
	case engine.Meets:
		holds = f.isStarted[asked.Step.Index]
	case engine.Fails:
		holds = f.hasFailed[asked.Step.Index]
	default:
		panic(fmt.Sprint("unknown kind of fact: ", asked.Kind))
	}
	if holds {
		return &engine.Example{}, nil
	}
	return nil, nil
}

// edgeFact returns what an edge notes of a fact that is not of ends.
func (g *graph) edgeFact(asked engine.Fact) fact {
	if asked.Kind == engine.Uses {
		return fact{used, g.values[asked.Value]}
	}
	if asked.Kind == engine.Covers {
		return fact{covered, asked.Outcome}
	}
	hasRef := func(c *model.Check) bool { return c.Ref == asked.Ref && c.Kind != model.CountCheck }
	return fact{happened, slices.IndexFunc(g.checks, hasRef)}
}

func (f *finder) isTrace(e *end) bool { return !e.isStuck && f.isGiven(e, f.query.Ignoring) }

// shows reports whether an end is that of a trace with a fact.
func (f *finder) shows(e *end, asked engine.Fact) bool {
	check := slices.Index(f.checks, asked.Check)
	switch {
	case !f.isTrace(e):
		return false
	case asked.Kind == engine.Holds:
		return f.holds(e, check)
	case asked.Kind == engine.TakesTime:
		return e.clocks[asked.Clock].Most > 0
	case asked.Kind == engine.Misorders && f.lacksLink(e, asked.Check):
		return false
	}
	return asked.Kind == engine.Anything || !f.holds(e, check)
}

// lacksLink reports whether a ref of a chain never happened. Each has a count of its own.
func (f *finder) lacksLink(e *end, chain *model.Check) bool {
	refs := slices.Concat(chain.Links...)
	for i, c := range f.checks {
		if c.Kind == model.CountCheck && slices.Contains(refs, c.Ref) && e.monitors[i].Count == 0 {
			return true
		}
	}
	return false
}

func (f *finder) findEnd(asked engine.Fact) (*engine.Example, error) {
	var err error
	for _, e := range f.ends {
		switch {
		case !f.shows(e, asked):
		case f.has(e.node, approximate):
			err = errImprecise
		case f.query.Show == engine.NoTrace:
			return &engine.Example{}, nil
		default:
			example, err := f.exampleAt(e.node)
			mayHaveLostCount := asked.Kind == engine.Breaks && asked.Check.Paired
			if err == nil && mayHaveLostCount && example.Trace.Judge(asked.Check).Holds {
				return nil, errImprecise
			}
			return example, err
		}
	}
	return nil, err
}

func (f *finder) findEdge(asked fact) (*engine.Example, error) {
	if f.onPaths == nil {
		f.onPaths = map[fact]bool{}
		f.notePaths(false)
		f.notePaths(true)
	}
	isExact, isTaken := f.onPaths[asked]
	switch {
	case isExact:
		return &engine.Example{}, nil
	case isTaken:
		return nil, errImprecise
	}
	return nil, nil
}

// notePaths notes the facts on the ways to the ends in the query's scope that are exact, or else to the others.
func (f *finder) notePaths(exact bool) {
	leading := f.nodesWhere(func(int32) bool { return f.query.Among != engine.Traces })
	for _, e := range f.ends {
		leading[e.node] = leading[e.node] || f.isTrace(e) && f.has(e.node, approximate) != exact
	}
	for _, noted := range f.factsOnWayTo(leading) {
		f.onPaths[noted] = exact
	}
}

// factsOnWayTo returns those of the edges from which some nodes can be reached. It may repeat one.
func (g *graph) factsOnWayTo(nodes nodeSet) (facts []fact) {
	if len(g.factSets) == 1 || !slices.Contains(nodes, true) {
		return nil
	}
	leading, isTaken := g.reaching(nodes, 0), make([]bool, len(g.factSets))
	for _, e := range g.edges {
		if leading[e.to] && !isTaken[e.facts] {
			isTaken[e.facts], facts = true, append(facts, g.factSets[e.facts]...)
		}
	}
	return facts
}
