package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

const clean = `// Un café
process Café {
    if "crème brûlée" {
        > Pâtisserie.préparer may fail épuisé
    }
    > Caisse.payer : "two
lines"
}
test "échoue" {
    when { "crème brûlée": yes; Pâtisserie.préparer: fails "épuisé" }
    then { fail "épuisé" }
} // the end
`

func utf16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
		return encoded
	}
}

var waysToSave = map[string]func(string) string{
	"CRLF":              strings.NewReplacer("\n", "\r\n").Replace,
	"CR":                strings.NewReplacer("\n", "\r").Replace,
	"BOM":               func(text string) string { return "\ufeff" + text },
	"UTF-16LE":          utf16(unicode.LittleEndian),
	"UTF-16BE":          utf16(unicode.BigEndian),
	"tabs":              strings.NewReplacer("    ", "\t").Replace,
	"no-break spaces":   strings.NewReplacer("    ", "\u00a0\u00a0", " {", "\u00a0{", "> ", ">\u202f").Replace,
	"no final line end": func(text string) string { return strings.TrimSuffix(text, "\n") },
	"decomposed": func(text string) string {
		process, test, _ := strings.Cut(text, "test ")
		return norm.NFD.String(process) + "test " + test
	},
}

// Each way of saving a file gives the clean result, and suggest adds to it in kind.
func TestFilesAsPeopleSaveThem(t *testing.T) {
	const name = "dossier à 支付/m.arch"
	results := func(s *sandbox) string {
		return s.expect(0, s.command("archlang", "test", "--coverage", "-v", "--count=1", "./..."))
	}
	s := newSandbox(t)
	s.write(name, clean)
	before := results(s)
	s.expect(0, s.command("archlang", "suggest", "--write", "./..."), "added 2 tests")
	after, cleanAfter := results(s), s.read(name)
	for way, save := range waysToSave {
		t.Run(way, func(t *testing.T) {
			s := newSandbox(t)
			s.write(name, save(clean))
			s.must(os.Chmod(s.path(name), 0o640))
			if got := results(s); got != before {
				t.Errorf("got\n%s\nwant\n%s", got, before)
			}
			s.expect(0, s.command("archlang", "suggest", "--write", "./..."))
			info, err := os.Stat(s.path(name))
			s.must(err)
			if got := results(s); got != after || !strings.HasPrefix(s.read(name), save(clean)) || info.Mode().Perm() != 0o640 {
				t.Errorf("after suggest, with mode %v, got\n%s\nwant\n%s", info.Mode(), got, after)
			}
			if strings.Contains("CRLF UTF-16LE UTF-16BE", way) && s.read(name) != save(cleanAfter) {
				t.Errorf("the new tests are not saved like the rest: %q", s.read(name))
			}
		})
	}
}

var testBlock = regexp.MustCompile(`(?ms)^test .*?^}\n|^    test .*?^    }\n`)

func TestSuggestCoversTheExamples(t *testing.T) {
	s := newSandbox(t)
	s.copyExamples()
	s.expect(0, s.command("archlang", "test", "--strict", "./..."))
	files, err := filepath.Glob(s.path("examples/*/*.arch"))
	s.must(err)
	for _, file := range files {
		s.must(os.WriteFile(file, []byte(testBlock.ReplaceAllString(s.read(file), "")), 0o666))
	}
	s.expect(2, s.command("archlang", "test", "./..."), "no test matched")
	s.expect(0, s.command("archlang", "suggest", "--write", "./..."))
	// Two examples have a policy that asks for a proof, which suggest does not write.
	out := s.expect(1, s.command("archlang", "test", "--coverage", "./..."), "total coverage: 100%", " passed, 2 policy violations\n")
	if strings.Contains(out, "warning") {
		t.Error(out)
	}
	out = s.expect(0, s.command("archlang", "mutate", "./..."))
	if !regexp.MustCompile(`total: caught (100|9[7-9])[.%]`).MatchString(out) {
		t.Errorf("the suggested tests catch less than 97%% of the mutants:\n%s", out)
	}
	if out := s.expect(0, s.command("archlang", "suggest", "./...")); strings.Count(out, "nothing to add") != len(files) {
		t.Errorf("a second run prints\n%s", out)
	}
}

func doubling(n int) (text string) {
	for i := range n {
		text += fmt.Sprintf("subprocess S%d { do S%d; do S%[2]d }\n", i, i+1)
	}
	return text + fmt.Sprintf("subprocess S%d { > A.x }\nprocess P { do S0 }\n", n)
}

func nested(open, inner, closing string, n int) string {
	return "process P { " + strings.Repeat(open, n) + inner + strings.Repeat(closing, n) + " }\n"
}

// Past a limit, the answer names the file and the limit, within 2 GiB.
func TestLimits(t *testing.T) {
	t.Parallel()
	needLinux(t)
	const proof = `test "t" of P { when { *: any } then { A.x happens < 1000000000 } }`
	var chain strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&chain, "subprocess S%d { do S%d }\n", i, i+1)
	}
	for name, c := range map[string]struct {
		text string
		code int
		want string
	}{
		"nested blocks":       {nested("{", "", "}", 400_000), 2, "limit of 5000"},
		"nested inline":       {nested("if a: ", "> A.x", "", 400_000), 2, "limit of 5000"},
		"else over lines":     {nested("if a { }\nelse ", "{ }", "", 400_000), 2, "limit of 5000"},
		"nested lists":        {"module M { k: " + strings.Repeat("[", 400_000), 2, "limit of 5000"},
		"nested not":          {"policy X { require " + strings.Repeat("not ", 400_000) + "process: this }", 2, "limit of 5000"},
		"deep but allowed":    {nested("if a { ", "> A.x", "}", 4900) + proof, 0, "1 passed"},
		"doubling do":         {doubling(60), 2, "limit of 500000 steps"},
		"a chain of do":       {chain.String() + "subprocess S20000 { }\nprocess P { do S0 }", 2, "limit of 5000"},
		"nested retries":      {nested("retry 9 { ", "> A.x", "}", 12) + proof, 1, "larger than the limit"},
		"several such tests":  {nested("retry 9 { ", "> A.x", "}", 12) + proof + "\n" + strings.Replace(proof, `"t"`, `"u"`, 1), 1, "2 open"},
		"a huge number":       {"process P { loop max 99999999999 { } }", 2, "limit of 1000000000"},
		"many empty rounds":   {"process P { > A.x; loop max 1000000000 { } }\n" + proof, 1, "larger than the limit"},
		"many pinned rounds":  {"process P { each x { > A.x } }\ntest \"t\" { when { x: 999999999 } then { A.x } }", 1, "larger than the limit"},
		"a huge duration":     {"process P { await 99999999999999999999w }", 2, "longer than the limit"},
		"a sum of durations":  {"process P { loop max 100000 { > A.x takes 100000w } }\ntest \"t\" { then { time system < 1s } }", 1, "limit of 2^60"},
		"a huge file":         {strings.Repeat("// padding\n", 1_600_000), 2, "limit of 16 MiB"},
		"a huge declaration":  {"process P { " + strings.Repeat(">a;", 2_000_000) + "}", 2, "limit of 3000000"},
		"a binary file":       {"\x7fELF\x02\x01\x01\x00\x00\xff", 2, "not valid text"},
		"a file of mistakes":  {strings.Repeat("process { }\n", 500_000), 2, "expected a name"},
		"a file of open ends": {strings.Repeat("process P {\n", 500_000), 2, "limit of 5000"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t)
			s.write("big.arch", c.text)
			want := []string{c.want, "big.arch"}
			if c.code == 0 {
				want = want[:1]
			}
			if out := s.expect(c.code, s.command("sh", "-c", "ulimit -v 2097152 && exec archlang test"), want...); len(out) > 100_000 {
				t.Errorf("the answer is %d bytes long", len(out))
			}
		})
	}
}
