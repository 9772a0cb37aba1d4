package verify_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"archlang/internal/randmodel"
	"archlang/lang/model"
	"archlang/result"
	"archlang/search"
)

// No list of runs reaches these models, so search is held to itself with every reduction off.
func compareReductions(t *testing.T, cases int, draw func(seed uint64) (source string, tests []string)) {
	t.Parallel()
	reduced, plain := checker(t, "search"), checker(t, "search")
	reduced.Search.MostStates = 30_000
	plain.Search = search.Engine{MostStates: 1500}.Plain()
	verdicts, compared := map[result.Verdict]int{}, 0
	for seed := *firstSeed; compared < cases && verdicts["differ"] < *failures; seed++ {
		source, tests := draw(seed)
		process := lastProcess(resolve(t, source))
		for _, text := range tests {
			test, err := process.ParseTest(text)
			if err != nil {
				t.Fatalf("%v\n%s", err, text)
			}
			want := plain.Check(t.Context(), test)
			if !want.Aborted && (saysOf(want, "not decided") || saysOf(want, "new state")) {
				continue
			}
			got := reduced.Check(t.Context(), test)
			compared++
			verdicts[want.Verdict]++
			if got.Aborted || gist(got) != gist(want) || !slices.Equal(got.Covers, want.Covers) {
				verdicts["differ"]++
				t.Errorf("got %s %v\nwant %s %v\n%s%s", gist(got), messages(got.Problems), gist(want), messages(want.Problems), source, text)
			}
		}
	}
	t.Logf("compared %d tests (%v)", compared, verdicts)
	if !t.Failed() && verdicts[result.Pass] < compared/20 {
		t.Error("the generator hardly ever gives a PASS")
	}
}

func lastProcess(pkg *model.Package) *model.Process {
	return pkg.Processes[slices.IndexFunc(pkg.Processes, func(p *model.Process) bool { return !p.Sub })]
}

// gist is what no reduction may change. The size of a run that has not ended is not fixed.
func gist(r *result.Test) string {
	if c := r.Counterexample; c != nil && c.Unfinished {
		return "FAIL unfinished"
	}
	return fmt.Sprint(summary(r), " trap=", r.Trap != nil)
}

func TestReductionsKeepLoops(t *testing.T) {
	unbound := strings.NewReplacer("loop max 2", "loop", " max 2 {", " {", "retry 2", "retry")
	compareReductions(t, *sharingCases/2, func(seed uint64) (source string, tests []string) {
		g := randmodel.New(seed)
		bounded := g.Sharing(3 + g.IntN(6))
		source = unbound.Replace(bounded)
		for i := 0; i < testsPerProcess && source != bounded; i++ {
			text := g.SharingTest(fmt.Sprint("seed ", seed))
			if !strings.Contains(text, "given") && i%2 == 0 {
				text = strings.Replace(text, "then {", "given { loops end"+[]string{"", "; faults <= 1"}[i/2%2]+" } then {", 1)
			}
			tests = append(tests, text)
		}
		return source, tests
	})
}

// Some of these tokens go stale, and some only seem to.
func TestReductionsKeepTokens(t *testing.T) {
	takes := []string{
		"set S.next: S.next + 1; set mine: S.next", "set mine: S.top", "set S.next: S.next + 1; set mine: S.next", "set mine: S.next",
	}
	guards := []string{
		"if mine < S.top: refuse old", "if mine != S.top: refuse old", "if S.top > mine: refuse old", "if mine <= S.top: refuse old",
		"if mine > S.top: refuse old", "if mine < S.next: refuse old", "if mine < S.top: set S.seen", "if mine + 1 < S.top: refuse old",
	}
	writes := []string{"set S.top: mine", "set S.top: mine + 1", "set S.top: S.top + 1", "set S.top: mine - 1", "set S.top: mine; set S.last: mine"}
	afters := []string{"", "", "if mine == S.top: set S.seen", "if mine == S.next: set S.next: 0", "if mine == 1: set S.seen", "set S.top: 0", "set S.last: mine"}
	checks := []string{"always not S.seen", "always S.top <= %d", "at end S.last != %d", "at end S.top >= %d", "always S.last >= 0", "always S.top >= 0", "Store.put ok happens <= %d"}
	compareReductions(t, *sharingCases/7, func(seed uint64) (string, []string) {
		r := rand.New(rand.NewPCG(seed, 7))
		const source = `module S { shared next = 0; shared top = 0; shared last = 0; shared seen = no }
process P { parallel each runs max 3 {
    local mine = 0
    > Token.take cannot fail does { %s }
    try { > Store.put %s does { %s; %s } } catch {}
    %s
} }
`
		pick := func(texts ...string) string { return texts[r.IntN(len(texts))] }
		check := strings.Replace(pick(checks...), "%d", fmt.Sprint(1+r.IntN(3)), 1)
		return fmt.Sprintf(source, pick(takes...), pick("", "cannot fail", "cannot fail"), pick(guards...), pick(writes...), pick(afters...)),
			[]string{"test \"t\" { when { *: any } given { faults <= 1 } then { " + check + " } }"}
	})
}
