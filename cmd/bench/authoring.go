//go:build unix

package main

func (b *bench) authoring() error { return nil }
