package lsp_test

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

const seats = `module Seats { shared free = 1; subprocess Give { set free: free + 1 } }
subprocess Buy {
    local seen = 0
    > Seats.hold does { if Seats.free == 0: refuse full; set seen: Seats.free }
    if "eager": await until seen > 0 as free
}
process Rush { shared done = no; parallel { do Buy; do Buy }; { local seen = no }; do Give; set done }
test "t" of Rush { when { Seats.free: 2 } then { at end Seats.free >= 0 and done; free never } }
`

func TestAVariableHasItsDefinitionReferencesAndHover(t *testing.T) {
	e := newEditor(t, map[string]string{"m.arch": seats})
	e.open("m.arch")
	for _, c := range []struct {
		from, hover      string
		line, references int
	}{
		{"at end Seats.|free", "shared Seats.free = 1", 0, 7},
		{"set |free: free", "shared Seats.free = 1", 0, 7},
		{"until |seen", "local seen = 0", 2, 3},
		{"and |done", "shared done = no", 6, 3},
	} {
		at := e.at("m.arch", c.from)
		definition, err := e.server.Definition(t.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: at})
		e.must(err)
		references, err := e.server.References(t.Context(), &protocol.ReferenceParams{
			TextDocumentPositionParams: at, Context: protocol.ReferenceContext{IncludeDeclaration: true},
		})
		e.must(err)
		line, hover := int(definition.(*protocol.Location).Range.Start.Line), e.hover("m.arch", c.from)
		if line != c.line || len(references) != c.references || !strings.Contains(hover, c.hover) {
			t.Errorf("%s is defined on line %d, has %d references, and shows %q", c.from, line, len(references), hover)
		}
	}
}

func TestRenamingAVariable(t *testing.T) {
	for _, c := range []renaming{
		{"shared |free", "left", strings.NewReplacer("as free", "as free", "free never", "free never", "free", "left")},
		{"as |free", "woken", strings.NewReplacer("as free", "as woken", "free never", "woken never")},
		{"until |seen", "got", strings.NewReplacer("seen = no", "seen = no", "seen", "got")},
		{"until |seen", "free", nil}, {"until |seen", "eager", nil}, {"until |seen", "not", nil},
		{"until |seen", "a.b", nil}, {`"|eager"`, "done", nil},
	} {
		e := newEditor(t, map[string]string{"m.arch": seats})
		e.open("m.arch")
		c.check(e, "m.arch")
	}
}

func TestCompletionKnowsVariables(t *testing.T) {
	e := newEditor(t, map[string]string{"m.arch": seats})
	for _, c := range []completion{
		{"process N {\n local n = 0\n { local gone = 0 }\n if |\n local later = 0\n}", "n;Seats.free", "gone;later;seen"},
		{"process N {\n local n = 0\n if n > | { }\n}", "n;Seats.free", "Seats.hold"},
		{"process N {\n local n = 0\n if n > 0: > |\n}", "Seats.hold", "n"},
		{"process N {\n local n = 0\n > A.x does { set | }\n}", "n;Seats.free", "try"},
		{"process N {\n local n = 0\n set n: |\n}", "n;yes;any", "try"},
		{"process N { > A.x does { | } }", "set;if;refuse", "try;shared"},
		{"process N { > A.x | }", "does;never late", "set"},
		{"process N { await | }", "until", "set"},
		{"process N { await until Seats.free > 0 | }", "and;within;does", "Seats.free"},
		{"process N { | }", "shared;local", "refuse"},
		{`test "n" of Rush { when { | } }`, "Seats.free;free", "done"},
		{`test "n" of Rush { when { Seats.hold: fails | } }`, `"full";late`, "done"},
		{`test "n" of Rush { then { | } }`, "always;at end;free", "until;seen > 0"},
		{`test "n" of Rush { then { at end done or | } }`, "done;Seats.free", "seen;Seats.hold"},
		{`test "n" of Rush { then { Seats.hold | } }`, "late", "done"},
	} {
		c.check(e)
	}
}
