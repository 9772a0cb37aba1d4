package follow_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"archlang/lang/record"
	"archlang/verify/follow"
)

// historyOf makes a Temporal history from words: `|` is a workflow task, `+a` schedules an activity, `a` completes it,
// `a!T` fails it with a type, `cancel` is the request, `+1s` and `1s` are a timer, and `finish` or `fail:T` ends it.
func historyOf(t *testing.T, text string) *record.Run {
	var events []string
	add := func(kind, format string, args ...any) int {
		const event = `{"eventId": %d, "eventType": %q, "someEventAttributes": {%s}}`
		events = append(events, fmt.Sprintf(event, len(events)+1, kind, fmt.Sprintf(format, args...)))
		return len(events)
	}
	const command, failure = `"workflowTaskCompletedEventId": %d`, `"failure": {"applicationFailureInfo": {"type": %q}}`
	task, begun := add("WorkflowExecutionStarted", ""), map[string]int{}
	for word := range strings.FieldsSeq(text) {
		switch name := word[1:]; {
		case word == "|":
			add("WorkflowTaskStarted", "")
			task = add("WorkflowTaskCompleted", "")
		case word == "cancel":
			add("WorkflowExecutionCancelRequested", "")
		case word == "finish":
			add("WorkflowExecutionCompleted", command, task)
		case strings.HasPrefix(word, "fail:"):
			add("WorkflowExecutionFailed", command+","+failure, task, word[len("fail:"):])
		case word == "+1s":
			begun[name] = add("TimerStarted", command+`, "startToFireTimeout": "1s"`, task)
		case word == "1s":
			add("TimerFired", `"startedEventId": %d`, begun[word])
		case word[0] == '+':
			begun[name] = add("ActivityTaskScheduled", command+`, "activityType": {"name": %q}`, task, name)
		case name == "":
			add("ActivityTaskCompleted", `"scheduledEventId": %d`, begun[word])
		default:
			add("ActivityTaskFailed", `"scheduledEventId": %d,`+failure, begun[word[:1]], name[1:])
		}
	}
	run, problem := record.Read("h.json", []byte(strings.Join(events, "\n")))
	if problem != nil {
		t.Fatal(problem)
	}
	return run
}

func TestHistoriesAreHeldToWhatTheyTell(t *testing.T) {
	const arm = " on Workflow.cancelled { > z }"
	// Each history is given with the event that cannot happen, if there is one.
	for body, histories := range map[string]map[string]string{
		"try { > a; > b; > c }" + arm: {
			"| +a cancel | +z z | finish":            "",
			"| +a cancel | a | +b b | +c c | finish": "b starts",
			"| +a a cancel | +b b | +z z | finish":   "", // the code may have had the result first
			"| +a a cancel | +b b | +c c | finish":   "c starts",
			"cancel | +a a | +z z | finish":          "",
		},
		"try { try { > a } catch { }; > b }" + arm: {"| +a cancel | +b b | finish": "b starts"},
		"try { await 1s; > a }" + arm: {
			"| +1s cancel 1s | +a a | finish": "",
			"| +1s cancel | 1s | finish":      "a timer of 1s fires",
		},
		"try { > a } catch { fail unpaid }": {
			"| +a a!E | fail:Unpaid":    "",
			"| +a a!E | fail:Overdrawn": "the workflow fails with `Overdrawn`",
			"| +a a!E | fail:E":         "",
			"| +a a!E | fail:wrapError": "",
		},
		"try { > a } catch { fail }": {"| +a a!E | fail:Overdrawn": ""},
	} {
		for text, want := range histories {
			_, err := follow.New(process(t, "process P { "+body+" }"), follow.Options{}).Follow(historyOf(t, text))
			mismatch, _ := errors.AsType[*follow.Mismatch](err)
			if want == "" && err != nil || want != "" && (mismatch == nil || mismatch.Event.String() != want) {
				t.Errorf("%s\n%s: got %v, want %q", body, text, err, want)
			}
		}
	}
}
