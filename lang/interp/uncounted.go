package interp

import "archlang/lang/model"

// A loop with a large `max`, or a retry with many attempts, is in a new state after every round. A machine can leave
// that count out of its keys (Options.MostCounted). The end of a round is then a point of its own, at which the bound
// strikes or does not. With the timing AnyTime it may do either, so no run is lost.

// FewRounds is a bound up to which rounds are always worth counting.
const FewRounds = 4

// isLong reports whether a step is a loop whose late calls are counted only up to a few.
func (o Options) isLong(s *model.Step) bool {
	return s.IsUnbounded() || o.MostCounted != nil && s.Max > FewRounds
}

// isUncounted reports whether keys leave out the count towards a bound of a loop, or of one clause of a retry.
func (m *Machine) isUncounted(loop *model.Step, bound int) bool {
	return m.MostCounted != nil && bound > m.MostCounted(loop)
}

// towardsBound returns how far a loop has got, whose round has just ended.
func (f *frame) towardsBound() (count, bound int) {
	if f.step.Kind != model.Retry {
		return f.n, f.step.Max
	}
	taker := f.step.ClauseFor(f.end.cause)
	return f.counts[taker], f.step.Clauses[taker].Max
}

func (m *Machine) movesAtBound(moves []Move, turn Turn) []Move {
	count, bound := turn.thread.top.towardsBound()
	if count < bound || m.Timing == OnceDue || m.Timing == AnyTime {
		moves = append(moves, Move{Turn: turn})
	}
	if (count >= bound || m.Timing == AnyTime) && bound <= m.withinReach(turn.thread.step) {
		moves = append(moves, Move{Turn: turn, strikes: true})
	}
	return moves
}

// withinReach returns a number of rounds that no trace has more of.
func (m *Machine) withinReach(loop *model.Step) int {
	if loop.Max == 0 {
		return Endless
	}
	if m.reaches == nil {
		m.reaches = make([]int, len(m.spec.Process.Steps))
	}
	if m.reaches[loop.Index] == 0 {
		m.reaches[loop.Index] = m.spec.Rounds(loop, 0)
	}
	return m.reaches[loop.Index]
}

func (r *mover) passBound(loop *model.Step, strikes bool) {
	switch {
	case loop.Kind == model.Retry:
		r.afterFailure(strikes)
	case strikes:
		r.endAtMax(loop)
	default:
		r.beginRound()
	}
}

// Bound returns the bound that strikes in this move, if its rounds are not counted, and else 0.
func (m *Move) Bound() (bound int) {
	if m.strikes {
		_, bound = m.thread.top.towardsBound()
	}
	return bound
}

// Passes returns the loop that goes on in this move, if its rounds are not counted, and else nil.
func (m *Move) Passes() *model.Step {
	if m.IsLanding() || m.thread.at != atBound || m.strikes {
		return nil
	}
	return m.thread.step
}

// eachUncounted calls a function with each count of a thread that keys leave out, up to its bound.
func (m *Machine) eachUncounted(t *thread, visit func(count int)) {
	for f := t.top; f != nil; f = f.below {
		matters := f.kind == inLoop || f.kind == inEach && m.Timing != OnceDue // an `each` can end after any round
		if matters && m.isUncounted(f.step, f.step.Max) {
			visit(min(f.n, f.step.Max))
		}
		for i := 0; f.isInRetry() && i < len(f.counts); i++ {
			if bound := f.step.Clauses[i].Max; m.isUncounted(f.step, bound) {
				visit(min(f.counts[i], bound))
			}
		}
	}
}

func (f *frame) isInRetry() bool { return f.kind == inAttempt || f.kind == inBackoff }
