package interp

import (
	"math"
	"slices"

	"archlang/lang/model"
)

// AsItGoes puts a choice off, as the Rounds of an answer to an `each` or to a select of any
// cases: the run then asks before each round or case whether there is one more. So the state need
// not hold what is to come.
const AsItGoes = -1

// Endless is the number of rounds of a loop that is never given up.
const Endless = math.MaxInt32

// rounds returns how many rounds of a loop, or attempts of a retry, are run at most.
func (m *Machine) rounds(loop *model.Step) int {
	switch {
	case m.Rounds != nil:
		return m.Rounds(loop)
	case loop.Max > 0:
		return loop.Max
	case m.Unroll == 0:
		return Endless
	}
	return m.spec.Rounds(loop, m.Unroll)
}

func (r *mover) exhaust(loop *model.Step) {
	r.exhausted, r.state.isExhausted = append(r.exhausted, loop), true
	r.leave(exit{how: exhausted})
}

// comeRound notes that a loop without a bound has come back to its head, and goes on from there.
// A round with no point at which the thread rests is given one, so that every move ends.
func (r *mover) comeRound(loop *model.Step) {
	if loop.Kind != model.Retry && r.t.top.planned <= 0 && r.isUncounted(loop, loop.Max) {
		r.rest(atBound, loop)
		return
	}
	if loop.Max > 0 || r.t.top.planned > 0 {
		r.beginRound()
		return
	}
	if r.t.looped {
		r.rest(spinning, loop)
		return
	}
	r.t.looped = true
	r.beginRound()
}

func (r *mover) each(entry Entry) {
	s, planned := entry.Step, entry.Answer.Rounds
	entry.Answer.Rounds = max(0, planned)
	r.record(entry)
	// A number that a pin or a person gives runs in full.
	isCutOff := entry.Open && !r.Free && planned > r.rounds(s)
	if s.SideBySide && !isCutOff {
		r.fork(inFork, s, planned, func(round int) {
			if s.Concurrency > 0 && r.t.time.outer != nil { // it may have waited for its turn
				r.t.time.advance(Reading{}, Reading{}, true)
			}
			r.expectNotice(s, round)
			r.push(frame{kind: inEach, step: s})
			r.enterRound(round)
			r.body(s.Body())
		})
		return
	}
	f := frame{kind: inEach, step: s, planned: planned, answered: r.t.last}
	if isCutOff && !s.SideBySide {
		f.planned, f.end = r.rounds(s), exit{how: exhausted}
	}
	r.push(f)
	if s.SideBySide {
		r.exhaust(s)
		return
	}
	r.beginRound()
}

// beginRound goes on from the head of the innermost loop or retry.
func (r *mover) beginRound() {
	f := r.top()
	s := f.step
	f.start = r.startRound()
	if r.Terse && s.Max == 0 && (s.Kind != model.Each || f.planned == AsItGoes) {
		r.record(Entry{Kind: AtHead, Step: s, Answer: model.Answer{Rounds: f.n}})
	}
	switch {
	case s.Kind == model.Retry:
		r.body(s.Body())
	case s.Kind == model.Each && f.n == f.planned && f.end.how == exhausted:
		r.exhaust(s)
	case s.Kind == model.Each && f.n == f.planned:
		r.leave(exit{})
	case s.Max > 0 && f.n == s.Max && !r.isUncounted(s, s.Max):
		r.endAtMax(s)
	case s.Kind == model.Each && f.planned == AsItGoes:
		r.rest(goingOn, s)
	case s.Kind == model.Each:
		r.runRound()
	case s.Kind == model.While:
		r.approach(s)
	default:
		r.runRound()
	}
}

func (r *mover) endAtMax(loop *model.Step) {
	if loop.Kind != model.Each {
		r.record(Entry{Kind: Capped, Step: loop})
	}
	r.leave(exit{})
}

// runRound runs the body of the innermost loop once.
func (r *mover) runRound() {
	f := r.t.top
	isPlanned := f.kind == inEach && f.planned != AsItGoes
	if !isPlanned && f.n >= r.rounds(f.step) {
		r.exhaust(f.step)
		return
	}
	r.enterRound(f.n + f.copied)
	r.body(f.step.Body())
}

func (r *mover) enterRound(index int) {
	if !r.Terse {
		r.t.Round = &Round{r.t.Round, index}
	}
}

// endRound goes on from the end of a round. A `continue` of the loop is a normal end.
func (r *mover) endRound(end exit) {
	f := r.top()
	s := f.step
	if !r.Terse {
		r.t.Round = r.t.Round.Parent
	}
	if end.how == failed && !s.SideBySide && f.dropped < s.Tolerates {
		f.dropped, end = f.dropped+1, exit{}
		r.record(Entry{Kind: Dropped, Step: s})
	}
	switch {
	case end.isJump(model.Break, s):
		r.leave(exit{})
	case end.how != normally && !end.isJump(model.Continue, s):
		r.leave(end)
	case s.SideBySide:
		r.leave(exit{})
	default:
		copies := r.repeat(f)
		if s.Kind == model.Each && copies > 0 {
			r.Entries[f.answered].Answer.Rounds += copies
		}
		f.n++
		r.comeRound(s)
	}
}

func (r *mover) retry(s *model.Step) {
	r.push(frame{kind: inAttempt, step: s, counts: make([]int, len(s.Clauses))})
	r.beginRound()
}

func (r *mover) endAttempt(end exit) {
	r.notePass(end)
	s := r.t.top.step
	taker := s.ClauseFor(end.cause)
	if end.how != failed || taker < 0 {
		r.leave(end)
		return
	}
	f, clause := r.top(), s.Clauses[taker]
	f.counts = slices.Clone(f.counts)
	f.counts[taker]++
	f.end = end
	r.t.length = 0
	if clause.Wait != nil {
		r.t.length = r.backoff(clause, f.counts[taker])
	}
	if r.isUncounted(s, clause.Max) {
		r.rest(atBound, s)
		return
	}
	r.afterFailure(f.counts[taker] == clause.Max)
}

// afterFailure goes on from the failure that the innermost retry has taken.
func (r *mover) afterFailure(givesUp bool) {
	f := r.top()
	if givesUp {
		r.took(f.step, model.GivesUp, f.end.cause)
		r.leave(f.end)
		return
	}
	f.kind = inBackoff
	if wait := f.step.Clauses[f.step.ClauseFor(f.end.cause)].Wait; wait != nil {
		r.awaitTime(wait, r.t.length)
	}
}

func (r *mover) endBackoff(wait exit) {
	if wait.how != normally {
		r.leave(wait)
		return
	}
	f := r.top()
	r.repeat(f)
	f.n++
	if f.n >= r.rounds(f.step) {
		r.exhaust(f.step)
		return
	}
	r.took(f.step, model.Retried, f.end.cause).Answer.Rounds = f.n + f.copied + 1
	f.kind, f.end = inAttempt, exit{}
	r.comeRound(f.step)
}

type backoffKey struct {
	clause   *model.Clause
	failures int
}

// backoff is Clause.Backoff, which is too slow to work out in every state.
func (m *Machine) backoff(clause *model.Clause, failures int) model.Duration {
	key := backoffKey{clause, failures}
	length, isKnown := m.backoffs[key]
	if !isKnown {
		if m.backoffs == nil {
			m.backoffs = map[backoffKey]model.Duration{}
		}
		length = clause.Backoff(failures)
		m.backoffs[key] = length
	}
	return length
}
