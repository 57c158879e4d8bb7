package transcripts

import (
	"path/filepath"
	"strings"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/paths"

	"github.com/brainspike/brainspike/internal/history/speech"
)

// pi files a transcript as sessions/--PATH--/TIME_SESSION.jsonl, or all in one folder that
// a variable names.
var pi = &Agent{Name: "pi", Client: "pi", Appends: true, list: listPi, read: byLine(parsePi)}

func listPi(s *search, a *Agent) {
	dirs := []string{folderIn("PI_CODING_AGENT_SESSION_DIR", "")}
	for _, dir := range s.in(below(folderIn("PI_CODING_AGENT_DIR", paths.Home(".pi", "agent")), "sessions")) {
		if dir != dirs[0] && s.mayHold(client.ClaudeSlug(strings.TrimPrefix(filepath.Base(dir), "-"))) {
			dirs = append(dirs, dir)
		}
	}
	for _, dir := range dirs {
		for _, path := range s.in(dir) {
			if isJSONL(path) {
				s.add(a, path, describePi)
			}
		}
	}
}

func describePi(c *Conversation) {
	c.Session = firstString(c.Path, "id")
	c.Folder = firstString(c.Path, "cwd")
}

func parsePi(line []byte) record {
	var r struct {
		Type, ID  string
		Timestamp timestamp
		Message   struct {
			Role, ToolCallID string
			IsError          bool
			Content          blocks[struct {
				Type, Text, ID, Name string
				Arguments            toolInput
			}]
		}
	}
	if has(line, `"isError":false`) && has(headOf(line), `"role":"toolResult"`) || !decode(line, &r) || r.Type != "message" {
		return record{}
	}
	var texts []string
	var entries []Entry
	for _, b := range r.Message.Content {
		switch b.Type {
		case "text":
			texts = append(texts, b.Text)
		case "toolCall":
			entries = append(entries, toolCall(b.ID, b.Name, b.Arguments)...)
		}
	}
	text := strings.Join(texts, "\n")
	switch {
	case r.Message.Role == "user":
		// A file that the prompt named with @ is put before it.
		entries = []Entry{{Kind: Prompt, Text: speech.WithoutElements(text, "file")}}
	case r.Message.Role == "assistant":
		entries = spoken(Reply, texts, entries)
	case r.Message.Role == "toolResult" && r.Message.IsError:
		entries = []Entry{failure(r.Message.ToolCallID, text)}
	}
	return record{r.ID, r.Timestamp, entries}
}
