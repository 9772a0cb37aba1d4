package cache

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestABinaryIsKnownByItsBuildID(t *testing.T) {
	binary, err := os.Executable()
	must(t, err)
	want, err := exec.Command("go", "tool", "buildid", binary).Output()
	must(t, err)
	got, err := identify(binary)
	must(t, err)
	if id := strings.TrimSpace(string(want)); id == "" || !strings.HasPrefix(got, id) {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestABinaryWithNoBuildIDIsReadWhole(t *testing.T) {
	identities := map[string]bool{}
	for _, last := range []string{"a", "b"} {
		binary := filepath.Join(t.TempDir(), "archlang")
		must(t, os.WriteFile(binary, []byte("Go\x00\x00redacted"+strings.Repeat("\x00", 1<<16)+last), 0o600))
		id, err := identify(binary)
		must(t, err)
		identities[id] = true
	}
	if len(identities) != 2 {
		t.Error("two binaries count as one")
	}
}
