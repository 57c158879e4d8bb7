package index

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// format is raised with any change to the schema or to how text is split.
const format = 11

// The segments and their blocks list the items that hold each stem: see segments.go.
const schema = `
CREATE TABLE items(id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, source TEXT NOT NULL, digest INTEGER NOT NULL,
	grp INTEGER NOT NULL, time INTEGER NOT NULL, title TEXT NOT NULL, meta TEXT NOT NULL, family INTEGER NOT NULL,
	headings TEXT NOT NULL, stream BLOB, text TEXT NOT NULL);
CREATE INDEX items_by_source ON items(source);
CREATE INDEX items_by_time ON items(grp, time);
CREATE TABLE links(canonical TEXT, item INTEGER, line INTEGER NOT NULL, PRIMARY KEY(canonical, item)) WITHOUT ROWID;
CREATE INDEX links_by_item ON links(item);
CREATE TABLE sources(name TEXT PRIMARY KEY, stamp TEXT NOT NULL);
CREATE TABLE groups(id INTEGER PRIMARY KEY, name TEXT NOT NULL);
CREATE TABLE segments(id INTEGER PRIMARY KEY, bytes INTEGER NOT NULL);
CREATE TABLE blocks(segment INTEGER NOT NULL, first INTEGER NOT NULL, last INTEGER NOT NULL, data BLOB NOT NULL);
CREATE INDEX blocks_by_key ON blocks(segment, last, first);
CREATE TABLE totals(items INTEGER NOT NULL, bytes INTEGER NOT NULL, serial INTEGER NOT NULL);
INSERT INTO totals VALUES(0, 0, 0);`

// A rollback journal, unlike a WAL, leaves one file whose every change shows in its
// size and time, and which can be read with no right to write beside it. Nothing
// waits for the disk: a power cut costs a rebuild. The page cache is small because
// SQLite's allocator keeps megabytes of whatever a build once needed. Callers try
// a busy database again, each for as long as it can afford. What is deleted is
// overwritten, since a user may have removed a secret from a title.
const pragmas = "_pragma=busy_timeout(25)&_pragma=synchronous(off)&_pragma=cache_size(-256)" +
	"&_pragma=mmap_size(" + mappedBytes + ")&_pragma=temp_store(memory)&_pragma=secure_delete(on)"

// mappedBytes is how much of the file is read through a memory map.
const mappedBytes = "1073741824"

// store is one connection to an index's database.
type store struct {
	db       *sql.DB
	prepared map[string]*sql.Stmt
	path     string // empty in memory
	readOnly bool
	file     os.FileInfo // as this process left it
	groups   []string    // by id; rows are only ever added

	// only is Layer.Only.
	only func(key string) bool

	// Queries reuse this, or it would make most of a resident's garbage.
	roughScores roughScores
	// summarised holds the groups as they were at those totals.
	summarised struct {
		at     totals
		groups []groupSummary
	}
}

// storeError is a fault of the index's own database, not of the layer.
type storeError struct{ error }

func (e storeError) Error() string { return "index: " + e.error.Error() }
func (e storeError) Unwrap() error { return e.error }

// errUnavailable is for a store that is not open yet, or is taken by a commit.
var errUnavailable = errors.New("index: not available yet")

func isBusy(err error) bool {
	return errors.Is(err, errUnavailable) || code(err) == sqlite3.SQLITE_BUSY
}

// isDiskFault reports whether a new file would fare no better.
func isDiskFault(err error) bool {
	switch code(err) {
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY:
		return true
	}
	return false
}

func code(err error) int {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		return e.Code() & 0xff
	}
	return sqlite3.SQLITE_OK
}

func fileURI(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }

// openStore opens or creates the database at path, or with no path in memory.
func openStore(path string, readOnly bool) (*store, error) {
	name := fileURI(path) + "?" + pragmas
	switch {
	case path == "":
		name = ":memory:?" + pragmas
	case readOnly:
		name += "&mode=ro"
	default:
		// SQLite would make the file readable by everyone. An existing one is not
		// opened here, as closing it would drop this process's locks on it.
		if f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
			_ = f.Close()
		}
	}
	db, err := sql.Open("sqlite", name)
	if err != nil {
		return nil, storeError{err}
	}
	db.SetMaxOpenConns(1)
	s := &store{db: db, prepared: map[string]*sql.Stmt{}, path: path, readOnly: readOnly}
	if err := s.create(); err != nil {
		_ = db.Close()
		return nil, storeError{err}
	}
	s.noteFile()
	return s, nil
}

// loadStore copies the database at path into memory.
func loadStore(path string) (*store, error) {
	s, err := openStore("", false)
	if err != nil {
		return nil, err
	}
	if err := s.restore(fileURI(path) + "?mode=ro&" + pragmas); err != nil {
		_ = s.db.Close()
		return nil, err
	}
	return s, nil
}

func (s *store) restore(uri string) error {
	conn, err := s.db.Conn(context.Background())
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(driverConn any) error {
		type restorer interface {
			NewRestore(uri string) (*sqlite.Backup, error)
		}
		backup, err := driverConn.(restorer).NewRestore(uri)
		if err != nil {
			return err
		}
		const allPages = -1
		_, err = backup.Step(allPages)
		return errors.Join(err, backup.Finish())
	})
}

func (s *store) create() error {
	var found int
	if err := s.row("PRAGMA user_version").Scan(&found); err != nil || found == format {
		return err
	}
	return s.transact("BEGIN IMMEDIATE", func() error {
		// Another process may have been first.
		if err := s.row("PRAGMA user_version").Scan(&found); err != nil || found == format {
			return err
		}
		if found != 0 {
			return fmt.Errorf("format %d, not %d", found, format)
		}
		_, err := s.db.Exec(schema + "PRAGMA user_version=" + strconv.Itoa(format))
		return err
	})
}

func (s *store) has(key string) bool { return s.only == nil || s.only(key) }

func (s *store) count() (items int, err error) {
	if s.only == nil {
		t, err := s.totals()
		return t.items, err
	}
	var key string
	err = s.each("SELECT key FROM items", nil, []any{&key}, func() {
		if s.only(key) {
			items++
		}
	})
	return items, err
}

func (s *store) noteFile() { s.file, _ = os.Stat(s.path) }

// changedOnDisk reports whether anyone else wrote, replaced or removed the file.
func (s *store) changedOnDisk() bool {
	if s.path == "" {
		return false
	}
	now, err := os.Stat(s.path)
	return err != nil || !os.SameFile(now, s.file) || now.Size() != s.file.Size() || !now.ModTime().Equal(s.file.ModTime())
}
