package asl

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"archlang/lang/asl/document"
	"archlang/lang/asl/query"
	"archlang/lang/diag"
)

// What AWS would not deploy, though it can be modelled, is a warning here. An audit makes it an error.

// The rules of an audit that the reading of a definition is enough for.
const (
	RuleInvalid     = "invalid"
	RuleDeadHandler = "dead-handler"
	RuleDeadState   = "dead-state"
)

// finding marks a diagnostic as one of a rule. The state may be nil.
func finding(rule string, s *state, problem diag.Diagnostic) diag.Diagnostic {
	problem.Rule = rule
	if s != nil {
		problem.State = s.name
	}
	return problem
}

func (r *reader) undeployable(s *state, at diag.Range, hint, format string, args ...any) {
	r.report(finding(RuleInvalid, s, r.warningAt(at, format, args...).WithHint(hint)))
}

// readData reads the fields that deal in data, and checks all that AWS is stricter about than a model need be.
func (r *reader) readData(root *document.Node) {
	refuse := func(s *state, refusals []query.Refusal) {
		for _, refusal := range refusals {
			r.undeployable(s, refusal.At, refusal.Hint, "%s", refusal.Message)
		}
	}
	isJSONata, refusals := query.Language(root, false, r.countRefusals)
	refuse(nil, refusals)
	fields := &query.Reader{JSONata: isJSONata}
	for _, s := range r.all {
		s.fields, refusals = fields.State(s.node, s.kind.String())
		refuse(s, refusals)
		r.checkDataFields(s)
		r.checkRanges(s)
		r.checkResource(s)
		retriers, catchers := s.matchers()
		r.checkCatchAll(s, "retrier", retriers)
		r.checkCatchAll(s, "catcher", catchers)
	}
}

// countRefusals counts what would be wrong with the states, if the definition were in one language.
func (r *reader) countRefusals(isJSONata bool) (count int) {
	fields := &query.Reader{JSONata: isJSONata}
	for _, s := range r.all {
		_, refusals := fields.State(s.node, s.kind.String())
		count += len(refusals)
	}
	return count
}

const (
	fieldsOfAny   = "Comment QueryLanguage "
	fieldsOfInput = fieldsOfAny + "InputPath OutputPath Output "
	fieldsOfWork  = fieldsOfInput + "Assign Parameters ResultPath ResultSelector "
)

// ownDataFields lists those of dataFields that each type of state may have.
var ownDataFields = [...]string{
	taskState:     fieldsOfWork + "Arguments Credentials TimeoutSecondsPath HeartbeatSeconds HeartbeatSecondsPath",
	passState:     fieldsOfInput + "Assign Parameters ResultPath Result",
	waitState:     fieldsOfInput + "Assign",
	choiceState:   fieldsOfInput + "Assign",
	succeedState:  fieldsOfInput,
	failState:     fieldsOfAny + "Cause CausePath",
	parallelState: fieldsOfWork + "Arguments",
	mapState:      fieldsOfWork + "Items ItemsPath ItemSelector ItemReader ItemBatcher ResultWriter Label",
}

func (r *reader) checkDataFields(s *state) {
	const longestName = 80
	own := strings.Fields(ownDataFields[s.kind])
	for _, member := range s.node.Members {
		if slices.Contains(dataFields, member.Key) && !slices.Contains(own, member.Key) {
			const message = "the %v state `%s` cannot have `%s`"
			r.undeployable(s, member.KeyRange, "remove it", message, s.kind, s.name, member.Key)
		}
	}
	if utf8.RuneCountInString(s.name) > longestName && !document.HasUnknown(s.name) {
		r.undeployable(s, s.at, "", "the name of a state has at most %d characters", longestName)
	}
}

// numberRange is what AWS allows of a number.
type numberRange struct {
	field       string
	least, most int
}

var (
	stateRanges = []numberRange{
		{"TimeoutSeconds", 1, mostSeconds}, {"HeartbeatSeconds", 1, mostSeconds}, {"MaxConcurrency", 0, 1<<31 - 1},
		{"ToleratedFailureCount", 0, 1<<31 - 1}, {"ToleratedFailurePercentage", 0, 100},
	}
	retrierRanges = []numberRange{{"IntervalSeconds", 1, mostSeconds}, {"MaxDelaySeconds", 1, 31_622_400}}
)

func (r *reader) checkRanges(s *state) {
	check := func(object *document.Node, ranges []numberRange) {
		for _, allowed := range ranges {
			node := object.Get(allowed.field)
			if !node.Is(document.Number) {
				continue
			}
			n, err := strconv.ParseFloat(node.Text, 64)
			if err == nil && (n < float64(allowed.least) || n > float64(allowed.most)) {
				const message = "`%s` must be from %d to %d"
				r.undeployable(s, node.Range, "", message, allowed.field, allowed.least, allowed.most)
			}
		}
	}
	check(s.node, stateRanges)
	if len(s.retriers) == 0 {
		return
	}
	for _, retrier := range s.node.Get("Retry").Items {
		check(retrier, retrierRanges)
		jitter := retrier.Get("JitterStrategy")
		if jitter != nil && !jitter.IsUnknown() && jitter.Text != "FULL" && jitter.Text != "NONE" {
			r.undeployable(s, jitter.Range, "", "`JitterStrategy` must be FULL or NONE")
		}
	}
}

func (r *reader) checkResource(s *state) {
	if r.express && (s.isCallback || strings.Contains(s.action, ".sync")) {
		r.undeployable(s, s.node.Get("Resource").Range, "make the machine a Standard one",
			"an Express machine cannot wait for a job, a callback or an activity, as `%s` does", s.name)
	}
}

func (r *reader) checkCatchAll(s *state, what string, matchers []matcher) {
	for i, m := range matchers {
		at := slices.IndexFunc(m.errors, func(e errorName) bool { return e.name == anyError })
		switch {
		case at < 0:
		case len(m.errors) > 1:
			r.undeployable(s, m.errors[at].at, "", "`%s` must stand alone in its `ErrorEquals`", anyError)
		case i < len(matchers)-1:
			const message = "`%s` must be in the last %s of `%s`"
			r.undeployable(s, m.errors[at].at, "move it to the end", message, anyError, what, s.name)
		}
	}
}
