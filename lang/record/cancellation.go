package record

import (
	"slices"
	"strings"
)

// cancellationKnownFrom returns the id of the first event at which the code has surely learnt that
// the workflow is cancelled, or 0.
//
// The server holds back what comes during a workflow task until that has ended. So the first task to
// complete after the request was told of it, and all that follows that task's commands is later. Its own
// commands count only if it had no other news, since an SDK may let the code act on that first.
func cancellationKnownFrom(history []*historyEvent) number {
	hasOtherNews, isRequested := false, false
	for i, e := range history {
		switch {
		case e.Type == "WorkflowExecutionCancelRequested":
			isRequested = true
		case e.Type == "WorkflowTaskCompleted" && isRequested:
			commands := commandsAt(history[i+1:])
			if hasOtherNews || slices.ContainsFunc(commands, isNews) {
				return e.ID + number(len(commands)) + 1
			}
			return e.ID
		case e.Type == "WorkflowTaskCompleted":
			hasOtherNews = false
		case !isCommand(e) && !strings.HasPrefix(e.Type, "WorkflowTask"):
			hasOtherNews = true
		}
	}
	return 0
}

// isNews reports whether an event among a task's commands is something that the code was told during that task:
// the end of a local activity, or an update.
func isNews(e *historyEvent) bool {
	return e.Type == "MarkerRecorded" || strings.HasPrefix(e.Type, "WorkflowExecutionUpdate")
}

// commandsAt returns the events of one task, with which some events start.
func commandsAt(events []*historyEvent) []*historyEvent {
	isOther := func(e *historyEvent) bool { return !isCommand(e) && !isNews(e) }
	if end := slices.IndexFunc(events, isOther); end >= 0 {
		return events[:end]
	}
	return events
}
