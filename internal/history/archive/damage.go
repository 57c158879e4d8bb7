package archive

import (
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

// SetAside lists the damaged files that were moved out of the way. They are never changed
// or removed, since a tool such as `sqlite3 FILE .recover` may get more out of them.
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

// repair sets the file aside, and starts a new one with all that can still be read of it.
// It needs the lock.
func (a *Archive) repair() error {
	damaged := a.file
	a.Close()
	if current, err := os.Stat(Path()); err != nil || !os.SameFile(damaged, current) {
		return nil //nolint:nilerr // another process has done it
	}
	aside := filepath.Join(filepath.Dir(Path()), "archive.damaged-"+time.Now().UTC().Format("20060102-150405.000000")+".db")
	// The journal goes first, or SQLite would play it into the new file.
	if err := os.Rename(Path()+"-journal", aside+"-journal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(Path(), aside); err != nil {
		return err
	}
	if err := a.connect(true); err != nil {
		return err
	}
	return a.salvage(aside)
}

// salvage copies a damaged file's rows one at a time, so that a bad page costs only its own.
func (a *Archive) salvage(path string) error {
	// With a writable schema, SQLite reads on in a file that is shorter than its header says.
	db, err := open(path, "mode=ro&immutable=1&_pragma=writable_schema(on)")
	if err != nil {
		return err
	}
	defer db.Close()
	old := queries{db}
	tx, err := a.db.Begin()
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
	for _, row := range old.rowIDs("conversations") {
		heads, err := old.heads("rowid = ?", row)
		if err != nil || len(heads) == 0 {
			continue
		}
		c, err := old.Load(heads[0])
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
