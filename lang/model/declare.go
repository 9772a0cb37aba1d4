package model

import (
	"slices"

	"archlang/lang/diag"
	"archlang/lang/syntax"
)

// claimID returns the id that a process or test goes by. One that a type gives to
// several modules could not tell them apart, so they get none.
func (r *resolver) claimID(id syntax.ID, d declaration) string {
	if !id.Present() || d.heir != nil && r.heirs[d.Member] > 1 {
		return ""
	}
	at := d.source.Span(id.Range)
	if first, taken := r.pkg.ids[id.Text]; taken {
		r.report(diag.Errorf(at, "the id `%s` is used twice", id.Text).WithNote(first, "it is first used here"))
	} else {
		r.pkg.ids[id.Text] = at
	}
	return id.Text
}

// placed is a declaration with its full name.
type placed struct {
	declaration
	key nameKey
}

func (r *resolver) declareProcessesAndPolicies() {
	var all []placed
	nearest := depths{}
	for _, d := range r.leaves {
		var key nameKey
		if decl, ok := d.Form.(*syntax.Process); ok {
			d.module = r.home(d, decl.In, qualifier(decl.Name))
			key = nameKey{"process", d.module.qualify(lastName(decl.Name.Text))}
		} else if decl, ok := d.Form.(*syntax.Policy); ok {
			d.module = r.home(d, decl.In)
			key = nameKey{"policy", d.module.qualify(decl.Name.Text)}
		} else {
			continue
		}
		nearest.note(key, d.depth())
		all = append(all, placed{d, key})
	}
	for _, d := range all {
		if nearest.overrides(d.key, d.depth()) {
			continue
		}
		if decl, ok := d.Form.(*syntax.Process); ok {
			r.declareProcess(decl, d.declaration, d.module)
		} else {
			r.declarePolicy(d.Form.(*syntax.Policy), d.key.name, d.site)
		}
	}
}

func (r *resolver) declarePolicy(decl *syntax.Policy, name string, at site) {
	isDescription := func(rule *syntax.Rule) bool { return rule.Requirement == nil }
	rules := slices.DeleteFunc(slices.Clone(decl.Rules.Items), isDescription)
	policy := &Policy{Name: name, Span: at.source.Span(decl.Name.Range), Module: at.module, Rules: rules}
	r.pkg.Policies = append(r.pkg.Policies, policy)
}

// declareProcess declares a process, and the subprocesses in its body. Its name is in
// the scope of its module, or of the process that holds it.
func (r *resolver) declareProcess(decl *syntax.Process, d declaration, scope *Module) {
	p := &Process{
		Name: scope.qualify(lastName(decl.Name.Text)), ID: r.claimID(decl.ID, d), Sub: decl.Sub,
		Span: d.source.Span(decl.Name.Range), Module: d.module,
		pkg: r.pkg, decl: decl, scope: scope, inherited: d.heir != nil,
	}
	if first := r.pkg.definitions.byName[p.Name]; first != nil {
		problem := diag.Errorf(p.Span, "process `%s` is declared twice", p.Name)
		r.report(problem.WithNote(first.Span, "it is first declared here"))
		return
	}
	r.pkg.definitions.add(p.Name, p)
	r.processes = append(r.processes, p)

	var tags []tag
	for _, item := range decl.Items.Items {
		switch form := item.Form.(type) {
		case *syntax.Aspects:
			tags = append(tags, tagsOf(form)...)
		case *syntax.Field:
			tags = append(tags, labelOf(form)...)
		case *syntax.Process:
			p.scope = &Module{Name: p.Name, Parent: scope}
			r.declareProcess(form, d, p.scope)
		case *syntax.With:
			if !decl.From.Present() {
				r.report(diag.Errorf(d.source.Span(item.Range), "`with` gives a value to a state machine").
					WithHint("it stands only in the braces of a process that says `from`"))
			}
		case *syntax.Step, *syntax.Description:
		default:
			panic("model: unknown item of a process")
		}
	}
	for _, t := range tags {
		setAspect(&p.aspects, t)
	}
}

func (r *resolver) declareTests() {
	type aimed struct {
		declaration
		test *Test
		key  nameKey
	}
	var all []aimed
	nearest, scopes := depths{}, r.processesByScope()
	for _, d := range r.leaves {
		decl, ok := d.Form.(*syntax.Test)
		if !ok {
			continue
		}
		t := newTest(decl, d.source, d.Range)
		t.Process = r.processOf(t, d, scopes)
		if t.Process != nil {
			key := nameKey{t.Process.Name, t.Name}
			nearest.note(key, d.depth())
			all = append(all, aimed{d, t, key})
		}
	}
	named := make(map[nameKey]*Test, len(all))
	for _, d := range all {
		if nearest.overrides(d.key, d.depth()) {
			continue
		}
		t := d.test
		t.ID = r.claimID(t.decl.ID, d.declaration)
		if first := named[d.key]; first != nil && first.decl == t.decl {
			continue // two modules of one type give it to the same process
		} else if first != nil {
			problem := diag.Errorf(t.Span, "process `%s` has two tests with this name", t.Process.Name)
			r.report(problem.WithNote(first.Span, "the other is here"))
		}
		named[d.key] = t
		r.pkg.Tests = append(r.pkg.Tests, t)
	}
}

// scopeKey is a module, a file or the package, with or without the processes that types give.
type scopeKey struct {
	scope   any
	onlyOwn bool
}

// processesByScope groups the processes by module, by file and by package.
func (r *resolver) processesByScope() map[scopeKey][]*Process {
	scopes := map[scopeKey][]*Process{}
	add := func(scope any, p *Process) {
		scopes[scopeKey{scope, false}] = append(scopes[scopeKey{scope, false}], p)
		if !p.inherited {
			scopes[scopeKey{scope, true}] = append(scopes[scopeKey{scope, true}], p)
		}
	}
	for _, p := range r.processes {
		if p.Sub {
			continue
		}
		if p.Module != nil {
			add(p.Module, p)
		}
		add(p.Span.Source, p)
		add(r.pkg, p)
	}
	return scopes
}

// processOf finds the process that a test is of. One that is written outside a type
// is of a process that is too, if it can be.
func (r *resolver) processOf(t *Test, d declaration, scopes map[scopeKey][]*Process) *Process {
	module := r.home(d, t.decl.In, t.decl.InAtEnd)
	t.module = module
	if t.decl.Of.Present() {
		return r.findProcess([]*Package{r.pkg}, module, d.source, t.decl.Of)
	}
	var example *Process
	for _, onlyOwn := range []bool{d.heir == nil, false} {
		for _, scope := range []any{module, d.source, r.pkg} {
			candidates := scopes[scopeKey{scope, onlyOwn}]
			if len(candidates) == 1 {
				return candidates[0]
			}
			if example == nil && len(candidates) > 0 {
				example = candidates[0]
			}
		}
	}
	if example == nil {
		r.report(diag.Errorf(t.Span, noProcessToTest))
		return nil
	}
	problem := diag.Errorf(t.Span, "this test could be of more than one process")
	r.report(problem.WithHint("add `of` after its name, as in `of " + example.Name + "`"))
	return nil
}

const noProcessToTest = "there is no process for this test to be of"
