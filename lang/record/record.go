// Package record holds what a real run did, in terms that no engine owns, and reads that from
// Temporal histories and from logs. Package follow decides whether it is a run of a process.
package record

import (
	"fmt"
	"slices"

	"archlang/lang/diag"
	"archlang/lang/syntax"
)

// The names that mean something of their own.
const (
	// Cancellation is the event that arrives when a workflow is cancelled.
	Cancellation = "Workflow.cancelled"
	// Cancelled is the cause of a run that ends as cancelled.
	Cancelled = "cancelled"
	// Pickup is the event that arrives when a worker takes an attempt from its queue. No run records it.
	Pickup = "Worker.starts"
)

// Run is what one run did, in order.
type Run struct {
	// Name is that of the workflow, if it is known.
	Name   string
	Events []Event
	// Size counts the entries of the file that the run was read from.
	Size int
	// Untimed says that timers and deadlines leave no event, so that any of them may have passed.
	Untimed bool
	// Unfinished says why the events stop short of an ending, if they do.
	Unfinished string
}

// Kind is the sort of thing that an event is.
type Kind uint8

// The kinds of event.
const (
	Began     Kind = iota // an attempt of a call was sent
	Ended                 // that attempt ended
	Dropped               // a call was cancelled before it could be sent
	Signalled             // an event came from outside; the process may take it later, or never
	Waited                // a timer or a backoff ran to its end
	Closed                // the run ended
	Stalled               // nothing more will happen, though the run has not ended
)

// Outcome is how an attempt or a run ended.
type Outcome uint8

// The outcomes.
const (
	OK Outcome = iota
	Failed
	TimedOut
	Stopped // the caller stopped waiting for it
)

// Event is one thing that a run did.
type Event struct {
	Kind Kind
	// Name is that of the call or the signal. Of a wait, it is that of the call whose backoff it is.
	Name string
	// Call ties the end of an attempt to its beginning.
	Call int
	// Attempt counts from 1, or is 0 if it is not known.
	Attempt int
	// IsChild marks a call that is a child workflow.
	IsChild bool
	// IsQueued marks both events of an attempt that no worker ever took.
	IsQueued bool

	Outcome Outcome
	// Causes names a failure, outermost first. AnyCause says that they were not recorded.
	Causes   []string
	AnyCause bool
	// IsCauseChosen marks an ending whose first cause is a name that the workflow's own code gave it.
	IsCauseChosen bool
	// IsRetried marks a failure that the engine kept from the workflow, by trying again.
	IsRetried bool

	// Length is that of a wait, or the limit that an attempt has or ran into. 0 is none, or not known.
	Length syntax.Duration
	// IsTotal marks a limit that is for all attempts together.
	IsTotal bool
	// IsOptional marks what the process need not have: a backoff, a timer that led to nothing, or a signal sent out.
	IsOptional bool
	// KnowsOfCancellation marks a start or a wait that the code let happen, though it had learnt of the cancellation.
	KnowsOfCancellation bool

	// At is where the event is recorded, or the code that caused it. Label is what its file calls it.
	At    diag.Location
	Label string
}

// String tells the event, as in "Charge fails with `declined`".
func (e *Event) String() string {
	switch e.Kind {
	case Began:
		if e.Attempt > 1 {
			return fmt.Sprintf("%s starts again (attempt %d)", e.Name, e.Attempt)
		}
		return e.Name + " starts"
	case Ended:
		return e.Name + " " + e.outcome()
	case Dropped:
		return e.Name + " never runs: its context is cancelled already"
	case Signalled:
		if e.Name == Cancellation {
			return "the workflow is cancelled"
		}
		return "the signal " + e.Name + " arrives"
	case Waited:
		return e.wait()
	case Closed:
		if slices.Equal(e.Causes, []string{Cancelled}) {
			return "the workflow ends as cancelled"
		}
		return "the workflow " + e.outcome()
	case Stalled:
		return "the workflow waits for ever"
	default:
		panic(fmt.Sprint("unknown kind of event: ", e.Kind))
	}
}

func (e *Event) outcome() string {
	switch {
	case e.Outcome == OK:
		return "succeeds"
	case e.Outcome == Stopped:
		return "is cancelled"
	case e.Outcome == TimedOut && e.Length > 0:
		return fmt.Sprintf("times out after %v", e.Length)
	case e.Outcome == TimedOut:
		return "times out"
	case len(e.Causes) > 0:
		return "fails with `" + e.Causes[0] + "`"
	}
	return "fails"
}

func (e *Event) wait() string {
	switch {
	case e.IsTotal:
		return fmt.Sprintf("%s has no time for another attempt in its %v", e.Name, e.Length)
	case e.Length == 0:
		return e.Name + " backs off"
	case e.Name != "":
		return fmt.Sprintf("%s backs off for %v", e.Name, e.Length)
	}
	return fmt.Sprintf("a timer of %v fires", e.Length)
}
