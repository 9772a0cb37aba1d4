package record

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"archlang/lang/diag"
	"archlang/lang/model"
)

// mostAttempts is the most that one activity is followed through. docs/limits.md states it for users.
const mostAttempts = 100_000

// translator turns the events of a Temporal history into those of a run.
type translator struct {
	Run
	history []*historyEvent
	// started and closed hold those events of an activity, and cancelled the request, by the id of its scheduling.
	started, closed, cancelled map[number]*historyEvent
	// open holds the attempt that is under way, by the same id.
	open  map[number]Event
	calls int
	// localAttempts counts those of a local activity that is backing off, by its name.
	localAttempts map[string]int
	// knownFrom is the id of the first event at which the code has surely learnt of a cancellation, or 0.
	knownFrom number
	// failureTypes holds those with which calls have failed.
	failureTypes map[string]bool
}

var outcomes = map[string]Outcome{
	"ActivityTaskCompleted": OK, "ActivityTaskFailed": Failed, "ActivityTaskTimedOut": TimedOut,
	"ActivityTaskCanceled": Stopped,

	"ChildWorkflowExecutionCompleted": OK, "ChildWorkflowExecutionFailed": Failed,
	"ChildWorkflowExecutionTimedOut": TimedOut, "ChildWorkflowExecutionCanceled": Stopped,
	"ChildWorkflowExecutionTerminated": Failed, "StartChildWorkflowExecutionFailed": Failed,

	"NexusOperationCompleted": OK, "NexusOperationFailed": Failed, "NexusOperationTimedOut": TimedOut,
	"NexusOperationCanceled": Stopped,

	"ExternalWorkflowExecutionSignaled": OK, "SignalExternalWorkflowExecutionFailed": Failed,
}

func translate(history []*historyEvent) (*Run, *diag.Diagnostic) {
	t := &translator{history: history, open: map[number]Event{}, localAttempts: map[string]int{}}
	t.started, t.closed = map[number]*historyEvent{}, map[number]*historyEvent{}
	t.cancelled, t.failureTypes = map[number]*historyEvent{}, map[string]bool{}
	t.knownFrom = cancellationKnownFrom(history)
	t.Run = Run{Name: history[0].WorkflowType.Name, Size: len(history), Unfinished: "it is still running"}
	for _, e := range history {
		_, isEnd := outcomes[e.Type]
		switch {
		case e.Attempt > mostAttempts:
			return nil, errorAt(e.at, "this has more attempts than the limit of %d", mostAttempts)
		case e.Type == "ActivityTaskStarted":
			t.started[e.ScheduledEventID] = e
		case e.Type == "ActivityTaskCancelRequested":
			t.cancelled[e.ScheduledEventID] = e
		case isEnd:
			t.closed[e.ScheduledEventID] = e
		}
	}
	for _, e := range history {
		if problem := t.translate(e); problem != nil {
			return nil, problem
		}
	}
	return &t.Run, nil
}

// event returns the one with an id, or an empty one.
func (t *translator) event(id number) *historyEvent {
	if id < 1 || int(id) > len(t.history) {
		return &historyEvent{}
	}
	return t.history[id-1]
}

func (t *translator) add(at *historyEvent, e Event) {
	e.At, e.Label = at.at.Location().Bare(), fmt.Sprintf("event %d (%s)", at.ID, at.Type)
	isDecision := at.Type == "TimerFired" || isCommand(at) && at.Type != "MarkerRecorded" // that is written at its end
	e.KnowsOfCancellation = isDecision && t.knownFrom > 0 && at.ID >= t.knownFrom
	if e.Kind == Ended && len(e.Causes) > 0 {
		t.failureTypes[e.Causes[0]] = true
	}
	t.Events = append(t.Events, e)
}

func (t *translator) begin(at *historyEvent, e Event) {
	t.calls++
	e.Kind, e.Call = Began, t.calls
	t.open[at.ID] = e
	t.add(at, e)
}

func (t *translator) translate(e *historyEvent) *diag.Diagnostic {
	switch e.Type {
	case "ActivityTaskScheduled":
		t.schedule(e)
	case "StartChildWorkflowExecutionInitiated":
		t.begin(e, Event{Name: e.WorkflowType.Name, IsChild: true})
	case "NexusOperationScheduled":
		t.begin(e, Event{Name: e.Operation})
	case "SignalExternalWorkflowExecutionInitiated":
		t.begin(e, Event{Name: e.SignalName, IsOptional: true})
	case "MarkerRecorded":
		return t.localActivity(e)
	case "WorkflowExecutionSignaled":
		t.add(e, Event{Kind: Signalled, Name: e.SignalName})
	case "WorkflowExecutionUpdateAccepted":
		t.add(e, Event{Kind: Signalled, Name: e.AcceptedRequest.Input.Name})
	case "WorkflowExecutionCancelRequested":
		t.add(e, Event{Kind: Signalled, Name: Cancellation})
	case "TimerFired":
		length := t.event(e.StartedEventID).StartToFireTimeout.length()
		t.add(e, Event{Kind: Waited, Length: length, IsOptional: !t.isActedOn(e) || len(t.localAttempts) > 0})
	case "WorkflowExecutionCompleted":
		t.close(e, Event{})
	case "WorkflowExecutionContinuedAsNew", "WorkflowExecutionFailed":
		if e.Failure == nil && e.Type != "WorkflowExecutionFailed" {
			t.close(e, Event{})
		} else {
			t.close(e, Event{Outcome: Failed, Causes: e.Failure.causes(), IsCauseChosen: t.isChosen(e.Failure)})
		}
	case "WorkflowExecutionCanceled":
		t.close(e, Event{Outcome: Failed, Causes: []string{Cancelled}})
	case "WorkflowExecutionTerminated":
		t.Unfinished = "it was terminated"
	case "WorkflowExecutionTimedOut":
		t.Unfinished = "its own timeout ended it"
	default:
		t.end(e)
	}
	return nil
}

func (t *translator) close(at *historyEvent, e Event) {
	e.Kind, t.Unfinished = Closed, ""
	t.add(at, e)
}

// isChosen reports whether the workflow named its failure. The type of one that it passes on is most often an SDK's.
func (t *translator) isChosen(f *failure) bool {
	if f == nil || f.ApplicationFailureInfo == nil {
		return false
	}
	name := f.ApplicationFailureInfo.Type
	return !IsNameless(name) && !t.failureTypes[name]
}

// IsNameless reports whether the type of an error is what an SDK gives one that the code has not named.
func IsNameless(errorType string) bool {
	// Those of fmt.Errorf and errors.Join in Go, and the default in TypeScript.
	return slices.Contains([]string{"", "wrapError", "wrapErrors", "joinError", "Error"}, errorType)
}

func isCommand(e *historyEvent) bool { return e.WorkflowTaskCompletedEventID > 0 }

// isActedOn reports whether the workflow did something upon an event, and had nothing else to act on.
func (t *translator) isActedOn(e *historyEvent) bool {
	before := t.event(e.ID - 1)
	next := e.ID + 1
	for strings.HasPrefix(t.event(next).Type, "WorkflowTask") {
		next++
	}
	return isCommand(t.event(next)) && (isCommand(before) || before.Type == "WorkflowTaskCompleted")
}

// schedule begins an activity. A history keeps only its last attempt, and the failure before that.
// The others stand here, since nothing says when they were.
func (t *translator) schedule(e *historyEvent) {
	name, started, cancelled := e.ActivityType.Name, t.started[e.ID], t.cancelled[e.ID]
	if started == nil && cancelled != nil && cancelled.WorkflowTaskCompletedEventID == e.WorkflowTaskCompletedEventID {
		t.add(e, Event{Kind: Dropped, Name: name})
		return
	}
	isQueued := started == nil && t.closed[e.ID] != nil && t.closed[e.ID].Type == "ActivityTaskTimedOut"
	t.begin(e, Event{Name: name, Attempt: 1, IsQueued: isQueued})
	if started == nil {
		return
	}
	policy := e.RetryPolicy
	backoff := Backoff{
		Initial: time.Duration(policy.InitialInterval), Longest: time.Duration(policy.MaximumInterval),
		Factor: policy.BackoffCoefficient,
	}
	for attempt := 1; attempt < int(started.Attempt); attempt++ {
		end := t.open[e.ID]
		end.Kind, end.Outcome, end.IsRetried, end.AnyCause = Ended, Failed, true, true
		if attempt+1 == int(started.Attempt) && started.LastFailure != nil {
			end.fail(started.LastFailure, e)
		}
		t.add(started, end)
		t.add(started, Event{Kind: Waited, Name: name, Length: LengthOf(backoff.After(attempt)), IsOptional: true})
		t.calls++
		t.open[e.ID] = Event{Kind: Began, Name: name, Call: t.calls, Attempt: attempt + 1}
		t.add(started, t.open[e.ID])
	}
}

func (t *translator) end(e *historyEvent) {
	id := cmp.Or(e.ScheduledEventID, e.InitiatedEventID)
	outcome, isEnd := outcomes[e.Type]
	end, isOpen := t.open[id]
	if !isEnd || !isOpen {
		return
	}
	scheduled := t.event(id)
	end.Kind, end.Outcome = Ended, outcome
	if e.Failure != nil && outcome != Stopped {
		end.fail(e.Failure, scheduled)
	}
	t.add(e, end)
	if enum("RETRY_STATE_", e.RetryState) == "Timeout" && !end.IsTotal && !end.IsChild {
		total := scheduled.ScheduleToCloseTimeout.length()
		t.add(e, Event{Kind: Waited, Name: end.Name, Length: total, IsTotal: true, IsOptional: true})
	}
}

// fail has an attempt end with a failure.
func (e *Event) fail(f *failure, scheduled *historyEvent) {
	e.Outcome, e.Causes, e.AnyCause = Failed, f.causes(), false
	if f.TimeoutFailureInfo == nil {
		return
	}
	e.Outcome = TimedOut
	switch enum("TIMEOUT_TYPE_", f.TimeoutFailureInfo.TimeoutType) {
	case "StartToClose":
		e.Length = scheduled.StartToCloseTimeout.length()
	case "ScheduleToStart":
		e.Length = scheduled.ScheduleToStartTimeout.length()
	case "ScheduleToClose":
		e.Length, e.IsTotal = scheduled.ScheduleToCloseTimeout.length(), true
	}
}

// causes lists the types of a failure and of those that it wraps.
func (f *failure) causes() (causes []string) {
	for ; f != nil; f = f.Cause {
		switch {
		case f.TimeoutFailureInfo != nil:
			return append(causes, model.Timeout) // what it wraps is an earlier attempt's
		case f.CanceledFailureInfo != nil:
			causes = append(causes, Cancelled)
		case f.ApplicationFailureInfo != nil && f.ApplicationFailureInfo.Type != "":
			causes = append(causes, f.ApplicationFailureInfo.Type)
		}
	}
	return causes
}
