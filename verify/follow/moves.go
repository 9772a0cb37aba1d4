package follow

import (
	"slices"

	"archlang/lang/interp"
	"archlang/lang/model"
	"archlang/lang/record"
)

// spot is a turn of a node.
type spot struct {
	*node
	interp.Turn
	step *model.Step
}

func (at spot) instance() instance { return instance{at.step, at.Path()} }

func (at spot) isTimed() bool { return at.IsQuestion() && at.step.Kind.TakesTime() }

// expand adds all that can come after a node, the likeliest first.
func (s *search) expand(n *node) {
	var spots []spot
	turns := s.turnsOf(n)
	s.workLeft -= stateWork + len(turns)
	for _, turn := range turns {
		at := spot{n, turn, turn.Step()}
		if s.isPrivate(at) {
			s.take(at, n.config, model.Answer{})
			return
		}
		spots = append(spots, at)
	}
	event := &s.run.Events[n.at]
	isFocused := func(at spot) bool { return n.focus.holds(at.Path()) }
	if n.hasFocus && (event.Kind == record.Stalled || !slices.ContainsFunc(spots, isFocused)) {
		s.add(n.unfocused(), edge{parent: n})
		return
	}
	movers := s.withoutTwins(spots, isFocused)
	s.consume(n, event, spots, movers)
	for _, at := range movers {
		s.moveSilently(at, spots)
	}
	s.stopSilently(spots, isFocused)
}

// turnsOf lists the turn of every branch, and then of the late calls.
func (s *search) turnsOf(n *node) []interp.Turn {
	isBranch := func(turn interp.Turn) bool { return !turn.IsLanding() }
	return append(s.machine.BranchTurns(nil, n.state), slices.DeleteFunc(s.machine.Turns(nil, n.state), isBranch)...)
}

// isPrivate reports whether a turn has one move, which needs nothing of the record and which no other can notice.
func (s *search) isPrivate(at spot) bool {
	switch {
	case at.IsLanding(), at.IsQuestion():
		return false
	case at.step == nil:
		return !at.HasLooped() // a loop that only spins must not keep the others from moving
	}
	if s.hidden[at.step.Index] != nil {
		return false
	}
	return at.step.Kind == model.Try || at.step.Kind == model.Set && !s.machine.IsShared(at.step)
}

// withoutTwins returns the spots that pass a test, less those that stand just as an earlier one does.
func (s *search) withoutTwins(spots []spot, test func(spot) bool) (kept []spot) {
	free := map[*model.Step][]spot{}
	for _, at := range spots {
		switch isTwin := func(other spot) bool { return at.IsTwinOf(other.Turn) }; {
		case !test(at):
		case s.walker == s.exact || at.step == nil || s.flightOf(at) >= 0:
			kept = append(kept, at)
		case !slices.ContainsFunc(free[at.step], isTwin):
			kept, free[at.step] = append(kept, at), append(free[at.step], at)
		}
	}
	return kept
}

// flightOf returns the index of the flight that a branch waits for, or -1.
func (s *search) flightOf(at spot) int {
	if child, ok := s.childAround(at); ok {
		return at.flightAt(child)
	}
	return at.flightAt(at.instance())
}

// around returns the run of a step that a spot is inside.
func (s *search) around(at spot, step *model.Step) (instance, bool) {
	path, isInside := s.machine.PathOf(at.state, at.Turn, step)
	return instance{step, path}, isInside
}

// try makes a move from a config, and returns what comes of it. s.left then says what the move has left.
func (s *search) try(at spot, c config, move interp.Move) (config, edge, bool) {
	s.machine.Entries, s.left = s.machine.Entries[:0], s.left[:0]
	c.state, s.err = s.machine.Step(c.state, &move)
	if s.err != nil || c.state.IsVoid() {
		return c, edge{}, false
	}
	isSent := at.isTimed() && at.step.Kind == model.Call && move.Answer.Way != model.Unsent
	if isSent && s.machine.Entries[0].Kind == interp.Interrupted { // a deadline has left no time for it
		return c, edge{}, false
	}
	for _, left := range s.left {
		isLeft := func(deadline instance) bool { return deadline.step == left.step && deadline.path.holds(at.Path()) }
		if i := slices.IndexFunc(c.struck, isLeft); i >= 0 {
			c.struck = without(c.struck, i)
		}
	}
	way := edge{parent: at.node, move: &move}
	for i := range s.machine.Entries {
		if s.machine.Entries[i].Kind == interp.Joined { // the path may now be another branch's
			c = c.unfocused()
		}
		if outcome, ok := s.machine.Entries[i].Outcome(); ok && s.Reached != nil && !s.Reached[outcome] {
			way.outcomes = append(way.outcomes, outcome)
		}
	}
	return c, way, true
}

// take answers a turn, if the variables agree.
func (s *search) take(at spot, c config, a model.Answer) {
	if at.isTimed() {
		if q := s.machine.Question(at.state, at.Turn); !q.Agrees(a) {
			return
		}
	}
	if c, way, ok := s.try(at, c, interp.Move{Turn: at.Turn, Answer: a}); ok {
		s.add(c, way)
	}
}

// takeInDoubt is take for a call that fails or is stopped, with each effect that it may have had.
func (s *search) takeInDoubt(at spot, c config, a model.Answer) {
	call := at.step
	isInDoubt := call.Kind == model.Call && (a.Way == model.Stops || a.Way == model.Fails && !call.Refuses(a.Cause))
	if !isInDoubt || !s.spec.Watches(call) {
		s.take(at, c, a)
		return
	}
	applied, late := a, a
	applied.Applied, late.Late = true, true
	if !s.DoubtsApply || call.Does != nil {
		s.take(at, c, a)
	}
	s.take(at, c, applied)
	if !call.NeverLate && (!s.DoubtsApply || call.Does != nil) {
		s.take(at, c, late)
	}
}

// moveSilently adds the moves of a turn that no event shows, but for stops.
func (s *search) moveSilently(at spot, spots []spot) {
	c, step := at.focused(at.Path()), at.step
	if at.IsLanding() || step == nil || s.machine.IsShared(step) {
		c = at.unfocused()
	}
	switch {
	case step != nil && s.hidden[step.Index] != nil && !at.IsLanding():
		s.moveInChild(at, c)
	case at.isTimed():
		s.waitSilently(at, c)
	case step != nil && step.Kind == model.On:
		if c, ok := s.takeSignal(at.unfocused(), step); ok {
			s.take(at, c, model.Answer{})
		}
	case at.IsQuestion() && step.SideBySide:
		likely, likeliest := s.likelyRounds(step, at.at)
		s.fork(at, c, likely, likeliest)
	default:
		canWait := c.hasFocus && s.isJoinHeldUp(at, spots)
		for _, move := range s.machine.Moves(nil, at.state, at.Turn) {
			if c, way, ok := s.try(at, c, move); ok && (!canWait || !s.machine.HasEndedWell(c.state, at.Turn)) {
				s.add(c, way)
			}
		}
	}
}

// isJoinHeldUp reports whether a sibling of a branch stands at a call, and cannot leave it before the next event.
// Nothing can then tell whether the branch has ended silently, so that is put off. Otherwise every number of such
// branches would be a state of its own.
func (s *search) isJoinHeldUp(at spot, spots []spot) bool {
	if len(at.Path()) == 0 || s.run.Events[at.at].Kind == record.Stalled {
		return false
	}
	fork := path(at.Path()[:len(at.Path())-1])
	return slices.ContainsFunc(spots, func(other spot) bool {
		isAtCall := other.isTimed() && other.step.Kind == model.Call && s.hidden[other.step.Index] == nil
		canStop := func(by *model.Stopper) bool { return s.canStop(other, by) }
		return isAtCall && fork.holds(other.Path()) && !slices.ContainsFunc(other.step.StoppedBy(), canStop)
	})
}

func (s *search) waitSilently(at spot, c config) {
	step := at.step
	if step.Kind == model.Call || at.flightAt(at.instance()) >= 0 {
		return
	}
	if c, ok := s.takeSignal(c, step); ok && (step.Kind == model.Await || s.run.Untimed || step.After == 0) {
		s.take(at, c, model.Answer{Way: model.Arrives})
	}
	if step.IsWait() && !step.HasDeadline || step.HasDeadline && (s.run.Untimed || step.After == 0) {
		s.take(at, c, model.Answer{Way: model.Elapses})
	}
}

// signalFor returns the index in c.signals of those that a step can take, or -1.
func (s *search) signalFor(c *config, step *model.Step) int {
	return slices.IndexFunc(c.signals, func(b backlog) bool { return s.isCalled(step, b.name) })
}

// takeSignal returns the config once a step has had its signal, if it needs one.
func (s *search) takeSignal(c config, step *model.Step) (config, bool) {
	i := s.signalFor(&c, step)
	if i < 0 {
		return c, !s.IsSignal(step)
	}
	return c.signalled(c.signals[i].name, -1), true
}
