package encode

import (
	"slices"

	"archlang/lang/model"
	"archlang/solver"
)

// Witness is a trace, in the terms in which package interp replays one.
type Witness struct {
	// Choices holds the answers in the order in which they are asked when branches
	// run one after another. Events and terminators are numbered in that order too.
	Choices []Choice
	// Order lists the events of the trace, and Stop is the `all` terminator that ends it.
	Order []int
	Stop  int
}

// Choice is the answer at one meeting of a step.
type Choice struct {
	Step *model.Step
	model.Answer
}

// poset is the partial order of a run's events: one event, or parts in sequence
// or side by side.
type poset struct {
	event    int // or -1
	parallel bool
	parts    []*poset
}

// reader reads a run from a model.
type reader struct {
	*Encoding
	model   *solver.Model
	witness Witness
	events  []*block
	open    map[*model.Step]int // the choice of each `each` or select being read
	stops   int
}

// Witness reads the trace of a model. Its interleaving breaks the check if one
// does; the check may be nil.
func (e *Encoding) Witness(m *solver.Model, broken *model.Check) Witness {
	r := &reader{Encoding: e, model: m, open: map[*model.Step]int{}}
	whole := &poset{event: -1}
	r.read(e.root, whole)
	stages := r.stages(whole, broken)
	for i, b := range r.events {
		if m.Holds(e.kept(b)) {
			r.witness.Order = append(r.witness.Order, i)
		}
	}
	slices.SortStableFunc(r.witness.Order, func(i, j int) int { return stages[i] - stages[j] })
	return r.witness
}

// read follows a block that starts, and appends its events to a sequence.
func (r *reader) read(b *block, into *poset) {
	switch b.kind {
	case emptyBlock:
		if b.ends[0].class == halted {
			if r.stops++; !r.model.Holds(r.isCut(b)) {
				r.witness.Stop = r.stops - 1
			}
		}
	case eventBlock:
		r.readEvent(b, into)
	case thenBlock:
		if r.read(b.a, into); r.model.Holds(b.cond) {
			r.read(b.b, into)
		}
	case eitherBlock:
		if r.model.Holds(b.cond) {
			r.read(b.a, into)
		} else {
			r.read(b.b, into)
		}
	case bothBlock:
		fork := &poset{event: -1, parallel: true, parts: []*poset{{event: -1}, {event: -1}}}
		into.parts = append(into.parts, fork)
		r.read(b.a, fork.parts[0])
		r.read(b.b, fork.parts[1])
	case anyOrderBlock:
		for _, i := range r.sorted(b.order) {
			r.read(b.order.parts[i], into)
		}
	case answerBlock:
		r.readAnswer(b)
		fallthrough
	default:
		r.read(b.a, into)
	}
}

func (r *reader) choose(s *model.Step, answer model.Answer) {
	r.witness.Choices = append(r.witness.Choices, Choice{s, answer})
}

func (r *reader) readEvent(b *block, into *poset) {
	switch failure := b.ending(failed); {
	case b.event.result == 0:
		return
	case r.model.Holds(failure.when):
		cause, _ := r.causes.unpack(r.model.Value(failure.cause))
		r.choose(b.step, model.Answer{Way: model.Fails, Cause: cause})
	case b.event.result == model.Elapsed:
		r.choose(b.step, model.Answer{Way: model.Elapses})
	default:
		r.choose(b.step, model.Answer{})
	}
	into.parts, r.events = append(into.parts, &poset{event: len(r.events)}), append(r.events, b)
}

func (r *reader) readAnswer(b *block) {
	switch s := b.step; {
	case b.way == opens:
		r.open[s] = len(r.witness.Choices)
		r.choose(s, model.Answer{})
	case s.Kind == model.Each:
		r.witness.Choices[r.open[s]].Rounds++
	case s.Kind == model.SelectAny:
		choice := &r.witness.Choices[r.open[s]]
		choice.Cases = append(choice.Cases, int(b.way))
	default:
		r.choose(s, model.Answer{Way: b.way})
	}
}

// sorted returns the parts of an ordering in the order that the model gives them.
func (r *reader) sorted(o *ordering) []int {
	order, keys := make([]int, len(o.parts)), make([]int, len(o.parts))
	for i, key := range o.keys {
		order[i] = i
		for bit, term := range key {
			keys[i] |= int(solver.Truth(r.model.Holds(term))) << bit
		}
	}
	if slices.SortStableFunc(order, func(i, j int) int { return keys[i] - keys[j] }); o.reversed {
		slices.Reverse(order)
	}
	return order
}
