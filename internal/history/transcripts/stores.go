package transcripts

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	_ "modernc.org/sqlite" // the driver

	"github.com/brainspike/brainspike/internal/stamp"
)

// describeFile is head for a transcript in a store. One that names no folder belongs to no
// project, so it is reported here if the reason is that it cannot be read.
func (s *search) describeFile(a *Agent, store, path string, describe func(*Conversation)) (c Conversation, found bool) {
	c, found = s.head(a, path, func(c *Conversation) {
		describe(c)
		if c.Folder != "" {
			return
		}
		if _, err := c.Read(); err != nil {
			c.Problem = err.Error()
		}
	})
	if c.Problem != "" {
		s.Errors = append(s.Errors, errors.New(c.Problem))
	}
	c.Store = store
	return c, found && c.Problem == ""
}

// dropCopies keeps only the latest copy of each transcript that was listed from this index on.
// It goes by a file's name, since one session may have several files that differ.
func (s *search) dropCopies(first int) {
	kept := s.Conversations[:first]
	places := map[string]int{}
	for _, c := range s.Conversations[first:] {
		name := strings.TrimSuffix(filepath.Base(c.Source()), ".zst")
		if i, listed := places[name]; !listed {
			places[name] = len(kept)
			kept = append(kept, c)
		} else if c.Changed.After(kept[i].Changed) {
			kept[i] = c
		}
	}
	s.Conversations = kept
}

// sessionLoader lists the sessions of a database. Each starts as a copy of base. earlier is
// the last listing, and onlyLog is true if only the write-ahead log has changed since.
type sessionLoader func(db *sql.DB, base Conversation, earlier []Conversation, onlyLog bool) ([]Conversation, error)

// addDatabase lists the project's sessions in a database. It calls load only after a change.
func (s *search) addDatabase(a *Agent, path string, load sessionLoader) {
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
		if errors.Is(err, os.ErrPermission) {
			s.Errors = append(s.Errors, err)
		}
		return
	}
	key := path + "\n" + strings.Join(s.project.Roots, "\n")
	known := s.databases[key]
	file := stamp.Of(info) + "\n"
	current := file + logStamp(path)
	if known.stamp != current {
		var sessions []Conversation
		err := withDatabase(path, func(db *sql.DB) (err error) {
			base := Conversation{Agent: a, Path: path, Store: path, InDatabase: true}
			sessions, err = load(db, base, known.value, strings.HasPrefix(known.stamp, file))
			return err
		})
		if err != nil {
			// What was listed before stays, so that a busy moment does not empty the index.
			s.Errors = append(s.Errors, fmt.Errorf("read %s: %w", path, err))
		} else {
			known = stamped[[]Conversation]{current, sessions}
			s.databases[key] = known
		}
	}
	if known.stamp == current {
		s.Databases = append(s.Databases, path)
	}
	for _, c := range known.value {
		if s.holds(c.Folder) && !c.BySubagent {
			s.Conversations = append(s.Conversations, c)
		}
	}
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

// withDatabase opens a database only for reading.
func withDatabase(path string, use func(*sql.DB) error) error {
	options := "mode=ro&_pragma=busy_timeout(500)&_pragma=cache_size(-256)"
	if logStamp(path) == "" {
		// Otherwise SQLite leaves a -wal and a -shm behind, or fails where it cannot.
		options += "&immutable=1"
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
	if err != nil {
		return err
	}
	defer db.Close()
	return use(db)
}

// eachRow scans each row of a query into dest, and calls visit.
func eachRow(db *sql.DB, query string, args, dest []any, visit func()) error {
	rows, err := db.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}

// columnsOf is empty if there is no such table.
func columnsOf(db *sql.DB, table string) (map[string]bool, error) {
	columns := map[string]bool{}
	var name string
	err := eachRow(db, "SELECT name FROM pragma_table_info(?)", []any{table}, []any{&name}, func() { columns[name] = true })
	return columns, err
}

func bySession(conversations []Conversation) map[string]Conversation {
	index := map[string]Conversation{}
	for _, c := range conversations {
		index[c.Session] = c
	}
	return index
}
