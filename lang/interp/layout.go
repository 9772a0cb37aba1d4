package interp

import (
	"slices"

	"archlang/lang/model"
	"archlang/lang/syntax"
)

// slot numbers whatever a run remembers by name: first the flags, then the variables, and then the
// replies that the keys of idempotent calls hold. A plain flag is a bit of its thread. A variable that a
// test has only one of is a global. Any other is in a cell, since it can outlive its scope.
type slot int32

// layout is what the machine works out from the text, once.
type layout struct {
	spec *model.Spec
	// isCell marks the flags that belong to one run of a step.
	isCell       []bool
	isGlobal     []bool // by variable
	globals      []*model.Variable
	firstGlobals []int64
	// replies holds the first slot of each keyed call whose block sets a `local`. It has one for each of its Writes.
	replies   map[*model.Step]slot
	nextReply slot
	own       map[*model.Step][]slot
	mentioned map[*model.Step]bits

	// lastValue holds, by counter, the index of the pin's last value. counted holds the pins of each `parallel each`.
	lastValue []int
	counted   map[*model.Step][]*model.Pin
	sameIndex map[sameKey]int

	isInSaga, isRethrown map[*model.Step]bool
	// isInLoop marks, by index, the steps in a loop of many rounds. causeMatters marks those
	// around which something can tell one cause from another.
	isInLoop, causeMatters []bool
	shares                 []bool // see isShared
	// landingShows marks the calls whose landing some ref can tell from an effect at once.
	landingShows, landingCounts map[*model.Step]bool
	isKeyUnseen                 map[*model.Step]bool // see onlyRetriesSee
}

func newLayout(spec *model.Spec, isLong func(loop *model.Step) bool) *layout {
	p := spec.Process
	l := &layout{
		spec: spec, isCell: make([]bool, len(p.Flags)), nextReply: slot(len(p.Flags) + len(spec.Variables)),
		replies: map[*model.Step]slot{}, own: map[*model.Step][]slot{}, mentioned: map[*model.Step]bits{},
		counted: map[*model.Step][]*model.Pin{}, sameIndex: map[sameKey]int{},
		isInSaga: map[*model.Step]bool{}, isRethrown: map[*model.Step]bool{}, isKeyUnseen: map[*model.Step]bool{},
	}
	l.placeVariables()
	l.placeSteps(isLong)
	l.findLandingRefs()
	l.lastValue = make([]int, spec.Sequences())
	for _, pin := range spec.Pins {
		if pin.Counter >= 0 {
			l.lastValue[pin.Counter] = len(pin.Values) - 1
		}
	}
	return l
}

func (l *layout) placeVariables() {
	variables, outermost := l.spec.Variables, l.spec.Process.Declarations()
	l.isGlobal, l.firstGlobals = make([]bool, len(variables)), make([]int64, len(variables))
	for _, v := range variables {
		if v.Step == nil || !v.IsLocal && slices.Contains(outermost, v) {
			l.isGlobal[v.Index], l.firstGlobals[v.Index] = true, l.spec.First(v)
			l.globals = append(l.globals, v)
		}
	}
}

// context is what the steps around one have in them.
type context struct {
	step                           *model.Step
	isInSaga, isInLoop, namesCause bool
}

func (l *layout) placeSteps(isLong func(loop *model.Step) bool) {
	steps := l.spec.Process.Steps
	l.isInLoop, l.causeMatters = make([]bool, len(steps)), make([]bool, len(steps))
	checksCause := func(c *model.Check) bool { return c.Kind == model.EndCheck && !c.End.AnyCause }
	around := []context{{namesCause: slices.ContainsFunc(slices.Concat(l.spec.Given, l.spec.Then), checksCause)}}
	for _, s := range steps {
		for len(around) > 1 && !around[len(around)-1].step.Holds(s) {
			around = around[:len(around)-1]
		}
		c := around[len(around)-1]
		l.shares = append(l.shares, sharesAnything(s))
		l.isInLoop[s.Index], l.causeMatters[s.Index] = c.isInLoop, c.namesCause
		if s.Kind == model.Saga {
			l.isInSaga[s] = c.isInSaga
		}
		if s.Kind == model.Rethrow {
			l.isRethrown[s.Target] = true
		}
		for _, f := range s.Locals {
			l.placeOwnFlag(s, f)
		}
		around = append(around, context{
			s, c.isInSaga || s.Kind == model.Saga, c.isInLoop || isLong(s), c.namesCause || namesCause(s),
		})
	}
}

func namesCause(s *model.Step) bool {
	inCatch := func(arm model.Arm) bool { return len(arm.Causes) > 0 }
	inClause := func(c *model.Clause) bool { return len(c.Causes) > 0 }
	return s.Kind == model.Try && slices.ContainsFunc(s.Arms, inCatch) || slices.ContainsFunc(s.Clauses, inClause)
}

func (l *layout) placeOwnFlag(owner *model.Step, f *model.Flag) {
	l.isCell[f.Index] = true
	l.own[owner] = append(l.own[owner], slot(f.Index))
	call := f.Writers[0]
	if call.Flag == f && len(call.Refusals) > 0 {
		l.isKeyUnseen[call] = l.onlyRetriesSee(call, owner)
	}
	if call.Flag != f || call.Does == nil || !slices.ContainsFunc(call.Does.Writes, isLocal) {
		return
	}
	l.replies[call] = l.nextReply
	for range call.Does.Writes {
		l.own[owner] = append(l.own[owner], l.nextReply)
		l.nextReply++
	}
}

func isLocal(v *model.Variable) bool { return v.IsLocal }

// ownSlots returns those of which each run of a step has its own.
func (l *layout) ownSlots(s *model.Step) []slot {
	if len(s.Locals) == 0 {
		return nil
	}
	return l.own[s]
}

func (l *layout) slotOf(v *model.Variable) slot { return slot(len(l.isCell) + v.Index) }

// variableAt returns the variable in a slot, or nil if it holds a flag or a reply.
func (l *layout) variableAt(at slot) *model.Variable {
	if i := int(at) - len(l.isCell); i >= 0 && i < len(l.spec.Variables) {
		return l.spec.Variables[i]
	}
	return nil
}

// firstValue returns what a new cell holds.
func (l *layout) firstValue(at slot) int64 {
	if int(at) < len(l.isCell) {
		return 0
	}
	if v := l.variableAt(at); v != nil {
		return v.First
	}
	return noReply
}

// isShared reports whether a step reads or sets something that another branch, or a late call, can too.
func (l *layout) isShared(s *model.Step) bool { return l.shares[s.Index] }

func sharesAnything(s *model.Step) bool {
	notLocal := func(v *model.Variable) bool { return !v.IsLocal }
	switch {
	case s.Applied:
		return true
	case s.Kind == model.Assign && !s.Variable.IsLocal:
		return true
	case s.Does != nil && (slices.ContainsFunc(s.Does.Reads, notLocal) || slices.ContainsFunc(s.Does.Writes, notLocal)):
		return true
	}
	return slices.ContainsFunc(s.Condition.Variables(), notLocal) || slices.ContainsFunc(s.Value.Variables(), notLocal)
}

// countedIn returns the pins with several values that count on through the rounds of a fork.
func (l *layout) countedIn(fork *model.Step) []*model.Pin {
	if fork == nil || !fork.SideBySide || len(l.lastValue) == 0 {
		return nil
	}
	pins, isKnown := l.counted[fork]
	if !isKnown {
		for _, pin := range l.spec.Pins {
			if pin.Counter >= 0 && slices.ContainsFunc(pin.Places, fork.Holds) {
				pins = append(pins, pin)
			}
		}
		l.counted[fork] = pins
	}
	return pins
}

// findLandingRefs finds the calls whose landing a check counts, puts in order, or could count beside the call itself.
func (l *layout) findLandingRefs() {
	l.landingShows, l.landingCounts = map[*model.Step]bool{}, map[*model.Step]bool{}
	for _, c := range slices.Concat(l.spec.Given, l.spec.Then) {
		for _, ref := range RefsOf(c) {
			for _, p := range ref.Patterns {
				tellsWhen := p.Outcome == syntax.Applied && (c.DependsOnOrder() || len(ref.Patterns) > 1)
				if p.Outcome != syntax.Late && !tellsWhen {
					continue
				}
				for _, call := range ref.Places {
					l.landingShows[call] = true
					l.landingCounts[call] = l.landingCounts[call] || p.Outcome == syntax.Late
				}
			}
		}
	}
}

// RefsOf returns the refs of a check.
func RefsOf(c *model.Check) []*model.Ref {
	refs := append(slices.Concat(c.Links...), c.Ref, c.Other)
	return slices.DeleteFunc(refs, func(ref *model.Ref) bool { return ref == nil })
}

// landingMatters reports whether it can make a difference, other than a step, that a call lands
// late and not at once. A key that is yet to be used lets the service refuse the next attempt.
func (l *layout) landingMatters(call *model.Step) bool {
	usesKey := call.Flag != nil && l.spec.Watches(call) && (len(call.Refusals) > 0 || call.Does != nil)
	return l.landingShows[call] || len(call.Effects) > 0 || usesKey && !l.isKeyUnseen[call] || l.isShared(call)
}

// onlyRetriesSee reports whether nothing but the later attempts of a call can tell that its key is used. A refusal that
// a used key rules out then ends the attempts, so a call that lands late is like one that lands at once, or never.
func (l *layout) onlyRetriesSee(call, owner *model.Step) bool {
	effect := model.Event{Step: call, Result: model.Landed, Applied: true}
	seesEffect := func(c *model.Check) bool {
		return slices.ContainsFunc(RefsOf(c), func(ref *model.Ref) bool { return ref.Matches(effect) })
	}
	isOther := func(s *model.Step) bool {
		isAround := s.Holds(call) && (s.Kind == model.Retry || s.Kind == model.Try || s.Kind == model.Group)
		return s != call && s.Decl != nil && !isAround
	}
	if call.Does != nil || slices.ContainsFunc(owner.Held(l.spec.Process.Steps), isOther) {
		return false
	}
	return !slices.ContainsFunc(l.spec.Given, seesEffect) && !slices.ContainsFunc(l.spec.Then, seesEffect)
}
