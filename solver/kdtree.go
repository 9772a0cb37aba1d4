package solver

import "slices"

// kdTree is a set of different vectors, in which one that is as good as another on every axis is quick to find.
type kdTree struct {
	// best has the most that any of the vectors has on each axis.
	best vector
	// A leaf has the vectors. Any other node has them in two halves: past a cut on an axis, or not.
	vectors   []vector
	axis      int
	cut       int64
	low, high *kdTree
}

// addUndominated adds a vector unless the set has one as good, and reports whether it did.
func (k *kdTree) addUndominated(v *vector) bool {
	if k.covers(v) {
		return false
	}
	k.add(v)
	return true
}

func (k *kdTree) covers(v *vector) bool {
	if k.low != nil {
		return k.best.covers(v) && (k.high.covers(v) || k.low.covers(v))
	}
	return k.best.covers(v) && slices.ContainsFunc(k.vectors, func(other vector) bool { return other.covers(v) })
}

func (k *kdTree) add(v *vector) {
	const mostInLeaf = 12
	for axis, value := range v {
		k.best[axis] = max(k.best[axis], value)
	}
	switch {
	case k.low == nil:
		if k.vectors = append(k.vectors, *v); len(k.vectors) > mostInLeaf {
			k.split()
		}
	case v[k.axis] > k.cut:
		k.high.add(v)
	default:
		k.low.add(v)
	}
}

// split cuts a leaf in the middle of the next axis on which its vectors differ.
func (k *kdTree) split() {
	for k.cut = noLimit; k.cut == noLimit; {
		k.axis = (k.axis + 1) % mostAxes
		worst := k.best[k.axis]
		for _, v := range k.vectors {
			worst = min(worst, v[k.axis])
		}
		if worst < k.best[k.axis] {
			k.cut = worst + (k.best[k.axis]-worst)/2
		}
	}
	k.low, k.high = &kdTree{best: unlimited, axis: k.axis}, &kdTree{best: unlimited, axis: k.axis}
	for i := range k.vectors {
		k.add(&k.vectors[i])
	}
}
