// Package client holds all that is known of each coding agent: its hook events, the
// shape of its replies and its settings file. Each client has one
// file, which registers it.
package client

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/project"
)

// Client is one coding agent.
type Client struct {
	// Name is the value of --agent.
	Name string
	// Program is the client's command.
	Program string
	// Hooks are the events that brainspike registers for.
	Hooks []Hook
	// OldestVersion, if set, is the first version that takes context on all of them.
	OldestVersion string
	// SessionVariable, if set, holds the conversation's id in the agent's commands.
	SessionVariable string
	// HidesNotices is true if the user never sees a reply's Notice.
	HidesNotices bool
	// ContinuesAtStop is true if context at the end of a turn makes the agent take another.
	ContinuesAtStop bool
	// Settings says where the client keeps its hooks, as seen from a project.
	Settings func(project.Project) Settings

	// tools lists the tools that search for something or open a file, by name.
	tools map[string]tool
	// readsByShell is true if none of them reads a file, so that the agent uses cat or sed.
	readsByShell bool
	// claims, if set, recognises the client's events when it runs the hook from Claude
	// Code's settings.
	claims func(Event) bool
	// adjust, if set, mends an event after the common fields were read.
	adjust func(*Event)
	// outcome gives what an event's command printed, and whether its exit status was an
	// error. The output is empty for a command that has not ended by itself.
	outcome func(Event) (output string, failed bool)
	// parent, if set, finds the conversation that a fork was copied from.
	parent func(Event) string
	// encode gives the JSON values of a reply, which are written one on each line.
	encode func(Event, Reply) []any
	// contextField, if set, is the field at the top of a reply that holds the context.
	contextField string
	// inspect, if set, looks for what keeps the hooks from running.
	inspect func(*Inspection)
}

// Hook is one of a client's events.
type Hook struct {
	Event   string
	Matcher string
	Kind    Kind
}

// ToolKind says how a tool spells what it searches for.
type ToolKind int

// The kinds of tool. A fetch has a URL and a request in prose.
const (
	OtherTool ToolKind = iota
	ProseTool
	FetchTool
	RegexTool
	GlobTool
	ShellTool
	// fileTool searches for nothing: it reads or edits one file.
	fileTool
)

// tool says in which field of its input a tool keeps its query, or its file.
type tool struct {
	kind  ToolKind
	field string
}

// All lists the clients by name.
var All []*Client

func register(c *Client) *Client {
	All = append(All, c)
	slices.SortFunc(All, func(a, b *Client) int { return strings.Compare(a.Name, b.Name) })
	return c
}

// Default is the client of a command that names none.
func Default() *Client { return Claude }

// Names lists the values of --agent.
func Names() (names []string) {
	for _, c := range All {
		names = append(names, c.Name)
	}
	return names
}

// Named looks up the value of --agent.
func Named(name string) (*Client, error) {
	i := slices.IndexFunc(All, func(c *Client) bool { return strings.EqualFold(c.Name, name) })
	if i < 0 {
		return nil, fmt.Errorf("unknown agent %q: use one of %s", name, strings.Join(Names(), ", "))
	}
	return All[i], nil
}

// Flag is what a command of ours needs to name this client, with a space before it.
func (c *Client) Flag() string {
	if c == Default() {
		return ""
	}
	return " --agent " + c.Name
}

// EventName is the client's name for one kind of event.
func (c *Client) EventName(kind Kind) string {
	for _, h := range c.Hooks {
		if h.Kind == kind {
			return h.Event
		}
	}
	return ""
}

// RunningConversations lists the ids of the conversations whose agents started this
// command. There are several if one agent started another.
func RunningConversations() (ids []string) {
	for _, c := range All {
		if id := os.Getenv(c.SessionVariable); id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

// RunningConversation is one of the RunningConversations, or empty.
func RunningConversation() string { return cmp.Or(RunningConversations()...) }
