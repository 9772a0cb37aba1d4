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

// refute looks for a trace that breaks a check, and reports the smallest.
func (j *job) refute() bool {
	checks, broken := j.checks, slices.Clone(j.breaks)
	anyBroken := j.Any(broken)
	m := j.best // the search for a depth may have come upon it
	if m == nil {
		m = j.Solve(j.And(j.traces, anyBroken))
	}
	if m == nil {
		return false
	}
	if j.terse {
		j.result.Verdict = result.Fail
		return true
	}
	minimal := j.isMinimal && !j.tooShallow
	if j.best == nil {
		j.ruleOutUnbroken(broken)
		minimal = j.shrink(j.Any(broken), &m)
	}
	j.preferOuterStops(j.Any(broken), &m)
	var shown []*model.Check
	j.evenIfLate(func() { shown = j.showCounterexample(m, minimal, checks, broken) })
	for i, check := range checks {
		if slices.Contains(shown, check) {
			broken[i] = solver.False
		} else if check.Kind == model.ChainCheck {
			// A chain that lacks a link would only repeat that link's own check.
			broken[i] = j.And(broken[i], j.hasEveryLink(check))
		}
	}
	j.improve(func() { j.listOtherBroken(checks, broken) })
	j.limitProblems()
	return true
}

// preferOuterStops looks for a model of the same size in which a deadline or an event stops the
// branches of a fork. A stop by the fork that such a one outranks is hard to make sense of.
func (j *job) preferOuterStops(condition solver.Bool, m **solver.Model) {
	e := j.encoding
	j.improve(func() {
		byFork := e.StopsInInnerFork()
		if !(*m).Holds(byFork) {
			return
		}
		asSmall := j.And(j.Limit(e.Faults(), (*m).Value(e.Faults())), j.Limit(e.Steps(), (*m).Value(e.Steps())))
		if plainer := j.Solve(j.All([]solver.Bool{j.traces, condition, asSmall, byFork.Not()})); plainer != nil {
			*m = plainer
		}
	})
}

// ruleOutUnbroken makes False the terms of the checks that no trace breaks, if there are many checks and
// few are broken. The report needs that anyway, and shrinking then has only those few to weigh.
func (j *job) ruleOutUnbroken(broken []solver.Bool) {
	if len(broken) <= mostListed {
		return
	}
	j.improve(func() {
		possible, count := make([]solver.Bool, len(broken)), 0
		j.Satisfiable(j.traces, broken, func(i int, _ *solver.Model) bool {
			possible[i] = broken[i]
			count++
			return count <= mostListed
		})
		if count <= mostListed {
			copy(broken, possible)
		}
	})
}

func (j *job) hasEveryLink(chain *model.Check) solver.Bool {
	var happens []solver.Bool
	for _, ref := range slices.Concat(chain.Links...) {
		happens = append(happens, j.encoding.Happens(ref))
	}
	return j.All(happens)
}

// improve runs work that only adds to a report, for a tenth of the test's time. It
// reports whether the work was finished.
func (j *job) improve(work func()) bool { return j.tryFor(j.Timeout/10, work) }

// tryFor gives work a share of the test's time. A short share is made up to a second, if that much is left.
func (j *job) tryFor(share time.Duration, work func()) bool {
	limit := max(share, min(time.Second, time.Until(j.deadline)))
	ctx, cancel := context.WithTimeout(j.ctx, limit)
	defer cancel()
	err := j.Within(ctx, work)
	_, isLimit := errors.AsType[*solver.LimitError](err)
	if err != nil && !isLimit && !errors.Is(err, context.DeadlineExceeded) {
		solver.Abandon(err)
	}
	return err == nil
}

// shrink makes *m a model of the condition with the fewest faults, and then the
// fewest steps. It reports whether there was time to prove that it is.
func (j *job) shrink(condition solver.Bool, m **solver.Model) bool {
	return j.smallest(j.And(j.traces, condition), m)
}

// smallest is shrink for a goal that says itself which runs count.
func (j *job) smallest(goal solver.Bool, m **solver.Model) bool {
	finished := j.tryFor(j.Timeout/3, func() {
		j.Optimize(goal, m, solver.Least(j.encoding.Faults()), solver.Least(j.encoding.Steps()))
	})
	return finished && !j.tooShallow
}

// showCounterexample replays a model, and reports and returns the checks that it breaks.
func (j *job) showCounterexample(
	m *solver.Model, minimal bool, checks []*model.Check, broken []solver.Bool,
) []*model.Check {
	trace := j.confirmedTrace(m, checks, broken)
	var shown []*model.Check
	var blame []int
	var absent []*model.Ref
	for _, check := range checks {
		judgement := trace.Judge(check)
		if judgement.Holds {
			continue
		}
		shown = append(shown, check)
		if check.Kind == model.CountCheck && judgement.Actual == 0 {
			absent = append(absent, check.Ref)
		}
		repeatsAnother := slices.Contains(absent, judgement.Missing)
		if repeatsAnother || j.hasProblemsToSpare() {
			continue
		}
		if check.Kind == model.TimeCheck {
			j.problem(result.Fail, j.explainBudget(check, m, new(model.Duration(judgement.Actual))))
		} else {
			j.problem(result.Fail, explain(trace, check, judgement))
		}
		blame = append(blame, judgement.Blame...)
	}
	teller := newTeller(trace, blame)
	teller.rules = surprises(trace, shown)
	j.result.Counterexample = teller.tell(trace)
	j.result.Counterexample.Minimal = minimal
	return shown
}

// confirmedTrace replays a model, and has the interpreter confirm its size and the
// checks that it breaks. One interleaving can be sure to break only one check of order.
func (j *job) confirmedTrace(m *solver.Model, checks []*model.Check, broken []solver.Bool) *interp.Trace {
	var claimed []*model.Check
	var worstFor *model.Check
	for i, check := range checks {
		switch {
		case !m.Holds(broken[i]):
		case !check.DependsOnOrder():
			claimed = append(claimed, check)
		case worstFor == nil:
			worstFor = check
			claimed = append(claimed, check)
		}
	}
	trace := j.replay(m, worstFor)
	confirmBroken(trace, claimed...)
	faults, steps := m.Value(j.encoding.Faults()), m.Value(j.encoding.Steps())
	if int(faults) != trace.Faults() || int(steps) != trace.Steps() {
		solver.Abandon(fmt.Errorf("%w on the size of the trace", errDisagree))
	}
	return trace
}

func confirmBroken(trace *interp.Trace, checks ...*model.Check) {
	for _, check := range checks {
		if trace.Judge(check).Holds {
			solver.Abandon(fmt.Errorf("%w: the counterexample does not break `%s`", errDisagree, check.Span.Text()))
		}
	}
}

// listOtherBroken reports the checks that only other traces break.
func (j *job) listOtherBroken(checks []*model.Check, broken []solver.Bool) {
	if j.hasProblemsToSpare() {
		return
	}
	ofThisTrace := len(j.result.Problems)
	defer func() { diag.Sorted(j.result.Problems[ofThisTrace:]) }()
	j.Satisfiable(j.traces, broken, func(i int, m *solver.Model) bool {
		check := checks[i]
		confirmBroken(j.replay(m, check), check)
		d := diag.Errorf(check.Span, "another trace breaks this check too")
		if check.Kind == model.ChainCheck {
			d.Message = "another trace has the steps from here on in a different order"
		}
		if check.Kind == model.TimeCheck {
			d = j.explainBudget(check, m, nil)
		}
		j.problem(result.Fail, d)
		return !j.hasProblemsToSpare()
	})
}

// hasProblemsToSpare reports whether it is known that not all problems will be listed.
// A line that says so would be no shorter than the first problem that is left out.
func (j *job) hasProblemsToSpare() bool { return len(j.result.Problems) > mostListed+1 }

func (j *job) limitProblems() {
	if j.hasProblemsToSpare() {
		j.result.Problems = j.result.Problems[:mostListed]
		j.problem(result.Fail, diag.Errorf(j.test.Span, "more checks are broken than these"))
	}
}
