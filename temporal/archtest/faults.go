package archtest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	enumspb "go.temporal.io/api/enums/v1"
	failurepb "go.temporal.io/api/failure/v1"
	"go.temporal.io/sdk/temporal"

	"archlang/lang/model"
	"archlang/lang/record"
	"archlang/verify/follow"
)

// fault is a way for an attempt to go wrong. With no failure, it is a timeout.
type fault struct {
	cause   string
	failure *failurepb.Failure
}

var attemptTimeout = temporal.GetDefaultFailureConverter().ErrorToFailure(
	temporal.NewTimeoutError(enumspb.TIMEOUT_TYPE_START_TO_CLOSE, nil))

// missedHeartbeat can come at any time in an attempt, so it is a failure, and no deadline's passing.
var missedHeartbeat = temporal.GetDefaultFailureConverter().ErrorToFailure(temporal.NewHeartbeatTimeoutError())

// optionsOf lists what a worker can do with an attempt. To succeed out of turn counts as a fault.
func (w *world) optionsOf(c *call, isFirst bool) (options []option) {
	succeed := func(index int) func() {
		return func() {
			w.endAttempt(c, record.Event{})
			w.succeed(c, index)
		}
	}
	next := w.answers[c.name]
	if c.ctx.Err() != nil {
		return []option{
			{c.title + " heeds its cancellation first", !isFirst, func() { w.stop(c) }},
			{c.title + " succeeds though it is cancelled", true, succeed(next)},
		}
	}
	options = append(options, option{c.title + " succeeds first", !isFirst, succeed(next)})
	for i := 1; i < len(w.results[c.name]) && next == 0 && isFirst; i++ {
		options = append(options, option{fmt.Sprintf("%s returns its result %d", c.title, i+1), false, succeed(i)})
	}
	faults := w.faultsOf(c)
	for _, f := range faults {
		text := c.title + " " + f.String()
		options = append(options, option{text, true, func() { w.inject(c, f) }})
		if f.failure == nil && c.isRetried(attemptTimeout) || f.failure != nil && c.isRetried(f.failure) {
			options = append(options, option{text + " at every attempt", true, func() {
				c.lasting = &f
				w.inject(c, f)
			}})
		}
	}
	if c.hasQueue && len(faults) > 0 {
		options = append(options, option{"no worker takes " + c.title, true, func() {
			c.state, w.events[c.began].IsQueued = queued, true
		}})
	}
	return options
}

func (f fault) String() string {
	switch {
	case f.failure == nil:
		return "times out"
	case f.failure == missedHeartbeat:
		return "misses a heartbeat"
	case f.cause == "":
		return "fails"
	}
	return "fails with `" + f.cause + "`"
}

func (w *world) inject(c *call, f fault) {
	if f.failure == nil {
		c.state, c.since = overdue, w.now
		return
	}
	e := record.Event{Outcome: record.Failed}
	if f.cause != "" {
		e.Causes = []string{f.cause}
	}
	w.fail(c, e, f.failure)
}

// nextOfLasting goes on with a call that fails at every attempt, until enough of them have.
func (w *world) nextOfLasting(c *call) option {
	if c.state != ready {
		passing, _ := w.passTime()
		return passing
	}
	if c.attempt >= w.mostAttempts && c.hasShownPolicy() || c.ctx.Err() != nil {
		return option{do: func() { c.lasting = nil }}
	}
	return option{do: func() { w.inject(c, *c.lasting) }}
}

// hasShownPolicy reports whether more attempts would show nothing new: the policy
// has no maximum within reach, and its waits have stopped growing.
func (c *call) hasShownPolicy() bool {
	if c.attempt > mostLasting {
		return true
	}
	hasMaximum := c.policy.MaximumAttempts > 0 && c.policy.MaximumAttempts <= mostLasting
	return !hasMaximum && c.backoffAfter(c.attempt-1) == c.backoffAfter(c.attempt-2)
}

// faultsOf returns a failure for each cause that the model or the retry policy names, and a timeout.
// It returns none if the model says that the call cannot fail.
func (w *world) faultsOf(c *call) (faults []fault) {
	var causes, types []string
	canFail, canTimeOut := false, false
	for _, step := range w.follower.Steps(c.name) {
		if step.Kind == model.Call {
			causes, canFail = append(causes, follow.CausesOf(step)...), canFail || !step.CannotFail
			canTimeOut = canTimeOut || !step.CannotFail && !slices.Contains(step.Excluded, model.Timeout)
		}
	}
	if slices.Contains(causes, "") { // a call that can fail in any way can fail in those that only Error names
		causes = append(causes, w.causesBeyondModel()...)
	}
	if c.policy != nil && canFail {
		types = slices.DeleteFunc(slices.Clone(c.policy.NonRetryableErrorTypes), func(name string) bool {
			return strings.HasPrefix(name, "TemporalTimeout:")
		})
	}
	canTimeOut = canTimeOut && c.startToClose+c.scheduleToClose > 0
	add := func(f fault) {
		typeOf := func(f fault) string { return f.failure.GetApplicationFailureInfo().GetType() }
		if !slices.ContainsFunc(faults, func(other fault) bool { return typeOf(other) == typeOf(f) }) {
			faults = append(faults, f)
		}
	}
	for _, cause := range causes {
		if cause != model.Timeout || !canTimeOut {
			add(fault{cause, w.failureFor(cause, types)})
		}
	}
	for _, name := range types {
		add(fault{name, w.failureFor(name, types)})
	}
	if canTimeOut {
		faults = append(faults, fault{})
	}
	if canTimeOut && c.hasHeartbeat {
		faults = append(faults, fault{model.Timeout, missedHeartbeat})
	}
	return faults
}

// causesBeyondModel returns the causes that Error gives and that no call of the model has.
func (c *check) causesBeyondModel() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.failures)), func(cause string) bool {
		return slices.ContainsFunc(c.follower.Process.Steps, func(step *model.Step) bool {
			return step.Kind == model.Call && slices.Contains(follow.CausesOf(step), cause)
		})
	})
}

// failureFor returns the error for a cause. Its type is spelt as the code spells it, where that is known.
func (c *check) failureFor(cause string, types []string) *failurepb.Failure {
	if failure := c.failures[cause]; failure != nil {
		return failure
	}
	name := cause
	for _, inCode := range slices.Concat(slices.Sorted(maps.Keys(c.names)), types) {
		if c.names[inCode] == cause && cause != "" || follow.Fold(inCode) == follow.Fold(cause) {
			name = inCode
		}
	}
	err := temporal.NewApplicationError("injected by archtest", name)
	return temporal.GetDefaultFailureConverter().ErrorToFailure(err)
}

// ending returns the event of the workflow's end.
func (w *world) ending() record.Event {
	e := record.Event{Kind: record.Closed, At: w.workflow.place()}
	if w.root.err == nil {
		return e
	}
	e.Outcome = record.Failed
	if w.isCancelled && temporal.IsCanceledError(w.root.err) {
		e.Causes = []string{record.Cancelled}
		return e
	}
	for f := temporal.GetDefaultFailureConverter().ErrorToFailure(w.root.err); f != nil; f = f.Cause {
		switch name := f.GetApplicationFailureInfo().GetType(); {
		case f.GetTimeoutFailureInfo() != nil:
			e.Causes = append(e.Causes, model.Timeout)
		case f.GetCanceledFailureInfo() != nil:
			e.Causes = append(e.Causes, record.Cancelled)
		case !record.IsNameless(name):
			e.Causes = append(e.Causes, w.causeOf(name))
		}
	}
	return e
}

// causeOf returns the cause that Error has given a type of error, or else the type.
func (c *check) causeOf(errorType string) string {
	for _, cause := range slices.Sorted(maps.Keys(c.failures)) {
		if c.failures[cause].GetApplicationFailureInfo().GetType() == errorType {
			return cause
		}
	}
	return errorType
}
