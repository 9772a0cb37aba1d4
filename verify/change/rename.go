package change

import (
	"fmt"
	"maps"
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"archlang/lang/lazy"
	"archlang/lang/model"
	"archlang/lang/syntax"
	"archlang/result"
)

// renames maps words of a process on the base to what the head calls them.
type renames map[string]string

// wordsOf lists what a test can name of a step.
func wordsOf(s *model.Step) []string {
	name := s.Name
	if s.Condition != nil || s.Variable != nil {
		name = "" // a step that turns to another variable or condition is changed, and not renamed
	}
	words := slices.Concat([]string{name, s.Label, s.Caller}, s.Causes, s.Refusals, s.BlockRefusals())
	for _, arm := range s.Arms {
		words = append(append(words, arm.Name), arm.Causes...)
	}
	return words
}

func countWords(p *model.Process) map[string]int {
	counts := map[string]int{}
	for _, s := range p.Steps {
		for _, word := range wordsOf(s) {
			counts[word]++
		}
	}
	return counts
}

// findRenames lines up the steps of two versions, with the words that only one has blanked out.
// A word was renamed if each of its places lines up with one new word, which has no others.
func findRenames(old, p *model.Process) renames {
	oldCounts, counts := countWords(old), countWords(p)
	before, after := blanked(old, counts), blanked(p, oldCounts)
	pairs := map[[2]string]int{}
	i, j := 0, 0
	end := lcs.Diff{Start: len(before), End: len(before)}
	for _, difference := range append(lcs.DiffLines(before, after), end) {
		for ; i < difference.Start; i, j = i+1, j+1 {
			words := wordsOf(p.Steps[j])
			for k, from := range wordsOf(old.Steps[i]) {
				pairs[[2]string{from, words[k]}]++
			}
		}
		i, j = difference.End, difference.ReplEnd
	}
	found := renames{}
	for pair, n := range pairs {
		from, to := pair[0], pair[1]
		if from != to && from != "" && to != "" && n == oldCounts[from] && n == counts[to] {
			found[from] = to
		}
	}
	return found
}

// blanked spells each step as its kind and those of its words that the other version has too.
func blanked(p *model.Process, shared map[string]int) []string {
	lines := make([]string, len(p.Steps))
	for i, s := range p.Steps {
		lines[i] = s.Kind.String()
		for _, word := range wordsOf(s) {
			if shared[word] > 0 {
				lines[i] += " " + syntax.Quote(word)
			} else {
				lines[i] += " ?"
			}
		}
	}
	return lines
}

func (r renames) sorted() []string { return slices.Sorted(maps.Keys(r)) }

func (r renames) of(word string) string {
	if to, renamed := r[word]; renamed {
		return to
	}
	return word
}

var outlineWord = lazy.Regexp(`"(\\.|[^"\\])*"|[^\s",:]+`)

// explainAll reports whether two outlines differ in nothing but the renames.
func (r renames) explainAll(before, after string) bool {
	spellings := map[[2]string]bool{}
	for from, to := range r {
		spellings[[2]string{syntax.Spell(from), syntax.Spell(to)}] = true
		spellings[[2]string{syntax.Quote(from), syntax.Quote(to)}] = true
	}
	sameLayout := slices.Equal(outlineWord().Split(before, -1), outlineWord().Split(after, -1))
	word := outlineWord()
	return sameLayout && slices.EqualFunc(word.FindAllString(before, -1), word.FindAllString(after, -1),
		func(from, to string) bool { return from == to || spellings[[2]string{from, to}] })
}

func (r renames) inAssumptions(list []result.Assumption) []result.Assumption {
	list = slices.Clone(list)
	for i := range list {
		list[i].Subject = r.of(list[i].Subject)
		list[i].Causes = slices.Clone(list[i].Causes)
		for k, cause := range list[i].Causes {
			list[i].Causes[k] = r.of(cause)
		}
	}
	return list
}

// inTest renames the words in a test's own tree. Their places stay, so messages quote the text as it was.
func (r renames) inTest(t *syntax.Test) {
	for _, pin := range t.When.Items {
		r.inWords(&pin.Key)
		for i := range pin.Values {
			v := &pin.Values[i]
			r.inWords(&v.Head, &v.Cause, &v.By)
			for k := 0; v.Cases != nil && k < len(v.Cases.Names); k++ {
				r.inWords(&v.Cases.Names[k])
			}
		}
	}
	r.inChecks(t.Given)
	r.inChecks(t.Then)
}

func (r renames) inChecks(checks syntax.Checks) {
	for _, check := range checks.Items {
		switch form := check.Form.(type) {
		case *syntax.StepCheck:
			r.inRef(form.Ref)
		case *syntax.OrderCheck:
			r.inRef(form.Ref)
			r.inRef(form.Other)
		case *syntax.EndCheck:
			r.inWords(&form.Cause.Word)
		case *syntax.ParallelCheck:
			r.inChecks(form.Members)
		case *syntax.TimeCheck, *syntax.FaultsCheck, *syntax.LoopsEndCheck, *syntax.VariableCheck:
		default:
			panic(fmt.Sprintf("unknown form of check: %T", form))
		}
	}
}

func (r renames) inRef(ref syntax.Ref) {
	for i := range ref.Alternatives {
		m := &ref.Alternatives[i]
		r.inWords(&m.Caller, &m.Name, &m.Cause, &m.Answer)
	}
}

func (r renames) inWords(words ...*syntax.Word) {
	for _, word := range words {
		word.Text = r.of(word.Text)
	}
}
