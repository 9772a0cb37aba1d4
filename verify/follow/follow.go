// Package follow decides whether a recorded run is a trace of a process.
//
// It walks the small-step machine along the record. What the record cannot show (a condition, the
// number of rounds, the moment at which a signal is taken) is a silent move, and every such move is
// tried, so nothing needs binding. That is the subset construction, built lazily: a depth-first
// search over pairs of a place in the record and a state, which visits each pair once.
//
// A call is one move of the machine and two events of the record. Its beginning ties it to a branch
// that stands at such a call, and its end makes the move. So calls that overlap must be in branches.
//
// Four things keep the search small. A branch that has made a silent move goes on alone until it does
// something that shows (config.focus). It ends silently only once its fork could join. The rounds of a
// fork are taken as interchangeable. And a stopper stops its branches from left to right.
package follow

import (
	"crypto/sha256"
	"errors"
	"slices"

	"archlang/lang/interp"
	"archlang/lang/model"
	"archlang/lang/record"
)

// Work is counted by the branches and the size of each state. docs/limits.md states the limit for users.
const (
	mostWork = 20_000_000
	// stateWork is what a state costs beside its branches, and exactWork what a second look at a mismatch may cost.
	stateWork, exactWork = 20, 200_000
	keyBytesPerWork      = 32
)

// ErrUndecided says that the limit was reached.
var ErrUndecided = errors.New("the process leaves so much open that no run was found within the limit")

// Options say how strictly a process is held to a run.
type Options struct {
	// Names gives the word, label or cause of the process for a name in the record.
	Names map[string]string
	// Ignored holds calls that need no step, and awaited events that need no signal.
	Ignored []string
	// Strict rejects a failure that the proofs of the process leave out, by `may fail` or `cannot fail`.
	Strict bool
	// QueueCounts holds an attempt's time in its queue against a deadline that is just around the call.
	QueueCounts bool
	// Reached, if set, is marked with each outcome that some reading of a run takes, by index.
	Reached []bool
}

// Follower follows runs of one process. It is for one goroutine.
type Follower struct {
	Options
	// DoubtsApply has every call that ends in doubt take effect. Otherwise each goes the way that suits the run.
	DoubtsApply bool

	*Index
	spec *model.Spec
	// quick takes the rounds of a fork as interchangeable. exact does not, and is nil if no fork has rounds.
	quick, exact *walker
}

// walker is a machine, with what names its states.
type walker struct {
	machine *interp.Machine
	keys    *interp.Keys
	left    leavings
}

func newWalker(spec *model.Spec) *walker {
	w := &walker{}
	options := interp.Options{Free: true, Terse: true, AsksTimers: true, Bundles: true, Observer: &w.left}
	w.machine = interp.NewMachine(spec, options)
	w.keys = w.machine.Keys(interp.Reductions{Unread: true})
	return w
}

// New returns a follower of a process.
func New(p *model.Process, options Options) *Follower {
	f := &Follower{Options: options, Index: NewIndex(p, options), spec: model.Unpinned(p, true)}
	// Keys keep only what some check can tell, and a record tells how the process ends, with its cause.
	f.spec.Then = []*model.Check{{Kind: model.EndCheck}}
	f.quick = newWalker(f.spec)
	f.quick.keys.IgnoreOrder()
	if slices.ContainsFunc(p.Steps, func(s *model.Step) bool { return s.SideBySide }) {
		f.exact = newWalker(f.spec)
	}
	return f
}

// Follow finds a reading of a run. The error is a *Mismatch if the process has no such trace.
// A run with no ending has only to be the start of one.
func (f *Follower) Follow(run *record.Run) (*Reading, error) {
	reading, err := f.newSearch(run, f.quick, mostWork).explore()
	if _, isMismatch := errors.AsType[*Mismatch](err); !isMismatch || f.exact == nil {
		return reading, err
	}
	// Which round is which can decide the cause with which a fork fails, or the value of a flag.
	if reading, exactErr := f.newSearch(run, f.exact, exactWork).explore(); exactErr == nil {
		return reading, nil
	}
	return nil, err
}

// search is the following of one run.
type search struct {
	*Follower
	*walker
	run *record.Run
	// hidden gives, by index, the `do` of the child workflow that a step is in, whose history is elsewhere.
	hidden   []*model.Step
	workLeft int

	seen  map[[sha256.Size]byte]*node
	stack []*node
	// deferred holds the nodes that have had more idle rounds than mostIdle, which grows while nothing is found.
	deferred []*node
	mostIdle int
	key      []byte
	// furthest holds the nodes that have come furthest into the record.
	furthest []*node
	err      error
}

// node is a config that the search has come to.
type node struct {
	config
	// from is the way by which it was first come to, and others the rest, which only coverage needs.
	from      edge
	others    []edge
	isCovered bool
	// idle counts the rounds of loops since the last event.
	idle int
	// resume is set in place of all else, for moves that have been put off.
	resume func()
}

// edge is one move, or one event that needs none.
type edge struct {
	parent   *node
	move     *interp.Move
	outcomes []int
}

func (f *Follower) newSearch(run *record.Run, w *walker, work int) *search {
	return &search{
		Follower: f, walker: w, run: run, hidden: f.hiddenBy(run), workLeft: work,
		seen: map[[sha256.Size]byte]*node{}, mostIdle: 2,
	}
}

func (s *search) explore() (*Reading, error) {
	s.add(config{state: s.machine.Start()}, edge{})
	var ends []*node
	for len(s.stack) > 0 && s.err == nil && (len(ends) == 0 || s.Reached != nil) && s.workLeft > 0 {
		last := len(s.stack) - 1
		n := s.stack[last]
		s.stack = s.stack[:last]
		switch {
		case n.resume != nil:
			n.resume()
		case n.at == len(s.run.Events):
			ends = append(ends, n)
		default:
			s.noteProgress(n)
			s.expand(n)
		}
		slices.Reverse(s.stack[last:]) // the likeliest came first
		if len(s.stack) == 0 && len(ends) == 0 {
			s.deepen()
		}
	}
	switch {
	case s.err != nil:
		return nil, s.err
	case len(ends) > 0:
		s.cover(slices.Clone(ends))
		return s.readingOf(ends[0]), nil
	case len(s.stack) > 0:
		return nil, s.undecided()
	}
	return nil, s.mismatch()
}

func (s *search) add(c config, from edge) {
	s.key = c.appendKey(s.key[:0], s.keys)
	digest := sha256.Sum256(s.key) // a key grows with the branches
	if known := s.seen[digest]; known != nil {
		if s.Reached != nil {
			known.others = append(known.others, from)
		}
		return
	}
	n := &node{config: c, from: from}
	s.seen[digest] = n
	s.workLeft -= len(s.key) / keyBytesPerWork
	if parent := from.parent; parent != nil && parent.at == n.at {
		n.idle = parent.idle + bit(from.move != nil && from.move.HasLooped())
	}
	if n.idle > s.mostIdle {
		s.deferred = append(s.deferred, n)
	} else {
		s.stack = append(s.stack, n)
	}
}

// deepen allows one more idle round, if that can help. Such rounds can pile up compensations without end, but
// without variables each is of use only if it sets a flag or accounts for an event.
func (s *search) deepen() {
	if s.mostIdle <= len(s.run.Events)+len(s.Process.Flags) || s.spec.UsesVariables() {
		s.stack, s.deferred = s.deferred, nil
		s.mostIdle++
	}
}

func (s *search) noteProgress(n *node) {
	if len(s.furthest) > 0 && n.at > s.furthest[0].at {
		s.furthest = s.furthest[:0]
	}
	if len(s.furthest) == 0 || n.at == s.furthest[0].at {
		s.furthest = append(s.furthest, n)
	}
}

// cover marks the outcomes on every way to some nodes.
func (s *search) cover(work []*node) {
	for len(work) > 0 && s.Reached != nil {
		n := work[len(work)-1]
		work = work[:len(work)-1]
		if n == nil || n.isCovered {
			continue
		}
		n.isCovered = true
		for _, e := range append(n.others, n.from) {
			for _, outcome := range e.outcomes {
				s.Reached[outcome] = true
			}
			work = append(work, e.parent)
		}
	}
}
