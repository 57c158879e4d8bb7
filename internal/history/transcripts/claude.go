package transcripts

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/paths"
)

// Claude Code files a transcript as projects/SLUG/SESSION.jsonl, under the slug of the
// folder that it was started in.
var claude = &Agent{Name: "Claude Code", Client: "claude", Appends: true, list: listClaude, read: byLine(parseClaude)}

func listClaude(s *search, a *Agent) {
	for _, dir := range s.in(paths.Claude("projects")) {
		slug := filepath.Base(dir)
		if !s.mayHold(slug) {
			continue
		}
		for _, path := range s.in(dir) {
			// Subagents' transcripts lie deeper, or are named for them.
			if !isJSONL(path) || strings.HasPrefix(filepath.Base(path), "agent-") {
				continue
			}
			c, found := s.head(a, path, nameIsSession)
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
	Content   blocks[textBlock]
}

func mayMatterInClaude(line []byte) bool {
	head := headOf(line)
	switch {
	case has(head, `{"type":"api-`):
		return false
	case has(head, `"attachment":{`):
		return has(head, `"queued_command"`)
	case has(head, `"type":"tool_result"`):
		return has(line, `"is_error":true`)
	}
	return has(line, `"user"`, `"assistant"`, `"queued_command"`)
}

func parseClaude(line []byte) record {
	var r struct {
		Type, UUID                                               string
		Timestamp                                                timestamp
		IsMeta, IsSidechain, IsCompactSummary, IsAPIErrorMessage bool
		Message                                                  struct{ Content blocks[claudeBlock] }
		Attachment                                               struct {
			Type, CommandMode string
			IsMeta            bool
			Prompt            blocks[claudeBlock]
		}
	}
	if !mayMatterInClaude(line) || !decode(line, &r) || r.IsMeta || r.IsSidechain || r.IsCompactSummary || r.IsAPIErrorMessage {
		return record{}
	}
	kind := Prompt
	content := r.Message.Content
	// A prompt that is typed in mid-turn is queued, as a task's notification is.
	queued := r.Attachment
	switch {
	case queued.Type == "queued_command" && !queued.IsMeta && (queued.CommandMode == "prompt" || queued.CommandMode == ""):
		content = queued.Prompt
	case r.Type == "assistant":
		kind = Reply
	case r.Type != "user":
		return record{}
	}
	var texts []string
	var done []Entry
	for _, b := range content {
		switch {
		case b.Type == "text":
			texts = append(texts, b.Text)
		case b.Type == "tool_use":
			done = append(done, toolCall(b.ID, b.Name, b.Input)...)
		case b.Type == "tool_result" && b.IsError:
			done = append(done, failure(b.ToolUseID, joinText(b.Content)))
		}
	}
	return record{r.UUID, r.Timestamp, spoken(kind, texts, done)}
}
