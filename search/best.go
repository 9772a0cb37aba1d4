package search

import (
	"container/heap"
	"slices"

	"archlang/lang/interp"
	"archlang/lang/model"
)

// The best path of an outline often has a deadline or a bound strike too soon, or is charged for time that it does not
// take. So the best trace is looked for by A* search, with the outline for its estimates, on a machine that heeds one
// side of each deadline (interp.Timing). There it never harms to be later, or else never to be earlier. So a state is
// dropped if one with its key was reached at no greater cost, and is nowhere behind it (dominance). Every trace is
// matched by a way that is no worse. So if no way has some end then no trace has, and if the best way is a run then it
// is the best trace.

// bestSearch is one such search.
type bestSearch struct {
	*outline
	// budgets says how far each clock matters.
	budgets [3]model.Duration
	// estimate ranks a way by what it can come to at best, or returns false if it is of no use.
	estimate func(n int32, at *config, size size) (rank, bool)
	// costOf says how much of a way's size counts against it.
	costOf func(size) size

	shelves map[shelf][]label
	label   label
	todo    stages
	found   int
}

// label is what a state has that its key leaves out, and what it cost to reach.
type label struct {
	cost size
	lead []model.Duration
}

// shelf names some states of one node that have been expanded: those with a number of faults, or with anyFaults.
// A shelf keeps only those that lead, whatever they cost, so the first kind keeps cheaper states from being lost.
type shelf struct {
	node   int32
	faults int64
}

const anyFaults = -1

// shelfLength is how many of the newest states a shelf keeps. A way is seldom dominated by one that is long past.
const shelfLength = 16

// inOrder returns an outline in which rounds that differ in what is forgotten cannot change places in a key.
func (r *outline) inOrder() (*outline, error) {
	if r.NoSymmetry || !slices.ContainsFunc(r.spec.Process.Steps, func(s *model.Step) bool { return s.SideBySide }) {
		return r, nil
	}
	isNarrowed := func(s *model.Step) bool { return s.SideBySide && outlinedRounds(r.spec, s) != s.Max }
	if slices.ContainsFunc(r.spec.Process.Steps, isNarrowed) { // the rounds that decide the time may be missing
		return nil, ErrUnsure
	}
	own := *r.setting
	own.NoSymmetry, own.MostStates = true, r.MostStates/2
	return newOutline(&own, r.aim)
}

// run shows the ends of ways to a function, best first, until that has had enough.
func (s *bestSearch) run(timing interp.Timing, isEnough func(*stage, *end) bool) error {
	s.machine.Timing, s.todo, s.shelves = timing, stages{{config: s.start()}}, map[shelf][]label{}
	for len(s.todo) > 0 {
		at := heap.Pop(&s.todo).(*stage)
		if e := s.endOf(at.config); e == nil {
			if err := s.goOn(at); err != nil {
				return err
			}
		} else if isEnough(at, e) {
			break
		}
	}
	return nil
}

func (s *bestSearch) shelvesOf(n int32) [2]shelf {
	return [2]shelf{{n, anyFaults}, {n, s.label.cost.faults()}}
}

// isDominated also leaves the config's label in s.label.
func (s *bestSearch) isDominated(n int32, c *config, size size) bool {
	lead := append(s.keys.AppendLead(s.label.lead[:0], c.state, s.budgets), model.Duration(c.credit))
	for _, ceiling := range s.ceilings {
		lead = append(lead, model.Duration(c.monitors[ceiling.monitor].Count))
	}
	s.label = label{s.costOf(size), lead}
	dominates := func(other label) bool { return other.cost <= s.label.cost && other.isAsFar(s.label) }
	for _, shelf := range s.shelvesOf(n) {
		if slices.ContainsFunc(s.shelves[shelf], dominates) {
			return true
		}
	}
	return false
}

func (l label) isAsFar(other label) bool {
	return slices.EqualFunc(l.lead, other.lead, func(x, y model.Duration) bool { return x >= y })
}

func (s *bestSearch) goOn(at *stage) error {
	from := at.config
	if at.config = nil; s.isDominated(at.node, from, at.size) {
		return nil
	}
	own := label{s.label.cost, slices.Clone(s.label.lead)}
	for _, shelf := range s.shelvesOf(at.node) {
		others := slices.DeleteFunc(s.shelves[shelf], own.isAsFar)
		s.shelves[shelf] = append(others[max(0, len(others)-shelfLength):], own)
	}
	moves := s.movesOf(from.state)
	for i := range moves {
		next, err := s.follow(from, &moves[i], at.size, nil)
		if err == nil && next != nil {
			err = s.consider(next, at, int32(i))
		} else {
			s.machine.Discard()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// consider adds a stage for the config that has just been reached, if that can be of use.
func (s *bestSearch) consider(next *config, before *stage, move int32) error {
	s.key = s.appendKey(s.key[:0], next)
	n, isKnown := s.index[string(s.key)]
	if !isKnown {
		return ErrUnsure
	}
	estimate, isOfUse := s.estimate(n, next, s.size)
	if !isOfUse || s.isDominated(n, next, s.size) {
		s.machine.Discard()
		return nil
	}
	s.found, s.work = s.found+1, s.work+movesPerState/2
	reached := &stage{config: new(*next), before: before, move: move, size: s.size, number: s.found}
	reached.node, reached.rank, reached.progress = n, estimate, s.machine.Progress(next.state)
	if s.machine.Timing == interp.NoLater {
		reached.progress = reached.progress.Reversed()
	}
	heap.Push(&s.todo, reached)
	return nil
}

// replayed returns the trace of the way to a stage, or nil unless that is a run.
func (s *bestSearch) replayed(last *stage) *interp.Trace {
	if last.state.IsApproximate() {
		return nil
	}
	moves, _, err := s.movesAlong(last.way())
	if err != nil {
		return nil
	}
	m := interp.NewMachine(s.spec, interp.Options{Terse: true, Rounds: s.roundsOf, MostCounted: s.mostCounted})
	state := m.Start()
	for i := range moves {
		if m.Entries = m.Entries[:0]; !m.Offers(state, &moves[i]) || m.Advance(state, &moves[i]) != nil {
			return nil
		}
	}
	trace, err := s.traceOf(moves, last.state, last.size)
	if err != nil {
		return nil
	}
	return trace
}
