package verify_test

import (
	"slices"
	"strings"
	"testing"

	"archlang/result"
)

// checkOne checks a test of a process, each given as what stands in its braces.
func checkOne(t *testing.T, process, test string) *result.Test {
	t.Helper()
	pkg := resolve(t, "process P {\n"+process+"\n}\ntest \"t\" {\n"+test+"\n}")
	return checker(t, "builtin").Check(t.Context(), pkg.Tests[0])
}

func assumedOf(t *testing.T, r *result.Test, kind result.AssumptionKind) string {
	t.Helper()
	if r.Verdict != result.Pass {
		t.Fatalf("%s: %v", r.Verdict, r.Problems)
	}
	var subjects []string
	for _, a := range r.Assumed {
		if a.Kind == kind {
			subjects = append(subjects, a.Subject)
		}
	}
	return strings.Join(subjects, " ")
}

func TestAProofListsTheCleanupsThatNoStopReaches(t *testing.T) {
	const saga = "saga { > a unwind > undo; > b }"
	for process, want := range map[string]string{
		"try { " + saga + " } on cancel { > c }":                        "undo",
		"try within 1h { " + saga + " }":                                "undo",
		"parallel until failure { " + saga + "; > c }":                  "undo",
		"try { > a } on cancel { > b } finally { > tidy; await done }":  "tidy done",
		"try { try { > a } finally { > tidy } } on cancel { > b }":      "tidy",
		"try { saga { " + saga + "; > c unwind > d; > e } } on x { }":   "undo d",
		"try { " + saga + " } on x { }; saga { > c unwind > d; > e }":   "undo",
		"saga { try { > a unwind > undo } on cancel { > c }; > b }":     "",
		"try { > a } on cancel { " + saga + " }":                        "",
		"try { " + saga + " } catch { > c } finally { > tidy }":         "",
		"try { > a } on cancel { > b }; try { > c } finally { > tidy }": "",
	} {
		r := checkOne(t, process, "when { *: any } then { a sometimes }")
		if got := assumedOf(t, r, result.CleansUp); got != want {
			t.Errorf("%s: lists %q, want %q", process, got, want)
		}
	}
}

func TestABudgetListsHowLongItTakesCallsToBe(t *testing.T) {
	const process = "> timed takes 1s; > pinned; > bare; await 1s"
	for check, want := range map[string][2]string{
		"time system <= 9s":   {"timed pinned", "bare"},
		"time total < 9s":     {"timed pinned", "bare"},
		"time business <= 9s": {},
		"time system >= 1s":   {},
	} {
		r := checkOne(t, process, "when { *: any; pinned: takes 2s } then { "+check+" }")
		if got := [2]string{assumedOf(t, r, result.TakesAsStated), assumedOf(t, r, result.TakesNoTime)}; got != want {
			t.Errorf("%s: lists %q, want %q", check, got, want)
		}
	}
}

func TestAProofListsTheCallsThatItTakesToBeNoQuicker(t *testing.T) {
	for _, c := range []struct{ process, check, want string }{
		{"try within 1m { retry backoff 1s { > a takes 30s } }; > b takes 1s", "a happens <= 2", "a"},
		{"try within 1m { > a takes 2m; > b }", "b never", "a"},
		{"try within 1m { retry 3 backoff 10s times 3 { > a takes 7s } }", "a happens <= 3", "a"},
		{"try within 1m { retry 3 backoff 1s { > a takes 7s } }", "a happens <= 3", ""},
		{"> a takes 1s cannot fail; > b", "time system >= 1s", "a"},
		{"> a takes 1s cannot fail; > b", "time system <= 1s", ""},
	} {
		r := checkOne(t, c.process, "when { *: any } then { "+c.check+" }")
		if got := assumedOf(t, r, result.TakesNoLess); got != c.want {
			t.Errorf("%s, %s: lists %q, want %q", c.process, c.check, got, c.want)
		}
	}
}

func TestAHappyPathThatReadsAsAProofIsAWarning(t *testing.T) {
	const plain, safe = "> a; > b", "> a cannot fail; > b cannot fail"
	for _, c := range []struct {
		process, test string
		warns         bool
	}{
		{plain, "then { a leads to b }", true},
		{plain, "then { b only after a }", true},
		{plain, "then { a never after b }", true},
		{plain, "when { } then { a; fail never }", true},
		{"try { " + safe + " } on cancel { }", "then { a leads to b }", true},
		{safe, "then { a leads to b }", false},
		{plain, "then { a; b }", false},
		{plain, "then { b only after a; finish }", false},
		{plain, "then { b leads to a }", false},
		{plain, "when { *: ok } then { a leads to b }", false},
		{plain, "when { *: any } then { b only after a }", false},
		{plain, "given { finish } then { a leads to b }", false},
		{"> a may fail; > b", "then { b only after a }", false},
	} {
		r := checkOne(t, c.process, c.test)
		var messages []string
		for _, d := range r.Warnings {
			messages = append(messages, d.Message)
		}
		isOfHappyPath := func(message string) bool { return strings.Contains(message, "only the happy path") }
		if slices.ContainsFunc(messages, isOfHappyPath) != c.warns {
			t.Errorf("%s, %s: warns %q", c.process, c.test, messages)
		}
	}
}
