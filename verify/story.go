package verify

import (
	"cmp"
	"slices"
	"strings"

	"archlang/lang/interp"
	"archlang/lang/model"
	"archlang/lang/scenario"
	"archlang/result"
)

// teller makes stories of traces.
type teller struct {
	spec *model.Spec
	// blamed holds the events to mark.
	blamed map[*interp.Entry]bool
	// rules holds what to say after an entry, of the rules of the language that allow it.
	rules map[*interp.Entry][]string
	// clocks are read wherever they move, each in its unit.
	clocks []model.Clock
	units  map[model.Clock]unit
}

// newTeller returns a teller that marks some events of a trace, and reads the clocks
// that the test has budgets on.
func newTeller(trace *interp.Trace, blame []int) *teller {
	t := &teller{spec: trace.Run.Spec, blamed: map[*interp.Entry]bool{}, units: map[model.Clock]unit{}}
	for _, i := range blame {
		t.blamed[trace.Events[i]] = true
	}
	for _, check := range trace.Run.Spec.Then {
		if check.Kind == model.TimeCheck && !slices.Contains(t.clocks, check.Clock) {
			t.clocks = append(t.clocks, check.Clock)
			t.units[check.Clock] = unitOf(check)
		}
	}
	return t
}

// blaming marks some more entries. Any may be nil.
func (t *teller) blaming(entries ...*interp.Entry) *teller {
	for _, e := range entries {
		t.blamed[e] = true
	}
	return t
}

func (t *teller) tell(trace *interp.Trace) *result.Trace {
	story := &result.Trace{
		Faults: trace.Faults(),
		Steps:  trace.Steps(),
		When:   scenario.When(trace.Run),
		Lines:  t.lines(trace.Story),
		Ending: trace.Ending.String(),
	}
	if trace.Unfinished {
		story.Unfinished, story.Stuck, story.Ending = trace.Stuck == nil, trace.Stuck != nil, ""
	}
	return story
}

// Lines tells the entries that are worth a line. It reads the given clocks wherever they move.
func Lines(spec *model.Spec, entries []*interp.Entry, clocks []model.Clock) []result.Line {
	return (&teller{spec: spec, clocks: clocks}).lines(entries)
}

func (t *teller) lines(entries []*interp.Entry) []result.Line {
	lines := make([]result.Line, 0, len(entries))
	steps := 0
	lastReading := t.read(interp.Clocks{})
	runs, sentIn := nameRuns(t.spec, entries), stepsSent{}
	for _, e := range entries {
		line := lineAt(e, lineKind(e), narrate(e))
		line.Run, line.Variables = runs[e.Branch], valuesOf(e.Variables)
		if e.Kind == interp.Read && e.Step.Condition != nil && e.Step.Condition.Kind == model.VariableExpr {
			line.Variables = nil // the answer is its value
		}
		steps += e.StepsCopied
		if line.Kind == result.Call || line.Kind == result.Arrival {
			steps++
			line.Number, line.Copies = steps, e.Times()-1
			line.Text += sentIn.note(e, steps)
		}
		if line.IsEvent() {
			line.Caller, line.Callee = e.Step.Caller, cmp.Or(e.Step.Name, e.Step.Label, "deadline")
			if e.Step.IsWait() {
				line.Caller, line.Condition = "", e.Step.Condition.String()
			}
			line.Action = e.Step.Origin().Action
			line.Fault, line.Applied = e.IsFault(), e.TookEffect && e.Result != model.OK
		}
		if outcome, counts := e.Outcome(); counts && (e.Step.Kind == model.SelectOne || e.Step.Kind == model.Try) {
			line.Taken = &outcome
		}
		noteEnding(&line, e)
		line.Blamed, line.Stopped = t.blamed[e], e.Stopper() != nil
		if line.IsEvent() && e.Kind != interp.Landed || e.Kind == interp.Waited || e.Kind == interp.Copied {
			reading := t.read(e.Clocks)
			if reading != lastReading {
				line.Clocks, lastReading = reading, reading
			}
		}
		if line.Text != "" {
			lines = append(lines, line)
		}
		for _, rule := range t.rules[e] {
			note := lineAt(e, result.Note, "note: "+rule)
			note.Rule, note.Branch = true, ""
			lines = append(lines, note)
		}
	}
	return lines
}

// noteEnding says as data how the step of an entry ended, if it takes time.
func noteEnding(line *result.Line, e *interp.Entry) {
	switch by := e.Stopper(); {
	case e.Kind == interp.Landed:
		line.Outcome = result.Late
	case by != nil:
		line.Outcome, line.Stopper = result.Stopped, by.Name()
		if e.Answer.Way == model.Unsent {
			line.Outcome = result.Unsent
		}
		if e.Step.Kind != model.Timer {
			line.Callee = cmp.Or(line.Callee, e.Step.Name) // a step that was never sent is no event
		}
	case e.Result == model.Elapsed:
		line.Outcome = result.Elapses
	case e.Kind == interp.Happened && e.Step.Kind == model.Call && e.Answer.Way == model.Fails:
		line.Outcome, line.Cause = result.Fails, e.Answer.Cause
	case e.Kind == interp.Happened, e.Kind == interp.Waited:
		line.Outcome = result.OK
	}
}

func lineAt(e *interp.Entry, kind result.LineKind, text string) result.Line {
	return result.Line{
		Kind: kind, Text: text, Rule: e.Kind == interp.Capped || e.Kind == interp.Skipped,
		Branch: e.Branch.String(), Round: e.Round.String(), Rollback: e.Rollback, Asked: e.Asked,
		File: e.Step.Span.Source.Name, Line: e.Step.Span.Line(), Place: e.Step.Index,
	}
}

func lineKind(e *interp.Entry) result.LineKind {
	switch {
	case e.Kind == interp.Chose, e.Kind == interp.Read:
		return result.Choice
	case e.Kind == interp.Copied:
		return result.Repeat
	case e.Kind != interp.Happened && e.Kind != interp.Landed:
		return result.Note
	case e.Result == model.Elapsed:
		return result.Deadline
	case e.Step.Kind == model.Call:
		return result.Call
	}
	return result.Arrival
}

func (t *teller) read(readings interp.Clocks) string {
	parts := make([]string, len(t.clocks))
	for i, clock := range t.clocks {
		parts[i] = clock.String() + " " + readings[clock].Spell(t.units[clock].spell)
	}
	return strings.Join(parts, ", ")
}
