package syntax

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"archlang/lang/diag"
	"archlang/lang/lazy"
)

// The printer has two halves. print*.go says which tokens a node consists of. This
// file puts them on lines.
//
// A tree that is built by hand has no source, and gets one item on a line. For a parsed
// file the printer also moves through the source: before a token whose place it knows,
// it writes the comments that lie before that place, and looks at the gap for what
// the author chose: a blank line, a line break, or none. It never decides by the
// width of a line, so a second pass finds the same gaps and changes nothing.

const indentation = "    "

// written is what the output ends with.
type written uint8

const (
	code         written = iota
	openingBrace         // of a block with a line for each item
	closingBrace         // of such a block
	skippedText
	lineComment
	leadingComment // `/* */` comments, with no code before them on their line
)

type printer struct {
	out   []byte
	depth int
	last  written
	// glued asks for no space before the next token.
	glued bool
	// brackets counts the open `[` and `(`, inside which a line may break anywhere.
	brackets int
	// mayBreak is set after a `:` or a `,`.
	mayBreak bool

	source   string
	comments []Comment // those not yet written
	passed   int32     // the end of the source that has been written
	trailing []int     // where in out each comment that ends a line of code starts
}

// token writes text after a space.
func (p *printer) token(text string) {
	if !p.glued {
		p.out = append(p.out, ' ')
	}
	p.out = append(p.out, text...)
	p.glued, p.mayBreak, p.last = false, false, code
}

func (p *printer) tokenIf(present bool, text string) {
	if present {
		p.token(text)
	}
}

// sign writes punctuation that follows its word with no space.
func (p *printer) sign(text string) {
	p.glued = true
	p.token(text)
	p.mayBreak = text == ":" || text == ","
}

func (p *printer) open(bracket string) {
	p.token(bracket)
	p.glued = true
	p.brackets++
}

func (p *printer) close(bracket string) {
	p.sign(bracket)
	p.brackets--
}

// leaf writes a token as the source spells it, if there is one.
func (p *printer) leaf(at diag.Range, text string) {
	if p.source == "" {
		p.token(text)
		return
	}
	p.moveTo(at.Start)
	p.token(p.source[at.Start:at.End])
	p.passed = at.End
}

// gap returns the source from what has been written up to an offset.
func (p *printer) gap(offset int32) string {
	if p.source == "" || offset <= p.passed {
		return ""
	}
	return p.source[p.passed:offset]
}

func (p *printer) breaksBefore(offset int32) bool { return strings.Contains(p.gap(offset), "\n") }

func (p *printer) hasCommentBefore(offset int32) bool {
	return len(p.comments) > 0 && p.comments[0].Start < offset
}

// moveTo goes to a place inside an item. It keeps a line break where the language allows one.
func (p *printer) moveTo(offset int32) {
	if (p.mayBreak || p.brackets > 0) && p.breaksBefore(offset) {
		p.startLine(offset, p.depth+1, false)
		return
	}
	// Any other comment waits for the end of the line.
	for p.hasCommentBefore(offset) && !p.comments[0].endsLine() {
		mayBreak := p.mayBreak
		p.comment()
		p.mayBreak = mayBreak
	}
	p.passed = max(p.passed, offset)
}

func (c Comment) isLine() bool { return strings.HasPrefix(c.Text, "//") }

func (c Comment) endsLine() bool { return c.isLine() || strings.Contains(c.Text, "\n") }

func (p *printer) comment() {
	c := p.comments[0]
	p.comments = p.comments[1:]
	p.token(strings.TrimRight(c.Text, " \t"))
	p.passed = max(p.passed, c.End)
}

// startLine begins the line of what stands at an offset, after the comments before it.
func (p *printer) startLine(offset int32, depth int, keepBlank bool) {
	p.flushComments(offset, depth, keepBlank)
	if p.last != leadingComment || p.breaksBefore(offset) {
		p.newLine(offset, depth, keepBlank)
	}
	p.passed = max(p.passed, offset)
	p.mayBreak = false
}

// flushComments writes the comments before an offset, each at the end of the line
// if it was there, and otherwise on a line of its own.
func (p *printer) flushComments(offset int32, depth int, keepBlank bool) {
	for p.hasCommentBefore(offset) {
		next := p.comments[0]
		ownLine := len(p.out) == 0 || p.last == lineComment || p.breaksBefore(next.Start)
		leads := ownLine || p.last == leadingComment
		if ownLine {
			p.newLine(next.Start, depth, keepBlank)
		} else {
			p.glued = false
		}
		if !leads && next.isLine() {
			p.trailing = append(p.trailing, len(p.out))
		}
		p.comment()
		switch {
		case next.isLine():
			p.last = lineComment
		case leads:
			p.last = leadingComment
		}
	}
}

// newLine ends the line, keeps a blank one that stands before an offset, and indents.
func (p *printer) newLine(offset int32, depth int, keepBlank bool) {
	if len(p.out) > 0 {
		p.out = append(p.out, '\n')
		if keepBlank && p.last != openingBrace && blankLine().MatchString(p.gap(offset)) {
			p.out = append(p.out, '\n')
		}
	}
	for range depth {
		p.out = append(p.out, indentation...)
	}
	p.glued = true
}

var blankLine = lazy.Regexp(`\n\s*\n`)

// text returns the output, with the comments that end neighbouring lines aligned.
func (p *printer) text() string {
	var out strings.Builder
	out.Grow(len(p.out))
	copied := 0
	for rest := p.trailing; len(rest) > 0; {
		n, widest := 1, p.column(rest[0])
		for ; n < len(rest) && bytes.Count(p.out[rest[n-1]:rest[n]], []byte("\n")) == 1; n++ {
			widest = max(widest, p.column(rest[n]))
		}
		for _, at := range rest[:n] {
			out.Write(p.out[copied:at])
			out.WriteString(strings.Repeat(" ", widest-p.column(at)))
			copied = at
		}
		rest = rest[n:]
	}
	out.Write(p.out[copied:])
	return out.String()
}

func (p *printer) column(at int) int {
	return utf8.RuneCount(p.out[bytes.LastIndexByte(p.out[:at], '\n')+1 : at])
}
