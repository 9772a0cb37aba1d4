package interp

import (
	"bytes"
	"encoding/binary"
	"slices"

	"archlang/lang/model"
)

// Reductions are the ways in which states that no test can tell apart get one key.
type Reductions struct {
	// Horizons holds, for each clock, the reading past which all are alike. It is 0 for one that nothing reads.
	Horizons [3]model.Duration
	// Waits tells waits of any length apart, though no clock does.
	Waits bool
	// Symmetry makes the rounds of a `parallel each` interchangeable, where their order decides nothing.
	Symmetry bool
	// Unread forgets the values that are dead (live.go) or stale (stale.go), and how a last fork ends.
	Unread bool
}

// Keys names states. Two with one key have the same futures, as far as a test can tell.
type Keys struct {
	Reductions
	machine *Machine
	live    *liveness
	ids     map[string]int
	causes  map[string]int
	// isSymmetric says, by index, whether the rounds of a fork are interchangeable.
	isSymmetric []bool
	// staleBelow holds, by variable, those that it must be below to be stale. It is nil if none can be.
	staleBelow [][]*model.Variable
	// last is a fork that ends the process, if no check can tell how it ends.
	last *model.Step

	// The rest is scratch space.
	buffer []byte
	calls  [][]byte
	rounds []int
	places []int32
	cells  []int64
}

// Keys returns what names the machine's states. From then on its moves forget what nothing
// can read, and of turns that are interchangeable it lists only one.
func (m *Machine) Keys(reductions Reductions) *Keys {
	k := &Keys{Reductions: reductions, machine: m, live: everythingLive(m.layout), ids: map[string]int{}}
	if k.Unread {
		k.live, k.last = newLiveness(m.layout), unobservedFork(m.spec)
	}
	k.causes = map[string]int{"": 0}
	// A deadline caps every clock by the total time in its cleanups.
	hasDeadline := func(s *model.Step) bool { return s.Kind == model.Try && s.HasDeadline }
	if slices.ContainsFunc(m.spec.Process.Steps, hasDeadline) {
		k.Horizons[model.Total] = slices.Max(k.Horizons[:])
	}
	k.isSymmetric = make([]bool, len(m.spec.Process.Steps))
	for _, s := range m.spec.Process.Steps {
		k.isSymmetric[s.Index] = k.Symmetry && s.SideBySide && !k.orderDecides(s)
	}
	if stale := m.layout.staleBelow(); k.Unread && len(stale) > 0 {
		k.staleBelow = make([][]*model.Variable, len(m.spec.Variables))
		for local, others := range stale {
			k.staleBelow[local.Index] = others
		}
	}
	m.keys = k
	return k
}

// unobservedFork returns the last step of a process, if that is a fork whose branches can end in any way without a
// check knowing.
func unobservedFork(spec *model.Spec) *model.Step {
	body := spec.Process.Body
	isEnding := func(c *model.Check) bool { return c.Kind == model.EndCheck }
	if len(body) == 0 || slices.ContainsFunc(slices.Concat(spec.Given, spec.Then), isEnding) {
		return nil
	}
	last := body[len(body)-1]
	return choose(last.IsFork() && !last.UntilFailure && last.Tolerates == 0, last, nil)
}

// endOf returns how a branch has ended, as far as that matters.
func (k *Keys) endOf(t, fork *thread) exit {
	if fork != nil && fork.step == k.last && fork.top.kind == inFork && t.end.how <= failed {
		return exit{}
	}
	return t.end
}

// orderDecides reports whether it can matter which round of a fork is which: to the values of
// a pin, to the cause with which the fork fails, or to a flag.
func (k *Keys) orderDecides(fork *model.Step) bool {
	l := k.machine.layout
	isRead := k.live.after[fork.Index].union(k.live.always)
	isRaced := func(f *model.Flag) bool {
		writers := slices.DeleteFunc(slices.Clone(f.Writers), func(s *model.Step) bool { return !fork.Holds(s) })
		differs := func(s *model.Step) bool { return s.Setting == model.AnyValue || s.Setting != writers[0].Setting }
		return isRead.has(f.Index) && slices.ContainsFunc(writers, differs)
	}
	return len(l.countedIn(fork)) > 0 || l.causeMatters[fork.Index] ||
		slices.ContainsFunc(l.spec.Process.Flags, isRaced)
}

// isLimited reports whether a loop is given up after some rounds, so that those count.
func (k *Keys) isLimited(loop *model.Step) bool {
	return loop.Max == 0 && k.machine.rounds(loop) < Endless
}

// isTwin reports whether a branch is interchangeable with an earlier one. There are no twins without keys.
func (k *Keys) isTwin(fork *thread, i int) bool {
	id := fork.children[i].id
	if k == nil || id == 0 || !k.isSymmetric[fork.step.Index] {
		return false
	}
	first := 0
	if k.tellsBatches(fork.step) {
		first = i - i%fork.step.Concurrency
	}
	for _, earlier := range slices.Backward(fork.children[first:i]) {
		if earlier.id == id {
			return true
		}
	}
	return false
}

// Append appends the key of a state.
func (k *Keys) Append(key []byte, s *State) []byte {
	key = appendInt(key, choose(s.approximate, 1, 0)+choose(s.unfounded != nil, 2, 0))
	for _, v := range k.machine.layout.globals {
		key = binary.AppendVarint(key, s.globals[v.Index])
	}
	for i, answer := range s.same {
		if answer.isSet {
			key = k.appendCause(appendInt(key, i+1), answer.name)
		}
	}
	key = appendInt(key, 0)
	if s.halt == nil {
		key = appendInt(key, 0)
	} else {
		key = appendStep(key, s.halt.step)
	}
	if s.halt != nil && !k.isBanked() {
		key = k.appendClocks(key, &s.halt.clocks)
	}
	k.nameBranches(s.root)
	return k.appendThread(key, s.root, nil)
}

func appendInt[T ~int | ~int32 | ~int64 | ~uint8](key []byte, n T) []byte {
	if 0 <= n && n < 0x7f {
		return append(key, byte(n))
	}
	return binary.AppendVarint(append(key, 0x7f), int64(n))
}

func appendStep(key []byte, s *model.Step) []byte {
	if s == nil {
		return appendInt(key, 0)
	}
	return appendInt(key, s.Index+1)
}

func (b bits) appendKey(key []byte) []byte {
	key = appendInt(key, len(b))
	for _, word := range b {
		key = binary.AppendUvarint(key, word)
	}
	return key
}

func appendInts(key []byte, list []int) []byte {
	key = appendInt(key, len(list))
	for _, n := range list {
		key = appendInt(key, n)
	}
	return key
}

func (k *Keys) appendCause(key []byte, cause string) []byte {
	if cause == "" {
		return appendInt(key, 0)
	}
	if _, isKnown := k.causes[cause]; !isKnown {
		k.causes[cause] = len(k.causes)
	}
	return appendInt(key, k.causes[cause])
}

// nameBranches gives an id to each thread below one that lacks it. So a move costs only the threads that it changed.
func (k *Keys) nameBranches(fork *thread) {
	for _, t := range fork.children {
		if t.id != 0 {
			continue
		}
		k.nameBranches(t)
		k.buffer = k.appendThread(k.buffer[:0], t, fork)
		t.id = k.intern(k.buffer)
	}
}

// intern returns the number that stands for a part of a key. It is never 0.
func (k *Keys) intern(part []byte) int {
	id := k.ids[string(part)]
	if id == 0 {
		id = len(k.ids) + 1
		k.ids[string(part)] = id
	}
	return id
}

func (k *Keys) appendThread(key []byte, t, fork *thread) []byte {
	key = appendInt(key, t.at)
	if t.time.outer != nil || k.Horizons != [3]model.Duration{} {
		key = k.appendSpan(key, &t.time)
	}
	if t.at == ended {
		key = k.appendExit(key, k.endOf(t, fork), k.causeMattersIn(fork))
		key = t.flags.intersection(t.written).appendKey(key)
	} else {
		key = t.flags.appendKey(k.appendCause(appendStep(key, t.step), t.caught))
		key = appendInt(key, choose(t.looped && !k.isAlwaysStopped(t, fork), 1, 0))
		key = appendEnv(k.appendFrames(key, t.top, &t.time), t.env)
	}
	if t.isAboutToWait() {
		key = appendInt(key, min(t.length, k.horizonAround(t.step, &t.time)))
	}
	if t.at == atBound {
		key = k.appendCause(key, t.top.end.cause)
	}
	if len(t.counters) > 0 {
		key = appendInts(appendInts(key, t.counters), t.began)
	}
	key = k.appendCleanups(k.appendCleanups(t.written.appendKey(key), t.registered), t.due)
	key = appendInt(key, len(t.cells))
	for _, value := range t.cells {
		key = appendInt(key, value)
	}
	return k.appendChildren(k.appendPending(key, t.pending), t)
}

// causeMattersIn reports whether anything can tell the cause with which a branch of a fork ends, or the process if
// that is nil.
func (k *Keys) causeMattersIn(fork *thread) bool {
	if fork != nil {
		return k.machine.layout.causeMatters[fork.step.Index]
	}
	namesCause := func(c *model.Check) bool { return c.Kind == model.EndCheck && !c.End.AnyCause }
	spec := k.machine.spec
	return k.machine.Forgets == nil || // only an outline looks states up that it did not reach itself
		slices.ContainsFunc(spec.Given, namesCause) || slices.ContainsFunc(spec.Then, namesCause)
}

// isAlwaysStopped reports whether a round that has twins rests where it would anyway, had it not just looped.
func (k *Keys) isAlwaysStopped(t, fork *thread) bool {
	hasTwins := fork != nil && k.isSymmetric[fork.step.Index]
	return hasTwins && t.at != unstarted && t.at != spinning && k.machine.layout.isShared(t.step)
}

// appendChildren leaves out, of interchangeable rounds, one that has ended just as another has and left nothing to do.
func (k *Keys) appendChildren(key []byte, fork *thread) []byte {
	if fork.at != forked {
		return key
	}
	isSymmetric := k.isSymmetric[fork.step.Index]
	if isSymmetric && k.tellsBatches(fork.step) {
		return appendBatches(key, fork)
	}
	ids := k.rounds[:0]
	for _, t := range fork.children {
		isSpent := t.at == ended && len(t.registered)+len(t.due)+len(t.pending) == 0
		isPlain := isSpent && k.endOf(t, fork).how == normally && len(t.written) == 0 &&
			t.time.outer == nil && k.Horizons == [3]model.Duration{}
		isCounted := t.end.how == failed && fork.step.Tolerates > 0
		addsNothing := isPlain || isSpent && slices.Contains(ids, t.id)
		if !isSymmetric || isCounted || !addsNothing {
			ids = append(ids, t.id)
		}
	}
	if isSymmetric {
		slices.Sort(ids)
	}
	k.rounds = ids
	return appendInts(key, ids)
}

// horizonAround returns the longest wait of a step that a budget, or a deadline around it, can tell from a longer one.
func (k *Keys) horizonAround(step *model.Step, s *span) model.Duration {
	if k.machine.AsksTimers || k.Waits {
		return Unbounded
	}
	horizon := choose(s.isCharged(step), 0, slices.Max(k.Horizons[:]))
	for ; s != nil; s = s.outer {
		if s.try != nil && !step.Holds(s.try) {
			// Under one that is forgotten, it still matters whether the wait takes any time.
			horizon = max(horizon, choose(s.isForgotten, 1, s.try.After+1))
		}
	}
	return horizon
}

func (k *Keys) appendSpan(key []byte, s *span) []byte {
	var deadline model.Duration
	for outer := s; outer != nil; outer = outer.outer {
		if outer.try != nil && !outer.isForgotten {
			deadline = max(deadline, outer.try.After+1)
		}
	}
	if s.outer != nil {
		key = k.appendSpan(key, s.outer)
	}
	key = appendInt(appendInt(key, min(s.spent.Least, deadline)), min(s.spent.Most, deadline))
	if deadline == 0 && k.isBanked() {
		return key
	}
	return appendInt(k.appendClocks(key, &s.clocks), min(s.inCleanups, k.Horizons[model.Total]))
}

func (k *Keys) appendClocks(key []byte, clocks *Clocks) []byte {
	for clock, horizon := range k.Horizons {
		if horizon > 0 {
			key = appendInt(appendInt(key, min(clocks[clock].Least, horizon)), min(clocks[clock].Most, horizon))
		}
	}
	return key
}

func (k *Keys) appendExit(key []byte, end exit, withCause bool) []byte {
	key = appendStep(appendInt(key, end.how), end.jump)
	key = k.appendCause(key, choose(withCause, end.cause, ""))
	if end.by == nil {
		return appendInt(key, 0)
	}
	return appendInt(key, end.by.Rank+1)
}

func (k *Keys) appendFrames(key []byte, f *frame, time *span) []byte {
	for ; f != nil; f = f.below {
		key = appendStep(appendInt(key, f.kind+1), f.step)
		switch f.kind {
		case inSequence:
			key = appendInt(appendStep(key, f.steps[max(0, f.n)]), min(0, f.n))
		case inSelect:
			key = appendSelect(key, f)
		case inEach, inLoop:
			hasBound := f.step.Max > 0 && !k.machine.isUncounted(f.step, f.step.Max)
			isCounted := hasBound || f.planned > 0 || k.isLimited(f.step)
			key = appendInt(appendInt(appendInt(key, f.planned), choose(isCounted, f.n, 0)), f.dropped)
		case inAttempt, inBackoff:
			key = k.appendRetry(key, f, k.horizonAround(f.step, time))
		case holdingEnd:
			key = k.appendExit(key, f.end, k.machine.layout.causeMatters[f.step.Index])
		case inNotice, inTryBody, inStopper, inHandler, inDue:
			key = k.appendCleanups(k.appendExit(key, f.end, true), f.cleanups)
		case inSagaBody, inRollback:
			key = k.appendCleanups(key, f.cleanups)
		case inDo, inCleanup, inCopies, inCompensation, inFork, inCleanupFork, beforeNotice:
		}
	}
	return appendInt(key, 0)
}

// appendSelect appends the cases that are to come, or else those that have run, in any order.
func appendSelect(key []byte, f *frame) []byte {
	key = appendInt(key, f.planned)
	if f.planned == AsItGoes {
		return appendInts(key, slices.Sorted(slices.Values(f.counts)))
	}
	return appendInts(key, f.counts[f.n:])
}

// appendRetry leaves out a clause's count if that can no longer change anything.
func (k *Keys) appendRetry(key []byte, f *frame, horizon model.Duration) []byte {
	for i, clause := range f.step.Clauses {
		hasBound := clause.Max > 0 && !k.machine.isUncounted(f.step, clause.Max)
		counts := hasBound || clause.Factor != nil && k.backoffGrows(clause, f.counts[i]+1, horizon)
		key = appendInt(key, choose(counts, f.counts[i], -1))
	}
	return appendInt(key, choose(k.isLimited(f.step), f.n, 0))
}

// backoffGrows reports whether the waits of a clause from some failure on can still be told apart.
func (k *Keys) backoffGrows(clause *model.Clause, failures int, horizon model.Duration) bool {
	const never = 1 << 40
	return k.machine.backoff(clause, failures) < min(horizon, k.machine.backoff(clause, never))
}

func (k *Keys) appendCleanups(key []byte, list []cleanup) []byte {
	key = appendInt(key, len(list))
	for i := range list {
		c := &list[i]
		if c.bundle != nil {
			key = appendInt(appendStep(key, nil), k.idOf(c.bundle))
			continue
		}
		key = k.appendCleanups(appendEnv(appendStep(key, c.step), c.env), c.registered)
		key = appendInt(key, choose(c.branches == nil, 0, 1))
		if c.branches == nil {
			continue
		}
		isSymmetric := k.isSymmetric[c.step.Index]
		var branches [][]byte
		for _, branch := range c.branches {
			if len(branch) > 0 || !isSymmetric {
				branches = append(branches, k.appendCleanups(nil, branch))
			}
		}
		key = appendAll(key, branches, isSymmetric)
	}
	return key
}

func appendAll(key []byte, parts [][]byte, inAnyOrder bool) []byte {
	if inAnyOrder {
		slices.SortFunc(parts, bytes.Compare)
	}
	key = appendInt(key, len(parts))
	for _, part := range parts {
		key = append(key, part...)
	}
	return key
}

func appendEnv(key []byte, env []binding) []byte {
	for _, b := range env {
		if b.depth != nowhere {
			key = appendInt(appendInt(appendInt(key, b.slot+1), b.depth), b.index)
		}
	}
	return appendInt(key, 0)
}

func (k *Keys) appendPending(key []byte, pending []lateCall) []byte {
	k.calls = slices.Grow(k.calls[:0], len(pending))[:len(pending)]
	for i := range pending {
		call := &pending[i]
		own := appendEnv(appendInt(appendStep(k.calls[i][:0], call.step), choose(call.isMany, 1, 0)), call.env)
		for _, local := range call.locals {
			own = appendInt(own, local.Value)
		}
		k.calls[i] = own
	}
	return appendAll(key, k.calls, true)
}
