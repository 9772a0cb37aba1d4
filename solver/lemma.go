package solver

// Conditions that are taken as free lose what they said together: that no step ends after a
// deadline is also that all the steps fit before it. The first is a comparison at every step,
// but the second is one limit, which the tables can keep. So it is put back where it is missed.

// lemma is a term that holds whatever the variables are. Few are needed, so it is built on demand.
type lemma struct {
	// about has some of its variables, and none of a goal that it has nothing to do with.
	about ID
	build func() Bool
}

// Lemma declares a limit that always holds, and that follows from comparisons of parts of a sum.
// It changes no answer.
func (b *Builder) Lemma(sum Int, build func() Bool) {
	b.lemmas = append(b.lemmas, lemma{sum.node, build})
}

// missedLemma returns, loosened, a lemma that an outcome of a goal's loosened terms breaks, or True.
func (b *Builder) missedLemma(goal Bool, objectives []Objective, outcome *Model) Bool {
	variables := b.supportOf(goal.ID())
	for _, o := range objectives {
		variables = variables.union(b.supportOf(o.Sum.node))
	}
	for _, l := range b.lemmas {
		if !b.supportOf(l.about).meets(variables) {
			continue
		}
		limit, _ := b.loosened(l.build(), nil)
		if !outcome.Holds(limit) {
			return limit
		}
	}
	return True
}
