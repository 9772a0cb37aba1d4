package result

import (
	"fmt"
	"strings"
)

// AssumptionKind is the sort of thing that a passing test takes for granted.
type AssumptionKind string

// The kinds of assumption, each with what its subject is.
const (
	Pinned        AssumptionKind = "pinned"        // a pin, as it is written
	FaultBound    AssumptionKind = "faultBound"    // a check of `given`, as in "faults <= 1"
	LoopsEnd      AssumptionKind = "loopsEnd"      // none
	NeverFails    AssumptionKind = "neverFails"    // a callee
	FailsAsListed AssumptionKind = "failsAsListed" // a callee, which fails with its Causes only
	TakesNoTime   AssumptionKind = "takesNoTime"   // a callee
	TakesAsStated AssumptionKind = "takesAsStated" // a callee with a `takes`, under a budget
	TakesNoLess   AssumptionKind = "takesNoLess"   // such a callee, under a deadline that delays can use up
	CleansUp      AssumptionKind = "cleansUp"      // a callee or an event in a cleanup that a stopper is around
	Arrives       AssumptionKind = "arrives"       // an event that is awaited with no deadline
	NoEffect      AssumptionKind = "noEffect"      // a callee whose `ok` is checked in place of its `applied`
	Refuses       AssumptionKind = "refuses"       // a callee whose effect matters, with a cause that it `may refuse`
	Idempotent    AssumptionKind = "idempotent"    // a callee whose effect matters
	EffectInTime  AssumptionKind = "effectInTime"  // a callee whose `applied` is checked or read
	OutsideModel  AssumptionKind = "outsideModel"  // what the translation of a definition leaves out, in words
	ExactLookUp   AssumptionKind = "exactLookUp"   // a word whose `applied` is a condition
)

// Assumption is one thing that a passing test takes for granted.
type Assumption struct {
	Kind    AssumptionKind `json:"kind"`
	Subject string         `json:"subject,omitempty"`
	// Causes is sorted.
	Causes []string `json:"causes,omitempty"`
	// Places counts the steps of which it is assumed, if it is about steps.
	Places int `json:"places,omitempty"`
}

// sentences holds how each kind is worded, in the order in which they are listed.
var sentences = []struct {
	kind              AssumptionKind
	format, separator string
}{
	{Pinned, "these pins: %s", "; "},
	{NeverFails, "these calls do not fail: %s", ", "},
	{FailsAsListed, "these calls fail only as listed: %s", ", "},
	{TakesNoTime, "these calls take no time: %s", ", "},
	{TakesAsStated, "these calls last no longer than their `takes`, even when slow: %s", ", "},
	{TakesNoLess, "these calls last at least their `takes`, even when they fail: %s", ", "},
	{CleansUp, "nothing stops a cleanup: %s", ", "},
	{Arrives, "these events arrive, with no deadline: %s", ", "},
	{NoEffect, "these calls had no effect when they failed: %s (to drop this, check `applied`, not `ok`)", ", "},
	{Refuses, "these refusals have no effect: %s", ", "},
	{Idempotent, "these calls ignore a repeat: %s", ", "},
	{EffectInTime, "the effect of these calls lands before they end, never later: %s", ", "},
	{ExactLookUp, "a look-up of whether these calls were applied is always right: %s", ", "},
	{OutsideModel, "of Step Functions: %s", "; "},
	{FaultBound, "%s", ", "},
	{LoopsEnd, "every loop and retry ends%s", ""},
}

// Sentences words assumptions, one sentence for each kind. A sentence names at most
// so many subjects, or all if most is 0.
func Sentences(assumed []Assumption, most int) (list []string) {
	subjects := map[AssumptionKind][]string{}
	for _, a := range assumed {
		subject := a.Subject
		if len(a.Causes) > 0 {
			subject += " (" + strings.Join(a.Causes, ", ") + ")"
		}
		subjects[a.Kind] = append(subjects[a.Kind], subject)
	}
	for _, sentence := range sentences {
		named, rest := subjects[sentence.kind], ""
		if most > 0 && len(named) > most {
			named, rest = named[:most], fmt.Sprintf(" and %d more", len(named)-most)
		}
		if len(named) > 0 {
			list = append(list, fmt.Sprintf(sentence.format, strings.Join(named, sentence.separator)+rest))
		}
	}
	return list
}

// Assume records what a passing test rests on, as data and in words.
func (t *Test) Assume(assumed ...Assumption) {
	t.Assumed = append(t.Assumed, assumed...)
	t.Assumptions = Sentences(t.Assumed, 0)
}
