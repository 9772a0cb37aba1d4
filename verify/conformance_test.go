package verify_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"archlang/lang/model"
	"archlang/result"
	"archlang/verify"
)

type expectedTest struct {
	Process, Name    string
	Verdict          result.Verdict
	UnderConstrained *bool
	Faults, Steps    *int
	Unfinished       *bool
}

type expectedPackage struct {
	Tests     []expectedTest
	Processes []struct {
		Name              string
		Covered, Outcomes int
	}
}

func TestConformance(t *testing.T) {
	dirs, err := filepath.Glob("../testdata/conformance/*")
	if err != nil || len(dirs) == 0 {
		t.Fatalf("no conformance packages: %v", err)
	}
	for _, solver := range []string{"builtin", "z3", "cvc5", "auto", "search"} {
		for _, dir := range dirs {
			isOnSearch := strings.Contains(dir, "variables") || strings.Contains(dir, "protocol")
			if isOnSearch && solver != "builtin" {
				continue
			}
			t.Run(solver+"/"+filepath.Base(dir), func(t *testing.T) {
				t.Parallel()
				var want expectedPackage
				if err := json.Unmarshal([]byte(read(t, filepath.Join(dir, "expected.json"))), &want); err != nil {
					t.Fatal(err)
				}
				conform(t, checker(t, solver), resolve(t, read(t, filepath.Join(dir, "model.arch"))), want)
			})
		}
	}
}

func conform(t *testing.T, c *verify.Checker, pkg *model.Package, want expectedPackage) {
	if len(pkg.Tests) != len(want.Tests) || len(want.Processes) > 0 && len(pkg.Processes) != len(want.Processes) {
		t.Fatalf("%d tests and %d processes, want %d and %d", len(pkg.Tests), len(pkg.Processes), len(want.Tests), len(want.Processes))
	}
	results := map[*model.Process][]*result.Test{}
	for i, test := range pkg.Tests {
		got := c.Check(t.Context(), test)
		results[test.Process] = append(results[test.Process], got)
		if !want.Tests[i].matches(got) {
			row, _ := json.Marshal(want.Tests[i])
			t.Errorf("%s: got %s, want %s", test.FullName(), summary(got), row)
		}
	}
	for i, w := range want.Processes {
		p := pkg.Processes[i]
		got := verify.Coverage(p, results[p], true)
		if got.Name != w.Name || got.Covered != w.Covered || got.Outcomes != w.Outcomes || len(got.Uncovered) != w.Outcomes-w.Covered {
			t.Errorf("%s: covers %d of %d, want %+v; uncovered: %v", got.Name, got.Covered, got.Outcomes, w, got.Uncovered)
		}
	}
}

func (w expectedTest) matches(got *result.Test) bool {
	c := got.Counterexample
	if w.Unfinished != nil && *w.Unfinished != (c != nil && c.Unfinished) {
		return false
	}
	if w.Unfinished != nil && *w.Unfinished { // the size of such a counterexample is not fixed
		c = nil
	}
	return got.Process == w.Process && got.Name == w.Name && got.Verdict == w.Verdict && !got.Aborted &&
		(w.UnderConstrained == nil || got.UnderConstrained == *w.UnderConstrained) &&
		(c == nil) == (w.Faults == nil) && (c == nil || c.Minimal && c.Faults == *w.Faults && c.Steps == *w.Steps)
}

func TestRules(t *testing.T) {
	for _, file := range []string{"rules.arch", "loops.arch", "search.arch"} {
		checkAsNamed(t, checker(t, "builtin"), file)
	}
}

func checkAsNamed(t *testing.T, c *verify.Checker, file string) {
	for _, test := range resolve(t, read(t, "../testdata/"+file)).Tests {
		r := c.Check(t.Context(), test)
		if r.Aborted || !strings.HasPrefix(test.Name, headline(r)+" ") {
			t.Errorf("%s: %s %v", test.FullName(), headline(r), messages(r.Problems))
		}
	}
}

// headline spells a result as the name of a rule's test starts.
func headline(r *result.Test) string {
	c := r.Counterexample
	switch {
	case r.Trap != nil:
		return "FAIL trap"
	case c == nil && r.Verdict == result.Fail:
		return "FAIL with no counterexample"
	case c == nil:
		return string(r.Verdict)
	case !c.Minimal:
		return "FAIL, but not proved minimal"
	case c.Unfinished:
		return fmt.Sprintf("FAIL %d %d unfinished", c.Faults, c.Steps)
	}
	return fmt.Sprintf("FAIL %d %d", c.Faults, c.Steps)
}
