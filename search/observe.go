package search

import (
	"encoding/binary"
	"slices"

	"archlang/lang/interp"
	"archlang/lang/model"
)

// fact is something that happens on an edge. Its number says what it is about.
type fact struct {
	kind   factKind
	number int
}

type factKind uint8

const (
	covered   factKind = iota // an outcome, by its index
	used                      // a value of a pin, by its place in observer.values
	happened                  // the first ref of a check, by the index of its monitor
	entered                   // a loop without a bound, by its step's index
	cameRound                 // likewise
	movedIn                   // such a loop holds the step that moved, likewise; it is noted only if nothing is merged
	unsettled                 // a choice that a scenario leaves open, likewise
	// Only an outline has the rest.
	passedBound // a loop whose rounds are not counted has gone on
	usedTime    // a loop without a bound has surely used some of a deadline around it, likewise
	movedClock  // a clock may have moved on
	faulted
)

// factSet names the facts of an edge.
type factSet int32

// observer follows the entries that the machine leaves.
type observer struct {
	test *model.Spec
	aim  *aim
	// watchers holds, by step index, the monitors whose refs can match the step. ofFaults and ofVariables hold others.
	watchers              [][]int
	ofFaults, ofVariables []int
	irreparable           []int
	// isSummed marks the monitors whose counts are no part of a key.
	isSummed []bool
	values   map[*model.Value]int
	hasLoops bool
	// timedLoops holds, by step index in an outline, the loops without a bound
	// between the step and a deadline around it.
	timedLoops [][]*model.Step

	// These say, by step index, what has been seen in any run. crowds holds the open `parallel each`es with no `max`.
	isStarted, hasFailed, isUnsettled []bool
	crowds                            []*model.Step

	// These are of the edge that is being followed.
	facts        []fact
	size         size
	rounds       int32
	credit       int64
	ownsMonitors bool

	factSets [][]fact
	setIndex map[string]factSet
	setKey   []byte
}

func newObserver(spec *model.Spec, a *aim) *observer {
	steps := spec.Process.Steps
	o := &observer{
		test: spec, aim: a, watchers: make([][]int, len(steps)), values: map[*model.Value]int{},
		isStarted: make([]bool, len(steps)), hasFailed: make([]bool, len(steps)), isUnsettled: make([]bool, len(steps)),
		factSets: [][]fact{nil}, setIndex: map[string]factSet{},
		hasLoops: a.isOutline() || slices.ContainsFunc(steps, (*model.Step).IsUnbounded),
		isSummed: make([]bool, len(a.checks)),
	}
	for _, c := range a.ceilings {
		o.isSummed[c.monitor] = true
	}
	if a.isOutline() {
		o.timedLoops = timedLoops(spec.Process)
	}
	irreparable := spec.Irreparable()
	for i, c := range a.checks {
		o.addWatcher(i, c)
		if slices.Contains(irreparable, c) {
			o.irreparable = append(o.irreparable, i)
		}
	}
	for _, pin := range spec.Pins {
		for i := range pin.Values {
			o.values[&pin.Values[i]] = len(o.values)
		}
	}
	return o
}

func (o *observer) addWatcher(i int, c *model.Check) {
	isOnEdges := o.aim.isOutline() && i < len(o.test.Given)
	if c.Kind == model.FaultsCheck && !isOnEdges {
		o.ofFaults = append(o.ofFaults, i)
	}
	if c.Condition != nil {
		o.ofVariables = append(o.ofVariables, i)
	}
	for _, ref := range interp.RefsOf(c) {
		for _, s := range ref.Places {
			if !slices.Contains(o.watchers[s.Index], i) {
				o.watchers[s.Index] = append(o.watchers[s.Index], i)
			}
		}
	}
}

func (o *observer) startMonitors() []interp.Monitor {
	monitors := make([]interp.Monitor, len(o.aim.checks))
	for i, c := range o.aim.checks {
		monitors[i] = interp.StartMonitor(o.test, c)
	}
	return monitors
}

func (o *observer) isBrokenForGood(monitors []interp.Monitor) bool {
	isBroken := func(i int) bool { return !monitors[i].Holds(o.aim.checks[i], model.Ending{}, nil) }
	return monitors != nil && slices.ContainsFunc(o.irreparable, isBroken)
}

func (o *observer) beginEdge(sizeBefore size) {
	o.facts, o.size, o.rounds, o.credit, o.ownsMonitors = o.facts[:0], sizeBefore, 0, 0, false
}

// Begin implements interp.Observer.
func (o *observer) Begin(s *model.Step) error {
	o.isStarted[s.Index] = true
	if pace := o.aim.pace; pace != nil && s == pace.try {
		o.credit += int64(s.After) - 1
	}
	if s.Kind.IsGuard() {
		for _, pin := range o.test.PinsAt(s) {
			o.note(used, o.values[&pin.Values[0]])
		}
	}
	return nil
}

// End implements interp.Observer.
func (*observer) End(*model.Step, bool) error { return nil }

func (o *observer) note(kind factKind, number int) {
	const lookBack = 8 // a repeat does no harm, but a long loop should not leave one for each round
	if f := (fact{kind, number}); !slices.Contains(o.facts[max(0, len(o.facts)-lookBack):], f) {
		o.facts = append(o.facts, f)
	}
}

func (o *observer) observe(c *config, entries []interp.Entry) {
	for i := range entries {
		e := &entries[i]
		o.noteFacts(c, e)
		if o.aim.isOutline() {
			o.noteOutlineFacts(e)
		}
		if e.IsStep() {
			o.size += aStep
		}
		if e.IsFault() {
			o.size += aFault
			o.hasFailed[e.Step.Index] = true
			o.advance(c, o.ofFaults, e)
		}
		if e.Result != 0 {
			o.advance(c, o.watchers[e.Step.Index], e)
		}
		if e.Globals != nil {
			o.advance(c, o.ofVariables, e)
		}
	}
}

func (o *observer) noteFacts(c *config, e *interp.Entry) {
	s := e.Step
	if e.Unsettled {
		o.note(unsettled, s.Index)
		o.isUnsettled[s.Index] = true
	}
	for _, v := range e.Used {
		o.note(used, o.values[v])
	}
	if outcome, ok := e.Outcome(); ok && o.aim.covers != nil && o.aim.covers(s, e.Answer.Way) {
		o.note(covered, outcome)
		c.hasWanted = c.hasWanted || o.aim.wanted[outcome]
	}
	switch {
	case e.Kind != interp.AtHead:
	case e.Answer.Rounds == 0:
		o.note(entered, s.Index)
	default:
		o.note(cameRound, s.Index)
		o.rounds += int32(1 - bit(s.IsUnderDeadline()))
	}
}

// advance shows an entry to some monitors.
func (o *observer) advance(c *config, which []int, e *interp.Entry) {
	if c.monitors == nil {
		return
	}
	for _, i := range which {
		check := o.aim.checks[i]
		if check.Ref != nil && check.Kind != model.CountCheck && e.Matches(check.Ref) {
			o.note(happened, i)
		}
		next := o.saturated(check, c.monitors[i].Observe(check, e))
		if next.Equal(c.monitors[i]) {
			continue
		}
		if !o.ownsMonitors {
			c.monitors, o.ownsMonitors = slices.Clone(c.monitors), true
		}
		c.monitors[i] = next
	}
}

// saturated stops a monitor's count where going on would tell nothing. In a loop, it also stops a count of
// partners: those in hand are lost, and too great a debt is never paid. So the check can only seem more broken.
func (o *observer) saturated(c *model.Check, m interp.Monitor) interp.Monitor {
	most := 2 * int64(o.aim.mostAlike)
	switch {
	case c.Kind == model.CountCheck, c.Kind == model.FaultsCheck:
		isEnough := c.Accepts(c.N) == c.Accepts(c.N+1)
		m.Count = min(m.Count, c.N+int64(1-bit(isEnough)))
	case c.Paired && o.hasLoops && m.Count > most:
		m.IsSettled = c.Kind == model.LeadsToCheck
		m.Count = most
	}
	return m
}

// internFacts names the facts of the edge that has been followed.
func (o *observer) internFacts() factSet {
	if len(o.facts) == 0 {
		return 0
	}
	o.setKey = o.setKey[:0]
	for _, f := range o.facts {
		o.setKey = binary.AppendUvarint(append(o.setKey, byte(f.kind)), uint64(f.number))
	}
	set, isKnown := o.setIndex[string(o.setKey)]
	if !isKnown {
		set = factSet(len(o.factSets))
		o.factSets, o.setIndex[string(o.setKey)] = append(o.factSets, slices.Clone(o.facts)), set
	}
	return set
}

// loopsIn returns the loops of which a set has one of some kinds of fact.
func (o *observer) loopsIn(set factSet, kinds ...factKind) (loops []*model.Step) {
	for _, f := range o.factSets[set] {
		if slices.Contains(kinds, f.kind) {
			loops = append(loops, o.test.Process.Steps[f.number])
		}
	}
	return loops
}
