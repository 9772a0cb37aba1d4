package replay_test

import (
	"encoding/json"
	"errors"
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"archlang/lang/asl"
	"archlang/lang/asl/asltest"
	"archlang/lang/asl/history"
	"archlang/lang/diag"
	"archlang/lang/load"
	"archlang/lang/syntax"
	"archlang/verify/replay"
)

var machines = flag.Int("machines", 400, "how many random definitions to try")

func marshal(t testing.TB, value any) []byte {
	t.Helper()
	data, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// bothWays loads a definition as a process that is from it, and as the text that `import` prints.
func bothWays(t *testing.T, name string, data []byte) (direct, imported *replay.Target, problems []diag.Diagnostic) {
	t.Helper()
	definition, problems := asl.Read(name, data)
	if definition == nil {
		return nil, nil, problems
	}
	text := syntax.Print(&syntax.Member{Form: definition.Import("Copy")})
	tree := load.Tree{FS: fstest.MapFS{"a/b/" + name: {Data: data}, "c/copy.arch": {Data: []byte(text)}}}
	targets, problems := replay.Load(tree.Find([]string{"a/b/" + name, "c"}))
	if len(targets) != 2 {
		t.Fatalf("it does not load: %v\n%s", problems, text)
	}
	if a, b := asltest.CountOutcomes(targets[0].Process), asltest.CountOutcomes(targets[1].Process); a != b {
		t.Errorf("the definition has %d outcomes, and its import %d:\n%s", a, b, text)
	}
	return targets[0], targets[1], nil
}

func replayEvents(t *testing.T, target *replay.Target, events []event) (*replay.Scenario, error) {
	t.Helper()
	execution, problem := history.Read("history.json", marshal(t, map[string]any{"events": events}))
	if problem != nil {
		return nil, errors.New(problem.Message)
	}
	return target.Replay(execution)
}

// eachExecution runs random definitions a few times each.
func eachExecution(t *testing.T, try func(direct, imported *replay.Target, events []event) (problem string)) {
	for seed := range uint64(*machines) {
		random := rand.New(rand.NewPCG(seed, 0))
		m := (&designer{Rand: random}).machine(0)
		if seed%5 == 0 {
			m.TimeoutSeconds = 1_000_000
		}
		direct, imported, problems := bothWays(t, "m.json", marshal(t, m))
		if direct == nil {
			t.Fatalf("seed %d: %v", seed, problems)
		}
		for range 6 {
			events := execute(m, random)
			if events == nil {
				continue
			}
			if problem := try(direct, imported, events); problem != "" {
				t.Fatalf("seed %d: %s\n%s\n%v", seed, problem, imported.File.Data, events)
			}
		}
	}
}

func TestEveryExecutionIsARunOfTheTranslation(t *testing.T) {
	replayed, refused := 0, 0
	eachExecution(t, func(direct, imported *replay.Target, events []event) string {
		for _, target := range []*replay.Target{direct, imported} {
			_, err := replayEvents(t, target, events)
			switch {
			case err == nil:
				replayed++
			case strings.Contains(err.Error(), "stopped before any state that takes time"):
				refused++
			default:
				return target.Process.Name + ": " + err.Error()
			}
		}
		return ""
	})
	t.Logf("%d replayed, %d refused", replayed, refused)
	if refused*50 > replayed {
		t.Errorf("%d were refused, and only %d replayed", refused, replayed)
	}
}

// renumbered splices events into the main line of a history, in place of some others.
func renumbered(events []event, from, to int, added ...event) []event {
	shift := len(added) - (to - from)
	events = slices.Concat(events[:from], added, events[to:])
	for i := from; i < len(events); i++ {
		events[i].ID = i + 1
		if i <= from+len(added) {
			events[i].Previous = i
		} else if events[i].Previous > 0 {
			events[i].Previous += shift
		}
	}
	return events
}

func TestAChangedHistoryIsRejectedAtItsFirstWrongEvent(t *testing.T) {
	tried := map[string]int{}
	eachExecution(t, func(direct, _ *replay.Target, events []event) string {
		if _, err := replayEvents(t, direct, events); err != nil || events[len(events)-1].Type == "ExecutionTimedOut" {
			return ""
		}
		for i, e := range events {
			var change string
			var changed []event
			wrong := i + 1 // as an id
			switch {
			case e.late:
				continue
			case e.Type == "TaskFailed" && events[i+1].Type != "TaskScheduled":
				change, wrong = "one retry too many", i+2
				changed = renumbered(events, i+1, i+1, events[i-2:i+1]...)
			case e.Type == "PassStateEntered" && events[i+2].Details.Name != e.Details.Name && i > 1 &&
				events[i-1].Type != "ChoiceStateExited" && !strings.HasPrefix(events[i-1].Type, "Map"):
				change, changed = "a skipped state", renumbered(events, i, i+2)
			case strings.HasSuffix(e.Type, "Entered"):
				change, changed = "another state", slices.Clone(events)
				changed[i].Details.Name = "Elsewhere"
			default:
				continue
			}
			tried[change]++
			_, err := replayEvents(t, direct, changed)
			mismatch, ok := errors.AsType[*replay.Mismatch](err)
			isRefused := !ok && err != nil && strings.Contains(err.Error(), "stopped before any state that takes time")
			if !isRefused && (!ok || mismatch.Event.ID != wrong) {
				t.Logf("%s at event %d gives: %v", change, wrong, err)
				return change
			}
		}
		return ""
	})
	if len(tried) != 3 {
		t.Errorf("only these changes were tried: %v", tried)
	}
}
