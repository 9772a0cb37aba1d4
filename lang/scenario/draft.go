package scenario

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"archlang/lang/diag"
	"archlang/lang/interp"
	"archlang/lang/lazy"
	"archlang/lang/model"
	"archlang/lang/syntax"
)

// Draft is a scenario that replays a run and checks what it did.
type Draft struct {
	Process  *model.Process
	ID, Name string
	Pins     []string
	Given    []string
	// Checks may be thinned out: any one or more of them pass.
	Checks []string
	// Trace is the one that it was drafted from, or nil.
	Trace *interp.Trace
}

// New drafts a scenario of a trace. It has no name or id yet.
func New(trace *interp.Trace) *Draft {
	p := trace.Run.Spec.Process
	pins := append(firstPins(trace.Run.Spec), pinsOf(p, answersOf(trace.Run, false))...)
	d := &Draft{Process: p, Pins: pins, Checks: checksOf(trace), Trace: trace}
	if !d.settles(trace.Run) {
		d.Pins = append(d.Pins, answerAll)
	}
	return d
}

// settles reports whether the pins alone leave no call of the run open, and pin
// every guard that it meets.
func (d *Draft) settles(run *interp.Run) bool {
	probe := Draft{Process: d.Process, Pins: d.Pins, Checks: []string{"finish"}}
	test, err := probe.Test()
	if err != nil {
		return false
	}
	spec, _ := test.Bind()
	pinned := spec.Pinned()
	return !slices.ContainsFunc(run.Entries, func(e interp.Entry) bool {
		return (e.Answers() || e.Kind == interp.Took) && !pinned.Covers(e.Step, e.Answer.Way)
	})
}

var mishap = lazy.Regexp(` (fails|elapses|stopped|applied|never)\b|^at end `)

// Shorten drops checks from the middle of a long draft, but for those on what goes wrong or
// is left out, and the ones next to them. The pins still fix the whole run.
func (d *Draft) Shorten(most int) {
	if len(d.Checks) <= most {
		return
	}
	isMishap := make([]bool, len(d.Checks))
	for i, check := range d.Checks {
		isMishap[i] = mishap().MatchString(check)
	}
	const ends, around = 4, 2
	var kept []string
	for i, check := range d.Checks {
		nearFault := slices.Contains(isMishap[max(0, i-around):min(len(d.Checks), i+around+1)], true)
		if i < ends || i >= len(d.Checks)-ends || nearFault && len(kept) < most-ends {
			kept = append(kept, check)
		}
	}
	d.Checks = kept
}

// String returns the draft as source text, without a final line end.
func (d *Draft) String() string {
	source := d.source()
	file, problems := syntax.Parse("test.arch", []byte(source))
	if diag.HasErrors(problems) {
		return source // it is past a limit, which Test reports
	}
	return syntax.Print(file.Members[0])
}

// source joins the parts of the draft, for the parser to read.
func (d *Draft) source() string {
	head := "test "
	if d.ID != "" {
		head += d.ID + " "
	}
	head += syntax.Quote(d.Name) + " of " + d.Process.Name + " {\n"
	if len(d.Pins) > 0 {
		head += block("when", d.Pins, "    ") + "\n"
	}
	if len(d.Given) > 0 {
		head += block("given", d.Given, "    ") + "\n"
	}
	return head + block("then", d.Checks, "    ") + "\n}"
}

// Test parses the draft as a test of its process.
func (d *Draft) Test() (*model.Test, error) { return d.Process.ParseTest(d.String()) }

// Registry hands out ids and names that a package does not use yet.
type Registry struct{ ids, names map[string]bool }

// NewRegistry notes the ids and names that a package uses.
func NewRegistry(pkg *model.Package) *Registry {
	r := &Registry{map[string]bool{}, map[string]bool{}}
	for id := range pkg.IDs() {
		r.ids[id] = true
	}
	for _, t := range pkg.Tests {
		r.names[t.FullName()] = true
	}
	return r
}

// Taken reports whether a process already has a test with a name.
func (r *Registry) Taken(p *model.Process, name string) bool { return r.names[p.Name+"/"+name] }

// Claim gives a draft a fresh id and a name, numbered if it is taken. The id comes
// from the text, so that tests saved on two git branches do not share one.
func (r *Registry) Claim(d *Draft, name string) {
	d.Name = name
	for n := 2; r.Taken(d.Process, d.Name); n++ {
		d.Name = fmt.Sprintf("%s (%d)", name, n)
	}
	for d.ID = ""; d.ID == "" || r.ids[d.ID]; {
		sum := sha256.Sum256([]byte(d.ID + d.Process.Name + d.Name + strings.Join(d.Pins, "\n")))
		d.ID = "#t" + hex.EncodeToString(sum[:3])
	}
	r.ids[d.ID], r.names[d.Process.Name+"/"+d.Name] = true, true
}
