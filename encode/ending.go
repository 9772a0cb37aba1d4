package encode

import (
	"slices"

	"archlang/lang/model"
	"archlang/solver"
)

// class is a way that a block can end. Where branches join, the greatest wins.
type class int32

const (
	normal class = iota
	finished
	// yielded is how a branch ends that its own `until failure` stopped.
	yielded
	failed
	// Between failed and stuck lies a class for each stopper: see stoppedBy.
)

const (
	stuck    class = 1<<24 + iota // an unbounded loop used up its rounds
	halted                        // an `all` terminator ran
	void                          // this is no run: see the package comment
	returned                      // a `return` that ends the process
	jumps                         // and above: the jumps that are aimed at a step
)

func stoppedBy(stopper *model.Stopper) class { return stuck - 1 - class(stopper.Rank) }

// breakOf is the class that leaves a loop, or a `do`.
func breakOf(s *model.Step) class       { return jumps + class(3*s.Index) }
func continueOf(loop *model.Step) class { return breakOf(loop) + 1 }
func goTo(target *model.Step) class     { return breakOf(target) + 2 }

func (c class) isStop() bool { return c == yielded || failed < c && c < stuck }

// isTrace reports whether a process that ends in the class has a trace.
func (c class) isTrace() bool { return c != stuck && c != void }

// isRun reports whether a process that ends in the class has a run, which may be stuck.
func (c class) isRun() bool { return c != void }

// goesOn reports whether anything can follow an ending of the class.
func (c class) goesOn() bool { return c.isTrace() && c != halted }

// ending says when a block that starts ends in a class, and then with what cause and in what state.
type ending struct {
	class class
	when  Bool
	cause Int
	state *state
}

// when says where the block ends in a class, given that it starts.
func (b *block) when(c class) Bool { return b.ending(c).when }

func (b *block) ending(c class) ending {
	if i := b.indexOf(c); i >= 0 {
		return b.ends[i]
	}
	return ending{class: c}
}

func (b *block) indexOf(c class) int {
	for i := range b.ends {
		if b.ends[i].class == c {
			return i
		}
	}
	return -1
}

// inserted puts an ending in its place among some that have no other of its class.
func inserted(ends []ending, end ending) []ending {
	at, _ := slices.BinarySearchFunc(ends, end, func(x, y ending) int { return int(x.class - y.class) })
	return slices.Insert(ends, at, end)
}

// endsIn says where a block ends in any of some classes.
func (e *Encoding) endsIn(b *block, accept func(class) bool) Bool {
	result := solver.False
	for _, end := range b.ends {
		if accept(end.class) {
			result = e.Or(result, end.when)
		}
	}
	return result
}

// endsUpTo says where a block ends in no class above c.
func (e *Encoding) endsUpTo(b *block, c class) Bool {
	return e.endsIn(b, func(other class) bool { return other > c }).Not()
}

var endsNormally = []ending{{class: normal, when: solver.True}}

// endsOnlyIn returns the endings of a block that ends one way, and changes no state.
func (e *Encoding) endsOnlyIn(c class, cause Int) []ending {
	if c == normal && e.now == nil {
		return endsNormally
	}
	return []ending{{c, solver.True, cause, e.now}}
}

// pickEnding merges two endings of one class: x where cond holds, and y elsewhere.
// One that is impossible has no say.
func (e *Encoding) pickEnding(cond Bool, x, y ending) ending {
	switch {
	case y.when == solver.False:
		return x
	case x.when == solver.False:
		return y
	}
	return ending{class: x.class, cause: e.Pick(cond, x.cause, y.cause), state: e.pickState(cond, x.state, y.state)}
}

// combiner says where a block of two parts ends in a class, given how each part does, and
// where that ending is the first part's.
type combiner func(x, y ending) (when, fromFirst Bool)

// mergeEndings combines two lists of endings, class by class.
func (e *Encoding) mergeEndings(xs, ys []ending, combine combiner) []ending {
	var buffer [8]ending
	ends := buffer[:0]
	for len(xs)+len(ys) > 0 {
		e.Tick()
		var x, y ending
		switch {
		case len(ys) == 0 || len(xs) > 0 && xs[0].class < ys[0].class:
			x, y.class, xs = xs[0], xs[0].class, xs[1:]
		case len(xs) == 0 || ys[0].class < xs[0].class:
			y, x.class, ys = ys[0], ys[0].class, ys[1:]
		default:
			x, y, xs, ys = xs[0], ys[0], xs[1:], ys[1:]
		}
		isSecondOfTwo := len(ends) == 1 && len(xs)+len(ys) == 0
		if isSecondOfTwo && x.cause == y.cause && x.state == y.state {
			// tidy will state it as the negation of the first, so its own terms would be waste.
			ends = append(ends, x)
			break
		}
		when, fromFirst := combine(x, y)
		if when != solver.False {
			end := e.pickEnding(fromFirst, x, y)
			end.when = when
			ends = append(ends, end)
		}
	}
	return tidy(ends)
}

// tidy copies endings, and uses the fact that exactly one of them holds.
func tidy(ends []ending) []ending {
	if len(ends) == 2 {
		ends[1].when = ends[0].when.Not()
	}
	for _, end := range ends {
		if end.when != solver.True && len(ends) > 1 {
			continue
		}
		if end.class == normal && end.state == nil {
			return endsNormally
		}
		end.when = solver.True
		return []ending{end}
	}
	return slices.Clone(ends)
}

// declare tells the solver that exactly one of some endings holds. Of two, it can see that.
func (e *Encoding) declare(ends []ending) {
	if len(ends) <= 2 {
		return
	}
	terms := make([]Bool, len(ends))
	for i, end := range ends {
		terms[i] = end.when
	}
	e.ExactlyOne(terms)
}
