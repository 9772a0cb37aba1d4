package record

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"archlang/lang/diag"
)

// A step with no outcome has succeeded, and other keys are left alone. So a failure that is told in
// any other way would pass for a success. This file refuses the lines in which that may be so.

// logLine is one line of a log. docs/temporal.md describes it.
type logLine struct {
	step, outcome, event, end, cause string
	// others holds the rest of its keys.
	others map[string]jsontext.Value
}

// plain drops letter case, and the white space around a word.
func plain(word string) string { return strings.ToLower(strings.TrimSpace(word)) }

func readLine(fields map[string]jsontext.Value) (*logLine, error) {
	line := &logLine{others: fields}
	places := map[string]*string{
		"step": &line.step, "outcome": &line.outcome, "event": &line.event, "end": &line.end, "cause": &line.cause,
	}
	spelt := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		name := plain(key)
		switch {
		case places[name] == nil:
			continue
		case spelt[name] != "":
			return nil, fmt.Errorf("this line has both `%s` and `%s`", spelt[name], key)
		case json.Unmarshal(fields[key], places[name], jsontext.AllowInvalidUTF8(true)) != nil:
			return nil, fmt.Errorf("`%s` must be a string", key)
		}
		spelt[name] = key
		delete(line.others, key)
	}
	line.outcome, line.end = plain(line.outcome), plain(line.end)
	kinds := slices.DeleteFunc([]string{line.step, line.event, line.end}, func(text string) bool { return text == "" })
	if len(kinds) != 1 {
		return nil, errors.New("a line needs exactly one of `step`, `event` and `end`")
	}
	return line, nil
}

// howItEnded returns the outcome of a step or of the run, unless the line leaves that in doubt.
func (l *logLine) howItEnded() (Outcome, error) {
	outcome, isKnown := stepOutcomes[l.outcome]
	if !isKnown {
		return 0, fmt.Errorf(`the outcome %q is not "ok", "fails", "timeout" or "stopped"`, l.outcome)
	}
	ending, isKnown := endOutcomes[l.end]
	switch {
	case l.event != "" && outcome != OK:
		const message = "an `event` has come, so it cannot have the outcome %q; leave out one that never came"
		return 0, fmt.Errorf(message, l.outcome)
	case l.event != "":
		return OK, nil
	case l.step != "" && outcome == OK && l.cause != "":
		return 0, errors.New("a step with a `cause` needs `\"outcome\": \"fails\"`")
	case l.step != "" && l.outcome == "":
		return OK, l.checkSuccess()
	case l.step != "":
		return outcome, l.checkCause(outcome)
	case !isKnown:
		return 0, fmt.Errorf(`the end %q is not "finish" or "fail"`, l.end)
	case ending == OK && (outcome != OK || l.cause != ""):
		return 0, errors.New("a run that has a `cause`, or an `outcome` that is not \"ok\", needs `\"end\": \"fail\"`")
	case ending == OK && l.outcome == "":
		return OK, l.checkSuccess()
	}
	return ending, l.checkCause(ending)
}

// checkCause refuses a failure whose `cause` is misspelt.
func (l *logLine) checkCause(outcome Outcome) error {
	if outcome != Failed || l.cause != "" {
		return nil
	}
	if key, isNear := diag.Closest("cause", maps.Keys(l.others)); isNear {
		return fmt.Errorf("this line has no `cause`; is `%s` meant as that?", key)
	}
	return nil
}

// checkSuccess refuses a success with no `outcome`, if another key may say that it was none.
func (l *logLine) checkSuccess() error {
	for _, key := range slices.Sorted(maps.Keys(l.others)) {
		var value any
		_ = json.Unmarshal(l.others[key], &value, jsontext.AllowInvalidUTF8(true)) // a number may be too large
		switch path, isFound := findDoubt(key, value); {
		case isFound && l.step == "":
			return fmt.Errorf("this run would count as finished, but its `%s` may say otherwise; "+
				`give it the end "fail", or the outcome "ok"`, path)
		case isFound:
			return fmt.Errorf("this step has no `outcome`, so it would count as ok, but its `%s` may say otherwise; "+
				`give it the outcome "ok", "fails", "timeout" or "stopped"`, path)
		}
	}
	return nil
}

// findDoubt returns the path of a value, at or below a key, that may tell of anything but a success.
func findDoubt(key string, value any) (path string, isFound bool) {
	if castsDoubt(separators.Replace(plain(key)), value) {
		return key, true
	}
	object, _ := value.(map[string]any)
	for _, inner := range slices.Sorted(maps.Keys(object)) {
		if path, isFound := findDoubt(inner, object[inner]); isFound {
			return key + "." + path, true
		}
	}
	return "", false
}

var (
	separators   = strings.NewReplacer("_", "", "-", "", ".", "")
	successWords = strings.Fields("ok success successful succeeded succeeds completed complete " +
		"done finished passed true 1")
	failureWords = strings.Fields("fail fails failed failure error errored fatal timeout timedout " +
		"timed_out timed-out stopped cancelled canceled aborted")
	// Under the first of these keys, only a success is harmless. Under the second, only nothing is.
	verdictKeys = strings.Fields("outcome status statuscode httpstatus ok success succeeded successful")
	troubleKeys = strings.Fields("cause err error errors errorcode errormessage errortype exception failed failure " +
		"timedout exitcode")
)

func castsDoubt(key string, value any) bool {
	const firstHTTPSuccess, firstHTTPError = 200, 400
	word := plain(fmt.Sprint(value))
	isNothing := slices.Contains([]string{"<nil>", "", "0", "false", "[]", "map[]"}, word)
	_, isNearOutcome := diag.Closest("outcome", slices.Values([]string{key}))
	isVerdict := isNearOutcome || slices.Contains(verdictKeys, key)
	switch number, isNumber := value.(float64); {
	case slices.Contains(troubleKeys, key):
		return !isNothing
	case isVerdict && isNumber && strings.Contains(key, "status"):
		return number != 0 && (number < firstHTTPSuccess || number >= firstHTTPError)
	case isVerdict && value != nil && word != "":
		return !slices.Contains(successWords, word)
	}
	return slices.Contains(failureWords, word)
}
