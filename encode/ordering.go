package encode

import (
	"math/bits"
	"slices"

	"archlang/solver"
)

// ordering is a total order of parts that the solver chooses. Its terms are built
// only when a check or a rollback spans parts.
type ordering struct {
	parts []*block
	// keys holds a number for each part, least bit first. All but the last are free. Ties go by index.
	keys [][]Bool
	// reversed turns the order around.
	reversed bool
}

// endsLast says where a part ends other than normally, and so is the last, if it runs.
func (o *ordering) endsLast(part int) Bool { return o.keys[part][len(o.keys[part])-1] }

// precedes says where part i comes before part j.
func (e *Encoding) precedes(o *ordering, i, j int) Bool {
	if i > j {
		return e.precedes(o, j, i).Not()
	}
	x, y, top := o.keys[j], o.keys[i], len(o.keys[i])-1
	byChoice := e.less(x[:top], y[:top])
	e.Loosen(byChoice)
	return e.LessAt(x[top], y[top], byChoice).NotIf(!o.reversed)
}

func (e *Encoding) less(x, y []Bool) Bool {
	result := solver.False
	for i := range x {
		result = e.LessAt(x[i], y[i], result)
	}
	return result
}

// mostPairwise is the number of marked parts up to which each is compared with
// the part in question. Past it, the first of them is found once and stands for all.
const mostPairwise = 8

// earlier returns a function that says where some marked part comes before a
// part, or after it if backward is set.
func (e *Encoding) earlier(o *ordering, marked []Bool, backward bool) func(part int) Bool {
	var candidates []int
	for i, term := range marked {
		if term != solver.False {
			candidates = append(candidates, i)
		}
	}
	if len(candidates) > mostPairwise {
		return e.afterFirst(o, marked, candidates, backward != o.reversed)
	}
	return func(part int) Bool {
		result := solver.False
		for _, i := range candidates {
			if i != part {
				result = e.Or(result, e.And(marked[i], e.precedes(o, i, part).NotIf(backward)))
			}
		}
		return result
	}
}

func (e *Encoding) afterFirst(o *ordering, marked []Bool, candidates []int, descending bool) func(part int) Bool {
	// position is a part's index, then its key, under a top bit that puts it last.
	position := func(part int, absent Bool) (number []Bool) {
		for bit := range bits.Len(uint(len(marked))) {
			number = append(number, solver.Truth(part>>bit&1 == 1))
		}
		number = append(number, o.keys[part]...)
		for i := range number {
			number[i] = number[i].NotIf(descending)
		}
		return append(number, absent)
	}
	var first []Bool
	return func(part int) Bool {
		if first == nil {
			positions := make([][]Bool, len(candidates))
			for i, candidate := range candidates {
				positions[i] = position(candidate, marked[candidate].Not())
			}
			first = solver.Balanced(positions, nil, func(x, y []Bool) []Bool {
				isLess, least := e.less(x, y), slices.Clone(x)
				for i := range least {
					least[i] = e.If(isLess, x[i], y[i])
				}
				least[len(least)-1] = e.And(x[len(x)-1], y[len(y)-1])
				return least
			})
		}
		return e.less(first, position(part, solver.False))
	}
}
