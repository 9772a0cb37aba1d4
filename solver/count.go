package solver

import (
	"errors"
	"slices"

	"archlang/tuning"
)

// A SAT solver cannot count: it tries the subsets of a sum. But to break a count, a budget or a `paired` check is to
// make one sum large while `given` bounds others, and the best that a block can do follows from the best that its
// parts can. That is worked out on the terms alone, so it needs no second reading of the language.
//
//  1. A goal is split into cases, each some conditions and up to eight sums with limits (cases.go).
//  2. The terms are taken apart until they share no variable (plan.go). That gives a circuit of choices and sums,
//     whose outcomes are the runs. shape.go, family.go, loose.go and lemma.go keep it small.
//  3. Lagrangian relaxation settles most goals in a few passes over the circuit (lagrange.go).
//  4. Otherwise each gate gets the Pareto front of its outcomes (pareto.go, bound.go).
//
// Every step is exact. Past an allowance of work, the goal goes to a back end.

const (
	// baseAllowance is the work that planning may take for the smallest goal.
	baseAllowance = 100_000
	// A back end is seldom any good at what Pareto fronts find hard, so they get some seconds' worth.
	frontsAllowance = 200_000_000
)

func allowanceFor(size int, how effort) int {
	perNode := int(how)
	if tuning.SmallGoals.IsOn() { // a small goal that is tangled is easy for a back end
		perNode = min(perNode, size/tuning.SmallGoals.Value)
	}
	return baseAllowance + perNode*size
}

// unrealError says that no model could be made of an outcome, so that it rests on a stand-in.
type unrealError struct{ outcome *Model }

func (unrealError) Error() string { return "the best outcome is no model" }

func isUnreal(err error) bool { return errors.As(err, &unrealError{}) }

// counting runs work with the circuits of a goal, and reports whether the terms allow that.
// The goal must imply the fixed literals.
func (s *Session) counting(goal Bool, fixed []Bool, wanted wishes, how effort, work func(*counter)) bool {
	if s.isPlain || how == withoutCounting {
		return false
	}
	if s.planner == nil {
		s.planner = s.newPlanner()
	}
	attempt := func(goal Bool, objectives []Objective) error {
		return Guard(func() error {
			goal, objectives = s.substitute(fixed, goal, objectives)
			c := &counter{planner: s.planner, wishes: wishes{objectives, wanted.toBeat}}
			c.begin(allowanceFor(s.sizeOf(goal, objectives), how))
			c.split(problem{}, []Bool{goal}, nil)
			c.allowance = frontsAllowance
			work(c)
			return nil
		})
	}
	err := s.loosestFirst(goal, wanted.objectives, attempt)
	if err != nil && !errors.Is(err, errTangled) && !isUnreal(err) {
		Abandon(err)
	}
	return err == nil
}

// loosestFirst makes attempts at a goal, each with terms nearer to the real ones, until the outcome of one is real.
func (s *Session) loosestFirst(goal Bool, objectives []Objective, attempt func(Bool, []Objective) error) error {
	looseGoal, looseObjectives := s.loosened(goal, objectives)
	s.planner.isExact = false
	err := attempt(looseGoal, looseObjectives)
	for range tuning.Lemmas.Value {
		unreal, ok := errors.AsType[unrealError](err)
		if !ok {
			return err
		}
		if !s.planner.keepPassedCaps(unreal.outcome) {
			missed := s.missedLemma(goal, objectives, unreal.outcome)
			if missed == True {
				break
			}
			looseGoal = s.And(looseGoal, missed)
		}
		err = attempt(looseGoal, looseObjectives)
	}
	if isUnreal(err) && (looseGoal != goal || !slices.Equal(looseObjectives, objectives)) {
		s.planner.isExact = true
		err = attempt(goal, objectives)
	}
	return err
}

// sizeOf counts the nodes of a goal and its objectives.
func (b *Builder) sizeOf(goal Bool, objectives []Objective) int {
	roots := []ID{goal.ID()}
	for _, o := range objectives {
		roots = append(roots, o.Sum.node)
	}
	return b.coneSize(roots...)
}

// substitute gives some variables their values.
func (b *Builder) substitute(fixed []Bool, goal Bool, objectives []Objective) (Bool, []Objective) {
	if len(fixed) == 0 {
		return goal, objectives
	}
	r := b.rewriter(nil)
	for _, p := range fixed {
		r.assume(p)
	}
	goal, objectives = r.boolean(goal), r.objectives(objectives)
	r.keepFamilies(false)
	return goal, objectives
}

// modelOf makes of an outcome's literals a model that is all that the outcome promises.
func (s *Session) modelOf(literals, fixed []Bool, isAsPromised func(*Model) bool) *Model {
	m := s.model(literals, fixed)
	if isAsPromised(m) {
		return m
	}
	if len(s.standsFor) > 0 {
		variables, conditions := s.meanings(append(literals, fixed...))
		// Many a stand-in has a value that nothing depends on, and that cannot be had.
		unmet := slices.DeleteFunc(slices.Clone(conditions), m.Holds)
		if guessed := s.guessEach(variables, unmet); isAsPromised(guessed) {
			return guessed
		}
		actual := s.search(s.And(s.All(variables), s.All(conditions)), withoutCounting)
		if actual != nil && isAsPromised(actual) {
			return actual
		}
	}
	Abandon(unrealError{m})
	return nil
}

// solveByCounting returns a model of the goal or nil, and whether that is certain.
func (s *Session) solveByCounting(goal Bool, fixed []Bool, how effort) (m *Model, ok bool) {
	ok = s.counting(goal, fixed, wishes{}, how, func(c *counter) {
		if literals, found := c.any(); found {
			m = s.modelOf(literals, fixed, func(m *Model) bool { return m.Holds(goal) })
		}
	})
	return m, ok
}

// optimizeByCounting is Optimize, and reports whether it has finished.
func (s *Session) optimizeByCounting(goal Bool, fixed []Bool, best **Model, objectives []Objective) bool {
	return s.counting(goal, fixed, wishes{objectives, (*best).score(objectives[0])}, withCounting(), func(c *counter) {
		scores := make([]int64, len(objectives))
		for i, o := range objectives {
			known := (*best).score(o)
			var literals []Bool
			if literals, scores[i] = c.improve(i, known); scores[i] == known {
				continue
			}
			*best = s.modelOf(literals, fixed, func(m *Model) bool {
				for j, earlier := range objectives[:i+1] {
					if m.score(earlier) < scores[j] {
						return false
					}
				}
				return m.Holds(goal)
			})
		}
	})
}
