package syntax

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
	"golang.org/x/text/unicode/norm"

	"archlang/lang/diag"
)

// Word is a path or a string, in normal form.
type Word struct {
	diag.Range
	Text   string
	Quoted bool
}

// Present reports whether an optional word was written.
func (w Word) Present() bool { return w.End > 0 }

// Is reports whether the word is the keyword, which a string never is.
func (w Word) Is(keyword string) bool { return !w.Quoted && w.Text == keyword }

func isWord(t *lexer.Token) bool { return t.Type == nameToken || t.Type == stringToken }

var (
	unescaper = strings.NewReplacer(`\"`, `"`, `\\`, `\`, `\n`, "\n")
	escaper   = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", `\n`)
)

func wordOf(t *lexer.Token) Word {
	w := Word{Range: tokenRange(t), Text: t.Value, Quoted: t.Type == stringToken}
	if w.Quoted {
		if w.Text = w.Text[1 : len(w.Text)-1]; strings.Contains(w.Text, `\`) {
			w.Text = unescaper.Replace(w.Text)
		}
	}
	w.Text = norm.NFC.String(w.Text)
	return w
}

// Parse implements participle.Parseable.
func (w *Word) Parse(lex *lexer.PeekingLexer) error { return w.parseIf(lex, isWord(lex.Peek())) }

func (w *Word) parseIf(lex *lexer.PeekingLexer, ok bool) error {
	if !ok {
		return participle.NextMatch
	}
	*w = wordOf(lex.Next())
	return nil
}

// Path is a word that may not be quoted.
type Path struct{ Word }

// Parse implements participle.Parseable.
func (p *Path) Parse(lex *lexer.PeekingLexer) error {
	return p.parseIf(lex, lex.Peek().Type == nameToken)
}

// String is a word that must be quoted.
type String struct{ Word }

// Parse implements participle.Parseable.
func (s *String) Parse(lex *lexer.PeekingLexer) error {
	return s.parseIf(lex, lex.Peek().Type == stringToken)
}

// ID is "#" and letters or digits.
type ID struct{ Word }

// Parse implements participle.Parseable.
func (i *ID) Parse(lex *lexer.PeekingLexer) error { return i.parseIf(lex, lex.Peek().Type == idToken) }

// Tail is an optional word at the end of a step. It leaves alone a keyword that
// goes on with the step.
type Tail struct{ Word }

// Parse implements participle.Parseable.
func (t *Tail) Parse(lex *lexer.PeekingLexer) error {
	return t.parseUnless(lex, continuesStep(lex.Peek().Value))
}

// CallCause is a Tail that also leaves alone the other tails of its call.
type CallCause struct{ Word }

// Parse implements participle.Parseable.
func (c *CallCause) Parse(lex *lexer.PeekingLexer) error {
	word := lex.Peek().Value
	return c.parseUnless(lex, continuesStep(word) || slices.Contains([]string{"as", "takes", "after", "may", "cannot"}, word))
}

// parseUnless reads a word, unless it is spelt like a keyword and more follows it.
func (w *Word) parseUnless(lex *lexer.PeekingLexer, likeKeyword bool) error {
	return w.parseIf(lex, isWord(lex.Peek()) && (!likeKeyword || atEnd(peek(lex, 1)) || peek(lex, 1).Value == ","))
}

// Count is a whole number.
type Count struct {
	diag.Range
	Value int
}

// Parse implements participle.Parseable.
func (c *Count) Parse(lex *lexer.PeekingLexer) error {
	if lex.Peek().Type != numberToken {
		return participle.NextMatch
	}
	t := lex.Next()
	n, err := strconv.Atoi(t.Value)
	switch {
	case errors.Is(err, strconv.ErrRange) || n > MaxNumber:
		return mistakef(tokenRange(t), "this number is larger than the limit of %d", MaxNumber)
	case err != nil:
		return expected(t, "a whole number")
	}
	*c = Count{tokenRange(t), n}
	return nil
}

// Limit is a number of attempts or rounds: 1 or more, and 0 where none is written.
type Limit struct{ Count }

// Parse implements participle.Parseable.
func (l *Limit) Parse(lex *lexer.PeekingLexer) error {
	err := l.Count.Parse(lex)
	if err == nil && l.Value == 0 {
		return mistakef(l.Range, "the number of attempts or rounds must be 1 or more")
	}
	return err
}

// Quote spells text as a string.
func Quote(text string) string { return `"` + escaper.Replace(text) + `"` }

// Spell writes a word as a path where that means the same in a test, else as a string.
func Spell(word string) string {
	if word == "" || pathLength(word) != len(word) || slices.Contains(keywords, word) {
		return Quote(word)
	}
	return word
}

// keywords is every name that is a keyword somewhere.
var keywords = strings.Fields(`process subprocess test policy of in when given then require aspect labels
	if else select one switch try catch retry on saga unwind await within parallel each while loop max
	break continue do fail finish all as takes after may cannot
	yes no same ok fails any pass elapses happens never sometimes only leads to paired
	time system business total faults and or not where this`)
