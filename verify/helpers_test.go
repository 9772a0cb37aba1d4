package verify_test

import (
	"fmt"
	"os"
	"runtime/debug"
	"testing"

	"archlang/internal/testenv"
	"archlang/lang/diag"
	"archlang/lang/model"
	"archlang/lang/syntax"
	"archlang/result"
	"archlang/verify"
)

// The collector runs as seldom as it does in the binary, which saves a quarter of the time.
func TestMain(m *testing.M) {
	debug.SetGCPercent(400)
	m.Run()
}

func resolve(t testing.TB, text string) *model.Package {
	t.Helper()
	file, problems := syntax.Parse("model.arch", []byte(text))
	if len(problems) > 0 {
		t.Fatalf("%s: %s\n%s", problems[0].Position(), problems[0].Message, text)
	}
	pkg, problems := model.Resolve([]*syntax.File{file}, nil)
	if diag.HasErrors(problems) {
		t.Fatalf("%v\n%s", problems, text)
	}
	return pkg
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// checker returns a checker on the named solver or on "search", or skips if that is not installed.
func checker(t testing.TB, solver string) *verify.Checker {
	t.Helper()
	if solver == "search" {
		c := checker(t, "builtin")
		c.EngineName = verify.Search
		return c
	}
	if solver != "builtin" && solver != "auto" {
		testenv.Need(t, solver)
	}
	newBackend, err := verify.Backends(solver)
	if err != nil {
		t.Fatal(err)
	}
	c := &verify.Checker{Options: verify.Options{Unroll: verify.DefaultUnroll, Timeout: verify.DefaultTimeout}, Backend: newBackend()}
	if solver != "auto" {
		c.EngineName = verify.Formulas
	}
	t.Cleanup(c.Backend.Close)
	return c
}

// summary spells what the contract fixes of a result, and why a test was aborted.
func summary(r *result.Test) string {
	text := fmt.Sprintf("%s underConstrained=%v", r.Verdict, r.UnderConstrained)
	if c := r.Counterexample; c != nil {
		text += fmt.Sprintf(" faults=%d steps=%d minimal=%v", c.Faults, c.Steps, c.Minimal)
	}
	if r.Aborted {
		text += " " + r.Problems[len(r.Problems)-1].Message
	}
	return text
}
