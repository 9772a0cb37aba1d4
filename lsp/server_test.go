package lsp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

const process = `service Bank { command charge; command refund }

process Order {
    try within 2d as limit {
        saga {
            /* 😀 */ > Bank.charge as pay may fail declined, "card lost" unwind > Bank.refund cannot fail
            do Pack
        }
    } on Customer.cancels { fail "cancelled" }
    select one "receipt" { paper: > Printer.print; mail: > Mail.send }
}
subprocess Pack { if "fragile": > Box.pad }
process Other { > Bank.charge as pay }
`

const tests = `test "😀 paid first" of Order {
    when { pay: any; "fragile": any; *: any }
    then { Printer.print only after Bank.charge ok }
}
test "other" of Other { then { pay } }
`

func shop(t *testing.T) *editor {
	e := newEditor(t, map[string]string{"order.arch": process, "tests.arch": tests})
	e.open("order.arch")
	return e
}

func TestDiagnosticsFollowUnsavedTextAcrossThePackage(t *testing.T) {
	e := shop(t)
	e.diagnostics("order.arch")
	e.set("order.arch", strings.Replace(process, "process Other", "process Another", 1))
	missing := e.diagnostics("tests.arch", "there is no process `Other`")[0]
	if got := e.spelt(e.id("tests.arch").URI, missing.Range); got != "Other" {
		t.Errorf("the error is at %q", got)
	}

	e.set("order.arch", strings.Replace(process, "> Bank.charge as pay may", "> Bank.chrage as pay may", 1))
	misspelt := e.diagnostics("order.arch", "does not list `chrage`")[0]
	if got := e.spelt(e.id("order.arch").URI, misspelt.Range); got != "Bank.chrage" {
		t.Errorf("after a character of two UTF-16 units, the warning is at %q", got)
	}
	e.diagnostics("tests.arch", "Bank.charge")

	e.must(e.server.DidClose(t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: e.id("order.arch")}))
	e.diagnostics("tests.arch")
}

const failing = `process P {
    try { > Bank.charge } catch { }
    > Carrier.ship
}
test "paid" {
    when { *: any }
    then { Carrier.ship only after Bank.charge ok; fail sometimes }
}
policy Gate { require process: @testCoverage >= 100 }
`

func TestBrokenCheckShowsItsCounterexample(t *testing.T) {
	e := newEditor(t, map[string]string{})
	e.set("new.arch", failing) // it has never been saved
	broken := e.diagnostics("new.arch", "Smallest counterexample (1 fault, 2 steps)", "does not meet")[0]
	var places []string
	for _, related := range broken.RelatedInformation {
		places = append(places, e.spelt(related.Location.URI, related.Location.Range))
	}
	if broken.Severity != protocol.DiagnosticSeverityError || !slices.Contains(places, "> Bank.charge") {
		t.Errorf("got the severity %v and the places %q", broken.Severity, places)
	}
}

func TestANewerEditCancelsASlowCheck(t *testing.T) {
	e := newEditor(t, map[string]string{})
	// Run to their end, these tests would take far longer than the editor waits.
	slow := "process P { loop max 100 { loop max 100 { if a: > A.x } } }\n"
	for i := range 5000 {
		slow += fmt.Sprintf("test \"%d\" { when { *: any } then { A.x happens <= 7 } }\n", i)
	}
	e.set("m.arch", slow)
	e.eventually("the check starts", func() bool { return e.runner.Known.Load() > 0 })
	e.set("m.arch", failing)
	e.diagnostics("m.arch", "Smallest counterexample (1 fault", "does not meet")
}

func (e *editor) action(name, piece, title string) (found *protocol.CodeAction) {
	e.t.Helper()
	at := e.at(name, piece)
	e.eventually("the action "+title, func() bool {
		actions, err := e.server.CodeAction(e.t.Context(), &protocol.CodeActionParams{
			TextDocument: at.TextDocument, Range: protocol.Range{Start: at.Position, End: at.Position},
		})
		e.must(err)
		for _, action := range actions {
			if action := action.(*protocol.CodeAction); strings.HasPrefix(action.Title, title) {
				found = action
			}
		}
		return found != nil
	})
	return found
}

func TestDidYouMeanIsApplied(t *testing.T) {
	const right = "service Bank { command charge }\nprocess Pay { saga { > Bank.charge may fail \"sold out\" } }\n" +
		"test \"t\" of Pay { when { *: any } then { Bank.charge; fail \"sold out\" sometimes } }\n"
	for _, slip := range [][2]string{
		{"of Pay", "of Pya"}, {"saga", "sgaa"}, {"{ Bank.charge;", "{ charge;"}, {`"sold out" some`, `"sold uot" some`},
	} {
		e := newEditor(t, map[string]string{})
		e.set("m.arch", strings.Replace(right, slip[0], slip[1], 1))
		e.apply(e.action("m.arch", "|"+slip[1], "Change to").Edit)
		if got := e.text("m.arch"); got != right {
			t.Errorf("%s becomes\n%s", slip[1], got)
		}
	}
}

func TestTestsAreAdded(t *testing.T) {
	e := newEditor(t, map[string]string{})
	e.set("m.arch", strings.ReplaceAll(failing, "\n", "\r\n"))
	e.apply(e.action("m.arch", "only |after", "Add the counterexample").Edit)
	e.open("m.arch")
	e.diagnostics("m.arch", "Smallest counterexample", "Smallest counterexample", "does not meet")

	command := e.action("m.arch", "Carrier.|ship", "Add tests for 2 uncovered outcomes of P").Command
	_, err := e.server.ExecuteCommand(t.Context(), &protocol.ExecuteCommandParams{Command: command.Command, Arguments: command.Arguments})
	e.must(err)
	e.open("m.arch")
	e.eventually("full coverage", func() bool { return strings.Contains(e.hover("m.arch", "process |P"), "100%") })
	e.diagnostics("m.arch", "Smallest counterexample", "Smallest counterexample")
	if text := e.text("m.arch"); strings.Count(text, "\n") != strings.Count(text, "\r\n") {
		t.Errorf("the line ends are mixed: %q", text)
	}
}

func (e *editor) hover(name, piece string) string {
	hover, err := e.server.Hover(e.t.Context(), &protocol.HoverParams{TextDocumentPositionParams: e.at(name, piece)})
	e.must(err)
	if hover == nil {
		return ""
	}
	return hover.Contents.(*protocol.MarkupContent).Value
}

func TestHover(t *testing.T) {
	e := shop(t)
	e.eventually("coverage", func() bool { return strings.Contains(e.hover("order.arch", "as |pay may"), "overed") })
	for _, want := range []string{
		`Causes in a proof: "declined", "card lost"`, "Guards, nearest first: saga, try within 2d as limit",
		"Can be stopped by: ", `Not covered in Order: fails (pin pay: fails "declined")`,
	} {
		for _, got := range []string{e.hover("order.arch", "as |pay may"), e.hover("tests.arch", "after Bank.|charge")} {
			if !strings.Contains(got, want) {
				t.Errorf("%q is not in\n%s", want, got)
			}
		}
	}
}

// completion is some text with its cursor, and the labels that must and must not be offered, joined by `;`.
type completion struct{ typed, want, unwanted string }

func (c completion) check(e *editor) {
	e.set("new.arch", strings.Replace(c.typed, "|", "", 1))
	list, err := e.server.Completion(e.t.Context(), &protocol.CompletionParams{TextDocumentPositionParams: e.at("new.arch", c.typed)})
	e.must(err)
	labels := []string{""}
	for _, item := range list.(protocol.CompletionItemSlice) {
		labels = append(labels, item.Label)
	}
	isOffered := func(label string) bool { return slices.Contains(labels, label) }
	isMissing := func(label string) bool { return !isOffered(label) }
	if slices.ContainsFunc(strings.Split(c.want, ";"), isMissing) || slices.ContainsFunc(strings.Split(c.unwanted, ";"), isOffered) {
		e.t.Errorf("%s: got %q", c.typed, labels)
	}
}

func TestCompletionFitsThePlace(t *testing.T) {
	e := shop(t)
	for _, c := range []completion{
		{`test "n" of Order { when { | } }`, `pay;"fragile";"receipt";limit;*`, "Pack;ok"},
		{"test \"n\" of Order {\n when {\n pay: |", `ok;fails "card lost";stopped by limit;any`, "yes;pay"},
		{`test "n" of Order { when { pay: fails "c|`, `"declined";"card lost"`, `"cancelled";applied`},
		{`test "n" of Order { when { pay: stopped by | } }`, "Customer.cancels;limit", "pay"},
		{`test "n" of Order { when { "receipt": paper, | } }`, "mail", "ok"},
		{`test "n" of Order { then { Bank.| } }`, "Bank.charge;Customer.cancels;fail", "ok"},
		{`test "n" of Other { then { pay leads to | } }`, "Bank.charge", "Box.pad"},
		{`test "n" of Order { then { fail | } }`, `"cancelled";never`, "pay"},
		{`test "n" of Order { then { "receipt" is | } }`, "paper", "yes"},
		{`test "n" of |`, "Order", "if"},
		{"process N {\n > |", "Bank.charge;Mail.send", "if"},
		{`process N { do | }`, "Pack", "Bank.charge"},
		{`process N { try { > A.x may fail busy } catch | { } }`, "busy", "declined"},
		{"process N {\n go |\n { } as later\n}", "later", "pay"},
		{`process N { | }`, "try;saga", "when"},
		{`process N { } // |`, "", "process"},
	} {
		c.check(e)
	}
}

func TestDefinitionAndReferences(t *testing.T) {
	e := shop(t)
	for _, c := range []struct {
		file, from, to string
		references     int
	}{
		{"order.arch", "do P|ack", "subprocess |Pack", 2},
		{"tests.arch", "of |Order", "process |Order", 2},
		{"tests.arch", "{ p|ay:", "as |pay may", 2},
		{"tests.arch", `"fra|gile"`, `if |"fragile"`, 2},
		{"tests.arch", "after Bank|.charge", "*/ > |Bank.charge", 4},
		{"order.arch", "> Bank.re|fund", "command |refund", 2},
	} {
		at := e.at(c.file, c.from)
		definition, err := e.server.Definition(t.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: at})
		e.must(err)
		references, err := e.server.References(t.Context(), &protocol.ReferenceParams{
			TextDocumentPositionParams: at, Context: protocol.ReferenceContext{IncludeDeclaration: true},
		})
		e.must(err)
		if definition.(*protocol.Location).Range.Start != e.at("order.arch", c.to).Position || len(references) != c.references {
			t.Errorf("%s: got %+v and %d references", c.from, definition, len(references))
		}
	}
}

// renaming gives the name at a place a new one. Its changes are nil if that must be refused.
type renaming struct {
	from, name string
	changes    *strings.Replacer
}

// check renames in the first of some files, and compares them all.
func (c renaming) check(e *editor, files ...string) {
	texts := func() (all string) {
		for _, file := range files {
			all += e.text(file)
		}
		return all
	}
	before := texts()
	edit, err := e.server.Rename(e.t.Context(), &protocol.RenameParams{TextDocumentPositionParams: e.at(files[0], c.from), NewName: c.name})
	if c.changes == nil {
		if err == nil {
			e.t.Errorf("%s can be renamed to %s", c.from, c.name)
		}
		return
	}
	e.must(err)
	e.apply(edit)
	if got := texts(); got != c.changes.Replace(before) {
		e.t.Errorf("%s to %s gives\n%s", c.from, c.name, got)
	}
}

func TestRename(t *testing.T) {
	for _, c := range []renaming{
		{"as |pay may", "the payment", strings.NewReplacer("as pay may", `as "the payment" may`, "{ pay:", `{ "the payment":`)},
		{"> Bank.|charge", "Bank.debit", strings.NewReplacer("charge", "debit")},
		{`"|fragile"`, "glass", strings.NewReplacer("fragile", "glass")},
		{"process |Order", "Sale", strings.NewReplacer("Order", "Sale")},
		{"do |Pack", "Wrap", strings.NewReplacer("Pack", "Wrap")},
		{"as |pay may", "limit", nil}, {"do |Pack", "Other", nil}, {"do |Pack", "a b", nil}, {"|saga", "x", nil},
	} {
		c.check(shop(t), "order.arch", "tests.arch")
	}
}

func TestSymbolsAndFormatting(t *testing.T) {
	e := newEditor(t, map[string]string{})
	e.set("m.arch", "module M {\r\nprocess  P{subprocess S{}}\r\n    test \"😀\" of P { then { finish } }\r\n}")
	result, err := e.server.DocumentSymbol(t.Context(), &protocol.DocumentSymbolParams{TextDocument: e.id("m.arch")})
	e.must(err)
	module := result.(protocol.DocumentSymbolSlice)[0]
	if len(module.Children) != 2 || module.Children[0].Children[0].Name != "S" || module.Children[1].Name != "😀" {
		t.Errorf("got %+v", module)
	}
	edits, err := e.server.Formatting(t.Context(), &protocol.DocumentFormattingParams{TextDocument: e.id("m.arch")})
	e.must(err)
	e.apply(&protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{e.id("m.arch").URI: edits}})
	want := "module M {\r\n    process P { subprocess S { } }\r\n    test \"😀\" of P { then { finish } }\r\n}\r\n"
	if got := e.text("m.arch"); got != want {
		t.Errorf("got %q", got)
	}
}

// The editor fails the test on any internal error that the server logs.
func TestHalfTypedTextEndsNothing(t *testing.T) {
	e := newEditor(t, map[string]string{})
	whole, ctx := process+tests, t.Context()
	for end := range whole {
		// Once as it is typed for the first time, and once with a line that is half deleted.
		_, below, _ := strings.Cut(whole[end:], "\n")
		for _, text := range []string{whole[:end], whole[:end] + "\n" + below} {
			e.set("m.arch", text)
			at := e.at("m.arch", whole[:end]+"|")
			_, err := e.server.Completion(ctx, &protocol.CompletionParams{TextDocumentPositionParams: at})
			e.must(err)
			_, err = e.server.Hover(ctx, &protocol.HoverParams{TextDocumentPositionParams: at})
			e.must(err)
			_, err = e.server.References(ctx, &protocol.ReferenceParams{TextDocumentPositionParams: at})
			e.must(err)
			_, err = e.server.DocumentSymbol(ctx, &protocol.DocumentSymbolParams{TextDocument: at.TextDocument})
			e.must(err)
		}
	}
	e.set("m.arch", "\x00")
	e.diagnostics("m.arch", "not valid text")
	e.set("m.arch", whole)
	e.diagnostics("m.arch")
}

func TestOtherFilesOfAPackage(t *testing.T) {
	const machine = `{"StartAt": "Pay", "States": {"Pay": {"Type": "Task", "Resource": "r", "End": true}}}`
	e := newEditor(t, map[string]string{
		"package.archspace": "name: shop\n", "m.json": machine,
		"m.arch": "process P from \"m.json\"\ntest \"t\" { when { *: any } then { Pay ok } }\n",
	})
	e.open("m.arch")
	fault := e.diagnostics("m.arch", "Smallest counterexample")[0].RelatedInformation[0].Location
	if got := e.spelt(fault.URI, fault.Range); fault.URI != e.id("m.json").URI || !strings.Contains(got, "Pay") {
		t.Errorf("the step at fault is %q in %s", got, fault.URI)
	}
	rename := &protocol.RenameParams{TextDocumentPositionParams: e.at("m.arch", "|Pay ok"), NewName: "Charge"}
	if _, err := e.server.Rename(t.Context(), rename); err == nil || !strings.Contains(err.Error(), "m.json") {
		t.Errorf("renaming a state gives %v", err)
	}

	e.set("m.json", strings.ReplaceAll(machine, "Pay", "Charge"))
	e.diagnostics("m.arch", "neither calls nor awaits `Pay`")
	e.set("package.archspace", `dependencies { /* 😀 */ lib: "nowhere" }`)
	missing := e.diagnostics("package.archspace", "cannot be loaded")[0]
	if got := e.spelt(e.id("package.archspace").URI, missing.Range); got != `"nowhere"` {
		t.Errorf("the error is at %q", got)
	}
}
