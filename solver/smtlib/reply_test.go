package smtlib

import (
	"bufio"
	"slices"
	"strings"
	"testing"

	"archlang/solver"
)

func verdictOf(output string) (satisfiable bool, err error) {
	reply, err := readReply(bufio.NewScanner(strings.NewReader(output)), 1<<16)
	if err != nil {
		return false, err
	}
	return parseVerdict(reply)
}

func TestOnlyACleanReplyIsAnAnswer(t *testing.T) {
	for _, output := range []string{"", "unsat\n", "unknown\nend-of-reply\n", "(error \"x\")\nunsat\nend-of-reply\n", "unsat\nsat\nend-of-reply\n", "end-of-reply\n"} {
		if _, err := verdictOf(output); err == nil {
			t.Errorf("%q is taken for an answer", output)
		}
	}
	if satisfiable, err := verdictOf("sat\r\n\"end-of-reply\"\r\n"); !satisfiable || err != nil {
		t.Errorf("got %v, %v", satisfiable, err)
	}
}

func TestValues(t *testing.T) {
	got, err := parseValues("((b3 false) (b7 true))", []solver.ID{3, 7})
	if err != nil || !slices.Equal(got, []solver.Bool{solver.Literal(7)}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, reply := range []string{"((b3 false))", "((b7 true) (b3 false))", "((b3 0) (b7 1))", `(error "no model")`} {
		if _, err := parseValues(reply, []solver.ID{3, 7}); err == nil {
			t.Errorf("%q is taken for a model", reply)
		}
	}
}

func FuzzReply(f *testing.F) {
	f.Add("unsat\nend-of-reply\n")
	f.Add("((b3 false) (b7 true))")
	f.Fuzz(func(t *testing.T, output string) {
		before, _, _ := strings.Cut(output, endMark)
		if satisfiable, err := verdictOf(output); err == nil && !satisfiable && strings.Join(strings.Fields(strings.ReplaceAll(before, `"`, " ")), "") != "unsat" {
			t.Errorf("%q is taken for unsat", output)
		}
		if values, err := parseValues(output, []solver.ID{3, 7}); err == nil && len(values) != strings.Count(output, "true") {
			t.Errorf("%q gives %v", output, values)
		}
	})
}
