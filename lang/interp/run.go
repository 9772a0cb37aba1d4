// Package interp is the plain reading of the language: a machine that runs a process one move at a time.
//
// A State is a value, and Machine.Step is pure. Each branch of a state rests at a point where it has a
// question to answer, or is about to do something that another could notice. A move gets one branch from its
// point to its next, or has a late call land, and leaves entries that say what happened. A check is a
// Monitor of those. So one reading serves all who need a concrete run: the replay of a counterexample, the
// flow view's walk, following a recorded run, and state search. It shares no logic with package encode.
//
// Execute drives the machine with a function that answers questions. Unless it is given a scheduler, it runs
// each branch to its end, one after another, and the run records which entries precede which. Schedule then
// makes any trace of that partial order, and is where an `all` terminator cuts the other branches short.
package interp

import (
	"strconv"

	"archlang/lang/model"
)

// EntryKind is the sort of thing that an entry records.
type EntryKind uint8

// The kinds of entry.
const (
	Happened    EntryKind = iota // a call was sent, an event arrived or a deadline passed
	Chose                        // a condition, select, `each` or `set` was answered
	Read                         // a condition read a flag, an effect or some variables
	Took                         // a guard, case or compensation went one of its ways
	Waited                       // a timer ran to its end
	Interrupted                  // an await, a timer or an unsent call was stopped
	Fired                        // a stop came to its stopper, whose try or fork is the step
	Ran                          // a terminator, `return`, `go`, `rethrow` or `set` ran
	Capped                       // a `while` or `loop` ended because it had reached its `max`
	Skipped                      // a failed cleanup kept a compensation, or the arm of a try, from running
	Dropped                      // `best effort` or `tolerate` dropped a failure
	Copied                       // the round that has just ended is followed by Answer.Rounds copies of itself
	Joined                       // the branches of a fork all ended
	Landed                       // a late call arrived
	GaveWay                      // the `else` of a wait ran, since nothing else could
	Stuck                        // the run is stuck, and a branch stands at this wait
	AtHead                       // of a terse machine: a loop without a bound has had Answer.Rounds rounds
)

// Entry is one thing that a run did.
type Entry struct {
	Kind EntryKind
	Step *model.Step
	// Answer is the answer given. Of a Took entry only its Way and Cause are set,
	// and Rounds, which is the number of the attempt.
	Answer model.Answer
	// Result is set for an event, which is what a ref can match.
	Result model.Result
	// TookEffect marks a call that took effect, and Repeated one that would have but for its key.
	TookEffect, Repeated bool
	// Refusal is the cause with which a block refused a call, or its landing.
	Refusal string
	// Variables holds those that the entry read or changed. If it set one that checks can
	// name, Globals holds all of those by Variable.Index, as they are afterwards.
	Variables []Access
	Globals   []int64
	// Sent is, of a Landed entry, the index of the call's own, and SentAsked is the Asked of that.
	Sent, SentAsked int
	// Used holds the values of pins that had a say in an answer.
	// Of a Stuck entry, it holds the one that decides, or nil.
	Used []*model.Value
	// Open marks an answer that was one of several, and Unsettled one of those
	// that no `any` or `same` left open.
	Open, Unsettled bool
	// Overran marks a step that was stopped because it could not have ended in time.
	Overran bool
	// MayTakeTime says on which clocks a step can take any time, and LeastTime how much it is sure to take in all.
	MayTakeTime [3]bool
	LeastTime   model.Duration
	// Length is that of a timer. A backoff's grows.
	Length model.Duration
	// Due holds the sagas and trys whose cleanups a Fired entry makes due, in order.
	Due []*model.Step
	// Clocks are read after the entry.
	Clocks Clocks
	Position
	// Asked counts the questions that had been answered when the entry was recorded.
	Asked int
	// Of a Copied entry, From is the first entry of the round, and StepsCopied counts the steps of its copies.
	From, StepsCopied int

	copies   int   // see Times
	previous int   // the entry before it in its branch, or -1
	joins    []int // of a Joined entry: the last entry of each branch
	haltedBy int   // of a guard's pass by an `all` terminator: one more than the index of that entry
}

// Answers reports whether the entry records the answer to a question.
func (e *Entry) Answers() bool {
	if e.Kind == Chose {
		return true
	}
	endsStep := e.Kind == Happened || e.Kind == Waited || e.Kind == Interrupted || e.Kind == GaveWay
	return endsStep && e.Step.Kind.TakesTime() && e.Step.IsChoice()
}

// IsFault reports whether the entry is a failed call or an elapsed deadline.
func (e *Entry) IsFault() bool { return e.Result&model.FaultResults != 0 }

// IsStep reports whether the entry is a call, an arrival or a late landing.
func (e *Entry) IsStep() bool { return e.Result&(model.StepResults|model.Landed) != 0 }

func (e *Entry) isHalt() bool { return e.Kind == Ran && e.Step.All }

// Stopper returns what stopped the entry's step, or nil.
func (e *Entry) Stopper() *model.Stopper {
	if !e.Answers() {
		return nil
	}
	return stopperOf(e.Step, e.Answer)
}

func stopperOf(s *model.Step, a model.Answer) *model.Stopper {
	if !s.Kind.TakesTime() || a.Way < model.Stops {
		return nil
	}
	return s.StoppedBy()[a.By]
}

// Outcome returns the outcome that an entry takes, as an index of Process.Outcomes.
func (e *Entry) Outcome() (int, bool) {
	answered := e.Answers() && e.Step.Kind != model.SelectAny // whose outcomes are its cases
	if answered || e.Kind == Read || e.Kind == Took {
		return e.Step.Outcome(e.Answer.Way)
	}
	return 0, false
}

// Position says in which part of a run something stands.
type Position struct {
	Branch   *Branch
	Round    *Round
	Rollback bool
}

// Branch is one branch of one fork. The main line is the nil branch.
type Branch struct {
	Parent *Branch
	// Fork numbers the forks of a run from 1, and Index the branches of one from 0.
	Fork, Index int
	// Step is the `parallel` or `parallel each`.
	Step *model.Step
}

// Concurrent reports whether two branches run side by side.
func (b *Branch) Concurrent(other *Branch) bool {
	// A fork has a higher number than every fork around it.
	for b != nil && other != nil && b != other {
		switch {
		case b.Fork == other.Fork:
			return true
		case b.Fork > other.Fork:
			b = b.Parent
		default:
			other = other.Parent
		}
	}
	return false
}

// String is "2" for a second branch, "2.1" for the first inside that, and "" for the main line.
func (b *Branch) String() string {
	if b == nil {
		return ""
	}
	return dotted(b.Parent.String(), b.Index)
}

// Round is one round of a loop. Outside all loops it is nil.
type Round struct {
	Parent *Round
	// Index counts from 0.
	Index int
}

// String spells a round as Branch.String does a branch.
func (r *Round) String() string {
	if r == nil {
		return ""
	}
	return dotted(r.Parent.String(), r.Index)
}

func dotted(parent string, index int) string {
	if parent == "" {
		return strconv.Itoa(index + 1)
	}
	return parent + "." + strconv.Itoa(index+1)
}

// Run is one execution. Unless it is interleaved, no branch of it is cut short.
type Run struct {
	Spec    *model.Spec
	Entries []Entry
	// Events and Stops hold the indexes of the events and of the `all` terminators.
	Events, Stops []int
	// Exhausted holds the loops that used up their rounds and would have gone on.
	Exhausted []*model.Step
	// Void is a fork that stopped a branch though none failed, or a select that took a case which was
	// ruled out. What has one is no run. Unfounded is such a fork whose other branches have not all ended.
	Void, Unfounded *model.Step
	// IsInterleaved says that the entries stand in the only order that is sure to be a trace.
	// IsStuck says that they end with the waits at which the run is stuck.
	IsInterleaved, IsStuck bool
	// Blocked holds the steps at which it stands, if it is no run because the pins
	// allow nothing that the variables agree with.
	Blocked []Entry

	voidAt int          // the entry of such a select
	ending model.Ending // by the first of the stops, if there are any
	clocks Clocks
}

// Ends reports whether the run reaches an end, and so has traces.
func (r *Run) Ends() bool {
	return r.Void == nil && (len(r.Stops) > 0 || len(r.Exhausted) == 0 && !r.IsStuck && r.Blocked == nil)
}
