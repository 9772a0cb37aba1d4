package solver

// Conditions that are taken as free lose what they said together: that no step ends after a
// deadline is also that all the steps fit before it. The first is a comparison at every step,
// but the second is one limit, which counting can keep. So it is put back where it is missed.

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
func (s *Session) missedLemma(goal Bool, objectives []Objective, outcome *Model) Bool {
	variables := s.supportOf(goal.ID())
	for _, o := range objectives {
		variables = variables.union(s.supportOf(o.Sum.node))
	}
	missed, takesAxis := True, false
	for _, l := range s.lemmas {
		isLocal := s.isShort(l.about)
		if !s.supportOf(l.about).meets(variables) || takesAxis && !isLocal {
			continue
		}
		limit := l.build()
		loosened, _ := s.loosened(limit, nil)
		if !outcome.Holds(loosened) {
			s.checked(limit.Not(), nil) // an answer will rest on it, so an observer gets to check it
			if isLocal {
				loosened = s.spread(loosened)
			}
			missed, takesAxis = s.And(missed, loosened), takesAxis || !isLocal
		}
	}
	return missed
}
