package solver

import "slices"

// seam is where a node falls in two.
type seam struct {
	// left and right are the variables that only the one part has, and only the other.
	left, right support
	width       int
}

// crossing returns the index of the widest item that has variables on both sides of a seam, or -1.
// One that is far narrower than the seam's node does not belong to the same block.
func (f *frontier) crossing(s seam) int {
	for i := len(f.items) - 1; i >= 0 && 8*f.items[i].width() >= s.width; i-- {
		if variables := f.variablesOf(f.items[i]); variables.meets(s.right) && variables.meets(s.left) {
			return i
		}
	}
	return -1
}

// seamOf returns the outermost seam of a node. A node of one variable has an empty one.
func (b *Builder) seamOf(id ID) seam {
	if known := b.extentOf(id).seam; known != 0 {
		return b.seams[known-1]
	}
	if b.widthOf(id) == 1 {
		return seam{}
	}
	operands := b.nodes[id].operands()
	slices.SortFunc(operands[:], func(x, y ID) int { return b.widthOf(y) - b.widthOf(x) })
	if b.widthOf(operands[0]) == b.widthOf(id) {
		return b.seamOf(operands[0])
	}
	first, rest := b.supportOf(operands[0]), b.supportOf(operands[1]).union(b.supportOf(operands[2]))
	s := seam{left: first.without(rest), right: rest.without(first), width: b.widthOf(id)}
	b.seams = append(b.seams, s)
	b.extentOf(id).seam = int32(len(b.seams))
	return s
}
