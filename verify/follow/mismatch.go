package follow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"archlang/lang/diag"
	"archlang/lang/model"
	"archlang/lang/record"
	"archlang/lang/syntax"
)

// Mismatch says that a run is no trace of a process.
type Mismatch struct {
	// Event is the first that cannot happen, and Index its place in the run.
	Event *record.Event
	Index int
	// Instead holds what could have happened there.
	Instead []diag.Note
	// Hint may say what to do about it.
	Hint string
	// IsAssumedAway marks an end of a call that its `cannot fail` or its block rules out.
	IsAssumedAway bool
}

func (m *Mismatch) Error() string { return fmt.Sprintf("this cannot happen: %v", m.Event) }

// Explain words a mismatch as a diagnostic at its event, with notes at the places of the process.
func (m *Mismatch) Explain(p *model.Process) []diag.Diagnostic {
	d := diag.Diagnostic{Severity: diag.Error, Location: m.Event.At.Bare(), Hint: m.Hint}
	d.Message = fmt.Sprintf("%s cannot happen in %s: %v", m.Event.Label, p.Name, m.Event)
	lead := "what could have happened: "
	for _, note := range m.Instead {
		note.Message, lead = lead+note.Message, "or: "
		d.Related = append(d.Related, note)
	}
	return []diag.Diagnostic{d}
}

func (m *Mismatch) allow(at diag.Span, format string, args ...any) {
	const mostShown = 8
	note := diag.Note{Location: at.Location(), Message: fmt.Sprintf(format, args...)}
	if len(m.Instead) < mostShown && !slices.Contains(m.Instead, note) {
		m.Instead = append(m.Instead, note)
	}
}

func (s *search) mismatch() *Mismatch {
	const mostNodes = 2000
	index := s.furthest[0].at
	m := &Mismatch{Event: &s.run.Events[index], Index: index}
	nodes := slices.DeleteFunc(slices.Clone(s.furthest), func(n *node) bool { return n.hasSpareRound })
	if len(nodes) == 0 {
		nodes = s.furthest
	}
	for _, n := range nodes[:min(len(nodes), mostNodes)] {
		if n.state.IsOver() {
			ending, _ := n.state.Outcome()
			m.allow(s.lastPlace(n), "the process ends: %v", ending)
		}
		for _, turn := range s.turnsOf(n) {
			if at := (spot{n, turn, turn.Step()}); at.isTimed() {
				s.describe(at, m)
			}
		}
	}
	slices.SortStableFunc(m.Instead, func(a, b diag.Note) int { return a.Line - b.Line })
	m.Hint = cmp.Or(m.Hint, s.hintOn(m))
	return m
}

// undecided says how far the search has come.
func (s *search) undecided() error {
	m := s.mismatch()
	var instead []string
	for _, note := range m.Instead {
		instead = append(instead, note.Message)
	}
	return fmt.Errorf("%w; the best gets as far as %s (%v), where the process has: %s",
		ErrUndecided, cmp.Or(m.Event.Label, "this"), m.Event, strings.Join(instead, "; or "))
}

// lastPlace returns the step of the last move on the way to a node.
func (s *search) lastPlace(n *node) diag.Span {
	for ; n != nil; n = n.from.parent {
		if move := n.from.move; move != nil && move.Step() != nil {
			return move.Step().Span
		}
	}
	return s.Process.Span
}

// describe says what a branch waits for.
func (s *search) describe(at spot, m *Mismatch) {
	step, e := at.step, m.Event
	q := s.machine.Question(at.state, at.Turn)
	flight := s.flightOf(at)
	passed, stalled := s.passedDeadline(at), s.deadlineOverStall(at)
	switch child := s.hidden[step.Index]; {
	case passed != nil:
		m.allow(passed.Span, "the deadline of %v has passed, and stops `%s`", passed.After, step.Head())
	case flight < 0 && s.pendingCancellation(at) != nil:
		m.allow(step.Span, "the cancellation stops `%s`", step.Head())
	case e.Kind == record.Stalled && stalled != nil:
		m.allow(stalled.Span, "the deadline of %v passes", stalled.After)
		if flight >= 0 {
			m.Hint = "a start-to-close timeout leaves out the time in the queue; a schedule-to-close timeout counts it"
		}
	case e.Kind == record.Began && flight < 0 && s.fullFork(at) != nil:
		m.allow(s.fullFork(at).Span, "no more than %d rounds run at once", s.fullFork(at).Concurrency)
	case child != nil && flight >= 0:
		m.allow(child.Span, "the child `%s` ends as its steps allow", child.Name)
	case child != nil:
		m.allow(child.Span, "the child `%s` starts", child.Name)
	case step.IsNotice:
	case step.Kind == model.Timer && step.Decl == nil:
		m.allow(step.Span, "a backoff of %v, and then another attempt", q.Length)
		if e.Kind == record.Began && e.Attempt > 1 {
			m.Hint = "the retry policy has other intervals"
		}
	case step.Kind == model.Timer:
		m.allow(step.Span, "a timer of %v", q.Length)
	case step.Name == record.Pickup && !step.HasDeadline:
	case step.Kind == model.Await && step.HasDeadline:
		m.allow(step.Span, "`%s` arrives, or %v pass", step.Awaited(), step.After)
	case step.Kind == model.Await:
		m.allow(step.Span, "`%s` arrives", step.Awaited())
	case flight < 0:
		m.allow(step.Span, "`%s` starts", syntax.Spell(step.Name))
	case e.Kind == record.Ended && e.Call == s.run.Events[at.flights[flight].began].Call:
		s.describeEnd(step, m)
	default:
		m.allow(step.Span, "`%s` ends first", syntax.Spell(step.Name))
	}
	for _, try := range deadlinesOf(step) {
		if e.Kind == record.Waited {
			m.allow(try.Span, "the deadline of %v passes", try.After)
		}
	}
}

// describeEnd says why a call cannot end as it did.
func (s *search) describeEnd(call *model.Step, m *Mismatch) {
	e, name := m.Event, syntax.Spell(call.Name)
	try := s.deadlineAgainst(call, e)
	switch {
	case e.Outcome == record.Stopped:
		m.allow(call.Span, "`%s` runs to its end, since nothing stops it here", name)
	case e.Outcome == record.OK, slices.ContainsFunc(s.causesFor(call, e), call.BlockRefuses):
		m.allow(call.Span, "`%s` ends as its block says", name)
		m.IsAssumedAway = true
	case e.Outcome == record.TimedOut && try != nil:
		m.allow(try.Span, "`%s` times out after %v", name, try.After)
	case e.Outcome == record.TimedOut && call.Timeout != nil:
		m.allow(call.Span, "`%s` times out after %v", name, call.SpellWindow(*call.Timeout))
	case call.CannotFail:
		m.allow(call.Span, "`%s` cannot fail", name)
		m.IsAssumedAway = true
	default:
		m.allow(call.Span, "`%s` succeeds, or fails with %s", name, model.SpellAll(CausesOf(call)))
	}
}

func (s *search) hintOn(m *Mismatch) string {
	e := m.Event
	isCancellation := func(e record.Event) bool { return e.Kind == record.Signalled && e.Name == record.Cancellation }
	switch {
	case e.Kind == record.Began && len(s.Steps(e.Name)) == 0:
		return fmt.Sprintf("no step has `%s` as its label, or as the last name of its word", e.Name)
	case slices.ContainsFunc(s.run.Events[:m.Index], isCancellation) && len(s.Steps(record.Cancellation)) == 0:
		return "the process does not say what a cancellation does: put its steps in `try { … } on " +
			record.Cancellation + " { fail \"cancelled\" }`"
	case m.Index > 0 && s.run.Events[m.Index-1].Kind == record.Dropped:
		return "a cleanup must outlive the cancellation; in Go, run it on `workflow.NewDisconnectedContext`"
	case e.Kind == record.Closed && s.unknownCause(e) != "":
		return fmt.Sprintf("the process has no cause `%s`; if it has another name for it, give that "+
			"with archtest.Name or --name", s.unknownCause(e))
	case e.Kind == record.Began && e.Attempt > 1:
		return "compare the retry policy's maximum attempts (with none, Temporal retries for ever) " +
			"and non-retryable errors"
	}
	return ""
}
