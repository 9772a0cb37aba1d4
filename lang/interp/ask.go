package interp

import (
	"cmp"

	"archlang/lang/model"
)

type sameKey struct {
	value    *model.Value
	isSelect bool
}

// question works out what the pins and the variables say of the step at which the last thread of a line rests.
func (m *Machine) question(state *State, line []*thread) Question {
	t := line[len(line)-1]
	s := t.step
	q := Question{Step: s, Position: t.Position, machine: m, spec: m.spec, time: t.time}
	if s.Kind.TakesTime() {
		q.Length = t.length
	}
	for _, pin := range m.spec.PinsAt(s) {
		v := &pin.Values[0]
		if pin.Counter >= 0 {
			v = &pin.Values[t.counters[pin.Counter]]
		}
		if q.value == nil && v.Kind != model.DelayValue {
			q.value, q.delays.Wait = v, v.Wait
		}
		q.delays.Takes = cmp.Or(q.delays.Takes, v.Takes)
		q.delays.After = cmp.Or(q.delays.After, v.After)
	}
	if i := m.layout.sameAt(q.sameKey()); i >= 0 && i < len(state.same) && state.same[i].isSet {
		q.same = &model.Answer{Way: wayNamed(s, state.same[i].name)}
	}
	in := scope{layout: m.layout, state: state, line: line, env: t.env}
	q.keyUsed = s.Kind == model.Call && s.Flag != nil && in.isRaised(s.Flag)
	q.isKeyPending = s.Kind == model.Call && s.Flag != nil && s.Does == nil && in.hasPendingWithKey(s)
	if s.Kind == model.Call && s.Does != nil && len(s.Does.Refusals) > 0 && !q.keyUsed {
		_, q.refusal = in.run(s.Does)
	}
	if s.CaseFlags() != nil {
		for _, arm := range s.Arms {
			q.ruledOut = append(q.ruledOut, arm.Unless != nil && in.isRaised(arm.Unless))
		}
	}
	q.isBlocked = s.IsWait() && !s.Condition.Holds(in.read)
	return q
}

// sameAt returns the index in State.same of what a pin has settled on, or -1 for the zero key.
func (l *layout) sameAt(key sameKey) int {
	if key.value == nil {
		return -1
	}
	if _, isKnown := l.sameIndex[key]; !isKnown {
		l.sameIndex[key] = len(l.sameIndex)
	}
	return l.sameIndex[key]
}

// accept counts the meeting of a question, and returns the entry for its answer.
func (r *mover) accept(q *Question, a model.Answer) Entry {
	s := q.Step
	r.state.asked++
	var used []*model.Value
	for _, pin := range r.spec.PinsAt(s) {
		// A value in a list keeps later ones in their turn, even where it is overridden.
		if v := &pin.Values[0]; pin.Counter >= 0 {
			used = append(used, &pin.Values[r.t.counters[pin.Counter]])
			r.t.counters[pin.Counter] = min(r.t.counters[pin.Counter]+1, len(pin.Values)-1)
		} else if v == q.value || v.Takes != nil || v.After != nil {
			used = append(used, v)
		}
	}
	if i := r.layout.sameAt(q.sameKey()); i >= 0 && q.same == nil {
		same := make([]settled, max(i+1, len(r.state.same)))
		copy(same, r.state.same)
		same[i], r.state.same = settled{nameOfWay(s, a.Way), true}, same
	}
	a = q.withDelays(a)
	if !r.Free {
		a = q.withEffect(a)
	}
	entry := Entry{Kind: Chose, Step: s, Used: used}
	entry.Answer, entry.Overran = q.overrun(a)
	if !r.Terse {
		entry.Open = q.spec.Answers(s, q.value) > 1 && !q.isDecided()
		entry.Overran = entry.Overran || q.couldNotEndInTime(entry.Answer)
	}
	entry.Unsettled = q.spec.Unsettled(s, q.value) && !q.isDecided()
	return entry
}

// couldNotEndInTime reports whether a step that a deadline stopped had no way to beat it.
func (q *Question) couldNotEndInTime(a model.Answer) bool {
	by := stopperOf(q.Step, a)
	if by == nil || by.Kind != model.DeadlineStopper {
		return false
	}
	quickest := q.withDelays(model.Answer{Takes: a.Takes, After: a.After})
	if q.value != nil && q.value.Kind == model.ElapsesValue {
		quickest.Way = model.Elapses
	}
	actual, overran := q.overrun(quickest)
	return overran && actual.By == a.By
}

// sameKey is the zero key unless a `same` pin decides.
func (q *Question) sameKey() sameKey {
	if q.value == nil || q.value.KindAt(q.Step) != model.SameValue {
		return sameKey{}
	}
	return sameKey{q.value, q.Step.Kind.IsSelect()}
}

// nameOfWay and wayNamed carry an answer between selects whose cases stand in different orders.
func nameOfWay(s *model.Step, way model.Way) string {
	if s.Kind.IsSelect() {
		return s.Arms[way].Name
	}
	return model.Outcome{Step: s, Way: way}.Name()
}

func wayNamed(s *model.Step, name string) model.Way {
	switch {
	case s.Kind.IsSelect():
		return model.Way(s.CaseNamed(name))
	case name == nameOfWay(s, model.Yes):
		return model.Yes
	}
	return model.No
}
