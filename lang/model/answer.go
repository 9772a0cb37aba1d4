package model

// Answer is what one run does at a choice point, one time that it is met.
type Answer struct {
	// Way answers a condition, a `select one`, a call or an await.
	Way Way `json:"way"`
	// Cause is that of a call that fails.
	Cause string `json:"cause,omitempty"`
	// Cases answers a select of any cases, in the order in which they run.
	Cases []int `json:"cases,omitempty"`
	// Rounds answers an `each`.
	Rounds int `json:"rounds,omitempty"`
	// Takes and After replace a call's delays, and Wait fixes an await's.
	Takes *Duration `json:"takes,omitempty"`
	After *Duration `json:"after,omitempty"`
	Wait  *Duration `json:"wait,omitempty"`
}
