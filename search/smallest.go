package search

import (
	"cmp"
	"errors"
	"slices"

	"archlang/engine"
	"archlang/lang/interp"
	"archlang/lang/model"
)

// Counterexample implements engine.Runs.
func (r *outline) Counterexample() (*engine.Example, error) {
	isSometimes := func(c *model.Check) bool { return c.Sometimes }
	return r.smallestBreaking(slices.DeleteFunc(slices.Clone(r.spec.Then), isSometimes))
}

// smallestBreaking returns a trace that breaks one of some checks, the smallest if it can, or nil if none does.
func (r *outline) smallestBreaking(checks []*model.Check) (*engine.Example, error) {
	f := r.newFailure(checks)
	if len(f.summed) == 0 && f.distance[0].faults() > r.mostFaults {
		return nil, nil
	}
	restore := r.lend(r.left * 2 / 3)
	trace, err := f.smallest()
	restore()
	isMinimal := err == nil
	if !isMinimal {
		trace, err = f.anyRun()
	}
	switch {
	case isMinimal && trace == nil:
		return nil, nil
	case err != nil || trace == nil || trace.Satisfies(checks): // a monitor may have lost count of partners
		return nil, ErrUnsure
	}
	return &engine.Example{Trace: trace, IsMinimal: isMinimal}, nil
}

// failure is the search for one.
type failure struct {
	bestSearch
	checks []*model.Check
	// summed holds the ceilings that some path breaks. distance says how far each node is from an end that
	// breaks another check, and toEnd from any end of a trace.
	summed          []*ceiling
	distance, toEnd []size
	// toCount holds, for some of those that are counts, how far each node is from an end after so many more events.
	toCount map[*ceiling][][]size
	// most is the size past which no way is followed, and wasTooLarge says that one was.
	most        size
	wasTooLarge bool
}

func (r *outline) newFailure(checks []*model.Check) *failure {
	f := &failure{bestSearch: bestSearch{outline: r, costOf: func(s size) size { return s }}, checks: checks}
	f.estimate = f.leastSize
	for _, check := range checks {
		if c := r.ceilingOf(check); c != nil && r.mayBreak(c) {
			f.summed = append(f.summed, c)
		}
		if isBudget(check) {
			f.budgets[check.Clock] = max(f.budgets[check.Clock], model.Duration(check.N+1))
		}
	}
	f.distance = r.distancesTo(goal{isEnd: f.isBroken, isSmallest: true}).after
	if len(f.summed) > 0 {
		f.toEnd = r.distancesTo(goal{isEnd: func(e *end) bool { return r.isGiven(e, nil) }, isSmallest: true}).after
	}
	f.toCount = map[*ceiling][][]size{}
	for _, c := range f.summed {
		if !isBudget(c.Check) {
			f.toCount[c] = f.distancesToCounts(c)
		}
	}
	return f
}

// distancesToCounts goes as far as a part of the work allows.
func (f *failure) distancesToCounts(c *ceiling) [][]size {
	const edgesPerState = 50
	length := func(edge int32) size { return f.tolls[edge].size }
	most := min(c.least(), int64(f.left/3*edgesPerState/len(f.edges)))
	f.left -= int(most) * len(f.edges) / edgesPerState
	layers := [][]size{f.toEnd}
	for events := int64(1); events <= most; events++ {
		layer := slices.Repeat([]size{unreachable}, len(f.nodes))
		for n, from := range f.nodes {
			for i := from.from; i < from.to; i++ {
				if c.adds[i] == 0 {
					continue
				}
				if rest := layers[max(0, events-c.adds[i])][f.edges[i].to]; rest != unreachable {
					layer[n] = min(layer[n], length(i)+rest)
				}
			}
		}
		f.spreadBack(layer, length)
		layers = append(layers, layer)
	}
	return layers
}

// sizeToBreak returns a size that every way from a node has, which ends with a ceiling broken.
func (f *failure) sizeToBreak(c *ceiling, n int32, at *config) size {
	lacking := c.least() - c.soFar(at)
	faults := c.byFaults.faultsFor(n, lacking, at.credit)
	if faults > f.mostFaults || !c.anyhow.canAdd(n, 0, lacking, at.credit) {
		return unreachable
	}
	byFaults, layers := size(faults)*aFault, f.toCount[c]
	if layers == nil || lacking <= 0 {
		return max(byFaults, f.toEnd[n])
	}
	if c.countsSteps() {
		byFaults += size(lacking) * aStep
	}
	return max(byFaults, layers[min(int(lacking), len(layers)-1)][n])
}

func (f *failure) isBroken(e *end) bool {
	isBroken := func(c *model.Check) bool { return !f.holds(e, slices.Index(f.aim.checks, c)) }
	return slices.ContainsFunc(f.checks, isBroken) && f.isGiven(e, nil)
}

// leastSize is the estimate of a bestSearch.
func (f *failure) leastSize(n int32, at *config, soFar size) (rank, bool) {
	rest := f.distance[n]
	for _, c := range f.summed {
		rest = min(rest, f.sizeToBreak(c, n, at))
	}
	if rest == unreachable || soFar.faults()+rest.faults() > f.mostFaults {
		return rank{}, false
	}
	f.wasTooLarge = f.wasTooLarge || soFar+rest > f.most
	return rank{soFar + rest, rest}, soFar+rest <= f.most
}

func (f *failure) smallest() (*interp.Trace, error) {
	ordered, err := f.withoutTwins()
	switch {
	case err == nil && ordered == f.outline:
		return f.search()
	case err == nil:
		return ordered.newFailure(f.checks).search()
	case len(f.summed) > 0:
		return nil, err
	}
	// The smallest path itself is still no larger than any trace.
	trace, err := f.witness(goal{isEnd: f.isBroken, isSmallest: true, wantsTrace: true})
	if errors.Is(err, errNoPath) {
		return nil, nil
	}
	return trace, err
}

// anyRun looks for a failure of any size, by always going on from the state that seems nearest to one.
func (f *failure) anyRun() (*interp.Trace, error) {
	if f.distance[0].faults() <= f.mostFaults {
		return f.witness(goal{isEnd: f.isBroken, wantsTrace: true})
	}
	f.most = unreachable
	f.estimate = func(n int32, at *config, soFar size) (rank, bool) {
		r, isOfUse := f.leastSize(n, at, soFar)
		return rank{whole: r.rest}, isOfUse && !at.state.IsApproximate()
	}
	trace, _, err := f.firstRun(interp.Exactly)
	return trace, err
}

// search tries each timing until the smallest way is a run. Each shows that none is smaller than that way.
func (f *failure) search() (*interp.Trace, error) {
	timings := []interp.Timing{interp.OnceDue, interp.NoLater}
	switch {
	case f.budgets != [3]model.Duration{}: // they need a way to be late
		timings = timings[:1]
	case len(f.summed) > 0:
		slices.Reverse(timings)
	}
	var least size
	for _, timing := range timings {
		trace, hasFailed, err := f.smallestWay(timing, least.faults())
		if err != nil || trace != nil || !hasFailed {
			return trace, err
		}
		least = max(least, f.most)
	}
	f.most = least // a way that is no run may have hidden one of its size
	trace, _, err := f.firstRun(interp.Exactly)
	if trace == nil {
		return nil, cmp.Or(err, ErrUnsure)
	}
	return trace, nil
}

// smallestWay allows the fewest faults that any path has, and then ever more. That spares a long way its side turnings.
func (f *failure) smallestWay(timing interp.Timing, least int64) (trace *interp.Trace, hasFailed bool, err error) {
	fewest, err := f.fewestFaults()
	for spare := int64(0); err == nil; spare = 4*spare + 3 {
		faults := min(max(least, fewest)+spare, f.mostFaults)
		for _, c := range f.summed {
			if err := f.extend(c.byFaults, faults); err != nil {
				return nil, false, err
			}
		}
		f.most, f.wasTooLarge = size(faults+1)*aFault-1, false
		trace, hasFailed, err = f.firstRun(timing)
		if hasFailed || !f.wasTooLarge {
			break
		}
	}
	return trace, hasFailed, err
}

func (f *failure) fewestFaults() (int64, error) {
	fewest := f.distance[0].faults()
	for _, c := range f.summed {
		for faults := range min(fewest, f.mostFaults+1) {
			if err := f.extend(c.byFaults, faults); err != nil {
				return 0, err
			}
			if c.byFaults.canAdd(0, faults, c.least(), 0) {
				fewest = faults
				break
			}
		}
	}
	return fewest, nil
}

// firstRun looks among the smallest ways that fail for one that is a run.
func (f *failure) firstRun(timing interp.Timing) (trace *interp.Trace, hasFailed bool, err error) {
	const mostReplays = 8
	replays := 0
	err = f.run(timing, func(at *stage, e *end) bool {
		if at.size > f.most {
			return true
		}
		if f.isBroken(e) {
			f.most, hasFailed, trace, replays = at.size, true, f.replayed(at), replays+1
		}
		return trace != nil || replays == mostReplays
	})
	return trace, hasFailed, err
}
