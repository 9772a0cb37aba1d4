package solver

import (
	"context"
	"errors"

	"archlang/tuning"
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

// Session asks questions about the terms of one builder. A goal goes through these stages until one settles it:
//
//  1. Folding, as the terms are built. A scenario that pins everything ends here.
//  2. Propagation: each conjunct is taken as true inside the others, which narrows intervals (simplify.go).
//  3. Guesses, which can only ever show a goal satisfiable (guess.go).
//  4. Counting, if the goal compares a sum (count.go).
//  5. The back end.
//
// Which of many terms can hold is asked in many.go and near.go, and the best model in optimize.go.
type Session struct {
	*Builder
	backend Backend
	planner *planner
	// backendCalls counts the goals that have reached the back end.
	backendCalls int
	// Observe, if set, is told of each goal and whether it is satisfiable.
	Observe func(goal Bool, satisfiable bool)
}

// NewSession returns a session with a new builder. Use it inside Guard: if the
// back end fails or ctx ends, its methods abandon the work.
func NewSession(ctx context.Context, backend Backend) *Session {
	return &Session{Builder: NewBuilder(ctx), backend: backend}
}

// MakeRoom lets later work pass the limit on nodes by a little, so that a result
// can still be read from a builder that earlier work has filled.
func (b *Builder) MakeRoom() { b.maxNodes = min(max(MaxNodes, len(b.nodes)+MaxNodes/8), MaxNodes*3/2) }

// Within runs work under another deadline, with room to do it, and returns its error.
func (s *Session) Within(ctx context.Context, work func()) error {
	outer := s.ctx
	defer func() { s.ctx = outer }()
	s.ctx = ctx
	s.MakeRoom()
	return Guard(func() error {
		work()
		return nil
	})
}

// Try runs work that may be left undone, and reports whether it was finished within so many ticks,
// the limits on size and the deadline. Any other error abandons the work around it too.
func (s *Session) Try(ticks int, work func()) bool {
	outer := s.lastTick
	defer func() { s.lastTick = outer }()
	s.lastTick = s.work + ticks
	err := s.Within(s.ctx, work)
	_, isLimit := errors.AsType[*LimitError](err)
	if err != nil && !isLimit && !errors.Is(err, context.DeadlineExceeded) {
		Abandon(err)
	}
	return err == nil
}

// EvenIfLate runs work that reads an answer which is certain, even past the deadline.
func (s *Session) EvenIfLate(work func()) {
	if err := s.Within(context.WithoutCancel(s.ctx), work); err != nil {
		Abandon(err)
	}
}

// ErrWrongModel says that a back end's model does not satisfy its goal.
var ErrWrongModel = errors.New("the solver gave a model that does not satisfy the query")

// effort is the work that planning may take for each node of a goal.
type effort int

const withoutCounting effort = 0

func withCounting() effort { return effort(tuning.Counting.Value) }

// briefly lowers an effort for a goal that the planner takes apart at once or not at all, and a back end may find easy.
func (e effort) briefly() effort { return min(e, effort(tuning.BriefCounting.Value)) }

// Solve returns a model of the goal, or nil if it has none.
func (s *Session) Solve(goal Bool) *Model { return s.solve(goal, withCounting()) }

func (s *Session) solve(goal Bool, how effort) *Model { return s.checked(goal, s.search(goal, how)) }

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
func (s *Session) search(goal Bool, how effort) *Model {
	red := s.reduce(goal)
	if red.goal == False {
		return nil
	}
	if m := s.guessModel(red.fixed, red.goal); m != nil {
		return m
	}
	if s.isPlain {
		return s.askBackend(goal, nil)
	}
	switch {
	case s.has(red.goal.ID(), limited):
	case len(s.lemmas) > 0 && s.HasArithmetic(red.goal): // comparisons may hide a limit
		how = how.briefly()
	default:
		how = withoutCounting
	}
	if m, ok := s.solveByCounting(goal, red.fixed, how); ok {
		return m
	}
	return s.askBackend(s.countSmall(red.goal), red.fixed)
}

func (s *Session) askBackend(goal Bool, fixed []Bool) *Model {
	s.backendCalls++
	if s.HasArithmetic(goal) {
		s.turnOutHard()
	}
	literals, satisfiable, err := s.backend.Solve(s.ctx, s.Builder, goal)
	if err != nil {
		Abandon(err)
	}
	if !satisfiable {
		return nil
	}
	return s.model(literals, fixed)
}

// HasArithmetic reports whether a term holds a comparison of integers.
func (b *Builder) HasArithmetic(p Bool) bool { return b.has(p.ID(), arithmetic) }
