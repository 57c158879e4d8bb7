package client

import (
	_ "embed" // for the extension's source
	"path/filepath"
	"strings"

	"github.com/brainspike/brainspike/internal/client/settings"
	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/project"
)

//go:embed extension/pi.ts
var piSource string

// Pi takes context through an extension.
var Pi = register(&Client{
	Name: "pi", Program: "pi",
	Hooks: []Hook{
		{"before_agent_start", "", Prompt},
		{"tool_result", "^(bash|grep|find|read|edit|write)$", Tool},
		{"session_start", "", Start},
		{"session_compact", "", Compact},
		{"agent_end", "", Stop},
	},
	SessionVariable: "PI_SESSION_ID",
	Settings:        piSettings,
	tools: map[string]tool{
		"bash": {ShellTool, "command"}, "grep": {RegexTool, "pattern"}, "find": {GlobTool, "pattern"},
		"read": {fileTool, "path"}, "edit": {fileTool, "path"}, "write": {fileTool, "path"},
	},
	adjust:  adjustPi,
	outcome: piOutcome,
	parent:  piParent,
	encode:  hookOutput,
	inspect: inspectPi,
})

type piFields struct {
	// ParentSession is the file of the conversation that a fork was copied from.
	ParentSession string `json:"parent_session"`
}

// adjustPi drops the text of each @file, which the client puts before a prompt.
func adjustPi(e *Event) {
	for strings.HasPrefix(e.Prompt, `<file name="`) {
		_, rest, closed := strings.Cut(e.Prompt, "</file>\n")
		if !closed {
			return
		}
		e.Prompt = rest
	}
}

// piOutcome gives no output for a command that was aborted or timed out, and has no exit code.
func piOutcome(e Event) (output string, failed bool) {
	if output, failed := cutExitCode(e.Error); failed {
		return output, true
	}
	return asString(e.ToolResponse), false
}

// cutExitCode takes off the sentence with which pi and VS Code end a failed command's output.
func cutExitCode(report string) (output string, failed bool) {
	end := strings.LastIndex(report, "Command exited with code ")
	if end < 0 {
		return report, false
	}
	return report[:end], true
}

// piParent reads the id from a name such as TIME_ID.jsonl.
func piParent(e Event) string {
	_, id, _ := strings.Cut(strings.TrimSuffix(filepath.Base(e.ParentSession), ".jsonl"), "_")
	return id
}

func piSettings(p project.Project) Settings {
	home := homeOf("PI_CODING_AGENT_DIR", ".pi", "agent")
	return Settings{
		Format: extensionFormat(piSource),
		Home:   home, Local: filepath.Join(p.Cwd, ".pi", "extensions", "brainspike.ts"), Global: below(home, "extensions", "brainspike.ts"),
		Second: 1000, Advice: "pi loads a project's extension only after you trust the project. Until then `pi -p` skips it silently.",
	}
}

// inspectPi follows pi's own order: the saved decision for the nearest folder, and then
// the default in the user's settings.
func inspectPi(in *Inspection) {
	if !namesBrainspike(in.file(in.Settings.Local)) || namesBrainspike(in.file(in.Settings.Global)) {
		return
	}
	var decisions map[string]*bool
	saved := below(in.Settings.Home, "trust.json")
	decodeFile(saved, &decisions)
	for dir := project.Resolve(in.Project.Cwd); ; dir = filepath.Dir(dir) {
		if trusted := decisions[dir]; trusted != nil {
			if !*trusted {
				in.fail(saved+" marks "+dir+" as untrusted, so pi ignores "+in.Settings.Local, "use /trust in pi, or install with --global")
			}
			return
		}
		if dir == filepath.Dir(dir) {
			break
		}
	}
	var user struct{ DefaultProjectTrust string }
	path := below(in.Settings.Home, "settings.json")
	decodeFile(path, &user)
	switch user.DefaultProjectTrust {
	case "always":
	case "never":
		in.fail(path+" sets defaultProjectTrust to never, so pi ignores "+in.Settings.Local, "use /trust in pi, or install with --global")
	default:
		in.Problems = append(in.Problems, Problem{
			Summary: "pi ignores " + in.Settings.Local + " until you trust the project", Fix: "start pi here, and answer its question", Asks: true,
		})
	}
}

// decodeFile leaves v as it is if the file is missing or is no JSON.
func decodeFile(path string, v any) {
	file, err := settings.Load(path)
	if err == nil {
		err = file.Decode(v)
	}
	debuglog.Dropped("read "+path, err)
}
