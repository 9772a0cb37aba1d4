package search

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"archlang/engine"
	"archlang/lang/interp"
	"archlang/lang/model"
)

// aim says what a graph is built to tell.
type aim struct {
	// checks each get a monitor.
	checks []*model.Check
	// horizons says how far each clock is followed.
	horizons [3]model.Duration
	// isBounded leaves the nodes past the bound on faults unexpanded, until their turn is asked for.
	isBounded bool
	// mostAlike is how far pending calls and partners are counted in loops.
	mostAlike int
	// covers says which ways of which steps are facts. wanted, if set, has each node know whether it has taken one of
	// those.
	covers func(*model.Step, model.Way) bool
	wanted map[int]bool
	// limits holds the loops that are given up, each with its rounds.
	limits map[*model.Step]int
	// isSurvey says that the graph is only to show which loops are open.
	isSurvey bool
	// mostCounted is set for an outline, and only then: see outline.go and interp.Options.
	mostCounted func(loop *model.Step) int
	// ceilings holds the checks whose sums an outline keeps on its edges.
	ceilings []ceiling
	// pace, if set, ties one of those to a deadline.
	pace *pace
}

func (a *aim) isOutline() bool { return a.mostCounted != nil }

// graph is the part of a test's states that has been searched.
type graph struct {
	*setting
	aim
	machine *interp.Machine
	keys    *interp.Keys
	*observer
	*merger

	nodes []node
	edges []edge
	// tolls holds one for each edge, in an outline.
	tolls []toll
	index map[string]int32
	queue queue
	// ends holds the nodes in which a run has ended or is stuck, smallest first.
	ends []*end
	// beyond holds the nodes past the bound on faults that wait to be expanded.
	beyond []int32
	// cutOff is the first node that was left unexpanded because its loop seemed to grow for ever.
	cutOff *growth
	// hasDoubtfulCut says that one was too whose way has lost count of some late calls.
	hasDoubtfulCut bool
	mostRounds     int32
	faultBound     int64
	// isRunningOut is set while the branches that a terminator has cut short are run: see runOut.
	isRunningOut bool
	// pauseAt, if set, is the number of nodes at which searchUntil returns.
	pauseAt int
	// err is why the search has stopped for good.
	err error

	work, bytes int // since the work that is left was last lowered
	batches     int
	key         []byte
}

type node struct {
	// config is kept only until the node is expanded.
	config *config
	// The smallest way here comes from parent, by the move numbered via.
	parent, via int32
	size        size
	// rounds counts how often loops without a bound have come round on that way, outside any deadline.
	rounds int32
	// The node's edges are those from one index up to another.
	from, to int32
	marks    mark
}

type mark uint16

const (
	expanded mark = 1 << iota
	ended
	beyondBound
	approximate
	// brokenForGood marks a node in which one of Spec.Irreparable is broken.
	brokenForGood
	// These mark a node whose guesses do not fit as they stand: see interp.State.Unfounded and GuessesFit.
	unfounded
	misfit
	// exhausted marks a node in which a loop has used up its limit, and cut one that was left unexpanded.
	exhausted
	spent // see interp.State.IsSpent
	halted
	cut
	// canBeVoid marks a node of an outline with a move that voids the run, and voidedByTime one where that is forced.
	canBeVoid
	voidedByTime
	// miscounts marks a node in which a round can end elsewhere than the next one guessed.
	// With the right guess it gets on.
	miscounts
)

type edge struct {
	to    int32
	facts factSet
}

// config is a state, with what the monitors remember of the way there.
type config struct {
	state *interp.State
	// monitors is nil past the bound on faults, where only the way out of a loop is of interest.
	monitors  []interp.Monitor
	hasWanted bool
	// credit is the time that the way here has been granted by the deadline of aim.pace, and has not used.
	credit int64
}

// size is faults in the upper half and steps in the lower, so that a smaller trace has a smaller size.
type size int64

const (
	aStep  size = 1
	aFault size = 1 << 32
)

func (s size) faults() int64 { return int64(s / aFault) }

// end is a node in which a run has ended, or is stuck.
type end struct {
	monitors  []interp.Monitor
	hasWanted bool
	node      int32
	isStuck   bool
	ending    model.Ending
	clocks    interp.Clocks
}

// growth is a loop that came round so often without coming back to a state.
type growth struct {
	loop *model.Step
	size size
}

func newGraph(s *setting, a aim) *graph {
	g := &graph{setting: s, aim: a, index: map[string]int32{}, faultBound: math.MaxInt64}
	g.observer = newObserver(s.spec, &g.aim)
	options := interp.Options{Terse: true, MostAlike: a.mostAlike, Observer: g.observer, Widest: g.widest}
	options.Rounds, options.SkipsRepeatedUndo = g.roundsOf, a.isSurvey
	if a.isOutline() {
		options.Forgets, options.MostCounted = longDeadlines(s.spec.Process), a.mostCounted
	}
	g.machine = interp.NewMachine(s.spec, options)
	if a.isOutline() {
		g.machine.Timing = interp.AnyTime
	}
	g.keys = g.machine.Keys(interp.Reductions{
		Horizons: a.horizons, Waits: a.pace != nil, Symmetry: !s.NoSymmetry, Unread: !s.KeepsUnread,
	})
	if bound, isBounded := s.spec.FaultBound(); isBounded && a.isBounded {
		g.faultBound = bound
	}
	g.merger = newMerger(g)
	g.mostRounds = mostRounds(s.spec)
	g.reach(g.start(), -1, 0, 0, 0)
	return g
}

// roundsOf returns how many rounds of a loop the machine runs at most.
func (g *graph) roundsOf(loop *model.Step) int {
	limit, isLimited := g.limits[loop]
	switch {
	case isLimited:
		return limit
	case g.isOutline() && (loop.Kind == model.Retry || loop.Max > g.mostCounted(loop)): // its bound strikes by itself
	case loop.Max > 0 || g.isRunningOut:
		return g.spec.Rounds(loop, g.Unroll)
	}
	return interp.Endless
}

func (g *graph) start() *config {
	if g.faultBound < 0 {
		return &config{state: g.machine.Start()}
	}
	return &config{state: g.machine.Start(), monitors: g.startMonitors()}
}

// mostRounds returns how often loops may come round, each time in a new state, before they are taken to
// grow for ever. That only ever makes a test OPEN, and sooner than the limit on states would.
func mostRounds(spec *model.Spec) int32 {
	const least = 64
	return int32(min(least+2*largestNumber(spec), math.MaxInt32))
}

// searchUntil expands nodes until an end passes a test, and returns that. It
// returns nil if none is left to expand, or if it is time to pause.
func (g *graph) searchUntil(test func(*end) bool) (*end, error) {
	for seen := 0; ; {
		for ; seen < len(g.ends); seen++ {
			if test != nil && test(g.ends[seen]) {
				return g.ends[seen], nil
			}
		}
		if g.err != nil {
			return nil, g.err
		}
		if g.pauseAt > 0 && len(g.nodes) >= g.pauseAt {
			return nil, nil
		}
		next, ok := g.queue.pop()
		if !ok {
			return nil, nil
		}
		if g.nodes[next].marks&expanded == 0 {
			g.err = g.expand(next)
		}
	}
}

// finish expands every node within the bound on faults.
func (g *graph) finish() error {
	_, err := g.searchUntil(nil)
	return err
}

// goBeyondBound has the nodes past the bound on faults expanded too.
func (g *graph) goBeyondBound() error {
	for _, n := range g.beyond {
		g.queue.push(g.nodes[n].size, n)
	}
	g.beyond, g.isBounded = nil, false
	return g.finish()
}

func (g *graph) expand(n int32) error {
	from := g.nodes[n]
	c := from.config
	if !g.admit(n) {
		return nil
	}
	firstEdge := int32(len(g.edges))
	moves := g.movesOf(c.state)
	for via := range moves {
		next, err := g.follow(c, &moves[via], from.size, nil)
		if errors.Is(err, interp.ErrTooLarge) {
			const hint = "count in small numbers: a variable is no place for an amount"
			err = &engine.LimitError{Reason: err.Error(), Hint: hint}
		}
		if errors.Is(err, interp.ErrTooLong) {
			err = &engine.LimitError{Reason: err.Error()}
		}
		if err != nil {
			return err
		}
		if g.isOutline() {
			g.noteToll(n, &moves[via], next)
		}
		if next == nil && g.next.state.IsMiscounted() {
			g.nodes[n].marks |= miscounts
		}
		if next == nil {
			g.machine.Discard()
			continue
		}
		facts := g.internFacts()
		to := g.reach(next, n, int32(via), g.size, from.rounds+g.rounds)
		g.edges = append(g.edges, edge{to, facts})
	}
	done := &g.nodes[n]
	done.config, done.from, done.to = nil, firstEdge, int32(len(g.edges))
	done.marks |= expanded
	return g.spend()
}

// admit notes what is to be known of a node whose turn has come, and reports whether it is to be expanded.
func (g *graph) admit(n int32) bool {
	at := &g.nodes[n]
	c := at.config
	if at.marks&cut != 0 {
		return false
	}
	if g.hasForkStoppers && c.state.Unfounded() != nil {
		at.marks |= unfounded
	}
	if g.spec.Sequences() > 0 && !g.machine.GuessesFit(c.state) {
		at.marks |= misfit
	}
	if g.limits != nil && c.state.IsExhausted() {
		at.marks |= exhausted
	}
	if c.state.IsHalted() {
		at.marks |= halted
	}
	if c.state.IsSpent() {
		at.marks |= spent
	}
	if g.isBrokenForGood(c.monitors) {
		at.marks |= brokenForGood
	}
	if c.state.HasEnded() {
		at.marks |= ended
	}
	if e := g.endOf(c); e != nil {
		e.node, g.ends = n, append(g.ends, e)
	}
	if at.rounds <= g.mostRounds || at.marks&ended != 0 {
		return true
	}
	at.marks, at.config = at.marks|cut, nil
	g.hasDoubtfulCut = g.hasDoubtfulCut || at.marks&(approximate|beyondBound) == approximate
	if g.cutOff == nil && at.marks&(approximate|beyondBound) == 0 {
		g.cutOff = &growth{g.lastLoop(n), at.size}
	}
	return false
}

// endOf returns nil unless a config is within the bound on faults, and its run has ended or is stuck.
func (g *graph) endOf(c *config) *end {
	isStuck := g.hasWaits && g.machine.IsStuck(c.state)
	if c.monitors == nil || !isStuck && !c.state.HasEnded() {
		return nil
	}
	e := &end{monitors: c.monitors, hasWanted: c.hasWanted, isStuck: isStuck}
	e.ending, e.clocks = c.state.Outcome()
	return e
}

// lastLoop returns the loop that came round last on the way to a node.
func (g *graph) lastLoop(n int32) *model.Step {
	for ; ; n = g.nodes[n].parent {
		for _, e := range g.edgesOf(g.nodes[n].parent) {
			if loops := g.loopsIn(e.facts, cameRound); e.to == n && len(loops) > 0 {
				return loops[0]
			}
		}
	}
}

func (g *graph) edgesOf(n int32) []edge { return g.edges[g.nodes[n].from:g.nodes[n].to] }

// reach returns the node of a config, and keeps the way there if it is the smallest so far.
func (g *graph) reach(c *config, parent, via int32, size size, rounds int32) int32 {
	g.key = g.appendKey(g.key[:0], c)
	n, isKnown := g.index[string(g.key)]
	if isKnown && (size >= g.nodes[n].size || g.nodes[n].marks&(expanded|cut) != 0) {
		g.machine.Discard()
		return n
	}
	reached := node{config: new(*c), parent: parent, via: via, size: size, rounds: rounds}
	if c.state.IsApproximate() {
		reached.marks |= approximate
	}
	if c.monitors == nil {
		reached.marks |= beyondBound
	}
	if isKnown {
		g.nodes[n] = reached
	} else {
		n = int32(len(g.nodes))
		g.nodes, g.index[string(g.key)] = append(g.nodes, reached), n
		g.work, g.bytes = g.work+movesPerState, g.bytes+len(g.key)
		if g.Count != nil {
			*g.Count++
		}
	}
	if c.monitors == nil && g.isBounded {
		g.beyond = append(g.beyond, n)
	} else {
		g.queue.push(size, n)
	}
	return n
}

func (g *graph) appendKey(key []byte, c *config) []byte {
	key = append(key, bit(c.monitors == nil)+2*bit(c.hasWanted)+4*bit(c.state.IsExhausted()))
	for i, m := range c.monitors {
		if !g.isSummed[i] {
			key = m.AppendKey(key)
		}
	}
	return g.keys.Append(key, c.state)
}

func bit(isSet bool) byte {
	if isSet {
		return 1
	}
	return 0
}

// spend takes the work that has been done from what is left, now and then.
func (g *graph) spend() error {
	const batch, batchesPerLook = 64 * movesPerState, 32
	if g.work < batch {
		return nil
	}
	g.left -= g.work/movesPerState + g.bytes/bytesPerState
	g.work, g.bytes = 0, g.bytes%bytesPerState
	if g.left < 0 {
		return g.errTooMany()
	}
	if g.batches++; g.batches%batchesPerLook == 0 {
		return cmp.Or(g.ctx.Err(), CheckMemory())
	}
	return g.ctx.Err()
}

// queue gives out nodes by their sizes, and those of one size in the order in which they came.
type queue struct {
	sizes   []size // in descending order
	buckets map[size]*[]int32
}

func (q *queue) push(s size, n int32) {
	bucket := q.buckets[s]
	if bucket == nil {
		if q.buckets == nil {
			q.buckets = map[size]*[]int32{}
		}
		bucket = new([]int32)
		at, _ := slices.BinarySearchFunc(q.sizes, s, func(a, b size) int { return int(b - a) })
		q.sizes, q.buckets[s] = slices.Insert(q.sizes, at, s), bucket
	}
	*bucket = append(*bucket, n)
}

func (q *queue) pop() (n int32, ok bool) {
	for last := len(q.sizes) - 1; last >= 0; last-- {
		if bucket := q.buckets[q.sizes[last]]; len(*bucket) > 0 {
			n, *bucket = (*bucket)[0], (*bucket)[1:]
			return n, true
		}
		delete(q.buckets, q.sizes[last])
		q.sizes = q.sizes[:last]
	}
	return 0, false
}
