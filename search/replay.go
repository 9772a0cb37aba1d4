package search

import (
	"cmp"
	"fmt"
	"slices"

	"archlang/engine"
	"archlang/lang/interp"
	"archlang/lang/model"
)

// movesTo returns the moves on the smallest way to a node, and what they lead to.
func (g *graph) movesTo(n int32) (moves []interp.Move, last *config, err error) {
	var way []int32
	for ; g.nodes[n].parent >= 0; n = g.nodes[n].parent {
		way = append(way, g.nodes[n].via)
	}
	return g.movesAlong(way)
}

// movesAlong returns the moves of a way, which is given from its end by the number of each edge's first move.
func (g *graph) movesAlong(way []int32) (moves []interp.Move, last *config, err error) {
	c := g.start()
	for _, via := range slices.Backward(way) {
		g.appendKey(nil, c) // a key tells which branches are twins
		next, err := g.follow(c, &g.movesOf(c.state)[via], 0, &moves)
		if err != nil {
			return nil, nil, err
		}
		c = new(*next)
	}
	return moves, c, nil
}

// traceTo returns the trace of the smallest way to a node.
func (g *graph) traceTo(n int32) (*interp.Trace, error) {
	defer func(left int) { g.left = left }(g.left)
	g.left = g.MostStates // what has been found is shown, whatever work is left
	moves, last, err := g.movesTo(n)
	if err != nil {
		return nil, err
	}
	return g.traceOf(moves, last.state, g.nodes[n].size)
}

// traceOf makes some moves again, on a machine that forgets nothing and keeps a story.
func (g *graph) traceOf(moves []interp.Move, last *interp.State, expected size) (*interp.Trace, error) {
	m := interp.NewMachine(g.spec, interp.Options{Rounds: g.roundsOf, MostCounted: g.mostCounted})
	state := m.Start()
	if err := advance(m, state, moves); err != nil {
		return nil, err
	}
	if m.IsStuck(state) {
		m.RecordStuck(state)
	}
	inTrace, hasEnded := len(m.Entries), state.HasEnded()
	if state.IsHalted() { // a `when` block answers the branches that were cut short too
		rest, _, err := g.runOut(last)
		m.Rounds = func(loop *model.Step) int { return cmp.Or(g.limits[loop], g.spec.Rounds(loop, g.Unroll)) }
		if err == nil {
			err = advance(m, state, rest)
		}
		if err != nil {
			return nil, err
		}
	}
	run := m.Run(state)
	run.IsInterleaved = true
	trace := run.AsRecorded(inTrace, hasEnded)
	if told := size(trace.Faults())*aFault + size(trace.Steps()); told != expected {
		return nil, fmt.Errorf("%w on the size of the trace", engine.ErrDisagree)
	}
	return trace, nil
}

func advance(m *interp.Machine, s *interp.State, moves []interp.Move) error {
	for i := range moves {
		if err := m.Advance(s, &moves[i]); err != nil {
			return err
		}
	}
	return nil
}
