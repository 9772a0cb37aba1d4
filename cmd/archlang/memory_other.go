//go:build !linux

package main

func respectAddressLimit() bool { return false }

func adviseHugePages([]byte) {}
