package model

import (
	"strings"

	"archlang/lang/syntax"
)

// Outline lists the process's steps, one on a line, with `do` expanded and callers
// spelt out. It does not depend on comments or layout, so it is what to compare.
func (p *Process) Outline() string {
	var out strings.Builder
	for _, v := range p.Variables {
		if v.Step == nil {
			out.WriteString(v.Declaration() + "\n")
		}
	}
	outline(&out, p.Body, 0, "")
	return out.String()
}

func outline(out *strings.Builder, steps []*Step, depth int, prefix string) {
	const deepest = 40
	line := func(depth int, text string) {
		out.WriteString(strings.Repeat("  ", min(depth, deepest)) + text + "\n")
	}
	for _, s := range steps {
		if s.Caller != "" && (s.Kind == Call || s.Kind == Await) {
			line(depth, prefix+syntax.Spell(s.Caller)+" "+s.Text())
		} else {
			line(depth, prefix+s.Text())
		}
		if s.Does != nil {
			line(depth+1, "does")
			outlineBlock(s.Does.Statements, depth+2, line)
		}
		for i, arm := range s.Arms {
			inner := depth + 1
			switch {
			case s.Kind.IsSelect():
				line(inner, syntax.Spell(arm.Name)+":")
				inner++
			case arm.Role == DeadlineArm && !arm.HasElse:
			case arm.Role != BodyArm:
				line(depth, arm.Head())
			case s.Kind == If && i > 0 && len(arm.Steps) > 0, s.Kind == Await:
				line(depth, "else")
			}
			outline(out, arm.Steps, inner, "")
		}
		switch unwind := choose(s.UnwindAlways, "unwind always", "unwind"); {
		case s.Unwind == nil:
		case s.Unwind.Kind == Group && s.Unwind.Label == "":
			line(depth+1, unwind)
			outline(out, s.Unwind.Body(), depth+2, "")
		default:
			outline(out, []*Step{s.Unwind}, depth+1, unwind+" ")
		}
	}
}

func outlineBlock(statements []*Statement, depth int, line func(depth int, text string)) {
	for _, s := range statements {
		line(depth, s.Text())
		outlineBlock(s.Then, depth+1, line)
		if len(s.Else) > 0 {
			line(depth, "else")
			outlineBlock(s.Else, depth+1, line)
		}
	}
}
