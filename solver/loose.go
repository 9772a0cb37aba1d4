package solver

import "archlang/tuning"

// Some conditions depend on nearly everything, and would keep all the terms in one group:
// which case of a select comes first, or whether all the steps so far overrun a deadline.
// The planner first takes such a condition as free. That only adds outcomes, so a goal
// that none reaches has no model. An outcome that does reach it counts once a real model
// has been made of it, and if none can be, the planner tries again with the real terms.

// Loosen says that a condition is better taken as free. It changes no answer.
func (b *Builder) Loosen(p Bool) {
	if _, ok := b.standIns[p.ID()]; !ok && !p.IsConst() {
		free := b.Var()
		b.standsFor[free.ID()] = p
		b.facts[free.ID()].traits |= loose
		b.Prefer(p, free)
	}
}

// Prefer says that a term equals another, which is better once conditions are taken as free.
func (b *Builder) Prefer(p, equal Bool) {
	if _, ok := b.standIns[p.ID()]; !ok && !p.IsConst() {
		b.standIns[p.ID()] = equal.NotIf(p.Negated())
		b.facts[p.ID()].traits |= loose
		b.facts[p.ID()].hasStandIn = true
	}
}

// standIn returns what to read in place of a node, if anything.
func (b *Builder) standIn(id ID) (Bool, bool) {
	if !b.has(id, loose) {
		return False, false
	}
	if b.facts[id].comparesSum && (b.has(id, hasDigits) || b.widthOf(id) > tuning.ExactComparison.Value) {
		b.Loosen(Literal(id))
	}
	p, ok := b.standIns[id]
	return p, ok
}

// loosened puts the stand-ins in a goal and its objectives.
func (b *Builder) loosened(goal Bool, objectives []Objective) (Bool, []Objective) {
	r := b.rewriter(nil)
	r.keep = func(id ID) bool { return !b.has(id, loose) }
	r.replace = b.standIn
	goal, objectives = r.boolean(goal), r.objectives(objectives)
	r.keepFamilies(true)
	return goal, objectives
}

// meanings sorts the literals of an outcome into the real ones, and the conditions that the others stand for.
func (b *Builder) meanings(literals []Bool) (variables, conditions []Bool) {
	for _, p := range literals {
		if condition, ok := b.standsFor[p.ID()]; ok {
			conditions = append(conditions, condition.NotIf(p.Negated()))
		} else {
			variables = append(variables, p)
		}
	}
	return variables, conditions
}
