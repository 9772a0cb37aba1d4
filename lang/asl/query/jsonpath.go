package query

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"archlang/lang/asl/document"
	"archlang/lang/diag"
	"archlang/lang/lazy"
)

// AWS's paths are those of Jayway's JsonPath, with variables. The Go libraries follow RFC 9535, which refuses
// `$.detail-type` and `$.[0]`. Only a path to one value is followed here, and these few patterns spell those.
var (
	pathRoot = lazy.Regexp(`^\$(?:\$|[\pL_][\pL\pN_]*)?`)
	pathStep = lazy.Regexp(`^(?:\.([^.\[\]()*?@,:'"\\\s]+)|\.?\['([^'\\]*)'\]|\.?\["([^"\\]*)"\]|\.?\[(\d{1,9})\])`)
	// quotedText is a string in a path, or an argument of an intrinsic function.
	quotedText = lazy.Regexp(`'(?:[^'\\]|\\(?s:.))*'|"(?:[^"\\]|\\(?s:.))*"`)
)

// parsePath reads a JSONPath. One with a wildcard, a filter or a substitution is Unknown.
func parsePath(text string) (*Expr, error) {
	text = strings.TrimSpace(text)
	if document.HasUnknown(text) {
		return unknown(), nil
	}
	root := pathRoot().FindString(text)
	rest := text[len(root):]
	if err := checkPath(root, rest); err != nil {
		return unknown(), err
	}
	path := &Expr{Op: Path, Args: []*Expr{rootOf(root)}}
	for rest != "" {
		parts := pathStep().FindStringSubmatch(rest)
		if parts == nil {
			return unknown(), nil
		}
		step := Step{Key: parts[1] + parts[2] + parts[3], IsIndex: parts[4] != ""}
		step.Index, _ = strconv.Atoi(parts[4]) // it is digits, or else a key's 0
		path.Steps, rest = append(path.Steps, step), rest[len(parts[0]):]
	}
	return path, nil
}

func checkPath(root, rest string) error {
	if root == "" {
		return errors.New("a path starts with `$`")
	}
	if strings.ContainsAny(rest, `'"`) {
		rest = quotedText().ReplaceAllString(rest, "''")
	}
	switch {
	case strings.Contains(rest, `\`):
		return nil
	case strings.HasSuffix(rest, "."):
		return errors.New("it ends with a dot")
	case strings.Count(rest, "[") > strings.Count(rest, "]"):
		return errors.New("a `[` is not closed")
	}
	return nil
}

func rootOf(root string) *Expr {
	switch root {
	case "$":
		return &Expr{Op: Input}
	case "$$":
		return &Expr{Op: Context}
	case "$states":
		return unknown()
	}
	return &Expr{Op: Variable, Name: root[1:]}
}

// The intrinsic functions. The random ones give a new result each time.
var (
	intrinsics = strings.Fields(`Format StringToJson JsonToString Array ArrayPartition ArrayContains ArrayRange
		ArrayGetItem ArrayLength ArrayUnique Base64Encode Base64Decode Hash JsonMerge MathAdd StringSplit
		MathRandom UUID`)
	randomIntrinsics = []string{"MathRandom", "UUID"}
)

const intrinsicPrefix = "States."

// maxDepth is the deepest nesting of an expression that is read.
const maxDepth = 100

// parseReference reads a path or a call of an intrinsic function. Each path in it is Required.
func parseReference(text string, site Site, depth int) (*Expr, error) {
	text = strings.TrimSpace(text)
	call, isCall := strings.CutPrefix(text, intrinsicPrefix)
	if !isCall {
		path, err := parsePath(text)
		site.Text = text
		return required(path, site), err
	}
	name, rest, _ := strings.Cut(call, "(")
	name = strings.TrimSpace(name)
	list, isClosed := strings.CutSuffix(rest, ")")
	arguments, isBalanced := splitArguments(list)
	switch {
	case depth > maxDepth || document.HasUnknown(name):
		return unknown(), nil
	case !slices.Contains(intrinsics, name):
		hint := diag.DidYouMean(name, slices.Values(intrinsics))
		return unknown(), errors.New(strings.TrimSuffix(fmt.Sprintf("there is no function `%s`; %s", name, hint), "; "))
	case !isClosed || !isBalanced:
		return unknown(), errors.New("its quotes or brackets do not match")
	}
	e := &Expr{Op: Call, Name: intrinsicPrefix + name}
	for _, argument := range arguments {
		arg, err := parseArgument(argument, site, depth+1)
		if err != nil {
			return unknown(), err
		}
		e.Args = append(e.Args, arg)
	}
	if slices.Contains(randomIntrinsics, name) {
		e.Op = Unknown
	} else if name == "Array" {
		e.Op, e.Site = List, &site
	}
	return e, nil
}

// splitArguments cuts at the commas that are outside all quotes and brackets.
func splitArguments(list string) (arguments []string, isBalanced bool) {
	start, depth, inQuotes := 0, 0, false
	for i := 0; i < len(list); i++ {
		switch char := list[i]; {
		case char == '\\':
			i++
		case char == '\'':
			inQuotes = !inQuotes
		case inQuotes:
		case char == '(' || char == '[':
			depth++
		case char == ')' || char == ']':
			depth--
		case char == ',' && depth == 0:
			arguments, start = append(arguments, list[start:i]), i+1
		}
	}
	if last := list[start:]; strings.TrimSpace(last) != "" {
		arguments = append(arguments, last)
	}
	return arguments, depth == 0 && !inQuotes
}

var keywords = map[string]any{"null": nil, "true": true, "false": false}

func parseArgument(text string, site Site, depth int) (*Expr, error) {
	text = strings.TrimSpace(text)
	if value, isKeyword := keywords[text]; isKeyword {
		return constant(value), nil
	}
	if strings.HasPrefix(text, "$") || strings.HasPrefix(text, intrinsicPrefix) {
		return parseReference(text, site, depth)
	}
	isPlainText := strings.Count(text, "'") == 2 && text[0] == '\'' && text[len(text)-1] == '\''
	if isPlainText && !strings.Contains(text, `\`) {
		return textConstant(text[1 : len(text)-1]), nil
	}
	return numberConstant(text), nil
}

// placeholders open what a tool other than those that we read may fill in.
var placeholders = []string{"#{", "{{", "%{"}

func isFilledIn(text string) bool {
	return document.HasUnknown(text) ||
		slices.ContainsFunc(placeholders, func(open string) bool { return strings.Contains(text, open) })
}

func textConstant(text string) *Expr {
	if isFilledIn(text) {
		return unknown()
	}
	return constant(text)
}

// numberConstant reads a number that a float holds well enough to be compared as AWS compares it.
func numberConstant(text string) *Expr {
	const mostCharacters = 15
	number, err := strconv.ParseFloat(text, 64)
	isDecimal := strings.Trim(text, "+-.eE0123456789") == ""
	if err != nil || !isDecimal || len(text) > mostCharacters {
		return unknown()
	}
	return constant(number)
}
