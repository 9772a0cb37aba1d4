package main

import (
	"os"
	"runtime/debug"
)

// tuneCollector returns a ballast to keep alive. It is never touched, so it costs no
// memory, but it makes the collector wait for a heap of useful size, where it would
// otherwise run many times in a short run.
func tuneCollector() []byte {
	if os.Getenv("GOMEMLIMIT") == "" {
		// Near the limits on size, collect garbage sooner than let the heap double.
		debug.SetMemoryLimit(1 << 30)
	}
	if respectAddressLimit() {
		return nil
	}
	return make([]byte, 64<<20)
}
