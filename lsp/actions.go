package lsp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"archlang/lang/diag"
	"archlang/lang/lazy"
	"archlang/lang/model"
	"archlang/lang/scenario"
	"archlang/lang/syntax"
	"archlang/result"
	"archlang/verify"
	"archlang/verify/suggest"
)

// coverCommand adds the tests for a process's uncovered outcomes. That needs the solver, so
// it waits until it is chosen. Its one argument is a position in the process.
const coverCommand = "archlang.cover"

func (s *server) CodeAction(
	_ context.Context, params *protocol.CodeActionParams,
) ([]protocol.CommandOrCodeAction, error) {
	actions := []protocol.CommandOrCodeAction{}
	at := protocol.TextDocumentPositionParams{TextDocument: params.TextDocument, Position: params.Range.Start}
	c, ok := s.freshCursorAt(at)
	if !ok {
		return actions, nil
	}
	offer := func(title string, edit *protocol.WorkspaceEdit) *protocol.CodeAction {
		action := &protocol.CodeAction{Title: title, Kind: new(protocol.CodeActionKindQuickFix), Edit: edit}
		actions = append(actions, action)
		return action
	}
	for _, problem := range c.problemsOn(params.Range) {
		if misspelt, meant, ok := correction(spanOf(c.source, problem.Location), problem.Hint); ok {
			action := offer("Change to "+meant, s.workspaceEdit(misspelt, meant))
			action.Diagnostics = []protocol.Diagnostic{s.convert(c.analysis, problem)}
		}
	}
	if warning := c.adviceToProve(); warning != nil {
		action := offer("Add `*: any`, to check every run", s.workspaceEdit(pinningAny(c.test())))
		action.Diagnostics = []protocol.Diagnostic{s.convert(c.analysis, *warning)}
	}
	if draft := c.replay(); draft != nil {
		offer("Add the counterexample as a scenario", s.appending(c.source, []*scenario.Draft{draft}))
	}
	if p, coverage := c.uncovered(); p != nil {
		argument, err := protocol.Marshal(at)
		if err != nil {
			return nil, err
		}
		outcomes := result.Plural(len(coverage.Uncovered), "uncovered outcome")
		title := fmt.Sprintf("Add tests for %s of %s", outcomes, p.Name)
		command := protocol.Command{Title: title, Command: coverCommand, Arguments: []protocol.LSPAny{argument}}
		offer(title, nil).Command = command
	}
	return actions, nil
}

func (w *workspace) workspaceEdit(at diag.Span, text string) *protocol.WorkspaceEdit {
	changes := map[uri.URI][]protocol.TextEdit{w.uriOf(at.Source.Name): {w.textEdit(at, text)}}
	return &protocol.WorkspaceEdit{Changes: changes}
}

func (w *workspace) appending(source *diag.Source, drafts []*scenario.Draft) *protocol.WorkspaceEdit {
	end := int32(len(source.Text))
	text := scenario.Continuation([]byte(source.Text), drafts...)
	return w.workspaceEdit(source.Span(diag.Range{Start: end, End: end}), string(text))
}

// problemsOn returns what is wrong on the lines of a range. The client's own list would do, but
// some clients garble its columns.
func (c cursor) problemsOn(lines protocol.Range) []diag.Diagnostic {
	problems := slices.Clone(c.problems)
	if test := c.test(); test != nil && c.runnable() {
		_, faults := test.Bind()
		problems = append(problems, faults...)
	}
	return slices.DeleteFunc(problems, func(d diag.Diagnostic) bool {
		return d.File != c.source.Name || d.Line <= int(lines.Start.Line) || d.Line > int(lines.End.Line)+1
	})
}

var didYouMean = lazy.Regexp("did you mean `([^`]+)`")

// correction finds what a "did you mean" is about: of the words that the diagnostic points
// at, and the last parts of its paths, the one that is most like the suggestion.
func correction(pointed diag.Span, hint string) (misspelt diag.Span, meant string, ok bool) {
	match := didYouMean().FindStringSubmatch(hint)
	if match == nil {
		return misspelt, "", false
	}
	suggestion, nearest := match[1], 0
	consider := func(at diag.Span, written, replacement string) {
		distance := levenshtein.ComputeDistance(written, suggestion)
		if distance > 0 && (!ok || distance < nearest) {
			misspelt, meant, nearest, ok = at, replacement, distance, true
		}
	}
	for r, token := range syntax.Tokens(pointed.Text()) {
		word, isWord := syntax.ReadWord(token)
		at := pointed.Source.Span(diag.Range{Start: pointed.Start + r.Start, End: pointed.Start + r.End})
		_, isOneWord := syntax.ReadWord(suggestion)
		switch {
		case !isWord || strings.Contains(suggestion, " > "):
		case word.Quoted || !isOneWord:
			consider(at, word.Text, syntax.Quote(suggestion))
		default:
			consider(at, word.Text, suggestion)
			last, _ := part(at, 0)
			consider(last, last.Text(), suggestion)
		}
	}
	return misspelt, meant, ok
}

// replay drafts a scenario of the counterexample of the test at the cursor, if that has one. It
// has the test's checks, so it fails until the process is put right.
func (c cursor) replay() *scenario.Draft {
	test, results := c.test(), c.results.Load()
	if test == nil || results == nil {
		return nil
	}
	trace := results.Tests[slices.Index(c.pkg.Tests, test)].Counterexample
	if trace == nil {
		return nil
	}
	pinned, err := test.Process.ParseTest(`test "" { ` + trace.When + " then { } }")
	if err != nil {
		return nil // the block is past a limit
	}
	draft := &scenario.Draft{Process: test.Process}
	for _, pin := range pinned.Syntax().When.Items {
		draft.Pins = append(draft.Pins, syntax.Print(pin))
	}
	for _, check := range test.Syntax().Then.Items {
		// One run need not be a witness.
		text := syntax.Print(check)
		if !strings.HasSuffix(text, " sometimes") && !strings.HasPrefix(text, "sometimes ") {
			draft.Checks = append(draft.Checks, text)
		}
	}
	if draft.Checks == nil { // a stuck run fails a test whatever it checks, but it must check something
		draft.Checks = []string{"faults >= 0"}
	}
	scenario.NewRegistry(c.pkg).Claim(draft, test.Name+": the counterexample")
	return draft
}

// uncovered returns the process at the cursor, if its tests leave outcomes uncovered.
func (c cursor) uncovered() (*model.Process, *result.Process) {
	for _, p := range c.pkg.Processes {
		if !c.within(p.Extent()) {
			continue
		}
		if coverage := c.coverage(p); coverage != nil && len(coverage.Uncovered) > 0 {
			return p, coverage
		}
	}
	return nil, nil
}

var errOutdated = errors.New("the text has changed; ask again")

func (s *server) ExecuteCommand(ctx context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	var at protocol.TextDocumentPositionParams
	if params.Command != coverCommand || len(params.Arguments) != 1 {
		return nil, jsonrpc2.ErrInvalidParams
	}
	if err := protocol.Unmarshal(params.Arguments[0], &at); err != nil {
		return nil, err
	}
	c, ok := s.freshCursorAt(at)
	if !ok {
		return nil, errOutdated
	}
	process, coverage := c.uncovered()
	if process == nil {
		return nil, errOutdated
	}
	s.commands.Add(1)
	defer s.commands.Done()
	jsonrpc2.Async(ctx) // edits go on meanwhile, and the client's answer has to be read

	var found suggest.Suggestion
	s.runner.With(func(checker *verify.Checker) { found = suggest.Cover(s.serving, checker, process, coverage) })
	switch {
	case len(found.Drafts) == 0 && found.Reason != "":
		return nil, errors.New("no test was found: " + found.Reason)
	case len(found.Drafts) == 0:
		return nil, errors.New("no trace takes the outcomes that are not covered")
	case ownerOf(c.source.Name, s.afresh()) != c.snapshot:
		return nil, errOutdated
	}
	registry := scenario.NewRegistry(c.pkg)
	for _, draft := range found.Drafts {
		registry.Claim(draft, draft.Name)
	}
	edit := s.appending(c.source, found.Drafts)
	_, err := s.client.ApplyEdit(s.serving, &protocol.ApplyWorkspaceEditParams{Edit: *edit})
	return protocol.LSPAny("null"), err
}
