package smtlib

import (
	"os"
	"os/exec"
	"syscall"
)

// isolate gives the solver a process group, so that a wrapper script's children
// die with it, and has the kernel kill it if this program is killed first.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

func kill(p *os.Process) {
	_ = syscall.Kill(-p.Pid, syscall.SIGKILL) // it may have exited already
}
