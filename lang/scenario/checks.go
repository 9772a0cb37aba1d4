package scenario

import (
	"fmt"
	"slices"

	"archlang/lang/interp"
	"archlang/lang/model"
	"archlang/lang/syntax"
)

// checksOf returns checks that hold on every interleaving of the trace's run.
func checksOf(trace *interp.Trace) []string {
	run := trace.Run
	w := checkWriter{process: run.Spec.Process, failing: map[string]bool{}, totals: map[string]int{}}
	var sure, cuttable []*interp.Entry
	for _, i := range run.Events {
		e := &run.Entries[i]
		w.failing[e.Step.Name] = w.failing[e.Step.Name] || e.Result == model.Failed
		if slices.ContainsFunc(run.Stops, func(stop int) bool { return run.Entries[stop].Branch.Concurrent(e.Branch) }) {
			cuttable = append(cuttable, e)
		} else {
			sure = append(sure, e)
		}
	}
	for _, i := range run.Events {
		w.totals[w.ref(&run.Entries[i])]++
	}
	checks := w.counted(w.chain(sure, nil))
	for _, ref := range w.distinctRefs(cuttable) {
		checks = append(checks, ref+" sometimes")
	}
	if len(run.Stops) > 1 { // any of them may be first
		return append(checks, trace.Ending.String()+" sometimes")
	}
	return append(append(checks, trace.Ending.String()), budgets(trace)...)
}

type checkWriter struct {
	process *model.Process
	failing map[string]bool // the callees that fail at some time
	totals  map[string]int  // how many events are spelt as each ref
}

func (w *checkWriter) ref(e *interp.Entry) string {
	name := syntax.Spell(e.Step.Name)
	switch {
	case e.Result == model.Elapsed:
		return name + " elapses"
	case e.Result == model.Failed && e.Answer.Cause == "":
		return name + ` fails`
	case e.Result == model.Failed:
		return name + " fails " + syntax.Quote(e.Answer.Cause)
	case w.failing[e.Step.Name]:
		return name + " ok"
	}
	return name
}

func (w *checkWriter) distinctRefs(events []*interp.Entry) (refs []string) {
	for _, group := range groupBy(events, w.ref) {
		refs = append(refs, w.ref(group[0]))
	}
	return refs
}

// link is one link of a chain. Its event is nil if it is a `parallel`.
type link struct {
	text  string
	event *interp.Entry
}

// chain orders the events that lie in a branch or in the forks inside it.
func (w *checkWriter) chain(events []*interp.Entry, in *interp.Branch) (links []link) {
	child := func(e *interp.Entry) *interp.Branch {
		b := e.Branch
		for b != in && b.Parent != in {
			b = b.Parent
		}
		return b
	}
	for len(events) > 0 {
		first, n := child(events[0]), 1
		for first != in && n < len(events) && child(events[n]) != in && child(events[n]).Fork == first.Fork {
			n++
		}
		switch {
		case first == in:
			links = append(links, link{w.ref(events[0]), events[0]})
		case child(events[n-1]) == first:
			links = append(links, w.chain(events[:n], first)...)
		default:
			links = append(links, link{text: block("parallel", w.distinctRefs(events[:n]), "")})
		}
		events = events[n:]
	}
	return links
}

// counted writes a run of equal links as one count, where it is all that the ref matches.
func (w *checkWriter) counted(links []link) (checks []string) {
	for len(links) > 0 {
		first, n := links[0], 1
		for n < len(links) && links[n].text == first.text {
			n++
		}
		if n > 1 && first.event != nil && w.totals[first.text] == n && w.isExact(first.event) {
			checks = append(checks, fmt.Sprintf("%s happens %d", first.text, n))
		} else {
			checks = append(checks, slices.Repeat([]string{first.text}, n)...)
		}
		links = links[n:]
	}
	return checks
}

// isExact reports whether an event's ref matches only events that are spelt like it.
func (w *checkWriter) isExact(e *interp.Entry) bool {
	bareFails := e.Result == model.Failed && e.Answer.Cause == ""
	return !bareFails && !slices.ContainsFunc(w.process.Places(e.Step.Name), func(s *model.Step) bool { return s.Name != e.Step.Name })
}

// budgets records the clocks, if the run set a delay and so is about time.
func budgets(trace *interp.Trace) (checks []string) {
	if !slices.ContainsFunc(trace.Events, func(e *interp.Entry) bool {
		return e.Answer.Takes != nil || e.Answer.After != nil || e.Answer.Wait != nil
	}) {
		return nil
	}
	for _, clock := range []model.Clock{model.System, model.Business} {
		if most := trace.Clocks[clock].Most; most > 0 && most <= model.MaxDuration {
			checks = append(checks, fmt.Sprintf("time %v <= %v", clock, most))
		}
	}
	return checks
}
