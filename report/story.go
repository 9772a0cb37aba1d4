package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"archlang/result"
)

func counterexampleTitle(t *result.Trace) string {
	if t.Minimal {
		return fmt.Sprintf("Smallest counterexample (%s)", t.Size())
	}
	return fmt.Sprintf("Counterexample (%s; it may not be minimal)", t.Size())
}

func (p *page) counterexample(indent int, t *result.Trace, verbose bool) {
	p.linef(indent, "%s:", counterexampleTitle(t))
	p.story(indent+4, t)
	p.when(indent, t, verbose)
}

// context says in which branch a line stands, and whether in a rollback.
func context(line result.Line) string {
	text := ""
	if line.Branch != "" {
		text = "[" + cmp.Or(line.Run, "branch "+line.Branch) + "] "
	}
	if line.Rollback && line.IsEvent() {
		text += "undo: "
	}
	return text
}

// stagger returns what starts each line: its context, which a story of a few runs indents by run.
func stagger(lines []result.Line) func(result.Line) string {
	const mostRuns, step = 4, 4
	var runs []result.Line
	for _, line := range lines {
		if line.Run != "" && !slices.ContainsFunc(runs, func(run result.Line) bool { return run.Run == line.Run }) {
			if runs = append(runs, line); len(runs) > mostRuns {
				return context
			}
		}
	}
	slices.SortStableFunc(runs, func(a, b result.Line) int { return cmp.Compare(a.Branch, b.Branch) })
	return func(line result.Line) string {
		lane := slices.IndexFunc(runs, func(run result.Line) bool { return run.Run == line.Run })
		return pad("", step*max(lane, 0)) + context(line)
	}
}

// story draws a trace as numbered steps, with the choices between them.
func (p *page) story(indent int, t *result.Trace) {
	const widest = 60
	lines := t.Fold()
	context := stagger(lines)
	numberWidth, subjectWidth, outcomeWidth := len(strconv.Itoa(t.Steps)), 0, 0
	for _, line := range lines {
		if line.IsEvent() {
			subjectWidth = max(subjectWidth, min(widest, Columns(Printable(context(line)+line.Subject()))))
			outcomeWidth = max(outcomeWidth, min(widest, Columns(Printable(line.Text))))
		}
	}
	for _, line := range lines { // so that all values stand in one column
		if width := Columns(Printable(context(line) + line.Text)); !line.IsEvent() && len(line.Variables) > 0 {
			subjectWidth = max(subjectWidth, min(widest, width)-2-outcomeWidth)
		}
	}
	margin := pad("", numberWidth+2)
	for _, line := range lines {
		clocks := piece{cyan, ""}
		if line.Clocks != "" {
			clocks.text = "  (" + line.Clocks + ")"
		}
		if len(line.Variables) > 0 {
			clocks.text = "  {" + line.Values() + "}" + clocks.text
		}
		blame := piece{red, ""}
		if line.Blamed {
			blame.text = "  <--"
		}
		if !line.IsEvent() {
			remark := piece{faint, margin + context(line) + line.Text}
			if len(line.Variables) > 0 {
				remark.text = pad(Printable(remark.text), len(margin)+subjectWidth+2+outcomeWidth)
			}
			if line.Rule || line.Stopped {
				remark.ink = yellow
			}
			p.line(indent, remark, clocks, blame)
			continue
		}
		number, outcome := piece{plain, margin}, piece{green, pad(Printable(line.Text), outcomeWidth)}
		if line.Number > 0 {
			number.text = fmt.Sprintf("%*d. ", numberWidth, line.Number)
		}
		if line.Fault {
			outcome.ink = red
		} else if line.Stopped {
			outcome.ink = yellow
		}
		subject := piece{plain, pad(Printable(context(line)+line.Subject()), subjectWidth) + "  "}
		action := piece{faint, ""}
		if line.Action != "" {
			action.text = "  " + line.Action
		}
		if isInDefinition(line) && (line.Fault || line.Blamed) {
			action.text += fmt.Sprintf("  %s:%d", line.File, line.Line)
		}
		p.line(indent, number, subject, outcome, action, clocks, blame)
	}
	if t.Ending == "" {
		p.line(indent, piece{plain, margin + t.Close()})
		return
	}
	p.line(indent, piece{plain, margin + "the process ends: "}, piece{bold, t.Ending})
}

// when draws the block that replays a trace. One of many pins has several on a
// line, and one that would still bury the story is left to -v.
func (p *page) when(indent int, t *result.Trace, inFull bool) {
	const mostLines, lineWidth = 30, 100
	lines := strings.Split(t.When, "\n")
	if pins := len(lines) - 2; pins > mostLines {
		packed := lines[:2:2]
		for _, pin := range lines[2 : pins+1] {
			if last := &packed[len(packed)-1]; len(*last)+len(pin) <= lineWidth {
				*last += "; " + strings.TrimSpace(pin)
			} else {
				packed = append(packed, pin)
			}
		}
		lines = append(packed, "}")
		if len(lines) > mostLines && !inFull {
			p.linef(indent, "The `when` block that replays it has %d pins; -v prints it.", pins)
			return
		}
	}
	if len(t.When) > mostLines*lineWidth && !inFull {
		p.linef(indent, "The `when` block that replays it is long; -v prints it.")
		return
	}
	p.linef(indent, "To replay it:")
	for _, line := range lines {
		p.linef(indent+4, "%s", line)
	}
}
