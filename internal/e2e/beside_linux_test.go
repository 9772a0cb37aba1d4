package e2e

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"archlang/internal/testenv"
)

func TestCleanBesideARun(t *testing.T) {
	s := newSandbox(t)
	s.generate("suite-packages", 400)
	run := s.command("archlang", "test", "./...")
	var stderr strings.Builder
	run.Stderr = &stderr
	s.must(run.Start())
	done := make(chan error, 1)
	go func() { done <- run.Wait() }()
	for len(done) == 0 {
		s.expect(0, s.command("archlang", "clean", "--testcache"))
	}
	s.must(<-done)
	if stderr.Len() > 0 {
		t.Errorf("the run was disturbed: %s", &stderr)
	}
}

func TestSIGTERMEndsARunThatIsBlocked(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.write("m.arch", passes)
	s.must(syscall.Mkfifo(s.path("report.xml"), 0o666)) // opening it waits for a reader that never comes
	out, err := os.Create(s.path("out.txt"))
	s.must(err)
	run := s.command("archlang", "test", "--junit", "report.xml")
	run.Stdout, run.Stderr = out, out
	s.must(run.Start())
	s.must(out.Close())
	s.await("the tests have run", func() bool { return s.read("out.txt") != "" })
	s.must(run.Process.Signal(syscall.SIGTERM))
	_ = run.Wait() // the exit code is checked below
	if run.ProcessState.ExitCode() != 2 || !strings.Contains(s.read("out.txt"), "archlang: interrupted") {
		t.Errorf("%v: %s", run.ProcessState, s.read("out.txt"))
	}
}

func TestMutateShowsProgressAndStopsWhenAsked(t *testing.T) {
	script, s := testenv.Need(t, "script"), newSandbox(t)
	s.generate("tested-in-vain", 900)
	s.env = append(s.env, "TERM=xterm")
	s.write("terminal.txt", "")
	// Without exec, some shells stay as the parent, and Ctrl-C gives their exit code.
	run := s.command(script, "-qefc", "exec archlang mutate --markdown out.md", "terminal.txt")
	keyboard, err := run.StdinPipe()
	s.must(err)
	s.must(run.Start())
	s.await("progress shows", func() bool { return strings.Contains(s.read("terminal.txt"), " mutants tried, ") })
	_, err = keyboard.Write([]byte("\x03")) // Ctrl-C
	s.must(err)
	_ = run.Wait() // the exit code is checked below
	if run.ProcessState.ExitCode() != 2 || !strings.Contains(s.read("out.md"), "the run is not complete") {
		t.Errorf("%v: %s", run.ProcessState, s.read("terminal.txt"))
	}
}
