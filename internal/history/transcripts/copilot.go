package transcripts

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/regular"
)

// Copilot CLI files the transcripts of all projects as session-state/SESSION/events.jsonl.
var copilot = &Agent{Name: "Copilot CLI", Client: "copilot", resume: "copilot --resume=", list: listCopilot, read: readCopilot}

func listCopilot(s *search, a *Agent) {
	store := below(folderIn("COPILOT_HOME", paths.Home(".copilot")), "session-state")
	for _, dir := range s.in(store) {
		path := filepath.Join(dir, "events.jsonl")
		s.addFile(a, store, path, describeCopilot)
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

func readCopilot(r *reading) error {
	return r.eachLine(func(line []byte) {
		if has(line, `"user.message"`, `"assistant.message"`, `"tool.execution_`, `"session.start"`, `"session.resume"`,
			`"session.context_changed"`, `"session.title_changed"`, `"session.compaction_complete"`) {
			parseCopilot(r, line)
		}
	})
}

func parseCopilot(r *reading, line []byte) {
	var record struct {
		Type, ID, AgentID string
		Timestamp         timestamp
		Data              struct {
			Content, Source, ParentToolCallID string
			IsAutopilotContinuation           bool
			Title, Branch                     string
			Context                           struct{ Branch string }

			ToolCallID, ToolName string
			Arguments            toolInput
			Success              bool
			Result               struct{ Content string }
			Error                struct{ Message string }
		}
	}
	if !decode(line, &record) {
		return
	}
	r.record(record.ID, record.Timestamp)
	data := record.Data
	r.here.Branch = cmp.Or(data.Context.Branch, data.Branch, r.here.Branch)
	switch {
	case record.AgentID != "" || data.ParentToolCallID != "": // a subagent
	case record.Type == "session.title_changed":
		r.Title = data.Title
	case record.Type == "session.compaction_complete" && data.Success:
		r.add(Compaction, "", "")
	case record.Type == "user.message" && (data.Source == "" || data.Source == "user") && !data.IsAutopilotContinuation:
		r.prompt(data.Content)
	case record.Type == "assistant.message":
		r.reply(data.Content)
	case record.Type == "tool.execution_start":
		r.call(data.ToolCallID, data.ToolName, data.Arguments)
	case record.Type == "tool.execution_complete":
		// A command that exits with an error still counts as a success of the tool.
		lastLine := data.Result.Content[strings.LastIndexByte(data.Result.Content, '\n')+1:]
		failed := !data.Success || strings.HasPrefix(lastLine, "<") && exitCode(lastLine, "with exit code ") != 0
		r.result(data.ToolCallID, cmp.Or(data.Result.Content, data.Error.Message), failed)
	}
}
