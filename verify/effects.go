package verify

import (
	"slices"

	"archlang/lang/interp"
	"archlang/lang/model"
	"archlang/lang/syntax"
	"archlang/result"
)

// What a call does to the world need not be what its caller sees. This file says what a
// PASS assumes of that, and which word of the model a FAIL may be lacking.

// assumedOfEffects lists what a passing proof takes for granted of the calls that can be in doubt.
func (j *job) assumedOfEffects(neverFailing []*model.Step) []result.Assumption {
	canBeInDoubt := func(s *model.Step) bool { return !holds(neverFailing, s) || s.Nearest != nil }
	trusted, checked := j.effectsInChecks()
	unseen := j.callsWhere(func(s *model.Step) bool {
		return trusted[s] && !checked[s] && canBeInDoubt(s) && !onlyRefuses(s)
	})
	lookedUp := j.callsWhere(func(s *model.Step) bool { return len(s.Effects) > 0 })
	watched := j.callsWhere(func(s *model.Step) bool { return checked[s] || len(s.Effects) > 0 })
	neverLate := j.callsWhere(func(s *model.Step) bool { return s.NeverLate && canBeInDoubt(s) })
	var refusals []result.Assumption
	var keyed []*model.Step
	listed := map[[2]string]bool{}
	for _, s := range watched {
		for _, cause := range s.Refusals {
			if !listed[[2]string{s.Name, cause}] {
				listed[[2]string{s.Name, cause}] = true
				refusal := result.Assumption{Kind: result.Refuses, Subject: s.Name, Causes: []string{cause}}
				refusals = append(refusals, refusal)
			}
		}
		if s.Flag != nil {
			keyed = append(keyed, s)
		}
	}
	return slices.Concat(
		ofSteps(result.NoEffect, unseen),
		refusals,
		ofSteps(result.Idempotent, keyed),
		ofSteps(result.EffectInTime, neverLate),
		ofSteps(result.ExactLookUp, lookedUp),
	)
}

// onlyRefuses reports whether the model says of every way that a call can go wrong that it has no effect.
func onlyRefuses(s *model.Step) bool {
	inDoubt := func(cause string) bool { return !s.Refuses(cause) }
	return s.Nearest == nil && !slices.ContainsFunc(s.FailureCauses(true), inDoubt)
}

// effectsInChecks returns the calls whose `ok` a check limits or says what it leads to, as if that
// were their effect, and those whose `applied` a check asks about.
func (j *job) effectsInChecks() (trusted, checked map[*model.Step]bool) {
	trusted, checked = map[*model.Step]bool{}, map[*model.Step]bool{}
	mark := func(calls map[*model.Step]bool, ref *model.Ref, outcome syntax.Outcome) {
		for _, pattern := range ref.Patterns {
			for _, s := range ref.Places {
				succeeds := model.Event{Step: s, Result: model.OK, Applied: true}
				calls[s] = calls[s] || pattern.Outcome == outcome && pattern.Matches(succeeds)
			}
		}
	}
	for _, check := range j.spec.Then {
		limits := check.Kind == model.CountCheck && !check.Sometimes && !check.Op.Holds(1)
		if limits || check.Kind == model.LeadsToCheck || check.Kind == model.NeverAfterCheck {
			mark(trusted, check.Ref, syntax.OK)
		}
	}
	for _, check := range slices.Concat(j.spec.Given, j.spec.Then) {
		for _, ref := range []*model.Ref{check.Ref, check.Other} {
			if ref != nil {
				mark(checked, ref, syntax.Applied)
			}
		}
	}
	return trusted, checked
}

// noteDoubts finds the first failed call that took effect where that matters. A timeout is
// in doubt by its nature, but any other cause may be a refusal that the model does not call one.
func (r rules) noteDoubts(trace *interp.Trace, broken []*model.Check) {
	for _, e := range trace.Events {
		s, cause := e.Step, e.Answer.Cause
		if e.Result != model.Failed || !e.TookEffect && !e.Answer.Late || cause == model.Timeout || s.Refuses(cause) {
			continue
		}
		checked := slices.ContainsFunc(broken, func(c *model.Check) bool { return concerns(c, e) })
		if !checked && !e.Answer.Late && len(s.Effects) == 0 {
			continue
		}
		if cause == "" {
			r.addf(e, "any failure may have taken effect, but for the causes that the call lists after `may refuse`")
		} else {
			r.addf(e, "any failure may have taken effect; if this one cannot, write `may refuse %s`",
				syntax.Spell(cause))
		}
		return
	}
}

// noteSecondEffect finds a call that a check counts, and that a retry made take effect again.
func (r rules) noteSecondEffect(trace *interp.Trace, check *model.Check) {
	asksOfEffects := func(p *model.Pattern) bool { return p.Outcome == syntax.Applied || p.Outcome == syntax.OK }
	if check.Ref == nil || !slices.ContainsFunc(check.Ref.Patterns, asksOfEffects) {
		return
	}
	lastEffect, lastRetry := map[*model.Step]int{}, map[*model.Step]int{} // as indexes of the story
	for i, e := range trace.Story {
		s := e.Step
		if e.Kind == interp.Took && s.Kind == model.Retry && e.Answer.Way == model.Retried {
			lastRetry[s] = i
		}
		if !e.TookEffect || !e.Matches(check.Ref) {
			continue
		}
		before, again := lastEffect[s]
		lastEffect[s] = i
		isOwn := func(at int) bool { return !trace.Story[at].Branch.Concurrent(e.Branch) }
		var outermost *model.Step
		for retry, at := range lastRetry {
			if again && at > before && contains(retry, s) && isOwn(at) && isOwn(before) &&
				(outermost == nil || retry.Holds(outermost)) {
				outermost = retry
			}
		}
		if outermost != nil {
			r.addf(e, "a retry made `%s` take effect again; %s", s.Name, keyAdvice(trace, before, i, outermost, check))
			return
		}
	}
}

// keyAdvice says whether a key would keep a retry from repeating the effect at one index of the story at another.
func keyAdvice(trace *interp.Trace, first, second int, retry *model.Step, check *model.Check) string {
	call := trace.Story[second].Step
	inCleanup, hasNearerScope := whereInRetry(trace.Run.Spec.Process, retry, call)
	isUndo := func(e *interp.Entry) bool { return e.Rollback && e.IsStep() && !trace.Story[second].Rollback }
	advice := "if the service ignores a repeat, mark the call `idempotent`"
	switch {
	case inCleanup:
		return "its cleanup runs with each attempt, and no `idempotent` key reaches out of a cleanup"
	case slices.ContainsFunc(trace.Story[first:second], isUndo):
		return "a rollback ran in between, so a `paired` check may be what is meant"
	case call.Idempotent:
		return "its key lasts for one run of its nearest retry or round, unless it says `idempotent across LABEL`"
	case hasNearerScope:
		advice = "if the service ignores a repeat, label that retry, and mark the call `idempotent across LABEL`"
	}
	if check.Ref.Matches(model.Event{Step: call, Result: model.OK}) {
		advice += ", and check `applied`"
	}
	return advice
}

// whereInRetry reports whether a call in a retry is in a cleanup there, and whether in another retry or a loop.
func whereInRetry(p *model.Process, retry, call *model.Step) (inCleanup, hasNearerScope bool) {
	for _, s := range p.Steps[retry.Index+1 : call.Index] {
		inUnwind := s.Unwind != nil && s.Unwind.Holds(call)
		inFinally := s.Kind == model.Try && s.Finally() != nil && slices.ContainsFunc(s.Finally().Steps,
			func(last *model.Step) bool { return last.Holds(call) })
		inCleanup = inCleanup || inUnwind || inFinally
		hasNearerScope = hasNearerScope || (s.Kind == model.Retry || s.Kind.IsLoop()) && s.Holds(call)
	}
	return inCleanup, hasNearerScope
}

// contains reports whether a step lies in the arms of another.
func contains(outer, s *model.Step) (found bool) {
	for _, arm := range outer.Arms {
		model.VisitAll(arm.Steps, func(inner *model.Step) { found = found || inner == s })
	}
	return found || outer == s
}

// noteUnregistered finds that an obligation was left unmet because the step that took it on
// did not end normally, and so did not register the compensation that would meet it.
func (r rules) noteUnregistered(trace *interp.Trace, check *model.Check) {
	if check.Kind != model.LeadsToCheck {
		return
	}
	owing := trace.Events[trace.Judge(check).Blame[0]]
	for _, owner := range slices.Backward(trace.Run.Spec.Process.Steps[:owing.Step.Index+1]) {
		if owner.Unwind == nil || owner.UnwindAlways || owing.Step.Index >= owner.Unwind.Index {
			continue
		}
		meets := slices.ContainsFunc(check.Other.Places, func(s *model.Step) bool { return contains(owner.Unwind, s) })
		last := lastIn(owner, trace)
		if meets && last != nil && (last.IsFault() || last.Stopper() != nil || last.Step.Kind == model.Fail) {
			r.addf(last, "a step that does not end normally registers no `unwind`; `unwind always` registers it first")
			return
		}
	}
}

// lastIn returns the last answer, event, wait or terminator of a trace that lies in a compensated step.
func lastIn(owner *model.Step, trace *interp.Trace) (last *interp.Entry) {
	for _, e := range trace.Story {
		inside := owner.Index <= e.Step.Index && e.Step.Index < owner.Unwind.Index
		if inside && (e.Answers() || e.Kind == interp.Happened || e.Kind == interp.Waited || e.Kind == interp.Ran) {
			last = e
		}
	}
	return last
}
