package interp

import (
	"slices"

	"archlang/lang/model"
)

// Chooser answers a run's questions. An error stops the run.
type Chooser func(*Question) (model.Answer, error)

// Question is a choice point that a run has met.
type Question struct {
	Step *model.Step

	spec   *model.Spec
	value  *model.Value  // the pin's value that decides here, or nil
	same   *model.Answer // the answer that a `same` pin has already given
	rounds int           // the most that an open `each` is offered
}

// Forced returns the answer if the pins leave only one.
func (q *Question) Forced() (model.Answer, bool) {
	s, v := q.Step, q.value
	switch {
	case q.same != nil:
		return *q.same, true
	case q.spec.Answers(s, v) > 1:
		return model.Answer{}, false
	case s.Kind == model.Call:
		return q.callOptions()[0], true
	case v == nil || v.LeavesOpen(s):
		return model.Answer{}, true // the only case, or an await with no deadline
	}
	switch v.KindAt(s) {
	case model.NoValue, model.ElapsesValue:
		return model.Answer{Way: 1}, true
	case model.RoundsValue:
		return model.Answer{Rounds: v.Rounds}, true
	case model.CasesValue:
		if s.Kind == model.SelectOne {
			return model.Answer{Way: model.Way(v.CasesAt(s)[0])}, true
		}
		return model.Answer{Cases: v.CasesAt(s)}, true
	}
	return model.Answer{}, true
}

func (q *Question) callOptions() (options []model.Answer) {
	succeeds, causes := q.spec.CallOptions(q.Step, q.value)
	if succeeds {
		options = append(options, model.Answer{})
	}
	for _, cause := range causes {
		options = append(options, model.Answer{Way: model.Fails, Cause: cause})
	}
	return options
}

// Options lists every answer that the pins allow. For a select of any cases
// their number is factorial.
func (q *Question) Options() (options []model.Answer) {
	if only, ok := q.Forced(); ok {
		return []model.Answer{only}
	}
	switch s := q.Step; s.Kind {
	case model.Call:
		return q.callOptions()
	case model.SelectAny:
		options = []model.Answer{{}}
		for i := 0; i < len(options); i++ {
			for next := range s.Arms {
				if listed := options[i].Cases; !slices.Contains(listed, next) {
					options = append(options, model.Answer{Cases: append(slices.Clip(listed), next)})
				}
			}
		}
	case model.Each:
		for n := range q.rounds + 1 {
			options = append(options, model.Answer{Rounds: n})
		}
	default:
		for way := range ways(s) {
			options = append(options, model.Answer{Way: model.Way(way)})
		}
	}
	return options
}

// ways counts the values that Answer.Way can have at a step.
func ways(s *model.Step) int {
	switch {
	case s.Kind == model.SelectOne:
		return len(s.Arms)
	case s.Kind == model.Await && !s.HasDeadline, s.Kind == model.SelectAny, s.Kind == model.Each:
		return 1
	}
	return 2
}

// possible reports whether any pin could give the answer.
func (q *Question) possible(a model.Answer) bool {
	s := q.Step
	distinct := slices.Compact(slices.Sorted(slices.Values(a.Cases)))
	if len(distinct) < len(a.Cases) || len(distinct) > 0 && (distinct[0] < 0 || distinct[len(distinct)-1] >= len(s.Arms)) {
		return false
	}
	for _, delay := range []*model.Duration{a.Takes, a.After, a.Wait} {
		if delay != nil && (*delay < 0 || *delay > model.MaxDuration) {
			return false
		}
	}
	return a.Way >= 0 && int(a.Way) < ways(s) && a.Rounds >= 0 && (s.Max == 0 || a.Rounds <= s.Max) &&
		(a.Wait == nil || !s.HasDeadline || *a.Wait <= s.After)
}

// allows reports whether the pins allow a possible answer.
func (q *Question) allows(a model.Answer) bool {
	same := func(b model.Answer) bool {
		return a.Way == b.Way && a.Cause == b.Cause && a.Rounds == b.Rounds && slices.Equal(a.Cases, b.Cases)
	}
	if only, ok := q.Forced(); ok {
		return same(only)
	}
	return q.Step.Kind != model.Call || slices.ContainsFunc(q.callOptions(), same)
}
