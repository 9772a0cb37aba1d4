package interp

import (
	"math"

	"archlang/lang/model"
)

// Time is kept in spans: one for the process, and one for each body under a deadline and
// each cleanup that is under way. Only the innermost is ever added to. When it ends it is
// added to the one around it, after a deadline has cut it down. So what a clock reads, or a
// deadline has left, is found by ending the spans in thought, from the inside out.

// Unbounded is the most that a clock reads after an await with no deadline.
const Unbounded model.Duration = math.MaxInt64 / 2

// Reading is the least and the most that a clock can read.
type Reading struct{ Least, Most model.Duration }

func exactly(d model.Duration) Reading { return Reading{d, d} }

// readingOf returns the times of a window.
func readingOf(w model.Window) Reading { return Reading{w.Least, choose(w.Endless, Unbounded, w.Most)} }

// Overflowed is what a clock reads once times that each have an end add up to more than it can hold.
const Overflowed = Unbounded - 1

func sum(a, b model.Duration) model.Duration {
	if a == Unbounded || b == Unbounded {
		return Unbounded
	}
	return min(a+b, Overflowed)
}

func (r Reading) plus(other Reading) Reading {
	return Reading{sum(r.Least, other.Least), sum(r.Most, other.Most)}
}

func (r Reading) orLater(other Reading) Reading {
	return Reading{max(r.Least, other.Least), max(r.Most, other.Most)}
}

// cutTo lowers the most to a limit, but never below the least.
func (r Reading) cutTo(limit model.Duration) Reading {
	return Reading{r.Least, max(r.Least, min(r.Most, limit))}
}

// String spells the reading, as in "2s", "0s to 2h" or "2s or more".
func (r Reading) String() string { return r.Spell(model.Duration.String) }

// Spell is String with another way to spell a duration.
func (r Reading) Spell(spell func(model.Duration) string) string {
	if r.Most == r.Least {
		return spell(r.Least)
	}
	if r.Most == Unbounded {
		return spell(r.Least) + " or more"
	}
	return spell(r.Least) + " to " + spell(r.Most)
}

// Clocks holds a reading for each model.Clock.
type Clocks [3]Reading

// span is the time that has passed since a body began.
type span struct {
	outer *span
	// try is set for a body under a deadline, and isCleanup for a cleanup.
	try       *model.Step
	isCleanup bool
	// isForgotten marks a body whose time is no part of a key, and isChargedInFull one of those that began AnyTime.
	isForgotten, isChargedInFull bool

	clocks Clocks
	// spent is the total time as deadlines see it, for which a call can be slow.
	spent Reading
	// inCleanups is the most total time that went to cleanups, which no deadline cuts short.
	inCleanups model.Duration
}

// advance lets a step take its time.
func (s *span) advance(system, business Reading, slow bool) {
	total := system.plus(business)
	for clock, taken := range (Clocks{model.System: system, model.Business: business, model.Total: total}) {
		s.clocks[clock] = s.clocks[clock].plus(taken)
	}
	if slow {
		total.Most = Unbounded
	}
	s.spent = s.spent.plus(total)
}

// waitFor joins a branch that began in the same span.
func (s *span) waitFor(branch span) {
	for clock, reading := range branch.clocks {
		s.clocks[clock] = s.clocks[clock].orLater(reading)
	}
	s.spent = s.spent.orLater(branch.spent)
	s.inCleanups = max(s.inCleanups, branch.inCleanups)
}

// limit is the longest that a body under a deadline can have taken.
func (s *span) limit() model.Duration { return sum(s.try.After, s.inCleanups) }

// elapse moves the clocks on to the span's deadline.
func (s *span) elapse() {
	for _, clock := range []model.Clock{model.Business, model.Total} {
		least := max(s.try.After, s.clocks[clock].Least)
		s.clocks[clock] = Reading{least, max(least, s.limit())}
	}
	s.spent = s.spent.orLater(exactly(s.try.After))
}

// ended returns the span around this one, as it is once this one has ended.
func (s span) ended() span {
	if s.isCleanup {
		s.inCleanups = s.clocks[model.Total].Most
	} else {
		for clock, reading := range s.clocks {
			if s.isForgotten { // it may have been overrun, as it is in no run
				reading.Least = min(reading.Least, s.limit())
			}
			s.clocks[clock] = choose(s.isChargedInFull, Reading{0, s.limit()}, reading.cutTo(s.limit()))
		}
		s.spent = s.spent.cutTo(s.try.After)
	}
	outer := *s.outer
	for clock, reading := range s.clocks {
		outer.clocks[clock] = outer.clocks[clock].plus(reading)
	}
	outer.spent = outer.spent.plus(s.spent)
	outer.inCleanups = sum(outer.inCleanups, s.inCleanups)
	return outer
}

// read returns what the process's clocks read.
func (s span) read() Clocks {
	for s.outer != nil {
		s = s.ended()
	}
	return s.clocks
}

// deadline is one that a step is under, with the time that it has left.
type deadline struct {
	try  *model.Step
	left Reading
	// body is the span of the try's body, as it was when the next one inside it began.
	body *span
}

// appendDeadlines appends those that can stop a step that begins now, innermost first.
func (s *span) appendDeadlines(list []deadline) []deadline {
	spent := s.spent
	for body := s; body.try != nil; body = body.outer {
		length := body.try.After
		list = append(list, deadline{body.try, Reading{max(0, length-spent.Most), max(0, length-spent.Least)}, body})
		spent = body.outer.spent.plus(spent.cutTo(length))
	}
	return list
}

// deadlines is small enough to be inlined, so that its list is seldom on the heap.
func (s *span) deadlines() []deadline { return s.appendDeadlines(make([]deadline, 0, 4)) }
