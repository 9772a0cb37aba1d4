package interp

import "slices"

// Each state copies the list of compensations when it adds to it, and spells it in its key. So that a long saga
// does not take quadratic time, Options.Bundles has the older part of a list stand as one item, which states share.

// bundleSize is the length at which a list becomes one item.
const bundleSize = 32

// bundle is some compensations that name no cells, and so never change. The first may be an older bundle.
type bundle struct {
	list []cleanup
	// id is what the machine's table of keys calls it, or 0.
	id int
}

// appendBundled adds cleanups one by one, so that equal lists are bundled alike, and have one key.
func appendBundled(list, more []cleanup) []cleanup {
	for _, c := range more {
		if c.bundle != nil {
			list = appendBundled(list, c.bundle.list)
		} else {
			list = bundled(append(list, c))
		}
	}
	return list
}

// bundled returns a list as one item, if it is full and can be shared.
func bundled(list []cleanup) []cleanup {
	if len(list) != bundleSize {
		return list
	}
	namesCells := false
	rebindCleanups(list, func(b binding) binding {
		namesCells = true
		return b
	})
	if namesCells {
		return list
	}
	return []cleanup{{bundle: &bundle{list: list}}}
}

// unbundled returns a list whose last item is no bundle.
func unbundled(list []cleanup) []cleanup {
	for len(list) > 0 && list[len(list)-1].bundle != nil {
		last := len(list) - 1
		list = slices.Concat(list[:last], list[last].bundle.list)
	}
	return list
}

func (k *Keys) idOf(b *bundle) int {
	if b.id == 0 {
		b.id = k.intern(k.appendCleanups(nil, b.list))
	}
	return b.id
}
