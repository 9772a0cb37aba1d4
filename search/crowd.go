package search

import (
	"slices"

	"archlang/lang/interp"
	"archlang/lang/model"
)

// A crowd is a `parallel each` with no `max`. Its states never repeat, so it needs a cut-off.
//
// If its rounds set nothing that another can see, then a trace with one round left out is a trace, unless
// that round decides something at a join: how the fork or its cleanups end, how long they take, a flag,
// or where a pin stands. Beside those, a trace need keep only the rounds whose events a check counts on.

// widest returns how many rounds of a `parallel each` are searched.
func (g *graph) widest(fork *model.Step) int {
	if g.isOutline() {
		return outlinedRounds(g.spec, fork)
	}
	if fork.Max > 0 {
		return fork.Max
	}
	if !slices.Contains(g.crowds, fork) {
		g.crowds = append(g.crowds, fork)
	}
	if enough, ok := g.enoughRounds(fork); ok && (g.spec.LoopsEnd || g.isDeep) {
		return enough
	}
	return g.spec.Rounds(fork, g.Unroll)
}

// outlinedRounds returns how many rounds an outline gives a fork, or 0 if no number is enough. It does without the
// rounds that only decide when a deadline comes, since it lets that strike at any time.
func outlinedRounds(spec *model.Spec, fork *model.Step) int {
	isLong := longDeadlines(spec.Process)
	isHeeded := func(try *model.Step) bool { return try.HasDeadline && try.BodyHolds(fork) && !isLong(try) }
	times := int(bit(slices.ContainsFunc(spec.Then, isBudget))) // a budget's clock, or the cleanups that count for it
	if slices.ContainsFunc(spec.Process.Steps[:fork.Index], isHeeded) {
		times = timesAtJoin
	}
	enough, ok := enoughRounds(spec, fork, times)
	if !ok || fork.Max > 0 && fork.Max < enough {
		return fork.Max
	}
	return enough
}

// isTooNarrow reports whether more rounds of a crowd than are searched could show something else.
func (g *graph) isTooNarrow(fork *model.Step) bool {
	_, ok := g.enoughRounds(fork)
	return !ok || !g.spec.LoopsEnd && !g.isDeep
}

// timesAtJoin counts those that a join takes from one round each: the least, the most, and the most in cleanups.
const timesAtJoin = 3

func (g *graph) enoughRounds(fork *model.Step) (rounds int, ok bool) {
	isTimed := fork.IsUnderDeadline() || slices.ContainsFunc(g.spec.Then, isBudget)
	return enoughRounds(g.spec, fork, timesAtJoin*int(bit(isTimed)))
}

// enoughRounds returns a number of rounds that shows all that more would, if the argument above holds.
func enoughRounds(spec *model.Spec, fork *model.Step, times int) (rounds int, ok bool) {
	inside := slices.DeleteFunc(slices.Clone(spec.Process.Steps), func(s *model.Step) bool { return !fork.Holds(s) })
	isPaired := func(c *model.Check) bool { return c.Paired && slices.ContainsFunc(c.Ref.Places, fork.Holds) }
	isSeenOutside := func(s *model.Step) bool { return setsOutside(spec.Process, s, fork) }
	addsUpTime := fork.Concurrency > 0 && slices.ContainsFunc(spec.Then, isBudget)
	if addsUpTime || slices.ContainsFunc(spec.Then, isPaired) || slices.ContainsFunc(inside, isSeenOutside) {
		return 0, false
	}
	witnesses := 1 // of an outcome, or of a value of a pin
	for _, c := range spec.Then {
		witnesses = max(witnesses, witnessesOf(c, fork))
	}
	for _, c := range spec.Given {
		witnesses += witnessesOf(c, fork)
	}
	return witnesses + decidingRounds(spec, fork, inside, times), true
}

func isBudget(c *model.Check) bool { return c.Kind == model.TimeCheck }

// setsOutside reports whether a step sets a variable, or uses a key, that all the rounds of a fork share.
func setsOutside(p *model.Process, s, fork *model.Step) bool {
	isOutside := func(v *model.Variable) bool { return v.Step == nil || !fork.Holds(v.Step) }
	hasKey := func(owner *model.Step) bool { return owner.Holds(fork) && slices.Contains(owner.Locals, s.Flag) }
	return s.Kind == model.Assign && isOutside(s.Variable) ||
		s.Does != nil && slices.ContainsFunc(s.Does.Writes, isOutside) ||
		s.Kind == model.Call && s.Flag != nil && slices.ContainsFunc(p.Steps, hasKey)
}

// witnessesOf returns how many rounds a trace must keep for a check to stay as true, or as false, as it is.
func witnessesOf(c *model.Check, fork *model.Step) int {
	matches := func(ref *model.Ref) bool { return slices.ContainsFunc(ref.Places, fork.Holds) }
	switch {
	case c.Kind == model.FaultsCheck, c.Kind == model.CountCheck && matches(c.Ref):
		return int(c.N) + 1
	case c.Kind == model.ChainCheck, c.Kind == model.CountCheck:
		return 0 // a trace that lacks a chain lacks it with fewer steps too
	}
	return len(interp.RefsOf(c))
}

// decidingRounds returns how many rounds can decide something at the joins of a fork and of its cleanups.
func decidingRounds(spec *model.Spec, fork *model.Step, inside []*model.Step, times int) int {
	has := func(test func(*model.Step) bool) int { return int(bit(slices.ContainsFunc(inside, test))) }
	joins := 1 + has(func(s *model.Step) bool { return s != fork && s.Unwind != nil })
	joins += has(func(s *model.Step) bool { return s.Kind == model.Saga || s.Kind == model.Try && s.Finally() != nil })
	atEach := 1 + times // its ending, too
	for _, f := range spec.Process.Flags {
		isKey := len(f.Readers) > 0 && f.Readers[0].Kind == model.Call
		atEach += int(bit(!isKey && slices.ContainsFunc(f.Writers, fork.Holds)))
	}
	rounds := joins*atEach + fork.Tolerates + int(bit(fork.UntilFailure)) // the failure, beside the stop
	for _, pin := range spec.Pins {
		if slices.ContainsFunc(pin.Places, fork.Holds) {
			rounds += len(pin.Values) - 1
		}
	}
	return rounds
}
