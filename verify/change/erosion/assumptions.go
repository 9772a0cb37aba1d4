package erosion

import "archlang/result"

// OfAssumptions says what a proof takes for granted that it did not. The lists are of one text,
// on two versions of its process: a stricter text may rest on more, and is none the weaker.
func OfAssumptions(old, now []result.Assumption) (losses []string) {
	before, after := tallyOf(old), tallyOf(now)
	var gained []result.Assumption
	for _, a := range now {
		if a.Kind == result.Pinned || a.Kind == result.FaultBound || a.Kind == result.LoopsEnd {
			continue // these are the text itself
		}
		if a.Kind == result.TakesAsStated || a.Kind == result.TakesNoLess || a.Kind == result.CleansUp {
			continue // these are rules of the language: a process that gains a `takes` or a cleanup asks no less
		}
		if after.asStrongAs(a) > before.asStrongAs(a) {
			gained = append(gained, a)
		}
	}
	const mostNamed = 10
	for _, sentence := range result.Sentences(gained, mostNamed) {
		losses = append(losses, "it now assumes "+sentence)
	}
	return losses
}

// tally holds assumptions by their subject.
type tally map[string][]result.Assumption

func tallyOf(list []result.Assumption) tally {
	t := tally{}
	for _, a := range list {
		t[a.Subject] = append(t[a.Subject], a)
	}
	return t
}

// asStrongAs counts the places of which something is assumed, or more than that.
func (t tally) asStrongAs(weak result.Assumption) (places int) {
	// Both of these say how a call fails, which is less than that it does not.
	isAboutFailing := weak.Kind == result.FailsAsListed || weak.Kind == result.NoEffect
	for _, a := range t[weak.Subject] {
		isSame := a.Kind == weak.Kind && subset(a.Causes, weak.Causes)
		if isSame || isAboutFailing && a.Kind == result.NeverFails {
			places += max(1, a.Places)
		}
	}
	return places
}
