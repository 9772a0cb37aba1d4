package mutate

import (
	"fmt"
	"slices"

	"archlang/lang/model"
	"archlang/lang/syntax"
	"archlang/result"
)

// This file, arms.go and variables.go are the list of mistakes. It leaves out those that plainly
// change nothing, such as dropping an empty arm, and those that another one makes already, such as
// dropping an arm that is a single call.

func (s *site) mutate() {
	switch form := s.Decl.Form.(type) {
	case *syntax.Call:
		s.call(form)
	case *syntax.Await:
		s.await(form)
	case *syntax.If:
		s.branch(form)
	case *syntax.Select:
		s.selection(form)
	case *syntax.Try:
		s.try(form)
	case *syntax.Retry:
		s.retry(form)
	case *syntax.Saga:
		s.saga(form)
	case *syntax.Each:
		s.rounds(form.Max, func(limit syntax.Limit) syntax.StepForm {
			each := copyOf(form)
			each.Max = limit
			return each
		})
	case *syntax.ParallelEach:
		s.rounds(form.Each.Max, func(limit syntax.Limit) syntax.StepForm {
			fork := copyOf(form)
			fork.Each.Max = limit
			return fork
		})
	case *syntax.While:
		s.while(form)
	case *syntax.Loop:
		s.rounds(form.Max, func(limit syntax.Limit) syntax.StepForm {
			loop := copyOf(form)
			loop.Max = limit
			return loop
		})
	case *syntax.Set:
		s.drop(dropSet)
	case *syntax.Fail:
		finish := &syntax.Finish{All: form.All, Cause: form.Cause}
		s.addForm(failToFinish, "turn "+quoted(s.Step)+" into `finish`", finish)
	case *syntax.Timer, *syntax.Parallel, *syntax.Group, *syntax.Do, *syntax.Finish,
		*syntax.Declaration, *syntax.Refuse,
		*syntax.Break, *syntax.Continue, *syntax.Return, *syntax.Go, *syntax.Rethrow:
	default:
		panic(fmt.Sprintf("unknown form of step: %T", form))
	}
	if s.Does != nil {
		s.statements(s.Does.Statements)
	}
	s.reorder()
	s.compensation()
}

// quoted names a step in a message.
func quoted(s *model.Step) string {
	if s.Kind == model.Call {
		return "`> " + syntax.Spell(s.Name) + "`"
	}
	if call := onlyCallOf(s); call != nil { // many retries have the same head
		return "the `" + s.Kind.String() + "` of " + quoted(call)
	}
	return "`" + s.Head() + "`"
}

// onlyCallOf returns the call that a retry with no title repeats, if there is just one.
func onlyCallOf(s *model.Step) *model.Step {
	if s.Kind != model.Retry || s.Origin().Title != "" {
		return nil
	}
	var calls []*model.Step
	model.VisitAll(s.Body(), func(inner *model.Step) {
		if inner.Kind == model.Call {
			calls = append(calls, inner)
		}
	})
	if len(calls) != 1 {
		return nil
	}
	return calls[0]
}

func (s *site) drop(kind string) {
	mistake := "drop " + quoted(s.Step)
	switch {
	case s.compensates != nil: // that is dropping the compensation
	case s.JumpedTo:
		empty := s.group()
		empty.Form.(*syntax.Group).Label = syntax.NewWord(s.Label)
		s.add(kind, mistake, empty)
	default:
		s.add(kind, mistake)
	}
}

func (s *site) call(form *syntax.Call) {
	if isInert(s.Step) {
		return
	}
	s.drop(dropCall)
	s.add(repeatCall, "repeat "+quoted(s.Step), copyOf(s.Decl), withoutUnwind(s.Decl))
	if form.Idempotent && s.Flag != nil { // with no retry around it, the word does nothing
		plain := copyOf(form)
		plain.Idempotent, plain.Across = false, syntax.Word{}
		s.addForm(dropIdempotent, "drop `idempotent` from "+quoted(s.Step), plain)
	}
	if form.NeverLate && len(s.Effects) > 0 { // with no look-up, few checks could tell
		plain := copyOf(form)
		plain.NeverLate = false
		s.addForm(dropNeverLate, "drop `never late` from "+quoted(s.Step), plain)
	}
}

// isInert reports whether a call only marks a place in a translated process.
func isInert(call *model.Step) bool { return call.Decl.Origin.Inert }

// callIn returns the call that a step comes to: itself, or all that a guard or a group holds.
func callIn(s *model.Step) *model.Step {
	for s != nil && (s.Kind == model.Try || s.Kind == model.Retry || s.Kind == model.Group) && len(s.Body()) == 1 {
		s = s.Body()[0]
	}
	if s == nil || s.Kind != model.Call || isInert(s) {
		return nil
	}
	return s
}

// reorder swaps a call with the next, and runs the two side by side. An await may stand for one of them.
func (s *site) reorder() {
	if s.next == nil || s.next.JumpedTo || s.JumpedTo {
		return
	}
	first, second := callIn(s.Step), callIn(s.next)
	if first != nil && s.next.Kind == model.Await {
		second = s.next
	} else if second != nil && s.Kind == model.Await {
		first = s.Step
	}
	if first == nil || second == nil || first.Name == second.Name {
		return
	}
	pair := quoted(first) + " and " + quoted(second)
	this, next := copyOf(s.Decl), copyOf(s.next.Decl)
	branches := syntax.Steps{Items: []*syntax.Step{this, next}}
	fork := &syntax.Step{Range: s.Decl.Range, Form: &syntax.Parallel{Branches: branches}}
	for _, m := range []*mutant{
		s.add(swapCalls, "swap "+pair, next, this),
		s.add(runInParallel, "run "+pair+" in parallel", fork),
	} {
		m.edit[s.next.Decl] = nil
		m.affected = []*model.Step{first, second}
	}
}

func (s *site) compensation() {
	if s.Unwind == nil {
		return
	}
	mutants := []*mutant{s.add(dropCompensation, "drop the compensation of "+quoted(s.Step), withoutUnwind(s.Decl))}
	if s.UnwindAlways {
		plain := copyOf(s.Decl)
		plain.Unwind = copyOf(plain.Unwind)
		plain.Unwind.Always = false
		mutants = append(mutants, s.add(dropAlways, "drop `always` from the compensation of "+quoted(s.Step), plain))
	}
	for _, m := range mutants {
		m.at, m.step = s.Unwind.Span, s.Unwind
		m.affected = []*model.Step{s.Step, s.Unwind}
	}
}

// neighbours returns the numbers next to one that is written.
func neighbours(limit syntax.Limit) (limits []syntax.Limit) {
	for _, n := range []int{limit.Value - 1, limit.Value + 1} {
		if limit.Value > 0 && n > 0 && n <= syntax.MaxNumber {
			limits = append(limits, syntax.Limit{Count: syntax.Count{Range: limit.Range, Value: n}})
		}
	}
	return limits
}

func (s *site) changeOfNumber(from, to syntax.Limit, noun string) string {
	return fmt.Sprintf("give %s %s in place of %d", quoted(s.Step), result.Plural(to.Value, noun), from.Value)
}

func (s *site) retry(form *syntax.Retry) {
	for i, clause := range form.Clauses {
		for _, attempts := range neighbours(clause.Attempts) {
			other := copyOf(form)
			other.Clauses = slices.Clone(form.Clauses)
			other.Clauses[i] = copyOf(clause)
			other.Clauses[i].Attempts = attempts
			m := s.addForm(changeNumber, s.changeOfNumber(clause.Attempts, attempts, "attempt"), other)
			m.on(slices.DeleteFunc(s.Ways(), func(way model.Way) bool { return way == model.Passes })...)
		}
	}
}

func (s *site) rounds(limit syntax.Limit, with func(syntax.Limit) syntax.StepForm) {
	for _, other := range neighbours(limit) {
		s.addForm(changeNumber, s.changeOfNumber(limit, other, "round"), with(other))
	}
}

func (s *site) while(form *syntax.While) {
	negated := copyOf(form)
	negated.Condition = form.Condition.Negated()
	s.addForm(negate, "negate "+quoted(s.Step), negated)
	s.rounds(form.Max, func(limit syntax.Limit) syntax.StepForm {
		while := copyOf(form)
		while.Max = limit
		return while
	})
}

// saga moves its last step out, so that nothing is rolled back if that fails. Moving the
// first would change nothing, as there is nothing to roll back yet, and any other is a swap too.
func (s *site) saga(form *syntax.Saga) {
	body := s.Body()
	if len(body) < 2 {
		return
	}
	last := body[len(body)-1]
	shorter := copyOf(form)
	shorter.Body.Steps = form.Body.Steps[:len(body)-1]
	moved := withoutUnwind(last.Decl)
	if !moved.Actor.Present() {
		moved.Actor = s.Decl.Actor
	}
	m := s.add(moveOutOfSaga, "move "+quoted(last)+" out of its saga", withForm(s.Decl, shorter), moved)
	m.at, m.affected = last.Span, []*model.Step{last, s.Step}
	m.on(model.RollsBack)
}
