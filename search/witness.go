package search

import (
	"cmp"
	"container/heap"
	"errors"
	"math"
	"slices"

	"archlang/lang/interp"
)

// A witness is a real run, found by greedy best-first search on a machine that forgets nothing that it acts on. How far
// a state is from the goal is read off the outline. Where the way there needs a deadline that has not come yet, the
// states that are nearest are those of a loop, so the search goes round that until it has.

// errNoPath says that not even the outline has a way to a goal.
var errNoPath = errors.New("no path")

// goal is a trace to look for.
type goal struct {
	isEnd func(*end) bool
	// via, if set, is a fact that one of its edges has.
	via *fact
	// isSmallest asks for one that is as small as any path of the outline.
	isSmallest, wantsTrace bool
}

const unreachable size = math.MaxInt64

type source struct{ node, edge int32 }

func (r *outline) sourcesOfNodes() [][]source {
	sources := make([][]source, len(r.nodes))
	for n, from := range r.nodes {
		for i := from.from; i < from.to; i++ {
			sources[r.edges[i].to] = append(sources[r.edges[i].to], source{int32(n), i})
		}
	}
	return sources
}

// distances says how far each node is from a goal, before and after the edge that it is to be reached by.
type distances struct{ before, after []size }

func (r *outline) distancesTo(g goal) distances {
	length := func(edge int32) size { return r.tolls[edge].size + r.detour(r.tolls[edge], g) }
	after := slices.Repeat([]size{unreachable}, len(r.nodes))
	for _, e := range r.ends {
		if g.isEnd(e) {
			after[e.node] = 0
		}
	}
	r.spreadBack(after, length)
	if g.via == nil {
		return distances{after, after}
	}
	before, isVia := slices.Repeat([]size{unreachable}, len(r.nodes)), r.setsWithAny(*g.via)
	for n, from := range r.nodes {
		for i := from.from; i < from.to; i++ {
			if e := r.edges[i]; isVia[e.facts] && after[e.to] != unreachable {
				before[n] = min(before[n], length(i)+after[e.to])
			}
		}
	}
	r.spreadBack(before, length)
	return distances{before, after}
}

// detour returns what an edge counts for beside its size. A way that need not wait for a deadline or a bound is much
// the quicker to find. Where faults are bounded, they count for more.
func (r *outline) detour(t toll, g goal) size {
	const roundsToDeadline, mostRounds = 1 << 10, 1 << 16
	if g.isSmallest || t.cause != forced {
		return 0
	}
	rounds := size(min(cmp.Or(t.bound, roundsToDeadline), mostRounds))
	if r.mostFaults != noBound {
		return rounds * aStep
	}
	return rounds * aFault
}

// spreadBack works out each node's distance from those that have one, by Dijkstra's algorithm.
func (r *outline) spreadBack(distance []size, length func(edge int32) size) {
	var todo queue
	for n, d := range distance {
		if d != unreachable {
			todo.push(d, int32(n))
		}
	}
	for n, ok := todo.pop(); ok; n, ok = todo.pop() {
		for _, s := range r.sources[n] {
			if d := distance[n] + length(s.edge); d < distance[s.node] {
				distance[s.node] = d
				todo.push(d, s.node)
			}
		}
	}
}

// stage is a real state on the way to a goal.
type stage struct {
	*config
	place
	// The way here is that to the stage before, and then one of its moves.
	before *stage
	move   int32
	facts  factSet
	size   size
	rank
	// number counts the stages that were found before this one.
	number int
}

// rank says which stage is taken first: the one with the least whole, and of those the one with the least rest.
type rank struct{ whole, rest size }

// way returns the numbers of the moves that lead to a stage, from the last.
func (s *stage) way() (way []int32) {
	for ; s.before != nil; s = s.before {
		way = append(way, s.move)
	}
	return way
}

// place tells stages apart, well enough not to go round in circles.
type place struct {
	node     int32
	hasVia   bool
	faults   int64
	progress interp.Progress
}

// walk is one search for a witness.
type walk struct {
	*outline
	goal
	distances
	most size
	seen map[place]bool
	todo stages
}

// witness finds a real trace for a goal and notes its facts. It is nil unless it is wanted.
func (r *outline) witness(g goal) (*interp.Trace, error) {
	w := walk{outline: r, goal: g, distances: r.distancesTo(g), seen: map[place]bool{}}
	w.most = size(r.mostFaults+1)*aFault - 1
	if w.before[0] > w.most {
		return nil, errNoPath
	}
	if g.isSmallest {
		w.most = w.before[0]
	}
	r.machine.Timing = interp.Exactly
	w.todo = stages{{config: r.start(), place: place{hasVia: g.via == nil}}}
	for len(w.todo) > 0 {
		at := heap.Pop(&w.todo).(*stage)
		if e := r.endOf(at.config); e != nil && at.hasVia && g.isEnd(e) {
			return w.arrive(at)
		}
		if err := w.goOn(at); err != nil {
			return nil, err
		}
	}
	return nil, ErrUnsure
}

// goOn adds the stages that follow one, and from which the goal may still be reached.
func (w *walk) goOn(at *stage) error {
	moves := w.movesOf(at.state)
	for i := range moves {
		next, err := w.follow(at.config, &moves[i], at.size, nil)
		if err != nil {
			return err
		}
		if s := w.stageOf(next, at); s != nil {
			s.move, w.seen[s.place] = int32(i), true
			w.work += movesPerState / 4
			heap.Push(&w.todo, s)
		} else {
			w.machine.Discard()
		}
	}
	at.config = nil
	return nil
}

// stageOf returns the stage of the config that has just been reached, or nil if that is of no use.
func (w *walk) stageOf(c *config, before *stage) *stage {
	if c == nil || c.state.IsApproximate() {
		return nil
	}
	w.key = w.appendKey(w.key[:0], c)
	n, isKnown := w.index[string(w.key)]
	hasVia := before.hasVia || slices.Contains(w.facts, *w.via)
	at := place{node: n, hasVia: hasVia, progress: w.machine.Progress(c.state)}
	if w.mostFaults != noBound || w.isSmallest {
		at.faults = w.size.faults()
	}
	distance := w.before[n]
	if at.hasVia {
		distance = w.after[n]
	}
	if !isKnown || distance > w.most-w.size || w.seen[at] {
		return nil
	}
	return &stage{
		config: new(*c), place: at, before: before, facts: w.internFacts(),
		size: w.size, rank: rank{whole: distance}, number: len(w.seen),
	}
}

func (w *walk) arrive(last *stage) (*interp.Trace, error) {
	for s := last; s.before != nil; s = s.before {
		for _, f := range w.factSets[s.facts] {
			w.witnessed[f] = true
		}
	}
	if !w.wantsTrace {
		return nil, nil
	}
	moves, _, err := w.movesAlong(last.way())
	if err != nil {
		return nil, err
	}
	return w.traceOf(moves, last.state, last.size)
}

// stages implements heap.Interface. The nearest comes first, and of those the one that has got furthest towards a
// deadline or a bound.
type stages []*stage

func (s stages) Len() int      { return len(s) }
func (s stages) Swap(i, j int) { s[i], s[j] = s[j], s[i] }
func (s *stages) Push(x any)   { *s = append(*s, x.(*stage)) }

func (s stages) Less(i, j int) bool {
	a, b := s[i], s[j]
	switch {
	case a.whole != b.whole:
		return a.whole < b.whole
	case a.rest != b.rest:
		return a.rest < b.rest
	case a.progress.Spent.Most != b.progress.Spent.Most:
		return a.progress.Spent.Most > b.progress.Spent.Most
	case a.progress.Rounds != b.progress.Rounds:
		return a.progress.Rounds > b.progress.Rounds
	}
	return a.number > b.number
}

func (s *stages) Pop() any {
	last := (*s)[len(*s)-1]
	*s = (*s)[:len(*s)-1]
	return last
}
