package verify

import (
	"fmt"
	"slices"
	"strings"

	"archlang/lang/model"
	"archlang/result"
)

// assumptions lists what a passing test takes for granted. That a scenario's pins
// hold and its other calls succeed is its very point, so it has fewer.
func (j *job) assumptions() []result.Assumption {
	neverFailing, awaits := j.assumed()
	arrivals := ofSteps(result.Arrives, slices.DeleteFunc(awaits, (*model.Step).IsUnderDeadline))
	if !j.spec.Proof {
		return arrivals
	}
	return slices.Concat(
		j.assumedPins(),
		ofSteps(result.NeverFails, slices.DeleteFunc(slices.Clone(neverFailing), isInert)),
		ofSteps(result.FailsAsListed, j.callsWithListedCauses(neverFailing)),
		j.assumedOfDurations(),
		ofSteps(result.TakesNoLess, j.callsThatMustLast()),
		ofSteps(result.CleansUp, j.shieldedSteps()),
		arrivals,
		j.assumedOfEffects(neverFailing),
		j.assumedOfTranslation(),
		j.assumedFaultBounds(),
		j.assumedLoopsEnd(),
	)
}

// holds reports whether a list of steps in text order has one.
func holds(steps []*model.Step, s *model.Step) bool {
	_, found := slices.BinarySearchFunc(steps, s, func(a, b *model.Step) int { return a.Index - b.Index })
	return found
}

// ofSteps makes one assumption of all the steps that it reads the same for.
func ofSteps(kind result.AssumptionKind, steps []*model.Step) (list []result.Assumption) {
	type key struct{ name, causes string }
	indexes := map[key]int{}
	for _, s := range steps {
		a := result.Assumption{Kind: kind, Subject: s.Name}
		if kind == result.FailsAsListed {
			a.Causes = slices.Sorted(slices.Values(s.FailureCauses(true)))
		}
		k := key{s.Name, strings.Join(a.Causes, "\x00")}
		if _, known := indexes[k]; !known {
			indexes[k] = len(list)
			list = append(list, a)
		}
		list[indexes[k]].Places++
	}
	return list
}

// assumedPins lists the pins that rule something out, which a plain `any` does not.
func (j *job) assumedPins() (list []result.Assumption) {
	for _, first := range j.spec.FirstPins {
		list = append(list, result.Assumption{Kind: result.Pinned, Subject: first.Span.Text()})
	}
	for _, pin := range j.spec.Pins {
		narrows := func(v model.Value) bool {
			return v.KindAt(pin.Places[0]) != model.AnyValue || v.Takes != nil || v.After != nil
		}
		if slices.ContainsFunc(pin.Values, narrows) {
			text := strings.Join(strings.Fields(pin.Span.Text()), " ")
			list = append(list, result.Assumption{Kind: result.Pinned, Subject: text})
		}
	}
	return list
}

func (j *job) assumedLoopsEnd() []result.Assumption {
	if !j.spec.LoopsEnd || !slices.ContainsFunc(j.spec.Process.Steps, (*model.Step).IsUnbounded) {
		return nil
	}
	return []result.Assumption{{Kind: result.LoopsEnd}}
}

func isInert(s *model.Step) bool { return s.Origin().Inert }

func (j *job) assumedOfTranslation() (list []result.Assumption) {
	if translation := j.spec.Process.Translation(); translation != nil {
		for _, text := range translation.Assumptions {
			list = append(list, result.Assumption{Kind: result.OutsideModel, Subject: text})
		}
	}
	return list
}

func (j *job) assumedFaultBounds() (list []result.Assumption) {
	for _, check := range j.spec.Given {
		if check.Kind == model.FaultsCheck {
			bound := fmt.Sprintf("faults %s %d", check.Op, check.N)
			list = append(list, result.Assumption{Kind: result.FaultBound, Subject: bound})
		}
	}
	return list
}

// callsWhere returns the calls that a run may meet and that pass a test.
func (j *job) callsWhere(test func(*model.Step) bool) (calls []*model.Step) {
	for _, s := range j.spec.Process.Steps {
		if s.Kind == model.Call && j.isMet[s.Index] && test(s) {
			calls = append(calls, s)
		}
	}
	return calls
}

// callsWithListedCauses returns the calls whose `may fail` list rules out every other
// failure. It leaves out some calls, which are in text order.
func (j *job) callsWithListedCauses(except []*model.Step) []*model.Step {
	return j.callsWhere(func(s *model.Step) bool {
		claimsLess := len(s.Excluded) > 0 && j.spec.Process.Translation() == nil // of a Task, it is a fact
		return (len(s.Causes) > 0 || claimsLess) && !holds(except, s)
	})
}

// shieldedSteps returns the calls and awaits of the cleanups that run after a stop, or while one can
// come. The language shields them from it, where an engine may leave that to the workflow's code.
func (j *job) shieldedSteps() (shielded []*model.Step) {
	steps := j.spec.Process.Steps
	inCleanup := make([]bool, len(steps))
	mark := func(s *model.Step) { inCleanup[s.Index] = true }
	var stoppableSaga *model.Step // the outermost, of those that were entered last
	for _, s := range steps {
		inStoppableSaga := stoppableSaga != nil && stoppableSaga.Holds(s)
		if s.Kind == model.Saga && s.Nearest != nil && !inStoppableSaga {
			stoppableSaga = s
		}
		if s.Unwind != nil && inStoppableSaga {
			model.VisitAll([]*model.Step{s.Unwind}, mark)
		}
		if s.Kind == model.Try && s.Finally() != nil && (s.Nearest != nil || len(s.Stoppers) > 0) {
			model.VisitAll(s.Finally().Steps, mark)
		}
		isWork := s.Kind == model.Call && !isInert(s) || s.Kind == model.Await
		if inCleanup[s.Index] && isWork && j.isMet[s.Index] {
			shielded = append(shielded, s)
		}
	}
	return shielded
}
