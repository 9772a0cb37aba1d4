package asl_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"archlang/lang/asl"
	"archlang/lang/asl/asltest"
	"archlang/lang/diag"
	"archlang/lang/model"
	"archlang/lang/syntax"
)

// machine makes a definition in YAML that starts at A. Its first state is on line 3.
func machine(states ...string) string {
	return "StartAt: A\nStates:\n  " + strings.Join(states, "\n  ") + "\n"
}

const (
	task = "Type: Task, Resource: r"
	rule = "Variable: $.x, IsNull: true"
	ends = "Z: {Type: Pass, End: true}"
)

func withHandlers(field string, lists ...string) string {
	var handlers []string
	for _, list := range lists {
		next := ""
		if field == "Catch" {
			next = ", Next: Z"
		}
		handlers = append(handlers, "{ErrorEquals: ["+list+"]"+next+"}")
	}
	return machine("A: {"+task+", Next: Z, "+field+": [\n    "+strings.Join(handlers, ",\n    ")+"]}", ends)
}

func beating(definition string) string {
	return strings.Replace(definition, task, task+", HeartbeatSeconds: 9", 1)
}

var diagnosed = []struct{ name, text, want string }{
	{"m.json", "", "0: error: the file is empty"},
	{"m.json", "{\n\"StartAt\": \"A\",\n}", "2: error: this is not valid JSON"},
	{"m.json", "{\n\"StartAt\": \"A\"\n", "2: error: this is not valid JSON: it ends too soon"},
	{"m.json", "{}\n{}", "2: error: this is not valid JSON: there is more text"},
	{"m.json", strings.Repeat("[", 1001), "1: error: this nests deeper than the limit of 1000"},
	{"m.json", `{"name": "x"}`, "1: error: this is not a Step Functions definition"},
	{"m.json", `{"events": []}`, "1: error: this is the history of an execution"},
	{"m.yaml", "StartAt: A\nStates:\n\tA: 1\n", "3: error: this is not valid YAML"},
	{"m.yaml", "StartAt: A\n---\nStartAt: B\n", "3: error: a second YAML document"},
	{"m.yaml", "States: &s\n  A: *s\n", "2: error: this alias lies inside its own anchor"},
	{
		"sam/t.yaml", "Resources:\n  M:\n    Type: AWS::Serverless::StateMachine\n    Properties: {DefinitionUri: sm/m.json}\n",
		"4: error: sam/sm/m.json cannot be read",
	},
	{"m.yaml", machine("B: {Type: Succeed}"), "1: error: there is no state `A`"},
	{"m.yaml", machine("A: {Type: Pass, Next: Zed}", "Zee: {Type: Succeed}"), "3: error: there is no state `Zed`; did you mean `Zee`?"},
	{"m.yaml", machine("A: {Type: Succeed}", "A: {Type: Fail}"), "4: error: two states are named `A`"},
	{"m.yaml", machine("A: {Type: Tsak, End: true}"), "3: error: there is no type of state `Tsak`; did you mean `Task`?"},
	{"m.yaml", machine("A: {End: true}"), "3: error: the state `A` has no `Type`"},
	{"m.yaml", machine("A: {Type: Pass}"), "3: error: the Pass state `A` needs `Next`"},
	{"m.yaml", machine("A: {Type: Pass, End: true, Next: A}"), "3: error: the Pass state `A` has both `Next` and `End`"},
	{"m.yaml", machine("A: {Type: Pass, End: 'true'}"), "3: error: `End` must be true or false, and this is a string"},
	{"m.yaml", machine("A: {Type: Pass, Next: Z, Next: A}", ends), "3: error: the Pass state `A` has `Next` twice"},
	{"m.yaml", machine("A: {Type: Pass, Nxet: Z}", ends), "3: error: the Pass state `A` has an unknown field `Nxet`; did you mean `Next`?"},
	{"m.yaml", machine("A: {Type: Pass, Next: !Ref Then}"), "3: error: `Next` decides what can happen"},
	{"m.yaml", machine("A: {Type: Pass, End: true, Catch: []}"), "3: error: the Pass state `A` cannot have `Catch`"},
	{"m.yaml", machine("A: {" + task + ", End: true, Retries: []}"), "3: error: the Task state `A` has an unknown field `Retries`"},
	{"m.yaml", machine("A: {" + task + ", End: true, catch: []}"), "3: error: the Task state `A` has an unknown field `catch`"},
	{"m.yaml", machine("A: {" + task + ", End: true, Novel: 1}"), "3: warning: the Task state `A` has an unknown field `Novel`"},
	{"m.yaml", machine("A: {Type: Task, End: true}"), "3: error: the Task state `A` has no `Resource`"},
	{"m.yaml", machine("A: {Type: Wait, End: true}"), "3: error: the Wait state `A` needs one of"},
	{"m.yaml", machine("A: {Type: Wait, Seconds: 1.5, End: true}"), "3: error: `Seconds` must be a whole number"},
	{"m.yaml", machine("A: {Type: Choice, Choices: []}"), "3: error: `Choices` cannot be empty"},
	{"m.yaml", machine("A: {Type: Choice, Choices: [{Next: Z}], Defualt: Z}", ends), "3: error: the Choice state `A` has an unknown field `Defualt`"},
	{
		"m.yaml", machine("A: {" + task + ", End: true, Retry: [{ErrorEquals: [E], MaxAttemps: 1}]}"),
		"3: error: a retrier of `A` has an unknown field `MaxAttemps`",
	},
	{
		"m.yaml", machine("A: {" + task + ", End: true, Retry: [{ErrorEquals: [E], MaxAttempts: '${n}'}]}"),
		"3: error: `MaxAttempts` decides what can happen",
	},
	{
		"m.yaml", machine("A: {" + task + ", End: true, Retry: [{ErrorEquals: [E], BackoffRate: 0.5}]}"),
		"3: error: `BackoffRate` must be from 1 to",
	},
	{
		"m.yaml", machine("A: {Type: Parallel, Next: Z, Branches: [{StartAt: B, States: {B: {Type: Pass, Next: Z}}}]}", ends),
		"3: error: `Z` is in another `States`",
	},
	{
		"m.yaml",
		machine("A: {Type: Choice, Choices: [{"+rule+", Next: B}], Default: C}", "B: {Type: Pass, Next: C}", "C: {Type: Pass, Next: B}"),
		"4: warning: the loop through `B`, `C` has no way out",
	},
	{"m.yaml", machine("A: {Type: Succeed}", ends), "4: warning: nothing leads to the state `Z`"},
	{"m.yaml", machine("A: {Type: Pass, Next: B}", "B: {Type: Pass, Next: A}"), "3: warning: the loop through `A`, `B` has no way out"},
	{"m.yaml", machine("A: {Type: Pass, Next: A}"), "3: warning: the loop through `A` has no way out"},
	{"m.yaml", withHandlers("Catch", "States.TaskFailed", "E"), "5: warning: this catcher of `A` is never used"},
	{"m.yaml", withHandlers("Catch", "E", "F", "F, E"), "6: warning: this catcher of `A` is never used"},
	{"m.yaml", beating(withHandlers("Catch", "States.TaskFailed", "States.Timeout", "States.ALL")), "6: warning: this catcher of `A` is never used"},
	{"m.yaml", withHandlers("Retry", "States.TaskFailed", "E"), "5: warning: this retrier of `A` is never used"},
	{"m.yaml", beating(withHandlers("Retry", "States.Timeout", "States.HeartbeatTimeout")), "5: warning: this retrier of `A` is never used"},
	{"m.yaml", withHandlers("Retry", "States.TaskFailed", "States.ALL"), ""},
	{"m.yaml", withHandlers("Retry", "E", "E, F", "States.ALL"), ""},
	{"m.yaml", withHandlers("Catch", "States.All"), "4: warning: `States.All` is no error of Step Functions"},
	{"m.yaml", withHandlers("Catch", "State.TimeOut"), "4: warning: `State.TimeOut` is no error of Step Functions"},
	{"m.yaml", withHandlers("Catch", "States.Runtime"), "4: warning: this catcher of `A` is never used: nothing retries"},
	{"m.yaml", withHandlers("Catch", "E, States.Runtime"), "4: warning: `States.Runtime` always ends the execution"},
	{"m.yaml", withHandlers("Catch", "Timeout, SES.Timeout, States.Http.StatusCode.429"), ""},
}

func spell(problems []diag.Diagnostic) string {
	var lines []string
	for _, d := range problems {
		lines = append(lines, fmt.Sprintf("%d: %s: %s; %s", d.Line, d.Severity, d.Message, d.Hint))
	}
	return strings.Join(lines, "\n")
}

func TestEachMistakeGetsOneMessageAtItsLine(t *testing.T) {
	for _, c := range diagnosed {
		definition, problems := asl.Read(c.name, []byte(c.text))
		got := spell(problems)
		if !strings.HasPrefix(got, c.want) || len(problems) != min(1, len(c.want)) {
			t.Errorf("%s\ngot  %s\nwant %s", c.text, got, c.want)
		}
		if (definition == nil) != diag.HasErrors(problems) {
			t.Errorf("%s\na definition must come back exactly if there is no error", c.text)
		}
	}
}

func imported(t *testing.T, name, text string) string {
	t.Helper()
	definition, problems := asl.Read(name, []byte(text))
	if definition == nil {
		t.Fatalf("%s\n%s", text, spell(problems))
	}
	return syntax.Print(&syntax.Member{Form: definition.Import("P")})
}

const plainJSON = `{
  "StartAt": "Café",
  "States": {
    "Café": {"Type": "Task", "Resource": "${Arn}", "Next": "W"},
    "W": {"Type": "Wait", "Seconds": "${Pause}", "End": true}
  }
}
`

func TestEveryWayToSaveADefinitionReadsTheSame(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plainJSON)
	if err != nil {
		t.Fatal(err)
	}
	const yaml = "StartAt: Café\nStates:\n  Café:\n    Type: Task\n    Resource: !Sub ${Arn}\n    Next: W\n" +
		"  W:\n    <<: {Type: Wait, End: false}\n    Seconds: !Ref Pause\n    End: true\n"
	want := imported(t, "m.json", plainJSON)
	for name, text := range map[string]string{
		"bom.json":        "\uFEFF" + plainJSON,
		"crlf.json":       strings.ReplaceAll(plainJSON, "\n", "\r\n"),
		"utf16.json":      utf16,
		"decomposed.json": strings.Replace(plainJSON, "é", "e\u0301", 1),
		"escaped.json":    strings.Replace(plainJSON, "é", `\u00e9`, 1),
		"bare.tftpl":      strings.ReplaceAll(plainJSON, `"${Pause}"`, "${Pause}"),
		"json.yaml":       plainJSON,
		"tags.yml":        yaml,
		"described.json":  fmt.Sprintf(`{"name": "m", "definition": %q}`, plainJSON),
		"queried.json":    fmt.Sprintf("%q", plainJSON),
		"described.yaml":  "name: m\ndefinition: |\n  " + strings.ReplaceAll(plainJSON, "\n", "\n  "),
	} {
		if got := imported(t, name, text); got != want {
			t.Errorf("%s gives\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestPlacesInADescribedDefinitionAreThoseOfTheFile(t *testing.T) {
	broken := strings.Replace(plainJSON, `"Next": "W"`, `"Next": "Lost"`, 1)
	for name, text := range map[string]string{
		"m.json": fmt.Sprintf("{\n\"definition\": %+q\n}", broken),
		"m.yaml": "definition: |\n  " + strings.ReplaceAll(broken, "\n", "\n  "),
	} {
		_, problems := asl.Read(name, []byte(text))
		if len(problems) != 1 {
			t.Fatalf("%s: %s", name, spell(problems))
		}
		line := []rune(strings.Split(text, "\n")[problems[0].Line-1])
		if rest := string(line[problems[0].Column-1:]); !strings.HasPrefix(strings.TrimLeft(rest, `\"`), "Lost") {
			t.Errorf("%s: the error points at %q", name, rest)
		}
	}
}

func TestAliasesCannotMultiplyTheWork(t *testing.T) {
	text := "StartAt: A\nComment:\n  - &m0 {StartAt: A, States: {A: {Type: Succeed}}}\n"
	for level := range 60 {
		text += fmt.Sprintf("  - &m%d {StartAt: A, States: {A: {Type: Parallel, End: true, Branches: [*m%d, *m%[2]d]}}}\n",
			level+1, level)
	}
	definition, problems := asl.Read("m.yaml", []byte(text+"States: {A: {Type: Map, End: true, Iterator: *m60}}\n"))
	if definition != nil || len(problems) > 100 {
		t.Errorf("it gives %d diagnostics, and a definition: %v", len(problems), definition != nil)
	}
}

func TestALongRowOfChecksStaysFlatAndDeepNestingIsRefused(t *testing.T) {
	row := func(format string) []byte {
		states := []string{"A: {Type: Pass, Next: S0}", ends, fmt.Sprintf("S%d: {Type: Pass, Next: Z}", asl.MaxNesting+1)}
		for i := range asl.MaxNesting + 1 {
			states = append(states, fmt.Sprintf(format, i, i+1))
		}
		return []byte(machine(states...))
	}
	if _, problems := asl.Read("m.yaml", row("S%d: {Type: Choice, Choices: [{"+rule+", Next: Z}], Default: S%d}")); problems != nil {
		t.Error(spell(problems))
	}
	_, problems := asl.Read("m.yaml", row("S%d: {"+task+", Next: Z, Catch: [{ErrorEquals: [E], Next: S%d}]}"))
	if !strings.Contains(spell(problems), "nest deeper than the limit") {
		t.Errorf("got %q", spell(problems))
	}
}

// FuzzRead holds that whatever is accepted translates, prints, parses and resolves.
func FuzzRead(f *testing.F) {
	for _, c := range diagnosed {
		f.Add(c.text, strings.HasSuffix(c.name, ".json"))
	}
	for _, c := range translations {
		f.Add(c.definition, false)
	}
	f.Add(plainJSON, true)
	f.Add(fmt.Sprintf(`{"definition": %+q}`, plainJSON), true)
	f.Fuzz(func(t *testing.T, text string, isJSON bool) {
		name := "m.yaml"
		if isJSON {
			name = "m.json"
		}
		definition, problems := asl.Read(name, []byte(text))
		if (definition == nil) != diag.HasErrors(problems) {
			t.Fatalf("a definition must come back exactly if there is no error: %s", spell(problems))
		}
		if definition == nil {
			return
		}
		printed := syntax.Print(&syntax.Member{Form: definition.Import("P")})
		file, problems := syntax.Parse("m.arch", []byte(printed+"\nprocess Q from \"m\"\n"))
		if diag.HasErrors(problems) {
			t.Fatalf("%s\n%s", printed, spell(problems))
		}
		direct := file.Members[1].Form.(*syntax.Process)
		direct.Translation, _ = definition.Translate(direct, file.Source)
		pkg, problems := model.Resolve([]*syntax.File{file}, nil)
		if diag.HasErrors(problems) {
			t.Fatalf("%s\n%s", printed, spell(problems))
		}
		if asltest.CountOutcomes(pkg.Processes[0]) != len(pkg.Processes[1].Outcomes) {
			t.Fatalf("the outcomes must be those of the text, less its ways into loops:\n%s", printed)
		}
		for _, step := range pkg.Processes[1].Steps {
			if at := step.Span.Location(); at.File != name || at.Line < 1 {
				t.Fatalf("`%s` has no place in the definition", step.Head())
			}
		}
	})
}
