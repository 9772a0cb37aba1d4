// Package report draws results: for a terminal, for CI systems and for people
// reading a pull request. Every format is made from package result's data alone.
package report

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Printable spells out line ends, control characters and the marks that reorder
// text, so that a name can neither forge a line nor drive a terminal.
func Printable(text string) string {
	hidden := func(r rune) bool {
		return r == utf8.RuneError || !unicode.IsGraphic(r) && r != '\u200C' && r != '\u200D'
	}
	if !strings.ContainsFunc(text, hidden) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if hidden(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Columns returns how wide text is on a terminal, or in any font of fixed width.
func Columns(text string) (n int) {
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case unicode.In(r, unicode.Mn, unicode.Cf):
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			n += 2
		default:
			n++
		}
	}
	return n
}

func pad(text string, to int) string { return text + strings.Repeat(" ", max(0, to-Columns(text))) }

// ink is the parameter of an ANSI colour sequence.
type ink string

const (
	plain  ink = ""
	bold   ink = "1"
	faint  ink = "2"
	red    ink = "1;31"
	green  ink = "32"
	yellow ink = "1;33"
	cyan   ink = "36"
)

// piece is text in one ink.
type piece struct {
	ink  ink
	text string
}

// page gathers lines of text. All text goes through line, which makes it printable.
type page struct {
	strings.Builder
	colour bool
}

func (p *page) line(indent int, pieces ...piece) {
	for len(pieces) > 0 && strings.TrimSpace(pieces[len(pieces)-1].text) == "" {
		pieces = pieces[:len(pieces)-1]
	}
	for i, piece := range pieces {
		text := Printable(piece.text)
		if i == 0 {
			p.WriteString(strings.Repeat(" ", indent))
		}
		if i == len(pieces)-1 {
			text = strings.TrimRight(text, " ")
		}
		if p.colour && piece.ink != plain {
			text = "\x1b[" + string(piece.ink) + "m" + text + "\x1b[0m"
		}
		p.WriteString(text)
	}
	p.WriteByte('\n')
}

func (p *page) linef(indent int, format string, args ...any) {
	p.line(indent, piece{plain, fmt.Sprintf(format, args...)})
}
