//go:build unix

package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"archlang/internal/workload"
	"archlang/tuning"
)

// trial is a model on which a threshold is timed.
type trial struct {
	name     string
	generate func() (workload.Workload, error)
	// flags are for `archlang test`.
	flags []string
	// fails says that the test must fail, where its generator does not know.
	fails bool
}

// showsOff holds, for each threshold, the trial that was found to lose most without it.
var showsOff = map[string]trial{
	"propagation":   ofFamily("tight-saga", 1000),
	"greedy":        ofFamily("nested-loops", 40),
	"late-faults":   ofFamily("deadline", 1000),
	"neighbourhood": ofFamily("lost-replies", 1000),
	"incremental":   ofFamily("lost-replies", 1000),
	"small-slack":   ofMixed(2029, "faults <= 2", secondCheck),
	"linear-terms":  ofFamily("many-limits", 24),

	"counting":         ofFamily("caught", 1000),
	"small-goals":      ofEveryday(1022, 4).failing(),
	"brief-counting":   ofMixed(2002, "faults <= 2", secondCheck),
	"families":         ofFamily("tight-select", 200),
	"shapes":           ofFamily("caught", 1000),
	"exact-comparison": ofFamily("deadline", 1000),
	"lemmas":           ofFamily("tight-saga", 1000),
	"local-fronts":     ofMixed(2029, "", noTime).failing(),
	"multipliers":      ofRounds(100, "faults <= 50; S.a happens <= 33", "time total <= 120007ms"),
	"beam":             ofRounds(1000, "S.d happens >= 200; S.b happens >= 250", "time system <= 1400007ms"),

	"acceleration":       ofFamily("poll", 2592000).onFormulas(),
	"few-rounds":         ofFamily("two-loops", 60).onFormulas(),
	"skips":              ofFamily("poll-uneven", 2592000).onFormulas(),
	"rounds-to-deadline": ofFamily("undone-rounds", 300),
	"capped-loops":       ofFamily("poll-retried", 2592000).onFormulas(),
	"few-states":         ofFamily("state-machine", 10),
	"hopeless":           ofFamily("uneven-broken", 2592000),
	"stretches":          ofFamily("workflow", 300),

	"few-checks": ofFamily("many-checks", 2000),
	"patience":   ofFamily("slow-poll", 900),
}

func ofFamily(family string, n int) trial {
	generate := func() (workload.Workload, error) { return workload.Generate(family, n, *seed) }
	return trial{name: instance{family, n}.String(), generate: generate}
}

// ofMixed is a check of one 300-step process of the table `mixed`.
func ofMixed(seed uint64, given string, check func(workload.Realistic) string) trial {
	generate := func() (workload.Workload, error) {
		process := workload.NewRealistic(300, workload.AllForms, seed)
		return process.Test(given, check(process)), nil
	}
	return trial{name: fmt.Sprint("mixed process ", seed), generate: generate}
}

func secondCheck(process workload.Realistic) string { return process.OtherChecks()[1] }

func noTime(workload.Realistic) string { return workload.Budget(0) }

// ofEveryday is a test of one process of the table `everyday`, whose calls are never late.
func ofEveryday(seed uint64, test int) trial {
	generate := func() (workload.Workload, error) {
		process, tests := workload.Everyday(seed, true, 1)
		return oneFile(process + tests[test]), nil
	}
	return trial{name: fmt.Sprint("everyday process ", seed), generate: generate}
}

// ofRounds is a broken budget of a loop whose rounds trade time against faults and counts.
func ofRounds(n int, given, check string) trial {
	const text = `process P {
    each items max %d {
        if big { > S.a takes 1700ms; > S.b takes 330ms cannot fail } else {
            try { retry 3 backoff 70ms { > S.c takes 410ms } } catch { > S.d takes 900ms cannot fail }
        }
    }
}
test "t" { given { %s } then { %s } }
`
	generate := func() (workload.Workload, error) { return oneFile(fmt.Sprintf(text, n, given, check)), nil }
	return trial{name: fmt.Sprint(n, " uneven rounds"), generate: generate}.failing()
}

func oneFile(text string) workload.Workload {
	return workload.Workload{Files: map[string]string{"model.arch": text}}
}

func (t trial) failing() trial {
	t.fails = true
	return t
}

// onFormulas keeps search from stepping in, where that would hide the cost.
func (t trial) onFormulas() trial {
	t.name, t.flags = t.name+", on formulas", []string{"--engine=formulas"}
	return t
}

// switches builds archlang without each threshold in turn, and times a model that needs it.
func (b *bench) switches() error {
	heading("What each threshold buys", "Threshold", "Value", "Workload", "With it", "Without it", "Ratio")
	for _, threshold := range tuning.All {
		t, hasTrial := showsOff[threshold.Name]
		if !hasTrial {
			return fmt.Errorf("nothing shows what %s buys", threshold.Name)
		}
		if err := b.switchOff(threshold, t); err != nil {
			return fmt.Errorf("%s: %w", threshold.Name, err)
		}
	}
	return nil
}

func (b *bench) switchOff(threshold *tuning.Threshold, t trial) error {
	const timeout = 3 * time.Second
	dir, without := filepath.Join(b.dir, threshold.Name), filepath.Join(b.dir, "archlang-without")
	w, err := t.generate()
	if err != nil {
		return err
	}
	if err := errors.Join(w.Write(dir), build(without, "-ldflags=-X=archlang/tuning.off="+threshold.Name)); err != nil {
		return err
	}
	args := slices.Concat([]string{"test", "--count=1", "--timeout=" + timeout.String()}, t.flags)
	code := 0
	if t.fails || w.Failure != nil {
		code = 1
	}
	timeOf := func(binary string) (sample, error) {
		command := append([]string{binary}, args...)
		return median(func() (sample, error) { return b.once(dir, code, io.Discard, command...) })
	}
	on, err := timeOf(b.binary)
	if err != nil {
		return err
	}
	off, err := timeOf(without)
	took, factor := duration(off.time), fmt.Sprintf("%.1f×", ratio(off.time, on.time))
	if err != nil || off.time > timeout { // a proof that runs out of time or room has another exit code
		took, factor = "not settled", ""
	}
	row(threshold.Name, fmt.Sprint(threshold.Value), t.name, duration(on.time), took, factor)
	return nil
}

func build(binary string, flags ...string) error {
	args := slices.Concat([]string{"build", "-o", binary}, flags, []string{"archlang/cmd/archlang"})
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return cmd.Run()
}
