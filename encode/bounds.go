package encode

import (
	"math"

	"archlang/lang/model"
	"archlang/solver"
)

// Under `given { faults <= 2 }` a count or a clock stays far below the end of its
// interval, which has every retry failing. A solver would have to try each pair of
// faults to see that. An interval for each number of faults shows it in one pass.

// mostTrackedFaults bounds that pass, which costs the square of it at each block.
const mostTrackedFaults = 16

// span is an interval, and empty if lo > hi.
type span struct{ lo, hi int64 }

var noSpan = span{math.MaxInt64, math.MinInt64}

func (s span) union(t span) span { return span{min(s.lo, t.lo), max(s.hi, t.hi)} }

// byFaults holds a span for each number of faults. Nil is 0 with no fault.
type byFaults []span

func (v byFaults) spans() []span {
	if v == nil {
		return []span{{}}
	}
	return v
}

// faultLimit returns the most faults that `given` allows, if that is few.
func (e *Encoding) faultLimit() (limit int, ok bool) {
	limit = mostTrackedFaults + 1
	for _, c := range e.spec.Given {
		if c.Kind == model.FaultsCheck && !c.Op.Holds(1) {
			limit = min(limit, int(c.N)-int(solver.Truth(c.Op == "<")))
		}
	}
	return max(limit, 0), limit <= mostTrackedFaults
}

// boundsWithin returns the interval of a count or a clock over the traces that have
// at most so many faults. Where it misses a fault, the interval only gets wider.
func (e *Encoding) boundsWithin(limit int, of algebra[Int]) span {
	combine := func(operation func(x, y Int) Int) func(x, y byFaults) byFaults {
		apply := func(x, y int64) int64 {
			value, _ := e.Bounds(operation(solver.Const(x), solver.Const(y)))
			return value
		}
		return func(x, y byFaults) byFaults {
			result := make(byFaults, 0, limit+1)
			for i, s := range x.spans() {
				for j, t := range y.spans()[:min(len(y.spans()), limit+1-i)] {
					if i+j == len(result) {
						result = append(result, noSpan)
					}
					if s.lo <= s.hi && t.lo <= t.hi {
						result[i+j] = result[i+j].union(span{apply(s.lo, t.lo), apply(s.hi, t.hi)})
					}
				}
			}
			return result
		}
	}
	whole := noSpan
	for _, s := range summarize(e, algebra[byFaults]{
		leaf: func(b *block, c class) byFaults {
			lo, hi := e.Bounds(of.leaf(b, c))
			if isFault(b, c) && e.kept(b) == solver.True {
				return byFaults{noSpan, {lo, hi}}[:min(2, limit+1)]
			}
			return byFaults{{lo, hi}}
		},
		sequence: combine(of.sequence), parallel: combine(of.parallel), pick: eitherSpans, ownBranch: of.ownBranch,
	}, e.leaves).spans() {
		whole = whole.union(s)
	}
	return whole
}

func eitherSpans(_ Bool, x, y byFaults) byFaults {
	if len(x.spans()) < len(y.spans()) {
		x, y = y, x
	}
	result := append(byFaults{}, x.spans()...)
	for i, s := range y.spans() {
		result[i] = result[i].union(s)
	}
	return result
}

// measure says where a count or a clock satisfies a check's comparison, on the
// traces that `given` keeps.
func (e *Encoding) measure(of algebra[Int], leaves []*block, c *model.Check) Bool {
	holds := e.compare(summarize(e, of, leaves), c)
	if limit, ok := e.faultLimit(); ok && holds.ID() != 0 {
		s := e.boundsWithin(limit, of)
		if s.lo <= s.hi && c.Accepts(s.lo) && c.Accepts(s.hi) && (c.Op != "!=" || c.N < s.lo || c.N > s.hi) {
			return solver.True
		}
	}
	return holds
}
