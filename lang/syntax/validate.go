package syntax

import "archlang/lang/diag"

// validate enforces the rules of a step that its grammar cannot state.
func (s *Step) validate() error {
	switch form := s.Form.(type) {
	case *Call:
		if len(form.Label) > 1 || len(form.Takes) > 1 || len(form.After) > 1 {
			return mistakef(s.Range, "a call has at most one `as`, one `takes` and one `after`")
		}
		if form.MayFail && form.CannotFail {
			return mistakef(s.Range, "a call says `may fail` or `cannot fail`, not both")
		}
	case *If:
		return contested(form.Then, "else", elseOf)
	case *Try:
		return form.validate(s.Range)
	case *Select:
		return form.validate()
	}
	return nil
}

func (t *Try) validate(at diag.Range) error {
	err := contested(t.Body, "catch", catchOf)
	for _, c := range t.Catches {
		if err == nil {
			err = contested(c.Body, "catch", catchOf)
		}
	}
	if err == nil && len(t.Catches) == 0 {
		return &mistake{at, "this `try` has no `catch`", "after its body, write `catch { … }` or `catch: step`"}
	}
	return err
}

func (s *Select) validate() error {
	if len(s.Cases.Items) == 0 {
		return mistakef(s.Head.Range, "a select needs at least one case")
	}
	seen := make(map[string]bool, len(s.Cases.Items))
	for _, c := range s.Cases.Items {
		if seen[c.Name.Text] {
			return mistakef(c.Name.Range, "this select already has a case `%s`", c.Name.Text)
		}
		seen[c.Name.Text] = true
	}
	return nil
}

// contested refuses a keyword that a step at the open end of body took, when the
// step that owns body could have taken it too.
func contested(body Body, keyword string, taken func(*Step) diag.Range) error {
	if !body.Inline {
		return nil
	}
	for step := body.Steps[0]; step != nil; step = step.trailing() {
		if at := taken(step); at.End > 0 {
			return &mistake{at, "two steps could take this `" + keyword + "`", "put braces around the body to say which one does"}
		}
	}
	return nil
}

func elseOf(s *Step) diag.Range {
	switch form := s.Form.(type) {
	case *If:
		return form.Else.Range
	case *Await:
		return form.Else.Range
	}
	return diag.Range{}
}

func catchOf(s *Step) diag.Range {
	if try, ok := s.Form.(*Try); ok {
		return try.Catches[0].Range
	}
	return diag.Range{}
}

// trailing returns the step that s ends with, when no brace closes it.
func (s *Step) trailing() *Step {
	var last Body
	switch form := s.Form.(type) {
	case *If:
		if last = form.Then; form.Else.Present() {
			last = form.Else.Body
		}
	case *Await:
		last = form.Else.Body
	case *Try:
		last = form.Catches[len(form.Catches)-1].Body
	case *Retry:
		last = form.Body
	case *Saga:
		last = form.Body
	case *Each:
		last = form.Body
	case *Loop:
		last = form.Body
	}
	if last.Inline {
		return last.Steps[0]
	}
	return s.Unwind
}
