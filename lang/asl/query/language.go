package query

import (
	"strings"

	"archlang/lang/asl/document"
)

// Language reports whether a definition or a state is in JSONata. If a deployment fills its
// QueryLanguage in, that is taken to be the one in which countRefusals finds less wrong.
func Language(object *document.Node, otherwise bool, countRefusals func(isJSONata bool) int) (bool, []Refusal) {
	switch language := object.Get("QueryLanguage"); {
	case language == nil:
		return otherwise, nil
	case language.IsUnknown():
		ofJSONata, ofJSONPath := countRefusals(true), countRefusals(false)
		return ofJSONata < ofJSONPath || ofJSONata == ofJSONPath && holdsJSONata(object), nil
	case language.Text != "JSONata" && language.Text != "JSONPath":
		refusal := Refusal{At: language.Range, Message: "`QueryLanguage` must be JSONata or JSONPath"}
		return strings.EqualFold(language.Text, "JSONata"), []Refusal{refusal}
	default:
		return language.Text == "JSONata", nil
	}
}

func holdsJSONata(object *document.Node) bool {
	for node := range object.All {
		if node.Is(document.String) && looksLikeJSONata(node.Text) {
			return true
		}
	}
	return false
}

// languageOf reports whether a state is in JSONata.
func (m *Reader) languageOf(state *document.Node, stateType string) (bool, []Refusal) {
	language := state.Get("QueryLanguage")
	switch {
	case m.JSONata && language.IsUnknown():
		return true, nil
	case m.JSONata && language.TextOf() == "JSONPath":
		return false, []Refusal{{
			At: language.Range, Message: "a definition in JSONata cannot have a state in JSONPath",
			Hint: "make JSONPath the definition's language, and give the other states JSONata",
		}}
	}
	return Language(state, m.JSONata, func(isJSONata bool) int {
		_, refusals := m.stateIn(isJSONata, state, stateType)
		return len(refusals)
	})
}
