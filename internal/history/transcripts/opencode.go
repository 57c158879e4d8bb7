package transcripts

import (
	"database/sql"
	"fmt"
	"hash/crc32"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	_ "modernc.org/sqlite" // the driver

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/stamp"
)

// OpenCode keeps the conversations of all projects in one SQLite database. That holds its
// credentials too, so only the tables session, message and part are ever read.
var opencode = &Agent{Name: "OpenCode", Client: "opencode", list: listOpenCode, read: readOpenCode}

func listOpenCode(s *search, a *Agent) {
	dir := below(folderIn("XDG_DATA_HOME", paths.Home(".local", "share")), "opencode")
	path := below(dir, "opencode.db")
	if name := os.Getenv("OPENCODE_DB"); name != "" {
		path = folderIn("OPENCODE_DB", below(dir, name))
	}
	if path == "" {
		return
	}
	// The write-ahead log is beside the real file.
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	s.watch(filepath.Dir(path))
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	key := path + "\n" + strings.Join(s.project.Roots, "\n")
	known := s.databases[key]
	file := stamp.Of(info) + "\n"
	if current := file + logStamp(path); known.stamp != current {
		// While OpenCode runs, its log changes with every event. To look into all old sessions
		// each time would cost too much, so that waits until the log reaches the file.
		var idle map[string]Conversation
		if strings.HasPrefix(known.stamp, file) {
			idle = idleSessions(known.value)
		}
		sessions, err := s.openCodeSessions(a, path, idle)
		if err != nil {
			// What was listed before stays, so that a busy moment does not empty the index.
			s.Errors = append(s.Errors, fmt.Errorf("read %s: %w", path, err))
		} else {
			known = stamped[[]Conversation]{current, sessions}
			s.databases[key] = known
		}
	}
	for _, c := range known.value {
		if s.holds(c.Folder) {
			s.Conversations = append(s.Conversations, c)
		}
	}
}

func idleSessions(sessions []Conversation) map[string]Conversation {
	idle := map[string]Conversation{}
	for _, c := range sessions {
		if time.Since(c.Changed) > 24*time.Hour {
			idle[c.Session] = c
		}
	}
	return idle
}

// logStamp is empty if a database's write-ahead log holds nothing. It leaves out the time
// of the last change of status, which SQLite sets whenever root opens the log.
func logStamp(path string) string {
	info, err := os.Stat(path + "-wal")
	if err != nil || info.Size() == 0 {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// queryOpenCode calls each after every row, until it returns false.
func queryOpenCode(db *sql.DB, query string, args, dest []any, each func() bool) error {
	rows, err := db.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		if !each() {
			return nil
		}
	}
	return rows.Err()
}

func openReadOnly(path string) (*sql.DB, error) {
	options := "mode=ro&_pragma=busy_timeout(500)&_pragma=cache_size(-256)"
	if logStamp(path) == "" {
		// Otherwise SQLite leaves a -wal and a -shm behind, or fails where it cannot.
		options += "&immutable=1"
	}
	return sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
}

// openCodeSessions lists the project's sessions. One that is in idle keeps its stamp, unless
// OpenCode says that it was updated.
func (s *search) openCodeSessions(a *Agent, path string, idle map[string]Conversation) ([]Conversation, error) {
	db, err := openReadOnly(path)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	var sessions []Conversation
	c := Conversation{Agent: a, Path: path, InDatabase: true}
	var updated int64
	// A session with a parent is a subagent's.
	const query = "SELECT id, directory, time_updated FROM session WHERE coalesce(parent_id, '') = ''"
	err = queryOpenCode(db, query, nil, []any{&c.Session, &c.Folder, &updated}, func() bool {
		if s.holds(c.Folder) {
			c.Changed = time.UnixMilli(updated)
			sessions = append(sessions, c)
		}
		return true
	})
	for i := 0; i < len(sessions) && err == nil; i++ {
		if old := idle[sessions[i].Session]; old.Changed.Equal(sessions[i].Changed) {
			sessions[i].Stamp = old.Stamp
		} else {
			sessions[i].Stamp, err = openCodeStamp(db, sessions[i])
		}
	}
	return sessions, err
}

// openCodeStamp covers a session's prompts, which become titles and may be edited by hand,
// and its last part, which grows while the agent answers. To read all parts each time that
// the database changes would cost too much.
func openCodeStamp(db *sql.DB, c Conversation) (string, error) {
	const query = `SELECT data FROM part WHERE rowid = (SELECT max(rowid) FROM part WHERE session_id = ?1)
		UNION ALL SELECT part.data FROM message CROSS JOIN part ON message_id = message.id
		WHERE message.session_id = ?1 AND instr(substr(message.data, 1, 200), '"user"')`
	sum := crc32.NewIEEE()
	var data sql.RawBytes
	err := queryOpenCode(db, query, []any{c.Session}, []any{&data}, func() bool {
		sum.Write(data)
		return true
	})
	return fmt.Sprint(c.Changed.UnixMilli(), sum.Sum32()), err
}

type openCodeMessage struct {
	Role string
	// Summary is true for the summary of a compaction. A prompt has an object here.
	Summary bool
}

type openCodePart struct {
	Type, Text, Tool, CallID string
	// Synthetic is true for text that the client or a plugin added.
	Synthetic, Ignored bool
	State              struct {
		Status, Output, Error string
		Input                 toolInput
		Metadata              struct{ Exit int }
	}
}

// readOpenCode takes each part of a message for a record.
func readOpenCode(c Conversation, _ Position, yield func(Entry) bool) error {
	db, err := openReadOnly(c.Path)
	if err != nil {
		return err
	}
	defer db.Close()
	const query = `SELECT message.time_created, message.data, part.data FROM message CROSS JOIN part ON message_id = message.id
		WHERE message.session_id = ? ORDER BY message.time_created, message.id, part.id`
	var at Position
	var created int64
	var messageData, partData sql.RawBytes
	return queryOpenCode(db, query, []any{c.Session}, []any{&created, &messageData, &partData}, func() bool {
		var m openCodeMessage
		var p openCodePart
		// A fork's messages get new ids, and keep their times.
		r := record{id: strconv.FormatInt(created, 10), time: timestamp(time.UnixMilli(created))}
		if decode(partData, &p) && decode(messageData, &m) && !m.Summary {
			r.entries = p.entries(m.Role)
		}
		more := r.yieldAt(at, yield)
		at.Before++
		return more
	})
}

func (p openCodePart) entries(role string) []Entry {
	switch {
	case p.Type == "tool":
		entries := toolCall(p.CallID, p.Tool, p.State.Input)
		if p.State.Status == "error" || p.State.Metadata.Exit != 0 {
			entries = append(entries, failure(p.CallID, p.State.Output+p.State.Error))
		}
		return entries
	case p.Type != "text" || p.Synthetic || p.Ignored:
		return nil
	case role == "user":
		return []Entry{{Kind: Prompt, Text: withoutArgumentQuotes(p.Text)}}
	}
	return []Entry{{Kind: Reply, Text: p.Text}}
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
