//go:build unix

package main

import (
	"fmt"
	"slices"
	"time"

	"archlang/internal/workload"
)

// everyday shows how the times of proofs are spread, over short processes with endless retries and long deadlines.
func (b *bench) everyday() error {
	const processes = 16
	heading("Everyday proofs, with `--timeout 1s`", "Calls", "Tests", "Median", "Slowest", "Most memory", "Over 0.1 s",
		"OPEN", "Not minimal, or no exact worst case")
	for _, calls := range []workload.Forms{"may land late", "never late"} {
		s := &sweep{bench: b, forms: calls, timeout: time.Second}
		for i := range uint64(processes) {
			process, tests := workload.Everyday(*seed*100+i, calls == "never late", 1)
			for _, test := range tests {
				if _, err := s.run(oneFile(process + test)); err != nil {
					return fmt.Errorf("everyday process %d: %w", i, err)
				}
			}
		}
		slices.Sort(s.times)
		row(string(calls), fmt.Sprint(len(s.times)), duration(s.times[len(s.times)/2]), duration(slices.Max(s.times)),
			s.largest.memory(), s.over(time.Second/10), fmt.Sprint(s.open), fmt.Sprint(s.notSmallest))
	}
	return nil
}
