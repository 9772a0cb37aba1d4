package encode

import "archlang/solver"

// pool hands out variables. The arms of a choice draw the same ones, since only
// one arm runs: where both fail alike, the choice then folds away.
type pool struct {
	vars []Bool
	next int
}

func (p *pool) take(b *solver.Builder) Bool {
	if p.next == len(p.vars) {
		p.vars = append(p.vars, b.Var())
	}
	p.next++
	return p.vars[p.next-1]
}

func (p *pool) takeMany(b *solver.Builder, n int) []Bool {
	vars := make([]Bool, n)
	for i := range vars {
		vars[i] = p.take(b)
	}
	return vars
}

// mostShared is the most variables of an arm that the next draws again. Long arms are seldom
// alike, and sharing would only make each of their steps seem to depend on one of the other's.
const mostShared = 15

// drawn is how many variables of each pool are in use.
type drawn struct{ faults, choices int }

func (d drawn) max(other drawn) drawn {
	return drawn{max(d.faults, other.faults), max(d.choices, other.choices)}
}

func (d drawn) total() int { return d.faults + d.choices }

func (e *Encoding) drawn() drawn { return drawn{e.faultVars.next, e.choiceVars.next} }

func (e *Encoding) drawFrom(d drawn) { e.faultVars.next, e.choiceVars.next = d.faults, d.choices }

// freely returns a free choice where cond holds, and False elsewhere.
func (e *Encoding) freely(cond Bool, vars *pool) Bool {
	if cond == solver.False {
		return cond
	}
	return e.And(cond, vars.take(e.Builder))
}

func (e *Encoding) choiceVar() Bool { return e.choiceVars.take(e.Builder) }

// oneOf returns n terms of which exactly one holds, whatever their variables are.
func (e *Encoding) oneOf(n int, newVar func() Bool) []Bool {
	terms := make([]Bool, n)
	var levels []Bool
	var split func(part []Bool, path Bool, depth int)
	split = func(part []Bool, path Bool, depth int) {
		if len(part) == 1 {
			part[0] = path
			return
		}
		if depth == len(levels) {
			levels = append(levels, newVar())
		}
		split(part[:len(part)/2], e.And(path, levels[depth].Not()), depth+1)
		split(part[len(part)/2:], e.And(path, levels[depth]), depth+1)
	}
	split(terms, solver.True, 0)
	return terms
}
