package model

import (
	"iter"
	"slices"
	"strings"

	"archlang/lang/diag"
	"archlang/lang/syntax"
)

// A global is a variable of a module or of the top level. The package holds each one once, and a
// process or a spec that uses it takes a copy, which has an index there.

func (r *resolver) declareGlobals() {
	r.checkGlobalsOfDependencies()
	var all []placed
	nearest := depths{}
	for _, d := range r.leaves {
		if decl, ok := d.Form.(*syntax.Declaration); ok {
			d.module = r.home(d)
			key := nameKey{"variable", d.module.qualify(decl.Name.Text)}
			nearest.note(key, d.depth())
			all = append(all, placed{d, key})
		}
	}
	// Outer ones go first, so that the inner of two with one name is the one refused.
	slices.SortStableFunc(all, func(a, b placed) int {
		return strings.Count(a.key.name, ".") - strings.Count(b.key.name, ".")
	})
	for _, d := range all {
		if nearest.overrides(d.key, d.depth()) {
			continue
		}
		v := newVariable(d.Form.(*syntax.Declaration), d.source)
		if visible := r.pkg.findGlobal(d.module, v.Name); visible != nil {
			r.report(alreadyVisible(v, visible))
			continue
		}
		v.Name = d.key.name
		r.pkg.globals.add(v.Name, r.noteUse(v.Span, v))
	}
}

// checkGlobalsOfDependencies refuses two with one full name, of which a pin or a check would reach only one.
func (r *resolver) checkGlobalsOfDependencies() {
	known := map[string]*Variable{}
	for _, dependency := range r.pkg.dependencies {
		for _, v := range dependency.Globals() {
			if other := known[v.Name]; other != nil && other != v {
				problem := diag.Errorf(v.Span, "two dependencies declare the variable `%s`", v.Name)
				r.report(problem.WithHint("give one another name, or put it in a module").
					WithNote(other.Span, "the other is here"))
			}
			known[v.Name] = v
		}
	}
}

func newVariable(decl *syntax.Declaration, source *diag.Source) *Variable {
	first := new(exprBinder).bind(decl.First) // a literal needs no scope, and has no mistake
	return &Variable{
		Name: decl.Name.Text, Span: source.Span(decl.Name.Range),
		IsLocal: decl.Local, IsBool: first.IsBool, First: first.Constant,
	}
}

func alreadyVisible(v, visible *Variable) diag.Diagnostic {
	return diag.Errorf(v.Span, "a variable `%s` is already visible here", v.Name).
		WithHint("give this one another name, or change the other with `set`").
		WithNote(visible.Span, "it is declared here")
}

// findGlobal looks a path up from a module outward, in the package and then in its dependencies.
func (pkg *Package) findGlobal(from *Module, path string) *Variable {
	if v, ok := pkg.globals.findOutward(from, path); ok {
		return v
	}
	for _, dependency := range pkg.dependencies {
		if v, ok := dependency.globals.findOutward(from, path); ok {
			return v
		}
	}
	return nil
}

// globalEndingLike returns a global of the package that has the last name of a path, or nil.
func (pkg *Package) globalEndingLike(path string) *Variable {
	if namesakes := pkg.globals.byLast[lastName(path)]; len(namesakes) > 0 {
		return pkg.globals.byName[namesakes[0]]
	}
	return nil
}

// Globals returns the variables of the package's modules and top level, by name. They have no index.
func (pkg *Package) Globals() []*Variable {
	globals := make([]*Variable, 0, len(pkg.globals.byName))
	for _, v := range pkg.globals.byName {
		globals = append(globals, v)
	}
	slices.SortFunc(globals, func(a, b *Variable) int { return strings.Compare(a.Name, b.Name) })
	return globals
}

// variableTable numbers the variables that a process or a spec uses.
type variableTable struct {
	// Variables holds those that are used, each at its Index.
	Variables []*Variable
	copies    map[*Variable]*Variable // by the package's global
}

func (t *variableTable) addVariable(v *Variable) *Variable {
	v.Index = len(t.Variables)
	t.Variables = append(t.Variables, v)
	return v
}

// useGlobal returns the table's copy of a global, or nil for nil.
func (t *variableTable) useGlobal(global *Variable) *Variable {
	if global == nil || t.copies[global] != nil {
		return t.copies[global]
	}
	if t.copies == nil {
		t.copies = map[*Variable]*Variable{}
	}
	own := *global
	t.copies[global] = t.addVariable(&own)
	return &own
}

// adviseOnVariable says what a word that names no variable may have meant, given the bodies' variables in sight.
func (pkg *Package) adviseOnVariable(word string, inSight iter.Seq[string]) string {
	if global := pkg.globalEndingLike(word); global != nil {
		return "write `" + global.Name + "`: a variable is not found by its ending alone"
	}
	candidates := slices.Sorted(inSight)
	for _, global := range pkg.Globals() {
		candidates = append(candidates, global.Name)
	}
	return diag.DidYouMean(word, slices.Values(candidates))
}
