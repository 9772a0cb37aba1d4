package solver

// Bool is a Boolean term: twice a node's ID, plus 1 if it is negated.
type Bool int32

// The constants. The zero Bool is False.
const (
	False Bool = 0
	True  Bool = 1
)

// Truth returns True or False.
func Truth(value bool) Bool {
	if value {
		return True
	}
	return False
}

// Not returns the negation.
func (p Bool) Not() Bool { return p ^ 1 }

// NotIf returns the negation if negate is set, and else the term itself.
func (p Bool) NotIf(negate bool) Bool {
	if negate {
		return p.Not()
	}
	return p
}

// IsConst reports whether the term is True or False.
func (p Bool) IsConst() bool { return p == True || p == False }

// ID returns the node of the term.
func (p Bool) ID() ID { return ID(p >> 1) }

// Negated reports whether the term is the negation of its node.
func (p Bool) Negated() bool { return p&1 == 1 }

// Literal returns the term that a Boolean node stands for.
func Literal(id ID) Bool { return Bool(id << 1) }

// Var returns a new free variable.
func (b *Builder) Var() Bool {
	id := b.add(Node{Op: OpVar, K: int64(len(b.variables))}, facts{})
	b.variables = append(b.variables, id)
	return Literal(id)
}

// Digit returns a new variable that is a digit of a binary number. Those give a sum very many values.
func (b *Builder) Digit() Bool {
	digit := b.Var()
	b.facts[digit.ID()].traits |= hasDigits
	return digit
}

// HasDigits reports whether a term depends on a digit.
func (b *Builder) HasDigits(p Bool) bool { return b.has(p.ID(), hasDigits) }

// conjuncts returns the operands of p's node if that is a conjunction.
func (b *Builder) conjuncts(p Bool) (x, y Bool, ok bool) {
	n := &b.nodes[p.ID()]
	return Bool(n.A), Bool(n.B), n.Op == OpAnd
}

// foldable is conjuncts for a constructor, which leaves a term with a stand-in whole.
func (b *Builder) foldable(p Bool) (x, y Bool, ok bool) {
	x, y, ok = b.conjuncts(p)
	return x, y, ok && !b.isPlain && !b.facts[p.ID()].hasStandIn
}

// And returns the conjunction.
func (b *Builder) And(p, q Bool) Bool {
	if p > q {
		p, q = q, p
	}
	switch {
	case p == False || p == q.Not():
		return False
	case p == True || p == q:
		return q
	}
	// Only the newer term can have the other as an operand.
	if x, y, ok := b.foldable(q); ok {
		if folded, ok := b.absorb(p, q, x, y); ok {
			return folded
		}
	}
	return Literal(b.intern(Node{Op: OpAnd, A: int32(p), B: int32(q)}, facts{}))
}

// absorb folds p ∧ q, where q is x ∧ y or its negation.
func (b *Builder) absorb(p, q, x, y Bool) (Bool, bool) {
	if y.ID() == p.ID() {
		x, y = y, x
	}
	switch {
	case x == p && !q.Negated():
		return q, true
	case x == p:
		return b.And(p, y.Not()), true
	case x == p.Not() && !q.Negated():
		return False, true
	case x == p.Not():
		return p, true
	}
	if u, v, ok := b.foldable(p); ok && p.Negated() && q.Negated() {
		if common, restP, restQ, ok := commonOperand(u, v, x, y); ok && restP == restQ.Not() {
			return common.Not(), true
		}
	}
	return False, false
}

func commonOperand(u, v, x, y Bool) (common, first, second Bool, ok bool) {
	if v == x || v == y {
		u, v = v, u
	}
	if u == y {
		x, y = y, x
	}
	return u, v, y, u == x
}

// Or returns the disjunction.
func (b *Builder) Or(p, q Bool) Bool { return b.And(p.Not(), q.Not()).Not() }

// Xor returns the exclusive or.
func (b *Builder) Xor(p, q Bool) Bool { return b.If(p, q.Not(), q) }

// If returns p where c holds, and q elsewhere.
func (b *Builder) If(c, p, q Bool) Bool {
	if c.Negated() {
		c, p, q = c.Not(), q, p
	}
	switch {
	case c == False || p == q:
		return q
	case p == True || p == c:
		return b.Or(c, q)
	case p == False || p == c.Not():
		return b.And(c.Not(), q)
	case q == False || q == c:
		return b.And(c, p)
	case q == True || q == c.Not():
		return b.Or(c.Not(), p)
	}
	sign := p & 1
	return Literal(b.intern(Node{Op: OpIf, C: int32(c), A: int32(p ^ sign), B: int32(q ^ sign)}, facts{})) ^ sign
}

// All returns the conjunction of any number of terms.
func (b *Builder) All(terms []Bool) Bool { return Balanced(terms, True, b.And) }

// Any returns the disjunction of any number of terms.
func (b *Builder) Any(terms []Bool) Bool { return Balanced(terms, False, b.Or) }

// Balanced combines items as a balanced tree, which keeps terms shallow.
func Balanced[T any](items []T, empty T, combine func(T, T) T) T {
	switch half := len(items) / 2; len(items) {
	case 0:
		return empty
	case 1:
		return items[0]
	default:
		return combine(Balanced(items[:half], empty, combine), Balanced(items[half:], empty, combine))
	}
}
