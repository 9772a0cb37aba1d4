package search

import (
	"slices"

	"archlang/lang/interp"
	"archlang/lang/model"
)

// Two events that match the same ref of a check, and no other, move its monitor alike in either order. So the moment
// of an event matters only if one that matches another ref can come beside it: in another branch, or as a landing.

// racingSteps returns the steps whose events are so.
func racingSteps(p *model.Process, checks []*model.Check) (racing []*model.Step) {
	shape := forksOf(p)
	for _, c := range checks {
		refs := interp.RefsOf(c)
		for i := 0; i < len(refs) && c.DependsOnOrder(); i++ {
			others := slices.Concat(refs[:i], refs[i+1:])
			landsLate := slices.ContainsFunc(others, matchesLanding)
			for _, s := range refs[i].Places {
				isBeside := func(other *model.Ref) bool { return shape.hasPlaceBeside(other, s) }
				if landsLate || slices.ContainsFunc(others, isBeside) {
					racing = append(racing, s)
				}
			}
		}
	}
	return racing
}

func matchesLanding(ref *model.Ref) bool {
	return slices.ContainsFunc(ref.Places, func(call *model.Step) bool {
		return ref.Matches(model.Event{Step: call, Result: model.Landed, Applied: true})
	})
}

// forks is what tells which steps of a process can run side by side.
type forks struct {
	all, sagas []*model.Step
	// isUndo marks, by index, the steps of compensations.
	isUndo []bool
}

func forksOf(p *model.Process) forks {
	f := forks{isUndo: make([]bool, len(p.Steps))}
	for _, s := range p.Steps {
		if s.IsFork() {
			f.all = append(f.all, s)
		}
		if s.Kind == model.Saga {
			f.sagas = append(f.sagas, s)
		}
		if s.Unwind != nil {
			for _, undo := range s.Unwind.Held(p.Steps) {
				f.isUndo[undo.Index] = true
			}
		}
	}
	return f
}

func (f forks) hasPlaceBeside(ref *model.Ref, s *model.Step) bool {
	for _, fork := range f.all {
		isBeside := func(other *model.Step) bool {
			// With no saga in the fork, its compensations run only once it has ended.
			isLater := f.isUndo[s.Index] != f.isUndo[other.Index] && !fork.HoldsAny(f.sagas)
			return !isLater && (fork.SideBySide || armOf(fork, s) != armOf(fork, other))
		}
		if fork.Holds(s) && slices.ContainsFunc(fork.Held(ref.Places), isBeside) {
			return true
		}
	}
	return false
}

// armOf returns the index of the arm that holds a step.
func armOf(fork, s *model.Step) int {
	return slices.IndexFunc(fork.Arms, func(arm model.Arm) bool {
		holds := func(own *model.Step) bool { return own.Holds(s) || own.Unwind != nil && own.Unwind.Holds(s) }
		return slices.ContainsFunc(arm.Steps, holds)
	})
}
