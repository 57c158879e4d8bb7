package archive

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/brainspike/brainspike/internal/debuglog"
)

var errDamaged = errors.New("the file is damaged")

func isDamage(err error) bool {
	if e, ok := errors.AsType[*sqlite.Error](err); ok {
		primary := e.Code() & 0xff
		return primary == codes.SQLITE_CORRUPT || primary == codes.SQLITE_NOTADB
	}
	return errors.Is(err, errDamaged)
}

// SetAside lists the damaged files that were moved out of the way. They are never removed,
// since a tool such as `sqlite3 FILE .recover` may get more out of them. Only [Archive.BlankSetAside]
// changes them.
func SetAside() []string {
	entries, _ := os.ReadDir(filepath.Dir(Path())) // with no folder there are none
	var files []string
	for _, e := range entries {
		if matches, _ := filepath.Match("archive.damaged-*.db", e.Name()); matches {
			files = append(files, filepath.Join(filepath.Dir(Path()), e.Name()))
		}
	}
	return files
}

// repair sets the file aside, and puts all that can still be read of it in its place. The
// damaged file stays the archive until that copy is whole, so that a kill or a full disk
// only means another try. It needs the lock.
func (a *Archive) repair() error {
	damaged := a.file
	a.Close()
	if current, err := os.Stat(Path()); err != nil || !os.SameFile(damaged, current) {
		return nil //nolint:nilerr // another process has done it
	}
	defer os.Remove(salvagePath())
	if err := salvage(Path(), salvagePath()); err != nil {
		return err
	}
	aside := filepath.Join(filepath.Dir(Path()), "archive.damaged-"+time.Now().UTC().Format("20060102-150405.000000")+".db")
	// The journal goes first, or SQLite would play it into the new file.
	if err := os.Rename(Path()+"-journal", aside+"-journal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Link(Path(), aside); err != nil {
		return err
	}
	return os.Rename(salvagePath(), Path())
}

func salvagePath() string { return Path() + ".new" }

// openDamaged changes nothing. With a writable schema, SQLite reads on in a file that is
// shorter than its header says.
func openDamaged(path string) (*sql.DB, error) {
	return open(path, "mode=ro&immutable=1&_pragma=writable_schema(on)")
}

// salvage copies a damaged file's rows one at a time, so that a bad page costs only its own.
func salvage(path, into string) error {
	// This also empties what an earlier try has left.
	if err := os.WriteFile(into, nil, 0o600); err != nil {
		return err
	}
	copied, err := open(into, pragmas+"&_pragma=journal_mode(memory)")
	if err != nil {
		return err
	}
	defer copied.Close()
	if err := createTables(copied); err != nil {
		return err
	}
	db, err := openDamaged(path)
	if err != nil {
		return err
	}
	defer db.Close()
	old := queries{db}
	tx, err := copied.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // after a commit there is nothing to undo
	fresh := &Tx{queries: queries{tx}}
	for _, row := range old.rowIDs("forgotten") {
		var project, hash string
		if db.QueryRow("SELECT project, hash FROM forgotten WHERE rowid = ?", row).Scan(&project, &hash) == nil {
			if err := fresh.bury(project, hash); err != nil {
				return err
			}
		}
	}
	for _, h := range old.readableHeads() {
		c, err := old.Load(h)
		if err != nil {
			debuglog.Dropped("salvage a conversation", err)
			continue
		}
		if err := fresh.Put(c); err != nil {
			return fmt.Errorf("copy from %s: %w", path, err)
		}
	}
	return tx.Commit()
}

func (q queries) readableHeads() (readable []Head) {
	for _, row := range q.rowIDs("conversations") {
		heads, _ := q.heads("rowid = ?", row) // a row that cannot be read gives none
		readable = append(readable, heads...)
	}
	return readable
}

// rowIDs lists a table's rows from the table itself or, if that is damaged, from its index.
func (q queries) rowIDs(table string) (rows []int64) {
	for _, way := range []string{" NOT INDEXED", " INDEXED BY sqlite_autoindex_" + table + "_1"} {
		var found []int64
		var row int64
		err := q.each("SELECT rowid FROM "+table+way, nil, []any{&row}, func() { found = append(found, row) })
		if len(found) > len(rows) {
			rows = found
		}
		if err == nil {
			break
		}
	}
	return rows
}
