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

// possible returns, for each fact of a query, whether it can hold.
func (j *job) possible(q engine.Query) ([]bool, error) {
	if len(q.Facts) == 0 {
		return nil, nil
	}
	q.IsDetail = j.isDecided
	found, err := j.runs.Find(q)
	can := make([]bool, len(q.Facts))
	for _, f := range found {
		can[f.Fact] = true
	}
	return can, err
}

// find returns an example of a fact, or nil if no trace has it.
func (j *job) find(fact engine.Fact, show engine.Show, ignoring ...*model.Check) (*engine.Example, error) {
	q := engine.Query{Facts: []engine.Fact{fact}, Show: show, Ignoring: ignoring, IsDetail: j.isDecided}
	found, err := j.runs.Find(q)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return &found[0].Example, nil
}

// anyTrace returns nil if the test has none. The example has its trace only if that is the one to show.
func (j *job) anyTrace() (*engine.Example, error) {
	isSometimes := func(c *model.Check) bool { return c.Sometimes }
	show := engine.NoTrace
	if j.Witnesses && !j.terse && !slices.ContainsFunc(j.spec.Then, isSometimes) {
		show = engine.AnyTrace
	}
	return j.find(engine.Fact{Kind: engine.Anything}, show)
}

// reportNoTrace blames the check of `given` that leaves no trace.
func (j *job) reportNoTrace() error {
	check, alone, err := j.givenThatRulesOut(engine.Fact{Kind: engine.Anything})
	if err != nil {
		return err
	}
	if check == nil {
		return j.reportNoRun()
	}
	hint := "no trace that the pins allow makes this true"
	if !alone {
		hint += ", together with the checks before it"
	}
	d := diag.Errorf(check.Span, "no trace satisfies `given`, so the test would prove nothing")
	j.problem(result.Fail, d.WithHint(hint))
	return nil
}

// givenThatRulesOut returns the check of `given` that leaves no trace with a fact,
// alone or else with those before it. It is nil if the pins leave none anyway.
func (j *job) givenThatRulesOut(fact engine.Fact) (check *model.Check, alone bool, err error) {
	given := j.spec.Given
	if len(given) == 0 {
		return nil, false, nil
	}
	some, err := j.find(fact, engine.NoTrace, given...)
	for i := 0; some != nil && i < len(given); i++ {
		some, err = j.find(fact, engine.NoTrace, given[i+1:]...)
		if some == nil && err == nil {
			withItAlone, err := j.find(fact, engine.NoTrace, slices.Concat(given[:i], given[i+1:])...)
			return given[i], withItAlone == nil, err
		}
	}
	return nil, false, err
}

// witness finds a trace for each `sometimes`, and reports those that have none. It also shows some trace, if not nil.
func (j *job) witness(some *interp.Trace) error {
	show := engine.AnyTrace // which the interpreter then judges
	if j.terse {
		show = engine.NoTrace
	} else if j.Witnesses {
		show = engine.SmallestTrace
	}
	for _, check := range j.spec.Then {
		if !check.Sometimes {
			continue
		}
		example, err := j.find(engine.Fact{Kind: engine.Holds, Check: check}, show)
		switch {
		case err != nil:
			return err
		case example == nil:
			j.problem(result.Fail, diag.Errorf(check.Span, "this is true of no trace"))
		case j.terse:
		case !example.Trace.Judge(check).Holds:
			return fmt.Errorf("%w: the witness of `%s` is none", engine.ErrDisagree, check.Span.Text())
		case j.Witnesses:
			story := newTeller(example.Trace, example.Trace.Judge(check).Blame).tell(example.Trace)
			story.Check, story.Minimal = check.Span.Text(), example.IsMinimal
			j.result.Witnesses = append(j.result.Witnesses, story)
		}
	}
	if some != nil {
		j.result.Witnesses = []*result.Trace{newTeller(some, nil).tell(some)}
	}
	return nil
}

func (j *job) cover() error {
	facts := make([]engine.Fact, len(j.spec.Process.Outcomes))
	for i := range facts {
		facts[i] = engine.Fact{Kind: engine.Covers, Outcome: i}
	}
	covered, err := j.possible(engine.Query{Facts: facts})
	for outcome, isCovered := range covered {
		if isCovered {
			j.result.Covers = append(j.result.Covers, outcome)
		}
	}
	return err
}

// assume lists what a PASS takes for granted.
func (j *job) assume() error {
	steps := j.spec.Process.Steps
	facts := make([]engine.Fact, 0, 2*len(steps))
	for _, s := range steps {
		if s.Kind == model.Await || s.Kind == model.Call && j.spec.Proof {
			facts = append(facts, engine.Fact{Kind: engine.Meets, Step: s})
		}
		if s.Kind == model.Call && j.spec.Proof {
			facts = append(facts, engine.Fact{Kind: engine.Fails, Step: s})
		}
	}
	can, err := j.possible(engine.Query{Facts: facts, Among: engine.Roughly})
	if err != nil {
		return err
	}
	j.isMet, j.canFail = make([]bool, len(steps)), make([]bool, len(steps))
	for i, f := range facts {
		if f.Kind == engine.Meets {
			j.isMet[f.Step.Index] = can[i]
		} else {
			j.canFail[f.Step.Index] = can[i]
		}
	}
	j.result.Assume(j.assumptions()...)
	return nil
}

// assumed returns the calls that a proof keeps from failing, and the awaits that have no deadline.
func (j *job) assumed() (calls, awaits []*model.Step) {
	for i, s := range j.spec.Process.Steps {
		switch {
		case !j.isMet[i]:
		case s.Kind == model.Call && !j.canFail[i]:
			calls = append(calls, s)
		case s.Kind == model.Await && !s.HasDeadline && !s.IsWait(): // a wait that never arrives fails the test
			awaits = append(awaits, s)
		}
	}
	return calls, awaits
}
