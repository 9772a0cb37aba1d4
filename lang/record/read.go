package record

import (
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"archlang/lang/asl/document"
	"archlang/lang/diag"
	"archlang/lang/lazy"
)

// A file is told by the first key that only one format has. Keys inside a string have escaped quotes.
var tellingKey = lazy.Regexp(`"(eventId|eventType|events)"\s*:|(?i:"(step|event|end)")\s*:\s*"`)

// Read reads a Temporal history or a log. It returns neither a run nor a problem if the file is something else.
func Read(name string, data []byte) (*Run, *diag.Diagnostic) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	if err != nil {
		return nil, new(diag.FileErrorf(name, "the file is not valid text: %v", err))
	}
	r := &reader{source: &diag.Source{Name: name, Text: strings.ReplaceAll(text, "\r\n", "\n")}}
	r.decoder = jsontext.NewDecoder(strings.NewReader(r.source.Text), jsontext.AllowInvalidUTF8(true))
	key := tellingKey().FindStringSubmatch(text)
	isNamedAsLog := slices.Contains([]string{".jsonl", ".ndjson", ".log"}, strings.ToLower(path.Ext(name)))
	switch {
	case key != nil && key[2] != "":
		return r.log()
	case key == nil && !isNamedAsLog, key != nil && key[1] == "events" && !strings.Contains(text, `"eventType"`):
		return nil, nil
	case key == nil, isNamedAsLog && !strings.Contains(text, `EventAttributes"`): // a log may have an `eventId` too
		return r.log()
	}
	return r.history(key[1] != "events")
}

type reader struct {
	source  *diag.Source
	decoder *jsontext.Decoder
}

func (r *reader) spanAt(offset int) diag.Span {
	return r.source.Span(diag.Range{Start: int32(offset), End: int32(offset)})
}

func errorAt(at diag.Span, format string, args ...any) *diag.Diagnostic {
	d := diag.Errorf(at, format, args...)
	d.Location = d.Bare() // the line may be a whole history
	return &d
}

// next decodes the next value, and returns where it starts.
func (r *reader) next(value any) (diag.Span, *diag.Diagnostic) {
	raw, err := r.decoder.ReadValue()
	if err != nil {
		return diag.Span{}, r.notJSON(err)
	}
	at := r.spanAt(int(r.decoder.InputOffset()) - len(raw))
	if json.Unmarshal(raw, value, jsontext.AllowInvalidUTF8(true)) != nil {
		return at, errorAt(at, "an object is needed here")
	}
	return at, nil
}

func (r *reader) notJSON(err error) *diag.Diagnostic {
	offset, message := document.ExplainJSON(err, len(r.source.Text))
	return errorAt(r.spanAt(min(offset, len(strings.TrimRight(r.source.Text, "\n")))), "%s", message)
}

// isAtEnd reports whether only white space is left.
func (r *reader) isAtEnd() bool {
	return strings.TrimLeft(r.source.Text[r.decoder.InputOffset():], " \t\r\n") == ""
}
