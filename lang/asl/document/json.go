package document

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"archlang/lang/diag"
	"archlang/lang/lazy"
)

// stringOrSubstitution finds substitutions, and steps over the strings that may hold them.
var stringOrSubstitution = lazy.Regexp(`"(?:[^"\\]|\\.)*"|\$\{[^{}"\n]*\}`)

// quoteSubstitutions turns each bare `${Name}`, which is no JSON, into a string of the same length.
func quoteSubstitutions(text string) string {
	return stringOrSubstitution().ReplaceAllStringFunc(text, func(found string) string {
		if found[0] == '"' {
			return found
		}
		return `"` + strings.Repeat("_", len(found)-2) + `"`
	})
}

type jsonReader struct {
	text    string
	decoder *jsontext.Decoder
}

func parseJSON(text string) (*Node, *mistake) {
	root, problem := decodeJSON(text, text)
	if problem != nil && strings.Contains(text, "${") {
		return decodeJSON(text, quoteSubstitutions(text))
	}
	return root, problem
}

// decodeJSON reads valid, which is the text but for its bare substitutions.
func decodeJSON(text, valid string) (*Node, *mistake) {
	options := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	r := &jsonReader{text, jsontext.NewDecoder(strings.NewReader(valid), options...)}
	root, problem := r.value()
	if problem != nil {
		return nil, problem
	}
	if rest := strings.TrimLeft(text[r.decoder.InputOffset():], " \t\r\n"); rest != "" {
		return nil, &mistake{len(text) - len(rest), "this is not valid JSON: there is more text after the end"}
	}
	return root, nil
}

// token reads the next token, and finds where it starts.
func (r *jsonReader) token() (jsontext.Token, diag.Range, *mistake) {
	after := int(r.decoder.InputOffset())
	token, err := r.decoder.ReadToken()
	if err != nil {
		offset, message := ExplainJSON(err, len(r.text))
		return token, diag.Range{}, &mistake{offset, message}
	}
	end := int(r.decoder.InputOffset())
	start := end - len(strings.TrimLeft(r.text[after:end], " \t\r\n,:"))
	return token, rangeOf(start, end), nil
}

// ExplainJSON words an error of the decoder, and finds its place in a text of some length.
func ExplainJSON(err error, length int) (offset int, message string) {
	syntactic, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) {
		return length, "this is not valid JSON: it ends too soon"
	}
	return int(syntactic.ByteOffset), fmt.Sprintf("this is not valid JSON: %v", syntactic.Err)
}

func (r *jsonReader) value() (*Node, *mistake) {
	token, at, problem := r.token()
	if problem != nil {
		return nil, problem
	}
	if r.decoder.StackDepth() > MaxNesting {
		return nil, tooDeep(at)
	}
	node := &Node{Range: at, Text: token.String()}
	switch kind := token.Kind(); {
	case kind == '{':
		node.Kind, node.Text = Object, ""
		return node, r.members(node)
	case kind == '[':
		node.Kind, node.Text = List, ""
		return node, r.items(node)
	case r.text[at.Start] == '$':
		node.Kind, node.Text = Deferred, r.text[at.Start:at.End]
	case kind == '"':
		node.Kind = String
	case kind == '0':
		node.Kind = Number
	case kind == 't' || kind == 'f':
		node.Kind = Bool
	}
	return node, nil
}

func tooDeep(at diag.Range) *mistake {
	return &mistake{int(at.Start), fmt.Sprintf("this nests deeper than the limit of %d", MaxNesting)}
}

func (r *jsonReader) members(object *Node) *mistake {
	for r.decoder.PeekKind() != '}' {
		key, problem := r.value()
		if problem != nil {
			return problem
		}
		value, problem := r.value()
		if problem != nil {
			return problem
		}
		object.Members = append(object.Members, Member{key.Text, key.Range, value})
	}
	_, _, problem := r.token()
	return problem
}

func (r *jsonReader) items(list *Node) *mistake {
	for r.decoder.PeekKind() != ']' {
		item, problem := r.value()
		if problem != nil {
			return problem
		}
		list.Items = append(list.Items, item)
	}
	_, _, problem := r.token()
	return problem
}

func quote(text string) string {
	quoted, _ := jsontext.AppendQuote(nil, text) // it replaces what is not UTF-8, and says so
	return string(quoted)
}
