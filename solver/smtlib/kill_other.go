//go:build !linux

package smtlib

import (
	"os"
	"os/exec"
)

// isolate leaves the solver in this program's process group, where Ctrl-C reaches it.
func isolate(*exec.Cmd) {}

func kill(p *os.Process) {
	_ = p.Kill() // it may have exited already
}
