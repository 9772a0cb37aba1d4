// Package audit finds the faults of a Step Functions definition that need no test to be seen.
// A finding is a diagnostic with a rule, a state, the shortest run that shows it, and the fix as its hint.
package audit

import (
	"slices"
	"strings"

	"archlang/lang/asl"
	"archlang/lang/asl/dataflow"
	"archlang/lang/diag"
	"archlang/lang/lazy"
)

// Rule is one kind of finding.
type Rule struct {
	Name     string
	Severity diag.Severity
	Summary  string
}

const (
	missingData     = "missing-data"
	waitsForEver    = "waits-for-ever"
	historyLimit    = "history-limit"
	uncaughtTimeout = "uncaught-timeout"
)

// Rules lists them all.
var Rules = []Rule{
	{asl.RuleInvalid, diag.Error, "AWS would refuse the definition."},
	{missingData, diag.Error, "A path reaches a read that must fail."},
	{waitsForEver, diag.Warning, "A callback or an activity has no timeout."},
	{historyLimit, diag.Warning, "A loop can pass 25,000 events before the machine's timeout."},
	{uncaughtTimeout, diag.Warning, "A Task has a catcher for States.TaskFailed, and none for its timeout."},
	{asl.RuleDeadHandler, diag.Warning, "No run takes a catcher or a retrier."},
	{asl.RuleDeadState, diag.Warning, "No run reaches a state or a case."},
}

// mostTraced is how many findings of one machine get a run. Each can be as long as the definition.
const mostTraced = 100

const gaveUp = "the data of this machine is too much to follow, so nothing is known of it"

type auditor struct {
	*asl.Definition
	graph    *dataflow.Graph
	states   []*dataflow.State
	byName   map[string]*dataflow.State
	findings []diag.Diagnostic
}

// Review adds the findings of a definition to what its reading gave, all as warnings. It leaves out those that
// a Comment allows.
func Review(d *asl.Definition, read []diag.Diagnostic) []diag.Diagnostic {
	a := &auditor{Definition: d, graph: d.Data(), byName: map[string]*dataflow.State{}}
	a.list(a.graph.Machine)
	a.findMissingData()
	for _, problem := range read {
		if s := a.byName[problem.State]; s != nil && problem.Rule == asl.RuleDeadHandler {
			problem.Trace = a.runTo(a.nearest(s), "is entered")
		}
		a.findings = append(a.findings, problem)
	}
	if a.graph.GaveUp {
		a.findings = append(a.findings, diag.Warningf(d.Span(a.graph.Machine.Start.At), gaveUp))
	} else {
		a.findDeadStates()
		a.findLongHistories()
	}
	for _, s := range a.states {
		a.checkTimeouts(s)
	}
	return diag.Sorted(slices.DeleteFunc(a.findings, a.isAllowed))
}

// Machine audits what the reading of a definition gave. The definition is nil if that has errors. Each finding has
// its rule's severity, and problems says why the machine cannot be read, or could not be audited in full.
func Machine(d *asl.Definition, read []diag.Diagnostic) (findings, problems []diag.Diagnostic) {
	if d != nil {
		read = Review(d, read)
	}
	for _, problem := range read {
		if i := slices.IndexFunc(Rules, func(rule Rule) bool { return rule.Name == problem.Rule }); i >= 0 {
			problem.Severity = Rules[i].Severity
			findings = append(findings, problem)
		} else if problem.Severity == diag.Error || problem.Message == gaveUp {
			problem.Severity = diag.Error
			problems = append(problems, problem)
		}
	}
	return findings, problems
}

// WithoutRules returns the problems of a definition that does not load as plain ones, for any command but the audit.
func WithoutRules(problems []diag.Diagnostic) []diag.Diagnostic {
	for i := range problems {
		problems[i].Rule, problems[i].State = "", ""
	}
	return problems
}

func (a *auditor) list(sc *dataflow.Scope) {
	for _, s := range sc.States {
		a.states, a.byName[s.Name] = append(a.states, s), s
		for _, inner := range s.Inner {
			a.list(inner)
		}
	}
}

func (a *auditor) finding(rule string, s *dataflow.State, at diag.Range, format string, args ...any) diag.Diagnostic {
	problem := diag.Warningf(a.Span(at), format, args...)
	problem.Rule, problem.State = rule, s.Name
	return problem
}

// nearest returns the point of a state that has the shortest run, or nil if no run gets there.
func (a *auditor) nearest(s *dataflow.State) (nearest *dataflow.Point) {
	for _, p := range a.graph.At(s) {
		if !p.IsDead && (nearest == nil || p.Length < nearest.Length) {
			nearest = p
		}
	}
	return nearest
}

var allowance = lazy.Regexp(`archlang:\s*allow\s+([a-z-]+(?:\s*,\s*[a-z-]+)*)`)

// isAllowed reports whether the Comment of a finding's state, or that of the machine, allows its rule.
func (a *auditor) isAllowed(problem diag.Diagnostic) bool {
	comments := a.Comment()
	if s := a.byName[problem.State]; s != nil {
		comments += "\n" + s.Node.Get("Comment").TextOf()
	}
	if !strings.Contains(comments, "archlang:") {
		return false
	}
	for _, found := range allowance().FindAllStringSubmatch(comments, -1) {
		if slices.Contains(strings.Fields(strings.ReplaceAll(found[1], ",", " ")), problem.Rule) {
			return true
		}
	}
	return false
}
