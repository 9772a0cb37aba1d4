package interp

import (
	"slices"

	"archlang/lang/model"
)

// State is one moment of a run. Machine.Step never changes one, and the state that it
// returns shares all that the move left alone.
type State struct {
	root *thread
	// globals holds the variables of which a test has only one.
	globals []int64
	// same holds the answer that each `same` pin has settled on.
	same []settled
	// halt is the first `all` terminator that has run.
	halt *halt
	// void is a fork whose guess has turned out wrong, or a select that took a case which was ruled out.
	void *model.Step
	// unfounded is a fork that stopped a branch though none failed, and whose other branches never end.
	unfounded    *model.Step
	isMiscounted bool
	// isExhausted outlasts the branch that set it, whose end a terminator outranks at a join.
	isExhausted bool
	// approximate is set once a late call has been counted as one of many.
	approximate bool

	// The rest only numbers the entries, and is no part of a key.
	entries, asked, forks int
	edition               edition
}

// edition tells which state made a thread or a frame. Only that state may change it in place.
type edition uint64

type settled struct {
	name  string
	isSet bool
}

type halt struct {
	step   *model.Step
	clocks Clocks
}

// thread is the main line, or one branch of a fork.
type thread struct {
	// top is the innermost construct under way.
	top *frame
	// at is where the thread rests, before step. While it runs, and once it has
	// ended, end is how the last thing that it did came out.
	at   point
	step *model.Step
	end  exit
	// length is that of the timer at which it rests, or of the backoff that may follow a bound.
	length model.Duration
	// looped is set from the end of a round of a loop without a bound until the next move.
	looped bool

	time span
	// counters count the meetings of the pins with several values. began is what they were at the start.
	counters, began []int
	// flags are the thread's own copy, and written those that it has set since its fork.
	flags, written bits
	// caught is the cause that `rethrow` would fail with.
	caught string
	// registered holds the compensations of the nearest saga, and due the cleanups
	// that a stop has passed on its way out. Each is in the order in which they came.
	registered, due []cleanup

	// env names the cells that are in scope, innermost last. The thread owns cells, and pending.
	env     []binding
	cells   []int64
	pending []lateCall

	// children are the branches of the fork at which the thread waits. Those before firstLive have ended.
	children  []*thread
	firstLive int

	// The rest is no part of a key.
	Position
	path    []int // the index of each branch on the way here
	last    int   // entry
	edition edition
	id      int // what the machine's table of keys calls the thread, or 0
}

// point is a place at which a thread rests, so that another can move.
type point uint8

const (
	running   point = iota
	unstarted       // a branch that has not begun
	asking          // a question
	acting          // something that leaves no choice, but that a sibling or a check could notice
	goingOn         // an `each` or a select that is answered as it goes
	atBound         // the end of a round that is not counted, and may have been the last
	spinning        // the head of a loop whose last round had no other point
	forked
	ended
)

// frame is one construct under way.
type frame struct {
	below *frame
	kind  frameKind
	step  *model.Step
	// steps is a body, and n the index of the one that runs. In a loop, n counts rounds.
	steps []*model.Step
	n     int
	// height is the length to which env goes back at the end.
	height int
	// end is an exit that waits for some cleanups, or a cause that is hidden by a catch.
	end      exit
	cleanups []cleanup
	// planned is how many rounds an `each` is to have, or AsItGoes.
	planned int
	// dropped counts the rounds of an `each` whose failures it has tolerated.
	dropped int
	// counts holds the failures that each clause of a retry has taken. Of a select, it
	// holds the cases that are planned, or if it is answered as it goes, those that have run.
	counts []int

	// The rest is no part of a key.
	answered int // the entry that answers an `each` or a select
	copied   int
	start    *roundStart
	edition  edition
}

type frameKind uint8

const (
	inSequence frameKind = iota
	inDo
	inSelect
	inEach
	inLoop
	inAttempt
	inBackoff
	inTryBody
	inStopper // a stop has come to its try, whose cleanups run
	inHandler // an arm or a catch
	inSagaBody
	inCleanup // no deadline around it can stop what runs above it
	holdingEnd
	inRollback
	inCopies
	inCompensation
	inDue
	inFork
	inCleanupFork
	beforeNotice // a branch of a fork that says `until any failure`
	inNotice
)

// exit is how a step ends. At a join, the greatest `how` among the branches wins.
type exit struct {
	how   how
	cause string
	// jump is the `break`, `continue`, `return` or `go` that is under way.
	jump *model.Step
	by   *model.Stopper
}

type how uint8

const (
	normally how = iota
	jumped
	finished
	failed
	stopped
	// After these, nothing more runs in the branch.
	exhausted
	halted // by an `all` terminator
	voided // by a fork whose guess was wrong, or a case that was ruled out
)

func failure(cause string) exit { return exit{how: failed, cause: cause} }

func (e exit) isFinal() bool { return e.how >= exhausted }

// isJump reports whether the exit is a jump of a kind, to a target.
func (e exit) isJump(kind model.Kind, target *model.Step) bool {
	return e.how == jumped && e.jump.Kind == kind && e.jump.Target == target
}

// isStopBy reports whether the exit is a stop by one of the stoppers of a try or a fork.
func (e exit) isStopBy(owner *model.Step) bool { return e.how == stopped && e.by.Owner == owner }

// cloneInto makes c a thread that an edition may change. Its lists are shared, but for those that change in place.
func (t *thread) cloneInto(c *thread, owner edition) *thread {
	cells, children := c.cells[:0], c.children[:0]
	*c = *t
	c.edition, c.counters = owner, slices.Clone(t.counters)
	c.cells, c.children = append(cells, t.cells...), append(children, t.children...)
	c.registered, c.due, c.pending = slices.Clip(t.registered), slices.Clip(t.due), slices.Clip(t.pending)
	return c
}

// isAboutToWait reports whether the thread's length is that of a wait to come.
func (t *thread) isAboutToWait() bool {
	return t.at == asking && t.step.Kind == model.Timer || t.at == atBound && t.step.Kind == model.Retry
}

// any reports whether a test passes for the thread, or for a branch anywhere below it.
func (t *thread) any(test func(*thread) bool) bool {
	if test(t) {
		return true
	}
	for _, child := range t.children {
		if child.any(test) {
			return true
		}
	}
	return false
}

// IsOver reports whether the process has ended. Calls may still land late.
func (s *State) IsOver() bool { return s.halt != nil || s.root.at == ended && !s.root.end.isFinal() }

// HasEnded reports whether the process is over, and every late call has landed.
func (s *State) HasEnded() bool { return s.IsOver() && !s.hasPending() }

func (s *State) hasPending() bool {
	return s.root.any(func(t *thread) bool { return len(t.pending) > 0 })
}

// IsExhausted reports whether some branch has used up the rounds of a loop.
func (s *State) IsExhausted() bool { return s.isExhausted }

// IsSpent reports whether no branch can do any more, be it only that a loop has used up its rounds.
func (s *State) IsSpent() bool { return s.halt != nil || s.root.at == ended }

// IsHalted reports whether an `all` terminator has run.
func (s *State) IsHalted() bool { return s.halt != nil }

// IsVoid reports whether the state is in no run.
func (s *State) IsVoid() bool { return s.void != nil }

// IsMiscounted reports whether it is void because a round's pins counted on from a wrong guess.
func (s *State) IsMiscounted() bool { return s.isMiscounted }

// IsApproximate reports whether the way here has lost count of some late calls. See Options.MostAlike.
func (s *State) IsApproximate() bool { return s.approximate }

// Outcome returns how a process that is over ended, and what its clocks read.
func (s *State) Outcome() (model.Ending, Clocks) {
	if h := s.halt; h != nil {
		return model.Ending{Failed: h.step.Kind == model.Fail, All: true, Cause: h.step.Name}, h.clocks
	}
	return model.Ending{Failed: s.root.end.how == failed, Cause: s.root.end.cause}, s.root.time.read()
}

// Globals returns, by Variable.Index, the values that checks can name. They must not be changed.
func (s *State) Globals() []int64 { return s.globals }
