package follow

import (
	"cmp"
	"encoding/binary"
	"slices"

	"archlang/lang/interp"
	"archlang/lang/model"
)

// config is a state of the machine, with what ties it to the record. Its lists are shared, and never changed.
type config struct {
	state *interp.State
	// at is the index of the next event.
	at int
	// flights are the calls that a branch waits for, by path. One that has begun and is not here has been given up.
	flights []flight
	// signals have come, and have not been taken, by name.
	signals []backlog
	// struck holds the deadlines that have passed, until their try ends.
	struck []instance
	// focus is the path of a branch that has made a silent move, and so is the only one to go on.
	focus    path
	hasFocus bool
	// hasSpareRound marks a way that gave a fork more rounds than is likely. It is no part of the key.
	hasSpareRound bool
}

// path names a branch, by the index of each on the way to it.
type path []int

func (p path) holds(inner path) bool { return len(p) <= len(inner) && slices.Equal(p, inner[:len(p)]) }

// instance is one run of a step.
type instance struct {
	step *model.Step
	path path
}

func (i instance) is(other instance) bool {
	return i.step == other.step && slices.Equal(i.path, other.path)
}

// flight is a call that is under way, at a step that is a call, a `do`, or the wait for a worker.
type flight struct {
	instance
	// began is the index of its event.
	began int
}

// backlog counts the signals of one name that wait to be taken.
type backlog struct {
	name  string
	count int
}

// signalled returns the config with so many more signals of a name.
func (c config) signalled(name string, more int) config {
	i, isThere := slices.BinarySearchFunc(c.signals, name, func(b backlog, name string) int {
		return cmp.Compare(b.name, name)
	})
	if isThere {
		more += c.signals[i].count
		c.signals = without(c.signals, i)
	}
	if more > 0 {
		c.signals = slices.Insert(slices.Clip(c.signals), i, backlog{name, more})
	}
	return c
}

func with[T any](list []T, item T) []T { return append(slices.Clip(list), item) }

func without[T any](list []T, i int) []T { return slices.Concat(list[:i], list[i+1:]) }

// flightAt returns the index of the flight at an instance, or -1.
func (c *config) flightAt(at instance) int {
	if i, isThere := slices.BinarySearchFunc(c.flights, at, flight.compare); isThere {
		return i
	}
	return -1
}

func (f flight) compare(other instance) int {
	return cmp.Or(slices.Compare(f.path, other.path), f.step.Index-other.step.Index)
}

// launched returns the config with one more flight.
func (c config) launched(f flight) config {
	i, _ := slices.BinarySearchFunc(c.flights, f.instance, flight.compare)
	c.flights = slices.Insert(slices.Clip(c.flights), i, f)
	return c
}

// landed returns the config without the flight at an instance.
func (c config) landed(at instance) config {
	if i := c.flightAt(at); i >= 0 {
		c.flights = without(c.flights, i)
	}
	return c
}

// next returns the config past its event.
func (c config) next() config {
	c.at++
	return c.unfocused()
}

func (c config) focused(on path) config {
	c.focus, c.hasFocus = on, true
	return c
}

func (c config) unfocused() config {
	c.focus, c.hasFocus = nil, false
	return c
}

func (c *config) appendKey(key []byte, keys *interp.Keys) []byte {
	key = keys.Append(key, c.state)
	key = appendInts(key, c.at, len(c.flights), len(c.signals), len(c.struck), bit(c.hasFocus))
	for _, f := range slices.SortedFunc(slices.Values(c.flights), func(a, b flight) int { return a.began - b.began }) {
		key = keys.AppendBranch(appendInts(key, f.began, f.step.Index), c.state, f.path)
	}
	for _, deadline := range c.struck {
		key = keys.AppendBranch(appendInts(key, deadline.step.Index), c.state, deadline.path)
	}
	for _, b := range c.signals {
		key = append(appendInts(key, b.count, len(b.name)), b.name...)
	}
	return keys.AppendBranch(key, c.state, c.focus)
}

func appendInts(key []byte, list ...int) []byte {
	for _, n := range list {
		key = binary.AppendUvarint(key, uint64(n))
	}
	return key
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

// leavings notes which trys and `do`s a move has left.
type leavings []leaving

type leaving struct {
	step   *model.Step
	failed bool
}

// Begin implements interp.Observer.
func (*leavings) Begin(*model.Step) error { return nil }

// End implements interp.Observer.
func (l *leavings) End(s *model.Step, failed bool) error {
	if s.Kind == model.Try || s.Kind == model.Do {
		*l = append(*l, leaving{s, failed})
	}
	return nil
}
