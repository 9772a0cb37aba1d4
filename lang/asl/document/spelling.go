package document

import (
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"archlang/lang/diag"
	"archlang/lang/lazy"
)

// origin is a text that was parsed: a file that starts at base, or a string whose bytes have places.
type origin struct {
	text   string
	base   int32
	places []int32
}

func (o *origin) place(offset int32) int32 {
	if len(o.places) == 0 {
		return o.base + offset
	}
	return o.places[min(int(offset), len(o.places)-1)]
}

func (o *origin) rangeOf(r diag.Range) diag.Range {
	start := o.place(r.Start)
	if r.End <= r.Start {
		return diag.Range{Start: start, End: start}
	}
	return diag.Range{Start: start, End: max(start, o.place(r.End-1)+1)}
}

// spelling says where each byte of a string is written. Few strings are asked, so it is worked out on demand.
type spelling struct {
	origin *origin
	start  int32 // in the origin's text
	places []int32
}

// moveTo turns the offsets of a tree that was just parsed into places.
func (n *Node) moveTo(o *origin) {
	moved := &spelling{} // marks what an alias may lead to again
	for node := range n.All {
		if node.spelling != nil {
			continue
		}
		node.spelling = moved
		if node.Kind == String {
			node.spelling = &spelling{origin: o, start: node.Range.Start}
		}
		node.Range = o.rangeOf(node.Range)
		for i, member := range node.Members {
			node.Members[i].KeyRange = o.rangeOf(member.KeyRange)
		}
	}
}

// places gives the place of each byte of the node's text.
func (n *Node) places() []int32 {
	s := n.spelling
	if s == nil || s.origin == nil && s.places == nil {
		return appendSpread(nil, len(n.Text), n.Range)
	}
	if s.places == nil {
		start := int(s.start) + len(opening().FindString(s.origin.text[s.start:]))
		hasEscapes := start > int(s.start) && s.origin.text[start-1] == '"'
		s.places = s.origin.find(n.Text, start, hasEscapes)
	}
	return s.places
}

// opening matches what comes before the content of a string: YAML's tag and anchor, and a quote or a block's header.
var opening = lazy.Regexp(`^(?:[!&]\S*\s+)*(?:["']|[|>].*\n)?`)

// appendSpread gives some bytes the places of a range that does not spell them one by one.
func appendSpread(places []int32, length int, at diag.Range) []int32 {
	for range length {
		places = append(places, at.Start)
	}
	if length > 1 {
		places[len(places)-1] = max(at.Start, at.End-1)
	}
	return places
}

// Literal returns a string that a file spells in some range, with or without backslash escapes.
func Literal(text, spelt string, at diag.Range, hasEscapes bool) *Node {
	o := &origin{text: spelt, base: at.Start}
	return &Node{Kind: String, Range: at, Text: text, spelling: &spelling{places: o.find(text, 0, hasEscapes)}}
}

// find steps through a string and its origin, and passes over what only that has: escapes, and indentation.
func (o *origin) find(text string, at int, hasEscapes bool) []int32 {
	places := make([]int32, 0, len(text))
	for rest := text; rest != ""; {
		want, size := utf8.DecodeRuneInString(rest)
		start, end := findSpelling(o.text, at, want, hasEscapes)
		for i := range size {
			places = append(places, o.place(int32(min(start+i, max(start, end-1)))))
		}
		if want == '"' && end > start { // so that a string's range takes in all of a closing \"
			places[len(places)-1] = o.place(int32(end - 1))
		}
		rest, at = rest[size:], end
	}
	return places
}

// findSpelling finds the next place that spells a character. White space matches at once, as YAML may fold it.
func findSpelling(file string, from int, want rune, hasEscapes bool) (start, end int) {
	for start = from; start < len(file); start = end {
		got, size := utf8.DecodeRuneInString(file[start:])
		if got == '\\' && hasEscapes {
			got, size = unescape(file[start:])
		}
		end = start + size
		if got == want || got == utf8.RuneError {
			return start, end
		}
		if want <= ' ' {
			return start, start
		}
	}
	return len(file), len(file)
}

// unescape reads the escape that a text starts with. Half of a surrogate pair stands for any character.
func unescape(text string) (char rune, size int) {
	const pair = len(`\uD83D\uDE00`)
	if char, _, rest, err := strconv.UnquoteChar(text, '"'); err == nil {
		return char, len(text) - len(rest)
	}
	if len(text) >= pair && text[1] == 'u' {
		code, _ := strconv.ParseUint(text[2:6], 16, 16) // on an error it is 0, which is no surrogate
		if utf16.IsSurrogate(rune(code)) {
			return utf8.RuneError, pair
		}
	}
	return '\\', 1
}
