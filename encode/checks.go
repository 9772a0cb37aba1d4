package encode

import (
	"slices"

	"archlang/lang/model"
	"archlang/solver"
)

// Holds says where a check is true of a trace. For a check on order it says
// where that is so of every interleaving, and for a budget, of every wait.
func (e *Encoding) Holds(c *model.Check) Bool {
	switch c.Kind {
	case model.EndCheck:
		return e.compare(e.Count(e.endsAs(c.End)), c)
	case model.FaultsCheck:
		return e.compare(e.Faults(), c)
	case model.TimeCheck:
		return e.withinBudget(c)
	case model.OnlyAfterCheck, model.LeadsToCheck:
		return e.breaksOrder(c).Not()
	case model.ChainCheck:
		return e.holdsChain(c)
	}
	if c.N == 0 && c.Op == "==" || c.N == 1 && c.Op == ">=" {
		return e.Happens(c.Ref) ^ solver.Truth(c.N == 0)
	}
	return e.compare(summarize(e, e.counting(e.matcher(c.Ref)), e.leavesOf(c.Ref)), c)
}

func (e *Encoding) compare(x Int, c *model.Check) Bool {
	switch c.Op {
	case "<":
		return e.AtMost(x, c.N-1)
	case "<=":
		return e.AtMost(x, c.N)
	case ">":
		return e.AtLeast(x, c.N+1)
	case ">=":
		return e.AtLeast(x, c.N)
	}
	return e.And(e.AtMost(x, c.N), e.AtLeast(x, c.N)) ^ solver.Truth(c.Op == "!=")
}

// Happens says where a trace holds a match of a ref.
func (e *Encoding) Happens(ref *model.Ref) Bool {
	return summarize(e, e.finding(e.matcher(ref)), e.leavesOf(ref))
}

func (e *Encoding) leavesOf(refs ...*model.Ref) (leaves []*block) {
	for _, ref := range refs {
		for _, step := range ref.Places {
			leaves = append(leaves, e.leavesAt[step.Index]...)
		}
	}
	return leaves
}

// matcher returns a function that says where an event that ends in a class is in
// the trace and matches a ref.
func (e *Encoding) matcher(ref *model.Ref) func(*block, class) Bool {
	return func(b *block, c class) Bool {
		matches := solver.Truth(ref.Matches(b.step, b.event.result, ""))
		if c == failed {
			matches = e.causeIs(func(name string) bool { return ref.Matches(b.step, model.Failed, name) })(b.ending(failed).cause)
		}
		if matches == solver.False {
			return matches
		}
		return e.And(matches, e.kept(b))
	}
}

func (e *Encoding) endsAs(pattern model.EndPattern) Bool {
	result := solver.False
	for _, end := range e.root.ends {
		if end.class == stuck {
			continue
		}
		matches := e.Test(func(value int64) bool {
			name, failure := e.causes.unpack(value)
			return pattern.Matches(model.Ending{Failed: failure && end.class != normal, All: end.class == halted, Cause: name})
		})
		result = e.Or(result, e.And(end.when, matches(end.cause)))
	}
	return result
}

// countResults counts the events of a trace that have one of some results.
func (e *Encoding) countResults(results model.Result) Int {
	return summarize(e, e.counting(func(b *block, c class) Bool {
		if c == failed || b.event.result&results != 0 {
			return e.kept(b)
		}
		return solver.False
	}), e.leaves)
}

// Faults counts the failed calls and elapsed deadlines of a trace.
func (e *Encoding) Faults() Int { return e.countResults(model.Failed | model.Elapsed) }

// Steps counts the calls and arrivals of a trace.
func (e *Encoding) Steps() Int { return e.countResults(model.Failed | model.OK) }

// Clocks steer nothing, so a wait needs no variable: a budget holds for every wait
// if it holds when all are least and when all are greatest.
func (e *Encoding) withinBudget(c *model.Check) Bool {
	holds := solver.True
	if !c.Op.Holds(1) {
		most, endless := e.MostTime(c.Clock)
		holds = e.And(endless.Not(), e.compare(most, c))
	}
	if !c.Op.Holds(-1) {
		holds = e.And(holds, e.compare(e.LeastTime(c.Clock), c))
	}
	return holds
}

// LeastTime is what a clock reads at the end of a trace if no await has to wait.
func (e *Encoding) LeastTime(clock model.Clock) Int {
	return e.time(clock, func(v *event) Int { return v.least })
}

// MostTime is the most that a clock can read at the end of a trace, unless endless
// holds: then an await with no deadline lets it read anything.
func (e *Encoding) MostTime(clock model.Clock) (most Int, endless Bool) {
	if clock != model.System && slices.ContainsFunc(e.leaves, func(b *block) bool { return b.event.endless != solver.False }) {
		waits := e.finding(func(b *block, _ class) Bool { return b.event.endless })
		waits.ownBranch = true
		endless = summarize(e, waits, e.leaves)
	}
	return e.time(clock, func(v *event) Int { return v.most }), endless
}

func (e *Encoding) time(clock model.Clock, wait func(*event) Int) Int {
	return summarize(e, e.timing(func(v *event) Int {
		switch clock {
		case model.System:
			return v.takes
		case model.Business:
			return wait(v)
		}
		return e.Add(v.takes, wait(v))
	}), e.leaves)
}
