package loops_test

import (
	"context"
	"strings"
	"testing"

	"archlang/formulas/loops"
	"archlang/lang/model"
	"archlang/lang/syntax"
	"archlang/solver"
	"archlang/solver/builtin"
)

// The proof keeps some rounds that no known model needs, so no verdict would show them missing.
// Each number here is worked out from the proof, as (changes + kept + 1) × states.
func TestTheDepthIsWhatTheProofAsksFor(t *testing.T) {
	for _, c := range []struct {
		name, process, check string
		rounds               int
	}{
		{"a witness", "while more { > a; > b }", "b only after a", 2},
		{"a toggle", "while more { if t { set t: no; > b } else { set t; > a } }", "b only after a", 4},
		{"the first round that adds debt, and the peak", "while more { > a; > b }", "b only after a paired", 3},
		{
			"a compensation that fails, and the first slow one, and 31 that fill four sums of four rounds",
			"try within 3s { try { saga { while more { > a unwind > b takes 1s }; fail } } catch { > c } }",
			"b only after a", 2 + (1 + 31) + 1,
		},
	} {
		text := "process P { " + c.process + " }\ntest \"t\" { given { loops end } then { " + c.check + " } }"
		if got := depthOf(t, text); got != c.rounds {
			t.Errorf("%s: %d rounds, want %d", c.name, got, c.rounds)
		}
	}
}

// lateContext is past its deadline whenever a function says so.
type lateContext struct {
	context.Context
	isLate func() bool
}

func (c *lateContext) Err() error {
	if c.isLate() {
		return context.DeadlineExceeded
	}
	return nil
}

func TestACounterexampleOutlastsTheTimeLimit(t *testing.T) {
	round := strings.Repeat("retry 2 backoff 5s { > a takes 200ms }; ", 30)
	spec := specOf(t, "process P { while more { "+round+"await 1s } }\n"+
		`test "t" { given { loops end } then { time total <= 3d } }`)
	ctx := &lateContext{Context: t.Context()}
	depth := loops.New(solver.NewSession(ctx, builtin.Backend{}), spec, loops.Options{Unroll: 1})
	ctx.isLate = func() bool {
		found, _ := depth.Counterexample()
		return found != nil
	}
	err := solver.Guard(func() error {
		depth.Unroll()
		return nil
	})
	if found, isMinimal := depth.Counterexample(); err != nil || found == nil || isMinimal {
		t.Errorf("found: %t, minimal: %t, error: %v", found != nil, isMinimal, err)
	}
}

func depthOf(t *testing.T, text string) int {
	depth := loops.New(solver.NewSession(t.Context(), builtin.Backend{}), specOf(t, text), loops.Options{Unroll: 1})
	depth.Unroll()
	_, rounds := depth.Deepest()
	return rounds
}

func specOf(t *testing.T, text string) *model.Spec {
	file, problems := syntax.Parse("model.arch", []byte(text))
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	pkg, _ := model.Resolve([]*syntax.File{file}, nil)
	spec, _ := pkg.Tests[0].Bind()
	return spec
}
