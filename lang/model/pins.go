package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"archlang/lang/diag"
	"archlang/lang/syntax"
)

// Pin answers the choices at the places that it names.
type Pin struct {
	Span   diag.Span
	Values []Value
	Places []*Step
	// Counter numbers the pins with several values from 0, and is -1 for the others.
	Counter int

	key     string
	indexed bool
}

func (s *Spec) bindPins(decls []*syntax.Pin) {
	answerAll := false
	for _, decl := range decls {
		pin := &Pin{Span: s.source.Span(decl.Range), Counter: -1, key: decl.Key.Text, indexed: decl.Index != nil}
		pin.Values = make([]Value, len(decl.Values))
		for i := range decl.Values {
			pin.Values[i] = valueOf(&decl.Values[i], s.source)
		}
		switch {
		case decl.Star && pin.isJust(AnyValue):
			s.Proof = true
		case decl.Star:
			s.faultf(decl.Range, "write `*: any`", "`*` takes only the value `any`")
		case pin.key == "try" && pin.isJust(PassValue):
			answerAll = true
		default:
			s.bindPin(pin, decl)
		}
	}
	s.answerGuards(answerAll)
}

func (p *Pin) isJust(kind ValueKind) bool {
	return !p.indexed && len(p.Values) == 1 && p.Values[0].Kind == kind && len(p.Values[0].cases) == 1
}

func (s *Spec) bindPin(pin *Pin, decl *syntax.Pin) {
	for _, v := range pin.Values {
		if v.Cause != nil {
			if s.causes == nil {
				s.causes = map[string]bool{}
			}
			s.causes[v.Cause[0]] = true
		}
	}
	candidates := s.placesOf(decl)
	for _, step := range candidates {
		if !slices.ContainsFunc(pin.Values, func(v Value) bool { return !v.suits(step, len(pin.Values) == 1) }) {
			pin.Places = append(pin.Places, step)
		}
	}
	if len(pin.Places) == 0 && len(candidates) > 0 {
		s.reportUnsuited(pin, candidates[0])
	}
	for _, step := range pin.Places {
		if !s.fits(pin, step) || !s.attach(pin, step) {
			return
		}
	}
	if s.Pins = append(s.Pins, pin); len(pin.Values) > 1 {
		pin.Counter, s.sequences = len(s.sequences), append(s.sequences, pin)
	}
}

// placesOf returns the places of a pin's key, of whatever kind.
func (s *Spec) placesOf(decl *syntax.Pin) []*Step {
	key, places := decl.Key.Text, s.Process.places[decl.Key.Text]
	switch {
	case len(places) == 0 && key == "try":
		s.faultf(decl.Range, "write `\"try\": pass`", "`\"try\"` takes only the value `pass`")
	case len(places) == 0:
		s.faultf(decl.Key.Range, s.suggest(key, maps.Keys(s.Process.places)), "`%s` names no choice point of %s", key, s.Process.Name)
	case decl.Index == nil:
		return places
	case decl.Index.Value < 1 || decl.Index.Value > len(places):
		s.faultf(decl.Index.Range, fmt.Sprintf("its places are numbered from 1 to %d", len(places)), "`%s` has no place %d", key, decl.Index.Value)
	default:
		return places[decl.Index.Value-1 : decl.Index.Value]
	}
	return nil
}

// habits maps words that other languages use to this one's.
var habits = map[string]string{
	"true": "yes", "false": "no", "fail": "fails", "failure": "fails", "error": "fails", "success": "ok", "succeeds": "ok",
	"timeout": "elapses", "expires": "elapses", "arrives": "within",
}

func (s *Spec) reportUnsuited(pin *Pin, step *Step) {
	values := s.Process.PinValues(step)
	if values == "" {
		s.faultf(pin.Span.Range, "pin a choice inside it", "`%s` names `%s`, which is no choice point", pin.key, step.Head())
		return
	}
	v := &pin.Values[slices.IndexFunc(pin.Values, func(v Value) bool { return !v.suits(step, len(pin.Values) == 1) })]
	word, hint := v.Span.Text(), "its values are "+values
	if meant, ok := habits[strings.ToLower(word)]; ok && strings.Contains(values, meant) {
		hint = "write `" + meant + "`; " + hint
	} else if guess := diag.DidYouMean(word, maps.Keys(valueKeywords)); guess != "" {
		hint = strings.TrimSuffix(guess, "?") + "; " + hint
	} else if v.suits(step, true) {
		hint = "`" + word + "` must be the pin's only value"
	}
	s.faultf(v.Span.Range, hint, "`%s` is not a value of `%s`", word, step.Head())
}

// fits checks a pin's values against the particulars of a place.
func (s *Spec) fits(pin *Pin, step *Step) bool {
	before := len(s.problems)
	for i := range pin.Values {
		v := &pin.Values[i]
		switch kind := v.KindAt(step); {
		case kind == CasesValue:
			s.checkCases(v, step)
		case kind == RoundsValue && step.Max > 0 && v.Rounds > step.Max:
			s.faultf(v.Span.Range, "", "%d rounds are more than `%s` allows", v.Rounds, step.Head())
		case kind == ElapsesValue && !step.HasDeadline:
			s.faultf(v.Span.Range, "give it one with `within`", "`%s` has no deadline to elapse", step.Head())
		case kind == WithinValue && v.Wait != nil && step.HasDeadline && *v.Wait > step.After:
			s.faultf(v.Span.Range, "to miss the deadline, write `elapses`", "%v is past the deadline of `%s`", *v.Wait, step.Head())
		case kind == SameValue && step.Kind == SelectOne && !pin.selectsAgree(step):
			s.faultf(v.Span.Range, "", "`same` needs selects with the same cases, and those of `%s` differ", pin.key)
		}
	}
	if len(s.problems) > before {
		s.problems[before] = s.problems[before].WithNote(step.Span, "the pin names this step")
	}
	return len(s.problems) == before
}

// FirstSelect returns the select whose cases a `same` pin chooses among.
func (p *Pin) FirstSelect() *Step {
	return p.Places[slices.IndexFunc(p.Places, func(s *Step) bool { return s.Kind == SelectOne && p.Values[0].KindAt(s) == SameValue })]
}

func (p *Pin) selectsAgree(step *Step) bool {
	return maps.EqualFunc(p.FirstSelect().cases, step.cases, func(int, int) bool { return true })
}

// CaseNamed returns the index of a select's case.
func (s *Step) CaseNamed(name string) int { return s.cases[name] }

func (s *Spec) checkCases(v *Value, step *Step) {
	listed := map[string]bool{}
	for _, name := range v.cases {
		if _, ok := step.cases[name.Text]; !ok {
			hint := s.suggest(name.Text, maps.Keys(step.cases))
			s.faultf(name.Range, choose(hint != "", hint, "its values are "+s.Process.PinValues(step)), "`%s` has no case `%s`", step.Head(), name.Text)
			return
		}
		if listed[name.Text] {
			s.faultf(name.Range, "", "a case runs at most once, and `%s` is listed twice", name.Text)
			return
		}
		listed[name.Text] = true
	}
	if step.Kind == SelectOne && len(v.cases) != 1 {
		s.faultf(v.Span.Range, "", "`%s` runs exactly one case", step.Head())
	}
}

// strengthAt ranks label[n] over key[n] over the label over the plain key.
func (p *Pin) strengthAt(step *Step) int {
	return choose(p.indexed, 2, 0) + choose(step.Label == p.key && p.key != "", 1, 0)
}

// parts returns a bit for each of the outcome, `takes` and `after` that the pin sets.
func (p *Pin) parts() (bits int) {
	for _, v := range p.Values {
		bits |= choose(v.Kind != DelayValue, 1, 0) | choose(v.Takes != nil, 2, 0) | choose(v.After != nil, 4, 0)
	}
	return bits
}

func (s *Spec) attach(pin *Pin, step *Step) bool {
	pins, at := s.pinsAt[step.Index], 0
	for _, other := range pins {
		if other.strengthAt(step) == pin.strengthAt(step) && other.parts()&pin.parts() != 0 {
			s.problems = append(s.problems, diag.Errorf(pin.Span, "this pin conflicts with another pin of `%s`", pin.key).
				WithHint("to answer it differently each time, list the values in one pin: `key: first, second`").
				WithNote(other.Span, "the other is here"))
			return false
		}
		if other.strengthAt(step) >= pin.strengthAt(step) {
			at++
		}
	}
	s.pinsAt[step.Index] = slices.Insert(pins, at, pin)
	return true
}

// answerGuards marks the guards that a `pass` or an injected failure answers,
// and every step that is written in the body of one.
func (s *Spec) answerGuards(all bool) {
	for _, pin := range s.Pins {
		injects := !s.Proof && slices.ContainsFunc(pin.Values, func(v Value) bool { return v.Kind == FailsValue })
		for _, step := range pin.Places {
			s.answered[step.Index] = s.answered[step.Index] || step.Kind.IsGuard()
			for guard := step.guard; injects && step.Kind == Call && guard != nil; guard = guard.guard {
				s.answered[guard.Index] = true
			}
		}
	}
	for i, step := range s.Process.Steps {
		s.answered[i] = s.answered[i] || all || step.holder != nil && s.answered[step.holder.Index]
	}
}
