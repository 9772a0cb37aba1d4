package report

import (
	"fmt"

	"archlang/result"
)

// recheckLines says how many tests had a second opinion by each route, and names those that had none.
// It is empty for a run that asked for none.
func recheckLines(packages []*result.Package) (lines []string) {
	counts := map[result.Route]int{}
	bySameEngine := 0
	for _, pkg := range packages {
		for _, test := range pkg.Tests {
			counts[test.Rechecked]++
			if test.RecheckedBySameEngine {
				bySameEngine++
			}
			if test.Rechecked == result.NotRechecked {
				lines = append(lines, fmt.Sprintf("not confirmed: %s (%s:%d)", test.FullName(), test.File, test.Line))
			}
		}
	}
	searched, solved := counts[result.BySearch], counts[result.BySolver]
	if searched+solved+len(lines) == 0 {
		return nil
	}
	const summary = "rechecked: %d confirmed by state search, %d by an SMT solver, %d not"
	lines = append(lines, fmt.Sprintf(summary, searched, solved, len(lines)))
	if bySameEngine > 0 {
		const caveat = "for %d of them, search gave the first verdict too, and was run again without its reductions"
		lines = append(lines, fmt.Sprintf(caveat, bySameEngine))
	}
	return lines
}
