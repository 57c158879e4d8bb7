package client

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/brainspike/brainspike/internal/history/errorline"
	"github.com/brainspike/brainspike/internal/history/speech"
)

// Kind is what happened, whatever the client calls it.
type Kind int

const (
	// Other is an event that brainspike has no use for.
	Other Kind = iota
	// Prompt is a message from the user, whose own words are in Event.Prompt.
	Prompt
	// Tool is a tool call, at the moment when the client takes context for it.
	Tool
	// ToolResult is a finished tool call other than a command.
	ToolResult
	// Start is the start of a conversation or a subagent, or its restart after a compaction.
	Start
	// Compact is a compaction that no Start follows.
	Compact
	// Stop is the end of a turn of the agent, or of a subagent.
	Stop
	// File is a tool call that reads or edits the files at Event.Paths.
	File
	// Failure is a command that failed, with its output in Event.Failure. A pipe may have
	// hidden its exit status.
	Failure
	// Delegate begins the work of a subagent whose own events do not name it.
	Delegate
	// Return ends that work.
	Return
)

// Event is one hook event.
type Event struct {
	Client *Client `json:"-"`
	Kind   Kind    `json:"-"`
	// Paths are the clean, absolute paths of a File event's files, which may not exist.
	Paths []string `json:"-"`
	// Failure is what the command of a Failure event printed. It is never blank there.
	Failure string `json:"-"`
	// Origin differs between two registrations that deliver one event.
	Origin string `json:"origin"`

	Name      string `json:"hook_event_name"`
	SessionID string `json:"session_id"`
	// AgentID is empty outside a subagent, which shares its parent's SessionID.
	AgentID   string `json:"agent_id"`
	AgentType string `json:"agent_type"`
	Cwd       string `json:"cwd"`
	// Timestamp is set by some clients, and is the same for every hook of one event.
	Timestamp string `json:"timestamp"`

	Prompt    string          `json:"prompt"`
	PromptID  string          `json:"prompt_id"`
	ToolName  string          `json:"tool_name"`
	ToolInput json.RawMessage `json:"tool_input"`
	ToolUseID string          `json:"tool_use_id"`
	// ToolResponse and Error are a finished call's outcome, in the client's own shape.
	ToolResponse json.RawMessage `json:"tool_response"`
	Error        string          `json:"error"`
	// Interrupted is true when the user stopped the call.
	Interrupted bool `json:"is_interrupt"`
	// Source is why a conversation starts: startup, resume, compact, clear or fork.
	Source string `json:"source"`
	// Trigger is why a compaction is considered: manual or auto.
	Trigger string `json:"trigger"`
	// LastMessage is the agent's answer at the end of a turn. Gemini CLI calls it Response.
	LastMessage string `json:"last_assistant_message"`
	Response    string `json:"prompt_response"`
	// StopHookActive is true when a hook forced the turn that just ended.
	StopHookActive bool `json:"stop_hook_active"`

	TranscriptPath      string `json:"transcript_path"`
	AgentTranscriptPath string `json:"agent_transcript_path"`

	// These hold the fields that one client alone sends.
	claudeFields
	codexFields
	copilotFields
	cursorFields
	piFields
	qwenFields
}

// identify finds out which client sent an event that came through Claude Code's settings.
func (e *Event) identify() {
	e.Origin += e.Client.Name
	if e.Client != Default() {
		return
	}
	for _, c := range All {
		if c.claims != nil && c.claims(*e) {
			e.Client = c
		}
	}
}

// happensOnce is for a client that runs one command as often as it is registered. It
// marks an event whose fields no later event can repeat, so that each process counts as
// another registration.
func (e *Event) happensOnce() { e.Origin = strconv.Itoa(os.Getpid()) }

// classify sets Kind, and the Name of an event that came without one.
func (e *Event) classify() {
	switch {
	case e.Name != "":
	case e.Prompt != "":
		e.Name = e.Client.EventName(Prompt)
	case e.ToolName != "":
		e.Name = e.Client.EventName(Tool)
	}
	for _, hook := range e.Client.Hooks {
		if hook.Event == e.Name {
			e.Kind = hook.Kind
		}
	}
	if e.Client.adjust != nil {
		e.Client.adjust(e)
	}
	switch e.Kind {
	case Prompt:
		// Wrappers, editors and other agents write in the user's name, and Qwen Code sends
		// an empty prompt after each tool result.
		e.Prompt = speech.Own(e.Prompt)
		if e.Prompt == "" {
			e.Kind = Other
		}
	case Tool, ToolResult, Failure:
		e.classifyCall()
	}
}

// classifyCall tells a call at a file, and a failed command, from other tool calls.
func (e *Event) classifyCall() {
	command := e.Command()
	if command != "" && !e.Interrupted {
		output, failed := e.Client.outcome(*e)
		if failed || output != "" && errorline.Behind(command, output) != "" {
			e.Failure = strings.TrimSpace(output)
		}
	}
	// A grep that finds nothing fails too, and is still a search.
	if e.Kind == Tool && errorline.Find(e.Failure) == "" {
		e.Failure = ""
	}
	switch {
	case e.Failure != "":
		e.Kind = Failure
	case e.Kind == Failure, e.Kind == ToolResult && command != "":
		e.Kind = Other
	default:
		e.Paths = e.files()
		if len(e.Paths) > 0 {
			e.Kind = File
		}
	}
}

// StartsSubagent reports whether a Start is that of a subagent. Some clients give it a
// session of its own.
func (e Event) StartsSubagent() bool { return e.AgentID != "" || e.Source == "subagent" }

// ResetsContext reports whether the agent has lost what it was shown.
func (e Event) ResetsContext() bool {
	return e.Kind == Compact || e.Kind == Start && (e.Source == "compact" || e.Source == "clear")
}

// Resumes reports whether the conversation starts with its earlier context.
func (e Event) Resumes() bool { return e.Source == "resume" || e.Source == "fork" }

// Parent is the id of the conversation that a fork was copied from. It is empty for
// other events, and where the client gives no way to tell.
func (e Event) Parent() string {
	if e.Source != "fork" || e.Client.parent == nil {
		return ""
	}
	return e.Client.parent(e)
}

// Transcript is the file that holds the tool calls of the event's own agent.
func (e Event) Transcript() string {
	if e.AgentID != "" {
		return e.AgentTranscriptPath
	}
	return e.TranscriptPath
}

// Search says what a tool call is looking for, in the tool's own syntax.
func (e Event) Search() (ToolKind, string) {
	t := e.Client.tools[e.ToolName]
	switch t.kind {
	case FetchTool:
		return t.kind, strings.TrimSpace(e.input("url") + " " + e.input(t.field))
	case fileTool:
		return OtherTool, ""
	}
	return t.kind, e.input(t.field)
}

// InputText joins the strings of a tool call's input, in which files may be named.
func (e Event) InputText() string {
	var fields map[string]any
	_ = json.Unmarshal(e.ToolInput, &fields) // input of another shape has no fields
	var b strings.Builder
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if s, ok := fields[key].(string); ok {
			b.WriteString(s + "\n")
		}
	}
	return b.String()
}

// Command is the shell line of a call to the shell tool, and otherwise empty.
func (e Event) Command() string {
	if kind, line := e.Search(); kind == ShellTool {
		return line
	}
	return ""
}

func (e Event) input(field string) string { return stringField(e.ToolInput, field) }

func stringField(object json.RawMessage, field string) string {
	var fields map[string]any
	_ = json.Unmarshal(object, &fields) // a value of another shape has no such field
	value, _ := fields[field].(string)
	return value
}

// asString is empty for a value of another type.
func asString(value json.RawMessage) (s string) {
	_ = json.Unmarshal(value, &s)
	return s
}
