package verify

import (
	"fmt"
	"slices"
	"strings"

	"archlang/lang/diag"
	"archlang/lang/model"
	"archlang/solver"
)

func (j *job) warn(d diag.Diagnostic) { j.result.Warnings = append(j.result.Warnings, d) }

func (j *job) warnOfUnsettled() {
	choices, terms := j.encoding.Unsettled()
	choices, more := firstFew(j, solver.True, choices, terms)
	if len(choices) == 0 {
		return
	}
	j.result.UnderConstrained = true
	hint := "pin them, or say `*: any` to make this a proof over all of them"
	if slices.ContainsFunc(choices, func(s *model.Step) bool { return s.Kind == model.Call }) {
		hint += "; `\"try\": pass` lets every call succeed unless it is pinned"
	}
	d := diag.Warningf(j.test.Span, "this scenario under-constrains the process: it leaves these choices open").WithHint(hint)
	if more {
		d.Message += ", and more"
	}
	for _, s := range choices {
		d = d.WithNote(s.Span, j.spec.Process.PinKey(s)+": "+j.spec.Process.PinValues(s))
	}
	j.warn(d)
}

// warnOfIdleParts finds the pins and checks that do nothing. It needs there to be a trace.
func (j *job) warnOfIdleParts() {
	j.warnOfUnusedPins()
	j.warnOfVacuousChecks()
}

func (j *job) warnOfUnusedPins() {
	if len(j.spec.Pins) == 0 {
		return
	}
	values, terms := j.encoding.Uses()
	used := make(map[*model.Value]bool, len(values))
	j.Satisfiable(j.traces, terms, func(i int, _ *solver.Model) bool {
		used[values[i]] = true
		return true
	})
	for _, pin := range j.spec.Pins {
		var unused []*model.Value
		for i := range pin.Values {
			if !used[&pin.Values[i]] {
				unused = append(unused, &pin.Values[i])
			}
		}
		if len(unused) == len(pin.Values) {
			j.warn(diag.Warningf(pin.Span, "no trace uses this pin").WithHint("its place is never reached, or a stronger pin decides there"))
		} else if len(unused) > 0 {
			j.warn(diag.Warningf(unused[0].Span, "no trace uses this value").WithHint("its place is not met that often"))
		}
	}
}

func (j *job) warnOfVacuousChecks() {
	var checks []*model.Check
	var judges []solver.Bool
	for _, check := range j.spec.Then {
		switch check.Kind {
		case model.CountCheck:
			if s := check.Ref.Lookalike; s != nil {
				j.warn(diag.Warningf(check.Span, "this check proves nothing: words compare as they are written").
					WithNote(s.Span, "did you mean `"+strings.TrimPrefix(s.Caller+" > ", " > ")+s.Name+"`?"))
			}
		case model.TimeCheck:
			most, endless := j.encoding.MostTime(check.Clock)
			checks, judges = append(checks, check), append(judges, j.Or(endless, j.AtLeast(most, 1)))
		case model.OnlyAfterCheck, model.LeadsToCheck:
			checks, judges = append(checks, check), append(judges, j.encoding.Happens(check.Ref))
		}
	}
	j.Satisfiable(j.traces, judges, func(i int, _ *solver.Model) bool {
		checks[i] = nil
		return true
	})
	for _, check := range checks {
		switch {
		case check == nil:
		case check.Kind == model.TimeCheck:
			j.warn(diag.Warningf(check.Span, "this budget proves nothing: nothing advances %v time", check.Clock))
		default:
			j.warn(diag.Warningf(check.Span, "this check proves nothing: `%s` never happens", check.Ref.Span.Text()))
		}
	}
}

// assumptions lists what a passing proof takes for granted.
func (j *job) assumptions() (list []string) {
	calls, awaits := j.encoding.Assumed()
	if len(calls) > 0 {
		list = append(list, "these calls do not fail: "+nameSome(calls))
	}
	if len(awaits) > 0 {
		list = append(list, "these events arrive, with no deadline: "+nameSome(awaits))
	}
	for _, check := range j.spec.Given {
		if check.Kind == model.FaultsCheck {
			list = append(list, fmt.Sprintf("faults %s %d", check.Op, check.N))
		}
	}
	return list
}

func nameSome(steps []*model.Step) string {
	var names []string
	seen := map[string]bool{}
	for _, s := range steps {
		if !seen[s.Name] {
			seen[s.Name], names = true, append(names, s.Name)
		}
	}
	if len(names) > mostListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostListed], ", "), len(names)-mostListed)
	}
	return strings.Join(names, ", ")
}
