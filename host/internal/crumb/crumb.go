// Package crumb holds what probes answer, as plain values. The stages after the
// fan-out work on these, and so need to know nothing of processes or protobuf.
package crumb

import "strings"

// Crumb points to one memory. All of its text comes from a probe and is untrusted.
type Crumb struct {
	// Probe names the layer, and Key the item within it.
	Probe, Key string
	// Group names the whole that the item is a part of, if any.
	Group string
	Title string
	// Location is an absolute path, a URL or an id.
	Location string
	// ByKey is true if the agent opens it with `brainspike show`, and not at its Location.
	ByKey bool
	// CanShow is true if `brainspike show` can print it.
	CanShow bool
	// Line counts from 1, and Section is the heading above it.
	Line    int
	Section string
	Labels  []string
	Author  string
	// Unix is its time in seconds, or 0.
	Unix int64
	// Score runs from 0 to 1. It is nil for a probe that gives none.
	Score *float64
	// Link is the query's canonical link that the item holds.
	Link string
	// Excerpt and Explanation are for people, and never reach the agent.
	Excerpt, Explanation string
	// Summary is one sentence that says why it is shown.
	Summary string
	// Agent is the agent whose work it records, if any.
	Agent string
}

// ID is what `brainspike mute` takes.
func (c Crumb) ID() string { return c.Probe + ":" + c.Key }

// HasAddress reports whether the location is a path or a URL, which means the same
// in every layer. An id means something only within its own.
func (c Crumb) HasAddress() bool {
	return !c.ByKey && (strings.HasPrefix(c.Location, "/") || strings.Contains(c.Location, "://"))
}

// Page is a file that the briefing's map may name.
type Page struct {
	Probe, Key, Location string
	// Chance is how likely a conversation is to need it.
	Chance float64
	// FolderPages counts the pages in its folder, listed or not. It may be 0.
	FolderPages int
}

// State is how far a probe got.
type State int

// The states of an Answer.
const (
	// Failed includes a probe that is backed off.
	Failed State = iota
	Disabled
	Absent
	// Present means that the layer exists and was asked nothing more.
	Present
	Answered
)

// Store says how the agent saves to a layer.
type Store struct {
	// Tools holds glob patterns for tool names, and Paths absolute folders.
	Tools, Paths []string
	How          string
	// Commands holds the first words of commands, and Briefing a sentence for the agent.
	Commands []string
	Briefing string
}

// Answer is what one probe had to say.
type Answer struct {
	Probe       string
	State       State
	Description string
	// Command searches the layer further, and holds the text <query>.
	Command string
	Store   Store
	// Personal marks the user's own notes, which are not about this project.
	Personal bool
	// Notice is a line that the user must see once.
	Notice string

	Crumbs []Crumb
	Pages  []Page
	// Partial is true while the layer's index is being built.
	Partial bool
	// Margin is set if the ranking model gave the scores. See score.Verdict.
	Margin *float64
}
