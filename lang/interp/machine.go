package interp

import (
	"cmp"
	"errors"
	"fmt"

	"archlang/lang/model"
)

// Options adjust a run.
type Options struct {
	// Unroll is the least number of rounds after which an unbounded loop is given up.
	Unroll int
	// Free lets the chooser give any answer that a pin could, as a person does who
	// walks the process.
	Free bool
}

// MaxSteps is the most steps and rounds of one run.
const MaxSteps = 3_000_000

// ErrTooLong is returned for a run past MaxSteps.
var ErrTooLong = fmt.Errorf("the run is longer than the limit of %d steps", MaxSteps)

// ErrNotAllowed is returned when a chooser gives an answer that it may not.
var ErrNotAllowed = errors.New("the answer is not allowed")

// Execute runs the process once. On an error it returns the run so far.
func Execute(spec *model.Spec, options Options, choose Chooser) (*Run, error) {
	m := &machine{
		Options: options, choose: choose, run: &Run{Spec: spec},
		thread: thread{last: -1, counters: make([]int, spec.Sequences())},
	}
	exit := m.steps(spec.Process.Body)
	m.run.ending, m.run.clocks = model.Ending{Failed: exit.how == failed, Cause: exit.cause}, m.clocks
	return m.run, m.err
}

type machine struct {
	Options
	thread
	choose Chooser
	run    *Run
	err    error
	done   int // steps and rounds so far
	forks  int
	same   map[sameKey]string // the case, or "" or "no", that each `same` pin has settled on
}

// thread is the state that each branch has a copy of.
type thread struct {
	last       int // entry
	clocks     Clocks
	counters   []int
	branch     *Branch
	rollback   bool
	registered []registration
}

type sameKey struct {
	value    *model.Value
	isSelect bool
}

// exit is how a step ends. At a join, the greatest `how` among the branches wins.
type exit struct {
	how   how
	cause string
	loop  *model.Step
}

type how uint8

const (
	normally how = iota
	broke
	continued
	finished
	failed
	exhausted
	stopped // by an `all` terminator
	aborted // by an error
)

func (m *machine) record(entry Entry) *Entry {
	entry.Clocks, entry.Branch, entry.Rollback, entry.previous = m.clocks, m.branch, m.rollback, m.last
	m.last = len(m.run.Entries)
	m.run.Entries = append(m.run.Entries, entry)
	return &m.run.Entries[m.last]
}

func (m *machine) took(s *model.Step, way model.Way, cause string) *Entry {
	return m.record(Entry{Kind: Took, Step: s, Answer: model.Answer{Way: way, Cause: cause}})
}

func (m *machine) steps(steps []*model.Step) exit {
	if m.done += 1 + len(steps); m.done > MaxSteps {
		m.err = ErrTooLong
		return exit{how: aborted}
	}
	for _, s := range steps {
		if end := m.step(s); end.how != normally {
			return end
		}
		if s.Unwind != nil {
			m.registered = append(m.registered, registration{compensation: s.Unwind})
		}
	}
	return exit{}
}

// ask puts a question, and returns the entry that records its answer.
func (m *machine) ask(s *model.Step) (entry Entry, ok bool) {
	spec := m.run.Spec
	q := &Question{Step: s, spec: spec}
	var takes, after *model.Duration
	for _, pin := range spec.PinsAt(s) {
		v := &pin.Values[0]
		if pin.Counter >= 0 {
			v = &pin.Values[min(m.counters[pin.Counter], len(pin.Values)-1)]
			m.counters[pin.Counter]++
		}
		if q.value == nil && v.Kind != model.DelayValue {
			q.value = v
		}
		takes, after = cmp.Or(takes, v.Takes), cmp.Or(after, v.After)
	}
	if s.Kind == model.Each {
		q.rounds = cmp.Or(s.Max, spec.Rounds(s, m.Unroll)+1)
	}
	remember := m.recallSame(q)
	a, err := m.choose(q)
	if err == nil && (!q.possible(a) || !m.Free && !q.allows(a)) {
		err = fmt.Errorf("%w at `%s`", ErrNotAllowed, s.Head())
	}
	if m.err = err; err != nil {
		return entry, false
	}
	if remember {
		m.rememberSame(q, a)
	}
	if a.Takes, a.After = cmp.Or(a.Takes, takes), cmp.Or(a.After, after); q.value != nil {
		a.Wait = cmp.Or(a.Wait, q.value.Wait)
	}
	return Entry{Kind: Chose, Step: s, Answer: a, Open: spec.Answers(s, q.value) > 1, Unsettled: spec.Unsettled(s, q.value)}, true
}

// recallSame gives the question the answer of its `same` pin, or reports that
// this is the time that sets it.
func (m *machine) recallSame(q *Question) (first bool) {
	if q.value == nil || q.value.KindAt(q.Step) != model.SameValue {
		return false
	}
	name, known := m.same[sameKey{q.value, q.Step.Kind.IsSelect()}]
	switch {
	case !known:
	case q.Step.Kind.IsSelect():
		q.same = &model.Answer{Way: model.Way(q.Step.CaseNamed(name))}
	case name == "no":
		q.same = &model.Answer{Way: model.No}
	default:
		q.same = &model.Answer{Way: model.Yes}
	}
	return !known
}

func (m *machine) rememberSame(q *Question, a model.Answer) {
	if m.same == nil {
		m.same = map[sameKey]string{}
	}
	name := ""
	if q.Step.Kind.IsSelect() {
		name = q.Step.Arms[a.Way].Name
	} else if a.Way == model.No {
		name = "no"
	}
	m.same[sameKey{q.value, q.Step.Kind.IsSelect()}] = name
}
