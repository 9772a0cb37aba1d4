package result

import "fmt"

// Fold returns the story, with the dull stretches of a long one left out. It keeps
// the start, the end, and what stands around the first and last few blamed events,
// faults, rules, repeats and starts of rollbacks.
func (t *Trace) Fold() []Line {
	const longest, context, mostOfAKind, shortestGap = 40, 2, 3, 3
	if len(t.Lines) <= longest {
		return t.Lines
	}
	var blamed, faults, rules, rollbacks []int
	for i, line := range t.Lines {
		switch {
		case line.Blamed:
			blamed = append(blamed, i)
		case line.Fault || line.Stopped:
			faults = append(faults, i)
		case line.Rule, line.Kind == Repeat:
			rules = append(rules, i)
		case line.Rollback && i > 0 && !t.Lines[i-1].Rollback:
			rollbacks = append(rollbacks, i)
		}
	}
	keep := make([]bool, len(t.Lines))
	for _, list := range [][]int{{0, len(keep) - 1}, blamed, faults, rules, rollbacks} {
		for n, i := range list {
			for j := max(0, i-context); j <= min(len(keep)-1, i+context); j++ {
				keep[j] = keep[j] || n < mostOfAKind || n >= len(list)-mostOfAKind
			}
		}
	}
	var lines []Line
	for start, end := 0, 0; start < len(keep); start = end {
		for end < len(keep) && keep[end] == keep[start] {
			end++
		}
		if keep[start] || end-start < shortestGap {
			lines = append(lines, t.Lines[start:end]...)
		} else {
			lines = append(lines, gap(t.Lines[start:end]))
		}
	}
	return lines
}

func gap(hidden []Line) Line {
	steps, faults, stops := 0, 0, 0
	for _, line := range hidden {
		if line.Number > 0 {
			steps++
		}
		if line.Fault {
			faults++
		}
		if line.Stopped {
			stops++
		}
	}
	text := Plural(steps, "more step")
	if steps == 0 {
		text = Plural(len(hidden), "more line")
	}
	switch {
	case faults > 0:
		text += ", with " + Plural(faults, "fault")
	case stops > 0:
		text += fmt.Sprintf(", with %d stopped", stops)
	case steps > 0:
		text += ", all ok"
	}
	return Line{Kind: Gap, Text: "… " + text + " …"}
}

// Plural counts a noun that takes "s", as in "1 fault" and "2 faults".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
