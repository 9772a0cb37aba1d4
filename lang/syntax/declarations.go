package syntax

import (
	"iter"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"archlang/lang/diag"
	"archlang/lang/lazy"
)

// File is a parsed source file.
type File struct {
	Source   *diag.Source
	Members  []*Member
	Comments []Comment
	// Unread is the text that syntax errors kept out of the tree.
	Unread []diag.Range
}

// UnreadWords yields the words in the text that is not in the tree.
func (f *File) UnreadWords() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, part := range f.Unread {
			// A string may lack its end there, so any run of name characters counts, as well as each string.
			text := f.Source.Text[part.Start:part.End]
			for _, word := range slices.Concat(strings.Split(text, `"`), namePattern().FindAllString(text, -1)) {
				if !yield(norm.NFC.String(word)) {
					return
				}
			}
		}
	}
}

var namePattern = lazy.Regexp(`[\pL\pM\pN_-]+`)

// Comment is a `//` or `/* */` comment, with its marks.
type Comment struct {
	diag.Range
	Text string
}

// Member is one item of a file, or of the body of a module or a type.
type Member struct {
	diag.Range
	// In is the module of a leading `in`.
	In Path
	// Modifiers are words such as `override` and `cascade`, before the form.
	Modifiers []Word
	Form      MemberForm
}

// MemberForm is the construct that a member is.
//
//sumtype:decl
type MemberForm interface{ memberForm() }

func (*Module) memberForm()      {}
func (*Type) memberForm()        {}
func (*Process) memberForm()     {}
func (*Test) memberForm()        {}
func (*Policy) memberForm()      {}
func (*Aspects) memberForm()     {}
func (*Field) memberForm()       {}
func (*Description) memberForm() {}
func (*Declaration) memberForm() {}
func (*Drop) memberForm()        {}
func (*Use) memberForm()         {}
func (*Skipped) memberForm()     {}

// Members is the body of a module.
type Members = Block[Member, *Member]

// Module is a named part of a system, of any kind.
type Module struct {
	Kind    Path    `parser:"@@"`
	ID      ID      `parser:"@@?"`
	Name    Path    `parser:"@@"`
	In      Path    `parser:"('in' @@)?"`
	Members Members `parser:"@@?"`
}

// Type gives its members to every module whose kind is its name.
type Type struct {
	Exported bool `parser:"@'export'? 'type'"`
	ID       ID   `parser:"@@?"`
	// Base is the kind that the type extends, if one is written.
	Base    Path    `parser:"@@"`
	NameID  ID      `parser:"@@?"`
	Name    Path    `parser:"@@?"`
	Members Members `parser:"@@?"`
	// Text is the whole declaration, which is printed as it stands.
	Text string
}

// Drop takes from a module a member or a label that its type gave it.
type Drop struct {
	Name Path `parser:"'drop' @@"`
}

// Use is a `use` line. The checker sees every type of a dependency without one, so
// only its renamings matter.
type Use struct {
	Text string
	// Renamed maps each name after an `as` to the one before it.
	Renamed map[string]string
}

// Skipped is a member that means nothing to the checker, such as a view.
type Skipped struct {
	Text string
	// err says why the text could not be read, if it is not skipped on purpose.
	err error
	// The first declaration and the first aspect in the text, which would vanish with it.
	lostDeclaration, lostAspect diag.Range
}

// Process is a process or a subprocess.
type Process struct {
	Sub  bool `parser:"('process' | @'subprocess')"`
	ID   ID   `parser:"@@?"`
	Name Path `parser:"@@"`
	In   Path `parser:"('in' @@)?"`
	// From is the file of a state machine that gives the process its steps.
	From  String       `parser:"('from' @@)?"`
	Items ProcessItems `parser:"@@?"`
	// Translation is set by the loader, for a process with From.
	Translation *Translation
}

// Steps returns the items that are steps, or those of the translation.
func (p *Process) Steps() []*Step {
	if p.Translation != nil {
		return p.Translation.Steps
	}
	steps := make([]*Step, 0, len(p.Items.Items))
	for _, item := range p.Items.Items {
		if step, ok := item.Form.(*Step); ok {
			steps = append(steps, step)
		}
	}
	return steps
}

// ProcessItems is the body of a process.
type ProcessItems = Block[ProcessItem, *ProcessItem]

// ProcessItem is one item of the body of a process.
type ProcessItem struct {
	diag.Range
	Form ProcessForm
}

// ProcessForm is the construct that an item of a process is. A Field there is a
// label, and a Process is a subprocess.
//
//sumtype:decl
type ProcessForm interface{ processForm() }

func (*Step) processForm()        {}
func (*Aspects) processForm()     {}
func (*Field) processForm()       {}
func (*Description) processForm() {}
func (*Process) processForm()     {}

// Description is a string that stands alone.
type Description struct{ Text Word }

// Aspects tags a module or process for policies to select.
type Aspects struct {
	// Labels tells `labels` from `aspect`, which means the same.
	Labels bool       `parser:"('aspect' | @'labels')"`
	List   AspectList `parser:"( @@"`
	One    *Aspect    `parser:"| @@ )"`
}

// All returns the aspects, however they were written.
func (a *Aspects) All() []*Aspect {
	if a.One != nil {
		return []*Aspect{a.One}
	}
	return a.List.Items
}

// AspectList is aspects in braces.
type AspectList = Block[Aspect, *Aspect]

// Aspect is one tag.
type Aspect aspect

type aspect struct {
	diag.Range
	Key   Path   `parser:"@@"`
	Value *Value `parser:"(':' @@)?"`
}

// Field is `key: value`, which means nothing to the checker unless it is a label.
type Field struct {
	Key     Path    `parser:"@@ ':'"`
	Value   Value   `parser:"@@"`
	Members Members `parser:"@@?"`
}

// LabelPrefix starts the key of a field that sets a label.
const LabelPrefix = "labels."

// Label returns the key of the aspect that the field sets, if it is `labels.key: value`.
func (f *Field) Label() (key string, ok bool) { return strings.CutPrefix(f.Key.Text, LabelPrefix) }

// Value is the value of a field or an aspect.
type Value value

type value struct {
	diag.Range
	Word     Word    `parser:"  @@"`
	Number   string  `parser:"| @(Numeral | '-' Numeral)"`
	Duration *Length `parser:"| @@"`
	IsList   bool    `parser:"| @'['"`
	List     []Value `parser:"  (@@ (',' @@?)*)? ']'"`
}

// Text returns the value in a form that is equal for equal values.
func (v *Value) Text() string {
	switch {
	case v.Duration != nil:
		return v.Duration.Value.String()
	case v.IsList:
		items := make([]string, len(v.List))
		for i := range v.List {
			items[i] = v.List[i].Text()
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return v.Word.Text + v.Number
}
