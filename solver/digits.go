package solver

// A free binary number gives a sum very many values, which makes tables large, and adders for several
// such numbers are hard for a back end. But few goals depend on the numbers. Most that have
// a model have one in which they are 0, and most that have none lack one whatever they are.

// Digit returns a new variable that is a digit of a binary number.
func (b *Builder) Digit() Bool {
	digit := b.Var()
	b.facts[digit.ID()].traits |= hasDigits
	return digit
}

// HasDigits reports whether a term depends on a digit.
func (b *Builder) HasDigits(p Bool) bool { return b.has(p.ID(), hasDigits) }

// solveWithoutNumbers returns a model of a goal that has digits or nil, and whether that is certain.
func (s *Session) solveWithoutNumbers(red reduction, counting effort) (m *Model, ok bool) {
	atZero := s.replacing(red.goal, func(id ID) (Bool, bool) { return False, s.nodes[id].Op == OpVar })
	if m := s.search(s.And(atZero, s.All(red.fixed)), counting); m != nil {
		return m, true
	}
	// The comparisons inside a limit are freed first, since its sum then depends less on the numbers.
	anyhow := s.replacing(red.goal, s.freeComparison)
	anyhow = s.replacing(anyhow, s.freeDigitOrLimit)
	return nil, s.search(anyhow, counting) == nil
}

func (b *Builder) freeComparison(id ID) (Bool, bool) {
	if n := b.nodes[id]; n.Op != OpAtMost || n.isLimit() {
		return False, false
	}
	return b.Var(), true
}

// freeDigitOrLimit leaves a limit free only where the digits can take its sum to either side.
func (b *Builder) freeDigitOrLimit(id ID) (Bool, bool) {
	n := b.nodes[id]
	if n.Op == OpVar {
		return b.Var(), true
	}
	if n.Op != OpAtMost {
		return False, false
	}
	surely, perhaps := b.Limit(b.extreme(n.A, b.Max), n.K), b.Limit(b.extreme(n.A, b.Min), n.K)
	return b.Or(surely, b.And(b.Var(), perhaps)), true
}

// extreme bounds a sum from one side: of each choice that depends on digits, it takes the arm that further gives.
func (b *Builder) extreme(sum ID, further func(x, y Int) Int) Int {
	r := b.lastingRewriter()
	r.keep = func(id ID) bool { return !b.has(id, hasDigits) }
	r.replaceInteger = func(id ID) (Int, bool) {
		n := b.nodes[id]
		if n.Op != OpChoose || r.keep(Bool(n.C).ID()) {
			return Int{}, false
		}
		return further(r.integer(Int{node: n.A}), r.integer(Int{n.B, n.K})), true
	}
	return r.integer(Int{node: sum})
}

// replacing rewrites the nodes of a term that depend on digits.
func (b *Builder) replacing(p Bool, replace func(ID) (Bool, bool)) Bool {
	r := b.rewriter(nil)
	r.keep = func(id ID) bool { return !b.has(id, hasDigits) }
	r.replace = func(id ID) (Bool, bool) {
		if r.keep(id) {
			return False, false
		}
		return replace(id)
	}
	return r.boolean(p)
}
