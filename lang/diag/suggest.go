package diag

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// longestCompared keeps the quadratic edit distance away from huge words.
const longestCompared = 200

// Closest returns the candidate that word is most likely a misspelling of.
func Closest(word string, candidates iter.Seq[string]) (best string, ok bool) {
	if len(word) > longestCompared {
		return "", false
	}
	lower := strings.ToLower(word)
	length := utf8.RuneCountInString(word)
	limit := min((length+2)/3, length-1, 4)
	for candidate := range candidates {
		if candidate == word || len(candidate) > longestCompared {
			continue
		}
		distance := 1 // for the right name without its prefix
		if !strings.HasSuffix(candidate, "."+word) {
			distance = levenshtein.ComputeDistance(lower, strings.ToLower(candidate))
		}
		if distance < limit || distance == limit && (!ok || candidate < best) {
			best, ok, limit = candidate, true, distance
		}
	}
	return best, ok
}

// DidYouMean returns a hint that names the closest candidate, or "".
func DidYouMean(word string, candidates iter.Seq[string]) string {
	best, ok := Closest(word, candidates)
	switch {
	case !ok:
		return ""
	case strings.EqualFold(best, word):
		return "did you mean `" + best + "`? Letter case matters"
	default:
		return "did you mean `" + best + "`?"
	}
}
