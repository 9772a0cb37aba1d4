package verify_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"archlang/result"
)

// Whether the cases of a select can act on each other through a deadline is decided by a trial.
// The deadlines here lie near the sum of the cases, where that is a close call.
func TestSelectsUnderDeadlines(t *testing.T) {
	steps := []string{
		"> S$.do takes @", "> S$.do takes @ cannot fail", "await @", "await S$.do within @ else { }",
		"try within @ { > S$.do takes 1s } else { }", "try { await @ } finally { > S$.do takes @ cannot fail }",
		"select inner$ { x: await @; y: > S$.do takes @ cannot fail }", "if c$ { await @ }",
		"parallel { await @; > S$.do takes @ }", "retry 2 backoff @ { > S$.do takes 1s }", "if c$ { }",
		"> S$.do takes @ unwind > S$.undo takes @ cannot fail", "try { await @ } on S$.do { await @ }",
	}
	checks := []string{"finish", "faults == 0", "time total < @", "Z.end never", "Z.late never", "Z.end only after S0.do",
		"S1.do never after S0.do", "time total > @"}
	pins := []string{"*: any", "*: ok", `*: any; "await": ok`}
	c, verdicts := checker(t, "builtin"), map[result.Verdict]int{}
	for seed := *firstSeed; seed < *firstSeed+uint64(*randomCases/16) && !t.Failed(); seed++ {
		r := rand.New(rand.NewPCG(seed, 2))
		pick := func(texts []string, number int) string { return anyOf(r, texts, number) }
		text := fmt.Sprintf("process P {\nsaga { try within %ds {\n%s\nselect s {\na { %s }\nb { %s }\nc { %s }\n}\n"+
			"> Z.end cannot fail\n} else { > Z.late cannot fail } }\n}\n",
			3+r.IntN(20), pick(steps, 3), pick(steps, 0), pick(steps, 1), pick(steps, 2))
		test := fmt.Sprintf("test \"seed %d\" {\nwhen { %s }\nthen { %s }\n}\n", seed, pick(pins, 0), pick(checks, 0))
		verdict, _ := compare(t, c, resolve(t, text).Processes[0], test)
		verdicts[verdict]++
	}
	if !t.Failed() && (verdicts[result.Pass] == 0 || verdicts[result.Fail] == 0) {
		t.Errorf("the verdicts are %v, so the test shows little", verdicts)
	}
}
