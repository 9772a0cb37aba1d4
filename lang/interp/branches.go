package interp

import (
	"slices"

	"archlang/lang/model"
)

// One who follows a recorded run ties what it sees to branches, which this file tells apart.

// Path returns the index of each branch on the way to the turn's. It must not be changed.
func (t Turn) Path() []int { return t.thread.path }

// IsTwinOf reports whether two turns are those of rounds of one fork that stand just alike. It
// holds only once Keys has named their state.
func (t Turn) IsTwinOf(other Turn) bool {
	a, b := t.thread, other.thread
	if a.id == 0 || a.id != b.id || len(a.path) != len(b.path) || t.IsLanding() || other.IsLanding() {
		return false
	}
	return slices.Equal(a.path[:len(a.path)-1], b.path[:len(b.path)-1])
}

// PathOf returns the path of the branch that runs a try, a fork or a `do` which the turn is inside.
func (m *Machine) PathOf(s *State, turn Turn, around *model.Step) (path []int, isInside bool) {
	if t := m.runnerOf(s, turn, around); t != nil {
		return t.path, true
	}
	return nil, false
}

// HasFailedBranch reports whether a branch has failed, of a fork which the turn is inside.
func (m *Machine) HasFailedBranch(s *State, turn Turn, fork *model.Step) bool {
	t := m.runnerOf(s, turn, fork)
	return t != nil && t.firstFailure() != nil
}

// HasEndedWell reports whether the branch of a turn has ended normally by a later state, in which its fork goes on.
func (m *Machine) HasEndedWell(s *State, turn Turn) bool {
	t := m.lineTo(s, turn.thread)[len(turn.Path())]
	return t.at == ended && t.end.how == normally
}

func (m *Machine) runnerOf(s *State, turn Turn, step *model.Step) *thread {
	for _, t := range m.lineTo(s, turn.thread) {
		for f := t.top; f != nil; f = f.below {
			if f.step == step {
				return t
			}
		}
	}
	return nil
}

// IgnoreOrder makes the rounds of every `parallel each` interchangeable, even where that loses runs.
func (k *Keys) IgnoreOrder() {
	for _, s := range k.machine.spec.Process.Steps {
		k.isSymmetric[s.Index] = s.SideBySide
	}
}

// AppendBranch appends what tells a branch from others, of a state that has been given its key.
// Rounds that are interchangeable are told apart only by how they stand.
func (k *Keys) AppendBranch(key []byte, s *State, path []int) []byte {
	key = appendInt(key, len(path))
	t := s.root
	for _, i := range path {
		if i >= len(t.children) { // its fork has ended
			break
		}
		key = appendInt(key, choose(k.isSymmetric[t.step.Index], t.children[i].id, i))
		t = t.children[i]
	}
	return appendInt(key, -1)
}
