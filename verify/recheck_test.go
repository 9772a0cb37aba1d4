package verify_test

import (
	"context"
	"strings"
	"testing"

	"archlang/engine"
	"archlang/formulas"
	"archlang/internal/testenv"
	"archlang/lang/model"
	"archlang/result"
)

// blind is an engine that finds no counterexample.
type blind struct{ engine.Engine }

type blindRuns struct{ engine.Runs }

func (b blind) Explore(ctx context.Context, spec *model.Spec, o engine.Options) (engine.Runs, error) {
	runs, err := b.Engine.Explore(ctx, spec, o)
	return blindRuns{runs}, err
}

func (blindRuns) Counterexample() (*engine.Example, error) { return nil, nil }

const twice = `process P { retry 9 { > Bank.charge }; each items max 9 { > Mail.send } }
test "wrong" { when { *: any } then { Bank.charge happens <= 8 } }
test "right" { when { *: any } then { Bank.charge happens <= 9; Mail.send happens <= 9; faults <= 9 } }`

func TestRecheckCatchesAWrongPass(t *testing.T) {
	for route, states := range map[result.Route]int{result.BySearch: 0, result.BySolver: 1} {
		t.Run(string(route), func(t *testing.T) {
			if route == result.BySolver {
				testenv.Need(t, "z3")
			}
			c, tests := checker(t, "builtin"), resolve(t, twice).Tests
			c.Recheck, c.Search.MostStates = true, states
			c.Engine = blind{formulas.Engine{Backend: c.Backend}}
			wrong := c.Check(t.Context(), tests[0])
			if wrong.Verdict == result.Pass || !wrong.Aborted || !strings.Contains(wrong.Problems[0].Message, "finds it FAIL") {
				t.Errorf("the wrong PASS comes to %s %v", summary(wrong), wrong.Problems)
			}
			if right := c.Check(t.Context(), tests[1]); right.Verdict != result.Pass || right.Rechecked != route {
				t.Errorf("the right PASS comes to %s, rechecked %q", summary(right), right.Rechecked)
			}
		})
	}
}

func TestRecheckSwitchesTheReductionsOfSearchOff(t *testing.T) {
	const text = `process P { shared n = 0; parallel each runs max 3 { > Log.write; > Db.add does { set n: n + 1 } never late } }
		test "t" { when { *: any } then { always n <= 3 } }`
	statesFor := func(recheck bool) (states int, r *result.Test) {
		c := checker(t, "builtin")
		c.Recheck, c.Search.Count = recheck, &states
		r = c.Check(t.Context(), resolve(t, text).Tests[0])
		return states, r
	}
	reduced, _ := statesFor(false)
	both, r := statesFor(true)
	if r.Verdict != result.Pass || r.Rechecked != result.BySearch || !r.RecheckedBySameEngine {
		t.Errorf("got %s, rechecked %q", summary(r), r.Rechecked)
	}
	if plain := both - reduced; plain <= 2*reduced {
		t.Errorf("the recheck visits %d states, and the first search %d", plain, reduced)
	}
}
