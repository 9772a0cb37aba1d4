package search

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"archlang/lang/interp"
)

// The most that a sum can reach is no more than the longest path of an outline to the end of a trace. The edges that
// have no fault are one layer, which is gone through once for each number of faults, a strongly connected component
// at a time. If a cycle adds to the sum there is no longest path, unless a deadline paces it (pace.go).

const (
	noPath   = math.MinInt64
	infinite = int64(interp.Unbounded)
)

// cellsPerState is how many arcs are gone along, or lengths are kept, for the work of one state.
const cellsPerState = 200

// arc is an edge on the way to the end of a trace.
type arc struct {
	from, to             int32
	faults, adds, credit int64
	// isOnCycle says that a cycle of its layer holds it.
	isOnCycle bool
}

// longestPaths says how much a sum can still grow from each node, as a rate weighs it.
type longestPaths struct {
	rate
	// groups holds the arcs from each component, after those of the components that they lead to.
	groups [][]arc
	isEnd  nodeSet
	// layers holds, for each number of faults that may still come, the longest path from each node.
	layers [][]int64
	// isFinal says that more faults allow no longer paths. reach is the most faults of one arc.
	isFinal bool
	reach   int64
	work    int
}

func (r *outline) newLongestPaths(c *ceiling, countsFaults bool) *longestPaths {
	p := &longestPaths{rate: unpaced, isEnd: make(nodeSet, len(r.nodes))}
	for _, e := range r.ends {
		p.isEnd[e.node] = r.isGiven(e, nil)
	}
	var betweenLayers []fact
	if countsFaults {
		betweenLayers = []fact{{kind: faulted}}
	}
	component, leading := r.components(r.setsWithAny(betweenLayers...)), r.reaching(slices.Clone(p.isEnd), 0)
	p.groups = make([][]arc, slices.Max(component)+1)
	var onCycles []arc
	for n, from := range slices.Backward(r.nodes) {
		for i := from.from; i < from.to; i++ {
			a := arc{from: int32(n), to: r.edges[i].to, adds: c.adds[i], credit: r.tolls[i].credit}
			a.faults = r.tolls[i].size.faults() * int64(bit(countsFaults))
			a.isOnCycle = a.faults == 0 && component[a.from] == component[a.to]
			if !leading[a.to] {
				continue
			}
			p.groups[component[n]], p.reach = append(p.groups[component[n]], a), max(p.reach, a.faults)
			if a.isOnCycle {
				onCycles = append(onCycles, a)
			}
		}
	}
	if r.pace != nil && r.pace.check == c.Check {
		p.rate = r.pace.fastest(onCycles, len(r.nodes))
	}
	p.addLayer()
	return p
}

func (p *longestPaths) addLayer() {
	layer, faults := make([]int64, len(p.isEnd)), int64(len(p.layers))
	for n, isEnd := range p.isEnd {
		layer[n] = noPath * int64(bit(!isEnd))
	}
	p.layers, p.work = append(p.layers, layer), p.work+len(layer)
	for _, arcs := range p.groups {
		for p.lengthen(arcs, faults) && slices.ContainsFunc(arcs, func(a arc) bool { return a.isOnCycle }) {
			p.work += len(arcs)
		}
		p.work += len(arcs)
	}
	p.isFinal = faults >= p.reach && slices.Equal(layer, p.layers[faults-p.reach])
}

// lengthen goes once along some arcs in a layer, and reports whether that found a longer path.
func (p *longestPaths) lengthen(arcs []arc, faults int64) (hasGrown bool) {
	layer := p.layers[faults]
	for i := range arcs {
		a := &arcs[i]
		if a.faults > faults || p.layers[faults-a.faults][a.to] == noPath {
			continue
		}
		length := p.layers[faults-a.faults][a.to]
		if length < infinite {
			length = min(length+p.weigh(a.adds, a.credit), infinite)
		}
		if a.isOnCycle && a.adds > 0 && p.rate == unpaced {
			length = infinite
		}
		if length > layer[a.from] {
			layer[a.from], hasGrown = length, true
		}
	}
	return hasGrown
}

// extend works out the layers up to so many faults.
func (r *outline) extend(p *longestPaths, faults int64) error {
	for !p.isFinal && int64(len(p.layers)) <= faults {
		r.left, p.work = r.left-p.work/cellsPerState, p.work%cellsPerState
		if r.left < 0 {
			return cmp.Or(r.ctx.Err(), ErrUnsure)
		}
		p.addLayer()
	}
	return nil
}

// from returns the longest path from a node with up to so many faults, for which there must be a layer.
func (p *longestPaths) from(n int32, faults int64) int64 {
	return p.layers[min(faults, int64(len(p.layers)-1))][n]
}

// canAdd reports whether such a path may add so much, to a way that has some credit left.
func (p *longestPaths) canAdd(n int32, faults, sum, credit int64) bool {
	return p.from(n, faults) >= p.weigh(sum, -credit)
}

// faultsFor returns a number of faults that such a path needs.
func (p *longestPaths) faultsFor(n int32, sum, credit int64) int64 {
	faults := sort.Search(len(p.layers), func(faults int) bool { return p.canAdd(n, int64(faults), sum, credit) })
	if faults == len(p.layers) && p.isFinal {
		return noBound + 1
	}
	return int64(faults)
}
