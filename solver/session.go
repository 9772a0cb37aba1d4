package solver

import (
	"context"
	"errors"
	"time"
)

// Backend decides goals. One is used by one goroutine at a time.
type Backend interface {
	// Solve returns the variables that are true in a model of the goal, or false if
	// it has none. If it cannot tell, it returns an error.
	Solve(ctx context.Context, b *Builder, goal Bool) (trueVariables []Bool, satisfiable bool, err error)
	// Close ends any process that the back end has started.
	Close()
}

// Loader is a Backend that can keep a goal, and decide it again and again under other assumptions.
type Loader interface {
	Load(b *Builder, goal Bool) Loaded
}

// Loaded is Backend.Solve for a goal that is kept, with some variables or their negations assumed.
type Loaded func(ctx context.Context, assumed []Bool) (trueVariables []Bool, satisfiable bool, err error)

// Session asks questions about the terms of one builder.
type Session struct {
	*Builder
	backend Backend
	planner *planner
	// Goals come up again, or nearly so. These are the ones that took work to rule out, and the last
	// model that needed the back end.
	impossible map[Bool]bool
	last       *Model
	// backendCalls counts the goals that have reached the back end.
	backendCalls int
	// Observe, if set, is told of each goal and whether it is satisfiable.
	Observe func(goal Bool, satisfiable bool)
}

// NewSession returns a session with a new builder. Use it inside Guard: if the
// back end fails or ctx ends, its methods abandon the work.
func NewSession(ctx context.Context, backend Backend) *Session {
	return &Session{Builder: NewBuilder(ctx), backend: backend, impossible: map[Bool]bool{}}
}

// Within runs work under another deadline and returns its error. The work may
// pass the limit on nodes by a little, so that a result can still be read from a
// builder that earlier work has filled.
func (s *Session) Within(ctx context.Context, work func()) error {
	outer := s.ctx
	defer func() { s.ctx = outer }()
	s.ctx, s.maxNodes = ctx, min(max(MaxNodes, len(s.nodes)+MaxNodes/8), MaxNodes*3/2)
	return Guard(func() error {
		work()
		return nil
	})
}

// ErrWrongModel says that a back end's model does not satisfy its goal.
var ErrWrongModel = errors.New("the solver gave a model that does not satisfy the query")

// Solve returns a model of the goal, or nil if it has none.
func (s *Session) Solve(goal Bool) *Model { return s.solve(goal, fullEffort) }

// SolvePlainly is Solve without tables. It suits a goal whose limits are small and whose terms
// are known to be tangled, on which planning would only spend its allowance.
func (s *Session) SolvePlainly(goal Bool) *Model { return s.solve(goal, noEffort) }

func (s *Session) solve(goal Bool, counting effort) *Model {
	if s.last != nil && s.last.Holds(goal) {
		return s.checked(goal, s.last)
	}
	calls := s.backendCalls
	m := s.search(goal, counting)
	if m != nil && s.backendCalls > calls {
		s.last = m
	}
	return s.checked(goal, m)
}

// checked returns the answer to a goal, once its model has been evaluated.
func (s *Session) checked(goal Bool, m *Model) *Model {
	if m != nil && !m.Holds(goal) {
		Abandon(ErrWrongModel)
	}
	if s.Observe != nil {
		s.Observe(goal, m != nil)
	}
	return m
}

// search tries each way of deciding a goal, cheapest first.
func (s *Session) search(goal Bool, counting effort) *Model {
	red := s.reduce(goal)
	if red.goal == False || s.impossible[red.goal] {
		return nil
	}
	if m := s.guessModel(red.fixed, red.goal); m != nil {
		return m
	}
	m := s.decide(goal, red, counting)
	if m == nil {
		s.impossible[red.goal] = true
	}
	return m
}

// decide is search for a goal that no guess has met.
func (s *Session) decide(goal Bool, red reduction, counting effort) *Model {
	if s.HasDigits(red.goal) {
		if m, ok := s.solveWithoutNumbers(red, counting); ok {
			return m
		}
	}
	// Where there are lemmas, comparisons hide a limit.
	if s.has(red.goal.ID(), limited) || len(s.lemmas) > 0 && s.HasArithmetic(red.goal) {
		if m, ok := s.solveWithLimits(goal, red, counting); ok {
			return m
		}
	}
	s.backendCalls++
	literals, satisfiable, err := s.backend.Solve(s.ctx, s.Builder, s.countSmall(red.goal))
	if err != nil {
		Abandon(err)
	}
	if !satisfiable {
		return nil
	}
	return s.model(literals, red.fixed)
}

// solveWithLimits returns a model of a goal that has limits or nil, and whether that is certain.
func (s *Session) solveWithLimits(goal Bool, red reduction, counting effort) (m *Model, ok bool) {
	if counting == noEffort {
		return nil, false
	}
	m, err := s.solveByCounting(goal, red.fixed, min(counting, briefEffort))
	if err == nil || counting == briefEffort || errors.Is(err, errTooManySums) {
		return m, err == nil
	}
	if m, ok = s.solveInAMoment(red); ok {
		return m, true
	}
	m, err = s.solveByCounting(goal, red.fixed, counting)
	return m, err == nil
}

// solveInAMoment gives the back end a short try, since what tangles the tables is often easy for it.
func (s *Session) solveInAMoment(red reduction) (m *Model, ok bool) {
	// Putting a larger goal into bits could use up the room that the tables still need.
	const moment, largest = 200 * time.Millisecond, MaxNodes / 80
	loader, ok := s.backend.(Loader)
	if !ok || s.HasDigits(red.goal) || s.sizeOf(red.goal, nil) > largest {
		return nil, false
	}
	solve := loader.Load(s.Builder, red.goal)
	ctx, cancel := context.WithTimeout(s.ctx, moment)
	defer cancel()
	literals, satisfiable, err := solve(ctx, nil)
	if satisfiable {
		m = s.model(literals, red.fixed)
	}
	return m, err == nil
}

// HasArithmetic reports whether a term holds a comparison of integers.
func (b *Builder) HasArithmetic(p Bool) bool { return b.has(p.ID(), arithmetic) }
