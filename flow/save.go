package flow

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"archlang/lang/lazy"
	"archlang/lang/load"
	"archlang/lang/model"
	"archlang/lang/scenario"
	"archlang/result"
	"archlang/verify"
	"archlang/verify/suite"
)

// saveRequest holds no source text and no path: the server writes the one from the
// answers, and takes the other from the process.
type saveRequest struct {
	target
	Answers []answer `json:"answers"`
	Name    string   `json:"name"`
	// Unticked holds the keys of the checks to leave out.
	Unticked []string `json:"unticked"`
}

type draftView struct {
	File string `json:"file"`
	Name string `json:"name"`
	// Checks holds them all, ticked or not. Text is the block as it would be saved.
	Checks []draftCheck `json:"checks"`
	Text   string       `json:"text"`
	// Obstacle says what must change before it can be saved, if anything.
	Obstacle string `json:"obstacle,omitempty"`

	draft *scenario.Draft
	from  *snapshot
}

type draftCheck struct {
	// Key stays the same when an edit of the model adds or drops other checks, or changes this one's figure.
	Key  string `json:"key"`
	Text string `json:"text"`
}

var errUnfinished = errors.New("the answers do not walk the process to its end; cancel, and answer the open question")

// newDraft writes a walk that has reached its end as a test.
func newDraft(
	ctx context.Context, runner *suite.Runner, from *snapshot, p *model.Process, request saveRequest,
) (*draftView, error) {
	b, err := newScript(p, request.Answers).play(len(request.Answers), 0)
	if err != nil {
		return nil, err
	}
	if b.pending != nil || b.run.IsStuck {
		return nil, errUnfinished
	}
	trace, err := b.run.Whole()
	if err != nil {
		return nil, err
	}
	d := scenario.New(trace)
	if b.run.IsInterleaved { // any other draft need not wait for a worker
		runner.With(func(c *verify.Checker) { c.Fit(ctx, d) })
	}
	name := norm.NFC.String(strings.TrimSpace(request.Name))
	view := &draftView{File: p.Span.Source.Name, Name: name, Checks: keyed(d.Checks), draft: d, from: from}
	d.Checks = nil
	for _, check := range view.Checks {
		if !slices.Contains(request.Unticked, check.Key) {
			d.Checks = append(d.Checks, check.Text)
		}
	}
	registry := scenario.NewRegistry(from.model)
	switch {
	case name == "":
		view.Obstacle = "the test needs a name"
	case strings.ContainsFunc(name, unicode.IsControl):
		view.Obstacle = "a name cannot hold line ends or control characters"
	case registry.Taken(p, name):
		view.Obstacle = p.Name + " already has a test with this name"
	case len(d.Checks) == 0:
		view.Obstacle = "the test needs at least one check"
	}
	registry.Claim(d, name)
	d.Name = name // a name that is taken is refused, not numbered
	view.Text = d.String()
	return view, nil
}

// figure matches what an edit of the model can change in a check that is otherwise the same: a
// count or a time at its end, or the members of a `parallel`.
var figure = lazy.Regexp(`(?s)( happens( [<>=]+)?| [<>=]+) [0-9][0-9a-z.]*$|^(parallel) \{.*`)

func keyed(checks []string) (all []draftCheck) {
	seen := map[string]int{}
	for _, text := range checks {
		subject := figure().ReplaceAllString(text, "$3")
		seen[subject]++
		all = append(all, draftCheck{Key: fmt.Sprint(seen[subject], " ", subject), Text: text})
	}
	return all
}

// examiner has drafts checked. It remembers the last that passed, so that the page can
// ask for the slow check, which Cancel may cut short, apart from the quick write.
type examiner struct {
	mutex  sync.Mutex
	passed string
}

// examine returns why a draft may not be saved, if it may not.
func (e *examiner) examine(ctx context.Context, runner *suite.Runner, view *draftView) error {
	if view.Obstacle != "" {
		return errors.New(view.Obstacle)
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	identity := view.from.version + view.Text
	if e.passed == identity {
		return nil
	}
	test, err := view.draft.Test()
	if err != nil {
		return fmt.Errorf("the walk cannot be written as a test: %w", err)
	}
	var checked *result.Test
	runner.With(func(c *verify.Checker) { checked = c.Check(ctx, test) })
	switch {
	case checked.Verdict != result.Pass:
		return fmt.Errorf("the test would be %s: %s", checked.Verdict, checked.Problems[0].Message)
	case checked.UnderConstrained:
		return errors.New("the test would under-constrain the process")
	}
	e.passed = identity
	return nil
}

// write appends the draft to its process's file.
func (view *draftView) write() error {
	file, isLoaded := view.from.sources.File(view.File)
	if !isLoaded || !load.IsSource(file.Name) {
		return fmt.Errorf("%s is not a source file of this package", view.File)
	}
	err := scenario.Save(file, view.draft)
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%s or its directory is read-only; allow writing, and save again", view.File)
	}
	return err
}
