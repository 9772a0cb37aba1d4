package search

import (
	"errors"
	"math"
	"slices"

	"archlang/engine"
	"archlang/lang/model"
)

// What the graph says of the runs that do not end.
//
// A loop can repeat without limit if it comes round on a cycle that stays inside it. The count of faults
// and the time under a deadline are part of a node, so a cycle within the bound has no fault and takes no
// such time. A trap is the head of a round, within the bound, from which no path ends the process, with
// any number of faults, and some path goes round that loop for ever. A cycle on which a guess is still
// wrong is no way for a run to go on.

// errImprecise says that an answer rests on a count that was lost.
var errImprecise = errors.New("the search must count further")

// errMerged says that an answer depends on an order of moves that partial-order reduction has left out.
var errMerged = errors.New("the search must try every order")

// endless is what is known of the runs that do not end.
type endless struct {
	engine.Loops
	// trap is a node at the head of a round of trapLoop, or -1.
	trap     int32
	trapLoop *model.Step
	// unfinished is the smallest node that is broken for good and can go on for ever in unfinishedLoop, or -1.
	unfinished     int32
	unfinishedLoop *model.Step
	// isUndecided says that the way out of some round was not found, nor ruled out.
	isUndecided bool
}

func (g *graph) findEndless() (*endless, error) {
	e := &endless{trap: -1, unfinished: -1}
	if !g.hasLoops {
		return e, nil
	}
	loops := g.loopsThat(cameRound)
	if !g.spec.LoopsEnd {
		if err := g.findOpen(e, loops); err != nil {
			return nil, err
		}
	}
	// Under `loops end`, a run that seems to go on for ever may yet be one that ends past the bound on faults.
	if g.cutOff != nil && (!g.spec.LoopsEnd || !g.isBounded) {
		grown := g.nodesWhere(func(n int32) bool { return g.has(n, cut) && !g.has(n, approximate|beyondBound) })
		g.findUnfinished(e, grown, g.cutOff.loop)
	}
	if g.spec.LoopsEnd || slices.Contains(g.marked(brokenForGood), true) {
		if err := g.findTrap(e); err != nil {
			return nil, err
		}
	}
	e.HasTrap = e.trap >= 0 || e.unfinished >= 0
	if e.unfinished >= 0 && g.has(e.unfinished, approximate) {
		return nil, errImprecise
	}
	return e, nil
}

// loopsThat returns those of which some edge has one of some kinds of fact, in text order.
func (g *graph) loopsThat(kinds ...factKind) (loops []*model.Step) {
	for set := range g.factSets {
		loops = append(loops, g.loopsIn(factSet(set), kinds...)...)
	}
	slices.SortFunc(loops, func(a, b *model.Step) int { return a.Index - b.Index })
	return slices.Compact(loops)
}

// setsWith marks the sets of facts that have a loop in one of some ways.
func (g *graph) setsWith(loop *model.Step, kinds ...factKind) []bool {
	marks := make([]bool, len(g.factSets))
	for set := range marks {
		marks[set] = slices.Contains(g.loopsIn(factSet(set), kinds...), loop)
	}
	return marks
}

// setsWithAny marks the sets that have one of some facts.
func (g *graph) setsWithAny(facts ...fact) []bool {
	marks := make([]bool, len(g.factSets))
	for i, set := range g.factSets {
		marks[i] = slices.ContainsFunc(facts, func(f fact) bool { return slices.Contains(set, f) })
	}
	return marks
}

// cycling returns the nodes at which a loop has come round on a cycle, but for those with one of some marks.
// No edge of the cycle has one of some facts.
func (g *graph) cycling(loop *model.Step, without mark, barred ...fact) nodeSet {
	// A cycle on which a loop around this one comes round need not stay inside this one.
	leaves := g.setsWithAny(barred...)
	for set := range leaves {
		isAround := func(outer *model.Step) bool { return outer != loop && outer.Holds(loop) }
		leaves[set] = leaves[set] || slices.ContainsFunc(g.loopsIn(factSet(set), cameRound), isAround)
	}
	component, comesRound := g.components(leaves), g.setsWith(loop, cameRound, passedBound)
	set := make(nodeSet, len(g.nodes))
	for n := range int32(len(g.nodes)) {
		for _, e := range g.edgesOf(n) {
			isOnCycle := comesRound[e.facts] && !leaves[e.facts] && component[e.to] == component[n]
			set[e.to] = set[e.to] || isOnCycle && !g.has(e.to, without)
		}
	}
	return set
}

func (g *graph) findOpen(e *endless, loops []*model.Step) error {
	seemsOpen := false
	for _, loop := range loops {
		cycling := g.cycling(loop, beyondBound|misfit)
		seemsOpen = seemsOpen || slices.Contains(cycling, true)
		if slices.Contains(g.nodesWhere(func(n int32) bool { return cycling[n] && !g.has(n, approximate) }), true) {
			e.Open = append(e.Open, engine.OpenLoop{Step: loop})
			g.findUnfinished(e, g.nodesWhere(func(n int32) bool { return cycling[n] && !g.has(n, unfounded) }), loop)
		}
	}
	g.findExhausted(e)
	for _, crowd := range g.crowds {
		if g.faultBound == math.MaxInt64 { // a bound on faults may close it, which the search cannot tell
			e.Open = append(e.Open, engine.OpenLoop{Step: crowd, Rounds: g.widest(crowd)})
		}
	}
	if g.cutOff != nil && len(e.Open) == 0 {
		e.Open = append(e.Open, engine.OpenLoop{Step: g.cutOff.loop, Rounds: int(g.mostRounds), IsGrowing: true})
	}
	slices.SortFunc(e.Open, func(a, b engine.OpenLoop) int { return a.Index - b.Index })
	if e.unfinished >= 0 && e.unfinishedLoop == nil {
		e.unfinishedLoop = e.Open[0].Step
	}
	if (seemsOpen || g.hasDoubtfulCut) && len(e.Open) == 0 {
		return errImprecise
	}
	return nil
}

// findUnfinished looks for a smaller node that is broken for good, among those that lead within the bound to some
// from which a run goes on for ever in a loop.
func (g *graph) findUnfinished(e *endless, goOn nodeSet, loop *model.Step) {
	for n := range int32(len(goOn)) {
		goOn[n] = goOn[n] && g.has(n, brokenForGood)
	}
	if !slices.Contains(goOn, true) {
		return
	}
	leading := g.reaching(goOn, beyondBound)
	n := g.smallest(g.nodesWhere(func(n int32) bool { return leading[n] && g.has(n, brokenForGood) }))
	if e.unfinished < 0 || g.nodes[n].size < g.nodes[e.unfinished].size {
		e.unfinished, e.unfinishedLoop = n, loop
	}
}

// heads returns the nodes within the bound that some edges lead to.
func (g *graph) heads(by []bool) nodeSet {
	set := make(nodeSet, len(g.nodes))
	for _, e := range g.edges {
		set[e.to] = set[e.to] || by[e.facts] && !g.has(e.to, beyondBound)
	}
	return set
}

// While a branch stands at a head, its siblings can close the last way out. Without a bound on faults it gets to
// another head, where that shows. With one it may not, so the nodes that follow a head matter too.

// afterHeads adds to some heads the nodes within the bound that can follow them, if that matters. With a loop, it
// takes only the moves of other branches, which a graph has in that order only if nothing is merged.
func (g *graph) afterHeads(heads nodeSet, loop *model.Step) nodeSet {
	if g.faultBound == math.MaxInt64 || !g.isConcurrent || loop != nil && !g.NoMerging {
		return heads
	}
	isOwn := g.setsWith(loop, movedIn)
	return spread(heads, func(n int32, add func(int32)) {
		for _, e := range g.edgesOf(n) {
			if !isOwn[e.facts] && !g.has(e.to, beyondBound) {
				add(e.to)
			}
		}
	})
}

// surelyEnding returns the nodes from which a path ends the process. For an exact node it is an exact path.
func (g *graph) surelyEnding() nodeSet {
	ending := g.reaching(g.marked(ended|miscounts), 0)
	if !slices.Contains(g.marked(approximate), true) {
		return ending
	}
	exactEnds := g.nodesWhere(func(n int32) bool { return g.has(n, ended|miscounts) && !g.has(n, approximate) })
	exactly := g.reaching(exactEnds, 0)
	return g.nodesWhere(func(n int32) bool { return exactly[n] || ending[n] && g.has(n, approximate) })
}

// hasDoubtfulHead reports whether no way is known to end the process from the head of some round.
func (g *graph) hasDoubtfulHead(isOfInterest nodeSet) bool {
	anyHead := make([]bool, len(g.factSets))
	for set := range anyHead {
		anyHead[set] = len(g.loopsIn(factSet(set), entered, cameRound)) > 0
	}
	heads, ending := g.afterHeads(g.heads(anyHead), nil), g.surelyEnding()
	return slices.Contains(g.nodesWhere(func(n int32) bool { return heads[n] && !ending[n] && isOfInterest[n] }), true)
}

func (g *graph) findTrap(e *endless) error {
	if !g.hasDoubtfulHead(g.nodesWhere(func(int32) bool { return true })) {
		return nil
	}
	if err := g.goBeyondBound(); err != nil && g.ctx.Err() != nil {
		return err
	}
	isUnknown := func(n int32) bool { return !g.has(n, expanded) }
	mayEnd := g.reaching(g.nodesWhere(func(n int32) bool { return g.has(n, ended|miscounts) || isUnknown(n) }), 0)
	seemsTrapped, needsOrder := false, false
	for _, loop := range g.loopsThat(cameRound) {
		staying := g.reaching(g.cycling(loop, misfit|unfounded), 0)
		isTrap := func(heads nodeSet) nodeSet {
			return g.nodesWhere(func(n int32) bool { return heads[n] && staying[n] && !mayEnd[n] })
		}
		heads := g.heads(g.setsWith(loop, entered, cameRound))
		traps := isTrap(g.afterHeads(heads, loop))
		if !slices.Contains(traps, true) {
			needsOrder = needsOrder || !g.NoMerging && slices.Contains(isTrap(g.afterHeads(heads, nil)), true)
			continue
		}
		seemsTrapped = true
		g.chooseTrap(e, loop, isTrap(g.heads(g.setsWith(loop, cameRound))), traps)
		inside := g.reachedFrom(traps)
		g.findUnfinished(e, g.nodesWhere(func(n int32) bool { return inside[n] && staying[n] }), loop)
	}
	switch {
	case e.trap >= 0:
	case needsOrder:
		return errMerged
	case seemsTrapped, g.hasDoubtfulHead(g.reaching(g.marked(ended|miscounts), 0)):
		return errImprecise
	default:
		e.isUndecided = g.hasDoubtfulHead(mayEnd)
	}
	return nil
}

// chooseTrap keeps the first loop that is a trap. The story is the clearer for going once round it.
func (g *graph) chooseTrap(e *endless, loop *model.Step, choices ...nodeSet) {
	for _, traps := range choices {
		n := g.smallest(g.nodesWhere(func(n int32) bool { return traps[n] && !g.has(n, approximate) }))
		if n >= 0 && e.trap < 0 {
			e.trap, e.trapLoop = n, loop
		}
	}
}
