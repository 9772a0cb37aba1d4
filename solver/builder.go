// Package solver builds Boolean and bounded-integer terms and decides them. It
// knows nothing of processes.
//
// Every term goes through one constructor layer that folds constants, shares
// equal subterms and tracks an interval for each integer. The only inputs are
// Boolean variables: an integer is a sum, maximum or choice of constants.
package solver

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/bits"
)

// Op is the operator of a node.
type Op uint8

// The operators. In the comments, A, B, C and K are the fields of Node.
const (
	OpConst  Op = iota // false, and the integer 0
	OpVar              // a free Boolean, the K-th
	OpAnd              // A and B
	OpIf               // if C then A else B
	OpAtMost           // the integer A is at most K; C is True if Limit made it
	OpAdd              // the integer A + B
	OpChoose           // the integer: if C then A else B + K
	OpMax              // the integer max(A, B + K)
	OpMin              // the integer min(A, B + K)
)

// IsInt reports whether nodes with the operator are integers.
func (o Op) IsInt() bool { return o >= OpAdd }

// Node is one operator and its operands. A Boolean operand is a Bool, and an
// integer operand is the ID of a node. Operands are older than their node.
type Node struct {
	K       int64
	A, B, C int32
	Op      Op
}

func (n Node) isLimit() bool { return n.Op == OpAtMost && Bool(n.C) == True }

// ID names a node.
type ID = int32

// facts is what is known of a node's value without solving.
type facts struct {
	// An integer lies in lo, lo+stride, … hi. The stride of a constant is 0.
	lo, hi, stride int64
	traits         traits
	// comparesSum is set if AtMost gave the node for a sum.
	comparesSum bool
	// hasStandIn keeps a term whole while others are built of it, so that all of it can be replaced.
	hasStandIn bool
	// family is the index of the family of the term, and of its negation, or 0.
	family [2]int32
}

// traits say what a node depends on.
type traits uint8

const (
	arithmetic traits = 1 << iota // a comparison
	limited                       // a comparison made by Limit
	loose                         // a node that may have a stand-in, or a stand-in
	extremal                      // a minimum or a maximum
	hasDigits                     // a variable made by Digit
)

func (b *Builder) has(id ID, trait traits) bool { return b.facts[id].traits&trait != 0 }

// MaxNodes is the most nodes that one builder holds. docs/limits.md states it.
const MaxNodes = 4_000_000

// Builder owns terms. It is not safe for concurrent use.
type Builder struct {
	ctx       context.Context
	nodes     []Node
	facts     []facts
	unique    uniqueTable
	atMost    map[threshold]Bool
	variables []ID // by their numbers
	// work counts ticks. The limits are looked at once it gets to nextLook, and lastTick is one of them.
	work, nextLook, lastTick int
	maxNodes                 int
	// whenHard is called once, as the work passes hardFrom.
	whenHard func() error
	hardFrom int
	isPlain  bool
	memo     scratch

	// What the planner is told of the terms.
	families            [][]Bool
	standIns, standsFor map[ID]Bool
	lemmas              []lemma
	// What it works out.
	extents    []extent
	partitions []partition
	shapes     shapes
}

// NewBuilder returns a builder that gives up when ctx ends. Use it inside Guard.
func NewBuilder(ctx context.Context) *Builder {
	return &Builder{
		ctx: ctx, nextLook: ticksBetweenLooks, lastTick: math.MaxInt,
		maxNodes: MaxNodes, nodes: make([]Node, 1), facts: make([]facts, 1),
		atMost:   map[threshold]Bool{},
		standIns: map[ID]Bool{}, standsFor: map[ID]Bool{},
	}
}

// LimitError says that a formula grew past a limit.
type LimitError struct{ Reason string }

func (e *LimitError) Error() string { return e.Reason }

// abandoned carries an error out of term construction, which is too deeply
// recursive to return one from every call.
type abandoned struct{ err error }

// Abandon stops the enclosing Guard with an error.
func Abandon(err error) { panic(abandoned{err}) }

// Guard runs work that builds terms. It returns the work's error, a *LimitError,
// or the error of the builder's context.
func Guard(work func() error) (err error) {
	defer func() {
		switch thrown := recover().(type) {
		case nil:
		case abandoned:
			err = thrown.err
		default:
			panic(thrown)
		}
	}()
	return work()
}

// CheckMemory returns an error if the program is about to run out of memory. A
// program that can tell sets it before it builds any term.
var CheckMemory = func() error { return nil }

// ErrSpent says that work has counted all the ticks that it was given.
var ErrSpent = &LimitError{"the work took more than its share"}

// Tick counts a unit of work, and now and then looks at its limit, at the deadline and at memory.
func (b *Builder) Tick() {
	b.work++
	if b.work >= b.nextLook {
		b.look()
	}
}

const ticksBetweenLooks = 1 << 14

func (b *Builder) look() {
	b.nextLook = b.work + ticksBetweenLooks
	if b.work > b.lastTick {
		Abandon(ErrSpent)
	}
	if b.work > b.hardFrom {
		b.turnOutHard()
	}
	if err := cmp.Or(b.ctx.Err(), CheckMemory()); err != nil {
		Abandon(err)
	}
}

// WhenHard has a function called once the work passes so many ticks, or before a back end is first given sums, since
// its work is not counted. An error that it returns abandons the work.
func (b *Builder) WhenHard(ticks int, call func() error) { b.hardFrom, b.whenHard = ticks, call }

func (b *Builder) turnOutHard() {
	if call := b.whenHard; call != nil {
		b.whenHard = nil
		if err := call(); err != nil {
			Abandon(err)
		}
	}
}

// Node returns the node with an ID.
func (b *Builder) Node(id ID) Node { return b.nodes[id] }

// Size returns the number of nodes, which is one more than the greatest ID.
func (b *Builder) Size() int { return len(b.nodes) }

func (b *Builder) add(n Node, f facts) ID {
	if len(b.nodes) >= b.maxNodes {
		Abandon(&LimitError{fmt.Sprintf("the formula is larger than the limit of %d terms", MaxNodes)})
	}
	b.nodes, b.facts = append(withRoom(b.nodes), n), append(withRoom(b.facts), f)
	return ID(len(b.nodes) - 1)
}

// withRoom returns a list that has room for one more item.
func withRoom[T any](list []T) []T { return lengthened(list, len(list)+1)[:len(list)] }

// lengthened returns a list of at least a length, whose new items are zero. Unlike append, it
// doubles even a long list, and does not touch the new memory, which costs nothing until it is used.
func lengthened[T any](list []T, length int) []T {
	if length <= cap(list) {
		return list[:max(length, len(list))]
	}
	longer := make([]T, length, 2*length)
	copy(longer, list)
	return longer
}

func (b *Builder) intern(n Node, f facts) ID {
	b.Tick()
	b.unique.makeRoom(b.nodes)
	slot := b.unique.slotOf(n, b.nodes)
	if *slot == 0 {
		for _, operand := range n.operands() {
			f.traits |= b.facts[operand].traits
		}
		*slot = b.add(n, f)
		b.unique.used++
	}
	return *slot
}

// operands returns the IDs that a node refers to, padded with the constant.
func (n Node) operands() [3]ID {
	if n.Op == OpAnd || n.Op == OpIf {
		return [3]ID{Bool(n.A).ID(), Bool(n.B).ID(), Bool(n.C).ID()}
	}
	return [3]ID{n.A, n.B, Bool(n.C).ID()}
}

// Cone returns the nodes that a term depends on, each after its operands, without
// the constant.
func (b *Builder) Cone(root Bool) []ID {
	var cone []ID
	var visit func(ID)
	b.memo.reset(len(b.nodes))
	visit = func(id ID) {
		if _, seen := b.memo.get(id); seen || id == 0 {
			return
		}
		b.memo.set(id, Int{})
		for _, operand := range b.nodes[id].operands() {
			visit(operand)
		}
		cone = append(cone, id)
	}
	visit(root.ID())
	return cone
}

// coneSize counts the nodes that some nodes depend on. Going by age is quicker than a walk.
func (b *Builder) coneSize(roots ...ID) (size int) {
	waiting := make([]uint64, len(b.nodes)/64+1)
	for _, id := range roots {
		waiting[id/64] |= 1 << (id % 64)
	}
	for word := len(waiting) - 1; word >= 0; word-- {
		for ; waiting[word] != 0; size++ {
			bit := bits.Len64(waiting[word]) - 1
			for _, operand := range b.nodes[64*word+bit].operands() {
				waiting[operand/64] |= 1 << (operand % 64)
			}
			waiting[word] &^= 1 << bit
		}
	}
	return size
}

// scratch is a table by node that empties in constant time, so that a pass costs
// only as much as the cone that it visits.
type scratch struct {
	cells []scratchCell
	epoch int32
}

type scratchCell struct {
	offset      int64
	node, epoch int32
}

func (s *scratch) reset(size int) {
	s.epoch++
	s.cells = lengthened(s.cells, size)
}

func (s *scratch) get(id ID) (Int, bool) {
	if int(id) >= len(s.cells) {
		return Int{}, false
	}
	cell := s.cells[id]
	return Int{cell.node, cell.offset}, cell.epoch == s.epoch
}

func (s *scratch) set(id ID, x Int) {
	if int(id) >= len(s.cells) { // a node that is newer than the pass
		s.cells = lengthened(s.cells, int(id)+1)
	}
	s.cells[id] = scratchCell{x.offset, x.node, s.epoch}
}

func (s *scratch) forget(id ID) { s.cells[id].epoch = 0 }
