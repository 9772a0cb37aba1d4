package verify_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	"archlang/internal/randmodel"
	"archlang/lang/diag"
	"archlang/lang/model"
	"archlang/result"
	"archlang/verify"
)

var (
	engineCases = flag.Int("engine-cases", 2400, "how many random tests the two engines are compared on")
	midCases    = flag.Int("mid-cases", 60, "how many mid-sized tests of counts the two engines are compared on")
	failures    = flag.Int("failures", 1, "how many disagreements to show")
)

// duel checks tests on both engines.
type duel struct {
	*testing.T
	formulas, search *verify.Checker
	// gaveUp counts the tests that were too large for search, and withLoops the others that have a loop without a bound.
	compared, gaveUp, withLoops int
	verdicts                    map[result.Verdict]int
}

func newDuel(t *testing.T, states int) *duel {
	d := &duel{T: t, formulas: checker(t, "builtin"), search: checker(t, "search"), verdicts: map[result.Verdict]int{}}
	d.formulas.EngineName, d.search.Search.MostStates = verify.Formulas, states
	return d
}

func TestEnginesAgree(t *testing.T) {
	t.Parallel()
	d := newDuel(t, 1500)
	for seed := *firstSeed; d.compared < *engineCases && !d.hasFailedOften(); seed++ {
		g := randmodel.New(seed)
		var text string
		test := g.Test
		if d.withLoops*3 <= d.compared {
			g.Plain = false
			text, test = g.Looping(), g.LoopTest
		} else {
			text = g.Process(3 + g.IntN(12))
		}
		d.formulas.Unroll = 1 + g.IntN(3)
		d.search.Unroll = d.formulas.Unroll
		process := resolve(t, text).Processes[0]
		for range testsPerProcess {
			d.compare(process, test(fmt.Sprint("seed ", seed)))
		}
	}
	d.sumUp()
}

func (d *duel) hasFailedOften() bool { return d.verdicts["differ"] >= *failures }

func (d *duel) sumUp() {
	d.Logf("compared %d tests (%v), %d with a loop without a bound; search gave up on %d more",
		d.compared, d.verdicts, d.withLoops, d.gaveUp)
	if !d.Failed() && (d.verdicts[result.Pass] < d.compared/20 || d.gaveUp > d.compared/4) {
		d.Error("too few tests pass, or too many are left out, for the comparison to show much")
	}
}

func (d *duel) compare(process *model.Process, text string) {
	test, err := process.ParseTest(text)
	if err != nil {
		d.Fatalf("%v\n%s", err, text)
	}
	spec, faults := test.Bind()
	if len(faults) > 0 {
		return
	}
	searched := d.search.Check(d.Context(), test)
	if !searched.Aborted && searched.Verdict == result.Open && (saysOf(searched, "not decided") || saysOf(searched, "new state")) {
		d.gaveUp++
		return
	}
	if verify.NeedsSearch(spec) { // there is no second engine, but the result must be sound in itself
		if problem := d.difference(spec, text, searched, searched); problem != "" {
			d.Errorf("%s\n%s%s", problem, process.Span.Source.Text, text)
		}
		return
	}
	proved := d.formulas.Check(d.Context(), test)
	d.compared++
	d.verdicts[proved.Verdict]++
	if slices.ContainsFunc(process.Steps, (*model.Step).IsUnbounded) {
		d.withLoops++
	}
	if problem := d.difference(spec, text, proved, searched); problem != "" {
		d.verdicts["differ"]++
		d.Errorf("%s\nformulas: %s %v\nsearch:   %s %v\n// --unroll %d\n%s%s", problem,
			summary(proved), messages(proved.Problems), summary(searched), messages(searched.Problems),
			d.search.Unroll, process.Span.Source.Text, text)
	}
}

func messages(list []diag.Diagnostic) (texts []string) {
	for _, d := range list {
		texts = append(texts, fmt.Sprint(d.Position(), " ", d.Message))
	}
	return texts
}

func isAtOnePlace(a, b diag.Diagnostic) bool { return a.Position() == b.Position() }

// difference says what the engines do not agree on, if anything.
func (d *duel) difference(spec *model.Spec, text string, proved, searched *result.Test) string {
	if proved.Aborted || searched.Aborted {
		return "an internal error"
	}
	if c := searched.Counterexample; c != nil && c.Minimal && !c.Unfinished {
		if problem := replays(d.T, d.search, spec.Process, withWhen(text, c), c); problem != "" {
			return fmt.Sprint("the when block does not replay: ", problem, "\n", c.When)
		}
	}
	// How deep an open loop is searched is not fixed, so one engine may find a failure that the other does not.
	isOpen := func(r *result.Test) bool { return r.Verdict == result.Open }
	breaks := func(r *result.Test) bool { return r.Counterexample != nil }
	goesOn := func(r *result.Test) bool { return breaks(r) && r.Counterexample.Unfinished }
	mayBeOpen := !spec.LoopsEnd && slices.ContainsFunc(spec.Process.Steps, (*model.Step).IsUnbounded)
	switch {
	case mayBeOpen && (isOpen(proved) && breaks(searched) || isOpen(searched) && breaks(proved)):
	case breaks(proved) && breaks(searched) && (goesOn(proved) || goesOn(searched)): // whose size is not fixed
	case proved.Trap != nil && goesOn(searched), searched.Trap != nil && breaks(proved): // one failure hides another
	case proved.Verdict != searched.Verdict, proved.UnderConstrained != searched.UnderConstrained:
		return "the verdicts differ"
	case (proved.Trap == nil) != (searched.Trap == nil), breaks(proved) != breaks(searched):
		return "they fail for different reasons"
	case breaks(proved) && proved.Counterexample.Minimal && searched.Counterexample.Minimal && summary(proved) != summary(searched):
		return "the counterexamples differ in size"
	case !slices.Equal(proved.Covers, searched.Covers):
		return fmt.Sprint("they cover ", proved.Covers, " and ", searched.Covers)
	case slices.ContainsFunc(spec.Process.Steps, func(s *model.Step) bool { return s.All }):
		// Formulas take a value as used by a step that a terminator cuts off as it starts.
	case proved.Verdict == result.Pass && !slices.EqualFunc(proved.Warnings, searched.Warnings, isAtOnePlace):
		return fmt.Sprint("they warn ", messages(proved.Warnings), " and ", messages(searched.Warnings))
	}
	return ""
}

// A join forgets how its other branches ended once a terminator has run, but the loop is open all the same.
func TestALoopBesideATerminatorIsOpen(t *testing.T) {
	const text = `process P { parallel { loop { > A.x; if done: break }; finish all } }
test "t" { when { *: any } then { finish all } }`
	for _, engine := range []string{"builtin", "search"} {
		if r := checker(t, engine).Check(t.Context(), resolve(t, text).Tests[0]); r.Verdict != result.Open {
			t.Errorf("%s: %s", engine, summary(r))
		}
	}
}
