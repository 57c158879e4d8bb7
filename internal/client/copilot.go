package client

import (
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/brainspike/brainspike/internal/client/settings"
	"github.com/brainspike/brainspike/internal/project"
)

// Copilot is GitHub's Copilot CLI. Given Claude Code's names for events, it sends that
// client's names for fields and tools too.
var Copilot = register(&Client{
	Name: "copilot", Program: "copilot",
	Hooks: []Hook{
		{"UserPromptSubmit", "", Prompt},
		{"PreToolUse", "Grep|Glob|Agent|WebSearch|WebFetch|Bash|Read|Edit|Write", Tool},
		// A command that exits with an error counts as a call that succeeded.
		{"PostToolUse", "Bash|bash", Failure},
		{"SessionStart", "", Start},
		{"PreCompact", "", Compact},
		{"Stop", "", Stop},
	},
	SessionVariable: "COPILOT_AGENT_SESSION_ID",
	Settings:        copilotSettings,
	tools: withVSCodeTools(map[string]tool{
		"Grep": {RegexTool, "pattern"}, "Glob": {GlobTool, "pattern"}, "Bash": {ShellTool, "command"},
		"Agent": {ProseTool, "prompt"}, "WebSearch": {ProseTool, "query"}, "WebFetch": {FetchTool, "prompt"},
		"Read": {fileTool, "path"}, "Edit": {fileTool, "path"}, "Write": {fileTool, "path"},
	}),
	// The variable alone is not enough: a Claude Code that Copilot starts has it too.
	claims:       func(e Event) bool { return e.Timestamp != "" && (inCopilotCLI() || isVSCodeCall(e)) },
	adjust:       adjustCopilot,
	outcome:      copilotOutcome,
	encode:       copilotOutput,
	contextField: "additionalContext",
	inspect:      inspectCopilot,
})

func inCopilotCLI() bool { return os.Getenv("COPILOT_CLI") != "" }

type copilotFields struct {
	Result struct {
		Text string `json:"text_result_for_llm"`
	} `json:"tool_result"`
}

func adjustCopilot(e *Event) {
	if e.Timestamp != "" {
		e.happensOnce()
	}
}

// copilotOutcome reads a last line such as "<shellId: 0 completed with exit code 3>".
func copilotOutcome(e Event) (output string, failed bool) {
	if isVSCodeCall(e) {
		return cutExitCode(asString(e.ToolResponse))
	}
	text := strings.TrimSpace(e.Result.Text)
	end := strings.LastIndexByte(text, '\n') + 1
	_, code, found := strings.Cut(text[end:], " with exit code ")
	if !found || !strings.HasPrefix(text[end:], "<") {
		return "", false
	}
	return text[:end], code != "0>"
}

// copilotProgressVersion is the first version that was seen to show a progress line. One
// that does not know such lines would drop the whole reply.
const copilotProgressVersion = "v1.0.102"

func copilotOutput(e Event, r Reply) []any {
	if e.Timestamp != "" && !inCopilotCLI() {
		return vsCodeOutput(e, r)
	}
	if r.Notice == "" || semver.Compare("v"+os.Getenv("COPILOT_CLI_BINARY_VERSION"), copilotProgressVersion) < 0 {
		return flatOutput(e, r)
	}
	progress := map[string]string{"type": "progress", "message": r.Notice}
	return append([]any{progress}, flatOutput(e, r)...)
}

func copilotSettings(p project.Project) Settings {
	home := homeOf("COPILOT_HOME", ".copilot")
	return Settings{
		Format: settings.Format{Flat: true, Own: true},
		Home:   home, Local: filepath.Join(p.Root, ".github", "hooks", "brainspike.json"), Global: below(home, "hooks", "brainspike.json"),
		Borrowed: filepath.Join(p.Root, ".claude", "settings.local.json"),
		Second:   1, Advice: "Copilot CLI runs a project's hooks only in a trusted folder.",
	}
}

func inspectCopilot(in *Inspection) {
	// In a file of hooks the key counts for that file, and in the settings for all hooks.
	for _, file := range in.Files {
		in.checkDisableAllHooks([]*settings.File{file})
	}
	var files []*settings.File
	shared := filepath.Join(in.Project.Root, ".github", "copilot")
	for _, path := range []string{below(in.Settings.Home, "settings.json"), below(shared, "settings.json"), below(shared, "settings.local.json")} {
		if file, err := (settings.Format{Comments: true}).Load(path); err == nil {
			files = append(files, file)
		}
	}
	in.checkDisableAllHooks(files)
}
