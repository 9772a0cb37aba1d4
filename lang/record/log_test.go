package record_test

import (
	"fmt"
	"strings"
	"testing"

	"archlang/lang/record"
)

// lastOf returns how the last event of a file is told, or else what is wrong with the file.
func lastOf(name, text string) string {
	run, problem := record.Read(name, []byte(text))
	switch {
	case problem != nil:
		return fmt.Sprintf("%d: %s", problem.Line, problem.Message)
	case run == nil:
		return "no log"
	}
	return run.Events[len(run.Events)-1].String()
}

func TestLogsAsPeopleWriteThem(t *testing.T) {
	const doubt = "1: this step has no `outcome`, so it would count as ok, but its "
	for text, want := range map[string]string{
		`{"step": "a", "Outcome": "fails"}`:                         "a fails",
		`{"STEP": "a", "OUTCOME": "Fails ", "Cause": "Busy"}`:       "a fails with `Busy`",
		`{"Step": "a", "Outcome": "", "Event": "", "End": null}`:    "a succeeds",
		`{"End": "FAIL", "outcome": "fails", "cause": "x"}`:         "the workflow fails with `x`",
		`{"eventId": 7, "eventType": "call", "step": "a"}`:          "a succeeds",
		"\ufeff[{\"step\": \"a\"},\r\n {\"event\": \"b\"}]\r\n":     "the signal b arrives",
		`{"step": "a", "status": "Completed", "error": null}`:       "a succeeds",
		`{"step": "a", "status": 201, "timeout": 30, "err": ""}`:    "a succeeds",
		`{"step": "a", "result": {"id": 1}, "level": "info"}`:       "a succeeds",
		`{"step": "a", "outcome": "ok", "status": "failed"}`:        "a succeeds",
		`{"step": "a", "outcome": "fails", "error": "no route"}`:    "a fails",
		`{"step": "a", "outcom": "nope"}`:                           doubt + "`outcom`",
		`{"step": "a", "status": "started"}`:                        doubt + "`status`",
		`{"step": "a", "status_code": 503}`:                         doubt + "`status_code`",
		`{"step": "a", "result": "FAILED"}`:                         doubt + "`result`",
		`{"step": "a", "success": false}`:                           doubt + "`success`",
		`{"step": "a", "success": 0}`:                               doubt + "`success`",
		`{"step": "a", "error": {"code": 7}}`:                       doubt + "`error`",
		`{"step": "a", "fields": {"outcome": "fails"}}`:             doubt + "`fields.outcome`",
		`{"step": "a", "outcome": "ok", "Outcome": "fails"}`:        "1: this line has both `Outcome` and `outcome`",
		`{"step": "a", "outcome": "ok", "outcome": "fails"}`:        "1: this is not valid JSON: duplicate",
		`{"step": "a", "outcome": false}`:                           "1: `outcome` must be a string",
		`{"step": "a", "outcome": "ok", "cause": "x"}`:              "1: a step with a `cause` needs",
		`{"step": "a", "outcome": "fails", "casue": "x"}`:           "1: this line has no `cause`; is `casue`",
		`{"event": "a", "outcome": "timeout"}`:                      "1: an `event` has come",
		`{"end": "finish", "outcome": "fails"}`:                     "1: a run that has a `cause`",
		`{"end": "finish", "status": "failed"}`:                     "1: this run would count as finished, but its `status`",
		"{\"step\": \"a\"}\n{\"step\": \"a\", \"end\": \"finish\"}": "2: a line needs exactly one",
		`[{"step": "a"}`: "1: this is not valid JSON: it ends too soon",
	} {
		if got := lastOf("run.jsonl", text); got != want && (!strings.Contains(want, ": ") || !strings.HasPrefix(got, want)) {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
}
