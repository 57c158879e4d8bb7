package transcripts

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// cursorComposer is a conversation in the table cursorDiskKV, under composerData:SESSION.
// Its messages are under bubbleId:SESSION:ID, or in older versions within it. The
// database's other table holds credentials, and is never read.
type cursorComposer struct {
	Name                        string
	CreatedAt, LastUpdatedAt    timestamp
	WorkspaceIdentifier         struct{ URI struct{ FsPath string } }
	SubagentInfo                struct{ ParentComposerID string }
	FullConversationHeadersOnly []struct{ BubbleID string }
	Conversation                []cursorBubble
}

type cursorBubble struct {
	// Type is 1 for the user, and 2 for the agent.
	Type                 int
	BubbleID             string
	Text, RawText        string
	CreatedAt, Timestamp timestamp
	ToolFormerData       struct {
		Name, ToolCallID, Status, UserDecision, Result string
		RawArgs, Params                                toolInput
	}
}

// inBubbles selects a session's messages through the index of keys, which LIKE would not use.
const inBubbles = " FROM cursorDiskKV WHERE key > 'bubbleId:' || ?1 || ':' AND key < 'bubbleId:' || ?1 || ';'"

func composerOf(db *sql.DB, session string) (composer cursorComposer, err error) {
	var data []byte
	err = db.QueryRow("SELECT value FROM cursorDiskKV WHERE key = 'composerData:' || ?", session).Scan(&data)
	decode(data, &composer)
	return composer, err
}

// cursorSessions lists other projects' sessions too, so that they need not be decoded again.
func (s *search) cursorSessions(db *sql.DB, c Conversation, earlier []Conversation, _ bool) (sessions []Conversation, err error) {
	const query = `SELECT substr(key, 14), rowid || ' ' || octet_length(value) || ';' FROM cursorDiskKV
		WHERE key > 'composerData:' AND key < 'composerData;' AND octet_length(value) > 0`
	if err := eachRow(db, query, nil, []any{&c.Session, &c.Stamp}, func() { sessions = append(sessions, c) }); err != nil {
		return nil, err
	}
	before := bySession(earlier)
	var windows map[string]string
	for i, c := range sessions {
		row := c.Stamp
		if old := before[c.Session]; strings.HasPrefix(old.Stamp, row) {
			c = old
		} else {
			if windows == nil {
				windows = s.cursorWindows(c.Agent)
			}
			if err := describeComposer(db, &c, windows[c.Session]); err != nil {
				return nil, err
			}
		}
		if s.holds(c.Folder) {
			var count, size float64
			if err := db.QueryRow("SELECT count(*), total(octet_length(value))"+inBubbles, c.Session).Scan(&count, &size); err != nil {
				return nil, err
			}
			c.Stamp = fmt.Sprint(row, c.Changed.UnixMilli(), count, size)
		}
		sessions[i] = c
	}
	return sessions, nil
}

func describeComposer(db *sql.DB, c *Conversation, window string) error {
	composer, err := composerOf(db, c.Session)
	if err != nil {
		return err
	}
	c.Changed = time.Time(cmp.Or(composer.LastUpdatedAt, composer.CreatedAt))
	c.BySubagent = composer.SubagentInfo.ParentComposerID != ""
	c.Folder = cmp.Or(composer.WorkspaceIdentifier.URI.FsPath, window)
	if c.Folder != "" {
		return nil
	}
	var data sql.RawBytes
	return eachRow(db, "SELECT value"+inBubbles+" LIMIT 8", []any{c.Session}, []any{&data}, func() {
		c.Folder = cmp.Or(c.Folder, stringIn(valueOf(data, "workspaceProjectDir")))
	})
}

// cursorWindows gives the folder of each session that one of the project's windows lists.
// Older versions record it nowhere else.
func (s *search) cursorWindows(a *Agent) map[string]string {
	folders := map[string]string{}
	for _, dir := range s.in(editorFolder("Cursor", "workspaceStorage")) {
		folder := s.workspaceFolder(a, dir)
		path := filepath.Join(dir, "state.vscdb")
		if info, err := os.Stat(path); !s.holds(folder) || err != nil || !info.Mode().IsRegular() {
			continue
		}
		var data []byte
		err := withDatabase(path, func(db *sql.DB) error {
			return db.QueryRow("SELECT value FROM ItemTable WHERE key = 'composer.composerData'").Scan(&data)
		})
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			s.Errors = append(s.Errors, fmt.Errorf("read %s: %w", path, err))
		}
		var window struct{ AllComposers []struct{ ComposerID string } }
		decode(data, &window)
		for _, composer := range window.AllComposers {
			folders[composer.ComposerID] = folder
		}
	}
	return folders
}

// readCursorDatabase takes each message for a record.
func readCursorDatabase(r *reading) error {
	return withDatabase(r.Conversation.Path, func(db *sql.DB) error {
		composer, err := composerOf(db, r.Conversation.Session)
		if err != nil {
			return err
		}
		bubbles, err := composer.bubbles(db, r.Conversation.Session)
		r.Title = composer.Name
		r.hasRecords = len(bubbles) > 0
		when := composer.CreatedAt
		for i, b := range bubbles {
			if b.Type == 1 || b.Type == 2 {
				when = cmp.Or(b.CreatedAt, b.Timestamp, when)
				r.here.Before = i
				r.record(b.BubbleID, when)
				b.addTo(r)
			}
		}
		return err
	})
}

// bubbles gives the messages in order. Those that the user edited away stay in the table,
// but leave the conversation's list.
func (composer cursorComposer) bubbles(db *sql.DB, session string) ([]cursorBubble, error) {
	all := composer.Conversation
	places := map[string]int{}
	var key string
	var data sql.RawBytes
	err := eachRow(db, "SELECT key, value"+inBubbles+" ORDER BY rowid", []any{session}, []any{&key, &data}, func() {
		b := cursorBubble{BubbleID: key[strings.LastIndexByte(key, ':')+1:]}
		decode(data, &b)
		places[b.BubbleID] = len(all)
		all = append(all, b)
	})
	switch {
	case len(composer.Conversation) > 0:
		return composer.Conversation, err
	case composer.FullConversationHeadersOnly == nil:
		slices.SortStableFunc(all, func(a, b cursorBubble) int {
			return time.Time(cmp.Or(a.CreatedAt, a.Timestamp)).Compare(time.Time(cmp.Or(b.CreatedAt, b.Timestamp)))
		})
		return all, err
	}
	listed := make([]cursorBubble, len(composer.FullConversationHeadersOnly))
	for i, header := range composer.FullConversationHeadersOnly {
		if place, found := places[header.BubbleID]; found {
			listed[i] = all[place]
		}
	}
	return listed, err
}

func (b cursorBubble) addTo(r *reading) {
	if b.Type == 1 {
		r.prompt(cmp.Or(b.Text, b.RawText))
		return
	}
	r.reply(cmp.Or(b.Text, b.RawText))
	tool := b.ToolFormerData
	if tool.Name == "" {
		return
	}
	input := tool.Params
	if input.Command == "" && input.file() == "" {
		input = tool.RawArgs
	}
	id := cmp.Or(tool.ToolCallID, b.BubbleID)
	r.call(id, tool.Name, input)
	var result struct {
		Output               string
		ExitCode, ExitCodeV2 int
		Rejected             bool
	}
	decode([]byte(tool.Result), &result)
	if tool.UserDecision == "rejected" || result.Rejected {
		r.refuse(id, "")
	} else {
		r.result(id, result.Output, tool.Status == "error" || result.ExitCode != 0 || result.ExitCodeV2 != 0)
	}
}
