// Package verify turns one test into queries, and their answers into a verdict.
package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"archlang/lang/diag"
	"archlang/lang/interp"
	"archlang/lang/model"
	"archlang/result"
	"archlang/solver"
)

// The defaults of Options.
const (
	DefaultUnroll  = 3
	DefaultTimeout = 30 * time.Second
)

// Options adjust how tests are checked.
type Options struct {
	// Unroll is the least number of rounds that an open loop is searched for.
	Unroll int
	// Timeout is the time for one test.
	Timeout time.Duration
	// Witnesses asks for the traces of tests that pass.
	Witnesses bool
}

// Checker checks one test at a time.
type Checker struct {
	Options
	Backend solver.Backend
	// Observe, if set, is told of each query and its answer.
	Observe func(b *solver.Builder, goal solver.Bool, satisfiable bool)
}

// job is the checking of one test.
type job struct {
	*solver.Session
	Options
	depth
	ctx      context.Context // without the test's deadline
	deadline time.Time
	test     *model.Test
	spec     *model.Spec
	result   *result.Test
	// terse asks for the verdict alone: no warnings, traces, coverage or assumptions.
	terse bool
}

// Describe returns the result of a test that has not been checked.
func Describe(test *model.Test) *result.Test {
	return &result.Test{Process: test.Process.Name, Name: test.Name, ID: test.ID, Location: test.Span.Location().Bare()}
}

// Check gives a test its verdict. The verdict is PASS only if every query was answered.
func (c *Checker) Check(ctx context.Context, test *model.Test) *result.Test {
	j, err := c.decide(ctx, test, false)
	if err != nil {
		j.giveUp(err)
	}
	return j.result
}

// decide does the work on a test, and says why if that stopped short.
func (c *Checker) decide(ctx context.Context, test *model.Test, terse bool) (*job, error) {
	spec, faults := test.Bind()
	j := &job{Options: c.Options, ctx: ctx, test: test, spec: spec, result: Describe(test), terse: terse}
	j.result.Proof = spec.Proof
	if len(faults) > 0 {
		j.result.Verdict, j.result.Problems = result.Fail, diag.Sorted(faults)
		return j, nil
	}
	j.deadline = time.Now().Add(c.Timeout)
	limited, cancel := context.WithDeadline(ctx, j.deadline)
	defer cancel()
	j.Session = solver.NewSession(limited, c.Backend)
	if c.Observe != nil {
		j.Observe = func(goal solver.Bool, satisfiable bool) { c.Observe(j.Builder, goal, satisfiable) }
	}
	if err := limited.Err(); err != nil {
		return j, err
	}
	return j, solver.Guard(j.run)
}

// run follows the table of verdicts, whose first row that applies decides.
func (j *job) run() error {
	j.unroll()
	j.inFull(j.warnOfUnsettled)
	if j.refute() || j.judgeLoops() {
		j.improve(func() {
			if !j.terse && j.Solve(j.traces) != nil {
				j.warnOfIdleParts()
			}
		})
		return nil
	}
	some := j.Solve(j.traces)
	if some == nil {
		j.reportNoTrace()
		return nil
	}
	j.inFull(j.warnOfIdleParts)
	if !j.witness(some) {
		return nil
	}
	j.inFull(j.cover)
	j.inFull(func() { j.result.Assume(j.assumptions()...) })
	j.result.Verdict = result.Pass
	return nil
}

// inFull does work that explains a verdict, and never changes it.
func (j *job) inFull(work func()) {
	if !j.terse {
		work()
	}
}

func (j *job) problem(verdict result.Verdict, d diag.Diagnostic) {
	j.result.Verdict, j.result.Problems = verdict, append(j.result.Problems, d)
}

// Explain words an error that stopped the work. It is a fault, of the solver or of
// archlang, unless a stated limit was reached.
func (o Options) Explain(err error) (reason, hint string, isFault bool) {
	_, isLimit := errors.AsType[*solver.LimitError](err)
	switch {
	case isLimit:
		return err.Error(), "pin more of its choices, or lower its `max` and `retry` numbers", false
	case errors.Is(err, interp.ErrTooLong):
		return interp.ErrTooLong.Error(), "", false
	case errors.Is(err, context.DeadlineExceeded):
		reason = fmt.Sprintf("the time limit of %v was reached", o.Timeout)
		return reason, "raise it with --timeout, or pin more of the test's choices", false
	case errors.Is(err, context.Canceled):
		return "the run was interrupted", "", true
	case errors.Is(err, errDisagree):
		return err.Error(), "this is a fault in archlang; please report it with the model", true
	}
	return err.Error(), "--solver builtin needs no other program", true
}

// giveUp records why the work stopped. A failure that was already replayed stands.
func (j *job) giveUp(err error) {
	reason, hint, isFault := j.Explain(err)
	d := diag.Errorf(j.test.Span, "not decided: %s", reason).WithHint(hint)
	if !isFault {
		d = j.withDeepestLoop(d)
	}
	j.result.Aborted = isFault
	if j.result.Verdict != result.Fail {
		j.result.Covers = nil
		j.problem(result.Open, d)
	} else if j.result.Aborted {
		j.problem(result.Fail, d)
	}
}

// withDeepestLoop points at the loop without a bound that was unrolled furthest, if any went deep.
func (j *job) withDeepestLoop(d diag.Diagnostic) diag.Diagnostic {
	deep := slices.DeleteFunc(slices.Clone(j.loops), func(l loop) bool { return l.Rounds <= longestGuess })
	if len(deep) == 0 {
		return d
	}
	deepest := slices.MaxFunc(deep, func(x, y loop) int { return x.Rounds - y.Rounds })
	const note = "this has no bound, and %d rounds of it were being searched; a bound may settle the test"
	return d.WithNote(deepest.Span, fmt.Sprintf(note, deepest.Rounds))
}

// mostListed bounds the places that one message lists, and the queries that find them.
const mostListed = 10

// firstFew returns the first few items, in the order given, whose terms can hold.
func firstFew[T any](j *job, base solver.Bool, items []T, terms []solver.Bool) (found []T, more bool) {
	var indexes []int
	j.Satisfiable(base, terms, func(i int, _ *solver.Model) bool {
		indexes = append(indexes, i)
		return len(indexes) <= mostListed
	})
	slices.Sort(indexes)
	for _, i := range indexes[:min(len(indexes), mostListed)] {
		found = append(found, items[i])
	}
	return found, len(indexes) > mostListed
}

// reportNoTrace blames the check of `given` that leaves no trace.
func (j *job) reportNoTrace() {
	check, alone := j.givenThatRulesOut(solver.True)
	if check == nil {
		j.reportNoRun()
		return
	}
	hint := "no trace that the pins allow makes this true"
	if !alone {
		hint += ", together with the checks before it"
	}
	d := diag.Errorf(check.Span, "no trace satisfies `given`, so the test would prove nothing")
	j.problem(result.Fail, d.WithHint(hint))
}

// givenThatRulesOut returns the check of `given` that leaves no trace on which a term
// holds, alone or else with those before it. It is nil if the pins leave none anyway.
func (j *job) givenThatRulesOut(term solver.Bool) (check *model.Check, alone bool) {
	all := j.And(j.encoding.Ends(), term)
	if len(j.spec.Given) == 0 || j.Solve(all) == nil {
		return nil, false
	}
	left := all
	for _, check := range j.spec.Given {
		holds := j.encoding.Holds(check)
		left = j.And(left, holds)
		if j.Solve(left) == nil {
			return check, j.Solve(j.And(all, holds)) == nil
		}
	}
	return nil, false
}

// witness finds a trace for each `sometimes`, and reports whether all have one.
func (j *job) witness(some *solver.Model) bool {
	for _, check := range j.spec.Then {
		if !check.Sometimes {
			continue
		}
		holds := j.encoding.Holds(check)
		m := j.Solve(j.And(j.traces, holds))
		if m == nil {
			j.problem(result.Fail, diag.Errorf(check.Span, "this is true of no trace"))
			continue
		}
		if j.terse {
			continue
		}
		minimal := j.Witnesses && j.shrink(holds, &m)
		trace := j.replay(m, nil)
		if !trace.Judge(check).Holds {
			solver.Abandon(fmt.Errorf("%w: the witness of `%s` is none", errDisagree, check.Span.Text()))
		}
		if j.Witnesses {
			story := newTeller(trace, trace.Judge(check).Blame).tell(trace)
			story.Check, story.Minimal = check.Span.Text(), minimal
			j.result.Witnesses = append(j.result.Witnesses, story)
		}
	}
	if j.Witnesses && !j.terse && j.result.Witnesses == nil && j.result.Problems == nil {
		trace := j.replay(some, nil)
		j.result.Witnesses = []*result.Trace{newTeller(trace, nil).tell(trace)}
	}
	return j.result.Problems == nil
}

func (j *job) cover() {
	outcomes, terms := j.encoding.Outcomes(j.spec.Pinned().Covers)
	j.Satisfiable(j.traces, terms, func(i int, _ *solver.Model) bool {
		j.result.Covers = append(j.result.Covers, outcomes[i])
		return true
	})
	slices.Sort(j.result.Covers)
}
