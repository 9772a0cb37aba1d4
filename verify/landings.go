package verify

import (
	"fmt"
	"slices"

	"archlang/lang/interp"
	"archlang/lang/model"
	"archlang/lang/syntax"
)

// narrateLanding says what became of a late call.
func narrateLanding(e *interp.Entry) string {
	switch {
	case e.Refusal != "":
		return "lands late, and is refused: " + syntax.Quote(e.Refusal)
	case e.Repeated:
		return "lands late, with no second effect"
	}
	return "lands late, and takes effect"
}

// stepsSent holds the number of the step that sent each late call, by its Entry.Asked.
type stepsSent map[int]int

// note takes in a step of a story. Of a landing, it says which step sent the call.
func (s stepsSent) note(e *interp.Entry, number int) string {
	if e.Answer.Late {
		s[e.Asked] = number
	}
	if sent, isKnown := s[e.SentAsked]; isKnown && e.Kind == interp.Landed {
		return fmt.Sprintf(" (sent in step %d)", sent)
	}
	return ""
}

// noteLanding gives the two ways out of a counterexample that needs a late call. It picks
// the landing that a broken check is about, or else the first that takes effect.
func (r rules) noteLanding(trace *interp.Trace, broken []*model.Check) {
	var chosen *interp.Entry
	for _, e := range slices.Backward(trace.Events) {
		isChecked := func(e *interp.Entry) bool {
			return e != nil && slices.ContainsFunc(broken, func(c *model.Check) bool { return concerns(c, e) })
		}
		if e.Kind == interp.Landed && e.TookEffect && (isChecked(e) || !isChecked(chosen)) {
			chosen = e
		}
	}
	if chosen == nil {
		return
	}
	r.addf(chosen, "a caller that gives up does not stop the service")
	if len(chosen.Step.BlockRefusals()) > 0 {
		r.addf(chosen, "to fence it off, its block must refuse it by now")
	} else {
		r.addf(chosen, "to fence it off, declare `shared off = no`, and give it `does { if off: refuse \"too late\" }`")
		r.addf(chosen, "then make a call that `does { set off }` before the steps that it must not follow")
	}
	if !chosen.Step.NeverLate {
		r.addf(chosen, "or, if `%s` cannot take effect once its caller has given up, mark it `never late`",
			syntax.Spell(chosen.Step.Name))
	}
}
