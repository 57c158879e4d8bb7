package client

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/brainspike/brainspike/internal/client/settings"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
)

// Cursor is Cursor's editor and CLI. It needs a login, so this is written from its
// documents and was never run. Those list no context in the reply to a prompt or a
// failure; other projects report that it arrives.
var Cursor = register(&Client{
	Name: "cursor", Program: "cursor-agent", HidesNotices: true,
	Hooks: []Hook{
		{"beforeSubmitPrompt", "", Prompt},
		{"postToolUse", "^(Shell|Grep|Read|Write)$", Tool},
		{"postToolUseFailure", "^Shell$", Failure},
		{"sessionStart", "", Start},
		{"preCompact", "", Compact},
		{"stop", "", Stop},
	},
	Settings: cursorSettings,
	tools: map[string]tool{
		"Shell": {ShellTool, "command"}, "Grep": {RegexTool, "pattern"}, "Read": {fileTool, "file_path"}, "Write": {fileTool, "file_path"},
	},
	claims:       func(e Event) bool { return e.CursorVersion != "" },
	adjust:       adjustCursor,
	outcome:      cursorOutcome,
	encode:       flatOutput,
	contextField: "additional_context",
})

type cursorFields struct {
	CursorVersion  string   `json:"cursor_version"`
	ConversationID string   `json:"conversation_id"`
	GenerationID   string   `json:"generation_id"`
	WorkspaceRoots []string `json:"workspace_roots"`
	// ToolOutput holds JSON.
	ToolOutput   string `json:"tool_output"`
	ErrorMessage string `json:"error_message"`
}

func adjustCursor(e *Event) {
	e.SessionID = cmp.Or(e.ConversationID, e.SessionID)
	e.PromptID = e.GenerationID
	// The user's hooks run in ~/.cursor, and most events have no cwd.
	if e.Cwd == "" && len(e.WorkspaceRoots) > 0 {
		e.Cwd = e.WorkspaceRoots[0]
	}
}

func cursorOutcome(e Event) (output string, failed bool) {
	if e.ErrorMessage != "" {
		return e.ErrorMessage, true
	}
	var result struct {
		ExitCode               int
		Output, Stdout, Stderr string
	}
	_ = json.Unmarshal([]byte(e.ToolOutput), &result) // a result of another shape has no output
	return strings.Join([]string{result.Output, result.Stdout, result.Stderr}, "\n"), result.ExitCode != 0
}

func cursorSettings(p project.Project) Settings {
	return Settings{
		Format: settings.Format{Comments: true, Flat: true},
		Home:   paths.Home(".cursor"), Local: filepath.Join(p.Root, ".cursor", "hooks.json"), Global: paths.Home(".cursor", "hooks.json"),
		Second: 1, Advice: "Cursor runs a project's hooks only in a trusted workspace. Its support follows its documents and has not been run.",
	}
}
