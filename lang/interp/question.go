package interp

import (
	"cmp"
	"slices"

	"archlang/lang/model"
)

// Chooser answers a run's questions. An error stops the run.
type Chooser func(*Question) (model.Answer, error)

// Question is a choice point that a run has met.
type Question struct {
	Step *model.Step
	Position
	// Length is that of a timer, or of an await's deadline.
	Length model.Duration

	machine *Machine
	spec    *model.Spec
	value   *model.Value  // the pin's value that decides here, or nil
	delays  model.Answer  // those that the pins give
	same    *model.Answer // the answer that a `same` pin has already given
	keyUsed bool          // an earlier attempt of this idempotent call took effect
	// isKeyPending says that one is yet to land, and is sure to use the key if nothing else has.
	isKeyPending bool
	time         span
	// refusal is the cause with which a call's block would refuse it now, if any.
	refusal string
	// isBlocked marks a wait whose condition is false, and givesWay one whose `else` can run.
	isBlocked, givesWay bool
	// ruledOut marks the cases whose `unless` holds. It is nil if the step has no `unless`.
	ruledOut []bool
}

// Forced returns the answer if the pins leave only one.
func (q *Question) Forced() (model.Answer, bool) {
	s, v := q.Step, q.value
	switch {
	case s.Kind.TakesTime():
		options := q.timedOptions()
		if len(options) == 0 {
			return model.Answer{}, false
		}
		return options[0], len(options) == 1
	case q.same != nil:
		return *q.same, true
	case q.isDecided() && (v == nil || v.LeavesOpen(s)):
		return q.waysLeft()[0], true
	case q.spec.Answers(s, v) > 1:
		return model.Answer{}, false
	case v == nil || v.LeavesOpen(s):
		return model.Answer{}, true // the only case
	case s.Kind == model.SelectOne:
		return model.Answer{Way: model.Way(v.CasesAt(s)[0])}, true
	case s.Kind == model.SelectAny:
		return model.Answer{Cases: v.CasesAt(s)}, true
	case s.Kind == model.Each:
		return model.Answer{Rounds: v.Rounds}, true
	case v.Kind == model.NoValue:
		return model.Answer{Way: model.No}, true
	}
	return model.Answer{Way: model.Yes}, true
}

// Options lists every answer that the pins allow. For a select of any cases
// their number is factorial.
func (q *Question) Options() (options []model.Answer) {
	s := q.Step
	if s.Kind.TakesTime() {
		return q.timedOptions()
	}
	if only, ok := q.Forced(); ok {
		return []model.Answer{only}
	}
	if s.Kind == model.SelectAny {
		return arrangements(len(s.Arms))
	}
	if s.Kind == model.Each {
		return roundsUpTo(cmp.Or(s.Max, q.machine.rounds(s)+1))
	}
	return q.waysLeft()
}

func roundsUpTo(most int) (options []model.Answer) {
	for n := range most + 1 {
		options = append(options, model.Answer{Rounds: n})
	}
	return options
}

// arrangements lists each order of each subset of so many cases.
func arrangements(cases int) []model.Answer {
	list := []model.Answer{{}}
	for i := 0; i < len(list); i++ {
		for next := range cases {
			if listed := list[i].Cases; !slices.Contains(listed, next) {
				list = append(list, model.Answer{Cases: append(slices.Clip(listed), next)})
			}
		}
	}
	return list
}

// timedOptions lists how a call, an await or a timer can really end. It leaves out a late
// landing that would only add a step.
func (q *Question) timedOptions() (options []model.Answer) {
	s, layout := q.Step, q.machine.layout
	isLateShown := s.Kind == model.Call && (q.machine.ListsEveryLanding || layout.landingCounts[s] ||
		!q.keyUsed && !q.isKeyPending && layout.landingMatters(s))
	for _, intended := range slices.Concat(q.unstoppedOptions(), q.stopOptions(), q.ignoredStops()) {
		a, _ := q.overrun(q.withDelays(intended))
		for _, effect := range [][2]bool{{false, false}, {true, false}, {false, isLateShown}} {
			a.Applied, a.Late = effect[0], effect[1]
			a = q.withEffect(a)
			isKnown := slices.ContainsFunc(options, func(known model.Answer) bool { return alike(known, a) })
			if !isKnown && q.Agrees(a) {
				options = append(options, a)
			}
		}
	}
	return options
}

// Agrees reports whether the variables let a step really end so at this moment.
func (q *Question) Agrees(a model.Answer) bool {
	s := q.Step
	switch {
	case s.Kind == model.Call && a.Way == model.Fails && s.BlockRefuses(a.Cause):
		return a.Cause == q.refusal && !a.Applied && !a.Late
	case s.Kind == model.Call:
		return q.refusal == "" || a.Way != model.Succeeds && !a.Applied
	case !s.IsWait():
		return true
	case a.Way == model.Arrives:
		return !q.isBlocked
	case a.Way == model.Elapses && !s.HasDeadline:
		return q.givesWay
	case a.Way == model.Elapses:
		return q.isBlocked || s.After == 0
	}
	by, deadlines := stopperOf(s, a), q.time.deadlines()
	return by.Kind != model.DeadlineStopper || q.isBlocked || deadlines[indexOf(by, deadlines)].left.Most == 0
}

func (q *Question) unstoppedOptions() (options []model.Answer) {
	s, v := q.Step, q.value
	switch {
	case v != nil && v.Stops():
		return nil
	case s.Kind == model.Call:
		return q.callOptions()
	case v != nil && v.Kind == model.ElapsesValue:
		return []model.Answer{{Way: model.Elapses}}
	case s.HasDeadline && (v == nil || v.LeavesOpen(s)), q.givesWay:
		return []model.Answer{{Way: model.Arrives}, {Way: model.Elapses}}
	}
	return []model.Answer{{Way: model.Arrives}}
}

func (q *Question) callOptions() (options []model.Answer) {
	succeeds, causes := q.spec.CallOptions(q.Step, q.value)
	if q.keyUsed {
		causes = q.spec.CausesOnceApplied(q.Step, q.value)
	}
	if succeeds {
		options = append(options, model.Answer{Way: model.Succeeds})
	}
	for _, cause := range slices.Concat(q.spec.BlockOptions(q.Step, q.value), causes) {
		options = append(options, model.Answer{Way: model.Fails, Cause: cause})
	}
	return options
}

// withEffect settles whether a call in doubt takes effect, and when. The answer decides only
// where the pins leave that open, and where it makes a difference.
func (q *Question) withEffect(a model.Answer) model.Answer {
	s := q.Step
	can := q.spec.EffectOptions(s, q.value)
	isRefused := a.Way == model.Fails && s.Refuses(a.Cause)
	switch {
	case s.Kind != model.Call, a.Way == model.Succeeds, a.Way == model.Unsent, isRefused && can.None:
		a.Applied, a.Late = false, false
	case !can.None:
		a.Applied, a.Late = can.Prompt, can.Late
	default:
		a.Late = a.Late && can.Late
		a.Applied = a.Applied && can.Prompt && !a.Late && !q.keyUsed && q.spec.Watches(s)
	}
	return a
}

// withDelays gives an answer those of the pins' delays that it does not set itself.
func (q *Question) withDelays(a model.Answer) model.Answer {
	a.Takes = cmp.Or(a.Takes, q.delays.Takes)
	a.After = cmp.Or(a.After, q.delays.After)
	if a.Way == model.Arrives {
		a.Wait = cmp.Or(a.Wait, q.delays.Wait)
	}
	return a
}

// ways counts the values that Answer.Way can have at a step that is not stopped.
func ways(s *model.Step) int {
	switch {
	case s.Kind == model.SelectOne:
		return len(s.Arms)
	case s.Kind == model.Await && !s.HasDeadline, s.Kind == model.Timer:
		return 1
	case s.Kind == model.SelectAny, s.Kind == model.Each: // these are answered by Cases and Rounds
		return 1
	}
	return 2
}

// possible reports whether any pin could give the answer, and the variables agree.
func (q *Question) possible(a model.Answer) bool {
	s := q.Step
	for i, index := range a.Cases {
		if index < 0 || index >= len(s.Arms) || slices.Contains(a.Cases[:i], index) {
			return false
		}
	}
	for _, delay := range []*model.Duration{a.Takes, a.After, a.Wait} {
		if delay != nil && (*delay < 0 || *delay > model.MaxDuration) {
			return false
		}
	}
	isStop := func(stop model.Answer) bool { return stop.Way == a.Way && stop.By == a.By }
	hasWay := a.Way >= 0 && int(a.Way) < ways(s) || q.givesWay && a.Way == model.Elapses ||
		slices.ContainsFunc(q.Stops(), isStop)
	roundsFit := a.Rounds >= 0 && (s.Max == 0 || a.Rounds <= s.Max)
	waitFits := a.Wait == nil || !s.HasDeadline || *a.Wait <= s.After
	inDoubt := s.Kind == model.Call && (a.Way == model.Fails || a.Way == model.Stops)
	effectFits := inDoubt && a.Applied != a.Late || !a.Applied && !a.Late
	if !hasWay || !roundsFit || !waitFits || !effectFits {
		return false
	}
	actual, _ := q.overrun(q.withDelays(a))
	return q.Agrees(actual)
}

// allows reports whether the pins allow a possible answer.
func (q *Question) allows(a model.Answer) bool {
	if q.Step.Kind.TakesTime() {
		a = q.withEffect(a)
		return slices.ContainsFunc(q.timedOptions(), func(option model.Answer) bool {
			option.Late = option.Late || a.Late // a landing that would only add a step is not listed
			return alike(option, a)
		})
	}
	only, forced := q.Forced()
	return !forced || alike(only, a)
}

// alike compares two answers but for their delays.
func alike(a, b model.Answer) bool {
	return a.Way == b.Way && a.Cause == b.Cause && a.By == b.By && a.Applied == b.Applied && a.Late == b.Late &&
		a.Rounds == b.Rounds && slices.Equal(a.Cases, b.Cases)
}
