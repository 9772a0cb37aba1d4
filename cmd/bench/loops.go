//go:build unix

package main

// unbounded times proofs through loops without a bound. A month has 2,592,000 seconds.
func (b *bench) unbounded() error {
	return b.growth("Loops without a bound", []instance{
		{"poll", 2592000}, {"poll-uneven", 2592000}, {"poll-retried", 2592000}, {"poll-broken", 2592000},
		{"retry-faults", 100000}, {"endless-saga", 200}, {"nested-loops", 40}, {"workflow", 300},
	})
}
