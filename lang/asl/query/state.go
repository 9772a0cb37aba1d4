package query

import (
	"fmt"
	"slices"
	"strings"

	"archlang/lang/asl/document"
	"archlang/lang/diag"
)

// Fields is what one state does with data. An expression is nil where the state has no such field.
type Fields struct {
	JSONata   bool
	InputPath *Expr
	// Arguments is also JSONPath's Parameters.
	Arguments *Expr
	// Settings holds the other fields that are read before the state does its work, such as TimeoutSecondsPath.
	Settings []*Expr
	// Result is that of a Pass.
	Result *Expr
	// Items is also JSONPath's ItemsPath. It is Unknown if an ItemReader gives the items.
	Items, ItemSelector *Expr
	ResultSelector      *Expr
	// Exit is that of a state that succeeds, or of a Choice's Default.
	Exit
	Rules    []Rule
	Catchers []Exit
}

// Exit is what is handed on by one way out of a state.
type Exit struct {
	Assign     *Expr
	ResultPath Placement
	// Output is also JSONPath's OutputPath.
	Output *Expr
}

// Rule is one of a Choice's rules.
type Rule struct {
	Condition *Expr
	Exit
}

// Refusal is something that AWS would not deploy.
type Refusal struct {
	At            diag.Range
	Message, Hint string
}

// maxValues bounds the values that are read of one definition. YAML's aliases can repeat them without end.
const maxValues = 2_000_000

// Reader reads the states of one definition.
type Reader struct {
	// JSONata is the definition's own query language.
	JSONata bool
	values  int
}

type stateReader struct {
	*Fields
	machine  *Reader
	refusals []Refusal
}

func (r *stateReader) spend() bool {
	r.machine.values++
	return r.machine.values <= maxValues
}

func (r *stateReader) refuse(at diag.Range, hint, format string, args ...any) {
	r.refusals = append(r.refusals, Refusal{at, fmt.Sprintf(format, args...), hint})
}

// State reads the fields of a state of some Type.
func (m *Reader) State(node *document.Node, stateType string) (*Fields, []Refusal) {
	isJSONata, refusals := m.languageOf(node, stateType)
	fields, more := m.stateIn(isJSONata, node, stateType)
	return fields, append(refusals, more...)
}

func (m *Reader) stateIn(isJSONata bool, node *document.Node, stateType string) (*Fields, []Refusal) {
	r := &stateReader{Fields: &Fields{JSONata: isJSONata}, machine: m}
	r.Exit = r.exit(node)
	r.input(node, stateType)
	r.settings(node)
	if stateType == "Map" {
		r.items(node)
	}
	for _, rule := range itemsOf(node.Get("Choices")) {
		r.Rules = append(r.Rules, Rule{r.condition(rule), r.exit(rule)})
	}
	for _, catcher := range itemsOf(node.Get("Catch")) {
		r.Catchers = append(r.Catchers, r.exit(catcher))
	}
	return r.Fields, r.refusals
}

func itemsOf(list *document.Node) []*document.Node {
	if list == nil {
		return nil
	}
	return list.Items
}

// counterparts says what JSONata has instead of a field of JSONPath, unless that is just its name without `Path`.
var counterparts = map[string]string{
	"InputPath": "Arguments", "Parameters": "Arguments", "Result": "Output", "ResultSelector": "Output",
	"ResultPath": "Output", "OutputPath": "Output",
}

var jsonataFields = map[string]string{
	"Arguments": "Parameters", "Output": "OutputPath", "Items": "ItemsPath", "Condition": "Variable",
}

// checkLanguage refuses the fields of the other query language.
func (r *stateReader) checkLanguage(node *document.Node) {
	for _, member := range node.Members {
		isOfJSONPath := counterparts[member.Key] != "" || member.Key == "ItemsPath" ||
			slices.Contains(settings, strings.TrimSuffix(member.Key, "Path")) && strings.HasSuffix(member.Key, "Path")
		if r.JSONata && isOfJSONPath || !r.JSONata && jsonataFields[member.Key] != "" && member.Key != "Condition" {
			r.refuseLanguage(member)
		}
	}
}

func (r *stateReader) refuseLanguage(member document.Member) {
	if !r.JSONata {
		hint := fmt.Sprintf("use `%s`, or set `QueryLanguage` to JSONata", jsonataFields[member.Key])
		r.refuse(member.KeyRange, hint, "`%s` is a field of JSONata, and this state is in JSONPath", member.Key)
		return
	}
	instead := counterparts[member.Key]
	if instead == "" {
		instead = strings.TrimSuffix(member.Key, "Path")
	}
	const message = "`%s` is a field of JSONPath, and this state is in JSONata"
	r.refuse(member.KeyRange, "use `"+instead+"`", message, member.Key)
}

// exit reads a state, a rule or a catcher.
func (r *stateReader) exit(node *document.Node) Exit {
	r.checkLanguage(node)
	exit := Exit{Assign: r.template(node.Get("Assign"), "Assign")}
	if r.JSONata {
		exit.Output = r.template(node.Get("Output"), "Output")
	} else {
		exit.ResultPath = r.placement(node.Get("ResultPath"))
		exit.Output = r.filter(node.Get("OutputPath"), "OutputPath")
	}
	return exit
}

func (r *stateReader) input(node *document.Node, stateType string) {
	if r.JSONata {
		r.Arguments = r.template(node.Get("Arguments"), "Arguments")
		return
	}
	r.InputPath = r.filter(node.Get("InputPath"), "InputPath")
	r.ResultSelector = r.template(node.Get("ResultSelector"), "ResultSelector")
	r.Result = r.value(node.Get("Result"), "Result", false)
	if stateType == "Map" { // it is the old name of ItemSelector
		r.ItemSelector = r.template(node.Get("Parameters"), "Parameters")
	} else {
		r.Arguments = r.template(node.Get("Parameters"), "Parameters")
	}
}

// settings take JSONata, or a path in a field with `Path` after the name.
var settings = strings.Fields(`TimeoutSeconds HeartbeatSeconds Seconds Timestamp Error Cause MaxConcurrency
	ToleratedFailureCount ToleratedFailurePercentage`)

func (r *stateReader) settings(node *document.Node) {
	for _, name := range settings {
		value := node.Get(name)
		switch isWorkedOut := value.Is(document.String) && looksLikeJSONata(value.Text); {
		case isWorkedOut && r.JSONata:
			r.addSetting(r.template(value, name))
		case isWorkedOut && name != "Error" && name != "Cause":
			r.refuse(value.Range, "use `"+name+"Path`, or set `QueryLanguage` to JSONata",
				"`%s` holds JSONata, and this state is in JSONPath", name)
		case !r.JSONata:
			r.addSetting(r.reference(node.Get(name+"Path"), name+"Path"))
		}
	}
	r.addSetting(r.template(node.Get("Credentials"), "Credentials"))
	r.addSetting(r.template(node.Get("ItemReader").Get("Parameters"), "ItemReader"))
	r.addSetting(r.template(node.Get("ItemReader").Get("Arguments"), "ItemReader"))
}

func (r *stateReader) addSetting(e *Expr) {
	if e != nil {
		r.Settings = append(r.Settings, e)
	}
}

func (r *stateReader) items(node *document.Node) {
	if selector := node.Get("ItemSelector"); selector != nil {
		r.ItemSelector = r.template(selector, "ItemSelector")
	}
	switch {
	case node.Get("ItemReader") != nil:
		r.Items = unknown()
	case r.JSONata:
		r.Items = r.template(node.Get("Items"), "Items")
	default:
		r.Items = r.path(node.Get("ItemsPath"), "ItemsPath")
	}
}

// Each visits the expressions of a state. isPassedOn is false of those whose values go only to a service.
func (f *Fields) Each(isTask bool, visit func(e *Expr, isPassedOn bool)) {
	for _, setting := range f.Settings {
		visit(setting, false)
	}
	visit(f.Arguments, !isTask)
	exits := append([]Exit{f.Exit}, f.Catchers...)
	passedOn := []*Expr{f.InputPath, f.Result, f.Items, f.ItemSelector, f.ResultSelector}
	for _, rule := range f.Rules {
		exits, passedOn = append(exits, rule.Exit), append(passedOn, rule.Condition)
	}
	for _, exit := range exits {
		passedOn = append(passedOn, exit.Assign, exit.Output)
	}
	for _, e := range passedOn {
		visit(e, true)
	}
}
