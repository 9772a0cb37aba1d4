package search

import (
	"slices"

	"archlang/lang/interp"
	"archlang/lang/model"
)

// ceiling is a check of `then` that limits a clock or a count from above. An outline has its sum on the edges.
type ceiling struct {
	*model.Check
	monitor int
	// adds holds, by edge, the most that the edge adds to the sum.
	adds []int64
	// anyhow takes no note of faults, and byFaults does.
	anyhow, byFaults *longestPaths
}

// ceilingsOf returns those of a test, whose monitors follow those of `given`. A small count is cheaper in a monitor.
func ceilingsOf(spec *model.Spec) (ceilings []ceiling) {
	for i, c := range spec.Then {
		isSum := isBudget(c) || c.Kind == model.CountCheck && c.N > interp.FewRounds
		if isSum && isCeiling(c) {
			ceilings = append(ceilings, ceiling{Check: c, monitor: len(spec.Given) + i})
		}
	}
	return ceilings
}

func isCeiling(c *model.Check) bool { return !c.Sometimes && c.IsCeiling() && c.Accepts(0) }

// least returns the least sum that breaks the check.
func (c *ceiling) least() int64 { return c.N + int64(bit(c.Accepts(c.N))) }

// countsSteps reports whether each event of a count is a step.
func (c *ceiling) countsSteps() bool {
	isNoCall := func(s *model.Step) bool { return s.Kind != model.Call }
	return !slices.ContainsFunc(c.Ref.Places, isNoCall)
}

// soFar returns what a way has added to the sum for good, if nothing has been banked.
func (c *ceiling) soFar(at *config) int64 {
	if isBudget(c.Check) {
		return int64(at.state.Settled()[c.Clock])
	}
	return at.monitors[c.monitor].Count
}

// bank moves what the last edge has added to each sum from its config to the edge.
func (g *graph) bank(next *config) {
	for i := range g.ceilings {
		c := &g.ceilings[i]
		c.adds = append(c.adds, c.soFar(next))
		if next.monitors[c.monitor].Count > 0 { // the edge has changed the monitors, so they are its own
			next.monitors[c.monitor].Count = 0
		}
	}
	next.credit = 0
	if g.horizons != [3]model.Duration{} {
		next.state.Bank()
	}
}

// withinBound returns the longest paths as far as `given` allows faults.
func (r *outline) withinBound(c *ceiling) (*longestPaths, error) {
	if r.mostFaults == noBound {
		return c.anyhow, nil
	}
	return c.byFaults, r.extend(c.byFaults, r.mostFaults)
}

// mayBreak reports whether some path within the bound on faults breaks a ceiling, or there are too many to tell.
func (r *outline) mayBreak(c *ceiling) bool {
	if !c.anyhow.canAdd(0, 0, c.least(), 0) {
		return false
	}
	paths, err := r.withinBound(c)
	return err != nil || paths.canAdd(0, r.mostFaults, c.least(), 0)
}

// ceilingOf returns nil for a check that is none.
func (r *outline) ceilingOf(check *model.Check) *ceiling {
	if i := slices.IndexFunc(r.ceilings, func(c ceiling) bool { return c.Check == check }); i >= 0 {
		return &r.ceilings[i]
	}
	return nil
}
