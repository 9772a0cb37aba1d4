// Package tuning holds every threshold by which the formulas choose a method. None changes an answer, only the
// time that it takes. Each has a switch, so that `go run ./cmd/bench switches` can show what it buys.
package tuning

import "math"

const (
	on    = 1
	never = math.MaxInt32
)

// Deciding a goal, in package solver. The columns are a name, a value, and the value that switches it off.
var (
	// Propagation is the most rounds in which each conjunct of a goal is taken as true inside the others.
	Propagation = define("propagation", 8, 0)
	// Greedy guesses a model in one pass down the goal.
	Greedy = define("greedy", on, 0)
	// LateFaults is how many runs with one late fault are guessed.
	LateFaults = define("late-faults", 4, 0)
	// Neighbourhood is the most variables of a known model that a local search sets free.
	Neighbourhood = define("neighbourhood", 48, 0)
	// Incremental keeps one SAT solver loaded while many terms are asked about.
	Incremental = define("incremental", on, 0)
	// SmallSlack is how near an end of its sum a comparison is counted in unary for every back end.
	SmallSlack = define("small-slack", 8, 0)
	// LinearTerms is the fewest terms of flat sums for which `auto` asks Z3.
	LinearTerms = define("linear-terms", 48, never)
)

// Counting, in package solver.
var (
	// Counting is the work that planning may take for each node of a goal.
	Counting = define("counting", 4000, 0)
	// SmallGoals gives planning no more work for each node than one for so many nodes of the goal.
	SmallGoals = define("small-goals", 8, 0)
	// BriefCounting takes the place of Counting for a goal with no limit, or with many alternatives.
	BriefCounting = define("brief-counting", 60, never)
	// Families tells the planner which terms exclude each other.
	Families = define("families", on, 0)
	// Shapes plans once the groups that differ only in their variables.
	Shapes = define("shapes", on, 0)
	// ExactComparison is the most variables of a comparison that has no axis and yet is not taken as free.
	ExactComparison = define("exact-comparison", 8, never)
	// Lemmas is the most that one goal takes on. Each needs an axis.
	Lemmas = define("lemmas", 6, 0)
	// LocalFronts is the most variables of a comparison, minimum or maximum that gets a Pareto front of its own.
	LocalFronts = define("local-fronts", 400, 0)
	// Multipliers is the most steps of the search for the best Lagrange multipliers.
	Multipliers = define("multipliers", 40, 1)
	// Beam is the most entries of a front at the first try.
	Beam = define("beam", 16, never)
)

// Choosing a depth, in package loops.
var (
	// Acceleration is the most guessed rounds that are unrolled before a loop is accelerated.
	Acceleration = define("acceleration", 8, never/2)
	// FewRounds is a number of rounds that is cheaper to unroll than to accelerate.
	FewRounds = define("few-rounds", 64, 0)
	// Skips lets any time pass between rounds under a deadline.
	Skips = define("skips", on, 0)
	// RoundsToDeadline is the most rounds before a deadline that are all unrolled, if many add to a sum.
	RoundsToDeadline = define("rounds-to-deadline", 4096, 0)
	// CappedLoops is the most loops that share a rate. Each is charged for a whole deadline, so more seldom fit.
	CappedLoops = define("capped-loops", 8, 0)
	// FewStates is a number of values of a loop's flags that is cheaper to assume than to count.
	FewStates = define("few-states", 4, never)
	// Hopeless is the steps of a counterexample with copies, past which no unrolling looks for a smaller one.
	Hopeless = define("hopeless", 5000, never)
	// Stretches leaves out the least time of rounds, where any stop that it could force can be chosen.
	Stretches = define("stretches", on, 0)
)

// Shrinking, in package formulas.
var (
	// FewChecks is how many checks shrinking weighs together, before the unbroken ones are first ruled out.
	FewChecks = define("few-checks", 10, never)
)

// Giving way to the other engine, in package formulas.
var (
	// Patience is the ticks that formulas take on a short process with loops, before search is given a try.
	Patience = define("patience", 240_000, never)
)

// Threshold is one row of the table.
type Threshold struct {
	Name       string
	Value, Off int
}

// IsOn reports whether the threshold has not been switched off.
func (t *Threshold) IsOn() bool { return t.Value != t.Off }

// All holds the whole table.
var All []*Threshold

// off names a threshold to switch off. The benchmark sets it, with -ldflags=-X=archlang/tuning.off=NAME.
var off string

func define(name string, value, switchedOff int) *Threshold {
	t := &Threshold{name, value, switchedOff}
	if name == off {
		t.Value = t.Off
	}
	All = append(All, t)
	return t
}
