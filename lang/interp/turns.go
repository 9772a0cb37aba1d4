package interp

import (
	"slices"

	"archlang/lang/model"
)

// Turn is one who may move next: a branch at the point where it rests, or a late call.
type Turn struct {
	thread *thread
	// landing is one more than the index of a late call that the thread holds, or 0 for the thread itself.
	landing int
}

// Move is one way to take a turn.
type Move struct {
	Turn
	// Answer is set where the turn is a question.
	Answer model.Answer

	counters   []int // from which a round's pins count on
	leavesMany bool
	strikes    bool // at a bound: it has been reached
}

// IsLanding reports whether the turn is a late call's.
func (t Turn) IsLanding() bool { return t.landing > 0 }

// IsQuestion reports whether the turn's moves are answers.
func (t Turn) IsQuestion() bool { return !t.IsLanding() && t.thread.at == asking }

// Step returns the step whose turn it is, or nil if the turn only gets a branch going. For a stop
// that has come to its try, it is the step of the event.
func (t Turn) Step() *model.Step {
	switch at := t.thread.at; {
	case t.IsLanding():
		return t.thread.pending[t.landing-1].step
	case at == unstarted, at == spinning, at == atBound:
		return nil
	case at == acting && t.thread.step.Kind == model.Try:
		return t.thread.top.end.by.Event
	}
	return t.thread.step
}

// Position says where the branch stands, or where the late call was sent.
func (t Turn) Position() Position {
	if t.IsLanding() {
		return t.thread.pending[t.landing-1].Position
	}
	return t.thread.Position
}

// Sent returns, of a landing, the index of the entry that sent the call.
func (t Turn) Sent() int { return t.thread.pending[t.landing-1].sent }

// HasLooped reports whether it is the branch's first turn since a loop without a bound came round.
func (t Turn) HasLooped() bool { return !t.IsLanding() && t.thread.looped }

// IsShared reports whether a turn at the step reads or changes anything that another turn can.
func (m *Machine) IsShared(s *model.Step) bool {
	usesKey := s.Kind == model.Call && s.Flag != nil && m.spec.Watches(s)
	return usesKey || m.layout.isShared(s)
}

// Turns appends those who may move in a state: the branches from left to right, and then the late
// calls. A turn can have no move. After an `all` terminator only late calls are left.
func (m *Machine) Turns(turns []Turn, s *State) []Turn {
	if s.halt == nil {
		turns = m.branchTurns(turns, s.root, m.keys)
	}
	return m.landings(turns, s.root)
}

// BranchTurns is Turns without the late calls, and with every twin.
func (m *Machine) BranchTurns(turns []Turn, s *State) []Turn {
	if s.halt != nil {
		return turns
	}
	return m.branchTurns(turns, s.root, nil)
}

// CutOff returns the turns of the branches that an `all` terminator has cut short.
func (m *Machine) CutOff(s *State) []Turn { return m.branchTurns(nil, s.root, m.keys) }

// branchTurns leaves out the twins that some keys know of.
func (m *Machine) branchTurns(turns []Turn, t *thread, twins *Keys) []Turn {
	if t.at != forked && t.at != ended {
		return append(turns, Turn{thread: t})
	}
	for i := t.firstLive; i < len(t.children); i++ {
		if t.children[i].at == ended || twins.isTwin(t, i) {
			continue
		}
		turns = m.branchTurns(turns, t.children[i], twins)
		if t.children[i].at == unstarted && len(m.layout.countedIn(t.step)) > 0 {
			break // the next round's pins count on from this one's
		}
	}
	return turns
}

func (m *Machine) landings(turns []Turn, t *thread) []Turn {
	for i := range t.pending {
		isLike := func(earlier lateCall) bool { return earlier.isLike(&t.pending[i]) }
		if m.keys == nil || !slices.ContainsFunc(t.pending[:i], isLike) {
			turns = append(turns, Turn{t, i + 1})
		}
	}
	for i, child := range t.children {
		if len(child.pending)+len(child.children) > 0 && !m.keys.isTwin(t, i) {
			turns = m.landings(turns, child)
		}
	}
	return turns
}

// lineTo returns a thread after all those that wait for it. The next call overwrites the list.
func (m *Machine) lineTo(s *State, t *thread) []*thread {
	m.line = append(m.line[:0], s.root)
	for _, i := range t.path {
		m.line = append(m.line, m.line[len(m.line)-1].children[i])
	}
	return m.line
}

// Question returns the question of a turn that is one.
func (m *Machine) Question(s *State, turn Turn) Question {
	q := m.question(s, m.lineTo(s, turn.thread))
	q.givesWay = q.isBlocked && len(q.Step.Arms) > 0 && m.isQuiet(s)
	return q
}

// Moves appends every way to take a turn that the pins and the variables allow. An `each` or
// a select of any cases that is left open is answered as it goes.
func (m *Machine) Moves(moves []Move, s *State, turn Turn) []Move {
	t := turn.thread
	switch {
	case turn.IsLanding() && t.pending[turn.landing-1].isMany:
		return append(moves, Move{Turn: turn}, Move{Turn: turn, leavesMany: true})
	case turn.IsLanding():
	case t.at == unstarted && len(t.path) > 0:
		line := m.lineTo(s, t)
		guesses := m.startingCounters(line[len(line)-2], t.path[len(t.path)-1])
		for _, counters := range guesses {
			moves = append(moves, Move{Turn: turn, counters: counters})
		}
		if len(guesses) > 0 {
			return moves
		}
	case t.at == atBound:
		return m.movesAtBound(moves, turn)
	case t.at == goingOn:
		return withAnswers(moves, turn, waysOn(t.top))
	case t.at == asking:
		q := m.Question(s, turn)
		return withAnswers(moves, turn, m.answers(&q))
	}
	return append(moves, Move{Turn: turn})
}

func withAnswers(moves []Move, turn Turn, answers []model.Answer) []Move {
	for i := range answers {
		moves = append(moves, Move{Turn: turn, Answer: answers[i]})
	}
	return moves
}

// waysOn lists how an `each` or a select that is answered as it goes can go on, ending first.
func waysOn(f *frame) []model.Answer {
	ways := []model.Answer{{}}
	if f.kind == inEach {
		return append(ways, model.Answer{Rounds: 1})
	}
	for i := range f.step.Arms {
		if !slices.Contains(f.counts, i) {
			ways = append(ways, model.Answer{Cases: []int{i}})
		}
	}
	return ways
}

// optionsKey is all that the answers to a question depend on, where no time has passed under a deadline that it heeds.
type optionsKey struct {
	step                                       *model.Step
	value                                      *model.Value
	takes, after, wait                         *model.Duration
	refusal                                    string
	keyUsed, isKeyPending, isBlocked, givesWay bool
	timing                                     Timing
	// farOff has a bit for each deadline that is ignored, and may not strike yet.
	farOff uint64
}

func (q *Question) optionsKey() (key optionsKey, isWhole bool) {
	key = optionsKey{
		q.Step, q.value, q.delays.Takes, q.delays.After, q.delays.Wait, q.refusal,
		q.keyUsed, q.isKeyPending, q.isBlocked, q.givesWay, q.machine.Timing, 0,
	}
	deadlines := q.time.deadlines()
	for i, d := range deadlines {
		isIgnored := q.isIgnored(d.try)
		isFresh := i == 0 && d.left == exactly(d.try.After) && q.Step.Kind != model.Timer // whose length varies
		if i >= 64 || !isIgnored && !isFresh {
			return key, false
		}
		if isIgnored && q.isFarOff(deadlines, i) {
			key.farOff |= 1 << i
		}
	}
	return key, true
}

func (m *Machine) answers(q *Question) []model.Answer {
	s := q.Step
	if s.Kind == model.SelectAny || s.Kind == model.Each {
		switch _, isForced := q.Forced(); {
		case isForced:
		case !s.SideBySide:
			return []model.Answer{{Rounds: AsItGoes}}
		case m.Widest != nil:
			return roundsUpTo(m.Widest(s))
		}
	}
	key, isWhole := q.optionsKey()
	if !isWhole || q.same != nil || q.ruledOut != nil || s.Kind == model.Each {
		return q.Options()
	}
	options, isKnown := m.options[key]
	if !isKnown {
		if m.options == nil {
			m.options = map[optionsKey][]model.Answer{}
		}
		options = q.Options()
		m.options[key] = options
	}
	return options
}
