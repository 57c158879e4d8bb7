package transcripts

import (
	"path/filepath"
	"strings"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/paths"
)

// Cursor's editor keeps its conversations in a database. Its command line, and newer editors
// too, file them as projects/SLUG/agent-transcripts/SESSION/SESSION.jsonl, with no results
// of calls and no times. A session's id does not tell which of the two could resume it.
var cursor = &Agent{Name: "Cursor", Client: "cursor", list: listCursor, read: readCursor}

func listCursor(s *search, a *Agent) {
	first := len(s.Conversations)
	s.addDatabase(a, below(editorFolder("Cursor", "globalStorage"), "state.vscdb"), s.cursorSessions)
	inEditor := bySession(s.Conversations[first:])
	store := below(folderIn("CURSOR_CONFIG_DIR", paths.Home(".cursor")), "projects")
	for _, dir := range s.in(store) {
		folder := s.cursorFolder(a, dir)
		if !s.holds(folder) {
			continue
		}
		for _, path := range s.in(filepath.Join(dir, "agent-transcripts")) {
			session := strings.TrimSuffix(filepath.Base(path), ".jsonl")
			if _, listed := inEditor[session]; listed {
				continue
			}
			if !isJSONL(path) {
				s.watch(path)
				path = filepath.Join(path, session+".jsonl")
			}
			s.addFile(a, store, path, func(c *Conversation) {
				c.Session = session
				c.Folder = folder
			})
		}
	}
}

// cursorFolder gives the folder that a slug is for. Several may share one, so the record
// of the user's trust decides where there is one.
func (s *search) cursorFolder(a *Agent, dir string) string {
	marker, _ := s.head(a, filepath.Join(dir, ".workspace-trusted"), func(c *Conversation) {
		var trust struct{ WorkspacePath string }
		readSettings(&trust, c.Path)
		c.Folder = trust.WorkspacePath
	})
	if marker.Folder != "" {
		return marker.Folder
	}
	words := func(path string) string {
		return strings.Join(strings.Fields(strings.ReplaceAll(client.ClaudeSlug(path), "-", " ")), " ")
	}
	for _, root := range s.project.Roots {
		if words(root) == words(filepath.Base(dir)) {
			return root
		}
	}
	return ""
}

func readCursor(r *reading) error {
	if r.Conversation.InDatabase {
		return readCursorDatabase(r)
	}
	return r.eachLine(func(line []byte) {
		var record struct {
			Role    string
			Message struct{ Content blocks[claudeBlock] }
		}
		if !decode(line, &record) || record.Message.Content == nil || record.Role != "user" && record.Role != "assistant" {
			return
		}
		r.record("", timestamp(r.Conversation.Changed))
		text := claudeText(record.Message.Content)
		if record.Role == "user" {
			r.prompt(text)
			return
		}
		r.reply(strings.TrimSuffix(text, "[REDACTED]")) // it stands for the model's thinking
		for _, b := range record.Message.Content {
			if b.Type == "tool_use" {
				r.call(b.ID, b.Name, b.Input)
			}
		}
	})
}
