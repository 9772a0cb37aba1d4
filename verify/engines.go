package verify

import (
	"context"
	"errors"
	"slices"

	"archlang/engine"
	"archlang/formulas"
	"archlang/lang/model"
	"archlang/search"
)

// EngineName says which engine decides the tests that both can.
type EngineName string

// The names that --engine takes. The empty one is Auto.
const (
	Auto     EngineName = "auto"
	Formulas EngineName = "formulas"
	Search   EngineName = "search"
)

// NeedsSearch reports whether a test has something that formulas cannot say.
func NeedsSearch(spec *model.Spec) bool { return !formulas.CanDecide(spec) }

// isSearched reports whether the checker gives a test to state search.
func (c *Checker) isSearched(spec *model.Spec) bool {
	return c.EngineName == Search || NeedsSearch(spec)
}

// engine returns the engine that the checker asks about a test.
func (c *Checker) engine(spec *model.Spec) engine.Engine {
	switch {
	case c.isSearched(spec):
		return c.Search
	case c.Engine != nil:
		return c.Engine
	}
	return formulas.Engine{Backend: c.Backend}
}

// Formulas unroll loops, so a few lines can make them large. Search has a cycle for a loop, but a state for each way
// through a long process. So on a short process with loops, `auto` starts with formulas, and if those turn out
// to be hard they wait while search has a try. Both are measured in work, so the clock has no say in which answers.

// The most steps of a short process, and the most rounds of a loop that is no trouble to unroll.
const (
	shortProcess = 200
	fewRounds    = 8
)

// The work of search's try: on an outline, on the exact states, and on an outline that has found a rough failure.
const (
	outlineStates = 60_000
	trialStates   = 5_000
	polishStates  = 600_000
)

// errSettled ends the work of formulas on a test that search has settled.
var errSettled = errors.New("another engine has settled the test")

func (c *Checker) usesBothEngines(spec *model.Spec) bool {
	hasManyRounds := func(s *model.Step) bool { return s.IsUnbounded() || s.Max > fewRounds }
	steps := spec.Process.Steps
	isAuto := c.EngineName != Formulas && c.Engine == nil && !c.isSearched(spec)
	return isAuto && len(steps) <= shortProcess && slices.ContainsFunc(steps, hasManyRounds)
}

func (c *Checker) askBothEngines(ctx context.Context, fresh *job) (*job, error) {
	var searched *job
	trySearch := func() error {
		if searched = c.trySearch(ctx, fresh); searched != nil {
			return errSettled
		}
		return nil
	}
	j, err := fresh.ask(ctx, formulas.Engine{Backend: c.Backend, WhenHard: trySearch})
	if searched != nil {
		return searched, nil
	}
	if _, isLimit := errors.AsType[*engine.LimitError](err); isLimit && !j.isDecided && j.result.Problems == nil {
		if searched, err := fresh.ask(ctx, c.Search); err == nil && !searched.isUndecided {
			return searched, nil
		}
	}
	return j, err
}

// trySearch returns the job done, or nil if that takes more than a little work.
func (c *Checker) trySearch(ctx context.Context, fresh *job) *job {
	for _, countsFurther := range []bool{false, true} {
		outline := search.Outline{Engine: c.searchOf(outlineStates), CountsFurther: countsFurther}
		j, err := fresh.ask(ctx, outline)
		if err == nil && j.isRough { // formulas seldom do better, and may use up the whole time limit in trying
			outline.MostStates = polishStates
			if polished, err := fresh.ask(ctx, outline); err == nil && !polished.isRough {
				return polished
			}
		}
		if err == nil {
			return j
		}
		if j.runs == nil { // there is no outline to refine
			break
		}
	}
	j, err := fresh.ask(ctx, c.searchOf(trialStates))
	// Any other result may rest on the part of the states that there was work for.
	if err == nil && (j.passed() || j.isRefuted && !j.isRough) {
		return j
	}
	return nil
}

func (c *Checker) searchOf(states int) search.Engine {
	limited := c.Search
	limited.MostStates = states
	return limited
}
