package scenario

import (
	"slices"
	"strings"

	"archlang/lang/interp"
	"archlang/lang/lazy"
	"archlang/lang/model"
)

// Pins do not fix an interleaving. Where runs share variables, another one can meet other choices and give
// other counts. So the draft of such a trace is only a guess, which a checker then helps to fit.

// finalValues returns a check of what each variable that the trace changes is at its end, if checks can name it.
func finalValues(trace *interp.Trace) (checks []string) {
	const most = 8
	p := trace.Run.Spec.Process
	isChanged := map[*model.Variable]bool{}
	for _, e := range trace.Story {
		for _, access := range e.Variables {
			isChanged[access.Variable] = isChanged[access.Variable] || access.Was != access.Value
		}
	}
	for _, v := range p.Variables {
		if isChanged[v] && p.IsOfWholeTest(v) && len(checks) < most {
			checks = append(checks, "at end "+equals(v, trace.Value(v, nil)))
		}
	}
	return checks
}

func equals(v *model.Variable, value int64) string {
	switch {
	case !v.IsBool:
		return v.Name + " == " + v.Spell(value)
	case value == 0:
		return "not " + v.Name
	}
	return v.Name
}

// PinPlainly gives a step that only other interleavings meet the answer that leads to the least trouble.
// It reports whether that added a pin.
func (d *Draft) PinPlainly(s *model.Step) bool {
	plain := model.Answer{}
	if s.Kind == model.While && !s.Negated {
		plain.Way = model.No
	}
	key := d.Process.PinKey(s)
	if s.Kind == model.Call {
		key = "*"
	}
	if slices.ContainsFunc(d.Pins, func(known string) bool { return strings.HasPrefix(known, key+": ") }) {
		return false
	}
	d.Pins = append(d.Pins, pin(key, []string{Value(&interp.Entry{Step: s, Answer: plain})}))
	return true
}

// AssumeLoopsEnd closes a loop that some interleaving repeats for ever, as one that polls does. It leaves
// to the variables whether a block refuses, since a pin on that could bar every way on from the loop.
func (d *Draft) AssumeLoopsEnd() {
	answers := answersOf(d.Trace.Run, true) // a `given` makes it a proof
	needsPin := map[string]bool{}
	for _, a := range answers {
		getsThrough := a.Result == model.OK || a.Result == model.Refused
		needsPin[a.Step.Name] = needsPin[a.Step.Name] || len(a.Step.BlockRefusals()) == 0 || !getsThrough
	}
	answers = slices.DeleteFunc(answers, func(a answer) bool { return !needsPin[a.Step.Name] })
	d.Pins = slices.Concat(firstPins(d.Trace.Run.Spec), pinsOf(d.Process, answers), []string{answerAll})
	d.Given = []string{"loops end"}
}

// KeepPassing replaces each check that does not pass by what does pass of it, if anything.
func (d *Draft) KeepPassing(passes func(*Draft) bool) {
	trial := *d
	holds := func(checks ...string) bool {
		trial.Checks = checks
		return passes(&trial)
	}
	if holds(d.Checks...) {
		return
	}
	var kept []string
	var keep func(check string)
	keep = func(check string) {
		if slices.Contains(kept, check) && strings.Contains(check, "sometimes") {
			return
		}
		if holds(append(slices.Clip(kept), check)...) {
			kept = append(kept, check)
			return
		}
		for _, part := range weaker(check, holds) {
			keep(part)
		}
	}
	for _, check := range d.Checks {
		keep(check)
	}
	d.Checks = kept
}

var (
	exactCount = lazy.Regexp(`^(.*) happens (\d+)$`)
	endingOnly = lazy.Regexp(`^(finish|fail)( all)?( ".*")?$`)
)

// weaker returns checks that say less than one. Of a `parallel`, the members that hold alone stay together.
func weaker(check string, holds func(...string) bool) []string {
	if inner, ok := strings.CutPrefix(check, "parallel {\n"); ok {
		var sure, unsure []string
		for line := range strings.Lines(strings.TrimSuffix(inner, "}")) {
			if member := strings.TrimSpace(line); holds(member) {
				sure = append(sure, member)
			} else {
				unsure = append(unsure, member)
			}
		}
		if len(sure) < 2 || len(unsure) == 0 {
			return slices.Concat(sure, unsure)
		}
		return append([]string{block("parallel", sure, "")}, unsure...)
	}
	if condition, ok := strings.CutPrefix(check, "at end "); ok {
		return []string{"sometimes " + condition}
	}
	if parts := exactCount().FindStringSubmatch(check); parts != nil {
		return []string{parts[1] + " sometimes", parts[1] + " happens <= " + parts[2]}
	}
	if endingOnly().MatchString(check) {
		return []string{check + " sometimes"}
	}
	return nil
}
