// Package smtlib speaks SMT-LIB 2: it writes goals as scripts, and runs Z3 or cvc5
// on them as a child process.
package smtlib

import (
	"fmt"

	"archlang/solver"
)

// Script appends the commands that state a goal and ask whether it is satisfiable.
// It also returns the goal's variables. booleanLogic is the logic to name when the
// goal has no arithmetic.
func Script(out []byte, b *solver.Builder, goal solver.Bool, booleanLogic string) (script []byte, variables []solver.ID) {
	logic := booleanLogic
	if b.HasArithmetic(goal) {
		logic = "QF_LIA"
	}
	out = fmt.Appendf(out, "(set-logic %s)\n", logic)
	for _, id := range b.Cone(goal) {
		n := b.Node(id)
		name, sort := boolean(int32(solver.Literal(id))), "Bool"
		if n.Op.IsInt() {
			name, sort = integer(id, 0), "Int"
		}
		if out = fmt.Appendf(out, "(declare-const %s %s)", name, sort); n.Op == solver.OpVar {
			out, variables = append(out, '\n'), append(variables, id)
		} else {
			out = fmt.Appendf(out, " (assert (= %s %s))\n", name, expression(n))
		}
	}
	return fmt.Appendf(out, "(assert %s)\n(check-sat)\n", boolean(int32(goal))), variables
}

func expression(n solver.Node) string {
	switch n.Op {
	case solver.OpAnd:
		return fmt.Sprintf("(and %s %s)", boolean(n.A), boolean(n.B))
	case solver.OpIf:
		return fmt.Sprintf("(ite %s %s %s)", boolean(n.C), boolean(n.A), boolean(n.B))
	case solver.OpAtMost:
		return fmt.Sprintf("(<= %s %s)", integer(n.A, 0), integer(0, n.K))
	case solver.OpAdd:
		return fmt.Sprintf("(+ %s %s)", integer(n.A, 0), integer(n.B, 0))
	case solver.OpChoose:
		return fmt.Sprintf("(ite %s %s %s)", boolean(n.C), integer(n.A, 0), integer(n.B, n.K))
	default:
		return fmt.Sprintf("(ite (< %[1]s %[2]s) %[2]s %[1]s)", integer(n.A, 0), integer(n.B, n.K))
	}
}

func boolean(operand int32) string {
	switch p := solver.Bool(operand); {
	case p.ID() == 0:
		return fmt.Sprint(p == solver.True)
	case p.Negated():
		return fmt.Sprintf("(not b%d)", p.ID())
	default:
		return fmt.Sprintf("b%d", p.ID())
	}
}

func integer(id solver.ID, offset int64) string {
	switch {
	case id == 0 && offset < 0:
		return fmt.Sprintf("(- %d)", -offset)
	case id == 0:
		return fmt.Sprint(offset)
	case offset == 0:
		return fmt.Sprintf("i%d", id)
	default:
		return fmt.Sprintf("(+ i%d %s)", id, integer(0, offset))
	}
}
