package archive

import (
	"cmp"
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
	tx, err := copied.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // after a commit there is nothing to undo
	if err := copyReadable(queries{db}, &Tx{queries: queries{tx}}); err != nil {
		return fmt.Errorf("copy what can be read: %w", err)
	}
	return tx.Commit()
}

// copyReadable returns only the errors of writing.
func copyReadable(old queries, fresh *Tx) error {
	var project, id, hash string
	var errs []error
	for _, way := range waysInto("forgotten") {
		_ = old.each("SELECT project, hash FROM "+way, nil, []any{&project, &hash}, func() { errs = append(errs, fresh.bury(project, hash)) })
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	heads := old.readableHeads()
	for _, row := range old.rowIDs("contents") {
		var packed []byte
		_ = old.each("SELECT project, id, exchanges FROM contents WHERE rowid = ?", []any{row}, []any{&project, &id, &packed}, func() {})
		h, hasHead := heads[[2]string{project, id}]
		exchanges, err := unpack(packed)
		if err != nil || !hasHead {
			debuglog.Dropped("salvage a conversation", err)
			continue
		}
		c := Conversation{h, exchanges}
		c.summarise()
		c.Transcript.Changed = cmp.Or(c.Transcript.Changed, c.Ended)
		if err := fresh.Put(c); err != nil {
			return err
		}
	}
	return nil
}

// readableHeads gives them by project and ID. One page holds dozens, so for a row that cannot
// be read it makes do with what the indexes know.
func (q queries) readableHeads() map[[2]string]Head {
	const from = " FROM conversations INDEXED BY sqlite_autoindex_conversations_"
	var row int64
	var id string
	var h Head
	ids := map[int64]string{}
	_ = q.each("SELECT rowid, id"+from+"1", nil, []any{&row, &id}, func() { ids[row] = id })
	readable := map[[2]string]Head{}
	_ = q.each("SELECT rowid, session, agent, file, project"+from+"2", nil, []any{&row, &h.Session, &h.Agent, &h.File, &h.Project}, func() {
		h.ID, h.Folder = ids[row], h.Project
		readable[[2]string{h.Project, h.ID}] = h
	})
	for _, row := range q.rowIDs("conversations") {
		if heads, _ := q.heads("rowid = ?", row); len(heads) > 0 {
			readable[[2]string{heads[0].Project, heads[0].ID}] = heads[0]
		}
	}
	return readable
}

// waysInto names a table itself and its index, of which only one may be damaged.
func waysInto(table string) []string {
	return []string{table + " NOT INDEXED", table + " INDEXED BY sqlite_autoindex_" + table + "_1"}
}

// rowIDs lists a table's rows from the table itself or, if that is damaged, from its index.
func (q queries) rowIDs(table string) (rows []int64) {
	for _, way := range waysInto(table) {
		var found []int64
		var row int64
		err := q.each("SELECT rowid FROM "+way, nil, []any{&row}, func() { found = append(found, row) })
		if len(found) > len(rows) {
			rows = found
		}
		if err == nil {
			break
		}
	}
	return rows
}
