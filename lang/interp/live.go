package interp

import (
	"slices"

	"archlang/lang/model"
)

// liveness is the result of live-variable analysis: the slots that may yet be read. It errs towards live.
// Every failure, stop and jump is taken as able to go to any handler, loop head or landing around it.
type liveness struct {
	*layout
	// By step index: before holds what is live as the step starts, during what is anywhere between
	// its parts, and after what is once it has ended, in any way.
	before, during, after []bits
	// always holds the plain flags that a compensation reads, which can run at any later time.
	always  bits
	exposed map[*model.Step]bits
}

func newLiveness(l *layout) *liveness {
	steps := l.spec.Process.Steps
	live := &liveness{layout: l, exposed: map[*model.Step]bits{}}
	live.before, live.during, live.after = make([]bits, len(steps)), make([]bits, len(steps)), make([]bits, len(steps))
	if l.nextReply == 0 {
		return live
	}
	var plain bits
	for i, isCell := range l.isCell {
		plain = plain.with(i, !isCell)
	}
	for _, s := range steps {
		if s.Unwind != nil {
			live.always = live.always.union(l.mentionedIn([]*model.Step{s.Unwind}).intersection(plain))
		}
	}
	live.body(l.spec.Process.Body, nil, nil)
	return live
}

// everythingLive takes the place of the analysis, for a search that does not trust it.
func everythingLive(l *layout) *liveness {
	var all bits
	for s := range int(l.nextReply) {
		all = all.with(s, true)
	}
	atEach := slices.Repeat([]bits{all}, len(l.spec.Process.Steps))
	return &liveness{layout: l, before: atEach, during: atEach, after: atEach}
}

// body returns what is live before some steps, given what is if they end normally, and if abruptly.
func (l *liveness) body(steps []*model.Step, next, abrupt bits) bits {
	for i := len(steps) - 1; i >= 0; i-- {
		s := steps[i]
		stepAbrupt := abrupt
		if s.Unwind != nil {
			kept := l.mentionedIn([]*model.Step{s.Unwind})
			next, stepAbrupt = next.union(kept), abrupt.union(kept)
		}
		l.after[s.Index] = next.union(stepAbrupt)
		next = l.step(s, next, stepAbrupt).union(l.used(s))
		l.before[s.Index] = next
		for _, own := range l.ownSlots(s) {
			next = next.with(int(own), false)
		}
		if s.JumpedTo {
			abrupt = abrupt.union(next)
		}
	}
	return next
}

// step is body for one step, but for what the step itself uses.
func (l *liveness) step(s *model.Step, next, abrupt bits) (live bits) {
	switch {
	case s.Kind.TakesTime():
		return l.withoutSet(s, next).union(abrupt).union(l.arms(s.Arms, next, abrupt))
	case s.Kind == model.Set:
		return next.with(s.Flag.Index, false)
	case s.Kind == model.Assign, s.Kind == model.Declare:
		return next.with(int(l.slotOf(s.Variable)), false)
	case s.Kind == model.If, s.Kind == model.SelectOne, s.Kind == model.Group, s.Kind == model.Saga:
		return l.arms(s.Arms, next, abrupt)
	case s.Kind == model.Do:
		return l.arms(s.Arms, next, abrupt.union(next))
	case s.Kind == model.Parallel:
		return l.arms(s.Arms, next, abrupt).union(next).union(abrupt)
	case s.Kind == model.Try:
		return l.try(s, next, abrupt)
	case len(s.Arms) > 0:
		return l.loop(s, next, abrupt)
	}
	return abrupt
}

func (l *liveness) arms(arms []model.Arm, next, abrupt bits) (live bits) {
	for _, arm := range arms {
		live = live.union(l.body(arm.Steps, next, abrupt))
	}
	return live
}

func (l *liveness) try(s *model.Step, next, abrupt bits) bits {
	if finally := s.Finally(); finally != nil {
		kept := l.mentionedIn(finally.Steps)
		next, abrupt = next.union(kept), abrupt.union(kept)
	}
	l.during[s.Index] = l.arms(s.Arms[1:], next, abrupt).union(abrupt)
	return l.body(s.Body(), next, l.during[s.Index])
}

// loop serves every step whose arms can follow one another: a loop, a retry, or a select of any cases.
func (l *liveness) loop(s *model.Step, next, abrupt bits) bits {
	exposed, isKnown := l.exposed[s]
	if !isKnown {
		exposed = l.arms(s.Arms, nil, nil).union(l.used(s))
		l.exposed[s] = exposed
	}
	head := exposed.union(next).union(abrupt)
	l.during[s.Index] = head
	l.arms(s.Arms, choose(s.Kind == model.Retry, next, head), head)
	return head
}

// withoutSet takes out the `local`s that a step is sure to set if it succeeds.
func (l *liveness) withoutSet(s *model.Step, live bits) bits {
	if s.Does == nil {
		return live
	}
	for _, statement := range s.Does.Statements {
		if statement.Kind == model.AssignStatement && statement.Variable.IsLocal {
			live = live.with(int(l.slotOf(statement.Variable)), false)
		}
	}
	return live
}

// used returns the slots that a step itself reads, and the cells that it sets for others to read.
func (l *layout) used(s *model.Step) (slots bits) {
	variables := append(s.Condition.Variables(), s.Value.Variables()...)
	if s.Does != nil {
		variables = append(variables, s.Does.Reads...)
	}
	for _, v := range setBy(s) {
		if !v.IsLocal {
			variables = append(variables, v)
		}
	}
	for _, v := range variables {
		slots = slots.with(int(l.slotOf(v)), true)
	}
	if s.Flag != nil && (s.Kind.IsCondition() || s.Kind == model.Call && l.spec.Watches(s)) {
		slots = slots.with(s.Flag.Index, true)
	}
	for _, unless := range s.CaseFlags() {
		slots = slots.with(unless.Index, true)
	}
	for _, effect := range s.Effects {
		slots = slots.with(effect.Index, l.isCell[effect.Index])
	}
	if first, hasReply := l.replies[s]; hasReply {
		for i := range s.Does.Writes {
			slots = slots.with(int(first)+i, true)
		}
	}
	return slots
}

func setBy(s *model.Step) []*model.Variable {
	switch {
	case s.Kind == model.Assign:
		return []*model.Variable{s.Variable}
	case s.Does != nil:
		return s.Does.Writes
	}
	return nil
}

// mentionedIn returns the slots that some steps read or set, at any depth.
func (l *layout) mentionedIn(steps []*model.Step) (slots bits) {
	for _, s := range steps {
		own, isKnown := l.mentioned[s]
		if !isKnown {
			own = l.used(s)
			for _, v := range setBy(s) {
				own = own.with(int(l.slotOf(v)), true)
			}
			if s.Kind == model.Call && s.Flag != nil {
				own = own.with(s.Flag.Index, true)
			}
			for _, arm := range s.Arms {
				own = own.union(l.mentionedIn(arm.Steps))
			}
			l.mentioned[s] = own
		}
		slots = slots.union(own)
	}
	return slots
}
