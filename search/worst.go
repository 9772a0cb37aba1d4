package search

import (
	"slices"
	"sync"

	"archlang/engine"
	"archlang/lang/interp"
	"archlang/lang/model"
)

// Extreme implements engine.Runs.
func (r *outline) Extreme(clock model.Clock, most bool, from *interp.Trace) (engine.Reading, error) {
	if !most {
		return engine.Reading{}, ErrUnsure
	}
	worst, err := r.worstCase(clock)
	if err != nil && from != nil {
		worst = from.Clocks[clock].Most
		return engine.Reading{Time: worst, IsExact: worst == interp.Unbounded}, nil
	}
	return engine.Reading{Time: worst, IsExact: true}, err
}

// Growing implements engine.Runs. Unless the worst case can be found, it is the first loop that can take time as it
// comes round, with no fault if those are bounded.
func (r *outline) Growing(budget *model.Check) (*model.Step, error) {
	if _, err := r.worstCase(budget.Clock); err == nil {
		return nil, nil
	}
	var barred []fact
	if r.mostFaults != noBound {
		barred = []fact{{kind: faulted}}
	}
	timeless := append(slices.Clip(barred), fact{movedClock, int(budget.Clock)})
	for _, loop := range r.loopsThat(cameRound, passedBound) {
		if !slices.Equal(r.cycling(loop, 0, barred...), r.cycling(loop, 0, timeless...)) {
			return loop, nil
		}
	}
	return nil, nil
}

// worstCase returns the most that a clock reads in a trace.
func (r *outline) worstCase(clock model.Clock) (model.Duration, error) {
	if r.worstCases[clock] == nil {
		r.worstCases[clock] = sync.OnceValues(func() (model.Duration, error) {
			ordered, err := r.withoutTwins()
			if err != nil {
				return 0, err
			}
			return ordered.latestEnd(clock)
		})
	}
	return r.worstCases[clock]()
}

// latestEnd follows first the way that can still end latest. So the first to end is the worst case, if it is a run.
func (r *outline) latestEnd(clock model.Clock) (model.Duration, error) {
	isOnClock := func(c ceiling) bool { return isBudget(c.Check) && c.Clock == clock }
	c := &r.ceilings[slices.IndexFunc(r.ceilings, isOnClock)]
	paths, err := r.withinBound(c)
	if err != nil || paths.from(0, r.mostFaults) == infinite {
		return 0, ErrUnsure
	}
	s := bestSearch{outline: r}
	s.budgets[clock] = interp.Unbounded
	s.costOf = func(soFar size) size { return size(bit(r.mostFaults != noBound)) * size(soFar.faults()) * aFault }
	s.estimate = func(n int32, at *config, soFar size) (rank, bool) {
		left := r.mostFaults - soFar.faults()
		if left < 0 || paths.from(n, left) == noPath {
			return rank{}, false
		}
		if at.state.HasEnded() {
			_, clocks := at.state.Outcome()
			return rank{whole: -size(clocks[clock].Most)}, true
		}
		rest := paths.from(n, left)
		return rank{-size(c.soFar(at) + rest), size(rest)}, true
	}
	var trace *interp.Trace
	var worst model.Duration
	defer r.lend(r.left / 4)()
	err = s.run(interp.OnceDue, func(at *stage, e *end) bool {
		trace, worst = s.replayed(at), e.clocks[clock].Most
		return true
	})
	if err != nil || trace == nil || trace.Clocks[clock].Most != worst {
		return 0, ErrUnsure
	}
	return worst, nil
}
