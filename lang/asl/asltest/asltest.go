// Package asltest helps the tests that compare a definition with the text that `import` prints of it.
package asltest

import (
	"strings"

	"archlang/lang/model"
)

// CountOutcomes leaves out the tests of the flags that lead into a loop, which only an import counts.
func CountOutcomes(p *model.Process) (count int) {
	for _, outcome := range p.Outcomes {
		if !strings.HasPrefix(outcome.Place(), `if "going to `) {
			count++
		}
	}
	return count
}
