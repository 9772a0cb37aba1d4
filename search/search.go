// Package search decides tests by explicit-state search on the machine of package interp.
//
// A node is a state of the machine together with a monitor for each check, so a trace breaks a check
// just if it ends in a node whose monitor says so. Nodes are expanded by Dijkstra's algorithm, fewest faults
// first and then fewest steps, which makes the first counterexample the smallest. A loop without a bound
// is a cycle of the graph, so it needs no cut-off: endless.go reads open loops and traps off the cycles.
//
// Four things keep the graph small, and none loses a trace that a test could tell from those that are left:
//
//   - Dead and stale values, and clocks that nothing reads, are no part of a state's key (interp.Keys).
//   - Symmetry reduction: the rounds of a `parallel each` are interchangeable (interp.Keys).
//   - Partial-order reduction: a move that no other can notice is made at once (moves.go).
//   - Counter abstraction: pending calls and partners in hand are counted only up to a few. That only adds
//     traces. If what is found rests on one of those, the search starts again and counts further (runs.go).
//
// The one cut-off is on the rounds of a `parallel each` that has no `max` (crowd.go).
//
// Outline is a second engine, for what these leave too large: a long deadline, or a large bound, count or budget.
package search

import (
	"context"
	"fmt"

	"archlang/engine"
	"archlang/lang/model"
)

// DefaultStates is the most states that are searched for one test. docs/limits.md states it for users.
const DefaultStates = 2_000_000

// CheckMemory is called now and then. An error ends the search.
var CheckMemory = func() error { return nil }

// Engine implements engine.Engine. The zero Engine is the usual one.
type Engine struct {
	// MostStates replaces DefaultStates.
	MostStates int
	// These switch a reduction off, to test it or to check an answer that rests on it.
	NoSymmetry, NoMerging, KeepsUnread bool
	// Count, if set, has the number of states that were searched added to it.
	Count *int
}

// Plain returns the engine with every reduction off.
func (e Engine) Plain() Engine {
	e.NoSymmetry, e.NoMerging, e.KeepsUnread = true, true, true
	return e
}

// Explore implements engine.Engine.
func (e Engine) Explore(ctx context.Context, spec *model.Spec, o engine.Options) (engine.Runs, error) {
	r := &runs{setting: e.setting(ctx, spec, o), mostAlike: 1}
	r.limits = r.openLimits()
	r.restart()
	return r, nil
}

// setting is what all the searches for one test share.
type setting struct {
	Engine
	engine.Options
	ctx  context.Context
	spec *model.Spec
	// left is the work that they may still do, in states. The moves that pass no state, and the
	// bytes of long keys, count as so many states too.
	left int
	// isDeep is set where a failure is known, and the smallest is sought with any number of rounds.
	isDeep bool
}

// The shares of a state that a move and a byte of a key count as.
const (
	movesPerState = 16
	bytesPerState = 256
)

func (e Engine) setting(ctx context.Context, spec *model.Spec, o engine.Options) *setting {
	if e.MostStates == 0 {
		e.MostStates = DefaultStates
	}
	return &setting{Engine: e, Options: o, ctx: ctx, spec: spec, left: e.MostStates}
}

// limitTo lowers the work that is left, for answers that only add to a report.
func (s *setting) limitTo(states int) { s.left = min(s.left, states) }

// lend lowers it until the function that is returned is called, for work that may be left undone.
func (s *setting) lend(states int) (restore func()) {
	kept := max(0, s.left-states)
	s.left -= kept
	return func() { s.left = max(0, s.left) + kept }
}

func (s *setting) errTooMany() error {
	return &engine.LimitError{
		Reason: fmt.Sprintf("the search passed the limit of %d states", s.MostStates),
		Hint:   "run fewer at once, write runs that are alike as a `parallel each`, or add `given { faults <= 2 }`",
	}
}
