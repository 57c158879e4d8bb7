package transcripts

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/paths"

	"github.com/brainspike/brainspike/internal/history/speech"
)

// Codex files the transcripts of all projects as sessions/YYYY/MM/DD/rollout-*.jsonl.
var codex = &Agent{Name: "Codex", Client: "codex", Appends: true, list: listCodex, read: readCodex}

func listCodex(s *search, a *Agent) {
	var walk func(dir string, depth int)
	walk = func(dir string, depth int) {
		for _, path := range s.in(dir) {
			if isJSONL(path) {
				s.add(a, path, describeCodex)
			} else if depth > 0 {
				walk(path, depth-1)
			}
		}
	}
	home := folderIn("CODEX_HOME", paths.Home(".codex"))
	walk(below(home, "sessions"), 3)
	walk(below(home, "archived_sessions"), 0)
}

func describeCodex(c *Conversation) {
	var r struct {
		Timestamp timestamp
		Payload   struct {
			ID, Cwd    string
			SessionID  string `json:"session_id"`
			ForkedFrom string `json:"forked_from_id"`
			// Source is a string such as "cli", or an object for a subagent.
			Source json.RawMessage
		}
	}
	err := eachLine(c.Path, Position{}, func(_ Position, line []byte) bool {
		// The instructions are nine tenths of the line, and come after all that we need.
		if fields, _, found := strings.Cut(string(line), `,"base_instructions":`); found && decode([]byte(fields+"}}"), &r) && r.Payload.Cwd != "" {
			return false
		}
		return !decode(line, &r)
	})
	debuglog.Dropped("read "+c.Path, err)
	c.Session = cmp.Or(r.Payload.ID, r.Payload.SessionID, filepath.Base(c.Path))
	c.Folder = r.Payload.Cwd
	c.Parent = r.Payload.ForkedFrom
	c.ForkedAt = time.Time(r.Timestamp)
	c.bySubagent = has(r.Payload.Source, `"subagent"`, `"internal"`)
}

// codexPayload is the body of a record. A "response_item" is what the model saw or sent,
// and an "event_msg" what the screen showed. Most things are recorded in both ways.
type codexPayload struct {
	Type, Role, Name, Message string
	Content, Output           blocks[textBlock]
	CallID                    string `json:"call_id"`
	Arguments, Input          toolInput
	Metadata                  struct {
		// Kinds says who wrote each block of Content.
		Kinds []string `json:"content_item_kinds"`
	} `json:"internal_chat_message_metadata_passthrough"`
	Item struct {
		Type, ID, Status string
		Content          blocks[textBlock]
		Command          commandLine
		Output           string `json:"aggregated_output"`
		ExitCode         int    `json:"exit_code"`
		Changes          map[string]struct{}
	}
}

// codexReader gives each thing once, whichever of its two records comes first.
type codexReader struct {
	// unpaired is the latest speech, until its other record is met.
	unpaired codexSpeech
	// calls holds the first kind of entry of each call that had a response item.
	calls map[string]Kind
}

type codexSpeech struct {
	kind   Kind
	record string
}

func readCodex(c Conversation, from Position, yield func(Entry) bool) error {
	reader := codexReader{calls: map[string]Kind{}}
	return byLine(reader.parse)(c, from, yield)
}

func (reader *codexReader) parse(line []byte) record {
	var r struct {
		Type      string
		Timestamp timestamp
		Payload   codexPayload
	}
	head := headOf(line)
	if has(head, `"role":"developer"`, `"type":"token_count"`, `"type":"reasoning"`) || !has(line, `"response_item"`, `"event_msg"`) || !decode(line, &r) {
		return record{}
	}
	var entries []Entry
	switch r.Type {
	case "response_item":
		entries = reader.responseItem(r.Payload)
	case "event_msg":
		entries = reader.event(r.Payload)
	}
	return record{time: r.Timestamp, entries: entries}
}

func (reader *codexReader) responseItem(p codexPayload) []Entry {
	switch {
	case p.Role == "user":
		return reader.speech(codexSpeech{Prompt, "item"}, typedInCodex(p))
	case p.Role == "assistant":
		return reader.speech(codexSpeech{Reply, "item"}, joinText(p.Content))
	case p.Type == "function_call" || p.Type == "custom_tool_call":
		entries := toolCall(p.CallID, p.Name, cmp.Or(p.Arguments, p.Input))
		if len(entries) > 0 {
			reader.calls[p.CallID] = entries[0].Kind
		}
		return entries
	case p.Type == "function_call_output" || p.Type == "custom_tool_call_output":
		kind, known := reader.calls[p.CallID]
		delete(reader.calls, p.CallID)
		output, code := codexOutput(joinText(p.Output))
		if known && (code != 0 || kind == Edit && !strings.Contains(output, "Success")) {
			return []Entry{failure(p.CallID, output)}
		}
	}
	return nil
}

func (reader *codexReader) event(p codexPayload) (entries []Entry) {
	item := p.Item
	_, called := reader.calls[item.ID]
	switch {
	case p.Type == "user_message" || item.Type == "UserMessage":
		return reader.speech(codexSpeech{Prompt, "event"}, p.Message+joinText(item.Content))
	case p.Type == "agent_message" || item.Type == "AgentMessage":
		return reader.speech(codexSpeech{Reply, "event"}, p.Message+joinText(item.Content))
	// A command that a script of the model's runs has no response item of its own.
	case item.Type == "CommandExecution" && !called:
		entries = append(entries, Entry{Kind: Command, Text: string(item.Command), Call: item.ID})
		if item.ExitCode != 0 {
			entries = append(entries, failure(item.ID, item.Output))
		}
	case item.Type == "FileChange" && item.Status == "completed" && !called:
		for _, path := range slices.Sorted(maps.Keys(item.Changes)) {
			entries = append(entries, Entry{Kind: Edit, Text: path, Call: item.ID})
		}
	}
	return entries
}

func (reader *codexReader) speech(s codexSpeech, text string) []Entry {
	// An editor's extension puts its open files before the prompt.
	if _, request, found := strings.Cut(text, "## My request for Codex:"); found && s.kind == Prompt {
		text = request
	}
	if speech.Own(text) == "" {
		return nil
	}
	previous := reader.unpaired
	if previous.record != "" && previous.record != s.record && previous.kind == s.kind {
		reader.unpaired = codexSpeech{}
		return nil
	}
	reader.unpaired = s
	return []Entry{{Kind: s.kind, Text: text}}
}

// typedInCodex leaves out the blocks that Codex sends in the user's name.
func typedInCodex(p codexPayload) string {
	var typed blocks[textBlock]
	for i, b := range p.Content {
		text := strings.TrimSpace(b.Text)
		added := strings.HasPrefix(text, "# AGENTS.md instructions") || strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">")
		if i < len(p.Metadata.Kinds) {
			added = added || !strings.HasPrefix(p.Metadata.Kinds[i], "user.")
		}
		if !added {
			typed = append(typed, b)
		}
	}
	return joinText(typed)
}

// codexOutput separates a tool's output from the header or, in older versions, the JSON around it.
func codexOutput(result string) (output string, code int) {
	var old struct {
		Output   string
		Metadata struct {
			ExitCode int `json:"exit_code"`
		}
	}
	if strings.HasPrefix(result, "{") && decode([]byte(result), &old) {
		return old.Output, old.Metadata.ExitCode
	}
	header, output, found := strings.Cut(result, "\nOutput:\n")
	if !found {
		return result, 0
	}
	return output, cmp.Or(exitCode(header, "exited with code "), exitCode(header, "Exit code: "))
}
