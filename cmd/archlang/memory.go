package main

// ballast is never touched, so it costs no memory. It makes the collector wait for
// a heap of useful size, where it would otherwise run many times in a short run.
var ballast []byte

func tuneCollector() { ballast = make([]byte, 64<<20) }
