package follow_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"archlang/lang/diag"
	"archlang/lang/model"
	"archlang/lang/record"
	"archlang/lang/syntax"
	"archlang/verify/follow"
)

func process(t *testing.T, text string) *model.Process {
	t.Helper()
	p, problems := resolve(text)
	if p == nil {
		t.Fatalf("%v\n%s", problems, text)
	}
	return p
}

func resolve(text string) (*model.Process, []diag.Diagnostic) {
	file, problems := syntax.Parse("m.arch", []byte(text))
	if len(problems) > 0 {
		return nil, problems
	}
	pkg, problems := model.Resolve([]*syntax.File{file}, nil)
	if diag.HasErrors(problems) {
		return nil, problems
	}
	return pkg.Processes[0], nil
}

// runOf reads a run from words: `+a` begins a call, `a` ends its oldest attempt, `a!cause` fails it, `a@1s`
// times it out, `a~` stops it, `?a` is a signal, `1s` a timer, and `finish`, `fail` and `stall` end the run.
// A name in capitals is a child.
func runOf(text string) *record.Run {
	run, open := &record.Run{}, map[string][]int{}
	for i, word := range strings.Fields(text) {
		e := record.Event{Kind: record.Ended, Label: word}
		length, err := syntax.ParseDuration(word)
		switch name := word[1:]; {
		case err == nil:
			e.Kind, e.Length = record.Waited, length
		case word == "finish":
			e.Kind = record.Closed
		case word == "fail":
			e.Kind, e.Outcome = record.Closed, record.Failed
		case word == "stall":
			e.Kind = record.Stalled
		case word[0] == '?':
			e.Kind, e.Name = record.Signalled, name
		case word[0] == '+':
			e.Kind, e.Name, e.Call, e.IsChild = record.Began, name, i, name == strings.ToUpper(name)
			open[name] = append(open[name], i)
		default:
			e.Name = word[:1]
			e.Call, open[e.Name] = open[e.Name][0], open[e.Name][1:]
			if name != "" {
				e.Outcome = map[byte]record.Outcome{'!': record.Failed, '@': record.TimedOut, '~': record.Stopped}[name[0]]
				e.Causes = []string{name[1:]}
				e.Length, _ = syntax.ParseDuration(name[1:])
			}
		}
		run.Events = append(run.Events, e)
	}
	return run
}

func TestRuns(t *testing.T) {
	const child = "do C; > z }\nsubprocess C { try { > a; if c: fail } finally { > b cannot fail } "
	// A run that is rejected has a `*` before the first event that cannot happen.
	for body, runs := range map[string][]string{
		"> S.a; > S.b":                  {"+a a +b b finish", "+a *+b a b finish", "+a a *finish", "+a a! *+b", "+a *a~"},
		"parallel { > a; > b }":         {"+a +b b a finish", "+a +b a! b fail", "+a +b a! *fail"},
		"> a may fail x":                {"+a a!x fail", "+a *a!y fail", "+a *a@1s fail"},
		"await 1h; > a":                 {"1h +a a finish", "*2h +a", "*+a", "*stall"},
		"> a; await 1h":                 {"*1h +a a finish"},
		"await s":                       {"?s finish", "stall", "?s *stall", "?t *finish"},
		"await s within 1h":             {"?s finish", "1h fail", "*stall", "*fail"},
		"try within 1m { > a }":         {"+a a@1m fail", "+a 1m a~ fail", "+a 1m fail", "+a *a@2m", "+a *a@10s", "+a *stall"},
		"try within 1m { > a; > b }":    {"+a a@10s fail", "+a a 1m *+b"},
		"> a times out after 1m":        {"+a a@1m fail", "+a *a@2m"},
		"retry 2 backoff 1s { > a }":    {"+a a! 1s +a a finish", "+a a! *+a", "+a a! 1s +a a! *1s"},
		"try { > a } on s { > b }":      {"+a ?s a~ +b b finish", "+a ?s +b a b finish", "+a ?s a finish", "+a *+b"},
		"parallel each x max 2 { > a }": {"finish", "+a +a a a finish", "+a +a *+a"},
		"parallel each x { retry 2 { try within 1m { > a } }; > b }": {"+a 1m a +a a +b b finish", "+a a +a a +b b *finish"},
		"parallel each x { retry 2 { > a; > b } }":                   {"+a a +b b! +a a +b b finish"},
		"loop max 2 { parallel each x { > a; > b }; await 1m }":      {"+a a +b b 1m +a a +b b 1m finish"},
		"parallel each x concurrency 1 { > a }":                      {"+a a +a a finish", "+a *+a"},
		"parallel until failure { > a; > b }":                        {"+a +b a! b~ fail", "+a +b a! fail", "+a +b b~ *a finish"},
		"try { " + strings.Replace(child, "> z }", "> z } on s { > y } }", 1): {
			"+C C +z z finish", "+C C! fail", "+C C! *+z", "*+z", "+C ?s C~ +y y finish", "+C ?s *+y",
		},
	} {
		f := follow.New(process(t, "process P { "+body+" }"), follow.Options{Strict: true})
		for _, text := range runs {
			before, _, isRejected := strings.Cut(text, "*")
			_, err := f.Follow(runOf(strings.ReplaceAll(text, "*", "")))
			mismatch, _ := errors.AsType[*follow.Mismatch](err)
			if isRejected && (mismatch == nil || mismatch.Index != len(strings.Fields(before))) || !isRejected && err != nil {
				t.Errorf("%s\n%s: %v", body, text, err)
			}
		}
	}
}

// Rounds that the record cannot tell apart are not tried in every order, nor their conditions in every combination.
func TestWideForksAreDecided(t *testing.T) {
	const rounds = 12
	p := process(t, "process P { parallel until failure each x { retry 2 { > a }; if c { > b } else { > d } }; > z }")
	body := strings.Repeat("+a ", rounds) + strings.Repeat("a +b b a! +a ", rounds/2) + strings.Repeat("a +d d ", rounds/2)
	for ending, fits := range map[string]bool{"+z z finish": true, "finish": false} {
		_, err := follow.New(p, follow.Options{}).Follow(runOf(fmt.Sprint(body, ending)))
		if _, isMismatch := errors.AsType[*follow.Mismatch](err); fits && err != nil || !fits && !isMismatch {
			t.Errorf("%s: %v", ending, err)
		}
	}
}

// Each of these would pass the limit on work if a state grew with the run, or each number of rounds were tried in turn.
func TestLongLogsAreDecided(t *testing.T) {
	const items, rounds = 10_000, 300
	for body, text := range map[string]string{
		"saga { each x { > a unwind > u }; > z }": strings.Repeat("+a a ", items) + "+z z! " + strings.Repeat("+u u ", items),
		"loop { await s; > a }":                   strings.Repeat("?s ", items) + strings.Repeat("+a a ", items-1) + "+a a! ",
		"parallel each x { retry 2 { > a }; if c { > b } }": strings.Repeat("+a a! +a a +a a +b b ", rounds/2) +
			"+a a! +a a! ",
	} {
		if _, err := follow.New(process(t, "process P { "+body+" }"), follow.Options{}).Follow(runOf(text + "fail")); err != nil {
			t.Errorf("%s: %v", body, err)
		}
	}
}

// The rounds that have done their work could each have ended at any time since.
func TestAWrongRunOfManyRoundsIsRejected(t *testing.T) {
	p := process(t, "process P { parallel each x concurrency 2 { retry 3 { > a }; if c { > b } }; > z }")
	_, err := follow.New(p, follow.Options{}).Follow(runOf("+a " + strings.Repeat("+a a ", 300) + "a finish"))
	if mismatch, _ := errors.AsType[*follow.Mismatch](err); mismatch == nil || mismatch.Event.Kind != record.Closed {
		t.Error(err)
	}
}

// A saga keeps its older compensations in bundles. Each must still run, in its turn.
func TestALongSagaIsUndoneInOrder(t *testing.T) {
	const items = 25
	p := process(t, "process P { saga { each x { saga { each y { if c { > a unwind > u } else { > b unwind > v } } } }; > z } }")
	work := strings.Repeat("+a a +a a +b b ", items) + "+z z! "
	for undone := range 3 {
		text := work + strings.Repeat("+v v +u u +u u ", items-undone/2) + strings.Repeat("+u u ", undone%2) + "fail"
		_, err := follow.New(p, follow.Options{}).Follow(runOf(text))
		if _, isMismatch := errors.AsType[*follow.Mismatch](err); undone == 0 && err != nil || undone > 0 && !isMismatch {
			t.Errorf("case %d: %v", undone, err)
		}
	}
}
