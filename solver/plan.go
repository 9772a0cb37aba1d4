package solver

import (
	"encoding/binary"
	"errors"
	"slices"
)

// A SAT solver cannot count: to see that a sum stays under a bound, it tries the subsets
// of its summands. But the terms of a process have the shape of the process, a tree whose
// parts have variables of their own, and the best that a sum can be follows from the best
// that each part can be. The planner finds that tree in the terms.
//
// It keeps a frontier of demands (frontier.go), and replaces the one with the most variables by
// each way to meet it, and then every other that crosses the same partition. That walks all the terms
// down the tree in step: how a block ends, its time, its faults, and the same for its rollback.
// The demands then fall into groups with no variable in common, and each group is planned alone.
// Only a few distinct groups arise for one block, such as "it ends normally and is rolled back",
// and each is planned once. The result is a circuit of choices and sums (circuit.go) that grows
// as the process does: an AND/OR graph, or DNNF (Darwiche, "Decomposable negation normal form", 2001).
// Its best outcomes are read off by Lagrangian relaxation (lagrange.go) and Pareto fronts (pareto.go).
//
// Every step is an equivalence, so the circuit is exact whatever the terms are. Only its
// size depends on their shape, and past a limit the planner leaves the goal to a back end.

// errTangled says that the terms do not fall apart well enough for a circuit.
var errTangled = errors.New("the terms are too tangled for counting")

// planner builds the circuits of a session's goals, which share what they have in common.
type planner struct {
	*Builder
	circuit
	// planned holds the gate of each group by its items, and originals by their shapes.
	planned   map[string]gateID
	originals map[string]original
	// allowance is the work that is left, counted in items.
	allowance int

	// leftOut holds the caps that this goal does without, and keptCaps those that some goal has needed.
	leftOut  []leftOutCap
	keptCaps map[ID]bool
	// isExact is set in the last attempt at a goal, which has the real terms and all their caps.
	isExact bool

	values map[ID][]int64
	// Scratch space.
	stack     []item
	key       []byte
	connected variableSet
}

func (b *Builder) newPlanner() *planner {
	return &planner{
		Builder: b, circuit: newCircuit(),
		planned: map[string]gateID{}, originals: map[string]original{},
		values: map[ID][]int64{}, keptCaps: map[ID]bool{},
	}
}

// begin readies the planner for a goal. Work on the last may have been abandoned.
func (p *planner) begin(allowance int) {
	p.allowance, p.stack, p.leftOut = allowance, p.stack[:0], nil
	p.connected = make(variableSet, len(p.variables)/64+1)
}

func (p *planner) spend(work int) {
	const perTick = 8 // which take about as long as building a term
	if work > p.allowance%perTick {
		p.Tick()
	}
	p.allowance -= work
	if p.allowance < 0 {
		Abandon(errTangled)
	}
}

// plan returns the gate of a frontier, whose memory it takes over.
func (p *planner) plan(f frontier) gateID {
	if f.impossible {
		return never
	}
	var buffer [4]gateID
	parts := buffer[:0]
	for rest := f.items; len(rest) > 0; {
		start, span := p.gatherGroup(rest)
		part := p.planGroup(rest[start:], span)
		if part == never {
			return never
		}
		parts, rest = append(parts, part), rest[:start]
	}
	return p.sumOf(parts, f.gained)
}

// gatherGroup moves the items that are linked to the widest by shared variables to the
// end. It returns where they start, and how many variables they have.
func (p *planner) gatherGroup(items []item) (start, span int) {
	start = len(items) - 1
	span = p.connected.add(p.variablesOf(items[start]))
	for before := 0; span > before && start > 0; {
		before = span
		p.spend(start)
		for i := start - 1; i >= 0; i-- {
			it := items[i]
			if variables := p.variablesOf(it); p.connected.meets(variables) {
				span += p.connected.add(variables)
				start--
				copy(items[i:], items[i+1:start+1])
				items[start] = it
			}
		}
	}
	for _, it := range items[start:] {
		p.connected.remove(p.variablesOf(it))
	}
	slices.Sort(items[start:])
	return start, span
}

func (p *planner) planGroup(items []item, span int) gateID {
	if len(items) == 1 && p.nodes[items[0].node()].Op == OpVar {
		return p.leaf(items[0].literal())
	}
	p.key = p.key[:0]
	for _, it := range items {
		p.key = binary.LittleEndian.AppendUint32(p.key, uint32(it))
	}
	if gate, ok := p.planned[string(p.key)]; ok {
		return gate
	}
	key := string(p.key)
	gate := p.planOrCopy(items, span)
	p.planned[key] = gate
	return gate
}

// takeApart plans a group of so many variables, at the partition of its first item.
func (p *planner) takeApart(items []item, span int) gateID {
	top, next := len(p.stack), p.firstToExpand(items, span)
	defer func() { p.stack = p.stack[:top] }()
	f := frontier{planner: p, items: items}.clone()
	for i, it := range slices.Backward(items) {
		if (i == next || span <= 4*it.width()) && p.needsFront(it) {
			return p.planByFront(f, i)
		}
	}
	return p.expand(f, next, p.partitionOf(items[next].node()))
}

// firstToExpand returns the index of the widest item of a group. But if the group is a row of
// several blocks that state links, the ways of all would multiply. It is then taken from one end.
func (p *planner) firstToExpand(items []item, span int) int {
	next := len(items) - 1
	if span < 2*items[next].width() {
		return next
	}
	for i, it := range slices.Backward(items) {
		if p.variablesOf(it).first() < p.variablesOf(items[next]).first() {
			next = i
		}
	}
	return next
}

// expand replaces an item by each way to meet it. While there is just one, it goes on to those that cross a partition.
func (p *planner) expand(f frontier, next int, s partition) gateID {
	var buffer [2]way
	for ; next >= 0 && !f.impossible && !p.needsFront(f.items[next]); next = f.crossing(s) {
		p.spend(len(f.items))
		it := f.items[next]
		f.items = slices.Delete(f.items, next, next+1)
		ways := f.ways(it, buffer[:0])
		if len(ways) == 1 {
			f.follow(it, ways[0])
			continue
		}
		gate, top := never, len(p.stack)
		for _, w := range ways {
			each := f.clone()
			each.follow(it, w)
			gate = p.either(gate, p.plan(each))
			p.stack = p.stack[:top]
			if gate != never && it.isBoolean() && !slices.ContainsFunc(f.items, item.isSummand) {
				break // with nothing to gain, any outcome is the best
			}
		}
		return gate
	}
	return p.plan(f)
}
