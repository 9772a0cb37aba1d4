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

// The work of search's try, on an outline and then on the exact states.
const (
	outlineStates = 60_000
	trialStates   = 5_000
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
		if searched = c.trySearch(ctx, fresh); searched != nil && !searched.isRough {
			return errSettled
		}
		return nil
	}
	j, err := fresh.ask(ctx, formulas.Engine{Backend: c.Backend, WhenHard: trySearch})
	formulasDidBetter := j.result.Counterexample != nil && !j.isRough
	isFault := err != nil && !engine.RanOut(err) && !errors.Is(err, errSettled)
	if searched != nil && (!searched.isRough || !formulasDidBetter && !isFault) {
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
	limited := c.Search
	limited.MostStates = outlineStates
	if j, err := fresh.ask(ctx, search.Outline{Engine: limited}); err == nil {
		return j
	}
	isCrowd := func(s *model.Step) bool { return s.SideBySide && s.IsUnbounded() }
	if slices.ContainsFunc(fresh.spec.Process.Steps, isCrowd) { // its states are many, and each is large
		return nil
	}
	limited.MostStates = trialStates
	// The report of a failure may lack details that there was no work left for.
	if j, err := fresh.ask(ctx, limited); err == nil && j.passed() {
		return j
	}
	return nil
}
