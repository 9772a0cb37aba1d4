package model

import (
	"fmt"
	"slices"
	"strings"

	"archlang/lang/syntax"
)

// PinKey spells the plainest key that names just this choice point.
func (p *Process) PinKey(s *Step) string {
	if s.Label != "" && len(p.places[s.Label]) == 1 {
		return syntax.Spell(s.Label)
	}
	places := p.places[s.Name]
	if len(places) == 1 {
		return s.Key()
	}
	n, _ := slices.BinarySearchFunc(places, s, func(a, b *Step) int { return a.Index - b.Index })
	return fmt.Sprintf("%s[%d]", s.Key(), n+1)
}

// Key spells what the model calls a choice point. Conditions and the heads of
// selects read best in quotes.
func (s *Step) Key() string {
	if s.Kind == Call || s.Kind == Await {
		return syntax.Spell(s.Name)
	}
	return syntax.Quote(s.Name)
}

// FailsValue spells the value that fails a call with a cause, in a scenario.
func (s *Step) FailsValue(cause string) string {
	if cause == "" && slices.Contains(s.FailureCauses(false), "") {
		return "fails"
	}
	return "fails " + syntax.Quote(cause)
}

// PinValues lists the values that a place takes, as in "yes | no".
func (p *Process) PinValues(s *Step) string {
	const most = 8
	var values []string
	switch s.Kind {
	case If, While:
		values = []string{"yes", "no"}
	case Call:
		values = []string{"ok"}
		for _, cause := range s.FailureCauses(false) {
			values = append(values, s.FailsValue(cause))
		}
	case Await:
		values = []string{"within", "elapses"}[:choose(s.HasDeadline, 2, 1)]
	case SelectOne, SelectAny:
		for _, arm := range s.Arms[:min(most+1, len(s.Arms))] {
			values = append(values, fmt.Sprintf(choose(s.Kind == SelectOne, "%s", "[%s]"), syntax.Spell(arm.Name)))
		}
		if s.Kind == SelectAny {
			values = slices.Insert(values, 0, "[]")
			if len(s.Arms) > 1 {
				values = append(values, "["+SpellAll([]string{s.Arms[0].Name, s.Arms[1].Name})+"]")
			}
		}
	case Each:
		values = []string{"0", "1", "2", "…"}[:choose(s.Max == 1 || s.Max == 2, s.Max+1, 4)]
	case Try, Retry, Saga:
		values = []string{"pass"}
	}
	if len(values) > most {
		values = append(values[:most], "…")
	}
	return strings.Join(values, " | ")
}

// CoveringPin returns a pin that steers a scenario to the outcome once the
// scenario reaches its place, or "" if no single pin does.
func (p *Process) CoveringPin(o Outcome) string {
	s := o.Step
	switch {
	case o.Way == CompensationStart:
		return p.failingPin(p.Steps[s.Index:s.saga.bodyEnd], s.saga, nil, "")
	case s.Kind == Call && o.Way == Fails:
		return p.PinKey(s) + ": " + s.FailsValue(s.FailureCauses(false)[0])
	case s.Kind == While && o.Way == Yes:
		return p.PinKey(s) + ": yes, no"
	case s.Kind == SelectAny:
		return p.PinKey(s) + ": [" + o.Name() + "]"
	case !s.Kind.IsGuard():
		return p.PinKey(s) + ": " + o.Name()
	case o.Way == Passes:
		return choose(s.Label != "", syntax.Spell(s.Label), `"try"`) + ": pass"
	case s.Kind == Try:
		return p.failingPin(p.inside(s), s, s.Arms[o.Way].Causes, "")
	}
	return p.failingPin(p.inside(s), s, s.Causes, choose(s.Kind == Retry && o.Way == Retried, ", ok", ""))
}

func (p *Process) inside(s *Step) []*Step { return p.Steps[s.Index+1 : s.bodyEnd] }

// failingPin returns a pin that makes one of the steps fail out to the guard with
// one of the causes, or with any if none is given.
func (p *Process) failingPin(steps []*Step, guard *Step, causes []string, after string) string {
	for _, s := range steps {
		candidates := causes
		switch {
		case s.Kind == Await && s.HasDeadline && len(s.Arms) == 0:
			if (causes == nil || slices.Contains(causes, Timeout)) && s.failsOutTo(guard, Timeout) {
				return p.PinKey(s) + ": elapses" + strings.Replace(after, "ok", "within", 1)
			}
		case s.Kind == Call && !s.CannotFail:
			if causes == nil {
				candidates = s.FailureCauses(false)
			}
			for _, cause := range candidates {
				if slices.Contains(s.FailureCauses(true), cause) && s.failsOutTo(guard, cause) {
					return p.PinKey(s) + ": " + s.FailsValue(cause) + after
				}
			}
		}
	}
	return ""
}

// failsOutTo reports whether a failure of the step gets past the guards between it and one.
func (s *Step) failsOutTo(guard *Step, cause string) bool {
	for g := s.guard; g != guard; g = g.guard {
		if g == nil || slices.ContainsFunc(g.Catches(), func(catch Arm) bool { return catch.Takes(cause) }) {
			return false
		}
	}
	return true
}

// ClosingPin returns a pin that is likely to make a loop or retry end, or "".
func (p *Process) ClosingPin(loop *Step) string {
	switch loop.Kind {
	case Each:
		return p.PinKey(loop) + ": 2"
	case While:
		return p.PinKey(loop) + ": yes, no"
	case Retry:
		return p.failingPin(p.inside(loop), loop, loop.Causes, ", ok")
	}
	for _, s := range slices.Backward(p.inside(loop)) {
		for i, arm := range s.Arms {
			if !slices.ContainsFunc(arm.Steps, func(inner *Step) bool { return inner.leaves(loop) }) {
				continue
			}
			switch s.Kind {
			case If, SelectOne, SelectAny, Try:
				return p.CoveringPin(Outcome{s, Way(i)})
			case Await:
				return p.CoveringPin(Outcome{s, Elapses})
			}
		}
	}
	return ""
}

func (s *Step) leaves(loop *Step) bool {
	return s.Kind == Finish || s.Kind == Fail || s.Kind == Break && s.Target.Index <= loop.Index
}
