// Package planted checks the checker's tests: each plausible mistake in its source must make one fail.
package planted

import (
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var planted = flag.Bool("planted", false, "plant each wrong rule, and see that the checker's tests catch it")

const root = "../.."

// rule is a piece of a package's source, and a wrong one to put in its place.
type rule struct{ name, dir, right, wrong string }

func TestPlantedFaultsAreCaught(t *testing.T) {
	if !*planted {
		t.Skip("-planted runs it; it builds and runs the checker's tests once for each fault")
	}
	for _, r := range wrongRules {
		t.Run(r.name, func(t *testing.T) {
			file, text := r.plant(t)
			var out []byte
			fails := func(pkg string) bool {
				cmd := exec.Command("go", "test", "-vet=off", "-overlay", overlay(t, file, text), pkg, "-failfast")
				cmd.Dir = root
				out, _ = cmd.CombinedOutput()
				return strings.Contains(string(out), "--- FAIL")
			}
			isCaught := r.dir == "solver" && fails("./solver") || fails("./verify")
			if !isCaught {
				t.Errorf("no test fails:\n%s", out)
			}
		})
	}
}

// plant returns the file that holds the right text, with the wrong text in its place. It looks
// in the whole package and ignores layout, so that a rule outlives most tidying.
func (r rule) plant(t *testing.T) (file, text string) {
	words := strings.Fields(r.right)
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	right := regexp.MustCompile(strings.Join(words, `\s+`))
	paths, err := filepath.Glob(filepath.Join(root, r.dir, "*.go"))
	if err != nil {
		t.Fatal(err)
	}
	matches := 0
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if found := right.FindAllIndex(source, -1); len(found) > 0 && !strings.HasSuffix(path, "_test.go") {
			matches += len(found)
			file, text = filepath.Join(r.dir, filepath.Base(path)), right.ReplaceAllLiteralString(string(source), r.wrong)
		}
	}
	if matches != 1 {
		t.Fatalf("%s holds %q %d times; bring this rule up to date with the source", r.dir, r.right, matches)
	}
	return file, text
}

// overlay returns a file that has `go` read other text in place of a source file.
func overlay(t *testing.T, file, text string) string {
	replacement, list := filepath.Join(t.TempDir(), "wrong.go"), filepath.Join(t.TempDir(), "overlay.json")
	data, err := json.Marshal(map[string]any{"Replace": map[string]string{file: replacement}})
	if err != nil {
		t.Fatal(err)
	}
	for path, content := range map[string][]byte{replacement: []byte(text), list: data} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return list
}
