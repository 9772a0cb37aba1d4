package solver

import (
	"cmp"
	"math"
	"slices"
)

// Where several axes pull against each other, no one score finds the best outcome. Each
// gate then gets a Pareto front, as in Nemhauser and Ullmann's method for knapsacks: its outcomes,
// without those that another is as good as on every axis. Those that cannot be part of a whole
// that reaches the goal are left out too, and a well-chosen bound (bound.go) leaves very few.

// mostEntries bounds the memory of the fronts of one search.
const mostEntries = 4_000_000

// entry is an outcome of a gate, made of those of its inputs at two indexes. For a choice,
// the index of the other input is -1.
type entry struct {
	value    vector
	score    int64
	inA, inB int32
}

// pareto holds the front of each gate of a view.
type pareto struct {
	planner *planner
	view
	axes int
	// Fronts are in descending order of the score of the first bound.
	bounds []bound
	fronts [][]entry
	// ofAxes holds the bound of each axis alone, and ceilings those of each but the objective.
	ofAxes   []bound
	ceilings [][]int64
	// room is the most entries that a front may have, and isWhole is set unless one had more.
	room    int
	isWhole bool

	// These are for the gate whose front is being made.
	gate           gateID
	floor, ceiling vector
	found          []entry
	kept           kdTree
	// An entry is a rival of those that differ from it only on the finest axis.
	finest int
	rivals map[vector]int32
}

// frontsFor returns the fronts of the outcomes that reach a goal. The first weights should
// be those by which it is hardest to reach.
func (s *search) frontsFor(goal vector, objective, room int, weights ...vector) *pareto {
	t := &pareto{planner: s.planner, view: s.view, axes: s.axes, room: room, isWhole: true}
	weights = slices.Compact(weights)
	t.ceilings = make([][]int64, s.axes)
	for axis := range s.axes {
		if axis != objective {
			t.ceilings[axis] = s.ceilings(axis, goal[axis])
		}
	}
	s.fill(t, goal, weights...)
	return t
}

// fill works out the front of each gate.
func (s *search) fill(t *pareto, goal vector, weights ...vector) {
	t.finest = slices.Index(s.magnitude[:], slices.Max(s.magnitude[:]))
	t.fronts = make([][]entry, len(s.gates))
	mixed := len(weights)
	for axis := range s.axes {
		weights = append(weights, unit(axis))
	}
	bounds := s.bounds(goal, weights)
	t.bounds, t.ofAxes = bounds[:mixed], bounds[mixed:]
	entries := 0
	for i := range s.gates {
		t.fronts[i] = t.frontOf(gateID(i))
		entries += len(t.fronts[i])
		if entries > mostEntries {
			Abandon(errTangled)
		}
	}
}

func (t *pareto) frontOf(id gateID) []entry {
	if t.bounds[0].floors[id] == unreachable {
		return nil
	}
	t.begin(id)
	switch g := &t.gates[id]; g.kind {
	case pointGate:
		t.offer(&entry{value: g.gain})
	case choiceGate:
		for i, x := range t.fronts[g.a] {
			t.offer(&entry{value: x.value, inA: int32(i), inB: -1})
		}
		for i, y := range t.fronts[g.b] {
			t.offer(&entry{value: y.value, inA: -1, inB: int32(i)})
		}
	case sumGate:
		t.offerSums(g)
	default:
		panic(g.kind)
	}
	return t.thinned(t.undominated())
}

func (t *pareto) begin(id gateID) {
	t.gate, t.found, t.rivals = id, t.found[:0], nil
	for axis := range t.axes {
		t.floor[axis], t.ceiling[axis] = t.ofAxes[axis].floors[id], math.MaxInt64
		if t.ceilings[axis] != nil {
			t.ceiling[axis] = t.ceilings[axis][id]
		}
	}
}

func (t *pareto) offerSums(g *gate) {
	first := &t.bounds[0]
	xs, ys := t.fronts[g.a], t.fronts[g.b]
	if min(len(xs), len(ys)) > 2 {
		t.rivals = map[vector]int32{}
	}
	floor := first.floors[t.gate] - g.gain.dot(&first.weights)
	var sum entry
	for i := range xs {
		partial := xs[i].value.plus(g.gain)
		for j := 0; j < len(ys) && xs[i].score+ys[j].score >= floor; j++ {
			for axis := range t.axes {
				sum.value[axis] = partial[axis] + ys[j].value[axis]
			}
			sum.inA, sum.inB = int32(i), int32(j)
			t.offer(&sum)
		}
	}
}

// offer keeps an entry unless it is under a floor, or a rival is as good.
func (t *pareto) offer(e *entry) {
	t.planner.spend(1)
	for axis := range t.axes {
		if e.value[axis] < t.floor[axis] {
			return
		}
		e.value[axis] = min(e.value[axis], t.ceiling[axis])
	}
	for i := range t.bounds {
		if s := &t.bounds[i]; e.value.dot(&s.weights) < s.floors[t.gate] {
			return
		}
	}
	e.score = e.value.dot(&t.bounds[0].weights)
	if t.rivals == nil || !t.meetsRival(e) {
		t.found = append(t.found, *e)
	}
}

// meetsRival reports whether an entry has a rival, and then keeps the better of the two in its place.
func (t *pareto) meetsRival(e *entry) bool {
	others := e.value
	others[t.finest] = 0
	i, ok := t.rivals[others]
	switch {
	case !ok:
		t.rivals[others] = int32(len(t.found))
	case e.value[t.finest] > t.found[i].value[t.finest]:
		t.found[i] = *e
	}
	return ok
}

// undominated sorts the entries that were found, and drops each that an earlier one is as good as.
func (t *pareto) undominated() []entry {
	slices.SortFunc(t.found, func(x, y entry) int {
		if x.score != y.score {
			return cmp.Compare(y.score, x.score)
		}
		return slices.Compare(y.value[:], x.value[:])
	})
	t.kept = kdTree{best: unlimited, vectors: t.kept.vectors[:0]}
	return slices.DeleteFunc(t.found, func(e entry) bool {
		t.planner.spend(4)
		return !t.kept.addUndominated(&e.value)
	})
}

// thinned returns a copy of a front that fits the room: its first entries, and an even spread of the rest.
func (t *pareto) thinned(front []entry) []entry {
	if len(front) <= t.room {
		return slices.Clone(front)
	}
	t.isWhole = false
	first := t.room / 4
	result := append(make([]entry, 0, t.room), front[:first]...)
	for i := range t.room - first {
		result = append(result, front[first+i*(len(front)-1-first)/(t.room-first-1)])
	}
	return result
}

// bestOn returns the outcome of the whole that is best on an axis, if there is any.
func (t *pareto) bestOn(axis int) (outcome, bool) {
	front := t.fronts[t.root()]
	if len(front) == 0 {
		return outcome{}, false
	}
	best := slices.MaxFunc(front, func(x, y entry) int { return cmp.Compare(x.value[axis], y.value[axis]) })
	return outcome{best.value, t.parts(t.root(), best, nil)}, true
}

func (t *pareto) parts(id gateID, e entry, list []part) []part {
	g, start := &t.gates[id], len(list)
	if g.kind == pointGate {
		return append(list, part{point: g.a})
	}
	if e.inA >= 0 {
		list = t.parts(g.a, t.fronts[g.a][e.inA], list)
	}
	if e.inB >= 0 {
		list = t.parts(g.b, t.fronts[g.b][e.inB], list)
	}
	return g.renamed(list, start)
}
