package model

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"archlang/lang/diag"
	"archlang/lang/syntax"
)

// CheckKind is the sort of claim that a check makes.
type CheckKind uint8

// The kinds of check.
const (
	CountCheck     CheckKind = iota // the number of matches of Ref compares with N
	EndCheck                        // 1 if the trace ends as End says, else 0, compares with N
	FaultsCheck                     // the number of faults compares with N
	TimeCheck                       // Clock compares with N
	OnlyAfterCheck                  // each Ref has an Other before it
	LeadsToCheck                    // each Ref has an Other after it
	ChainCheck                      // the trace holds Links in order
)

// Clock is one of the three clocks.
type Clock uint8

// The clocks.
const (
	System Clock = iota
	Business
	Total
)

var clockNames = []string{"system", "business", "total"}

func (c Clock) String() string { return clockNames[c] }

// Check is a claim about traces.
type Check struct {
	Kind CheckKind
	Span diag.Span
	// Sometimes marks a check that needs one trace, where the others need all.
	Sometimes  bool
	Op         syntax.Op
	N          int64
	Ref, Other *Ref
	Paired     bool
	End        EndPattern
	Clock      Clock
	// Links holds the chain; each link has one ref, or the members of a `parallel`.
	Links [][]*Ref
}

// Accepts reports whether a count or a reading satisfies the check's comparison.
func (c *Check) Accepts(n int64) bool { return c.Op.Holds(cmp.Compare(n, c.N)) }

// DependsOnOrder reports whether two interleavings of one run can differ on the check.
func (c *Check) DependsOnOrder() bool { return c.Kind >= OnlyAfterCheck }

// Ending is how a process ended.
type Ending struct {
	Failed, All bool
	Cause       string
}

// String spells the ending as a check.
func (e Ending) String() string {
	return choose(e.Failed, "fail", "finish") + choose(e.All, " all", "") + choose(e.Cause != "", " "+syntax.Quote(e.Cause), "")
}

// EndPattern matches endings.
type EndPattern struct {
	Ending
	AnyCause bool
}

// Matches reports whether the pattern matches an ending.
func (p EndPattern) Matches(e Ending) bool {
	return p.Failed == e.Failed && (e.All || !p.All) && (p.AnyCause || p.Cause == e.Cause)
}

// Result is how a call or an await turned out.
type Result uint8

// The results. A ref holds a set of them.
const (
	OK Result = 1 << iota
	Failed
	Elapsed
)

// Ref matches events of a trace.
type Ref struct {
	Span diag.Span
	// Places holds the calls and awaits that it can match, in text order.
	Places  []*Step
	Results Result
	// Cause narrows a failure, unless AnyCause is set.
	Cause    string
	AnyCause bool

	name   string
	caller syntax.Word
}

// Matches reports whether the ref matches an event at a step.
func (r *Ref) Matches(step *Step, result Result, cause string) bool {
	return r.Results&result != 0 && (r.AnyCause || r.Cause == cause) && r.names(step) && r.hasCaller(step)
}

func (r *Ref) names(step *Step) bool {
	return (step.Kind == Call || step.Kind == Await) && (step.Name == r.name || step.Label == r.name && r.name != "")
}

func (r *Ref) hasCaller(step *Step) bool {
	return !r.caller.Present() || step.Caller == r.caller.Text || step.moduleCaller && strings.HasSuffix(step.Caller, "."+r.caller.Text)
}

func (r *Ref) canHaveResult(step *Step) bool {
	return r.Results&OK != 0 || r.Results == Failed && step.Kind == Call || r.Results == Elapsed && step.HasDeadline
}

func (s *Spec) bindGiven(decl *syntax.Check) {
	if _, isGroup := decl.Form.(*syntax.ParallelCheck); !isGroup {
		check := s.bindCheck(decl)
		if !check.Sometimes && (check.Kind == CountCheck || check.Kind == EndCheck || check.Kind == FaultsCheck) {
			s.Given = append(s.Given, check)
			return
		}
	}
	s.faultf(decl.Range, "it takes steps (with a count or `never`), endings and `faults`", "`given` does not take this kind of check")
}

func (s *Spec) bindThen(decls []*syntax.Check) {
	chain := &Check{Kind: ChainCheck}
	for _, decl := range decls {
		members := []*syntax.Check{decl}
		group, isGroup := decl.Form.(*syntax.ParallelCheck)
		if isGroup {
			members = group.Members.Items
		}
		var link []*Ref
		for _, member := range members {
			if form, ok := member.Form.(*syntax.StepCheck); isGroup && (!ok || form.Other != nil) {
				s.faultf(member.Range, "", "`parallel` holds only steps, each with an optional count, `never` or `sometimes`")
				continue
			}
			check := s.bindCheck(member)
			if s.Then = append(s.Then, check); check.Kind == CountCheck && !check.Sometimes && !check.Accepts(0) {
				link = append(link, check.Ref)
			}
		}
		if link != nil {
			chain.Links = append(chain.Links, link)
		}
	}
	if len(chain.Links) > 1 {
		chain.Span = chain.Links[0][0].Span
		s.Then = append(s.Then, chain)
	}
}

func (s *Spec) bindCheck(decl *syntax.Check) *Check {
	c := &Check{Span: s.source.Span(decl.Range)}
	switch form := decl.Form.(type) {
	case *syntax.StepCheck:
		if form.Other != nil {
			c.Kind, c.Paired = choose(form.OnlyAfter, OnlyAfterCheck, LeadsToCheck), form.Paired
			c.Ref, c.Other = s.bindRef(&form.Ref, false), s.bindRef(form.Other, false)
			break
		}
		c.setModal(form.Modal)
		c.Ref = s.bindRef(&form.Ref, c.Op == "==" && c.N == 0)
	case *syntax.EndCheck:
		c.Kind, c.End = EndCheck, EndPattern{Ending{form.Fail, form.All, form.Cause.Text}, !form.Cause.Present()}
		if c.setModal(form.Modal); form.Modal.Count != nil {
			s.faultf(decl.Range, "use `happens`, `never` or `sometimes` alone", "an ending takes no count")
		}
		s.checkCause(form.Cause)
	case *syntax.FaultsCheck:
		c.Kind, c.Op, c.N = FaultsCheck, form.Op, int64(form.Count.Value)
	case *syntax.TimeCheck:
		c.Kind, c.Op, c.N, c.Clock = TimeCheck, form.Op, int64(form.Limit), Clock(slices.Index(clockNames, form.Clock))
	}
	return c
}

func (c *Check) setModal(m syntax.Modal) {
	switch c.Op, c.N, c.Sometimes = ">=", 1, m.Kind == "sometimes"; {
	case m.Kind == "never":
		c.Op, c.N = "==", 0
	case m.Count != nil:
		c.Op, c.N = m.Op, int64(m.Count.Value)
	}
}

var resultsOf = map[string]Result{"": OK | Failed, "ok": OK, "fails": Failed, "elapses": Elapsed}

// bindRef finds the steps that a ref can match. One that claims absence may
// name what is not there, as long as it is not a misspelling.
func (s *Spec) bindRef(decl *syntax.Ref, absent bool) *Ref {
	r := &Ref{
		Span: s.source.Span(decl.Range), Results: resultsOf[decl.Outcome],
		Cause: decl.Cause.Text, AnyCause: !decl.Cause.Present(), name: decl.Name.Text, caller: decl.Caller,
	}
	s.checkCause(decl.Cause)
	var named, possible *Step
	for _, step := range s.Process.places[r.name] {
		if !r.names(step) {
			continue
		}
		if named = step; r.canHaveResult(step) {
			if possible = step; r.hasCaller(step) {
				r.Places = append(r.Places, step)
			}
		}
	}
	switch {
	case len(r.Places) > 0, absent && (possible != nil || s.Process.pkg.knowsElsewhere(r.name, s.Process)):
	case possible != nil:
		hint := choose(possible.Caller == "", "it has no caller", "its caller is `"+possible.Caller+"`")
		s.faultf(decl.Caller.Range, hint, "`%s` is not a caller of `%s`", decl.Caller.Text, r.name)
	case named != nil && r.Results == Failed:
		s.faultf(decl.Range, "a missed deadline is `elapses`", "`fails` needs a call, and `%s` is awaited", r.name)
	case named != nil:
		s.faultf(decl.Range, "", "`elapses` needs an await with a deadline, and `%s` is none", r.name)
	default:
		hint := cmp.Or(s.suggest(r.name, s.Process.eventNames()), s.suggest(r.name, strings.FieldsSeq("fail finish")))
		s.faultf(decl.Name.Range, hint, "%s neither calls nor awaits `%s`", s.Process.Name, r.name)
	}
	return r
}

func (s *Spec) checkCause(cause syntax.Cause) {
	if cause.Present() && !s.Process.causes[cause.Text] && !s.causes[cause.Text] {
		s.faultf(cause.Range, s.suggest(cause.Text, maps.Keys(s.Process.causes)), "neither %s nor a pin names the cause `%s`", s.Process.Name, cause.Text)
	}
}

func (s *Spec) suggest(word string, candidates iter.Seq[string]) string {
	if len(s.problems) >= maxSuggestions {
		return ""
	}
	return diag.DidYouMean(word, candidates)
}

// eventNames yields the words that a ref can use.
func (p *Process) eventNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		for word, places := range p.places {
			if slices.ContainsFunc(places, (&Ref{name: word}).names) && !yield(word) {
				return
			}
		}
	}
}

// knowsElsewhere reports whether a word is a module, or is called or awaited
// outside one process.
func (pkg *Package) knowsElsewhere(word string, except *Process) bool {
	if len(pkg.modules.find(nil, word)) > 0 {
		return true
	}
	for _, p := range pkg.definitions.byName {
		if p != except && slices.ContainsFunc(p.places[word], func(s *Step) bool { return s.Name == word && (s.Kind == Call || s.Kind == Await) }) {
			return true
		}
	}
	return false
}
