package search

import (
	"slices"

	"archlang/engine"
	"archlang/lang/model"
)

// A test with an open loop cannot pass, and the language says how far it is searched for a failure. Where
// formulas could decide the test too, search keeps to that, so that the engine makes no difference to the verdict.

// openLimits returns the open loops of such a test, each with the rounds to search.
func (r *runs) openLimits() map[*model.Step]int {
	spec := r.spec
	if spec.LoopsEnd || spec.UsesVariables() || !slices.ContainsFunc(spec.Process.Steps, (*model.Step).IsUnbounded) {
		return nil
	}
	isNotOnFaults := func(c *model.Check) bool { return c.Kind != model.FaultsCheck }
	survey := aim{checks: slices.DeleteFunc(slices.Clone(spec.Given), isNotOnFaults), mostAlike: 1, isSurvey: true}
	_, survey.isBounded = spec.FaultBound()
	defer r.lend(r.left / 8)()
	g := newGraph(r.setting, survey)
	_ = g.finish() // part of the graph can show a loop to be open
	var limits map[*model.Step]int
	for _, loop := range g.loopsThat(cameRound) {
		if slices.Contains(g.cycling(loop, beyondBound|misfit|approximate), true) {
			if limits == nil {
				limits = map[*model.Step]int{}
			}
			limits[loop] = spec.Rounds(loop, r.Unroll)
		}
	}
	return limits
}

// findExhausted takes the loops with limits as open, if a run uses one up while its other branches keep within the
// bound.
func (g *graph) findExhausted(e *endless) {
	usedUp := g.nodesWhere(func(n int32) bool {
		return g.has(n, exhausted) && g.has(n, spent) && !g.has(n, beyondBound)
	})
	if !slices.Contains(usedUp, true) {
		return
	}
	for loop, rounds := range g.limits {
		e.Open = append(e.Open, engine.OpenLoop{Step: loop, Rounds: rounds})
	}
	goingOn := g.nodesWhere(func(n int32) bool { return usedUp[n] && !g.has(n, halted|unfounded) })
	neverEnds := g.reaching(goingOn, beyondBound)
	g.findUnfinished(e, neverEnds, nil)
}

// atAnyDepth returns the smallest counterexample with any number of rounds, given one within the limits.
func (r *runs) atAnyDepth(within *engine.Example) *engine.Example {
	own := *r.setting
	own.isDeep = true
	own.limitTo(r.MostStates / 8)
	deep := &runs{setting: &own, mostAlike: r.mostAlike}
	deep.restart()
	if example, _ := deep.Counterexample(); example != nil && example.IsMinimal {
		return example
	}
	within.IsMinimal = false
	return within
}
