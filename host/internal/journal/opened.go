package journal

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/brainspike/brainspike/host/internal/calls"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/debuglog"
)

// Trace sets Opened in each crumb whose conversation with Claude Code can still be read. It
// reads each transcript once.
func Trace(entries []Entry) {
	claude := client.Claude.Name
	byTranscript := map[string][]Entry{}
	var sources []calls.Source
	for _, e := range entries {
		if len(e.Crumbs) == 0 || e.Transcript == "" || cmp.Or(e.Agent, claude) != claude {
			continue
		}
		if byTranscript[e.Transcript] == nil {
			isSubagent := strings.HasPrefix(filepath.Base(e.Transcript), "agent-")
			sources = append(sources, calls.Source{Agent: claude, Transcript: e.Transcript, IsSubagent: isSubagent})
		}
		byTranscript[e.Transcript] = append(byTranscript[e.Transcript], e)
	}
	if len(sources) == 0 {
		return
	}
	each, err := calls.Of(context.Background(), sources...)
	if err != nil {
		debuglog.Dropped("read the transcripts", err)
		return
	}
	for n, made := range each {
		for _, e := range byTranscript[sources[n].Transcript] {
			for i, c := range e.Crumbs {
				if made != nil && !c.Lesson {
					e.Crumbs[i].Opened = new(slices.ContainsFunc(made, func(call calls.Call) bool { return call.Offset >= e.Offset && opens(call, c) }))
				}
			}
		}
	}
}

// opens reports whether a call names the crumb's file, page or id.
func opens(call calls.Call, c Crumb) bool {
	switch {
	case strings.Contains(call.Command, c.Probe+":"+c.Key), call.Text("key") == c.Probe+":"+c.Key:
		return true
	case c.ByKey:
		// A commit can also be opened with git.
		return strings.Contains(call.Command, "show "+c.Key)
	case c.Location == "":
		return false
	case filepath.IsAbs(c.Location):
		return slices.ContainsFunc([]string{call.Text("file_path"), call.Text("path"), call.Written, call.Command}, func(value string) bool {
			return strings.Contains(value, c.Location) || c.Shown != "" && strings.Contains(value, c.Shown)
		})
	case strings.Contains(c.Location, "://"):
		return strings.HasPrefix(call.Text("url"), c.Location)
	}
	// Ids are fetched through MCP tools. Elsewhere, 123 is just a number.
	input, _ := json.Marshal(call.Input)
	notID := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	id := strings.FieldsFunc(c.Location, notID)
	return strings.HasPrefix(call.Name, "mcp__") && len(id) > 0 && slices.Contains(strings.FieldsFunc(string(input), notID), id[len(id)-1])
}
