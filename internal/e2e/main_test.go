// Package e2e tests the built binary as users run it.
package e2e

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

var (
	update     = flag.Bool("update", false, "rewrite the expected output in scripts and docs")
	raceBinary = flag.Bool("race-binary", false, "build the binary with the race detector")
)

// root is the repository, and binDir holds the binary.
var root, binDir string

func TestMain(m *testing.M) {
	flag.Parse()
	err := build()
	if err == nil {
		m.Run()
	}
	if err = errors.Join(err, os.RemoveAll(binDir)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func build() (err error) {
	if root, err = filepath.Abs("../.."); err != nil {
		return err
	}
	if binDir, err = os.MkdirTemp("", "archlang-bin-"); err != nil {
		return err
	}
	// An unprivileged user runs it in some tests.
	if err := os.Chmod(binDir, 0o755); err != nil {
		return err
	}
	cmd := exec.Command("go", "build", "-o", binDir, "archlang/cmd/archlang")
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if *raceBinary {
		cmd.Args, cmd.Env = slices.Insert(cmd.Args, 2, "-race"), nil
	}
	return cmd.Run()
}

func needLinux(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("this test uses Linux's /proc, /dev/full or resource limits")
	}
}

// sandbox is a directory to run commands in, with a cache of its own.
type sandbox struct {
	*testing.T
	dir string
	env []string
}

func newSandbox(t *testing.T) *sandbox {
	return &sandbox{t, t.TempDir(), []string{"ARCHLANG_CACHE=" + t.TempDir(), "PATH=" + binDir + string(os.PathListSeparator) + os.Getenv("PATH")}}
}

func (s *sandbox) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *sandbox) path(name string) string { return filepath.Join(s.dir, name) }

func (s *sandbox) write(name, text string) {
	s.Helper()
	s.must(os.MkdirAll(filepath.Dir(s.path(name)), 0o777))
	s.must(os.WriteFile(s.path(name), []byte(text), 0o666))
}

func (s *sandbox) read(name string) string {
	s.Helper()
	if !filepath.IsAbs(name) {
		name = s.path(name)
	}
	data, err := os.ReadFile(name)
	s.must(err)
	return string(data)
}

func (s *sandbox) copyExamples() {
	s.must(os.CopyFS(s.path("examples"), os.DirFS(filepath.Join(root, "examples"))))
}

func (s *sandbox) command(name string, args ...string) *exec.Cmd {
	if name == "archlang" {
		name = filepath.Join(binDir, name)
	}
	cmd := exec.CommandContext(s.Context(), name, args...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), s.env...)
	return cmd
}

// output runs a command, and returns all that it printed and its exit code.
func (s *sandbox) output(cmd *exec.Cmd) (string, int) {
	s.Helper()
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		s.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// expect runs a command, which must exit with a code and print each of some texts.
func (s *sandbox) expect(code int, cmd *exec.Cmd, texts ...string) string {
	s.Helper()
	out, got := s.output(cmd)
	for _, text := range texts {
		if !strings.Contains(out, text) {
			s.Errorf("%v does not print %q:\n%.2000s", cmd.Args, text, out)
		}
	}
	if got != code || strings.Contains(out, "goroutine ") { // a panic exits with 2 as well
		s.Fatalf("%v exits with %d, want %d:\n%.2000s", cmd.Args, got, code, out)
	}
	return out
}
