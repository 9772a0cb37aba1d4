// Package planted checks the checker's tests: each plausible mistake in its source must make one fail.
package planted

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var planted = flag.Bool("planted", false, "plant each wrong rule, and see that the checker's tests catch it")

var update = flag.Bool("update", false, "write which test caught each rule to "+catchersFile)

// catchersFile names a test that catches each rule, as rule: package test. That one is run first, which
// spares all the others. It is only a short cut: a rule that it lacks, or has wrong, meets every test.
const catchersFile = "catchers.json"

const root = "../.."

// quickBuild halves the time of each build, which is most of what a rule costs.
const quickBuild = "-gcflags=archlang/...=-l -dwarf=false"

// rule is a piece of a package's source, and a wrong one to put in its place.
type rule struct{ name, dir, right, wrong string }

func TestPlantedFaultsAreCaught(t *testing.T) {
	if !*planted {
		t.Skip("-planted runs it; it builds and runs the checker's tests once for each fault")
	}
	var catchers map[string]string
	data, err := os.ReadFile(catchersFile)
	if err = errors.Join(err, json.Unmarshal(data, &catchers)); err != nil {
		t.Fatal(err)
	}
	for _, r := range allRules() {
		t.Run(r.name, func(t *testing.T) { catchers[r.name] = r.catch(t, catchers[r.name]) })
	}
	if *update {
		data, _ = json.MarshalIndent(catchers, "", "  ")
		if err := os.WriteFile(catchersFile, append(data, '\n'), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func allRules() []rule { return slices.Concat(wrongRules, wrongSolvers, wrongCutOffs, wrongMachines) }

// This needs no build, so a rule that the source has left behind shows at once.
func TestEveryRuleCanBePlanted(t *testing.T) {
	for _, r := range allRules() {
		t.Run(r.name, func(t *testing.T) { r.plant(t) })
	}
}

var failure = regexp.MustCompile(`--- FAIL: (\w+)`)

// catch plants a rule, and returns the first test to fail. It tries a likely one, and then the quickest first.
func (r rule) catch(t *testing.T, likely string) string {
	file, text := r.plant(t)
	list := overlay(t, file, text)
	var out []byte
	for _, attempt := range []string{likely, "./" + strings.TrimSuffix(r.dir, "/builtin") + " .", "./verify TestRules|TestConformance", "./verify ."} {
		pkg, tests, ok := strings.Cut(attempt, " ")
		if !ok {
			continue
		}
		cmd := exec.Command("go", "test", "-vet=off", quickBuild, "-overlay", list, pkg, "-failfast", "-timeout", "5m", "-run", tests)
		cmd.Dir = root
		out, _ = cmd.CombinedOutput()
		if failed := failure.FindSubmatch(out); failed != nil {
			catcher := pkg + " " + string(failed[1])
			t.Log("caught by", catcher)
			return catcher
		}
	}
	t.Errorf("no test fails:\n%s", out)
	return ""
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
