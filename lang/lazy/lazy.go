// Package lazy keeps work that few commands need out of the program's start.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a pattern that is compiled on first use.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
