package verify

import (
	"math"
	"slices"

	"archlang/lang/model"
	"archlang/result"
)

// In the model a call lasts just its `takes`. This file says which passing proofs rest on that.

// assumedOfDurations lists how long a budget takes the calls to be. One with no `takes` counts
// as instant, and no other counts for more than its `takes`, though it be slow enough to time out.
func (j *job) assumedOfDurations() []result.Assumption {
	limitsCalls := func(c *model.Check) bool { return readsCalls(c) && !c.Op.Holds(1) }
	if !slices.ContainsFunc(j.spec.Then, limitsCalls) {
		return nil
	}
	alwaysTimes := func(pin *model.Pin) bool {
		return !slices.ContainsFunc(pin.Values, func(v model.Value) bool { return v.Takes == nil })
	}
	isTimed := func(s *model.Step) bool { return s.Takes > 0 || slices.ContainsFunc(j.spec.PinsAt(s), alwaysTimes) }
	untimed := j.callsWhere(func(s *model.Step) bool { return !isTimed(s) && !isInert(s) && s.AfterWindow == nil })
	return slices.Concat(ofSteps(result.TakesNoTime, untimed), ofSteps(result.TakesAsStated, j.callsWhere(isTimed)))
}

func readsCalls(c *model.Check) bool { return c.Kind == model.TimeCheck && c.Clock != model.Business }

// callsThatMustLast returns those of which it can matter that they are never quicker than their `takes`:
// to a lower limit on time, or to how much gets done before a deadline.
func (j *job) callsThatMustLast() []*model.Step {
	needsTime := func(c *model.Check) bool { return readsCalls(c) && !c.Op.Holds(-1) }
	hasLowerLimit := slices.ContainsFunc(j.spec.Then, needsTime)
	filled := filledDeadlines{}
	filled.delayOf(j.spec.Process.Body)
	canCutShort := func(by *model.Stopper) bool { return by.Kind == model.DeadlineStopper && filled[by.Owner] }
	return j.callsWhere(func(s *model.Step) bool {
		return s.Takes > 0 && (hasLowerLimit || slices.ContainsFunc(s.StoppedBy(), canCutShort))
	})
}

// filledDeadlines holds the `try`s whose bodies have delays that may add up to their deadlines.
type filledDeadlines map[*model.Step]bool

// delayOf returns no less than the stated delays of some steps can add up to, and notes the `try`s among them.
func (f filledDeadlines) delayOf(steps []*model.Step) (total float64) {
	for _, s := range steps {
		var inside float64
		for _, arm := range s.Arms {
			inside += f.delayOf(arm.Steps)
			if s.HasDeadline && arm.Role == model.BodyArm {
				f[s] = inside >= float64(s.After)
			}
		}
		for _, clause := range s.Clauses {
			if clause.Wait != nil {
				inside += float64(clause.Backoff(max(1, s.Max)))
			}
		}
		switch {
		case s.IsUnbounded() && inside > 0:
			inside = math.Inf(1)
		case s.Max > 0:
			inside *= float64(s.Max)
		}
		if s.Unwind != nil {
			inside += f.delayOf([]*model.Step{s.Unwind})
		}
		if s.Timeout != nil {
			inside += float64(s.Timeout.Least)
		}
		total += inside + float64(s.Takes+s.After)
	}
	return total
}
