package transcripts

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/history/speech"
	"github.com/brainspike/brainspike/internal/paths"
)

// pi files a transcript as sessions/--PATH--/TIME_SESSION.jsonl, or all in one folder that
// a variable or the user's settings name.
var pi = &Agent{Name: "pi", Client: "pi", resume: "pi --session ", list: listPi, read: readPi}

func listPi(s *search, a *Agent) {
	add := func(store, dir string) {
		for _, path := range s.in(dir) {
			if isJSONL(path) {
				s.addFile(a, store, path, describePi)
			}
		}
	}
	home := folderIn("PI_CODING_AGENT_DIR", paths.Home(".pi", "agent"))
	var settings struct{ SessionDir string }
	readSettings(&settings, below(home, "settings.json"))
	chosen := s.foldersAt(folderIn("PI_CODING_AGENT_SESSION_DIR", settings.SessionDir))
	for _, dir := range chosen {
		add(dir, dir)
	}
	store := below(home, "sessions")
	for _, dir := range s.in(store) {
		if !slices.Contains(chosen, dir) && s.mayHold(client.ClaudeSlug(strings.TrimPrefix(filepath.Base(dir), "-"))) {
			add(store, dir)
		}
	}
}

func describePi(c *Conversation) {
	c.Session = firstString(c.Path, "id")
	c.Folder = firstString(c.Path, "cwd")
}

func readPi(r *reading) error {
	turns := tree{switches: true}
	err := r.eachLine(func(line []byte) {
		head := headOf(line)
		succeeded := has(head, `"role":"toolResult"`) && has(tailOf(line), `"isError":false`)
		if !succeeded || !r.passOver(stringIn(valueOf(head, "toolCallId"))) {
			parsePi(r, line)
		}
		turns.follow(r, stringIn(valueOf(head, "id")), valueOf(head, "parentId"))
	})
	turns.mark(r)
	return err
}

func parsePi(r *reading, line []byte) {
	var record struct {
		Type, ID, Name string
		Timestamp      timestamp
		Message        struct {
			Role, ToolCallID string
			IsError          bool
			Content          blocks[struct {
				Type, Text, ID, Name string
				Arguments            toolInput
			}]
		}
	}
	if !decode(line, &record) || !slices.Contains([]string{"session", "session_info", "compaction", "message"}, record.Type) {
		return
	}
	r.record(record.ID, record.Timestamp)
	message := record.Message
	var texts []string
	for _, b := range message.Content {
		if b.Type == "text" {
			texts = append(texts, b.Text)
		}
	}
	text := strings.Join(texts, "\n")
	switch {
	case record.Type == "session_info":
		r.Title = record.Name
	case record.Type == "compaction":
		r.add(Compaction, "", "")
	case message.Role == "user":
		// A file that the prompt named with @ is put before it.
		r.prompt(speech.WithoutElements(text, "file"))
	case message.Role == "assistant":
		r.reply(text)
		for _, b := range message.Content {
			if b.Type == "toolCall" {
				r.call(b.ID, b.Name, b.Arguments)
			}
		}
	case message.Role == "toolResult":
		r.result(message.ToolCallID, text, message.IsError)
	}
}
