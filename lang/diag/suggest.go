package diag

import (
	"iter"
	"slices"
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
	limit := min(max(1, length/3), length-1, 4)
	for candidate := range candidates {
		if candidate == word || len(candidate) > longestCompared {
			continue
		}
		distance := 1 // for the right name without its prefix
		if !strings.HasSuffix(candidate, "."+word) {
			distance = levenshtein.ComputeDistance(lower, strings.ToLower(candidate))
		}
		if distance == 2 && sortedLetters(word) == sortedLetters(candidate) {
			distance = 1 // two letters are swapped
		}
		if distance < limit || distance == limit && (!ok || candidate < best) {
			best, ok, limit = candidate, true, distance
		}
	}
	return best, ok
}

func sortedLetters(word string) string { return string(slices.Sorted(slices.Values([]rune(word)))) }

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
