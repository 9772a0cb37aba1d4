package encode

import (
	"slices"

	"archlang/lang/model"
)

// stages gives each event a number that never falls along the partial order.
// Sorting by it gives the interleaving that is worst for the check.
func (r *reader) stages(whole *poset, c *model.Check) []int {
	stages := make([]int, len(r.events))
	switch {
	case c == nil || !slices.ContainsFunc(whole.parts, func(p *poset) bool { return p.parallel }):
	case c.Kind == model.ChainCheck:
		r.putOffLinks(whole, c, stages)
	case c.Kind == model.OnlyAfterCheck, c.Kind == model.LeadsToCheck:
		r.runUpDebt(whole, c, stages)
	}
	return stages
}

func (r *reader) matches(ref *model.Ref, event int) bool {
	b, c := r.events[event], normal
	if r.model.Holds(b.when(failed)) {
		c = failed
	}
	return r.model.Holds(r.matcher(ref)(b, c))
}

// putOffLinks plays the interleaving that chain.go describes.
func (r *reader) putOffLinks(whole *poset, c *model.Check, stages []int) {
	late := slices.Repeat([]bool{true}, len(r.events))
	for k, link := range c.Links {
		choice := r.chainChoices[k]
		ref := link[choice.chosenMember(r.model)]
		candidate := make([]bool, len(late))
		for i := range late {
			candidate[i] = late[i] && r.matches(ref, i)
		}
		whole.markFollowers(candidate, false, late)
		match := -1
		for i := range late {
			if candidate[i] && !late[i] && (match < 0 || r.model.Holds(choice.first[r.events[i]])) {
				match = i
			}
		}
		if match < 0 {
			return
		}
		for i := range late {
			if late[i] = late[i] || candidate[i] && i != match; late[i] {
				stages[i] += 2
			}
		}
		stages[match]++
	}
}

// markFollowers sets, for each event, whether a source comes before it. It reports
// whether one comes before whatever follows p.
func (p *poset) markFollowers(source []bool, preceded bool, follows []bool) bool {
	if p.event >= 0 {
		follows[p.event] = preceded
		return preceded || source[p.event]
	}
	after := preceded
	for _, part := range p.parts {
		if !p.parallel {
			preceded = after
		}
		after = part.markFollowers(source, preceded, follows) || after
	}
	return after
}

// tally is a debt (see order.go) in numbers.
type tally struct{ net, high, peak int }

// debtor finds the prefix of a partial order at whose end the debt peaks.
type debtor struct {
	backward bool
	weigh    func(event int) tally
	tallies  map[*poset]tally
	stages   []int
}

// The stages of an event: in that prefix, at its end, or after it.
const (
	inPrefix = -2
	atPeak   = -1
)

func (r *reader) runUpDebt(whole *poset, c *model.Check, stages []int) {
	pays := len(r.events) // unpaired, one A is enough for every B
	if c.Paired {
		pays = 1
	}
	d := debtor{backward: c.Kind == model.LeadsToCheck, tallies: map[*poset]tally{}, stages: stages}
	d.weigh = func(event int) (t tally) {
		if r.matches(c.Ref, event) {
			t = tally{1, 1, 1}
		}
		if r.matches(c.Other, event) {
			t.net, t.high = t.net-pays, 0
		}
		return t
	}
	d.tally(whole)
	if d.markPrefix(whole, true); d.backward {
		for i := range stages {
			stages[i] = -stages[i]
		}
	}
}

func (d *debtor) tally(p *poset) (t tally) {
	if p.event >= 0 {
		t = d.weigh(p.event)
	}
	if d.backward && !p.parallel {
		slices.Reverse(p.parts)
	}
	for _, part := range p.parts {
		if u := d.tally(part); p.parallel {
			t = tally{t.net + u.net, t.high + u.high, max(t.peak+u.high, t.high+u.peak)}
		} else {
			t = tally{t.net + u.net, max(t.high, t.net+u.high), max(t.peak, t.net+u.peak)}
		}
	}
	d.tallies[p] = t
	return t
}

// markPrefix marks the prefix of p that reaches its peak, or else its high.
func (d *debtor) markPrefix(p *poset, toPeak bool) {
	level := func(t tally) int {
		if toPeak {
			return t.peak
		}
		return t.high
	}
	whole := d.tallies[p]
	switch {
	case level(whole) == 0:
	case p.event >= 0 && toPeak:
		d.stages[p.event] = atPeak
	case p.event >= 0:
		d.stages[p.event] = inPrefix
	case p.parallel:
		for _, part := range p.parts {
			t := d.tallies[part]
			peaksHere := toPeak && t.peak > 0 && t.peak-t.high == whole.peak-whole.high
			d.markPrefix(part, peaksHere)
			toPeak = toPeak && !peaksHere
		}
	default:
		net := 0
		for _, part := range p.parts {
			if net+level(d.tallies[part]) == level(whole) {
				d.markPrefix(part, toPeak)
				return
			}
			net += d.tallies[part].net
			d.markAll(part)
		}
	}
}

func (d *debtor) markAll(p *poset) {
	if p.event >= 0 {
		d.stages[p.event] = inPrefix
	}
	for _, part := range p.parts {
		d.markAll(part)
	}
}
