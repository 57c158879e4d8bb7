package archive

import (
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"time"
)

// ErrNotFound is the error for a conversation that the archive does not hold.
var ErrNotFound = errors.New("no conversation has that key")

// queries are the reads that work both in a transaction and outside one.
type queries struct {
	db interface {
		Query(query string, args ...any) (*sql.Rows, error)
		Exec(query string, args ...any) (sql.Result, error)
	}
}

// each scans every row into dest, and then calls fn.
func (q queries) each(query string, args, dest []any, fn func()) error {
	rows, err := q.db.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return fmt.Errorf("%w: %w", errDamaged, err)
		}
		fn()
	}
	return rows.Err()
}

// millis is a time as the file holds it. The zero time is 0.
type millis struct{ *time.Time }

func (m millis) Value() (driver.Value, error) {
	if m.IsZero() {
		return int64(0), nil
	}
	return m.UnixMilli(), nil
}

func (m millis) Scan(value any) error {
	n, ok := value.(int64)
	if !ok {
		return fmt.Errorf("%v is not a time", value)
	}
	*m.Time = time.Time{}
	if n != 0 {
		*m.Time = time.UnixMilli(n).UTC()
	}
	return nil
}

const headColumns = "project, id, agent, session, file, folder, branch, title, began, ended, parent, forked_at, count, revision, " +
	"path, store, store_born, stamp, changed"

// columns gives a head's fields in the order of headColumns, to scan into or to write.
func (h *Head) columns() []any {
	t := &h.Transcript
	return []any{
		&h.Project, &h.ID, &h.Agent, &h.Session, &h.File, &h.Folder, &h.Branch, &h.Title, millis{&h.Began}, millis{&h.Ended},
		&h.Parent, millis{&h.ForkedAt}, &h.Count, &h.Revision, &t.Path, &t.Store, millis{&t.StoreBorn}, &t.Stamp, millis{&t.Changed},
	}
}

func (q queries) heads(where string, args ...any) (heads []Head, err error) {
	var h Head
	err = q.each("SELECT "+headColumns+" FROM conversations WHERE "+where, args, h.columns(), func() { heads = append(heads, h) })
	return heads, err
}

// Heads lists a project's conversations, the latest first, with those that are empty.
func (q queries) Heads(project string) ([]Head, error) {
	return q.heads("project = ? ORDER BY ended DESC, id", project)
}

// Of lists the copies of a transcript, of which each project has at most one.
func (q queries) Of(o Origin) ([]Head, error) {
	return q.heads("session = ? AND agent = ? AND file = ?", o.Session, o.Agent, o.File)
}

// Load reads what was said and done in a conversation.
func (q queries) Load(h Head) (Conversation, error) { return q.load(h, unpack) }

// packed is nil for a conversation that is not there.
func (q queries) packed(h Head) (packed []byte, err error) {
	err = q.each("SELECT exchanges FROM contents WHERE project = ? AND id = ?", []any{h.Project, h.ID}, []any{&packed}, func() {})
	return packed, err
}

func (q queries) load(h Head, unpack func([]byte) ([]Exchange, error)) (Conversation, error) {
	packed, err := q.packed(h)
	if err != nil {
		return Conversation{}, err
	}
	if packed == nil {
		return Conversation{}, ErrNotFound
	}
	exchanges, err := unpack(packed)
	return Conversation{h, exchanges}, err
}

// Heads lists a project's conversations, the latest first, with those that are empty.
func (a *Archive) Heads(project string) (heads []Head, err error) {
	err = a.read(func(q queries) (err error) {
		heads, err = q.Heads(project)
		return err
	})
	return heads, err
}

// Of lists the copies of a transcript, of which each project has at most one.
func (a *Archive) Of(o Origin) (heads []Head, err error) {
	err = a.read(func(q queries) (err error) {
		heads, err = q.Of(o)
		return err
	})
	return heads, err
}

// Find gives the conversation with that ID or session. Of a session's several, it gives
// the latest.
func (a *Archive) Find(project, id string) (Head, error) {
	var heads []Head
	err := a.read(func(q queries) (err error) {
		heads, err = q.heads(`rowid IN (SELECT rowid FROM conversations WHERE project = ?1 AND id = ?2
			UNION SELECT rowid FROM conversations WHERE session = ?2 AND +project = ?1) AND count > 0 ORDER BY ended DESC`, project, id)
		return err
	})
	if err != nil {
		return Head{}, err
	}
	if len(heads) == 0 {
		return Head{}, ErrNotFound
	}
	return heads[0], nil
}

// Load reads what was said and done in a conversation. It gives ErrNotFound if that has
// gone since its head was read.
func (a *Archive) Load(h Head) (c Conversation, err error) {
	err = a.read(func(q queries) (err error) {
		c, err = q.Load(h)
		return err
	})
	return c, err
}

// LoadAt is Load for only the exchange that begins at a line, which is much quicker.
func (a *Archive) LoadAt(h Head, line int) (c Conversation, err error) {
	err = a.read(func(q queries) (err error) {
		c, err = q.load(h, func(packed []byte) ([]Exchange, error) { return unpackAt(packed, line) })
		return err
	})
	return c, err
}

// Records gives the Record of each exchange that has one, without reading the exchanges.
func (a *Archive) Records(h Head) (records []string, err error) {
	err = a.read(func(q queries) error {
		var joined string
		return q.each("SELECT records FROM contents WHERE project = ? AND id = ?", []any{h.Project, h.ID}, []any{&joined}, func() {
			records = strings.FieldsFunc(joined, func(r rune) bool { return r == '\n' })
		})
	})
	return records, err
}

// LastUses gives the time at which an agent last wrote in each folder, of any project.
func (a *Archive) LastUses(agent string) (uses map[string]time.Time, err error) {
	uses = map[string]time.Time{}
	err = a.read(func(q queries) error {
		var folder string
		var last time.Time
		return q.each("SELECT folder, max(changed) FROM conversations WHERE agent = ? GROUP BY folder", []any{agent}, []any{&folder, millis{&last}}, func() {
			uses[folder] = last
		})
	})
	return uses, err
}

// Summary counts the conversations of one project.
type Summary struct {
	Project string
	// Count is how many there are, and OnlyHere how many of those have no transcript.
	Count, OnlyHere int
	Oldest, Newest  time.Time
	// Bytes is the room that they take.
	Bytes int64
}

const summarise = `SELECT project, count(*), sum(path = ''), min(began), max(ended), sum(length(exchanges) + length(grams) + length(records))
	FROM conversations JOIN contents USING (project, id) WHERE count > 0`

func (a *Archive) summaries(query string, args ...any) (all []Summary, err error) {
	err = a.read(func(q queries) error {
		all = nil
		var s Summary
		return q.each(query, args, []any{&s.Project, &s.Count, &s.OnlyHere, millis{&s.Oldest}, millis{&s.Newest}, &s.Bytes}, func() { all = append(all, s) })
	})
	return all, err
}

// Summary counts a project's conversations.
func (a *Archive) Summary(project string) (Summary, error) {
	found, err := a.summaries(summarise+" AND project = ? GROUP BY project", project)
	if len(found) == 0 {
		return Summary{Project: project}, err
	}
	return found[0], err
}

// Projects counts the conversations of every project, the one with the latest first.
func (a *Archive) Projects() ([]Summary, error) {
	return a.summaries(summarise + " GROUP BY project ORDER BY max(ended) DESC")
}

// Has reports whether anything of a project is kept.
func (a *Archive) Has(project string) (has bool, err error) {
	err = a.read(func(q queries) error {
		return q.each("SELECT 1 FROM conversations WHERE project = ? AND count > 0 LIMIT 1", []any{project}, []any{&has}, func() {})
	})
	return has, err
}
