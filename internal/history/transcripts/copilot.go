package transcripts

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/regular"
)

// Copilot CLI files the transcripts of all projects as session-state/SESSION/events.jsonl.
var copilot = &Agent{Name: "Copilot CLI", Client: "copilot", Appends: true, list: listCopilot, read: byLine(parseCopilot)}

func listCopilot(s *search, a *Agent) {
	for _, dir := range s.in(below(folderIn("COPILOT_HOME", paths.Home(".copilot")), "session-state")) {
		path := filepath.Join(dir, "events.jsonl")
		s.add(a, path, describeCopilot)
		if !s.isForeign(path) {
			s.watch(dir)
		}
	}
}

func describeCopilot(c *Conversation) {
	dir := filepath.Dir(c.Path)
	c.Session = filepath.Base(dir)
	// Older versions have the working directory only in this file.
	workspace, _ := regular.Head(filepath.Join(dir, "workspace.yaml"), 64<<10)
	for line := range strings.Lines(string(workspace)) {
		folder, found := strings.CutPrefix(strings.TrimSpace(line), "cwd: /")
		if found {
			c.Folder = "/" + folder
			return
		}
	}
	c.Folder = firstString(c.Path, "cwd")
}

func parseCopilot(line []byte) record {
	var r struct {
		Type, ID, AgentID string
		Timestamp         timestamp
		Data              struct {
			Content, Source, ParentToolCallID string
			IsAutopilotContinuation           bool

			ToolCallID, ToolName string
			Arguments            toolInput
			Success              bool
			Result               struct{ Content string }
			Error                struct{ Message string }
		}
	}
	if !has(line, `"user.message"`, `"assistant.message"`, `"tool.execution_`) || !decode(line, &r) {
		return record{}
	}
	data := r.Data
	var entries []Entry
	switch {
	case r.AgentID != "" || data.ParentToolCallID != "": // a subagent
	case r.Type == "user.message" && (data.Source == "" || data.Source == "user") && !data.IsAutopilotContinuation:
		entries = []Entry{{Kind: Prompt, Text: data.Content}}
	case r.Type == "assistant.message":
		entries = []Entry{{Kind: Reply, Text: data.Content}}
	case r.Type == "tool.execution_start":
		entries = toolCall(data.ToolCallID, data.ToolName, data.Arguments)
	case r.Type == "tool.execution_complete":
		// A command that exits with an error still counts as a success of the tool.
		lastLine := data.Result.Content[strings.LastIndexByte(data.Result.Content, '\n')+1:]
		if !data.Success || strings.HasPrefix(lastLine, "<") && exitCode(lastLine, "with exit code ") != 0 {
			entries = []Entry{failure(data.ToolCallID, cmp.Or(data.Result.Content, data.Error.Message))}
		}
	}
	return record{r.ID, r.Timestamp, entries}
}
