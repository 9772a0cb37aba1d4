package encode

// algebra summarises what blocks do as values of a type, whose zero value must
// stand for a block that does nothing.
type algebra[T any] struct {
	// leaf gives the value of an event block that ends in a class.
	leaf     func(b *block, c class) T
	sequence func(first, second T) T
	parallel func(x, y T) T
	pick     func(c Bool, x, y T) T
	// inOrder, if set, combines the parts of an ordering. It is needed unless
	// sequence is commutative.
	inOrder func(o *ordering, parts []T) T
	// ownBranch makes the value of a halt that of the halting branch alone.
	ownBranch bool
	// cancels is set where a rollback can cancel what its saga did. See plain.
	cancels bool
	// seen, if set, is told the value of the first half of each then block, given
	// that the second starts, and of each part of an ordering.
	seen func(b *block, value T)
}

// folder folds an algebra over the blocks that hold some leaves. It gives each a
// value for each of its endings, valid where the block starts and ends that way.
type folder[T any] struct {
	*Encoding
	algebra[T]
	// undone is the body of the saga whose rollback is being folded, if it is to cancel.
	undone *block
	plains map[*block]T
}

// focus stamps the leaves and the blocks around them, which the next pass visits.
func (e *Encoding) focus(leaves ...[]*block) {
	e.stamp++
	for _, list := range leaves {
		for _, b := range list {
			for ; b != nil && b.stamp != e.stamp; b = b.parent {
				b.stamp = e.stamp
			}
		}
	}
}

// summarize returns the value of a whole trace, in which only the leaves count.
func summarize[T any](e *Encoding, a algebra[T], leaves ...[]*block) T {
	e.focus(leaves...)
	f := folder[T]{Encoding: e, algebra: a}
	value, _ := f.among(e.root, f.fold(e.root), func(c class) bool { return c != stuck })
	return value
}

// among merges the values of the endings in some classes, if there are any.
func (f *folder[T]) among(b *block, values []T, accept func(class) bool) (result T, found bool) {
	for i := len(b.ends) - 1; i >= 0; i-- {
		switch {
		case !accept(b.ends[i].class):
		case values == nil:
			return result, true
		case found:
			result = f.pick(b.ends[i].when, values[i], result)
		default:
			result, found = values[i], true
		}
	}
	return result, found
}

func (f *folder[T]) in(b *block, values []T, c class) (result T, ok bool) {
	i := b.indexOf(c)
	if i >= 0 && values != nil {
		result = values[i]
	}
	return result, i >= 0
}

// fold returns a value for each ending of a block, or nil if they are all zero.
func (f *folder[T]) fold(b *block) []T {
	if b.stamp != f.stamp {
		return nil
	}
	f.Tick()
	switch b.kind {
	case sagaBlock:
		if outer := f.undone; f.cancels && b.a.b.stamp == f.stamp {
			f.undone = b.b
			defer func() { f.undone = outer }()
		}
		return f.fold(b.a)
	case answerBlock, compensatedBlock:
		return f.fold(b.a)
	case anyOrderBlock:
		return f.foldOrdering(b)
	}
	var xs, ys []T
	if b.a != nil {
		xs = f.fold(b.a)
	}
	if b.b != nil {
		ys = f.fold(b.b)
	}
	if b.a == f.undone && xs != nil {
		xs[b.a.indexOf(failed)] = f.plain(b.a)
	}
	if b.kind == thenBlock && f.seen != nil {
		first, _ := f.in(b.a, xs, b.on)
		f.seen(b.a, first)
	}
	values := make([]T, len(b.ends))
	for i, end := range b.ends {
		values[i] = f.value(b, end.class, xs, ys)
	}
	return values
}

func (f *folder[T]) value(b *block, c class, xs, ys []T) T {
	switch b.kind {
	case eventBlock:
		return f.leaf(b, c)
	case resumeBlock:
		value, _ := f.among(b.a, xs, func(inner class) bool { return inner == c || c == normal && inner == b.on })
		return value
	}
	x, hasX := f.in(b.a, xs, c)
	y, hasY := f.in(b.b, ys, c)
	fromA := b.cond
	switch b.kind {
	case eitherBlock:
		if f.undone != nil {
			fromA = b.bare
		}
	case thenBlock:
		hasX, fromA = hasX && b.a.when(c) != b.cond, b.cond.Not()
		if first, _ := f.in(b.a, xs, b.on); hasY {
			y = f.sequence(first, y)
		}
	case mixBlock:
		restA, _ := f.in(b.a, xs, normal)
		restB, _ := f.in(b.b, ys, normal)
		if x, fromA = f.sequence(x, restB), b.a.when(c); c == normal {
			return x
		}
		y = f.sequence(restA, y)
	case bothBlock:
		if f.undone != nil && c != normal {
			return f.plain(b)
		}
		if c != halted {
			fromA = b.a.when(c)
		}
		if c != halted || !f.ownBranch {
			restB, okB := f.among(b.b, ys, func(other class) bool { return other <= c })
			restA, okA := f.among(b.a, xs, func(other class) bool { return other < c || c == halted })
			x, hasX = f.parallel(x, restB), hasX && okB
			y, hasY = f.parallel(restA, y), hasY && okA
		}
	}
	switch {
	case !hasY:
		return x
	case !hasX:
		return y
	}
	return f.pick(fromA, x, y)
}

// plain returns one value that is valid however a block ends. Its intervals are
// looser than fold's, but it has the very shape of the block's mirror, so that the
// two cancel term by term.
func (f *folder[T]) plain(b *block) T {
	value, ok := f.plains[b]
	if ok || b.stamp != f.stamp {
		return value
	}
	switch {
	case b.kind == eventBlock, b.kind == compensatedBlock && !b.a.registers: // the mirror looks no deeper
		value, _ = f.among(b, f.fold(b), func(class) bool { return true })
	case b.kind == thenBlock:
		value = f.sequence(f.plain(b.a), f.pick(b.cond, f.plain(b.b), value))
	case b.kind == eitherBlock:
		value = f.pick(b.bare, f.plain(b.a), f.plain(b.b))
	case b.kind == bothBlock:
		value = f.parallel(f.plain(b.a), f.plain(b.b))
	case b.kind == anyOrderBlock:
		parts := make([]T, len(b.order.parts))
		for i, part := range b.order.parts {
			parts[i] = f.plain(part)
		}
		value = f.inOrder(b.order, parts)
	default:
		value = f.plain(b.a)
	}
	if f.plains == nil {
		f.plains = map[*block]T{}
	}
	f.plains[b] = value
	return value
}

func (f *folder[T]) foldOrdering(b *block) []T {
	values := make([]T, len(b.ends))
	if f.inOrder == nil {
		inner := f.fold(b.a)
		for i, end := range b.ends {
			values[i], _ = f.in(b.a, inner, end.class)
		}
		return values
	}
	parts := make([]T, len(b.order.parts))
	for i, part := range b.order.parts {
		if parts[i], _ = f.among(part, f.fold(part), func(class) bool { return true }); f.seen != nil {
			f.seen(part, parts[i])
		}
	}
	whole := f.inOrder(b.order, parts)
	for i := range values {
		values[i] = whole
	}
	return values
}

// counting is the algebra of how many events have a property.
func (e *Encoding) counting(has func(b *block, c class) Bool) algebra[Int] {
	return algebra[Int]{
		leaf:     func(b *block, c class) Int { return e.Count(has(b, c)) },
		sequence: e.Add, parallel: e.Add, pick: e.Choose,
	}
}

// finding is the algebra of whether any event has a property.
func (e *Encoding) finding(has func(b *block, c class) Bool) algebra[Bool] {
	return algebra[Bool]{leaf: has, sequence: e.Or, parallel: e.Or, pick: e.If}
}

// timing is the algebra of a clock that each event advances by a delay.
func (e *Encoding) timing(delay func(*event) Int) algebra[Int] {
	return algebra[Int]{
		leaf:     func(b *block, _ class) Int { return delay(b.event) },
		sequence: e.Add, parallel: e.Max, pick: e.Choose, ownBranch: true,
	}
}
