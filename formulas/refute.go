package formulas

import (
	"fmt"
	"slices"

	"archlang/engine"
	"archlang/lang/interp"
	"archlang/lang/model"
	"archlang/solver"
	"archlang/tuning"
)

// Counterexample implements engine.Runs.
func (j *runs) Counterexample() (example *engine.Example, err error) {
	err = j.answer(func() { example = j.counterexample() })
	return example, err
}

func (j *runs) counterexample() *engine.Example {
	m, isMinimal := j.depth.Counterexample() // the search for a depth may have come upon it
	isShrunk := m != nil
	if m == nil {
		m = j.Solve(j.And(j.unrolled.Traces, j.Any(j.unrolled.Breaks)))
	}
	if m == nil {
		return nil
	}
	example := &engine.Example{IsMinimal: isMinimal}
	if j.Terse {
		return example
	}
	if !isShrunk {
		j.ruleOutUnbroken()
		example.IsMinimal = j.depth.Shrink(j.And(j.unrolled.Traces, j.Any(j.unrolled.Breaks)), &m)
	}
	j.preferFewRounds(&m)
	j.preferOuterStops(&m)
	j.EvenIfLate(func() { example.Trace = j.confirmedTrace(m) })
	return example
}

// preferOuterStops looks for a model of the same size in which a deadline or an event stops the
// branches of a fork. A stop by the fork that such a one outranks is hard to make sense of.
func (j *runs) preferOuterStops(m **solver.Model) {
	j.improve(func() {
		byFork := j.unrolled.StopsInInnerFork()
		if !(*m).Holds(byFork) {
			return
		}
		if plainer := j.Solve(j.And(j.failsAsSmall(*m), byFork.Not())); plainer != nil {
			*m = plainer
		}
	})
}

// preferFewRounds takes out of a short counterexample the rounds that only set flags, and so cost it nothing.
func (j *runs) preferFewRounds(m **solver.Model) {
	const short = 16
	steps := j.spec.Process.Steps
	isSet := func(s *model.Step) bool { return s.Kind == model.Set }
	j.improve(func() {
		var ran []solver.Int
		for _, loop := range steps {
			if !loop.Kind.IsLoop() || !loop.IsUnbounded() || !slices.ContainsFunc(loop.Held(steps), isSet) {
				continue
			}
			for _, visit := range j.unrolled.Visits(loop) {
				for _, round := range visit.Counted() {
					ran = append(ran, j.Count(round.Ran()))
				}
			}
		}
		if rounds := j.Sum(ran); 0 < (*m).Value(rounds) && (*m).Value(rounds) <= short {
			j.Optimize(j.failsAsSmall(*m), m, solver.Least(rounds))
		}
	})
}

// failsAsSmall says where a trace breaks a check, and is no larger than that of a model.
func (j *runs) failsAsSmall(m *solver.Model) solver.Bool {
	u := j.unrolled
	asSmall := j.And(j.Limit(u.Faults(), m.Value(u.Faults())), j.Limit(u.Steps(), m.Value(u.Steps())))
	return j.All([]solver.Bool{u.Traces, j.Any(u.Breaks), asSmall})
}

// ruleOutUnbroken makes False the terms of the checks that no trace breaks, if there are many checks and
// few are broken. The report needs that anyway, and shrinking then has only those few to weigh.
func (j *runs) ruleOutUnbroken() {
	few := tuning.FewChecks.Value
	if len(j.unrolled.Breaks) <= few {
		return
	}
	j.improve(func() {
		possible, count := make([]solver.Bool, len(j.unrolled.Breaks)), 0
		j.Satisfiable(j.unrolled.Traces, j.unrolled.Breaks, func(i int, _ *solver.Model) bool {
			possible[i] = j.unrolled.Breaks[i]
			count++
			return count <= few
		})
		if count <= few {
			j.unrolled.Breaks = possible
		}
	})
}

// confirmedTrace replays a model, and has the interpreter confirm its size and the
// checks that it breaks. One interleaving can be sure to break only one check of order.
func (j *runs) confirmedTrace(m *solver.Model) *interp.Trace {
	var claimed []*model.Check
	var worstFor *model.Check
	for i, check := range j.unrolled.Checks {
		switch {
		case !m.Holds(j.unrolled.Breaks[i]):
		case !check.DependsOnOrder():
			claimed = append(claimed, check)
		case worstFor == nil:
			worstFor = check
			claimed = append(claimed, check)
		}
	}
	trace := j.replay(m, worstFor)
	for _, check := range claimed {
		if trace.Judge(check).Holds {
			const format = "%w: the counterexample does not break `%s`"
			solver.Abandon(fmt.Errorf(format, engine.ErrDisagree, check.Span.Text()))
		}
	}
	faults, steps := m.Value(j.unrolled.Faults()), m.Value(j.unrolled.Steps())
	if int(faults) != trace.Faults() || int(steps) != trace.Steps() {
		solver.Abandon(fmt.Errorf("%w on the size of the trace", engine.ErrDisagree))
	}
	return trace
}

// Extreme implements engine.Runs.
func (j *runs) Extreme(clock model.Clock, most bool, from *interp.Trace) (reading engine.Reading, err error) {
	err = j.answer(func() {
		m := j.models[from]
		if m == nil {
			m = j.Solve(j.unrolled.Traces)
		}
		switch {
		case m == nil:
		case most:
			reading = j.longest(clock, m)
		default:
			reading = j.shortest(clock, m)
		}
	})
	return reading, err
}

func (j *runs) shortest(clock model.Clock, m *solver.Model) engine.Reading {
	var least solver.Int
	j.EvenIfLate(func() { least = j.unrolled.LeastTime(clock) })
	isExact := j.improve(func() { j.Optimize(j.unrolled.Traces, &m, solver.Least(least)) })
	return engine.Reading{Time: model.Duration(m.Value(least)), IsExact: isExact}
}

func (j *runs) longest(clock model.Clock, m *solver.Model) engine.Reading {
	var most solver.Int
	var endless solver.Bool
	j.EvenIfLate(func() { most, endless = j.unrolled.MostTime(clock) })
	isExact := j.improve(func() {
		if forEver := j.Solve(j.And(j.unrolled.Traces, endless)); forEver != nil {
			m = forEver
		} else {
			j.Optimize(j.unrolled.Traces, &m, solver.Greatest(most))
		}
	})
	if m.Holds(endless) {
		return engine.Reading{Time: interp.Unbounded, IsExact: true}
	}
	return engine.Reading{Time: model.Duration(m.Value(most)), IsExact: isExact}
}
