package audit_test

import (
	"fmt"
	"strings"
	"testing"

	"archlang/lang/asl"
	"archlang/lang/asl/audit"
)

// row makes a definition whose states, A, B, C and so on, each lead to the next unless they say otherwise.
func row(states ...string) string {
	text := "StartAt: A\nStates:\n"
	for i, state := range states {
		switch leads := fmt.Sprintf(", Next: %c", 'B'+i); {
		case strings.HasPrefix(state, "Type: Choice"), strings.HasPrefix(state, "Type: Fail"), strings.HasSuffix(state, "End: true"):
		case i == len(states)-1:
			state += ", End: true"
		default:
			state += leads
		}
		text += fmt.Sprintf("  %c: {%s}\n", 'A'+i, state)
	}
	return text
}

const (
	task            = "Type: Task, Resource: r"
	lambda          = `Type: Task, Resource: "arn:aws:states:::lambda:invoke"`
	pass            = "Type: Pass"
	last            = "Type: Pass, End: true"
	makesA          = "Type: Pass, Result: {a: 1, list: [1, 2]}"
	jsonata         = "QueryLanguage: JSONata\n"
	unknownLanguage = "QueryLanguage: ${language}\n"
	branch          = "{StartAt: X, States: {X: {Type: Pass, End: true}}}"
)

func reads(path string) string { return fmt.Sprintf("Type: Pass, Parameters: {x.$: %q}", path) }

func outputs(expression string) string {
	return fmt.Sprintf("Type: Pass, Output: %q", "{% "+expression+" %}")
}

func choice(rule, then, otherwise string) string {
	return fmt.Sprintf("Type: Choice, Choices: [{%s, Next: %s}], Default: %s", rule, then, otherwise)
}

// twice asks two questions of `$.v`. D is reached if both hold.
func twice(first, second string) string {
	return row(choice("Variable: $.v, "+first, "B", "C"), choice("Variable: $.v, "+second, "D", "C"), last, last)
}

func polls(timeout int, rule string) string {
	return fmt.Sprintln("TimeoutSeconds:", timeout) + row("Type: Wait, Seconds: 1", task, choice(rule, "D", "A"), last)
}

// Each want lists the findings as `rule state`, and may go on with a part of the first one's fix.
var audits = []struct{ name, definition, want string }{
	{"nothing is alleged of the input or of a result", row(reads("$.a.b"), task, reads("$.c[3].d")), ""},
	{"a field that a Pass left out", row(makesA, reads("$.other")), "missing-data B: add `other` to the `Result` of `A`"},
	{"a misspelt field", row(makesA, reads("$.lists")), "missing-data B: did you mean `list`?"},
	{"past the end of a list", row(makesA, reads("$.list[2]")), "missing-data B"},
	{"spaces, brackets and wildcards", row(makesA, "Type: Pass, Parameters: {a.$: '$.a ', b.$: \"$['list'].[1]\", c.$: '$.no[*]'}"), ""},
	{"an argument of an intrinsic", row(makesA, reads("States.Format('{}, {}', $.a, States.JsonToString($.b))")), "missing-data B"},
	{"the envelope of a function", row(lambda, reads("$.body")), "missing-data B: under `Payload`"},
	{"which a callback does not have", row(`Type: Task, TimeoutSeconds: 9, Resource: "arn:aws:states:::lambda:invoke.waitForTaskToken"`, reads("$.body")), ""},
	{"a ResultPath keeps the input", row(lambda+", ResultPath: $.r", reads("States.Array($.id, $.r.Payload.x)")), ""},
	{"a selector", row(task+", ResultSelector: {id.$: $.id}, ResultPath: $.r", reads("$.r.name")), "missing-data B"},
	{"the list of a Parallel", row("Type: Parallel, Branches: ["+branch+"]", reads("$.id")), "missing-data B: \"ResultPath\": \"$.results\""},
	{"a Map's items", row(makesA, "Type: Map, ItemsPath: $.items, ItemProcessor: "+branch), "missing-data B"},
	{"a Map over an empty list reads nothing", row("Type: Pass, Result: []", "Type: Map, ItemSelector: {a.$: $.a}, ItemProcessor: "+branch), ""},
	{"and gives an empty list", row("Type: Pass, Result: []", "Type: Map, ItemProcessor: "+branch, reads("$[0]")), "missing-data C"},
	{"an unknown resource that is given the token", row("Type: Task, Resource: '${r}', Parameters: {t.$: $$.Task.Token}"), "waits-for-ever A"},
	{"or is given it in JSONata", jsonata + row("Type: Task, Resource: '${r}', Arguments: {t: '{% $states.context.Task.Token %}'}"), "waits-for-ever A"},
	{"the execution's input is still there", row(makesA, reads("$$.Execution.Input.b")), ""},
	{"a substitution may be anything", row("Type: Pass, Result: {'${key}': 1}", reads("$.b"), "Type: Pass, Result: '${all}'", reads("$.b")), ""},
	{"a read on the case for an absence", row(choice("Variable: $.v, IsPresent: false", "B", "C"), reads("$.v")+", End: true", last), "missing-data B"},
	{
		"but not after a rule that only guards itself",
		row(choice("And: [{Variable: $.v, IsPresent: true}, {Variable: $.v, IsNull: true}]", "C", "B"), reads("$.v"), last), "",
	},
	{"a variable that is never assigned", jsonata + row(outputs("$price")), "missing-data A: assign it"},
	{"one that is tested", jsonata + row(outputs("$x ? $x : 1"), outputs("{'a': $x, 'b': $exists($x)}"), outputs("($x := 1; $x)")), ""},
	{"a merge", jsonata + row("Type: Pass, Output: {a: 1}", outputs("$merge([$states.input, {'b': 2}])"), outputs("$states.input.c")), "missing-data C"},
	{"a Comment allows it", row(makesA, reads("$.b")+", Comment: 'Known. archlang: allow dead-state, missing-data'"), ""},
	{"only its own rule", row(makesA, reads("$.b")+", Comment: 'archlang: allow dead-state'"), "missing-data B"},

	{"ranges that do not meet", twice("NumericGreaterThan: 5", "NumericLessThanEquals: 5"), "dead-state D"},
	{"ranges that touch", twice("NumericGreaterThanEquals: 5", "NumericLessThanEquals: 5"), ""},
	{"two types", twice("StringEquals: a", "IsNumeric: true"), "dead-state D"},
	{"patterns that do not meet", twice("StringMatches: '*-db'", "StringMatches: '*-web'"), "dead-state D"},
	{"patterns that do", twice("StringMatches: 'eu-*'", "StringMatches: '*-web'"), ""},
	{"a pattern that holds another", twice("StringMatches: 'eu-*-db'", "StringMatches: '*-db'"), "dead-state B"},
	{"times", twice("TimestampLessThan: '2030-01-01T00:00:00Z'", "TimestampGreaterThan: '2030-01-01T02:00:00+01:00'"), "dead-state D"},
	{"the length of a list", row(makesA, reads("States.ArrayLength($.list)"), choice("Variable: $.x, NumericEquals: 3", "D", "E"), pass, last), "dead-state D"},
	{"a Default that is there to be safe", row(makesA, choice("Variable: $.a, NumericEquals: 1", "C", "D"), last, "Type: Fail"), ""},

	{"a timeout that TaskFailed misses", row(task+", TimeoutSeconds: 9, Catch: [{ErrorEquals: [States.TaskFailed], Next: B}]", last), "uncaught-timeout A"},
	{"none with no limit", row(task+", Catch: [{ErrorEquals: [States.TaskFailed], Next: B}]", last), ""},
	{"an activity with no timeout", row("Type: Task, Resource: 'arn:aws:states:r:1:activity:Review'"), "waits-for-ever A"},
	{"a name that no branch lets out", row("Type: Parallel, Branches: [" + branch + "], Retry: [{ErrorEquals: [Busy]}]"), "dead-handler A"},
	{"a poll that fills the history", polls(3000, "Variable: $.done, IsPresent: true"), "history-limit B: wait at least 2s"},
	{"one that times out first", polls(2700, "Variable: $.done, IsPresent: true"), ""},
	{"one that counts", polls(3000, "Variable: $.round, NumericGreaterThan: 9"), ""},

	{"a path with no dollar", row("Type: Pass, InputPath: a.b"), "invalid A"},
	{"a reference that is none", row(reads("hello")), "invalid A"},
	{"an unknown function", row(reads("States.Formt('')")), "invalid A"},
	{"an unknown comparison", row(choice("Variable: $.v, StringEqual: a", "B", "B"), last), "invalid A: `StringEquals`"},
	{"an operand of another type", row(choice("Variable: $.v, NumericEquals: '1'", "B", "B"), last), "invalid A"},
	{"JSONata's field in JSONPath", row(task + ", Arguments: {}"), "invalid A: `Parameters`"},
	{"JSONPath's field in JSONata", jsonata + row(task+", ResultPath: $.r"), "invalid A: `Output`"},
	{"JSONata that does not parse", jsonata + row(outputs("{'a': 1,}")), "invalid A"},
	{"JSONata that is newer than the parser", jsonata + row(outputs("$states.input.a#$i.{'at': $i} /* each */")), ""},
	{"a language that is filled in, and must be JSONata", unknownLanguage + row(task+", Arguments: {}", outputs("1")), ""},
	{"or must be JSONPath", unknownLanguage + row(makesA, reads("$.other")), "missing-data B"},
	{"or that only a string tells", unknownLanguage + row("Type: Pass, Assign: {a: '{% $b %}'}"), "missing-data A"},
	{"or that can be neither", unknownLanguage + row(task+", Arguments: {}", makesA), "invalid A"},
	{"that of a state", row(task+", QueryLanguage: '${l}', Arguments: {}", makesA+", QueryLanguage: '${m}'"), ""},
	{"that of a state in JSONata", jsonata + row(task+", QueryLanguage: {Ref: L}, Arguments: {}"), ""},
	{"a number out of range", row(task + ", TimeoutSeconds: 0"), "invalid A"},
	{"a field of another type of state", row("Type: Wait, Seconds: 1, ResultPath: $.r"), "invalid A"},
	{"States.ALL not last", row(task + ", Retry: [{ErrorEquals: [States.ALL]}, {ErrorEquals: [E]}]"), "invalid A, dead-handler A"},
	{"what does not load", row("Type: Pass, Next: A, End: true"), "invalid A"},
}

func TestFindings(t *testing.T) {
	for _, c := range audits {
		findings, problems := audit.Machine(asl.Read("m.yaml", []byte(c.definition)))
		var got []string
		for _, f := range findings {
			got = append(got, f.Rule+" "+f.State)
		}
		want, fix, _ := strings.Cut(c.want, ": ")
		if strings.Join(got, ", ") != want || problems != nil || fix != "" && !strings.Contains(findings[0].Hint, fix) {
			t.Errorf("%s:\n%s\ngot  %v %v\nwant %s", c.name, c.definition, findings, problems, c.want)
		}
	}
}

// Forty settings that are each asked twice have far more combinations than are kept apart.
func TestAFaultIsStillFoundWhenPathsAreJoined(t *testing.T) {
	const settings = 40
	text := "StartAt: Book\nStates:\n  Book: {" + task + ", ResultPath: null, Next: C0}\n"
	for i := range 2 * settings {
		text += fmt.Sprintf("  C%d: {Type: Choice, Choices: [{Variable: $.s%d, IsPresent: true, Next: T%[1]d}], Default: C%[3]d}\n", i, i%settings, i+1)
		catch := ""
		if i == settings/2 {
			catch = fmt.Sprintf(", Catch: [{ErrorEquals: [E], Next: C%d}]", i+1)
		}
		text += fmt.Sprintf("  T%d: {%s, ResultPath: $.r%[1]d, Next: C%[3]d%s}\n", i, task, i+1, catch)
	}
	text += fmt.Sprintf("  C%d: {%s, End: true}\n", 2*settings, reads("$.id"))
	findings, problems := audit.Machine(asl.Read("m.yaml", []byte(text)))
	if len(findings) != 1 || problems != nil || !strings.Contains(findings[0].Message, "after `T20` fails") {
		t.Errorf("got %v %v", findings, problems)
	}
}
