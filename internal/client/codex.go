package client

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/history/errorline"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/regular"
)

// Codex is OpenAI's Codex CLI.
var Codex = register(&Client{
	Name: "codex", Program: "codex",
	Hooks: []Hook{
		{"UserPromptSubmit", "", Prompt},
		{"PreToolUse", "Bash|apply_patch", Tool},
		{"PostToolUse", "Bash", Failure},
		{"SessionStart", "", Start},
		{"SubagentStart", "", Start},
		{"Stop", "", Stop},
	},
	SessionVariable: "CODEX_THREAD_ID",
	Settings:        codexSettings,
	tools:           map[string]tool{"Bash": {ShellTool, "command"}, "apply_patch": {kind: fileTool}},
	readsByShell:    true,
	adjust:          adjustCodex,
	outcome:         codexOutcome,
	parent:          codexParent,
	encode:          hookOutput,
	inspect:         inspectCodex,
})

type codexFields struct {
	TurnID string `json:"turn_id"`
}

func adjustCodex(e *Event) {
	e.PromptID = e.TurnID
	if e.TurnID != "" || e.Source == "startup" && e.TranscriptPath != "" {
		e.happensOnce()
	}
}

// codexOutcome takes the exit code from the transcript, because the event has none.
func codexOutcome(e Event) (output string, failed bool) {
	output = asString(e.ToolResponse)
	if e.ToolUseID == "" || errorline.Find(output) == "" {
		return output, false
	}
	for _, line := range lastLines(e.TranscriptPath, 4<<20) {
		if !bytes.Contains(line, []byte(e.ToolUseID)) {
			continue
		}
		var entry struct {
			Payload struct {
				Item struct {
					ID       string
					ExitCode int `json:"exit_code"`
				}
			}
		}
		if json.Unmarshal(line, &entry) == nil && entry.Payload.Item.ID == e.ToolUseID && entry.Payload.Item.ExitCode != 0 {
			return output, true
		}
	}
	return output, false
}

// codexParent reads the first entry of the fork's transcript.
func codexParent(e Event) string {
	head, _ := regular.Head(e.TranscriptPath, 1<<20) // without it the parent is unknown
	line, _, _ := bytes.Cut(head, []byte("\n"))
	var entry struct{ Payload json.RawMessage }
	_ = json.Unmarshal(line, &entry)
	return stringField(entry.Payload, "forked_from_id")
}

func codexSettings(p project.Project) Settings {
	home := homeOf("CODEX_HOME", ".codex")
	s := Settings{
		Home: home, Local: filepath.Join(mainCheckout(p), ".codex", "hooks.json"), Global: below(home, "hooks.json"), Second: 1,
		Advice: "Codex runs a new or changed hook only after you trust it: start codex, trust the project and open /hooks. " +
			"Until then `codex exec` skips it silently.",
	}
	// A linked worktree gets the main checkout's hooks, if it has a .codex folder itself.
	if mainCheckout(p) != p.Root {
		s.Folder = filepath.Join(p.Root, ".codex")
		s.Ignored = filepath.Join(s.Folder, "hooks.json")
	}
	return s
}

func inspectCodex(in *Inspection) {
	var config struct {
		Features map[string]any
		Projects map[string]struct {
			TrustLevel string `toml:"trust_level"`
		}
	}
	path := below(in.Settings.Home, "config.toml")
	data, _ := regular.Head(path, 16<<20) // without the file nothing is trusted
	debuglog.Dropped("read "+path, toml.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &config))
	if config.Features["hooks"] == false {
		in.fail(path+" sets features.hooks to false", "remove that key")
	}
	if !namesBrainspike(in.file(in.Settings.Local)) || namesBrainspike(in.file(in.Settings.Global)) {
		return
	}
	levels := map[string]string{}
	for dir, entry := range config.Projects {
		levels[project.Resolve(dir)] = entry.TrustLevel
	}
	switch cmp.Or(levels[in.Project.Root], levels[mainCheckout(in.Project)]) {
	case "trusted":
	case "":
		in.Problems = append(in.Problems, Problem{
			Summary: "Codex ignores " + in.Settings.Local + " until you trust the project", Fix: "start codex here, and answer its question", Asks: true,
		})
	default:
		in.fail(path+" marks the project as untrusted, so Codex ignores "+in.Settings.Local, "trust it there, or install with --global")
	}
}
