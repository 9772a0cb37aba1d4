// Package result holds what a run found, as plain data. The cache stores it, every
// report is drawn from it, and its JSON form is that of `--format json`.
//
// It holds no timings, so that equal inputs give equal output.
package result

import (
	"encoding/json"
	"fmt"
	"slices"

	"archlang/lang/diag"
)

// Verdict is what a test comes to.
type Verdict string

// The verdicts. Only Pass is ever green.
const (
	Pass Verdict = "PASS"
	Fail Verdict = "FAIL"
	Open Verdict = "OPEN"
)

// Route is a way to decide a test again.
type Route string

// The routes.
const (
	BySearch     Route = "search"
	BySolver     Route = "smt"
	NotRechecked Route = "no"
)

// Package is the result of one package.
type Package struct {
	Path   string `json:"path"`
	Cached bool   `json:"cached"`
	// Diagnostics holds an error if the package did not load.
	Diagnostics []diag.Diagnostic `json:"diagnostics"`
	Tests       []*Test           `json:"tests"`
	Processes   []*Process        `json:"processes"`
	Policies    []*Policy         `json:"policies"`
	// PoliciesSkipped says why the package's policies were not judged, if they were not.
	PoliciesSkipped string `json:"policiesSkipped,omitempty"`
	// InOtherShards counts the tests that would have run but for --shard.
	InOtherShards int `json:"inOtherShards,omitempty"`
	// Machine is set if it stands for one state machine of an audit, and not for a package.
	Machine *Machine `json:"-"`
}

// Test is the result of one test.
type Test struct {
	Process          string  `json:"process"`
	Name             string  `json:"name"`
	ID               string  `json:"id,omitempty"`
	Verdict          Verdict `json:"verdict,omitempty"`
	UnderConstrained bool    `json:"underConstrained"`
	Proof            bool    `json:"proof"`
	// Rechecked says, if a second opinion was asked for, what gave it.
	Rechecked Route `json:"rechecked,omitempty"`
	// RecheckedBySameEngine says that search gave both opinions, the second without its reductions.
	RecheckedBySameEngine bool `json:"recheckedBySameEngine,omitempty"`
	// Aborted marks a test whose solver failed, or that met an internal error.
	Aborted bool `json:"aborted,omitempty"`
	diag.Location
	// Problems says why the verdict is not PASS.
	Problems []diag.Diagnostic `json:"problems,omitempty"`
	Warnings []diag.Diagnostic `json:"warnings,omitempty"`
	// Assumed is what a passing test rests on, and Assumptions says that in words.
	Assumed        []Assumption `json:"assumed,omitempty"`
	Assumptions    []string     `json:"assumptions,omitempty"`
	Counterexample *Trace       `json:"counterexample,omitempty"`
	// Trap is the way into a round from which no run leaves its loop, under `loops end`.
	Trap *Trace `json:"trap,omitempty"`
	// Witnesses holds, on request, a trace for each `sometimes`, or else one trace
	// of a passing test.
	Witnesses []*Trace `json:"witnesses,omitempty"`

	// Covers holds the outcomes that a passing test covers, as indexes of its
	// process's outcomes.
	Covers []int `json:"-"`
}

// Process is the coverage of one process.
type Process struct {
	Name string `json:"name"`
	diag.Location
	Covered   int       `json:"covered"`
	Outcomes  int       `json:"outcomes"`
	Tested    bool      `json:"tested"`
	Proved    bool      `json:"proved"`
	Uncovered []Outcome `json:"uncovered,omitempty"`
	// Mutation is nil unless `mutate` or a policy asked for it.
	*Mutation
	// Drawing is the flow view's picture of the process, on request.
	Drawing json.RawMessage `json:"drawing,omitempty"`
}

// Outcome is one way that one place can go.
type Outcome struct {
	// Index is its number among the outcomes of its process.
	Index int    `json:"index"`
	File  string `json:"file"`
	Line  int    `json:"line"`
	// Place is the choice point, as in `if "fragile"`, and Way what it does.
	Place string `json:"place"`
	Way   string `json:"outcome"`
	// Pin would cover it in a scenario that gets there. It may be empty.
	Pin string `json:"pin,omitempty"`
	// Unreachable marks an outcome that no trace takes. It is worked out on request.
	Unreachable bool `json:"unreachable,omitempty"`
}

// Policy is the result of one policy.
type Policy struct {
	Name string `json:"name"`
	diag.Location
	Violations []Violation `json:"violations"`
	// Shared marks a policy of a --policy file, which every package of the run has.
	Shared bool `json:"shared,omitempty"`
	// Rules counts its rules. IdleRules holds the indexes of those that select no process of the package.
	Rules     int   `json:"rules"`
	IdleRules []int `json:"idleRules,omitempty"`
}

// Violation is a process that breaks a rule. The diagnostic is at the clause that failed.
type Violation struct {
	Process string `json:"process"`
	Clause  string `json:"clause"`
	Actual  string `json:"actual"`
	diag.Diagnostic
}

// NewPackage returns an empty result whose lists are [] in JSON, not null.
func NewPackage(path string) *Package {
	return &Package{
		Path: path, Diagnostics: []diag.Diagnostic{}, Tests: []*Test{}, Processes: []*Process{}, Policies: []*Policy{},
	}
}

// FullName is `Process/test name`.
func (t *Test) FullName() string { return t.Process + "/" + t.Name }

// Percent returns the coverage, unrounded.
func (p *Process) Percent() float64 {
	switch {
	case p.Outcomes > 0:
		return float64(100*p.Covered) / float64(p.Outcomes)
	case p.Tested:
		return 100
	}
	return 0
}

// Share spells the coverage, as in "46.1% (6 of 13 outcomes)". It rounds down, so
// that a figure which misses a bar never seems to reach it.
func (p *Process) Share() string {
	tenths := int(p.Percent()) * 10
	if p.Outcomes > 0 {
		tenths = 1000 * p.Covered / p.Outcomes
	}
	return fmt.Sprintf("%g%% (%d of %s)", float64(tenths)/10, p.Covered, Plural(p.Outcomes, "outcome"))
}

// WhyUncovered explains a coverage of nothing by passing proofs. It is "" for any other.
func (p *Process) WhyUncovered() string {
	if !p.Proved || p.Covered > 0 || p.Outcomes == 0 {
		return ""
	}
	return "a proof covers only the outcomes that it pins, and these leave them open; " +
		"`archlang suggest` writes scenarios"
}

// Loaded reports whether the package had no error that stops it.
func (p *Package) Loaded() bool { return !diag.HasErrors(p.Diagnostics) }

// Passed reports whether the package loaded, every test passed and every policy holds.
func (p *Package) Passed() bool {
	return p.Loaded() &&
		!slices.ContainsFunc(p.Tests, func(t *Test) bool { return t.Verdict != Pass }) &&
		!slices.ContainsFunc(p.Policies, func(policy *Policy) bool { return len(policy.Violations) > 0 })
}

// Tally counts what some packages came to.
type Tally struct {
	Passed, Failed, Open int
	// Proofs counts the proofs that passed, and Assuming those of them that rest on assumptions.
	Proofs, Assuming int
	// Aborted counts the open tests whose solver failed.
	Aborted                 int
	Unloaded, InOtherShards int
	Violations, Warnings    int
	Covered, Outcomes       int
	// Machines counts those of an audit, and Errors their findings that are errors.
	Machines, Errors int
}

// Count tallies packages.
func Count(packages ...*Package) (t Tally) {
	for _, p := range packages {
		t.InOtherShards += p.InOtherShards
		if !p.Loaded() {
			t.Unloaded++
		}
		for _, d := range p.Diagnostics {
			if d.Severity == diag.Warning {
				t.Warnings++
			}
		}
		if p.Machine != nil {
			t.addMachine(p.Machine)
		}
		for _, test := range p.Tests {
			t.add(test)
		}
		for _, policy := range p.Policies {
			t.Violations += len(policy.Violations)
		}
		for _, process := range p.Processes {
			t.Aborted += process.countSurvivors(func(s Survivor) bool { return s.Aborted })
			t.Covered, t.Outcomes = t.Covered+process.Covered, t.Outcomes+process.Outcomes
		}
	}
	return t
}

func (t *Tally) add(test *Test) {
	t.Warnings += len(test.Warnings)
	switch test.Verdict {
	case Pass:
		t.Passed++
	case Fail:
		t.Failed++
	case Open, "": // a test that is only listed has no verdict
		t.Open++
	default:
		panic("unknown verdict " + test.Verdict)
	}
	if test.Verdict == Pass && test.Proof {
		t.Proofs++
		t.Assuming += min(1, len(test.Assumed))
	}
	if test.Aborted {
		t.Aborted++
	}
}

// Tests returns the number of tests.
func (t Tally) Tests() int { return t.Passed + t.Failed + t.Open }

// Empty reports whether no test matched at all, in any shard, with no error to explain that.
func (t Tally) Empty() bool { return t.Tests()+t.InOtherShards+t.Unloaded == 0 }
