package smtlib

import (
	"bufio"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"archlang/solver"
)

// endMark is echoed after each exchange. Whatever else comes before it is part of
// the reply, so an `(error …)` cannot be missed behind a later `sat` or `unsat`.
const endMark = "end-of-reply"

// readReply returns the lines up to the end mark, as one line.
func readReply(r *bufio.Scanner, limit int) (string, error) {
	var reply strings.Builder
	for r.Scan() {
		if strings.Trim(r.Text(), "\" \r") == endMark {
			return strings.TrimSpace(reply.String()), nil
		}
		if reply.WriteString(r.Text() + " "); reply.Len() > limit {
			return "", unexpected(reply.String())
		}
	}
	if r.Err() != nil {
		return "", fmt.Errorf("its reply could not be read: %w", r.Err())
	}
	if reply.Len() > 0 {
		return "", unexpected(reply.String())
	}
	return "", errors.New("it exited without an answer")
}

func unexpected(reply string) error {
	return fmt.Errorf("it answered %.120q", strings.TrimSpace(reply))
}

func parseVerdict(reply string) (satisfiable bool, err error) {
	if reply != "sat" && reply != "unsat" {
		return false, unexpected(reply)
	}
	return reply == "sat", nil
}

// parseValues reads the reply to get-value, which lists the variables in the
// order in which they were asked for, and returns the true ones.
func parseValues(reply string, variables []solver.ID) (trueVariables []solver.Bool, err error) {
	fields := strings.FieldsFunc(reply, func(r rune) bool { return strings.ContainsRune("() \t\r", r) })
	if len(fields) != 2*len(variables) {
		return nil, unexpected(reply)
	}
	for i, id := range variables {
		name, value := fields[2*i], fields[2*i+1]
		if name != "b"+strconv.Itoa(int(id)) || value != "true" && value != "false" {
			return nil, unexpected(reply)
		}
		if value == "true" {
			trueVariables = append(trueVariables, solver.Literal(id))
		}
	}
	return trueVariables, nil
}
