package search

import (
	"slices"

	"archlang/lang/interp"
	"archlang/lang/model"
)

// Partial-order reduction, with one branch's moves as the ample set (Peled, 1993).
//
// A turn is private if no other can notice when it is taken: it touches nothing shared, and no check puts
// its event in order with one that can come beside it (races.go). Every trace can then be rearranged to take that turn
// first, with the same size and the same verdicts, so the other turns can wait. Three things would spoil that:
//
//   - An `all` terminator can come first and cut the turn off. Where one could, only silent turns are private.
//   - A loop of private turns would keep the others waiting for ever. So the first after it comes round is not.
//     An outline does without this rule, and makes sure that every loop can be left instead (sure.go).
//   - A fault that is bound to come could put what the others do past the bound on faults, where
//     runs that have not ended are not judged. So with loops, a private turn needs a move that is no fault.
//
// Where a private turn has only one move, the state before it is not even stored.

// merger works out which moves are tried in a state.
type merger struct {
	// isNoticed marks, by index, the steps whose turns are not private.
	isNoticed                 []bool
	hasWaits, hasForkStoppers bool
	// canBeVoid says that a guess or a case that is ruled out can make a run none.
	canBeVoid bool
	// sparesFaults says that a private turn needs a move that is no fault.
	sparesFaults bool
	// isConcurrent says that there can be two turns at once. watchedLoops holds those whose own moves are facts.
	isConcurrent bool
	watchedLoops []*model.Step

	// These are scratch space.
	next           config
	turns          []interp.Turn
	moves, chained []interp.Move
}

func newMerger(g *graph) *merger {
	steps := g.spec.Process.Steps
	m := &merger{isNoticed: make([]bool, len(steps)), canBeVoid: g.spec.Sequences() > 0}
	cuts := canCutBranches(steps)
	for _, s := range steps {
		isEvent := s.Kind == model.Call || s.Kind == model.Await || s.Kind == model.On || s.Kind == model.Try
		isEvent = isEvent || g.spec.Watches(s)
		m.isNoticed[s.Index] = s.All || s.IsWait() || g.machine.IsShared(s) || cuts && isEvent
		m.isConcurrent = m.isConcurrent || s.IsFork() || s.Kind == model.Call && g.spec.Watches(s)
		if s.IsUnbounded() && g.NoMerging && g.isBounded {
			m.watchedLoops = append(m.watchedLoops, s)
		}
		m.hasWaits = m.hasWaits || s.IsWait()
		m.hasForkStoppers = m.hasForkStoppers || s.UntilFailure
		m.canBeVoid = m.canBeVoid || s.UntilFailure || s.CaseFlags() != nil
		m.sparesFaults = m.sparesFaults || s.IsUnbounded() && g.isBounded
	}
	for _, s := range racingSteps(g.spec.Process, g.checks) {
		m.isNoticed[s.Index] = true
	}
	return m
}

// canCutBranches reports whether an `all` terminator stands in a fork.
func canCutBranches(steps []*model.Step) bool {
	var fork *model.Step // the outermost so far
	for _, s := range steps {
		isInFork := fork != nil && fork.Holds(s)
		if s.All && isInFork {
			return true
		}
		if s.IsFork() && !isInFork {
			fork = s
		}
	}
	return false
}

// movesOf returns the moves to try in a state. The next call overwrites the list.
func (g *graph) movesOf(s *interp.State) []interp.Move {
	g.turns = g.machine.Turns(g.turns[:0], s)
	g.moves = g.privateMoves(g.moves[:0], s)
	if len(g.moves) == 0 {
		for _, turn := range g.turns {
			g.moves = g.machine.Moves(g.moves, s, turn)
		}
	}
	// Of two traces of one size the first is shown, and a stop by a fork is the harder to follow.
	if g.hasForkStoppers && !g.isOutline() {
		slices.SortStableFunc(g.moves, func(a, b interp.Move) int { return isForkStop(&a) - isForkStop(&b) })
	}
	return g.moves
}

func isForkStop(move *interp.Move) int {
	by := move.Stopper()
	return int(bit(by != nil && by.Kind == model.ForkStopper))
}

// privateMoves fills an empty list with the moves of the first of g.turns that is private, if any is.
func (g *graph) privateMoves(moves []interp.Move, s *interp.State) []interp.Move {
	for _, turn := range g.turns {
		if !g.isPrivate(s, turn) {
			continue
		}
		moves = g.machine.Moves(moves[:0], s, turn)
		isFaultless := func(move interp.Move) bool { return !mayBeFault(&move) }
		if len(moves) > 0 && (!g.sparesFaults || slices.ContainsFunc(moves, isFaultless)) {
			return moves
		}
	}
	return moves[:0]
}

func (g *graph) isPrivate(state *interp.State, turn interp.Turn) bool {
	if g.NoMerging || turn.HasLooped() && !g.isOutline() {
		return false
	}
	if turn.IsLanding() {
		return g.machine.IsUnseenRepeat(state, turn)
	}
	s := turn.Step()
	return s == nil || !g.isNoticed[s.Index]
}

func mayBeFault(move *interp.Move) bool {
	s := move.Step()
	return s != nil && (s.Kind == model.Try || s.Kind.TakesTime() && move.Answer.Way == model.Fails)
}

// onlyMove returns the move that a state need not be stored for, if it has one.
func (g *graph) onlyMove(s *interp.State) *interp.Move {
	g.turns = g.machine.BranchTurns(g.turns[:0], s)
	g.work += len(g.turns) / movesPerState
	g.chained = g.privateMoves(g.chained[:0], s)
	if len(g.chained) != 1 || g.chained[0].HasLooped() || g.isBounded && mayBeFault(&g.chained[0]) {
		return nil
	}
	return &g.chained[0]
}

// follow makes a move, and every only move after it. It returns nil if that is in no run. The
// observer then has the facts and the size of the way, and the moves are added to a list if one is given.
// The next call overwrites the config.
func (g *graph) follow(from *config, move *interp.Move, sizeBefore size, made *[]interp.Move) (*config, error) {
	g.next = *from
	c := &g.next
	c.state = g.machine.Copy(from.state)
	g.beginEdge(sizeBefore)
	g.rounds += int32(bit(move.LeavesMany())) // it stands for the round that sent the call
	for _, loop := range g.watchedLoops {
		if s := move.Step(); s != nil && !move.IsLanding() && loop.Holds(s) {
			g.note(movedIn, loop.Index)
		}
	}
	for ; move != nil; move = g.onlyMove(c.state) {
		if made != nil {
			*made = append(*made, *move)
		}
		if loop := move.Passes(); loop != nil {
			g.note(passedBound, loop.Index)
		}
		g.machine.Entries = g.machine.Entries[:0]
		g.work++
		err := g.machine.Advance(c.state, move)
		if err == nil && made == nil {
			err = g.spend()
		}
		if err != nil {
			return nil, err
		}
		g.observe(c, g.machine.Entries)
		if c.state.IsVoid() {
			return nil, nil
		}
	}
	c.credit += g.credit
	if g.size.faults() > g.faultBound {
		c.monitors = nil
	}
	if g.canBeVoid && c.state.IsHalted() && !from.state.IsHalted() {
		if _, isRun, err := g.runOut(c.state); !isRun {
			return nil, err
		}
	}
	return c, nil
}
