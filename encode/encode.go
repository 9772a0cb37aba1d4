// Package encode turns a process and a test into formulas, and a model of a
// formula back into a run.
//
// The process is unrolled into a tree of blocks. Each block is described from
// the inside out: by how it ends given that it starts, in terms of its own choice
// variables alone. Whether a block is reached is worked out only where a query
// needs it, and counts, clocks and order are folded up the tree once for each way
// of ending (fold.go). That keeps terms local and their intervals tight, so most
// comparisons are settled before a solver sees them.
//
// Every assignment of the variables is a run, so there are no side constraints. A
// run that uses up the rounds of an unbounded loop has an ending of its own, stuck.
// Interleavings are never unrolled: the tree is the partial order.
package encode

import (
	"fmt"

	"archlang/lang/model"
	"archlang/solver"
)

type (
	// Bool is a Boolean term.
	Bool = solver.Bool
	// Int is an integer term.
	Int = solver.Int
)

// MaxBlocks is the most blocks of one unrolled process. docs/limits.md states it.
const MaxBlocks = 1_000_000

// Encoding holds all the runs of a process that a test's pins allow.
type Encoding struct {
	*solver.Builder
	spec   *model.Spec
	unroll int

	root   *block
	blocks int
	spare  []block
	// leaves holds the events and timers, and leavesAt those of each step.
	leaves   []*block
	leavesAt [][]*block
	marks    []mark
	meetings []meeting
	stuck    []*block

	faultVars, choiceVars pool
	counters              counters
	same                  map[sameKey][]Bool
	causes                causes
	forks                 int // how many forks lie around the block being built

	cuts   map[*block]*cut
	hasCut bool
	stamp  int32

	chainChoices          []linkChoice
	faultCount, stepCount *Int
}

// New encodes the runs of a spec. Call it inside solver.Guard.
func New(b *solver.Builder, spec *model.Spec, unroll int) *Encoding {
	e := &Encoding{Builder: b, spec: spec, unroll: unroll, leavesAt: make([][]*block, len(spec.Process.Steps))}
	e.counters = counters{make([]Int, spec.Sequences()), make([]Int, spec.Sequences())}
	e.causes.number("")
	e.root = e.steps(spec.Process.Body)
	return e
}

func (e *Encoding) newBlock(kind blockKind) *block {
	if e.Tick(); len(e.spare) == 0 {
		if e.blocks >= MaxBlocks {
			solver.Abandon(&solver.LimitError{Reason: fmt.Sprintf("with its loops and retries unrolled, the process is larger than the limit of %d blocks", MaxBlocks)})
		}
		e.spare = make([]block, min(max(e.blocks, 32), 4096))
	}
	b := &e.spare[0]
	e.spare, e.blocks = e.spare[1:], e.blocks+1
	b.kind, b.reach = kind, unknown
	return b
}

// pool hands out variables. The arms of a choice draw the same ones, since only
// one arm runs: where both fail alike, the choice then folds away.
type pool struct {
	vars []Bool
	next int
}

func (p *pool) take(b *solver.Builder) Bool {
	if p.next == len(p.vars) {
		p.vars = append(p.vars, b.Var())
	}
	p.next++
	return p.vars[p.next-1]
}

func (e *Encoding) choiceVar() Bool { return e.choiceVars.take(e.Builder) }

// oneOf returns n terms of which exactly one holds, whatever their variables are.
func (e *Encoding) oneOf(n int, newVar func() Bool) []Bool {
	terms := make([]Bool, n)
	var levels []Bool
	var split func(part []Bool, path Bool, depth int)
	split = func(part []Bool, path Bool, depth int) {
		if len(part) == 1 {
			part[0] = path
			return
		}
		if depth == len(levels) {
			levels = append(levels, newVar())
		}
		split(part[:len(part)/2], e.And(path, levels[depth].Not()), depth+1)
		split(part[len(part)/2:], e.And(path, levels[depth]), depth+1)
	}
	split(terms, solver.True, 0)
	return terms
}

// causes numbers the causes, so that the cause of an ending can be a term.
type causes struct {
	names   []string
	numbers map[string]int64
}

func (c *causes) number(name string) int64 {
	if name == "" && len(c.names) > 0 {
		return 0
	}
	n, ok := c.numbers[name]
	if !ok {
		if c.numbers == nil {
			c.numbers = map[string]int64{}
		}
		n = int64(len(c.names))
		c.numbers[name], c.names = n, append(c.names, name)
	}
	return n
}

// term packs a cause with whether it is that of a failure, which an `all`
// terminator's ending does not otherwise show.
func (c *causes) term(name string, failure bool) Int {
	if failure {
		return solver.Const(2 * c.number(name))
	}
	return solver.Const(2*c.number(name) + 1)
}

func (c *causes) unpack(value int64) (name string, failure bool) {
	return c.names[value/2], value%2 == 0
}

// causeIs returns a function that says where a cause term is one that accept takes.
func (e *Encoding) causeIs(accept func(string) bool) func(Int) Bool {
	return e.Test(func(value int64) bool {
		name, _ := e.causes.unpack(value)
		return accept(name)
	})
}
