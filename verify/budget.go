package verify

import (
	"fmt"
	"regexp"
	"strconv"

	"archlang/lang/diag"
	"archlang/lang/interp"
	"archlang/lang/model"
	"archlang/lang/syntax"
)

// explainBudget says how far a budget can be missed, given a trace that breaks it
// and the reading of the trace that is shown, if any.
func (j *job) explainBudget(check *model.Check, trace *interp.Trace, shown *model.Duration) (diag.Diagnostic, error) {
	unit := unitOf(check)
	wanted := fmt.Sprintf("where %s %s is wanted", comparisons[check.Op], unit.spell(model.Duration(check.N)))
	canBe := func(reading model.Duration) diag.Diagnostic {
		return diag.Errorf(check.Span, "%v time can be %s, %s", check.Clock, unit.spell(reading), wanted)
	}
	most := trace.Clocks[check.Clock].Most
	hasUpperLimit := !check.Op.Holds(1)
	isOver := hasUpperLimit && int64(most) >= check.N && !check.Accepts(int64(most))
	if isOver && most != interp.Unbounded {
		loop, err := j.runs.Growing(check)
		if err != nil {
			return diag.Diagnostic{}, err
		}
		if loop != nil {
			return canBe(most).WithNote(loop.Span, "more rounds of this may take longer still"), nil
		}
	}
	worst, err := j.runs.Extreme(check.Clock, isOver, trace)
	switch {
	case err != nil:
		return diag.Diagnostic{}, err
	case worst.Time == interp.Unbounded:
		d := diag.Errorf(check.Span, "%v time can grow without limit, %s", check.Clock, wanted)
		return d.WithHint("an await has no deadline"), nil
	case worst.Time == interp.Overflowed:
		return diag.Errorf(check.Span, "%v time can be past the limit of 2^60 ms, %s", check.Clock, wanted), nil
	case !worst.IsExact:
		j.isRough = true
		return canBe(worst.Time).WithHint("time ran out before a worse case was ruled out"), nil
	}
	d := diag.Errorf(check.Span, "%v time is %s in the worst case, %s", check.Clock, unit.spell(worst.Time), wanted)
	if shown == nil {
		d.Hint = "the trace below keeps this budget; another breaks it"
	} else if *shown != worst.Time {
		d.Hint = "the trace below is the smallest that breaks a check, not the worst case"
	}
	return d, nil
}

// unit is the largest unit in which a time is spelt, such as "h". With none, any will do.
type unit string

var leadingUnit = regexp.MustCompile(`[<=>][^0-9]*[0-9.]+(ms|[wdhms])`)

// unitOf returns the unit that a budget is written in, so that 50h can be held against 48h.
func unitOf(budget *model.Check) unit {
	if found := leadingUnit.FindStringSubmatch(budget.Span.Text()); found != nil {
		return unit(found[1])
	}
	return ""
}

func (u unit) spell(d model.Duration) string {
	length, err := syntax.ParseDuration("1" + string(u))
	switch {
	case u == "s":
		return strconv.FormatFloat(float64(d)/float64(length), 'f', -1, 64) + "s"
	case err != nil || d < length:
		return d.String()
	case d%length == 0:
		return fmt.Sprint(int64(d/length)) + string(u)
	}
	return fmt.Sprint(int64(d/length)) + string(u) + (d % length).String()
}
