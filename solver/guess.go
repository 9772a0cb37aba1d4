package solver

import (
	"slices"
	"sort"

	"archlang/tuning"
)

// These are the guesses that a goal gets before any work that could rule it out. Most use the pass of greedy.go.

// guessModel returns a model of a goal and of some literals, or nil.
func (b *Builder) guessModel(fixed []Bool, goal Bool) *Model {
	// All variables false is the run with no faults, which is often what is asked for.
	faultless := b.model(fixed)
	if faultless.Holds(goal) {
		return faultless
	}
	if m := b.model(b.guess(goal), fixed); m.Holds(goal) {
		return m
	}
	if m := b.guessLateFault(faultless, fixed, goal); m != nil {
		return m
	}
	// To meet a conjunct that holds anyway, a guess may give up what another needs.
	if unmet := b.unmet(goal, faultless); unmet != goal {
		return b.model(b.guess(unmet), fixed).ifHolds(goal)
	}
	return nil
}

// guessLateFault sets just one of the last variables that a model looked at. That is a
// run which gets as far as it can and then fails, and so does much of what is asked for.
func (b *Builder) guessLateFault(tried *Model, fixed []Bool, goal Bool) *Model {
	for _, variable := range tried.lastVariablesRead(tuning.LateFaults.Value) {
		if m := b.model([]Bool{variable}, fixed); m.Holds(goal) {
			return m
		}
	}
	return nil
}

// guessMany returns a model of the base with many of the terms, earlier ones for choice, or nil.
func (b *Builder) guessMany(base Bool, terms []Bool) *Model {
	// To meet a conjunct that holds anyway, a guess may give up what many of the terms need.
	for _, first := range slices.Compact([]Bool{b.unmet(base, b.model()), base}) {
		m := b.guessAfter(first, base, terms)
		if m.Holds(base) && slices.ContainsFunc(terms, m.Holds) {
			return m
		}
	}
	return nil
}

// guessAfter wants a part of the base, and then each term. It takes back the last of those if they break the base.
func (b *Builder) guessAfter(first, base Bool, terms []Bool) *Model {
	g := b.newGuesser(append(slices.Clip(terms), first)...)
	g.sparesVariables = true
	g.want(first)
	ends := []int{len(g.trail)}
	for _, p := range terms {
		if g.try(p) {
			ends = append(ends, len(g.trail))
		}
	}
	upTo := func(i int) *Model { return b.model(g.variables(ends[i])) }
	if whole := upTo(len(ends) - 1); whole.Holds(base) {
		return whole
	}
	return upTo(sort.Search(len(ends)-1, func(i int) bool { return !upTo(i + 1).Holds(base) }))
}

// guessEach returns a model of some literals, and of as many of the terms as a greedy pass can add.
func (b *Builder) guessEach(literals, terms []Bool) *Model {
	g := b.newGuesser(slices.Concat(literals, terms)...)
	for _, p := range slices.Concat(literals, terms) {
		g.try(p)
	}
	return b.model(g.variables(len(g.trail)), literals)
}

// unmet returns the conjuncts of a goal that are false in a model, and those that are just a variable's value.
func (b *Builder) unmet(goal Bool, m *Model) Bool {
	if x, y, ok := b.conjuncts(goal); ok && !goal.Negated() {
		return b.And(b.unmet(x, m), b.unmet(y, m))
	}
	if m.Holds(goal) && b.nodes[goal.ID()].Op != OpVar {
		return True
	}
	return goal
}
