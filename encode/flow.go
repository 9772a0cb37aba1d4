package encode

import (
	"slices"

	"archlang/solver"
)

// The combinators here build their parts on demand, so that what cannot be
// reached is never built, and they keep the pins' counters in step.

// counters holds how often each pin with several values has been met: before the
// innermost fork, and since it. The slices are shared, and so never changed in place.
type counters struct{ base, own []Int }

func (e *Encoding) mergeCounts(cond Bool, yes, no []Int) []Int {
	if cond == solver.True || slices.Equal(yes, no) {
		return yes
	}
	merged := make([]Int, len(yes))
	for i := range merged {
		merged[i] = e.Choose(cond, yes[i], no[i])
	}
	return merged
}

func (e *Encoding) addCounts(x, y []Int) []Int {
	sum := make([]Int, len(x))
	for i := range sum {
		sum[i] = e.Add(x[i], y[i])
	}
	return sum
}

// chain runs parts one after another for as long as each ends in a class, with a
// cause that also accepts (if it is not nil). next returns nil when there are no
// more. The result is a balanced tree, so that terms stay shallow.
func (e *Encoding) chain(on class, also func(cause Int) Bool, next func(i int) *block) *block {
	if also == nil {
		also = func(Int) Bool { return solver.True }
	}
	type stop struct {
		goesOn Bool
		counts []Int
	}
	var (
		buffer [4]*block
		stops  []stop
	)
	parts := buffer[:0]
	for part := next(0); part != nil; part = next(len(parts)) {
		parts = append(parts, part)
		goesOn := e.And(part.when(on), also(part.ending(on).cause))
		if goesOn == solver.False {
			break
		}
		if goesOn != solver.True && len(e.counters.own) > 0 {
			stops = append(stops, stop{goesOn, e.counters.own})
		}
	}
	for _, s := range slices.Backward(stops) {
		e.counters.own = e.mergeCounts(s.goesOn, e.counters.own, s.counts)
	}
	if len(parts) == 0 {
		return e.empty()
	}
	return solver.Balanced(parts, nil, func(a, b *block) *block { return e.then(a, on, also(a.ending(on).cause), b) })
}

// follow runs a second part after a, where a ends in a class and also holds.
func (e *Encoding) follow(a *block, on class, also Bool, second func() *block) *block {
	goesOn := e.And(a.when(on), also)
	if goesOn == solver.False {
		return a
	}
	before := e.counters.own
	b := second()
	e.counters.own = e.mergeCounts(goesOn, e.counters.own, before)
	return e.then(a, on, also, b)
}

// branch runs yes where cond holds, and no elsewhere.
func (e *Encoding) branch(cond Bool, yes, no func() *block) *block {
	switch cond {
	case solver.True:
		return yes()
	case solver.False:
		return no()
	}
	counts, faultVars, choiceVars := e.counters.own, e.faultVars.next, e.choiceVars.next
	a := yes()
	counts, e.counters.own = e.counters.own, counts
	faultVars, e.faultVars.next = e.faultVars.next, faultVars
	choiceVars, e.choiceVars.next = e.choiceVars.next, choiceVars
	b := no()
	e.counters.own = e.mergeCounts(cond, counts, e.counters.own)
	e.faultVars.next, e.choiceVars.next = max(e.faultVars.next, faultVars), max(e.choiceVars.next, choiceVars)
	return e.either(cond, a, b)
}

// choose runs one arm: the one whose guard holds, or any where free holds.
// Exactly one of those must hold.
func (e *Encoding) choose(guards []Bool, free Bool, arm func(i int) *block) *block {
	var among func(from, to int) *block
	among = func(from, to int) *block {
		if to-from == 1 {
			return arm(from)
		}
		middle := (from + to) / 2
		left := e.Any(guards[from:middle])
		if free != solver.False {
			left = e.Or(left, e.And(free, e.choiceVar().Not()))
		} else if e.Any(guards[middle:to]) == solver.False {
			left = solver.True
		}
		return e.branch(left, func() *block { return among(from, middle) }, func() *block { return among(middle, to) })
	}
	return among(0, len(guards))
}

// apart builds n parts that each count on from the same counters. It returns
// them with what each counted.
func (e *Encoding) apart(n int, part func(i int) *block) (parts []*block, counted [][]Int) {
	outer := e.counters
	inner := counters{e.addCounts(outer.base, outer.own), make([]Int, len(outer.own))}
	parts, counted = make([]*block, n), make([][]Int, n)
	for i := range n {
		e.counters = inner
		parts[i] = part(i)
		counted[i] = e.counters.own
	}
	e.counters = outer
	return parts, counted
}

// fork runs n branches side by side.
func (e *Encoding) fork(n int, branch func(i int) *block) *block {
	if n == 0 {
		return e.empty()
	}
	e.forks++
	branches, counted := e.apart(n, branch)
	e.forks--
	e.counters.own = e.addCounts(e.counters.own, solver.Balanced(counted, nil, e.addCounts))
	return solver.Balanced(branches, nil, e.both)
}
