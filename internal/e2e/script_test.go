package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"archlang/internal/testenv"
)

// The scripts have two commands of their own: `exits CODE PROGRAM ARG...`, and
// `need PROGRAM`, which skips the script where the program is not installed.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(root, "testdata", "script"), UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", binDir+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("BIN", binDir)
			env.Setenv("FAULTS", filepath.Join(root, "testdata", "faults"))
			env.Values[skipKey{}] = env.T()
			env.Setenv("ARCHLANG_CACHE", filepath.Join(env.WorkDir, ".cache"))
			for _, role := range []string{"AUTHOR", "COMMITTER"} {
				env.Setenv("GIT_"+role+"_NAME", "test")
				env.Setenv("GIT_"+role+"_EMAIL", "test@example.invalid")
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "need": need},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d", code)
	}
}

func need(ts *testscript.TestScript, _ bool, args []string) {
	if _, err := exec.LookPath(args[0]); err != nil && testenv.Required() {
		ts.Fatalf("%v", err)
	} else if err != nil {
		ts.Value(skipKey{}).(testscript.T).Skip(args[0] + " is not installed; .ci/run installs it and runs this script")
	}
}

type skipKey struct{}
