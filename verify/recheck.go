package verify

import (
	"context"
	"errors"
	"fmt"

	"archlang/engine"
	"archlang/formulas"
	"archlang/lang/diag"
	"archlang/lang/model"
	"archlang/result"
	"archlang/solver/smtlib"
)

// statesBeforeSolver is how far search goes for a second opinion, where a solver can give one instead.
const statesBeforeSolver = 200_000

// secondOpinion is another way to decide a test.
type secondOpinion struct {
	*Checker
	route result.Route
	name  string
}

// secondOpinions returns the ways that did not give a test its verdict, best first. Their back ends are to be closed.
func (c *Checker) secondOpinions(first *job) []secondOpinion {
	bySolver := c.bySolver(first.spec)
	searching := &Checker{Options: Options{Unroll: c.Unroll, Timeout: c.Timeout, EngineName: Search}, Search: c.Search}
	if first.isSearched {
		searching.Search = c.Search.Plain()
		return append(bySolver, secondOpinion{searching, result.BySearch, "state search without its reductions"})
	}
	if bySolver != nil && c.Search.MostStates == 0 {
		searching.Search.MostStates = statesBeforeSolver
	}
	return append([]secondOpinion{{searching, result.BySearch, "state search"}}, bySolver...)
}

// bySolver returns the first SMT solver that is installed, if formulas can decide a test.
func (c *Checker) bySolver(spec *model.Spec) []secondOpinion {
	for _, program := range Programs {
		if _, err := program.Find(); err == nil && !NeedsSearch(spec) {
			options := Options{Unroll: c.Unroll, Timeout: c.Timeout, EngineName: Formulas}
			backend := smtlib.New(program)
			plain := &Checker{Options: options, Engine: formulas.Plain(backend), Backend: backend}
			return []secondOpinion{{plain, result.BySolver, program.Name}}
		}
	}
	return nil
}

// recheck decides a test again. All that has to agree is whether it passes: which
// failure is shown can depend on how far an open loop is searched.
func (c *Checker) recheck(ctx context.Context, first *job) {
	first.result.Rechecked = result.NotRechecked
	if first.runs == nil || first.result.Aborted || first.isUndecided {
		return
	}
	for _, opinion := range c.secondOpinions(first) {
		second, err := opinion.decideInTime(ctx, first.test)
		switch {
		case engine.RanOut(err), errors.Is(err, context.Canceled), err == nil && second.isUndecided:
			continue
		case err != nil:
			first.reportRecheckFault(fmt.Sprintf("%s failed as it checked the test again: %v", opinion.name, err))
		case second.passed() != first.passed():
			const message = "internal error: the test is %s, but %s finds it %s"
			first.reportRecheckFault(fmt.Sprintf(message, first.result.Verdict, opinion.name, second.result.Verdict))
		default:
			first.result.Rechecked = opinion.route
			first.result.RecheckedBySameEngine = first.isSearched && second.isSearched
		}
		return
	}
}

func (o secondOpinion) decideInTime(ctx context.Context, test *model.Test) (*job, error) {
	ctx, cancel := context.WithTimeout(ctx, o.Timeout)
	defer cancel()
	if o.Backend != nil {
		defer o.Backend.Close()
	}
	return o.decide(ctx, test, true)
}

func (j *job) reportRecheckFault(message string) {
	process := j.test.Process
	d := diag.Errorf(j.test.Span, "%s", message).
		WithHint("this is a fault in archlang; please report it with this test and its process").
		WithNote(process.Span, "the process, `"+process.Name+"`, is here")
	verdict := j.result.Verdict
	if verdict == result.Pass {
		verdict, j.result.Covers = result.Open, nil
	}
	j.result.Aborted = true
	j.problem(verdict, d)
}
