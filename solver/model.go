package solver

// Model gives every variable a value. Those that it was not told of are false.
type Model struct {
	b     *Builder
	bools []int8 // by node: 0 if not worked out yet
	ints  valueTable

	// A model that differs from another only in the changed variables has no bools. It
	// works out just the nodes that depend on those, and keeps them all in ints.
	other   *Model
	changed support
}

const isFalse, isTrue = 1, 2

func (b *Builder) model(trueLiterals ...[]Bool) *Model {
	m := &Model{b: b, bools: make([]int8, len(b.nodes))}
	for _, literals := range trueLiterals {
		for _, p := range literals {
			m.bools[p.ID()] = isTrue
			if p.Negated() {
				m.bools[p.ID()] = isFalse
			}
		}
	}
	return m
}

// with returns a model that takes the values of some variables from a second one.
func (m *Model) with(variables support, from *Model) *Model {
	variant := &Model{b: m.b, other: m, changed: variables}
	for _, number := range variables.list() {
		id := m.b.variables[number]
		variant.ints.set(id, int64(Truth(from.Holds(Literal(id)))))
	}
	return variant
}

func (m *Model) isAsInOther(id ID) bool { return m.other != nil && !m.b.supportOf(id).meets(m.changed) }

func (m *Model) holdsInVariant(p Bool) bool {
	id := p.ID()
	if m.isAsInOther(id) {
		return m.other.Holds(p)
	}
	value, ok := m.ints.get(id)
	if !ok {
		value = int64(Truth(m.evaluate(m.b.nodes[id])))
		m.ints.set(id, value)
	}
	return Bool(value).NotIf(p.Negated()) == True
}

// Holds evaluates a Boolean term.
func (m *Model) Holds(p Bool) bool {
	if m.other != nil {
		return m.holdsInVariant(p)
	}
	id := p.ID()
	if int(id) >= len(m.bools) {
		m.bools = append(m.bools, make([]int8, len(m.b.nodes)-len(m.bools))...)
	}
	if m.bools[id] == 0 {
		m.bools[id] = isFalse
		if m.evaluate(m.b.nodes[id]) {
			m.bools[id] = isTrue
		}
	}
	return (m.bools[id] == isTrue) != p.Negated()
}

// lastVariablesRead returns the newest few of the variables that evaluation has found to be false.
func (m *Model) lastVariablesRead(most int) (variables []Bool) {
	for id := len(m.bools) - 1; id > 0 && len(variables) < most; id-- {
		if m.bools[id] == isFalse && m.b.nodes[id].Op == OpVar {
			variables = append(variables, Literal(ID(id)))
		}
	}
	return variables
}

func (m *Model) evaluate(n Node) bool {
	switch {
	case n.Op == OpAnd:
		return m.Holds(Bool(n.A)) && m.Holds(Bool(n.B))
	case n.Op == OpIf && m.Holds(Bool(n.C)):
		return m.Holds(Bool(n.A))
	case n.Op == OpIf:
		return m.Holds(Bool(n.B))
	case n.Op == OpAtMost:
		return m.Value(Int{node: n.A}) <= n.K
	}
	return false
}

// Value evaluates an integer term.
func (m *Model) Value(x Int) int64 {
	if m.isAsInOther(x.node) {
		return m.other.Value(x)
	}
	value, ok := m.ints.get(x.node)
	if !ok && x.node != 0 {
		n := m.b.nodes[x.node]
		switch first, second := (Int{node: n.A}), (Int{n.B, n.K}); {
		case n.Op == OpAdd:
			value = m.Value(first) + m.Value(second)
		case n.Op == OpMax:
			value = max(m.Value(first), m.Value(second))
		case n.Op == OpMin:
			value = min(m.Value(first), m.Value(second))
		case m.Holds(Bool(n.C)):
			value = m.Value(first)
		default:
			value = m.Value(second)
		}
		m.ints.set(x.node, value)
	}
	return value + x.offset
}

// valueTable holds numbers by node, in pages, since a model may work out all the nodes or very few.
type valueTable []*valuePage

const pageSize = 64

type valuePage struct {
	values [pageSize]int64
	isSet  [pageSize]bool
}

func (t valueTable) get(id ID) (value int64, ok bool) {
	if int(id/pageSize) >= len(t) || t[id/pageSize] == nil {
		return 0, false
	}
	page := t[id/pageSize]
	return page.values[id%pageSize], page.isSet[id%pageSize]
}

func (t *valueTable) set(id ID, value int64) {
	number := int(id / pageSize)
	if number >= len(*t) {
		*t = append(*t, make(valueTable, number+1-len(*t))...)
	}
	if (*t)[number] == nil {
		(*t)[number] = &valuePage{}
	}
	page := (*t)[number]
	page.values[id%pageSize], page.isSet[id%pageSize] = value, true
}
