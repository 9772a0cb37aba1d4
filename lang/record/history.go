package record

import (
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"archlang/lang/diag"
	"archlang/lang/syntax"
)

// This file reads the JSON of a Temporal history, which is that of the protobuf messages in
// temporal.api.history.v1. temporal.go says what its events mean.

// historyEvent is one event. Its attributes stand under a key that is named after its type.
type historyEvent struct {
	ID   number
	Type string
	attributes
	at diag.Span
}

// attributes holds those that matter, of all types of event.
type attributes struct {
	WorkflowType, ActivityType named
	SignalName, Operation      string
	MarkerName                 string
	Details                    jsontext.Value
	AcceptedRequest            struct{ Input named }

	ScheduledEventID, InitiatedEventID, StartedEventID, WorkflowTaskCompletedEventID number

	StartToFireTimeout, StartToCloseTimeout, ScheduleToCloseTimeout, ScheduleToStartTimeout duration

	RetryPolicy struct {
		InitialInterval, MaximumInterval duration
		BackoffCoefficient               float64
	}
	Attempt              number
	RetryState           string
	Failure, LastFailure *failure
}

type named struct{ Name string }

type failure struct {
	Cause                  *failure
	ApplicationFailureInfo *struct{ Type string }
	TimeoutFailureInfo     *struct{ TimeoutType string }
	CanceledFailureInfo    *struct{}
}

// number is an integer, which protobuf writes in quotes if it has 64 bits.
type number int

func (n *number) UnmarshalJSON(data []byte) error {
	value, err := strconv.Atoi(strings.Trim(string(data), `"`))
	*n = number(value)
	return err
}

// duration is written as seconds, as in "1.5s".
type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	value, err := time.ParseDuration(string(text))
	*d = duration(value)
	return err
}

func (d duration) length() syntax.Duration { return LengthOf(time.Duration(d)) }

// enum spells a value as older tools did, so that `EVENT_TYPE_TIMER_FIRED` is `TimerFired`.
func enum(prefix, value string) string {
	words, isNew := strings.CutPrefix(value, prefix)
	if !isNew {
		return value
	}
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(words, func(r rune) bool { return r == '_' }) {
		name.WriteString(word[:1] + strings.ToLower(word[1:]))
	}
	return name.String()
}

// history reads a file of events. A bare one is just their list, or just the events.
func (r *reader) history(isBare bool) (*Run, *diag.Diagnostic) {
	if problem := r.findEvents(isBare); problem != nil {
		return nil, problem
	}
	var events []*historyEvent
	for !r.isAtEnd() && r.decoder.PeekKind() != ']' {
		e, problem := r.historyEvent()
		if problem != nil {
			return nil, problem
		}
		if int(e.ID) != len(events)+1 {
			return nil, errorAt(e.at, "this is event %d, where event %d is due; fetch the whole history, in order",
				e.ID, len(events)+1)
		}
		events = append(events, e)
	}
	for r.decoder.StackDepth() > 0 {
		if _, err := r.decoder.ReadToken(); err != nil {
			return nil, r.notJSON(err)
		}
	}
	if len(events) == 0 {
		return nil, new(diag.FileErrorf(r.source.Name, "the history has no events"))
	}
	return translate(events)
}

// findEvents moves into the list of events.
func (r *reader) findEvents(isBare bool) *diag.Diagnostic {
	if isBare && r.decoder.PeekKind() == '{' {
		return nil
	}
	for {
		token, err := r.decoder.ReadToken()
		if err != nil {
			return r.notJSON(err)
		}
		if token.Kind() == '[' && (isBare || r.decoder.StackPointer().LastToken() == "events") {
			return nil
		}
	}
}

func (r *reader) historyEvent() (*historyEvent, *diag.Diagnostic) {
	var fields map[string]jsontext.Value
	at, problem := r.next(&fields)
	if problem != nil {
		return nil, problem
	}
	e := &historyEvent{at: at}
	for key, value := range fields {
		var into any
		switch {
		case key == "eventId":
			into = &e.ID
		case key == "eventType":
			into = &e.Type
		case strings.HasSuffix(key, "EventAttributes"):
			into = &e.attributes
		default:
			continue
		}
		if json.Unmarshal(value, into, json.MatchCaseInsensitiveNames(true), jsontext.AllowInvalidUTF8(true)) != nil {
			return nil, errorAt(at, "the `%s` of this event is not as Temporal writes it", key)
		}
	}
	if e.Type == "" {
		return nil, errorAt(at, "this event has no `eventType`")
	}
	e.Type = enum("EVENT_TYPE_", e.Type)
	return e, nil
}
