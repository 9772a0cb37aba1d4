package interp

import (
	"slices"

	"archlang/lang/model"
)

// stopOptions returns the ways in which the pins let the step be stopped, overruns aside.
func (q *Question) stopOptions() (options []model.Answer) {
	allowed := q.spec.StopOptions(q.Step, q.value)
	if len(allowed.By) == 0 {
		return nil
	}
	deadlines := q.heeded(q.time.deadlines())
	for i, stopper := range q.Step.StoppedBy() {
		if !slices.Contains(allowed.By, stopper) || q.isIgnoredStop(stopper) {
			continue
		}
		if stopper.Kind == model.DeadlineStopper && !allowed.Pinned && !q.canLastUntil(stopper, deadlines) {
			continue
		}
		if allowed.Started {
			options = append(options, model.Answer{Way: model.Stops, By: i})
		}
		if allowed.Unsent {
			options = append(options, model.Answer{Way: model.Unsent, By: i})
		}
	}
	return options
}

// Stops lists every way in which a pin could have the step stopped, none with an effect.
func (q *Question) Stops() (stops []model.Answer) {
	if !q.Step.Kind.TakesTime() {
		return nil
	}
	for i := range q.Step.StoppedBy() {
		stops = append(stops, model.Answer{Way: model.Stops, By: i})
		if q.Step.Kind == model.Call {
			stops = append(stops, model.Answer{Way: model.Unsent, By: i})
		}
	}
	return stops
}

func indexOf(stopper *model.Stopper, deadlines []deadline) int {
	return slices.IndexFunc(deadlines, func(d deadline) bool { return d.try == stopper.Owner })
}

// canLastUntil reports whether the step can still be under way when a deadline comes.
func (q *Question) canLastUntil(stopper *model.Stopper, deadlines []deadline) bool {
	lasts := sum(q.wholeDelay(q.delays))
	if q.canBeSlow() {
		lasts = Unbounded
	}
	for _, d := range deadlines {
		lasts = min(lasts, d.left.Most)
	}
	at := indexOf(stopper, deadlines)
	for i, inner := range deadlines[:at] {
		whenItBegan := deadlines[i+1].body.deadlines()
		if inner.try.After < whenItBegan[at-i-1].left.Least {
			return false
		}
	}
	return lasts >= deadlines[at].left.Least
}

// overrun returns what becomes of an answer once the deadlines around the step have had
// their say, and whether one of them stopped it for want of time.
func (q *Question) overrun(a model.Answer) (actual model.Answer, overran bool) {
	if q.time.try == nil || !q.Step.Kind.TakesTime() {
		return a, false
	}
	by := stopperOf(q.Step, a)
	if q.isIgnoredStop(by) {
		return a, false
	}
	deadlines := q.heeded(q.time.deadlines())
	system, business, _ := q.timeTaken(a, by)
	least := system.plus(business).Least
	own := -1
	if by != nil && by.Kind == model.DeadlineStopper {
		own = indexOf(by, deadlines)
	}
	var first deadline
	for i, d := range deadlines {
		comesNoLater := own >= 0 && i >= own && d.left.Most <= deadlines[own].left.Most
		if (least >= d.left.Most || comesNoLater) && (first.try == nil || d.left.Most <= first.left.Most) {
			first = d
		}
	}
	if first.try == nil {
		return a, false
	}
	actual = model.Answer{Way: model.Stops, Applied: a.Applied, Late: a.Late, Takes: a.Takes, After: a.After}
	actual.By = slices.IndexFunc(q.Step.StoppedBy(), func(stopper *model.Stopper) bool {
		return stopper.Kind == model.DeadlineStopper && stopper.Owner == first.try
	})
	if q.Step.Kind == model.Call && (a.Way == model.Unsent || first.left.Most == 0) {
		actual.Way, actual.Applied, actual.Late = model.Unsent, false, false
	}
	return actual, least >= first.left.Most
}
