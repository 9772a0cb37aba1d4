package interp

import "archlang/lang/model"

// notePass records that the body of the innermost guard has passed, if it has.
func (r *mover) notePass(end exit) {
	if end.how < failed {
		r.took(r.t.top.step, model.Passes, "")
	}
}

func (r *mover) try(s *model.Step) {
	r.push(frame{kind: inTryBody, step: s, end: failure(r.t.caught)})
	if s.HasDeadline {
		r.t.time = span{outer: new(r.t.time), try: s, isForgotten: r.Forgets != nil && r.Forgets(s)}
		r.t.time.isChargedInFull = r.t.time.isForgotten && r.Timing == AnyTime
	}
	r.body(s.Body())
}

func (r *mover) endTryBody(end exit) {
	r.notePass(end)
	s := r.t.top.step
	if s.HasDeadline {
		if end.isStopBy(s) && end.by.Kind == model.DeadlineStopper {
			r.t.time.elapse()
		}
		r.t.time = r.t.time.ended()
	}
	if !end.isStopBy(s) {
		r.catch(end)
		return
	}
	f := r.top()
	f.kind, f.end.by = inStopper, end.by
	r.rest(acting, s)
}

// fire ends a stop at its stopper: its event happens, and then the cleanups that are due.
func (r *mover) fire(by *model.Stopper) {
	if by.Event != nil {
		event := Entry{Kind: Happened, Step: by.Event, Result: model.OK}
		if by.Kind == model.DeadlineStopper {
			event.Result = model.Elapsed
		}
		r.record(event)
		r.took(by.Owner, by.Arm, "")
	}
	due := r.t.due
	r.t.due = nil
	r.record(Entry{Kind: Fired, Step: by.Owner, Due: stepsOf(due)})
	if len(due) > 0 {
		r.shield()
		r.push(frame{kind: inDue, cleanups: due})
	}
}

// endStopper runs the arm that a stop leads to, once its cleanups have ended.
func (r *mover) endStopper(cleanups exit) {
	f := r.top()
	by := f.end.by
	f.end.by = nil
	arm := &f.step.Arms[by.Arm]
	hasArm := by.Kind == model.EventStopper || arm.HasElse
	switch {
	case cleanups.how == normally && hasArm:
		f.kind = inHandler
		r.body(arm.Steps)
	case cleanups.how == normally:
		r.catch(failure(model.Timeout))
	case cleanups.how == failed && hasArm:
		r.record(Entry{Kind: Skipped, Step: f.step, Answer: model.Answer{Way: by.Arm}})
		r.catch(cleanups)
	default:
		r.catch(cleanups)
	}
}

// catch runs the catch that the end of a try's body leads to, if any.
func (r *mover) catch(end exit) {
	s := r.t.top.step
	way, takes := s.CatchFor(end.cause)
	if end.how != failed || !takes {
		r.endHandler(end)
		return
	}
	r.top().kind = inHandler
	if r.layout.isRethrown[s] {
		r.t.caught = end.cause
	}
	r.took(s, way, end.cause)
	r.body(s.Arms[way].Steps)
}

// endHandler ends a try, after its `finally` if it has one.
func (r *mover) endHandler(end exit) {
	s := r.t.top.step
	r.t.caught = r.t.top.end.cause
	r.leave(end)
	switch {
	case s.Finally() == nil, end.isFinal():
	case end.how == stopped:
		r.t.due = append(r.t.due, cleanup{step: s, env: r.capture(s.Finally().Steps)})
	default:
		r.holdEnd(s)
		r.shield()
		r.finally(s)
	}
}

func (r *mover) finally(try *model.Step) {
	r.took(try, model.Way(len(try.Arms)-1), "")
	r.body(try.Finally().Steps)
}
