package client

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unicode/utf16"

	"github.com/brainspike/brainspike/internal/client/settings"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
)

// Claude is Claude Code.
var Claude = register(&Client{
	Name: "claude", Program: "claude",
	Hooks: []Hook{
		{"UserPromptSubmit", "", Prompt},
		{"PreToolUse", "Grep|Glob|Task|Agent|WebSearch|WebFetch|Bash|Read|Edit|MultiEdit|Write|NotebookEdit", Tool},
		// A subagent's result is the first chance to pass its question to the parent. A
		// command that failed behind a pipe counts as one that succeeded.
		{"PostToolUse", "Task|Agent|Bash", ToolResult},
		{"PostToolUseFailure", "Bash", Failure},
		{"SessionStart", "", Start},
		{"SubagentStart", "", Start},
		{"Stop", "", Stop},
		{"SubagentStop", "", Stop},
	},
	OldestVersion:   "2.1.163",
	SessionVariable: "CLAUDE_CODE_SESSION_ID",
	Settings:        claudeSettings,
	ContinuesAtStop: true,
	tools: map[string]tool{
		"Grep": {RegexTool, "pattern"}, "Glob": {GlobTool, "pattern"}, "Bash": {ShellTool, "command"},
		"Task": {ProseTool, "prompt"}, "Agent": {ProseTool, "prompt"},
		"WebSearch": {ProseTool, "query"}, "WebFetch": {FetchTool, "prompt"},
		"Read": {fileTool, "file_path"}, "Edit": {fileTool, "file_path"}, "MultiEdit": {fileTool, "file_path"},
		"Write": {fileTool, "file_path"}, "NotebookEdit": {fileTool, "notebook_path"},
	},
	adjust:  adjustClaude,
	outcome: claudeOutcome,
	parent:  claudeParent,
	encode:  hookOutput,
	inspect: inspectClaude,
})

func adjustClaude(e *Event) {
	// No field tells a finished background task from text that the user typed.
	isNotification := e.Kind == Prompt && strings.HasPrefix(strings.TrimSpace(e.Prompt), "<task-notification>")
	// A compaction runs as a subagent with no type.
	isCompaction := strings.HasPrefix(e.Name, "Subagent") && (e.AgentType == "" || e.AgentID == "")
	if isNotification || isCompaction {
		e.Kind = Other
	}
	if e.AgentID != "" && e.TranscriptPath != "" && e.AgentTranscriptPath == "" {
		e.AgentTranscriptPath = filepath.Join(strings.TrimSuffix(e.TranscriptPath, ".jsonl"), "subagents", "agent-"+filepath.Base(e.AgentID)+".jsonl")
	}
}

func claudeOutcome(e Event) (output string, failed bool) {
	switch {
	case e.Kind != Failure:
		var result struct{ Stdout, Stderr string }
		_ = json.Unmarshal(e.ToolResponse, &result) // before the call there is none
		return strings.TrimSpace(result.Stdout + "\n" + result.Stderr), false
	case strings.HasPrefix(e.Error, "Exit code "):
		_, output, _ = strings.Cut(e.Error, "\n")
		return output, true
	}
	return e.Error, true
}

type claudeFields struct {
	// IdleSeconds is the age of the last response, at the start of a fork.
	IdleSeconds *float64 `json:"seconds_since_last_response"`
}

// claudeParent goes by the time of the last response, since a fork's events do not name
// its parent, and its transcript is written only after the first prompt.
func claudeParent(e Event) (parent string) {
	const (
		// slack covers the rounding of that time, and the start of the hook.
		slack         = 15 * time.Second
		maxCandidates = 50
	)
	if e.IdleSeconds == nil || !filepath.IsAbs(e.TranscriptPath) {
		return ""
	}
	responded := time.Now().Add(-time.Duration(*e.IdleSeconds * float64(time.Second)))
	dir := filepath.Dir(e.TranscriptPath)
	entries, _ := os.ReadDir(dir) // without the folder there is no parent
	var candidates []fs.FileInfo
	for _, entry := range entries {
		info, err := entry.Info()
		if err == nil && filepath.Ext(entry.Name()) == ".jsonl" && entry.Name() != filepath.Base(e.TranscriptPath) &&
			info.ModTime().After(responded.Add(-slack)) {
			candidates = append(candidates, info)
		}
	}
	slices.SortFunc(candidates, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	closest := slack
	for _, info := range candidates[:min(len(candidates), maxCandidates)] {
		gap := responded.Sub(claudeLastResponse(filepath.Join(dir, info.Name())))
		// Delay only makes the parent seem earlier, and rounding later by under a second.
		if gap > -time.Second && gap < closest {
			closest = gap
			parent = strings.TrimSuffix(info.Name(), ".jsonl")
		}
	}
	return parent
}

func claudeLastResponse(transcript string) time.Time {
	for _, line := range lastLines(transcript, 512<<10) {
		var entry struct {
			Type      string
			Timestamp time.Time
		}
		if bytes.Contains(line, []byte(`"type":"assistant"`)) && json.Unmarshal(line, &entry) == nil && entry.Type == "assistant" {
			return entry.Timestamp
		}
	}
	return time.Time{}
}

func claudeSettings(p project.Project) Settings {
	// The client reads the main checkout's local file from subfolders and linked
	// worktrees, unless that checkout is the home folder or another user's.
	root := mainCheckout(p)
	if project.Same(root, paths.Home()) || !isOwned(root) {
		root = p.Cwd
	}
	system := systemFolder("claude-code", "ClaudeCode")
	dropIns, _ := filepath.Glob(filepath.Join(system, "managed-settings.d", "*.json")) // the pattern is valid
	return Settings{
		Home: paths.Claude(), Local: filepath.Join(root, ".claude", "settings.local.json"), Global: paths.Claude("settings.json"),
		Shared:  filepath.Join(p.Cwd, ".claude", "settings.json"),
		Managed: append([]string{filepath.Join(system, "managed-settings.json")}, dropIns...),
		Second:  1, Allow: permissionsAllow,
	}
}

func isOwned(dir string) bool {
	var stat syscall.Stat_t
	return syscall.Stat(dir, &stat) == nil && int(stat.Uid) == os.Geteuid()
}

func inspectClaude(in *Inspection) {
	var managed []*settings.File
	plugins := map[string]bool{}
	for _, file := range in.Files {
		var s struct {
			EnabledPlugins map[string]any
			Hooks          struct {
				PreToolUse []struct {
					Matcher string
					Hooks   []struct {
						Type, Command string
						Timeout       float64
					}
				}
			}
		}
		mistyped, _ := errors.AsType[*json.UnmarshalTypeError](file.Decode(&s))
		if mistyped != nil && strings.HasPrefix(mistyped.Field, "Hooks.PreToolUse") {
			in.fail(file.Path+": a malformed PreToolUse entry makes the client ignore the whole file",
				"make "+mistyped.Field+" a "+mistyped.Type.Kind().String()+", not a "+mistyped.Value)
		}
		for name := range s.EnabledPlugins {
			plugins[name] = true
		}
		if slices.Contains(in.Settings.Managed, file.Path) {
			managed = append(managed, file)
		}
	}
	for name := range plugins {
		if !strings.HasPrefix(name, "brainspike@") {
			continue
		}
		if enabled, path := effective(in.Files, "enabledPlugins", name); enabled == true {
			in.Plugin = path
		}
	}
	in.checkDisableAllHooks(in.Files)
	only, path := effective(managed, "allowManagedHooksOnly")
	if only == true && !slices.Contains(in.Settings.Managed, in.Plugin) && !slices.ContainsFunc(managed, namesBrainspike) {
		in.fail(path+" sets allowManagedHooksOnly", "ask your administrator to register the hook in that file")
	}
}

// ClaudeDenial is the reply that refuses a tool call. Only `repo hook` may send it.
func ClaudeDenial(e Event, reason string) any {
	return map[string]any{"hookSpecificOutput": map[string]string{"hookEventName": e.Name, "permissionDecision": "deny", "permissionDecisionReason": reason}}
}

// ClaudeBlock is the reply that keeps the agent from ending its turn. Only `repo hook`
// may send it.
func ClaudeBlock(reason string) any { return map[string]string{"decision": "block", "reason": reason} }

// MaxClaudeSlug is the length at which a slug is cut and given a hash.
const MaxClaudeSlug = 200

// ClaudeSlug gives the name of the folder under projects/ for an absolute path.
func ClaudeSlug(path string) string {
	var hash int32
	var slug []byte
	for _, unit := range utf16.Encode([]rune(path)) {
		hash = hash*31 + int32(unit)
		if 'a' <= unit && unit <= 'z' || 'A' <= unit && unit <= 'Z' || '0' <= unit && unit <= '9' {
			slug = append(slug, byte(unit))
		} else {
			slug = append(slug, '-')
		}
	}
	if len(slug) <= MaxClaudeSlug {
		return string(slug)
	}
	return string(slug[:MaxClaudeSlug]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}
