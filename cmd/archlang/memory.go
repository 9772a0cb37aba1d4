package main

import (
	"os"
	"runtime/debug"
)

// ballast is never touched, so it costs no memory. It makes the collector wait for
// a heap of useful size, where it would otherwise run many times in a short run.
var ballast []byte

func tuneCollector() {
	ballast = make([]byte, 64<<20)
	if os.Getenv("GOMEMLIMIT") == "" {
		// Near the limits on size, collect garbage sooner than let the heap double.
		debug.SetMemoryLimit(1 << 30)
	}
}
