package client

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/brainspike/brainspike/internal/client/settings"
	"github.com/brainspike/brainspike/internal/project"
)

// Qwen is Qwen Code. It has Claude Code's events and Gemini CLI's tools, and takes
// context after a tool call, not before. It shows a notice on none of these events.
// It drops the context that SubagentStart returns, so that event is not registered.
var Qwen = register(&Client{
	Name: "qwen", Program: "qwen", HidesNotices: true,
	Hooks: []Hook{
		{"UserPromptSubmit", "", Prompt},
		{"PostToolUse", "^(grep_search|glob|run_shell_command|web_search|web_fetch|read_file|write_file|edit)$", Tool},
		{"PostToolUseFailure", "^run_shell_command$", Failure},
		{"SessionStart", "", Start},
		{"Stop", "", Stop},
	},
	SessionVariable: "QWEN_CODE_SESSION_ID",
	Settings:        qwenSettings,
	tools: map[string]tool{
		"grep_search": {RegexTool, "pattern"}, "glob": {GlobTool, "pattern"}, "run_shell_command": {ShellTool, "command"},
		"web_search": {ProseTool, "query"}, "web_fetch": {FetchTool, "prompt"},
		"read_file": {fileTool, "file_path"}, "write_file": {fileTool, "file_path"}, "edit": {fileTool, "file_path"},
	},
	adjust:  adjustQwen,
	outcome: geminiOutcome,
	encode:  hookOutputWithoutBrackets,
	inspect: func(in *Inspection) { in.checkDisableAllHooks(in.Files) },
})

type qwenFields struct {
	// SubmittedPrompt is the prompt as it was typed, where the client still has that.
	SubmittedPrompt string `json:"submitted_prompt"`
}

func adjustQwen(e *Event) {
	e.Prompt = cmp.Or(e.SubmittedPrompt, withoutReferencedFiles(e.Prompt))
}

func qwenSettings(p project.Project) Settings {
	home := homeOf("QWEN_HOME", ".qwen")
	system := filepath.Join(systemFolder("qwen-code", "QwenCode"), "settings.json")
	return Settings{
		Format: settings.Format{Comments: true},
		Home:   home, Local: filepath.Join(p.Cwd, ".qwen", "settings.json"), Global: below(home, "settings.json"),
		Managed: []string{cmp.Or(os.Getenv("QWEN_CODE_SYSTEM_SETTINGS_PATH"), system)},
		Second:  1, Advice: "Qwen Code runs a project's hooks only in a trusted folder.", Allow: permissionsAllow,
	}
}
