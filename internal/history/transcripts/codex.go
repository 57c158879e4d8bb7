package transcripts

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/stamp"
)

// Codex files the transcripts of all projects as sessions/YYYY/MM/DD/rollout-*.jsonl.
// It may compress old ones, and moves those that the user archives.
var codex = &Agent{Name: "Codex", Client: "codex", resume: "codex resume ", list: listCodex, read: readCodex}

func listCodex(s *search, a *Agent) {
	var walk func(store, dir string, depth int)
	walk = func(store, dir string, depth int) {
		for _, path := range s.in(dir) {
			if isJSONL(strings.TrimSuffix(path, ".zst")) {
				s.addFile(a, store, path, describeCodex)
			} else if depth > 0 {
				walk(store, path, depth-1)
			}
		}
	}
	home := folderIn("CODEX_HOME", paths.Home(".codex"))
	first := len(s.Conversations)
	for _, name := range []string{"sessions", "archived_sessions"} {
		walk(below(home, name), below(home, name), 3)
	}
	s.dropCopies(first)
	if listed := s.Conversations[first:]; len(listed) > 0 {
		names := bySession(s.codexNames(below(home, "session_index.jsonl")))
		for i, c := range listed {
			listed[i].Title = names[c.Session].Title
		}
	}
}

// codexNames reads the titles of all sessions, oldest first.
func (s *search) codexNames(path string) []Conversation {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	if current := stamp.Of(info); s.databases[path].stamp != current {
		var names []Conversation
		debuglog.Dropped("read "+path, eachLine(path, func(_ int, line []byte) bool {
			if title := stringIn(valueOf(line, "thread_name")); title != "" {
				names = append(names, Conversation{Session: stringIn(valueOf(line, "id")), Title: title})
			}
			return true
		}))
		s.databases[path] = stamped[[]Conversation]{current, names}
	}
	return s.databases[path].value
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
	err := eachLine(c.Path, func(_ int, line []byte) bool {
		c.Remote = withoutPassword(stringIn(valueOf(line, "repository_url")))
		// The instructions are nine tenths of the line, and come after all else that we need.
		if fields, _, found := strings.Cut(string(line), `,"base_instructions":`); found && decode([]byte(fields+"}}"), &r) && r.Payload.Cwd != "" {
			return false
		}
		return !decode(line, &r)
	})
	debuglog.Dropped("read "+c.Path, err)
	c.Session = cmp.Or(r.Payload.ID, r.Payload.SessionID, strings.TrimSuffix(filepath.Base(c.Path), ".zst"))
	c.Folder = r.Payload.Cwd
	c.Parent = r.Payload.ForkedFrom
	c.ForkedAt = time.Time(r.Timestamp)
	c.BySubagent = has(r.Payload.Source, `"subagent"`, `"internal"`)
}

// withoutPassword drops the token that a remote's URL may hold.
func withoutPassword(remote string) string {
	address, err := url.Parse(remote)
	if err != nil || !strings.HasPrefix(address.Scheme, "http") {
		return remote
	}
	address.User = nil
	return address.String()
}

// codexPayload is the body of a record. A "response_item" is what the model saw or sent,
// and an "event_msg" what the screen showed. Most things are recorded in both ways.
type codexPayload struct {
	Type, Role, Name, Message string
	Content, Output           blocks[textBlock]
	CallID                    string `json:"call_id"`
	Arguments, Input          toolInput
	NumTurns                  int `json:"num_turns"`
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
	*reading
	// unpaired is the latest speech, until its other record is met.
	unpaired codexSpeech
	// unpairedAt is the index of its first entry.
	unpairedAt int
	// turns holds the index of the first entry of each turn that still stands.
	turns []int
}

type codexSpeech struct {
	kind   Kind
	record string
}

func readCodex(r *reading) error {
	reader := codexReader{reading: r}
	return r.eachLine(reader.parse)
}

func (r *codexReader) parse(line []byte) {
	var record struct {
		Type      string
		Timestamp timestamp
		Payload   codexPayload
	}
	head := headOf(line)
	switch stringIn(valueOf(head, "type")) {
	case "session_meta":
		r.understood = true
		r.here.Branch = stringIn(valueOf(valueOf(line, "git"), "branch"))
		r.isHeadless = stringIn(valueOf(line, "source")) == "exec"
		return
	case "compacted":
		decode([]byte(`"`+stringIn(valueOf(head, "timestamp"))+`"`), &record.Timestamp)
		r.record("", record.Timestamp)
		r.add(Compaction, "", "")
		return
	}
	if has(head, `"role":"developer"`, `"type":"token_count"`, `"type":"reasoning"`) || !has(line, `"response_item"`, `"event_msg"`) || !decode(line, &record) {
		return
	}
	r.record("", record.Timestamp)
	switch record.Type {
	case "response_item":
		r.responseItem(&record.Payload)
	case "event_msg":
		r.event(&record.Payload)
	}
}

func (r *codexReader) responseItem(p *codexPayload) {
	switch {
	case p.Role == "user":
		r.speech(codexSpeech{Prompt, "item"}, typedInCodex(p))
	case p.Role == "assistant":
		r.speech(codexSpeech{Reply, "item"}, joinText(p.Content))
	case p.Type == "function_call":
		r.call(p.CallID, p.Name, p.Arguments)
	case p.Type == "custom_tool_call":
		r.call(p.CallID, p.Name, p.Input)
	case p.Type == "function_call_output" || p.Type == "custom_tool_call_output":
		pending, known := r.calls[p.CallID]
		result := joinText(p.Output)
		output, code := codexOutput(result)
		switch {
		case !known:
		// The output of a call that ran has a header.
		case output == result && strings.Contains(result, "rejected by user approval settings"): // a rule, and no person
			r.result(p.CallID, "", true)
		case output == result && pending.kind != Tool && strings.Contains(result, "rejected by user"):
			r.refuse(p.CallID, "")
		case len(pending.questions) > 0:
			r.result(p.CallID, result, false)
		default:
			r.result(p.CallID, output, code != 0 || pending.kind == Edit && !strings.Contains(output, "Success"))
		}
	}
}

func (r *codexReader) event(p *codexPayload) {
	item := p.Item
	_, called := r.calls[item.ID]
	switch {
	case p.Type == "thread_rolled_back":
		if kept := max(0, len(r.turns)-p.NumTurns); kept < len(r.turns) {
			r.takeBack(r.turns[kept])
			r.turns = r.turns[:kept]
		}
		r.unpaired = codexSpeech{}
	case p.Type == "user_message" || item.Type == "UserMessage":
		r.speech(codexSpeech{Prompt, "event"}, p.Message+joinText(item.Content))
	case p.Type == "agent_message" || item.Type == "AgentMessage":
		r.speech(codexSpeech{Reply, "event"}, p.Message+joinText(item.Content))
	// A command that a script of the model's runs has no response item of its own.
	case item.Type == "CommandExecution" && !called:
		r.command(item.ID, string(item.Command))
		r.result(item.ID, item.Output, item.ExitCode != 0)
	case item.Type == "FileChange" && item.Status == "completed" && !called:
		for _, path := range slices.Sorted(maps.Keys(item.Changes)) {
			r.edit(item.ID, path)
		}
	}
}

func (r *codexReader) speech(s codexSpeech, text string) {
	first := len(r.Entries)
	if s.kind == Prompt {
		r.message(text)
	} else {
		r.reply(planTags.Replace(text))
	}
	switch previous := r.unpaired; {
	case len(r.Entries) == first:
		if s == (codexSpeech{Prompt, "event"}) { // an image alone is a turn too
			r.turns = append(r.turns, first)
		}
	case previous.record != "" && previous.record != s.record && previous.kind == s.kind:
		// The event lacks the plan, which the screen shows apart.
		if s.kind == Reply && strings.Contains(text, "<proposed_plan>") {
			r.Entries[r.unpairedAt].Text = r.Entries[first].Text
		}
		r.Entries = r.Entries[:first]
		r.unpaired = codexSpeech{}
	default:
		r.unpaired = s
		r.unpairedAt = first
		if s.kind == Prompt {
			r.turns = append(r.turns, first)
		}
	}
}

var planTags = strings.NewReplacer("<proposed_plan>\n", "", "\n</proposed_plan>", "")

// message adds what was sent in the user's name. Codex records its own commands and buttons
// as if the user had typed all that they send.
func (r *codexReader) message(text string) {
	opening, plan, _ := strings.Cut(text, "\n")
	switch {
	case strings.HasPrefix(opening, "Generate a file named AGENTS.md that serves as"):
		r.prompt("/init")
	case plan != "" && (opening == "PLEASE IMPLEMENT THIS PLAN:" || strings.HasPrefix(opening, "A previous agent produced the plan below")):
		r.relayed(approvedPlan, plan)
	default:
		r.prompt(text)
	}
}

// typedInCodex leaves out the blocks that Codex sends in the user's name.
func typedInCodex(p *codexPayload) string {
	var typed blocks[textBlock]
	for i, b := range p.Content {
		text := strings.TrimSpace(b.Text)
		// Older versions do not say who wrote a block. What the user typed is in the event too.
		added := strings.HasPrefix(text, "# AGENTS.md instructions") || strings.HasPrefix(text, "Warning: ") ||
			strings.HasPrefix(text, "<") && strings.HasSuffix(text, ">")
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
