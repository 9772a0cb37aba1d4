package verify

import (
	"fmt"
	"slices"

	"archlang/engine"
	"archlang/lang/diag"
	"archlang/lang/interp"
	"archlang/lang/model"
	"archlang/result"
)

// refute reports the smallest trace that breaks a check, and whether there is one.
func (j *job) refute() (bool, error) {
	example, err := j.runs.Counterexample()
	if err != nil || example == nil {
		return false, err
	}
	j.isRefuted = true
	if j.terse {
		j.result.Verdict = result.Fail
		return true, nil
	}
	shown, err := j.showCounterexample(example)
	if err == nil {
		err = j.listOtherBroken(shown)
		j.isRough = j.isRough || err != nil
		err = unlessRanOut(err)
	}
	j.limitProblems()
	return true, err
}

// showCounterexample reports a trace, and returns the checks that it breaks.
func (j *job) showCounterexample(example *engine.Example) (shown []*model.Check, err error) {
	trace := example.Trace
	claims := j.spec.Then
	if trace.Stuck != nil {
		j.problem(result.Fail, explainStuck(trace))
		claims = slices.DeleteFunc(slices.Clone(claims), func(c *model.Check) bool { return !c.IsIrreparable() })
	}
	var blame []int
	var turnings []*interp.Entry
	var absent []*model.Ref
	for _, check := range claims {
		judgement := trace.Judge(check)
		if check.Sometimes || judgement.Holds {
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
		var d diag.Diagnostic
		if check.Kind != model.TimeCheck {
			d = explain(trace, check, judgement)
		} else if d, err = j.explainBudget(check, trace, new(model.Duration(judgement.Actual))); err != nil {
			return nil, err
		}
		j.problem(result.Fail, d)
		blame, turnings = append(blame, judgement.Blame...), append(turnings, judgement.Turning)
	}
	if shown == nil && trace.Stuck == nil {
		return nil, fmt.Errorf("%w: the counterexample breaks no check", engine.ErrDisagree)
	}
	teller := newTeller(trace, blame).blaming(slices.Concat(turnings, trace.Stuck)...)
	teller.rules = surprises(trace, shown)
	j.result.Counterexample = teller.tell(trace)
	j.result.Counterexample.Minimal = example.IsMinimal
	j.isRough = j.isRough || !example.IsMinimal
	return shown, nil
}

func confirmBroken(trace *interp.Trace, check *model.Check) error {
	if trace.Judge(check).Holds {
		return fmt.Errorf("%w: the counterexample does not break `%s`", engine.ErrDisagree, check.Span.Text())
	}
	return nil
}

// listOtherBroken reports the checks that only other traces break.
func (j *job) listOtherBroken(shown []*model.Check) error {
	if j.hasProblemsToSpare() {
		return nil
	}
	ofThisTrace := len(j.result.Problems)
	defer func() { diag.Sorted(j.result.Problems[ofThisTrace:]) }()
	q := engine.Query{Show: engine.AnyTrace, Most: mostListed + 2 - ofThisTrace, IsDetail: true}
	for _, check := range j.spec.Then {
		switch {
		case check.Sometimes || slices.Contains(shown, check):
		case check.Kind == model.ChainCheck: // a chain that lacks a link would only repeat that link's own check
			q.Facts = append(q.Facts, engine.Fact{Kind: engine.Misorders, Check: check})
		default:
			q.Facts = append(q.Facts, engine.Fact{Kind: engine.Breaks, Check: check})
		}
	}
	found, err := j.runs.Find(q)
	for _, f := range found {
		if err := j.reportOtherBroken(q.Facts[f.Fact].Check, f.Trace); err != nil {
			return err
		}
	}
	return err
}

func (j *job) reportOtherBroken(check *model.Check, trace *interp.Trace) error {
	err := confirmBroken(trace, check)
	d := diag.Errorf(check.Span, "another trace breaks this check too")
	if check.Kind == model.ChainCheck {
		d.Message = "another trace has the steps from here on in a different order"
	}
	if check.Kind == model.TimeCheck && err == nil {
		d, err = j.explainBudget(check, trace, nil)
	}
	if err == nil {
		j.problem(result.Fail, d)
	}
	return err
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
