// Package randmodel writes random processes and tests, for the project's own tests.
// They draw on few names, so that pins and checks meet the same step in many places.
package randmodel

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Generator writes one process named P, and tests of it.
type Generator struct {
	*rand.Rand
	// Wrap moves some steps into subprocesses. It changes nothing else of the model.
	Wrap bool

	stepsLeft int
	labels    int
	subs      []string
	pins      []pinnable
	refs      []string
	causes    []string
}

// pinnable is a key, and the values that it can take.
type pinnable struct {
	key    string
	values []string
	alone  []string // those that must be the only value
}

// scope says which steps may stand at a place.
type scope struct {
	inSaga, inCompensation bool
	loops                  []string // their labels, or "" for none
	depth                  int
}

// New returns a generator with a seed.
func New(seed uint64) *Generator { return &Generator{Rand: rand.New(rand.NewPCG(seed, 0))} }

func pick[T any](g *Generator, items ...T) T { return items[g.IntN(len(items))] }

func (g *Generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *Generator) maybe(n int, text string) string {
	if g.oneIn(n) {
		return text
	}
	return ""
}

// Process writes a process of about so many steps, and the subprocesses that it uses.
func (g *Generator) Process(steps int) string {
	g.stepsLeft = steps
	body, whole := "", scope{inSaga: g.oneIn(3)}
	for g.stepsLeft > 0 {
		body += g.step(whole) + "\n"
	}
	if whole.inSaga {
		body = "saga {\n" + body + "}\n"
	}
	return "process P {\n" + body + "}\n" + strings.Join(g.subs, "")
}

func (g *Generator) body(s scope) string {
	s.depth++
	var steps []string
	for n := pick(g, 0, 1, 1, 1, 1, 2, 2, 2, 3); n > 0 && (g.stepsLeft > 0 || len(steps) == 0); n-- {
		steps = append(steps, g.step(s))
	}
	text := "{ " + strings.Join(steps, "; ") + " }"
	if wrap := g.oneIn(3); wrap && g.Wrap && len(s.loops) == 0 {
		return "{ " + g.subprocess(text) + " }"
	}
	return text
}

func (g *Generator) subprocess(body string) string {
	name := fmt.Sprint("Sub", len(g.subs))
	g.subs = append(g.subs, "subprocess "+name+" "+body+"\n")
	return "do " + name
}

func (g *Generator) step(s scope) string {
	text := g.bareStep(s)
	if s.inSaga && !s.inCompensation && g.oneIn(2) {
		undo := scope{inCompensation: true, depth: max(s.depth, 2)}
		if g.oneIn(4) {
			return text + " unwind " + g.body(undo)
		}
		return text + " unwind " + g.call("U.a", "U.b", "A.x")
	}
	return text
}

func (g *Generator) bareStep(s scope) string {
	if g.stepsLeft--; s.depth > 3 || g.stepsLeft < 0 || g.IntN(10) < 2+s.depth {
		return g.leaf(s)
	}
	owner := g.maybe(8, "M ")
	switch kind := g.IntN(15); {
	case kind < 2:
		return owner + "if " + g.condition() + " " + g.body(s) + g.otherwise(s)
	case kind < 4:
		return owner + g.selection(s)
	case kind < 6:
		return owner + g.try(s)
	case kind < 7:
		return owner + "retry" + pick(g, "", " 1", " 2", " 2", " 3") + g.maybe(2, " on "+g.cause()) + g.guardLabel() + " " + g.body(s)
	case kind < 9 && !s.inCompensation:
		s.inSaga = true
		return owner + "saga" + g.guardLabel() + " " + g.body(s)
	case kind < 12:
		s.loops = nil
		branches := []string{g.body(s), g.body(s)}
		if g.oneIn(4) {
			branches = append(branches, g.body(s))
		}
		return owner + "parallel { " + strings.Join(branches, "; ") + " }"
	case kind < 14:
		return owner + g.loop(s)
	}
	s.loops = nil
	do := g.subprocess(g.body(s))
	return "{ " + do + g.maybe(2, "; "+do) + " }"
}

func (g *Generator) otherwise(s scope) string {
	if g.oneIn(2) {
		return " else " + g.body(s)
	}
	return ""
}

func (g *Generator) leaf(s scope) string {
	switch kind := g.IntN(20); {
	case kind < 2:
		return g.await(s)
	case kind < 3:
		return "await " + pick(g, "1h", "30m")
	case kind < 5 && s.depth > 0:
		verb := "fail"
		if !s.inCompensation && g.oneIn(3) {
			verb = "finish"
		}
		if verb += g.maybe(3, " all"); g.oneIn(2) {
			verb += " " + g.cause()
		}
		return verb
	case kind < 9 && len(s.loops) > 0:
		return pick(g, "break ", "break ", "continue ") + pick(g, s.loops...)
	}
	return g.call("A.x", "A.x", "A.y", "B.z", "C.p")
}

func (g *Generator) cause() string {
	cause := pick(g, "e1", "e1", "e2", "timeout")
	g.causes = append(g.causes, cause)
	return cause
}

// place notes a choice point for tests to pin, and returns its label clause, if any.
func (g *Generator) place(p pinnable, isEvent bool) (label string) {
	if g.pins = append(g.pins, p); g.oneIn(6) {
		g.labels++
		p.key = fmt.Sprint("l", g.labels)
		g.pins, label = append(g.pins, p), " as "+p.key
	}
	if isEvent {
		g.refs = append(g.refs, p.key)
	}
	return label
}

func (g *Generator) guardLabel() string {
	if !g.oneIn(4) {
		return ""
	}
	g.labels++
	g.pins = append(g.pins, pinnable{key: fmt.Sprint("l", g.labels), alone: []string{"pass"}})
	return fmt.Sprint(" as l", g.labels)
}

var callValues = []string{"ok", "ok", "fails", "fails", `fails "e1"`, `fails ""`, "any", "takes 1s", "ok after 2h", "any takes 250ms"}

func (g *Generator) call(callees ...string) string {
	callee := pick(g, callees...)
	text := g.maybe(8, "K ") + "> " + callee + g.place(pinnable{key: callee, values: callValues}, true) +
		g.maybe(3, pick(g, " takes 100ms", " takes 250ms", " takes 1s", " takes 7ms")) + g.maybe(8, " after 1h")
	switch g.IntN(10) {
	case 0:
		return text + " may fail " + g.cause()
	case 1:
		return text + " may fail"
	case 2, 3:
		return text + " cannot fail"
	}
	return text
}

func (g *Generator) await(s scope) string {
	if g.oneIn(3) {
		return "await Ev.a" + g.place(pinnable{key: "Ev.a", values: []string{"within", "within 1h", "any"}}, true)
	}
	g.causes = append(g.causes, "timeout")
	label := g.place(pinnable{key: "Ev.b", values: []string{"within", "within 1h", "elapses", "any"}}, true)
	g.refs = append(g.refs, "Ev.b elapses")
	return "await Ev.b within " + pick(g, "1h", "2h") + label + g.otherwise(s)
}

func (g *Generator) condition() string {
	word := pick(g, "c1", "c1", "c2", "c3")
	return word + g.place(pinnable{word, []string{"yes", "no", "no", "any"}, []string{"same"}}, false)
}

func (g *Generator) selection(s scope) string {
	cases, p := []string{"a", "b", "c"}[:pick(g, 1, 2, 2, 2, 3)], pinnable{values: []string{"any"}}
	keyword := pick(g, "select one", "select")
	if p.key = fmt.Sprint("one", len(cases)); keyword == "select" {
		p.key = fmt.Sprint("some", len(cases))
		reversed := slices.Clone(cases)
		slices.Reverse(reversed)
		p.values = append(p.values, "[]", "["+strings.Join(cases, ", ")+"]", "["+strings.Join(reversed, ", ")+"]")
	} else {
		p.alone = []string{"same"}
	}
	p.values = append(p.values, cases...)
	text := keyword + " " + p.key + g.place(p, false) + " {"
	for _, i := range g.Perm(len(cases)) {
		text += " " + cases[i] + " " + g.body(s) + ";"
	}
	return text + " }"
}

func (g *Generator) try(s scope) string {
	text := "try" + g.guardLabel() + " " + g.body(s)
	for range pick(g, 1, 1, 2) {
		if text += " catch "; g.oneIn(2) {
			text += g.cause() + " "
		}
		text += g.body(s)
	}
	return text
}

func (g *Generator) loop(s scope) string {
	limit, label := pick(g, "", " max 2", " max 2", " max 3"), ""
	head := pick(g, "loop", "while", "each")
	switch head {
	case "while":
		word := pick(g, "c1", "more")
		head, g.pins = "while "+word, append(g.pins, pinnable{word, []string{"yes", "no", "no", "any"}, []string{"same"}})
	case "each":
		head, g.pins = "each items", append(g.pins, pinnable{key: "items", values: []string{"0", "1", "2", "any"}})
	}
	s.loops = append(slices.Clip(s.loops), "")
	if g.oneIn(3) {
		g.labels++
		s.loops, label = append(s.loops, fmt.Sprint("l", g.labels)), fmt.Sprint(" as l", g.labels)
	}
	return head + limit + label + " " + g.body(s)
}
