// Package journal records what each hook did, for `log`, `last`, `stats` and
// `status`. It holds nothing of a prompt.
package journal

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"time"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/statefile"
)

const maxSize = 1 << 20

// Entry is a prompt, or another event on which probes were asked.
type Entry struct {
	Time time.Time `json:"time"`
	// Project is the main checkout.
	Project string `json:"project"`
	// Agent is the client's name. The first release left it out.
	Agent string `json:"agent,omitempty"`
	// Session is the id that the agent gives the conversation.
	Session string `json:"session,omitempty"`
	Event   string `json:"event"`
	// Silence says why a prompt got no crumb.
	Silence string `json:"silence,omitempty"`
	// Transcript was Offset bytes long, so later calls may follow the crumbs.
	Transcript string  `json:"transcript,omitempty"`
	Offset     int64   `json:"offset,omitempty"`
	Block      string  `json:"block,omitempty"`
	Probes     []Run   `json:"probes,omitempty"`
	Crumbs     []Crumb `json:"crumbs,omitempty"`
}

// Run is one probe's part in an event.
type Run struct {
	Name   string  `json:"name"`
	Millis float64 `json:"ms"`
	Error  string  `json:"error,omitempty"`
}

// Crumb is one crumb that was shown.
type Crumb struct {
	Probe string `json:"probe"`
	Key   string `json:"key"`
	// Location is as the probe gave it, and Shown as the agent saw it.
	Location string `json:"location,omitempty"`
	Shown    string `json:"shown,omitempty"`
	// Name is how a person knows it.
	Name string `json:"name,omitempty"`
	// ByKey is true if the agent opens it with `brainspike show`.
	ByKey  bool `json:"by_key,omitempty"`
	Tokens int  `json:"tokens"`
	// Lesson is true if the agent was given all of it, so that there is nothing to open.
	Lesson bool `json:"lesson,omitempty"`
	// Opened is set by Trace. It is nil if the transcript could not be read.
	Opened *bool `json:"-"`
}

func path() string { return paths.State("journal.jsonl") }

// Append adds an entry. The oldest are dropped as the journal grows.
func Append(e Entry) error { return statefile.AppendJSON(path(), maxSize, e) }

// Read returns the entries, oldest first. A line cut off by a full disk is skipped.
func Read() (entries []Entry) {
	if path() == "" {
		return nil
	}
	for _, name := range []string{path() + ".1", path()} {
		data, _ := os.ReadFile(name)
		for line := range bytes.Lines(data) {
			var e Entry
			if json.Unmarshal(line, &e) == nil {
				entries = append(entries, e)
			}
		}
	}
	return entries
}

// Of returns the entries of the project with that main checkout, oldest first.
func Of(project string) []Entry {
	return slices.DeleteFunc(Read(), func(e Entry) bool { return e.Project != project })
}

// Latest returns each probe's last run.
func Latest() map[string]Run {
	latest := map[string]Run{}
	for _, e := range Read() {
		for _, run := range e.Probes {
			latest[run.Name] = run
		}
	}
	return latest
}
