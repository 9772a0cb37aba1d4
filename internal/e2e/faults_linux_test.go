package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"archlang/internal/testenv"
	"archlang/internal/workload"
)

const passes = "process P { > A.x }\ntest \"t\" { then { A.x } }\n"

func (s *sandbox) generate(family string, n int) {
	w, err := workload.Generate(family, n, 1)
	s.must(err)
	s.must(w.Write(s.dir))
}

// withSolver puts a shell script on PATH as z3, beside a proof that needs a solver.
// The script notes its process and a child's in the file pids.
func withSolver(t *testing.T, script string) *sandbox {
	s := newSandbox(t)
	s.generate("many-limits", 4)
	s.write("_bin/z3", "#!/bin/sh\nsleep 600 >/dev/null 2>&1 &\necho $$ $! >>pids\n"+script+"\n")
	s.must(os.Chmod(s.path("_bin/z3"), 0o755))
	s.env = append(s.env, "PATH="+s.path("_bin")+":"+os.Getenv("PATH"))
	return s
}

// await polls, since nothing tells one process when another has got somewhere.
func (s *sandbox) await(what string, done func() bool) {
	s.Helper()
	for start := time.Now(); !done(); time.Sleep(time.Millisecond) {
		if time.Since(start) > time.Minute {
			s.Fatal("gave up waiting until " + what)
		}
	}
}

func (s *sandbox) awaitNoSolver() {
	for _, pid := range strings.Fields(s.read("pids")) {
		s.await("process "+pid+" is gone", func() bool {
			status, err := os.ReadFile("/proc/" + pid + "/stat")
			return err != nil || bytes.Contains(status, []byte(") Z "))
		})
	}
}

func answering(reply string) string {
	return `while read -r line; do case $line in *echo*) ` + reply + `; echo end-of-reply;; esac; done`
}

func TestSolverFaults(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		script string
		code   int
		want   string
	}{
		"killed":            {"kill -9 $$", 2, "exited without an answer"},
		"hangs":             {"wait", 1, "time limit of 2s"},
		"rubbish":           {answering("echo blah"), 2, `answered "blah"`},
		"endless rubbish":   {"yes unsat", 2, "answered"},
		"unknown":           {answering("echo unknown"), 2, `answered "unknown"`},
		"an error, unsat":   {answering(`echo '(error "x")'; echo unsat`), 2, "error"},
		"unsat, then death": {"echo unsat", 2, "the solver z3 failed"},
		"sat with no model": {answering("echo sat"), 2, "the solver z3 failed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := withSolver(t, c.script)
			s.expect(c.code, s.command("archlang", "test", "--solver=z3", "--timeout=2s"), "--- OPEN", c.want)
			s.awaitNoSolver()
		})
	}
}

func TestInterrupt(t *testing.T) {
	s := withSolver(t, "wait")
	var out bytes.Buffer
	cmd := s.command("archlang", "test", "--solver=z3", "--timeout=10m", "--junit=out.xml")
	cmd.Stdout, cmd.Stderr = &out, &out
	s.must(cmd.Start())
	s.await("the solver runs", func() bool { info, err := os.Stat(s.path("pids")); return err == nil && info.Size() > 0 })
	s.must(cmd.Process.Signal(os.Interrupt))
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 2 || out.String() != "archlang: interrupted\n" || !strings.Contains(s.read("out.xml"), "<error") {
		t.Errorf("%v: %s", cmd.ProcessState, &out)
	}
	s.awaitNoSolver()
}

func TestColourAndProgressOnATerminal(t *testing.T) {
	t.Parallel()
	script, s := testenv.Need(t, "script"), withSolver(t, "wait")
	s.env = append(s.env, "TERM=xterm", "NO_COLOR=")
	onTerminal := func() *exec.Cmd {
		return s.command(script, "-qec", binDir+"/archlang test --solver=z3 --timeout=2s", "/dev/null")
	}
	s.expect(1, onTerminal(), "\x1b[1;33m--- OPEN", "0 of 1 tests checked")
	s.env = append(s.env, "NO_COLOR=1")
	if out := s.expect(1, onTerminal()); strings.Contains(out, "m--- OPEN") {
		t.Errorf("NO_COLOR is not honoured: %q", out)
	}
}

func TestOutputThatCannotBeWritten(t *testing.T) {
	s := newSandbox(t)
	s.write("m.arch", passes)
	s.expect(2, s.command("archlang", "test", "--junit=no/such/dir.xml", "--sarif=out.sarif"), "--junit report cannot be written", "1 passed")
	s.read("out.sarif")
	s.expect(2, s.command("archlang", "test", "--markdown=/dev/full"), "no space left")
	s.expect(2, s.command("archlang", "test", "--emit-smt=m.arch"), "queries cannot be written")
	s.expect(2, s.command("sh", "-c", "archlang test >/dev/full"), "results cannot be written")

	reader, writer, err := os.Pipe()
	s.must(err)
	s.must(reader.Close())
	var stderr bytes.Buffer
	cmd := s.command("archlang", "test")
	cmd.Stdout, cmd.Stderr = writer, &stderr
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(stderr.String(), "broken pipe") {
		t.Errorf("with a closed pipe: %v: %s", cmd.ProcessState, &stderr)
	}
}

// unprivileged makes a command subject to file modes, which root is not.
func (s *sandbox) unprivileged(cmd *exec.Cmd) *exec.Cmd {
	if os.Geteuid() == 0 {
		s.must(os.Chmod(filepath.Dir(s.dir), 0o755))
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	return cmd
}

func TestOddDirectories(t *testing.T) {
	s := newSandbox(t)
	s.write("good/m.arch", passes)
	s.must(os.Symlink("..", s.path("good/up")))
	s.write("cycle/m.arch", passes)
	s.must(os.Symlink("loop.arch", s.path("cycle/loop.arch")))
	s.write("pipe/m.arch", passes)
	s.must(syscall.Mkfifo(s.path("pipe/fifo.arch"), 0o666))
	s.must(os.Mkdir(s.path("secret"), 0))
	s.expect(2, s.unprivileged(s.command("archlang", "test", "--count=1", "./...")),
		"ok    good", "cycle/loop.arch: error", "not a regular file", "secret: error: the directory cannot be read")
}

func TestCacheFaults(t *testing.T) {
	s := newSandbox(t)
	s.write("m.arch", passes)
	s.env = append(s.env, "ARCHLANG_CACHE="+s.path("_cache"))
	entries := func() []string {
		paths, err := filepath.Glob(s.path("_cache/*/" + strings.Repeat("?", 64)))
		s.must(err)
		return paths
	}
	miss := func(cmd *exec.Cmd, texts ...string) {
		t.Helper()
		if out := s.expect(0, cmd, texts...); strings.Contains(out, "(cached)") {
			t.Errorf("%v hits the cache", cmd.Args)
		}
	}
	s.must(os.Mkdir(s.path("_cache"), 0o555))
	miss(s.unprivileged(s.command("archlang", "test")), "cache: results cannot be stored")
	s.must(os.Chmod(s.path("_cache"), 0o755))

	// Runs that share the cache.
	var runs []*exec.Cmd
	for range 8 {
		runs = append(runs, s.command("archlang", "test"))
		s.must(runs[len(runs)-1].Start())
	}
	for _, run := range runs {
		s.must(run.Wait())
	}
	s.expect(0, s.command("archlang", "test"), "(cached)")

	entry := entries()[0]
	for _, damage := range []string{"", s.read(entry)[:50], strings.Replace(s.read(entry), `"t"`, `"u"`, 1)} {
		s.must(os.WriteFile(entry, []byte(damage), 0o600))
		miss(s.command("archlang", "test"), "damaged")
	}
	// A limit on the size of files fails a write as a full disk does.
	miss(s.command("sh", "-c", "trap '' XFSZ; ulimit -f 0; archlang test --unroll 9"), "cannot be stored")

	s.write("_other", s.read(filepath.Join(binDir, "archlang"))+"\x00")
	s.must(os.Chmod(s.path("_other"), 0o755))
	miss(s.command(s.path("_other"), "test"))

	old := time.Now().AddDate(0, -1, 0)
	for _, path := range append(entries(), filepath.Join(filepath.Dir(entry), "trimmed")) {
		s.must(os.Chtimes(path, old, old))
	}
	if miss(s.command("archlang", "test", "--unroll=5")); len(entries()) != 1 {
		t.Errorf("after trimming there are %d entries", len(entries()))
	}
}

func TestSuggestNeverDamagesAFile(t *testing.T) {
	s := newSandbox(t)
	s.generate("untested", 300)
	before := s.read("model.arch")
	s.expect(2, s.command("sh", "-c", fmt.Sprintf("trap '' XFSZ; ulimit -f %d; archlang suggest --write", len(before)/512)), "cannot be saved")
	s.expect(2, s.unprivileged(s.command("archlang", "suggest", "--write")), "permission denied")
	if s.read("model.arch") != before {
		t.Fatal("a write that failed changed the file")
	}
	s.expect(0, s.command("archlang", "suggest", "--write"))
	after := s.read("model.arch")
	for range 10 { // each is killed as soon as anything in the directory changes
		s.must(os.RemoveAll(s.dir))
		s.write("model.arch", before)
		cmd := s.command("archlang", "suggest", "--write")
		s.must(cmd.Start())
		s.await("it starts to write", func() bool {
			entries, _ := os.ReadDir(s.dir)
			return len(entries) > 1 || s.read("model.arch") != before
		})
		_, _ = cmd.Process.Kill(), cmd.Wait() // it may have ended already
		if got := s.read("model.arch"); got != before && got != after {
			t.Fatalf("a kill left %d bytes, where there were %d and would be %d", len(got), len(before), len(after))
		}
		s.expect(0, s.command("archlang", "validate"))
	}
}
