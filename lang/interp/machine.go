package interp

import (
	"errors"
	"fmt"
	"slices"

	"archlang/lang/model"
)

// Options adjust a machine.
type Options struct {
	// Unroll is the least number of rounds after which an unbounded loop is given up. With
	// neither this nor Rounds, none ever is.
	Unroll int
	// Rounds, if set, says in place of Unroll how many rounds each loop or retry is given.
	Rounds func(loop *model.Step) int
	// Repeats, if set, lets a round stand for many.
	Repeats Repeater
	// Free lets a move give any answer that a pin could, as a person does who walks the
	// process. It must still agree with the variables, and a step that overruns a deadline is stopped.
	Free bool
	// Observer may be nil.
	Observer Observer
	// Scheduler, if set, tells Execute which of several turns is taken. Without one it is the first.
	Scheduler func(turns []Turn) (int, error)
	// AsksTimers makes every timer a question, for one who follows a recorded run and so sees each pass.
	AsksTimers bool
	// Landings tells Execute when some late calls land. With no Scheduler, the others do after the process.
	Landings []Landing
	// Terse leaves out of the entries what only a story needs: clocks, positions and values.
	Terse bool
	// MostAlike, if set, is how many equal late calls of a loop are counted. Past that they are
	// "many", and any number of them may land. That adds runs, which State.IsApproximate tells.
	MostAlike int
	// ListsEveryLanding offers a call that lands late even where that could only add a step.
	ListsEveryLanding bool
	// SkipsRepeatedUndo registers no compensation a second time. That is no run, but it lets
	// a loop that registers one in each round come back to a state.
	SkipsRepeatedUndo bool
	// Bundles keeps the states of a long saga small. It rules out Repeats.
	Bundles bool
	// Forgets, if set, says of which `try`s the time under the deadline is forgotten: see untimed.go.
	Forgets func(try *model.Step) bool
	// MostCounted, if set, gives the greatest bound of a loop up to which its rounds are counted: see uncounted.go.
	MostCounted func(loop *model.Step) int
	// Widest is how many rounds Moves offers a `parallel each`.
	Widest func(fork *model.Step) int
}

// Observer is told when each step of a body begins and ends. An error stops the run.
type Observer interface {
	Begin(s *model.Step) error
	End(s *model.Step, failed bool) error
}

// MaxSteps is the most steps and rounds of one run.
const MaxSteps = 3_000_000

// ErrTooLong is returned for a run past MaxSteps.
var ErrTooLong = fmt.Errorf("the run is longer than the limit of %d steps", MaxSteps)

// ErrNotAllowed is returned for an answer that may not be given.
var ErrNotAllowed = errors.New("the answer is not allowed")

// Machine gives a test's process its meaning, one move at a time. It is for one goroutine.
type Machine struct {
	Options
	// Entries holds what the moves so far have done. A caller that keeps no story empties it as it likes.
	Entries []Entry
	// Timing says when a deadline or a bound that is forgotten strikes. It may be changed between moves.
	Timing Timing

	spec     *model.Spec
	layout   *layout
	editions edition
	// work counts the steps and rounds that have begun.
	work int
	// exhausted holds the loops that used up their rounds and would have gone on.
	exhausted []*model.Step
	// voidAt is the entry of a select that took a case which was ruled out.
	voidAt   int
	options  map[optionsKey][]model.Answer
	backoffs map[backoffKey]model.Duration
	reaches  []int // by step: see withinReach
	// lookUps counts those among the first entriesSeen entries.
	lookUps, entriesSeen int
	// keys is set once states are being compared.
	keys *Keys
	pools
	mover mover
	line  []*thread
}

// NewMachine returns a machine for a test.
func NewMachine(spec *model.Spec, options Options) *Machine {
	return &Machine{Options: options, spec: spec, layout: newLayout(spec, options.isLong)}
}

// Start returns the state before the first move.
func (m *Machine) Start() *State {
	root := &thread{at: unstarted, last: -1, counters: make([]int, m.spec.Sequences())}
	root.top = &frame{kind: inSequence, steps: m.spec.Process.Body, n: -1}
	return m.Copy(&State{root: root, globals: m.layout.firstGlobals})
}

// Copy returns a state that Advance may change without changing s, which itself may then no longer be changed.
func (m *Machine) Copy(s *State) *State {
	m.editions++
	m.states.keep()
	m.threads.keep()
	m.frames.keep()
	c := m.states.get(m.keys != nil)
	*c = *s
	c.edition = m.editions
	return c
}

// Step returns the state that a move leads to. The move must be one of Moves.
func (m *Machine) Step(s *State, move *Move) (*State, error) {
	next := m.Copy(s)
	return next, m.Advance(next, move)
}

// Advance is Step in place, for a state that nothing else holds.
func (m *Machine) Advance(s *State, move *Move) error {
	r := &m.mover
	*r = mover{Machine: m, state: s, line: r.line[:0]}
	r.descend(move.thread.path)
	if move.landing > 0 {
		r.land(move.landing-1, move.leavesMany)
	} else {
		r.take(move)
	}
	for steps := 0; r.t.at == running && r.err == nil; steps++ {
		if steps > MaxSteps && m.keys != nil { // rounds in which nothing happens are all one move
			return ErrTooLong
		}
		r.resume()
	}
	if m.keys != nil && r.err == nil {
		r.forgetAtRest()
	}
	if m.keys != nil && m.keys.staleBelow != nil {
		s.root = r.forgetStale(s.root)
	}
	return r.err
}

// mover makes one move.
type mover struct {
	*Machine
	state *State
	// t is the thread that runs, and line holds it after all those that wait for it.
	t    *thread
	line []*thread
	err  error
}

// descend makes the thread at the end of a path the one that runs.
func (r *mover) descend(path []int) {
	r.t = r.edit(&r.state.root)
	r.line = append(r.line, r.t)
	for _, i := range path {
		r.t = r.edit(&r.t.children[i])
		r.line = append(r.line, r.t)
	}
}

// edit returns a thread that may be changed, and puts it in the place of the one that was there.
func (r *mover) edit(place **thread) *thread {
	if (*place).edition != r.state.edition {
		*place = (*place).cloneInto(r.threads.get(r.keys != nil), r.state.edition)
	}
	(*place).id = 0
	return *place
}

// take gets the thread past the point at which it rests.
func (r *mover) take(move *Move) {
	t := r.t
	at, s := t.at, t.step
	t.at, t.looped = running, false
	switch at {
	case unstarted:
		r.start(move.counters)
	case asking:
		r.answer(s, move.Answer)
	case acting:
		r.act(s)
	case goingOn:
		r.goOn(s, move.Answer)
	case atBound:
		r.passBound(s, move.strikes)
	case spinning:
		r.beginRound()
	case running, forked, ended:
		panic("the thread has no move")
	}
}

// rest has the thread wait for its next move.
func (r *mover) rest(at point, s *model.Step) { r.t.at, r.t.step = at, s }

func (r *mover) push(f frame) {
	top := r.frames.get(r.keys != nil)
	*top = f
	top.below, top.edition, r.t.top = r.t.top, r.state.edition, top
}

// top returns the innermost frame, which may be changed.
func (r *mover) top() *frame {
	if r.t.top.edition != r.state.edition {
		f := r.frames.get(r.keys != nil)
		*f = *r.t.top
		f.edition, r.t.top = r.state.edition, f
	}
	return r.t.top
}

// leave ends the innermost frame.
func (r *mover) leave(end exit) { r.t.top, r.t.end = r.t.top.below, end }

// resume tells the innermost frame how what it started has come out.
func (r *mover) resume() {
	if r.t.top == nil {
		r.endThread()
		return
	}
	end := r.t.end
	r.t.end = exit{}
	switch r.t.top.kind {
	case inSequence:
		r.nextStep(end)
	case inDo:
		r.endDo(end)
	case inSelect:
		r.nextCase(end)
	case inEach, inLoop:
		r.endRound(end)
	case inAttempt:
		r.endAttempt(end)
	case inBackoff:
		r.endBackoff(end)
	case inTryBody:
		r.endTryBody(end)
	case inStopper:
		r.endStopper(end)
	case inHandler:
		r.endHandler(end)
	case inSagaBody:
		r.endSagaBody(end)
	case inCleanup:
		r.t.time = r.t.time.ended()
		r.leave(end)
	case beforeNotice:
		r.giveNotice(end)
	case holdingEnd, inNotice:
		r.releaseEnd(end)
	case inRollback:
		r.nextCompensation(end)
	case inCopies:
		r.endCopies(end)
	case inCompensation:
		r.t.env = r.t.env[:r.t.top.height]
		r.leave(end)
	case inDue:
		r.nextDue(end)
	case inFork, inCleanupFork:
		panic("a fork is resumed by its join")
	}
}

// record adds an entry to the run. It is an event if it has a result.
func (r *mover) record(entry Entry) *Entry {
	if !r.Terse {
		entry.Clocks, entry.Position, entry.Asked = r.t.time.read(), r.t.Position, r.state.asked
	}
	entry.previous, r.t.last = r.t.last, r.state.entries
	return r.log(&entry)
}

// log adds an entry that stands in no branch.
func (r *mover) log(entry *Entry) *Entry {
	r.state.entries++
	if len(r.Entries) == cap(r.Entries) { // append would grow a long list by only a quarter, and entries are large
		r.Entries = slices.Grow(r.Entries, len(r.Entries))
	}
	r.Entries = append(r.Entries, *entry)
	return &r.Entries[len(r.Entries)-1]
}

func (r *mover) took(s *model.Step, way model.Way, cause string) *Entry {
	return r.record(Entry{Kind: Took, Step: s, Answer: model.Answer{Way: way, Cause: cause}})
}
