package formulas

import (
	"fmt"
	"slices"

	"archlang/engine"
	"archlang/lang/model"
	"archlang/solver"
)

// Unsettled implements engine.Runs.
func (j *runs) Unsettled(most int) (found []*model.Step, err error) {
	err = j.answer(func() {
		choices, terms := j.unrolled.Unsettled()
		var indexes []int
		j.Satisfiable(solver.True, terms, func(i int, _ *solver.Model) bool {
			indexes = append(indexes, i)
			return len(indexes) < most
		})
		slices.Sort(indexes)
		for _, i := range indexes {
			found = append(found, choices[i])
		}
	})
	return found, err
}

// Find implements engine.Runs.
func (j *runs) Find(q engine.Query) (found []engine.Found, err error) {
	find := func() {
		facts, terms := j.termsOf(q.Facts)
		if q.Among == engine.Roughly {
			found = notPlainlyFalse(facts, terms)
			return
		}
		base := j.scopeOf(q)
		j.Satisfiable(base, terms, func(i int, m *solver.Model) bool {
			f := engine.Found{Fact: facts[i]}
			if q.Show == engine.SmallestTrace {
				f.IsMinimal = j.depth.Shrink(j.And(base, terms[i]), &m)
			}
			if q.Show != engine.NoTrace {
				f.Trace = j.replay(m, brokenBy(q.Facts[f.Fact]))
			}
			found = append(found, f)
			return len(found) != q.Most
		})
	}
	err = j.answer(func() {
		if !q.IsDetail {
			find()
		} else if !j.improve(find) {
			solver.Abandon(solver.ErrSpent)
		}
	})
	return found, err
}

func notPlainlyFalse(facts []int, terms []solver.Bool) []engine.Found {
	found := make([]engine.Found, 0, len(terms))
	for i, term := range terms {
		if term != solver.False {
			found = append(found, engine.Found{Fact: facts[i]})
		}
	}
	return found
}

// brokenBy returns the check that a fact says is false, or nil.
func brokenBy(f engine.Fact) *model.Check {
	if f.Kind == engine.Breaks || f.Kind == engine.Misorders {
		return f.Check
	}
	return nil
}

// scopeOf says where a run is one that a query is about.
func (j *runs) scopeOf(q engine.Query) solver.Bool {
	if q.Among != engine.Traces {
		return solver.True
	}
	if len(q.Ignoring) == 0 {
		return j.unrolled.Traces
	}
	scope := j.unrolled.Ends()
	for _, check := range j.spec.Given {
		if !slices.Contains(q.Ignoring, check) {
			scope = j.And(scope, j.unrolled.Holds(check))
		}
	}
	return scope
}

// termsOf returns facts, by their indexes, and where each holds. It may leave out those that plainly never do.
func (j *runs) termsOf(all []engine.Fact) (facts []int, terms []solver.Bool) {
	facts, terms = make([]int, 0, len(all)), make([]solver.Bool, 0, len(all))
	add := func(fact int, term solver.Bool) { facts, terms = append(facts, fact), append(terms, term) }
	// The encoding gives all the outcomes in one pass, and all the values in another.
	covers, uses := map[int]int{}, map[*model.Value]int{}
	for i, f := range all {
		if f.Kind == engine.Covers {
			covers[f.Outcome] = i
			continue
		}
		if f.Kind == engine.Uses {
			uses[f.Value] = i
			continue
		}
		add(i, j.termOf(f))
	}
	if len(covers) > 0 {
		outcomes, taken := j.unrolled.Outcomes(j.spec.Pinned().Covers)
		addAsked(covers, outcomes, taken, add)
	}
	if len(uses) > 0 {
		values, used := j.unrolled.Uses()
		addAsked(uses, values, used, add)
	}
	return facts, terms
}

func addAsked[K comparable](asked map[K]int, keys []K, terms []solver.Bool, add func(fact int, term solver.Bool)) {
	for i, key := range keys {
		if fact, ok := asked[key]; ok {
			add(fact, terms[i])
		}
	}
}

func (j *runs) termOf(f engine.Fact) solver.Bool {
	e := j.unrolled
	switch f.Kind {
	case engine.Anything:
		return solver.True
	case engine.Holds:
		return e.Holds(f.Check)
	case engine.Breaks:
		return j.breaking(f.Check)
	case engine.Misorders:
		var happens []solver.Bool
		for _, ref := range slices.Concat(f.Check.Links...) {
			happens = append(happens, e.Happens(ref))
		}
		return j.And(j.breaking(f.Check), j.All(happens))
	case engine.Happens:
		return e.Happens(f.Ref)
	case engine.TakesTime:
		most, endless := e.MostTime(f.Clock)
		return j.Or(endless, j.AtLeast(most, 1))
	case engine.Meets:
		return solver.Truth(e.Meets(f.Step))
	case engine.Fails:
		return solver.Truth(e.MayFail(f.Step))
	case engine.Covers, engine.Uses:
		panic("these facts are worked out together")
	default:
		panic(fmt.Sprint("unknown kind of fact: ", f.Kind))
	}
}

// breaking says where a trace breaks a check.
func (j *runs) breaking(check *model.Check) solver.Bool {
	if i := slices.Index(j.unrolled.Checks, check); i >= 0 {
		return j.unrolled.Breaks[i]
	}
	return j.unrolled.Holds(check).Not()
}
