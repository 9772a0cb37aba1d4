package interp

import (
	"cmp"

	"archlang/lang/model"
)

// awaitTime comes to a call, an await, or a timer of some length.
func (r *mover) awaitTime(s *model.Step, length model.Duration) {
	r.t.length = length
	if s.IsChoice() || r.AsksTimers {
		r.rest(asking, s)
		return
	}
	r.takeTime(&Question{Step: s, Length: length}, Entry{Step: s})
}

// takeTime ends such a step as an entry answers it.
func (r *mover) takeTime(q *Question, entry Entry) {
	s, a := entry.Step, entry.Answer
	entry.Length = q.Length
	by := stopperOf(s, a)
	system, business, slow := q.timeTaken(a, by)
	r.t.time.advance(system, business, slow)
	total := system.plus(business)
	entry.MayTakeTime = [3]bool{
		model.System: system.Most > 0, model.Business: business.Most > 0, model.Total: total.Most > 0,
	}
	entry.LeastTime = total.Least
	if r.Timing == NoLater && by == nil && r.t.time.isOverdue() {
		r.state.void = s
	}
	switch {
	case s.Kind == model.Call && a.Way != model.Unsent:
		r.call(&entry, by)
	case by != nil:
		entry.Kind = Interrupted
		r.noteCondition(&entry)
		r.record(entry)
		r.t.end = exit{how: stopped, by: by}
	case s.Kind == model.Timer:
		entry.Kind = Waited
		r.record(entry)
	default:
		r.await(&entry)
	}
}

// call records a call that was sent.
func (r *mover) call(entry *Entry, by *model.Stopper) {
	s, a := entry.Step, entry.Answer
	entry.Kind, entry.Result = Happened, model.OK
	switch {
	case by != nil:
		entry.Result, r.t.end = model.Stopped, exit{how: stopped, by: by}
	case a.Way == model.Fails && s.BlockRefuses(a.Cause):
		entry.Result, r.t.end = model.Refused, failure(a.Cause)
	case a.Way == model.Fails:
		entry.Result, r.t.end = model.Failed, failure(a.Cause)
	}
	if a.Way == model.Succeeds || a.Applied || entry.Result == model.Refused {
		in := r.scope()
		reply := r.takeEffect(&in, entry)
		if a.Way == model.Succeeds { // otherwise the reply is lost
			r.commit(&in, reply, entry)
		}
	}
	r.record(*entry)
	if a.Late {
		r.sendLate(s)
	}
	if terminator := s.TerminatorFor(a.Cause); terminator != nil && a.Way == model.Fails {
		r.t.end = exit{}
		r.approach(terminator)
	}
}

// await records an await that was not stopped.
func (r *mover) await(entry *Entry) {
	s := entry.Step
	r.noteCondition(entry)
	switch {
	case entry.Answer.Way == model.Arrives:
		entry.Kind, entry.Result = Happened, model.OK
		r.runArrival(entry)
		r.record(*entry)
		return
	case s.HasDeadline:
		entry.Kind, entry.Result = Happened, model.Elapsed
	default:
		entry.Kind = GaveWay
	}
	r.record(*entry)
	if len(s.Arms) == 0 {
		r.t.end = failure(model.Timeout)
		return
	}
	r.body(s.Body())
}

func (r *mover) noteCondition(entry *Entry) {
	if !r.Terse {
		in := r.scope()
		r.noteReads(&in, entry.Step.Condition.Variables(), entry)
	}
}

func (r *mover) runArrival(entry *Entry) {
	if block := entry.Step.Does; block != nil {
		in := r.scope()
		writes, _ := in.run(block)
		r.noteReads(&in, block.Reads, entry)
		r.commit(&in, writes, entry)
	}
}

// wholeDelay returns the longest that the step takes on each clock, if it is not slow.
func (q *Question) wholeDelay(a model.Answer) (system, business model.Duration) {
	switch s := q.Step; {
	case s.AfterWindow != nil && a.After == nil:
		return *cmp.Or(a.Takes, &s.Takes), readingOf(*s.AfterWindow).Most
	case s.Kind == model.Call:
		return *cmp.Or(a.Takes, &s.Takes), *cmp.Or(a.After, &s.After)
	case s.Kind == model.Await && !s.HasDeadline:
		return 0, Unbounded
	}
	return 0, q.Length
}

// timeTaken returns what an answer adds to each clock, and whether deadlines must allow for more.
func (q *Question) timeTaken(a model.Answer, by *model.Stopper) (system, business Reading, slow bool) {
	takes, after := q.wholeDelay(a)
	timesOut := a.Way == model.Fails && q.Step.TimesOutWith(a.Cause)
	arrives := q.Step.Kind == model.Await && (a.Way == model.Arrives || a.Way == model.Elapses && !q.Step.HasDeadline)
	switch {
	case a.Way == model.Unsent, by != nil && by.Kind == model.ForkStopper:
		return Reading{}, Reading{}, false
	case arrives && a.Wait != nil:
		return Reading{}, exactly(*a.Wait), false
	case arrives, by != nil, q.Step.Jitter:
		return Reading{0, takes}, Reading{0, after}, q.canBeSlow()
	case timesOut && q.Step.TimeoutClock() == model.System:
		return readingOf(*q.Step.Timeout), Reading{}, q.canBeSlow()
	case timesOut:
		return Reading{}, readingOf(*q.Step.Timeout), q.canBeSlow()
	case q.Step.AfterWindow != nil && a.After == nil:
		return exactly(takes), readingOf(*q.Step.AfterWindow), q.canBeSlow()
	}
	return exactly(takes), exactly(after), q.canBeSlow()
}

// canBeSlow reports whether the step is a call that is left free to succeed or fail.
func (q *Question) canBeSlow() bool {
	if q.Step.Kind != model.Call || q.Step.Nearest == nil && q.time.outer == nil {
		return false
	}
	succeeds, causes := q.spec.CallOptions(q.Step, q.value)
	return succeeds && len(causes) > 0
}
