package solver

import (
	"math/bits"

	"archlang/tuning"
)

// Satisfiable finds which of the terms can hold together with the base, and
// calls found with a model for each. It stops early if found returns false.
func (s *Session) Satisfiable(base Bool, terms []Bool, found func(i int, m *Model) bool) {
	(&checklist{Session: s, base: base, terms: terms, found: found}).workOff()
}

func (c *checklist) workOff() {
	for i, p := range c.terms {
		if p != False {
			c.left = append(c.left, i)
		}
	}
	var richest *Model
	for round, most := 1, 0; len(c.left) > 0; round++ {
		m := c.nextModel(round)
		if m == nil {
			return
		}
		if crossed := c.crossOff(m.ifHolds); crossed > most {
			richest, most = m, crossed
		}
		// A look near a model costs something for each term, so it is taken ever less often.
		isTime := round > 1 && bits.OnesCount(uint(round)) == 1
		if isTime && len(c.left) > round && tuning.Neighbourhood.IsOn() {
			c.crossOff(c.near(richest, c.base).modelOf)
			most = 0
		}
	}
}

// checklist is the work of Satisfiable.
type checklist struct {
	*Session
	base  Bool
	terms []Bool
	found func(i int, m *Model) bool
	// left holds the indexes of the terms that have no model yet, in ascending order.
	left []int
	// wantsLoading is set once the back end has been needed. It then keeps the question,
	// in which each term has a switch that takes it out.
	wantsLoading bool
	loaded       Loaded
	switches     map[int]Bool
	switchedOff  []Bool
}

// crossOff takes off each term that a function gives a model for, and returns how many those are.
func (c *checklist) crossOff(modelOf func(term Bool) *Model) int {
	before, rest := len(c.left), c.left[:0]
	for _, i := range c.left {
		m := modelOf(c.terms[i])
		if m == nil {
			rest = append(rest, i)
			continue
		}
		if !c.found(i, m) {
			rest = nil
			break
		}
		if c.loaded != nil {
			c.switchedOff = append(c.switchedOff, c.switches[i].Not())
		}
	}
	c.left = rest
	return before - len(rest)
}

// ifHolds returns the model if a term holds in it, and else nil.
func (m *Model) ifHolds(p Bool) *Model {
	if m.Holds(p) {
		return m
	}
	return nil
}

// nextModel returns a model of the base and of some term that is left, or nil if there is none.
func (c *checklist) nextModel(round int) *Model {
	wanted := make([]Bool, len(c.left))
	for j, i := range c.left {
		wanted[j] = c.terms[i]
	}
	if round > 1 && len(wanted) > 2 { // a model of the disjunction may hold just one
		if m := c.guessMany(c.base, wanted); m != nil {
			return m
		}
	}
	anyOne := c.Any(wanted)
	goal := c.And(c.base, anyOne)
	if len(c.terms) == 1 || c.has(anyOne.ID(), limited) {
		return c.Solve(goal)
	}
	if loader, ok := c.backend.(Loader); ok && c.wantsLoading && !c.HasDigits(goal) {
		return c.checked(goal, c.askLoaded(loader))
	}
	calls := c.backendCalls
	m := c.solve(goal, withCounting().briefly()) // so many alternatives soon tangle the planner
	c.wantsLoading = c.backendCalls > calls && tuning.Incremental.IsOn()
	return m
}

func (c *checklist) askLoaded(loader Loader) *Model {
	if c.loaded == nil {
		c.switches = map[int]Bool{}
		var switched []Bool
		for _, i := range c.left {
			c.switches[i] = c.Var()
			switched = append(switched, c.And(c.switches[i], c.terms[i]))
		}
		c.loaded = loader.Load(c.Builder, c.And(c.base, c.Any(switched)))
	}
	literals, satisfiable, err := c.loaded(c.ctx, c.switchedOff)
	if err != nil {
		Abandon(err)
	}
	if !satisfiable {
		return nil
	}
	return c.model(literals)
}

// SolveMany returns a model of the base in which many of the terms hold, earlier
// ones for choice, or nil if none of them can.
func (s *Session) SolveMany(base Bool, terms []Bool) *Model {
	if m := s.guessMany(base, terms); m != nil {
		return m
	}
	return s.Solve(s.And(base, s.Any(terms)))
}
