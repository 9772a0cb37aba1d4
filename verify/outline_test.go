package verify_test

import (
	"flag"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"archlang/internal/randmodel"
	"archlang/internal/workload"
	"archlang/lang/model"
	"archlang/result"
	"archlang/search"
	"archlang/verify"
)

var outlineSeeds = flag.Uint64("outline-seeds", 60, "on how many random processes an outline is compared with the exact search")

func TestOutlineRules(t *testing.T) {
	c := checker(t, "builtin")
	c.Engine = search.Outline{Engine: search.Engine{MostStates: 60_000}}
	checkAsNamed(t, c, "outline.arch")
}

// In this duel an outline stands in the place of formulas, wherever it is sure.
func TestOutlineAgrees(t *testing.T) {
	t.Parallel()
	d := newDuel(t, 4000)
	for seed := *firstSeed; seed < *firstSeed+*outlineSeeds && !d.hasFailedOften(); seed++ {
		d.formulas.Engine = search.Outline{Engine: search.Engine{MostStates: 6000}, CountsFurther: seed%12 == 9}
		text, tests := timedCase(seed)
		process := resolve(t, text).Processes[0]
		for _, test := range tests {
			if outlined := outlineOf(d, process, test); outlined != nil {
				d.compare(process, test)
				compareWorstCases(d, process, test, outlined)
			}
		}
	}
	d.Logf("compared %d tests (%v); search gave up on %d more", d.compared, d.verdicts, d.gaveUp)
	if d.verdicts[result.Pass] < int(*outlineSeeds/5) {
		t.Error("too few tests pass for the comparison to show much")
	}
}

// timedCase writes a process whose deadlines are short enough for the exact search, and some tests of it.
func timedCase(seed uint64) (process string, tests []string) {
	if seed%5 == 0 {
		process, tests = workload.Everyday(seed, seed%10 == 0, 3000)
		return strings.NewReplacer("99999999", "40", "retry 10", "retry 6").Replace(process), tests
	}
	g := randmodel.New(seed)
	g.Plain = false
	seconds := 2 + g.IntN(9)
	if process = g.Looping(); seed%2 == 0 {
		g = randmodel.New(seed)
		process = g.Polling(seconds)
	}
	if seed%3 == 0 {
		process = withBounds(process, 5+g.IntN(2))
	}
	for range 4 {
		name := fmt.Sprint("seed ", seed)
		tests = append(tests, g.LoopTest(name), g.PollingTest(name, seconds+8))
	}
	return process, tests
}

var loopHead = regexp.MustCompile(`\b(loop|while [^{]*|each [a-z]+\b)`)

// withBounds gives loops and retries a bound that is just too large for an outline to count.
func withBounds(process string, bound int) string {
	process = loopHead.ReplaceAllString(process, fmt.Sprint("$1 max ", bound, " "))
	return strings.NewReplacer("retry {", fmt.Sprint("retry ", bound, " {"), "retry backoff", fmt.Sprint("retry ", bound, " backoff")).Replace(process)
}

func parsedTest(d *duel, process *model.Process, text string) *model.Test {
	test, err := process.ParseTest(text)
	if err != nil {
		d.Fatalf("%v\n%s", err, text)
	}
	return test
}

// outlineOf returns nil where an outline is not sure.
func outlineOf(d *duel, process *model.Process, text string) *result.Test {
	outlined := d.formulas.Check(d.Context(), parsedTest(d, process, text))
	if saysOf(outlined, search.ErrUnsure.Error()) {
		return nil
	}
	return outlined
}

func compareWorstCases(d *duel, process *model.Process, text string, outlined *result.Test) {
	const exact = "in the worst case"
	if len(outlined.Problems) != 1 || !saysOf(outlined, exact) {
		return
	}
	searched := d.search.Check(d.Context(), parsedTest(d, process, text))
	if saysOf(searched, exact) && !saysOf(searched, outlined.Problems[0].Message) {
		d.Errorf("%v, but search says %v\n%s%s", messages(outlined.Problems), messages(searched.Problems), process.Span.Source.Text, text)
	}
}

func TestAutoSettlesWhatFormulasFindHard(t *testing.T) {
	t.Parallel()
	const stage = `retry except full backoff 1s times 2 up to 1m { try within 10s { > %s.book may refuse full } }
		unwind always { retry backoff 1s times 2 up to 1m { try within 10s { > %[1]s.cancel } } }
		`
	saga := "process P { try within 24h { saga {\n" + fmt.Sprintf(stage, "Air") + fmt.Sprintf(stage, "Car") + "> Card.pay } } }\n"
	const retried = "process P { retry backoff 1s times 2 up to 100s { try within 1m { > A.x } } }\n"
	for _, c := range []struct{ text, want string }{
		{saga + `test "t" { given { loops end; finish } then { Air.cancel never; time total <= 24h } }`, "PASS"},
		// 1,000 attempts time out, the waits after them are 127s + 993 × 100s, and the last succeeds at once.
		{retried + `test "t" { given { faults <= 1000 } then { time total <= 159427s } }`, "PASS"},
		{retried + `test "t" { given { faults <= 1000 } then { time total < 159427s } }`, "FAIL"},
	} {
		test, auto := resolve(t, c.text).Tests[0], checker(t, "builtin")
		auto.EngineName = verify.Auto
		got := auto.Check(t.Context(), test)
		if string(got.Verdict) != c.want || got.Verdict == result.Fail && !saysOf(got, "is 159427s in the worst case") {
			t.Errorf("got %s, want %s\n%s", summary(got), c.want, c.text)
		}
	}
}

// Two retries cannot both give up within the bound on faults, but an outline that forgets their bounds thinks so.
func TestAnOutlineThatCountsFurtherIsNotMisled(t *testing.T) {
	const text = `process P { loop { try { retry 20 { > Bank.charge } } catch { if overdue: fail unpaid; set overdue }; if done: break } }
		test "t" { given { loops end; faults <= 30 } then { fail unpaid never } }`
	for countsFurther, want := range map[bool]result.Verdict{false: result.Open, true: result.Pass} {
		c := checker(t, "builtin")
		c.Engine = search.Outline{Engine: search.Engine{MostStates: 6000}, CountsFurther: countsFurther}
		if got := c.Check(t.Context(), resolve(t, text).Tests[0]); got.Verdict != want {
			t.Errorf("CountsFurther is %v: got %s, want %s", countsFurther, summary(got), want)
		}
	}
}
