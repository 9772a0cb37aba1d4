package main

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"syscall"

	"archlang/solver"
)

// respectAddressLimit handles `ulimit -v`, and reports whether that is set. Go
// reserves over a gibibyte of addresses for itself and dies when it can get no more,
// so a test has to be given up before then.
func respectAddressLimit() bool {
	const margin = 128 << 20 // for the slices that grow between two looks
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_AS, &limit) != nil || limit.Cur > math.MaxInt64 {
		return false
	}
	debug.SetGCPercent(50)
	solver.CheckMemory = func() error {
		if headroom(int64(limit.Cur)) < margin {
			runtime.GC()
		}
		if headroom(int64(limit.Cur)) < margin {
			return &solver.LimitError{Reason: fmt.Sprintf("the formula is larger than the limit on memory allows (ulimit -v: %d MiB)", limit.Cur>>20)}
		}
		return nil
	}
	return true
}

// headroom is the addresses that are not taken yet, and those that the heap can use again.
func headroom(limit int64) int64 {
	var pages int64
	status, _ := os.ReadFile("/proc/self/statm") // without it, pages stays 0 and nothing is given up
	_, _ = fmt.Sscan(string(status), &pages)
	idle := []metrics.Sample{{Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(idle)
	return limit - pages*int64(os.Getpagesize()) + int64(idle[0].Value.Uint64()+idle[1].Value.Uint64())
}
