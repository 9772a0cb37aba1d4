package change

// identity is how a test, process or policy is known across versions.
type identity struct{ pkg, id, owner, name string }

// projections lists what may be enough to recognise something, surest first. Each
// returns the zero identity where it does not apply.
var projections = []func(identity) identity{
	func(i identity) identity { return ifID(i, identity{pkg: i.pkg, id: i.id}) },
	func(i identity) identity { return identity{pkg: i.pkg, owner: i.owner, name: i.name} },
	// The rest follow moves between packages, where ids need not be unique.
	func(i identity) identity { return ifID(i, identity{id: i.id, owner: i.owner, name: i.name}) },
	func(i identity) identity { return ifID(i, identity{id: i.id, owner: i.owner}) },
	func(i identity) identity { return identity{owner: i.owner, name: i.name} },
	func(i identity) identity { return ifID(i, identity{id: i.id}) },
}

func ifID(of, key identity) identity {
	if of.id == "" {
		return identity{}
	}
	return key
}

type identified interface {
	comparable
	identity() identity
}

// match pairs each item of the base with at most one of the head.
func match[T identified](base, head []T) (baseOf, headOf map[T]T) {
	baseOf, headOf = map[T]T{}, map[T]T{}
	for _, project := range projections {
		waiting := map[identity][]T{}
		for _, b := range base {
			if _, taken := headOf[b]; !taken {
				waiting[project(b.identity())] = append(waiting[project(b.identity())], b)
			}
		}
		delete(waiting, identity{})
		for _, h := range head {
			key := project(h.identity())
			if _, taken := baseOf[h]; !taken && len(waiting[key]) > 0 {
				b := waiting[key][0]
				baseOf[h], headOf[b], waiting[key] = b, h, waiting[key][1:]
			}
		}
	}
	return baseOf, headOf
}
