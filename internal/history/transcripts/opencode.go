package transcripts

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/paths"
)

// OpenCode keeps the conversations of all projects in one SQLite database for each release
// channel. That holds its credentials too, so only the tables of sessions and messages are
// ever read. Version 2 has new tables, and leaves the old ones behind.
var opencode = &Agent{Name: "OpenCode", Client: "opencode", resume: "opencode --session ", list: listOpenCode, read: readOpenCode}

// openCodeTables has the newest first.
var openCodeTables = []string{"session_v2", "session"}

func listOpenCode(s *search, a *Agent) {
	dir := below(folderIn("XDG_DATA_HOME", paths.Home(".local", "share")), "opencode")
	if name := os.Getenv("OPENCODE_DB"); name != "" {
		s.addDatabase(a, folderIn("OPENCODE_DB", below(dir, name)), s.openCodeSessions)
		return
	}
	first := len(s.Conversations)
	for _, path := range s.in(dir) {
		name := filepath.Base(path)
		if name == "opencode.db" || strings.HasPrefix(name, "opencode-") && strings.HasSuffix(name, ".db") {
			s.addDatabase(a, path, s.openCodeSessions)
		}
	}
	s.dropCopies(first)
}

func (s *search) openCodeSessions(db *sql.DB, c Conversation, earlier []Conversation, onlyLog bool) (sessions []Conversation, err error) {
	before := bySession(earlier)
	listed := map[string]bool{}
	hasTable := false
	for _, table := range openCodeTables {
		columns, err := columnsOf(db, table)
		if err != nil {
			return nil, err
		}
		if len(columns) == 0 {
			continue
		}
		hasTable = true
		first := len(sessions)
		var updated int64
		// A session with a parent is a subagent's.
		query := "SELECT id, directory, time_updated FROM " + table + " WHERE coalesce(parent_id, '') = ''"
		err = eachRow(db, query, nil, []any{&c.Session, &c.Folder, &updated}, func() {
			if !listed[c.Session] && s.holds(c.Folder) {
				c.Changed = time.UnixMilli(updated)
				sessions = append(sessions, c)
			}
			listed[c.Session] = true
		})
		for i := first; i < len(sessions) && err == nil; i++ {
			// While OpenCode runs, its log changes with every event. To look into all old sessions
			// each time would cost too much, so that waits until the log reaches the file.
			old := before[sessions[i].Session]
			if onlyLog && old.Changed.Equal(sessions[i].Changed) && time.Since(old.Changed) > 24*time.Hour {
				sessions[i].Stamp = old.Stamp
			} else {
				sessions[i].Stamp, err = openCodeStamp(db, table, sessions[i])
			}
		}
		if err != nil {
			return nil, err
		}
	}
	if !hasTable {
		return nil, errors.New("it has no table of sessions that this version of brainspike knows")
	}
	return sessions, nil
}

// openCodeStamp covers a session's prompts, which become titles and may be edited by hand,
// and its last part, which grows while the agent answers. To read all parts each time that
// the database changes would cost too much.
func openCodeStamp(db *sql.DB, table string, c Conversation) (string, error) {
	query := `SELECT data FROM part WHERE rowid = (SELECT max(rowid) FROM part WHERE session_id = ?1)
		UNION ALL SELECT part.data FROM message CROSS JOIN part ON message_id = message.id
		WHERE message.session_id = ?1 AND instr(substr(message.data, 1, 200), '"user"')`
	if table == "session_v2" {
		query = `SELECT data FROM session_message WHERE session_id = ?1
			AND (type = 'user' OR seq = (SELECT max(seq) FROM session_message WHERE session_id = ?1))`
	}
	sum := crc32.NewIEEE()
	var data sql.RawBytes
	err := eachRow(db, query, []any{c.Session}, []any{&data}, func() { sum.Write(data) })
	return fmt.Sprint(c.Changed.UnixMilli(), sum.Sum32()), err
}

type openCodePart struct {
	Type, Text string
	// Version 1 names a call by Tool and CallID, and version 2 by Name and ID.
	Tool, CallID, Name, ID string
	// Synthetic is true for text that the client or a plugin added.
	Synthetic, Ignored bool
	State              struct {
		Status, Output string
		Content        blocks[textBlock]
		Error          openCodeError
		Input          toolInput
		Metadata       struct{ Exit int }
	}
}

// openCodeError is a string, or in version 2 an object with a message.
type openCodeError struct{ Message string }

func (e *openCodeError) UnmarshalJSON(data []byte) error {
	type fields openCodeError
	if data[0] == '"' {
		decode(data, &e.Message)
	} else {
		decode(data, (*fields)(e))
	}
	return nil
}

// openCodeReader takes each part of a message for a record.
type openCodeReader struct {
	*reading
	db *sql.DB
	// undone is the first message that /undo took back. OpenCode deletes it at the next prompt.
	undone struct{ MessageID string }
}

func readOpenCode(r *reading) error {
	return withDatabase(r.Conversation.Path, func(db *sql.DB) error {
		reader := openCodeReader{reading: r, db: db}
		for _, table := range openCodeTables {
			found, err := reader.session(table)
			switch {
			case err != nil:
				return err
			case found && table == "session_v2":
				return reader.messages()
			case found:
				return reader.parts()
			}
		}
		return fmt.Errorf("it no longer has the session %s", r.Conversation.Session)
	})
}

func (r *openCodeReader) session(table string) (found bool, err error) {
	columns, err := columnsOf(r.db, table)
	if err != nil || len(columns) == 0 {
		return false, err
	}
	optional := func(column string) string {
		if columns[column] {
			return "coalesce(" + column + ", '')"
		}
		return "''"
	}
	var title, revert string
	query := "SELECT " + optional("title") + ", " + optional("revert") + " FROM " + table + " WHERE id = ?"
	err = eachRow(r.db, query, []any{r.Conversation.Session}, []any{&title, &revert}, func() { found = true })
	decode([]byte(revert), &r.undone)
	if !strings.HasPrefix(title, "New session - ") {
		r.Title = title
	}
	return found, err
}

// parts reads the tables of version 1.
func (r *openCodeReader) parts() error {
	const query = `SELECT message.id, message.time_created, message.data, part.data FROM message CROSS JOIN part ON message_id = message.id
		WHERE message.session_id = ? ORDER BY message.time_created, message.id, part.id`
	var id string
	var created int64
	var messageData, partData sql.RawBytes
	return eachRow(r.db, query, []any{r.Conversation.Session}, []any{&id, &created, &messageData, &partData}, func() {
		var m struct {
			Role string
			// Summary is true for the summary of a compaction. A prompt has an object here.
			Summary bool
		}
		var p openCodePart
		if !decode(partData, &p) || !decode(messageData, &m) || m.Summary {
			p = openCodePart{}
		}
		r.part(id, created, m.Role, p)
	})
}

// messages reads the table of version 2.
func (r *openCodeReader) messages() error {
	const query = "SELECT id, time_created, type, data FROM session_message WHERE session_id = ? ORDER BY seq"
	var id, kind string
	var created int64
	var data sql.RawBytes
	return eachRow(r.db, query, []any{r.Conversation.Session}, []any{&id, &created, &kind, &data}, func() {
		var m struct {
			Text    *string
			Content []openCodePart
		}
		r.hasRecords = true
		switch {
		case !decode(data, &m):
		case kind == "user" && m.Text != nil:
			r.part(id, created, kind, openCodePart{Type: "text", Text: *m.Text})
		case kind == "compaction":
			r.part(id, created, "user", openCodePart{Type: kind})
		case kind == "assistant":
			for _, p := range m.Content {
				r.part(id, created, kind, p)
			}
		}
	})
}

func (r *openCodeReader) part(message string, created int64, role string, p openCodePart) {
	defer func() { r.here.Before++ }()
	r.hasRecords = true
	if p.Type == "" || role == "" {
		return
	}
	// A fork's messages get new ids, and keep their times.
	r.record(strconv.FormatInt(created, 10), timestamp(time.UnixMilli(created)))
	r.here.TakenBack = r.here.TakenBack || message == r.undone.MessageID
	switch state := p.State; {
	case p.Type == "compaction":
		r.add(Compaction, "", "")
	case p.Type == "tool":
		id := cmp.Or(p.CallID, p.ID)
		r.call(id, cmp.Or(p.Tool, p.Name), state.Input)
		r.result(id, state.Output+joinText(state.Content)+state.Error.Message, state.Status == "error" || state.Metadata.Exit != 0)
	case p.Type != "text" || p.Synthetic || p.Ignored:
	case role == "user":
		r.prompt(withoutArgumentQuotes(p.Text))
	default:
		r.reply(p.Text)
	}
}

// withoutArgumentQuotes undoes the quotes that `opencode run` puts around its argument.
func withoutArgumentQuotes(text string) string {
	inner, opened := strings.CutPrefix(text, `"`)
	inner, closed := strings.CutSuffix(inner, `"`)
	if !opened || !closed || strings.Count(inner, `"`) != strings.Count(inner, `\"`) {
		return text
	}
	return strings.ReplaceAll(inner, `\"`, `"`)
}
