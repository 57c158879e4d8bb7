package client

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/brainspike/brainspike/internal/client/settings"
	"github.com/brainspike/brainspike/internal/project"
)

// Gemini is Google's Gemini CLI. It takes context after a tool call, not before.
var Gemini = register(&Client{
	Name: "gemini", Program: "gemini",
	Hooks: []Hook{
		{"BeforeAgent", "", Prompt},
		{"AfterTool", "^(grep_search|search_file_content|glob|run_shell_command|google_web_search|web_fetch|read_file|write_file|replace|invoke_agent)$", Tool},
		{"BeforeTool", "^invoke_agent$", Delegate},
		{"SessionStart", "", Start},
		{"PreCompress", "manual", Compact},
		{"AfterAgent", "", Stop},
	},
	Settings: geminiSettings,
	tools: map[string]tool{
		"grep_search": {RegexTool, "pattern"}, "search_file_content": {RegexTool, "pattern"},
		"glob": {GlobTool, "pattern"}, "run_shell_command": {ShellTool, "command"},
		"google_web_search": {ProseTool, "query"}, "web_fetch": {FetchTool, "prompt"},
		"read_file": {fileTool, "file_path"}, "write_file": {fileTool, "file_path"}, "replace": {fileTool, "file_path"},
	},
	adjust:  adjustGemini,
	outcome: geminiOutcome,
	encode:  hookOutputWithoutBrackets,
	inspect: inspectGemini,
})

func adjustGemini(e *Event) {
	e.Prompt = withoutReferencedFiles(e.Prompt)
	if e.Kind == Tool && e.ToolName == "invoke_agent" {
		e.Kind = Return
	}
	// With this trigger the event fires before every model call, compressed or not.
	if e.Kind == Compact && e.Trigger == "auto" {
		e.Kind = Other
	}
}

// withoutReferencedFiles drops the text of each @file, which the client appends to a prompt.
func withoutReferencedFiles(prompt string) string {
	typed, _, _ := strings.Cut(prompt, "\n--- Content from referenced files ---")
	return typed
}

// geminiOutcome reads the report of run_shell_command. In it the output is followed by a
// few labelled lines, which include the exit code unless that is 0.
func geminiOutcome(e Event) (output string, failed bool) {
	const labelledLines = 6
	_, report, _ := strings.Cut("\n"+cmp.Or(stringField(e.ToolResponse, "llmContent"), e.Error), "\nOutput: ")
	end := strings.LastIndex(report, "\nExit Code: ")
	if end < 0 || strings.Count(report[end:], "\n") > labelledLines {
		return report, false
	}
	code := strings.TrimPrefix(report[end:], "\nExit Code: ")
	return strings.TrimSuffix(report[:end], "\nError: (none)"), strings.IndexAny(code, "123456789") == 0
}

// geminiSettings has no Allow: with one command in tools.allowed, the client denies all
// others, even under --yolo.
func geminiSettings(p project.Project) Settings {
	home := below(homeOf("GEMINI_CLI_HOME"), ".gemini")
	system := filepath.Join(systemFolder("gemini-cli", "GeminiCli"), "settings.json")
	return Settings{
		Format: settings.Format{Comments: true},
		Home:   home, Local: filepath.Join(p.Cwd, ".gemini", "settings.json"), Global: below(home, "settings.json"),
		Managed: []string{cmp.Or(os.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), system)},
		Second:  1000, Advice: "Gemini CLI runs a project's hooks only in a trusted folder.",
	}
}

func inspectGemini(in *Inspection) {
	if enabled, path := effective(in.Files, "hooksConfig", "enabled"); enabled == false {
		in.fail(path+" sets hooksConfig.enabled to false", "remove that key")
	}
	for _, file := range in.Files {
		for _, command := range file.Strings(settings.List{Object: "hooksConfig", Name: "disabled"}) {
			if strings.Contains(command, "brainspike") && strings.Contains(command, " hook") {
				in.fail(file.Path+" lists the hook in hooksConfig.disabled", "remove that entry")
			}
		}
	}
}
