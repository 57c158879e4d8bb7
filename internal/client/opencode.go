package client

import (
	"cmp"
	_ "embed" // for the plugin's source
	"path/filepath"

	"github.com/brainspike/brainspike/internal/project"
)

//go:embed extension/opencode.ts
var openCodeSource string

// OpenCode takes context through a plugin.
var OpenCode = register(&Client{
	Name: "opencode", Program: "opencode",
	Hooks: []Hook{
		{"chat.message", "", Prompt},
		{"tool.execute.after", "^(bash|grep|glob|websearch|webfetch|read|edit|write|apply_patch)$", Tool},
		{"session.created", "", Start},
		{"session.compacted", "", Compact},
		{"session.idle", "", Stop},
	},
	Settings: openCodeSettings,
	tools: map[string]tool{
		"bash": {ShellTool, "command"}, "grep": {RegexTool, "pattern"}, "glob": {GlobTool, "pattern"},
		"websearch": {ProseTool, "query"}, "webfetch": {kind: FetchTool},
		"read": {fileTool, "filePath"}, "edit": {fileTool, "filePath"}, "write": {fileTool, "filePath"}, "apply_patch": {kind: fileTool},
	},
	outcome: func(e Event) (string, bool) { return cmp.Or(e.Error, asString(e.ToolResponse)), e.Error != "" },
	encode:  hookOutput,
})

func openCodeSettings(p project.Project) Settings {
	home := below(homeOf("XDG_CONFIG_HOME", ".config"), "opencode")
	return Settings{
		Format: extensionFormat(openCodeSource),
		Home:   home, Local: filepath.Join(p.Root, ".opencode", "plugins", "brainspike.ts"), Global: below(home, "plugins", "brainspike.ts"),
		Second: 1000, Advice: "At its first start with any plugin, OpenCode downloads a package of its own, and waits for it.",
	}
}
