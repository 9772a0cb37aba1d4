package encode

import (
	"archlang/lang/model"
	"archlang/solver"
)

// The cases of a select can use up a deadline, and then their order seems to matter at every step.
// But if all those that end normally fit before it, each goes as it would if it were first, in any
// order. Only the last needs to know the time, which is then their sum.

// onlyLastCaseMeetsDeadline reports whether no case of a select can end normally past a deadline, as
// one with a cleanup can, or needs the time to tell how far a loop must be unrolled.
func onlyLastCaseMeetsDeadline(s *model.Step) bool {
	isPlain := true
	for _, arm := range s.Arms {
		model.VisitAll(arm.Steps, func(inner *model.Step) {
			hasCleanup := inner.Kind == model.Saga || inner.Kind == model.Try && inner.Finally() != nil
			isPlain = isPlain && !hasCleanup && !inner.IsUnbounded()
		})
	}
	return isPlain
}

// casesBeforeDeadline builds each case twice: as one of those that end normally, and as the last.
func (e *Encoding) casesBeforeDeadline(s *model.Step) *block {
	n := len(s.Arms)
	early := e.casesApart(s)
	runs, isLast := e.choiceVars.takeMany(e.Builder, n), e.choiceVars.takeMany(e.Builder, n)
	times := make([]duration, n)
	for i, c := range early {
		times[i] = e.pickDuration(e.And(runs[i], isLast[i].Not()), c.ending(normal).state.parts().spent, duration{})
	}
	before := solver.Balanced(times, duration{}, e.sumOf)
	isTooLong := e.And(e.AtLeast(before.least, 1), e.overruns(before.least))

	deadlines := e.frame.deadlines
	e.frame.deadlines = e.advanced(deadlines, before)
	last := e.casesApart(s)
	e.frame.deadlines = deadlines

	// A last case never counts as ending normally, so a run with two of them is void.
	endsLast := breakOf(s)
	cases := make([]*block, n)
	for i := range cases {
		cases[i] = e.either(isLast[i], e.resume(last[i], normal, endsLast), e.voidUnlessNormal(early[i]))
	}
	whole := e.resume(e.inAnyOrder(cases, runs), endsLast, normal)
	return e.branch(isTooLong, func() *block { return e.exit(void, Int{}) }, func() *block { return whole })
}

func (e *Encoding) voidUnlessNormal(b *block) *block {
	for _, end := range b.ends {
		if end.class != normal && end.class != void {
			b = e.resume(b, end.class, void)
		}
	}
	return b
}
