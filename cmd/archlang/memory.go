package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// ballast is never touched, so it costs no memory. But it makes the collector wait for a
// heap of useful size, where it would otherwise run many times in a short run.
var ballast []byte //nolint:unused // to hold it is its use

// tuneCollector readies the heap for a short run, of which a third would else go to page faults.
func tuneCollector() {
	const ballastSize, hugeSize = 64 << 20, 128 << 20
	limitMemory(1)
	if respectAddressLimit() {
		return
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	ballast = make([]byte, ballastSize)
	adviseHugePages(make([]byte, hugeSize))
	runtime.GC() // which frees those pages for the heap to grow into
}

// limitMemory makes the collector run sooner than let the heap double, once each worker could
// hold a test near the limits on size. One limit for all would have it run without pause
// whenever a few large tests were being checked at once.
func limitMemory(workers int) {
	const perWorker = 1 << 30
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(workers) * perWorker)
	}
}
