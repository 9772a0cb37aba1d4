package record

import (
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"archlang/lang/diag"
)

var (
	stepOutcomes = map[string]Outcome{"": OK, "ok": OK, "fails": Failed, "timeout": TimedOut, "stopped": Stopped}
	endOutcomes  = map[string]Outcome{"finish": OK, "fail": Failed}
)

// log reads JSON Lines, or the same objects in one list.
func (r *reader) log() (*Run, *diag.Diagnostic) {
	run := &Run{Untimed: true, Unfinished: "it has no `end`"}
	for !r.isAtEnd() || r.decoder.StackDepth() > 0 {
		if kind := r.decoder.PeekKind(); kind == '[' && run.Size == 0 || kind == ']' {
			if _, err := r.decoder.ReadToken(); err != nil {
				return nil, r.notJSON(err)
			}
			continue
		}
		var fields map[string]jsontext.Value
		at, problem := r.next(&fields)
		if problem != nil {
			return nil, problem
		}
		if run.Unfinished == "" {
			return nil, errorAt(at, "this comes after the `end`; a file holds one run, oldest line first")
		}
		run.Size++
		line, err := readLine(fields)
		if err == nil {
			event := Event{At: at.Location().Bare(), Label: fmt.Sprint("line ", at.Line()), Call: run.Size}
			err = run.addLine(line, event)
		}
		if err != nil {
			return nil, errorAt(at, "%v", err)
		}
	}
	if run.Size == 0 {
		return nil, new(diag.FileErrorf(r.source.Name, "the file is empty"))
	}
	return run, nil
}

// addLine adds the events of a line, or says what is wrong with it.
func (run *Run) addLine(line *logLine, e Event) (err error) {
	if e.Outcome, err = line.howItEnded(); err != nil {
		return err
	}
	if line.cause != "" {
		e.Causes = []string{line.cause}
	}
	switch {
	case line.step != "":
		e.Kind, e.Name = Began, line.step
		run.Events = append(run.Events, e)
		e.Kind = Ended
	case line.event != "":
		e.Kind, e.Name = Signalled, line.event
	default:
		e.Kind, e.IsCauseChosen, run.Unfinished = Closed, true, ""
	}
	run.Events = append(run.Events, e)
	return nil
}
