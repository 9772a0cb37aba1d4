//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"archlang/tuning"
)

// showsOff names, for each threshold, the workload that was found to lose most without it.
var showsOff = map[string]instance{
	"propagation": {"tight-saga", 1000}, "greedy": {"nested-loops", 40}, "late-faults": {"deadline", 1000},
	"neighbourhood": {"lost-replies", 1000}, "incremental": {"lost-replies", 1000},
	"small-slack": {"mixed-broken", 2000}, "linear-terms": {"many-limits", 24},

	"counting": {"caught", 1000}, "small-goals": {"slow-poll", 900}, "brief-counting": {"lost-replies-broken", 1000},
	"families": {"tight-select", 200}, "shapes": {"caught", 1000}, "exact-comparison": {"tight-saga", 1000},
	"lemmas": {"tight-saga", 1000}, "local-fronts": {"tight-saga", 1000},
	"multipliers": {"many-faults-broken", 1000}, "beam": {"knapsack-broken", 1000},

	"acceleration": {"poll", 2592000}, "few-rounds": {"two-loops", 30}, "skips": {"poll-uneven", 2592000},
	"rounds-to-deadline": {"undone-rounds", 300}, "capped-loops": {"poll-retried", 2592000},
	"few-states": {"state-machine", 10}, "hopeless": {"uneven-broken", 2592000},
	"stretches": {"poll-retried", 2592000}, "few-checks": {"many-checks", 2000},
	"patience": {"poll-retried", 2592000},
}

// switches builds archlang without each threshold in turn, and times a workload that needs it.
func (b *bench) switches() error {
	const timeout = 3 * time.Second
	heading("What each threshold buys", "Threshold", "Value", "Workload", "With it", "Without it", "Ratio")
	without := filepath.Join(b.dir, "archlang-without")
	for _, threshold := range tuning.All {
		m, err := b.prepare(showsOff[threshold.Name])
		if err != nil {
			return fmt.Errorf("%s: %w", threshold.Name, err)
		}
		if err := build(without, "-ldflags=-X=archlang/tuning.off="+threshold.Name); err != nil {
			return err
		}
		args := []string{"test", "--count=1", "--timeout=" + timeout.String()}
		on, err := m.time(m.exitCode(), args...)
		if err != nil {
			return err
		}
		off, err := median(func() (sample, error) {
			return m.once(m.dir, m.exitCode(), io.Discard, append([]string{without}, args...)...)
		})
		took, factor := duration(off.time), fmt.Sprintf("%.1f×", ratio(off.time, on.time))
		if err != nil || off.time > timeout { // a proof that runs out of time or room has another exit code
			took, factor = "not settled", ""
		}
		row(threshold.Name, fmt.Sprint(threshold.Value), m.String(), duration(on.time), took, factor)
	}
	return nil
}

func build(binary string, flags ...string) error {
	args := slices.Concat([]string{"build", "-o", binary}, flags, []string{"archlang/cmd/archlang"})
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	return cmd.Run()
}
