package transcripts

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/history/speech"
	"github.com/brainspike/brainspike/internal/paths"
)

// Claude Code files a transcript as projects/SLUG/SESSION.jsonl, under the slug of the
// folder that it was started in.
var claude = &Agent{Name: "Claude Code", Client: "claude", resume: "claude --resume ", list: listClaude, read: readClaude}

func listClaude(s *search, a *Agent) {
	store := paths.Claude("projects")
	for _, dir := range s.in(store) {
		slug := filepath.Base(dir)
		if !s.mayHold(slug) {
			continue
		}
		for _, path := range s.in(dir) {
			// Subagents' transcripts lie deeper, or are named for them.
			if !isJSONL(path) || strings.HasPrefix(filepath.Base(path), "agent-") {
				continue
			}
			c, found := s.describeFile(a, store, path, nameIsSession)
			if found && s.holdsFiled(slug, c.Folder) {
				s.Conversations = append(s.Conversations, c)
			}
		}
	}
}

// holdsFiled judges a transcript that is filed under slug, and whose first record was
// written in cwd. Several folders may share a slug, so cwd decides wherever it can.
func (s *search) holdsFiled(slug, cwd string) bool {
	if s.holds(cwd) {
		return true
	}
	for dir := cwd; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if client.ClaudeSlug(dir) == slug {
			return false
		}
	}
	return slices.Contains(s.slugs, slug) && s.project.Adopts(cwd)
}

type claudeBlock struct {
	Type, Text string
	// A call has these.
	ID, Name string
	Input    toolInput
	// Its result has these.
	ToolUseID string `json:"tool_use_id"`
	IsError   bool   `json:"is_error"`
	Content   resultText
}

func claudeText(content blocks[claudeBlock]) string {
	var texts []string
	for _, b := range content {
		if b.Type == "text" {
			texts = append(texts, b.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// claudeOrigin says who sent a message in the user's name. Older versions do not record it.
type claudeOrigin struct{ Kind, From string }

type claudeRecord struct {
	Type, Subtype, UUID, GitBranch, Entrypoint, Version      string
	Timestamp                                                timestamp
	IsMeta, IsSidechain, IsCompactSummary, IsAPIErrorMessage bool
	Message                                                  struct{ Content blocks[claudeBlock] }
	Origin                                                   claudeOrigin
	// PlanContent is set if the prompt hands over the agent's own plan.
	PlanContent   string
	ToolUseResult struct {
		answerSheet
		Plan string
	}
	ToolDenialKind string
	Attachment     struct {
		Type, CommandMode string
		IsMeta            bool
		Origin            claudeOrigin
		Prompt            blocks[claudeBlock]
	}
	AITitle, CustomTitle, PRURL string
}

type claudeReader struct {
	*reading
	customTitle string
	afterCaveat bool
	queue       claudeQueue
	buffer      []byte
}

// These keys have long strings that we do not need. Where the agent speaks, "content" is a
// string only for a file that it writes.
var (
	claudeBulk     = []string{"stdout", "stderr", "data", "toolUseResult", "thinking", "signature"}
	claudeCallBulk = []string{"content", "old_string", "new_string", "prompt", "thinking", "signature"}
)

func readClaude(r *reading) error {
	reader := claudeReader{reading: r}
	var turns tree
	err := r.eachLine(func(line []byte) {
		if !r.Conversation.BySubagent && has(headOf(line), `"isSidechain":true`) {
			r.understood = true
			return
		}
		r.here.ID = ""
		if has(headOf(line), `"type":"queue-operation"`) {
			reader.queue.apply(stringIn(valueOf(line, "operation")), stringIn(valueOf(line, "content")))
		} else if reader.mayMatter(line) {
			reader.parse(line)
		}
		id := r.here.ID
		if id == "" {
			id = claudeID(line)
		}
		parent := valueOf(headOf(line), "parentUuid")
		// An error of the API is written late, under the record that it came after.
		if has(headOf(line), `"api_error"`) {
			parent = nil
		}
		turns.follow(r, id, parent)
		// A session that ended before its first prompt has only records about itself.
		r.understood = r.understood || !has(line, `"message":`) && has(line, `"sessionId":`, `"leafUuid":`, `"messageId":`)
	})
	turns.mark(r)
	// To accept a plan and clear the context is recorded as a refusal, after which the
	// transcript ends. One that the user meant is followed by their words.
	if n := len(r.Entries); n > 1 && r.Entries[n-1].Kind == Refusal && r.Entries[n-2].Kind == Tool && r.Entries[n-2].Text == "ExitPlanMode" {
		r.Entries = r.Entries[:n-1]
	}
	r.Title = cmp.Or(reader.customTitle, r.Title)
	return err
}

// claudeID finds the id of a record that is not decoded. It comes after the bulk, except in
// a tool's result, which has bulk on both sides.
func claudeID(line []byte) string {
	tail := tailOf(line)
	if at := bytes.LastIndex(tail, []byte(`"uuid":`)); at >= 0 {
		line = tail[at:]
	}
	return stringIn(valueOf(line, "uuid"))
}

func (r *claudeReader) mayMatter(line []byte) bool {
	head := headOf(line)
	switch {
	case has(head, `{"type":"api-`, `"type":"progress"`, `{"type":"file-history-`):
		return false
	case has(head, `"attachment":{`):
		return has(head, `"queued_command"`)
	case has(head, `"type":"tool_result"`):
		// Current versions write each result on a line of its own.
		id := stringIn(valueOf(head, "tool_use_id"))
		return id == "" || has(line, `"is_error":true`) || has(tailOf(line), `"answers":`) || !r.passOver(id) ||
			len(r.calls) > 0 && has(line, `},{"tool_use_id"`)
	case has(head, `"content":[{"type":"thinking"`):
		return has(line, `{"type":"text"`, `{"type":"tool_use"`)
	}
	return has(line, `"user"`, `"assistant"`, `"queued_command"`, `"compact_boundary"`, `-title"`, `"pr-link"`)
}

func (r *claudeReader) parse(line []byte) {
	bulk := claudeBulk
	if has(headOf(line), `"role":"assistant","content":[`, `"content":[{"type":"tool_use"`) {
		bulk = claudeCallBulk
	}
	r.buffer = appendWithout(r.buffer[:0], line, bulk)
	var record claudeRecord
	if !decode(r.buffer, &record) || record.IsSidechain && !r.Conversation.BySubagent {
		return
	}
	content := record.Message.Content
	queued := record.Attachment
	if record.Type == "" && queued.Type == "" || (record.Type == "user" || record.Type == "assistant") && content == nil {
		return
	}
	understood := r.understood
	r.record(record.UUID, record.Timestamp)
	r.here.Branch = cmp.Or(record.GitBranch, r.here.Branch)
	r.isHeadless = record.Entrypoint == "sdk-cli"
	switch {
	case record.IsCompactSummary || record.IsAPIErrorMessage:
	case record.Type == "ai-title":
		r.Title = record.AITitle
	case record.Type == "custom-title":
		r.customTitle = record.CustomTitle
	case record.Type == "pr-link":
		r.link(record.PRURL)
	case record.Subtype == "compact_boundary":
		r.add(Compaction, "", "")
	// A prompt that is typed in mid-turn is queued, as a task's notification is.
	case queued.Type == "queued_command":
		r.queue = claudeQueue{}
		if queued.CommandMode == "prompt" || queued.CommandMode == "" {
			r.message(claudeText(queued.Prompt), queued.Origin, queued.IsMeta)
		}
	case record.PlanContent != "":
		r.relayed(approvedPlan, record.PlanContent)
	case record.Type == "user":
		r.message(claudeText(content), record.Origin, record.IsMeta)
		r.results(&record)
	case record.Type == "assistant":
		for _, message := range r.queue.heard(record.Version) {
			r.prompt(message)
		}
		r.reply(claudeText(content))
		for _, b := range content {
			if b.Type == "tool_use" {
				r.call(b.ID, b.Name, b.Input)
			}
		}
	default:
		r.understood = understood
	}
}

// message adds what was sent in the user's name. isMeta is true if the client wrote it.
func (r *claudeReader) message(text string, origin claudeOrigin, isMeta bool) {
	// This warning comes just before a command that only the client hears, such as /model,
	// or before the client's answer to one that it does not know.
	isLocal := r.afterCaveat && (strings.HasPrefix(text, "<command-name>") || strings.HasPrefix(text, "Unknown "))
	r.afterCaveat = strings.HasPrefix(text, "<local-command-caveat>")
	if isLocal {
		return
	}
	fromProgram := origin.Kind != "" && origin.Kind != "human"
	if !isMeta && !fromProgram {
		if text != "" {
			r.queue.handedOver = nil // the user stopped the turn, or the message has this record
		}
		r.prompt(text)
		return
	}
	if !fromProgram || origin.Kind == "task-notification" {
		return
	}
	rest, relays := speech.Split(text)
	if len(relays) == 0 && !isMeta {
		r.relayed(cmp.Or(origin.From, origin.Kind), rest)
	}
	for _, relay := range relays {
		r.relayed(relay.Sender, relay.Text)
	}
}

func (r *claudeReader) results(record *claudeRecord) {
	details := record.ToolUseResult
	for _, b := range record.Message.Content {
		if b.Type != "tool_result" {
			continue
		}
		output := string(b.Content)
		pending, known := r.calls[b.ToolUseID]
		if pending.isPlan && pending.plan == "" {
			r.reply(details.Plan)
		}
		// A call that a hook or a rule stopped never ran, so it has no error of its own.
		isBlocked := record.ToolDenialKind != "" || strings.HasPrefix(output, "PreToolUse:") || strings.HasPrefix(output, "Hook PreToolUse:") ||
			strings.HasPrefix(output, "Permission to use ") || strings.HasPrefix(output, "Permission for this action ")
		switch {
		case !b.IsError && len(details.Answers) > 0 && (!known || len(pending.questions) > 0):
			r.answered(b.ToolUseID, pending.questions, details.answerSheet, output)
		case b.IsError && isBlocked && !isRefusal(output):
			r.result(b.ToolUseID, "", true)
		default:
			r.result(b.ToolUseID, output, b.IsError)
		}
	}
}
