package encode_test

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var planted = flag.Bool("planted", false, "plant each wrong rule in the encoder, and see that package verify's tests catch it")

// wrongRules holds mistakes that an encoder could plausibly make.
var wrongRules = []struct{ name, file, right, wrong string }{
	{"a join takes the cause of the last branch that fails", "block.go",
		"e.endsUpTo(b, x.class))), x.when", "e.endsUpTo(b, x.class))), y.when.Not()"},
	{"the first terminator in the text always wins", "block.go",
		"e.Or(b.when(halted).Not(), e.Var().Not())", "solver.True"},
	{"no branch is ever cut short", "cut.go",
		"e.And(c.isCut, e.Var()).Not()", "solver.True"},
	{"a cut branch can skip a step and go on", "cut.go",
		"local = e.survives(p.a)", "local = solver.True"},
	{"a join adds up the time of its branches", "fold.go",
		"parallel: e.Max", "parallel: e.Add"},
	{"a terminator waits for the other branches' clocks", "fold.go",
		"ownBranch: true", "ownBranch: false"},
	{"a step that fails registers its compensation", "saga.go",
		"inReverse(b.when(normal),", "inReverse(solver.True,"},
	{"a saga that rolled back hands over too", "saga.go",
		"e.branch(b.b.when(failed), e.empty,", "e.branch(solver.False, e.empty,"},
	{"cases roll back in the order in which they ran", "saga.go",
		"&ordering{reversed: true}", "&ordering{}"},
	{"a join forgets what its branches counted", "flow.go",
		"e.addCounts(e.counters.own, solver.Balanced(counted, nil, e.addCounts))", "e.addCounts(e.counters.own, counted[0])"},
	{"a retry ignores its list of causes", "steps.go",
		"e.causeIs(s.Retries)", "e.causeIs(func(string) bool { return true })"},
	{"concurrent steps are in order", "order.go",
		"supply{e.Or(x.has, y.has), e.Or(x.lacks, y.lacks)}", "supply{e.Or(x.has, y.has), e.Or(x.lacks, e.And(y.lacks, x.has.Not()))}"},
	{"branches do not compete for partners", "order.go",
		"e.Max(e.Add(x.peak, y.high), e.Add(x.high, y.peak))", "e.Max(x.peak, y.peak)"},
	{"two concurrent steps make no chain of two", "chain.go",
		"isNext && b.event.inFork", "isNext && false"},
	{"a lower budget is checked against the longest wait", "checks.go",
		"{ return v.least }", "{ return v.most }"},
	{"cases always run in the order of the text", "select.go",
		"append(order.keys[i], e.Var())", "append(order.keys[i], solver.False)"},
	{"the first of many cases is looked for from the wrong end", "select.go",
		"backward != o.reversed", "backward == o.reversed"},
	{"a bound on faults leaves out its last", "bounds.go",
		`solver.Truth(c.Op == "<")`, `solver.Truth(c.Op != "==")`},
	{"a loop that uses up its rounds just ends", "loops.go",
		"e.exit(stuck, Int{})", "e.exit(breakOf(loop), Int{})"},
}

func TestPlantedFaultsAreCaught(t *testing.T) {
	for _, rule := range wrongRules {
		t.Run(rule.name, func(t *testing.T) {
			source, err := os.ReadFile(rule.file)
			if err != nil || strings.Count(string(source), rule.right) != 1 {
				t.Fatalf("%s does not hold %q exactly once: %v", rule.file, rule.right, err)
			}
			if !*planted {
				t.Skip("-planted runs it; it builds and runs the checker's tests once for each fault")
			}
			cmd := exec.Command("go", "test", "-overlay", overlay(t, rule.file, strings.Replace(string(source), rule.right, rule.wrong, 1)),
				"../verify", "-failfast", "-run", "BruteForce|ExactBounds|Rules|Conformance/builtin")
			if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), "--- FAIL") {
				t.Errorf("no test fails:\n%s", out)
			}
		})
	}
}

// overlay returns a file that has `go` read other text in place of a source file.
func overlay(t *testing.T, file, text string) string {
	replacement, list := filepath.Join(t.TempDir(), file), filepath.Join(t.TempDir(), "overlay.json")
	data, err := json.Marshal(map[string]any{"Replace": map[string]string{file: replacement}})
	for path, content := range map[string][]byte{replacement: []byte(text), list: data} {
		if err == nil {
			err = os.WriteFile(path, content, 0o600)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return list
}
