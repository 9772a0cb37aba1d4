// Package verify asks an engine about one test, and makes a verdict of the answers.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"archlang/engine"
	"archlang/lang/diag"
	"archlang/lang/interp"
	"archlang/lang/model"
	"archlang/result"
	"archlang/search"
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
	// EngineName says which engine decides.
	EngineName EngineName
	// Recheck has each test decided again, in another way.
	Recheck bool
}

func (o Options) forEngine(terse bool) engine.Options {
	return engine.Options{Unroll: o.Unroll, Timeout: o.Timeout, Terse: terse}
}

// Checker checks one test at a time.
type Checker struct {
	Options
	// Engine, if set, is asked in place of formulas on the Backend.
	Engine  engine.Engine
	Backend Backend
	// Search is the other engine.
	Search search.Engine
}

// job is the checking of one test.
type job struct {
	Options
	runs   engine.Runs
	test   *model.Test
	spec   *model.Spec
	result *result.Test
	// terse asks for the verdict alone: no warnings, traces, coverage or assumptions.
	terse bool
	// isSearched says that the engine is search, of the exact states or of an outline.
	isSearched bool
	// isDecided is set once a verdict other than PASS is known.
	isDecided bool
	// isRefuted is set once a whole trace is known to fail the test.
	isRefuted bool
	// isUndecided is set if the test is OPEN for want of an answer, and not by a rule of the language.
	isUndecided bool
	// isRough is set if the counterexample is not proved smallest, a worst case is not exact, or more may be broken.
	isRough bool
	// isMet and canFail say, by index, which calls and awaits a run may meet, and which calls may fail.
	isMet, canFail []bool
}

// Describe returns the result of a test that has not been checked.
func Describe(test *model.Test) *result.Test {
	return &result.Test{Process: test.Process.Name, Name: test.Name, ID: test.ID, Location: test.Span.Location().Bare()}
}

// Check gives a test its verdict. The verdict is PASS only if every query was answered.
func (c *Checker) Check(ctx context.Context, test *model.Test) *result.Test {
	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	j, err := c.decide(limited, test, false)
	if err != nil {
		j.giveUp(err)
	}
	if c.Recheck {
		c.recheck(ctx, j)
	}
	return j.result
}

// decide does the work on a test, and says why if that stopped short.
func (c *Checker) decide(ctx context.Context, test *model.Test, terse bool) (*job, error) {
	spec, faults := test.Bind()
	j := &job{Options: c.Options, test: test, spec: spec, result: Describe(test), terse: terse}
	j.result.Proof = spec.Proof
	if len(faults) > 0 {
		j.result.Verdict, j.result.Problems = result.Fail, diag.Sorted(faults)
		return j, nil
	}
	if c.usesBothEngines(spec) {
		return c.askBothEngines(ctx, j)
	}
	return j.ask(ctx, c.engine(spec))
}

// ask does a job that has not begun with one engine. It leaves the job as it was, and returns a copy that is done.
func (j *job) ask(ctx context.Context, e engine.Engine) (*job, error) {
	j = new(*j)
	j.result = new(*j.result)
	switch e.(type) {
	case search.Engine, search.Outline:
		j.isSearched = true
	}
	err := ctx.Err()
	if err == nil {
		j.runs, err = e.Explore(ctx, j.spec, j.forEngine(j.terse))
	}
	if err == nil {
		err = j.run()
	}
	return j, err
}

// run follows the table of verdicts, whose first row that applies decides.
func (j *job) run() error {
	if err := j.inFull(j.warnOfUnsettled); err != nil {
		return err
	}
	for _, row := range []func() (bool, error){j.refute, j.judgeLoops} {
		applies, err := row()
		if err != nil {
			return err
		}
		if applies {
			j.isDecided = true
			return unlessRanOut(j.inFull(j.warnIfAnyTrace))
		}
	}
	some, err := j.anyTrace()
	if err != nil {
		return err
	}
	if some == nil {
		return j.reportNoTrace()
	}
	if err := j.inFull(j.warnOfIdleParts); err != nil {
		return err
	}
	if err := j.witness(some.Trace); err != nil || j.result.Problems != nil {
		return err
	}
	if j.reportUnlinked() {
		return nil
	}
	if err := j.inFull(j.cover, j.assume); err != nil {
		return err
	}
	j.result.Verdict = result.Pass
	return nil
}

// inFull does work that explains a verdict, and never changes it.
func (j *job) inFull(works ...func() error) error {
	if j.terse {
		return nil
	}
	for _, work := range works {
		if err := work(); err != nil {
			return err
		}
	}
	return nil
}

// unlessRanOut forgives work that only adds to a report for running out of time, or into a limit.
func unlessRanOut(err error) error {
	if engine.RanOut(err) {
		return nil
	}
	return err
}

func (j *job) problem(verdict result.Verdict, d diag.Diagnostic) {
	j.result.Verdict, j.result.Problems = verdict, append(j.result.Problems, d)
}

// Explain words an error that stopped the work. It is a fault, of the solver or of
// archlang, unless a stated limit was reached.
func (o Options) Explain(err error) (reason, hint string, isFault bool) {
	limit, isLimit := errors.AsType[*engine.LimitError](err)
	switch {
	case isLimit:
		return err.Error(), cmp.Or(limit.Hint, "pin more of its choices, or lower its `max` and `retry` numbers"), false
	case errors.Is(err, interp.ErrTooLong):
		return interp.ErrTooLong.Error(), "", false
	case errors.Is(err, context.DeadlineExceeded):
		reason = fmt.Sprintf("the time limit of %v was reached", o.Timeout)
		return reason, "raise it with --timeout, or pin more of the test's choices", false
	case errors.Is(err, context.Canceled):
		return "the run was interrupted", "", true
	case errors.Is(err, engine.ErrDisagree):
		return err.Error(), "this is a fault in archlang; please report it with the model", true
	}
	return err.Error(), "--solver builtin needs no other program", true
}

// giveUp records why the work stopped. A failure that was already replayed stands.
func (j *job) giveUp(err error) {
	reason, hint, isFault := j.Explain(err)
	d := diag.Errorf(j.test.Span, "not decided: %s", reason).WithHint(hint)
	if deep, ok := errors.AsType[*engine.DeepLoopError](err); ok && !isFault {
		const note = "this has no bound of its own, and %d rounds of it were being searched; one may settle the test"
		d = d.WithNote(deep.Loop.Span, fmt.Sprintf(note, deep.Rounds))
	}
	j.result.Aborted = isFault
	if j.result.Verdict != result.Fail {
		j.result.Covers, j.isUndecided = nil, true
		j.problem(result.Open, d)
	} else if j.result.Aborted {
		j.problem(result.Fail, d)
	}
}

// mostListed bounds the places that one message lists, and the queries that find them.
const mostListed = 10
