// Package testenv finds the programs that some tests need.
package testenv

import (
	"os"
	"os/exec"
	"testing"
)

// Required reports whether a missing program is a failure, as it is under .ci/run.
func Required() bool { return os.Getenv("ARCHLANG_REQUIRE_TOOLS") != "" }

// Need returns the path of a program. If it is not installed the test is skipped,
// or fails where programs are required.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	switch {
	case err == nil:
	case Required():
		t.Fatalf("%s is not installed", program)
	default:
		t.Skipf("%s is not installed; .ci/run installs it and runs this test", program)
	}
	return path
}
