package event

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// Client is one agent's dialect.
type Client struct {
	// Name is the value of --agent.
	Name string
	// Hooks are the events that brainspike registers for.
	Hooks []Hook
	tools map[string]tool
}

// Hook is one of a client's events.
type Hook struct {
	Event   string
	Matcher string
	Kind    Kind
}

// tool says where a searching tool keeps its query.
type tool struct {
	kind  toolKind
	field string
}

type toolKind int

const (
	proseTool toolKind = iota + 1
	fetchTool
	regexTool
	globTool
	shellTool
)

// Claude is Claude Code.
var Claude = &Client{
	Name: "claude",
	Hooks: []Hook{
		{"UserPromptSubmit", "", Prompt},
		{"PreToolUse", "Grep|Glob|Task|Agent|WebSearch|WebFetch|Bash", Tool},
		// A subagent's result is the first chance to pass its question to the parent.
		{"PostToolUse", "Task|Agent", ToolResult},
		{"SessionStart", "", Start},
		{"Stop", "", Stop},
		{"SubagentStop", "", Stop},
	},
	tools: map[string]tool{
		"Grep": {regexTool, "pattern"}, "Glob": {globTool, "pattern"}, "Bash": {shellTool, "command"},
		"Task": {proseTool, "prompt"}, "Agent": {proseTool, "prompt"},
		"WebSearch": {proseTool, "query"}, "WebFetch": {fetchTool, "prompt"},
	},
}

// Codex is OpenAI's Codex CLI.
var Codex = &Client{
	Name: "codex",
	Hooks: []Hook{
		{"UserPromptSubmit", "", Prompt},
		{"PreToolUse", "Bash", Tool},
		{"SessionStart", "", Start},
	},
	tools: map[string]tool{"Bash": {shellTool, "command"}},
}

// Gemini is Google's Gemini CLI. It takes context after a tool call, not before.
var Gemini = &Client{
	Name: "gemini",
	Hooks: []Hook{
		{"BeforeAgent", "", Prompt},
		{"AfterTool", "^(grep_search|search_file_content|glob|run_shell_command|google_web_search|web_fetch)$", Tool},
		{"SessionStart", "", Start},
		// With the trigger "auto" it fires before every model call, compressed or not.
		{"PreCompress", "manual", Compact},
	},
	tools: map[string]tool{
		"grep_search": {regexTool, "pattern"}, "search_file_content": {regexTool, "pattern"},
		"glob": {globTool, "pattern"}, "run_shell_command": {shellTool, "command"},
		"google_web_search": {proseTool, "query"}, "web_fetch": {fetchTool, "prompt"},
	},
}

// Clients lists every dialect.
var Clients = []*Client{Claude, Codex, Gemini}

// ClientNamed looks up the value of --agent.
func ClientNamed(name string) (*Client, error) {
	i := slices.IndexFunc(Clients, func(c *Client) bool { return strings.EqualFold(c.Name, name) })
	if i < 0 {
		return nil, fmt.Errorf("unknown agent %q: use claude, codex or gemini", name)
	}
	return Clients[i], nil
}

// RunningSession is the conversation whose agent started this command, if any.
func RunningSession() string { return os.Getenv("CLAUDE_CODE_SESSION_ID") }

func (c *Client) nameOf(kind Kind) string {
	return c.Hooks[slices.IndexFunc(c.Hooks, func(h Hook) bool { return h.Kind == kind })].Event
}
