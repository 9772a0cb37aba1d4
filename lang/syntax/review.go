package syntax

import (
	"slices"
	"strings"

	"archlang/lang/diag"
)

// reviewer goes over a new tree. It gathers the errors that the parser left in it, and
// warns of text that is legal but likely meant as something else.
type reviewer struct {
	file     *File
	problems []diag.Diagnostic
	errors   int
}

// maxErrors stops a file that is not source at all from flooding the output.
const maxErrors = 50

func (r *reviewer) broken(items ...brokenItem) {
	for _, item := range items {
		r.file.Unread = append(r.file.Unread, item.at)
		r.errors++
		if r.errors <= maxErrors {
			r.problems = append(r.problems, explain(r.file.Source, item.err))
		}
	}
}

func (r *reviewer) warn(at diag.Range, message, hint string) {
	r.problems = append(r.problems, diag.Warningf(r.file.Source.Span(at), "%s", message).WithHint(hint))
}

// members reviews a list of members. Inside a type or an `override` the review is
// lenient: much of ArchLang can stand there that the checker has no use for.
func (r *reviewer) members(members []*Member, lenient bool) {
	for _, m := range members {
		switch form := m.Form.(type) {
		case *Module:
			r.moduleKind(form.Kind)
			r.members(form.Members.Items, lenient || len(m.Modifiers) > 0)
		case *Field:
			r.members(form.Members.Items, lenient || len(m.Modifiers) > 0)
		case *Type:
			form.Text = r.textOf(m)
			r.members(form.Members.Items, true)
		case *Use:
			form.Text = r.textOf(m)
		case *Skipped:
			form.Text = r.textOf(m)
			r.skipped(m, form, lenient)
		case *Aspects:
			r.broken(form.List.broken...)
		case *Policy:
			r.broken(form.Rules.broken...)
		case *Process:
			r.broken(form.Items.broken...)
			Walk(m, r.visit)
		case *Test:
			r.broken(slices.Concat(form.When.broken, form.Given.broken, form.Then.broken)...)
			Walk(m, r.visit)
		case *Description, *Declaration, *Drop:
		default:
			panic(unknown(form))
		}
	}
}

// textOf returns the source of a member, without its `in`.
func (r *reviewer) textOf(m *Member) string {
	if !m.In.Present() {
		return r.file.Source.Text[m.Start:m.End]
	}
	after := scanner{text: r.file.Source.Text, offset: int(m.In.End)}
	_, start := after.scan()
	return r.file.Source.Text[start:m.End]
}

func (r *reviewer) skipped(m *Member, s *Skipped, lenient bool) {
	text := r.file.Source.Text
	switch {
	case s.err != nil && (!lenient || s.lostDeclaration.End > 0):
		r.broken(brokenItem{m.Range, s.err})
	case s.lostDeclaration.End > 0:
		keyword := text[s.lostDeclaration.Start:s.lostDeclaration.End]
		message := "this " + keyword + " would be skipped with the `" + strings.Fields(s.Text)[0] + "` that holds it"
		const hint = "move it to a module, or to the top of the file"
		r.broken(brokenItem{m.Range, &mistake{s.lostDeclaration, message, hint}})
	case s.lostAspect.End > 0:
		r.warn(s.lostAspect, "this label is in skipped text, so no policy sees it", "move it to its module")
	}
}

// moduleKind warns of a module that would make a test or an aspect vanish in silence.
func (r *reviewer) moduleKind(kind Path) {
	message := "this declares a module of the kind `" + kind.Text + "`"
	switch lower := strings.ToLower(kind.Text); {
	case isDeclarationKeyword(lower) || lower == "aspect":
		r.warn(kind.Range, message, diag.DidYouMean(kind.Text, slices.Values(keywords)))
	case lower == "assert" || lower == eventually:
		r.warn(kind.Range, message, howToAssert)
	}
}

func (r *reviewer) visit(node Node) bool {
	if step, ok := node.(*Step); ok {
		r.step(step)
	}
	if item, ok := node.(*ProcessItem); ok {
		r.processItem(item)
	}
	if check, ok := node.(*Check); ok {
		group, isGroup := check.Form.(*ParallelCheck)
		if isGroup {
			r.broken(group.Members.broken...)
		}
		return isGroup
	}
	return true
}

func (r *reviewer) processItem(item *ProcessItem) {
	if sub, ok := item.Form.(*Process); ok {
		r.broken(sub.Items.broken...)
	}
	if aspects, ok := item.Form.(*Aspects); ok {
		r.broken(aspects.List.broken...)
	}
}

func (r *reviewer) step(s *Step) {
	r.actor(s)
	if block := s.Block(); block != nil {
		r.broken(block.broken...)
	}
	for _, part := range s.parts() {
		r.broken(part.body.broken...)
	}
	switch form := s.Form.(type) {
	case *Call:
		r.causes(form.Causes)
		r.causes(form.Refusals)
	case *Await:
		if form.Event.Is("forever") {
			const hint = "an await with no `within` can wait for ever, so name what it waits for: " +
				"`await Customer.replies`"
			r.warn(form.Event.Range, "`forever` is read as the name of an event", hint)
		}
	case *Select:
		r.broken(form.Cases.broken...)
		r.cases(form.Cases.Items)
	case *Parallel:
		r.broken(form.Branches.broken...)
	case *Group:
		r.broken(form.Steps.broken...)
	case *Timer, *If, *Try, *Retry, *Saga, *ParallelEach, *Do, *Each, *While, *Loop, *Set, *Declaration, *Refuse,
		*Break, *Continue, *Return, *Go, *Rethrow, *Fail, *Finish:
	default:
		panic(unknown(form))
	}
}

func (r *reviewer) actor(s *Step) {
	if s.Unwind != nil && !s.Unwind.Always && s.Unwind.Step.Actor.Is("always") {
		const hint = "for the keyword, write `unwind always: step`; for a caller, put it in quotes"
		r.warn(s.Unwind.Step.Actor.Range, "`always` is read as the name of a caller", hint)
	}
	_, isCall := s.Form.(*Call)
	switch name := s.Actor.Text; {
	case s.Actor.Quoted:
	case name == "finally":
		const hint = "for the keyword, write `finally: step`; for a caller, put it in quotes"
		r.warn(s.Actor.Range, "`finally` is read as the name of a caller", hint)
	case isCall:
	case name == "set" || name == "go":
		hint := "for the step `" + name + "`, put the word after it in quotes; " +
			"for an owner, put `" + name + "` in quotes"
		r.warn(s.Actor.Range, "`"+name+"` is read as the owner of the step after it", hint)
	case canBeOwner(name):
		hint := "the step `" + name + "` stands alone; for an owner, put it in quotes"
		r.warn(s.Actor.Range, "`"+name+"` is read as the owner of the step after it", hint)
	}
}

func (r *reviewer) causes(causes []Word) {
	for _, cause := range causes {
		if cause.Is("idempotent") {
			const hint = "for the tail, write it before `may`; for a cause, put it in quotes"
			r.warn(cause.Range, "`idempotent` is read as a cause", hint)
		}
	}
}

func (r *reviewer) cases(cases []*Case) {
	for i := 1; i < len(cases); i++ {
		if cases[i].Name.Is("finally") && len(cases[i-1].Body.openTries()) > 0 {
			const hint = "for the keyword, put it on the line where the `catch` ends; for a case, put it in quotes"
			r.warn(cases[i].Name.Range, "`finally` is read as the name of a case", hint)
		}
	}
}
