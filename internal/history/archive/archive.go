// Package archive keeps a masked record of each conversation, after its agent has removed
// the transcript. It is one SQLite file in the data folder, and often the user's only copy.
//
// The file uses a rollback journal and not a write-ahead log, so that it can be read in a
// sandbox that forbids writing, and so that deleted text stays in no second file.
package archive

import (
	"database/sql"
	_ "embed" // the schema
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"time"

	_ "modernc.org/sqlite" // the driver

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/statefile"
)

// version is that of the file's format. A new one needs a migration from each earlier one.
const version = 1

// applicationID marks the file as ours. It spells "bspk".
const applicationID = 0x6273706b

// lockWait is how long a writer waits for the others, each of which writes in short batches.
const lockWait = time.Minute

// With "mode=rw", SQLite opens a file that it may not write for reading.
const pragmas = "mode=rw&_txlock=immediate&_pragma=busy_timeout(5000)&_pragma=secure_delete(on)" +
	"&_pragma=synchronous(extra)&_pragma=fullfsync(on)&_pragma=temp_store(memory)"

//go:embed schema.sql
var schema string

// ErrNewer is the error for a file that a later release wrote.
var ErrNewer = errors.New("a newer brainspike wrote it; upgrade this one, which has left the file as it is")

// Path is where the archive lives.
func Path() string { return paths.Data("archive.db") }

// Archive is a connection to the file, for one goroutine. The zero value is ready, and
// connects on first use. A file that does not exist yet reads as empty.
type Archive struct {
	db   *sql.DB
	file fs.FileInfo
}

// Close ends the connection. The archive can still be used, and then connects again.
func (a *Archive) Close() {
	if a.db != nil {
		_ = a.db.Close() // every write has been committed
	}
	*a = Archive{}
}

// connect leaves a.db nil if nothing was ever stored, unless it is to create the file.
func (a *Archive) connect(create bool) error {
	if create {
		if err := createEmpty(); err != nil {
			return err
		}
	}
	info, err := os.Stat(Path())
	if a.db != nil && err == nil && os.SameFile(a.file, info) {
		return nil
	}
	a.Close()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	a.file = info
	db, err := open(Path(), pragmas)
	if err != nil {
		return err
	}
	empty, err := checkFormat(db)
	if err == nil && empty && create {
		err = createTables(db)
	}
	if err != nil || empty && !create {
		return errors.Join(err, db.Close())
	}
	a.db = db
	return nil
}

func createTables(db *sql.DB) error {
	_, err := db.Exec(fmt.Sprintf("PRAGMA auto_vacuum=FULL; BEGIN; %s PRAGMA application_id=%d; PRAGMA user_version=%d; COMMIT", schema, applicationID, version))
	return err
}

// createEmpty gives a new file its mode, which SQLite's journal copies. It never opens a
// file that exists, since closing that would drop this process's locks on it.
func createEmpty() error {
	f, err := os.OpenFile(Path(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return f.Close()
}

func open(path, options string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
	if err == nil {
		db.SetMaxOpenConns(1)
	}
	return db, err
}

func checkFormat(db *sql.DB) (empty bool, err error) {
	var application, found, tables int
	err = db.QueryRow("SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version").Scan(&application, &found, &tables)
	switch {
	case err != nil:
		return false, err
	case found > version:
		return false, fmt.Errorf("its format is version %d, and this brainspike knows %d: %w", found, version, ErrNewer)
	case tables == 0:
		return true, nil
	case application != applicationID || found != version:
		return false, errDamaged
	}
	return false, nil
}

// read calls fn, unless nothing was ever stored. fn may be called again after a repair.
func (a *Archive) read(fn func(queries) error) error {
	attempt := func() error {
		if err := a.connect(false); err != nil || a.db == nil {
			return err
		}
		return fn(queries{a.db})
	}
	err := attempt()
	if isDamage(err) {
		if repairErr := locked(a.repair); repairErr != nil {
			return named(fmt.Errorf("%w, and it could not be set aside: %w", err, repairErr))
		}
		err = attempt()
	}
	return named(err)
}

// Write calls fn in one transaction, which is on the disk when Write returns nil, and has
// changed nothing otherwise. If the file proves damaged, it is set aside and fn is called
// again.
func (a *Archive) Write(fn func(*Tx) error) error {
	attempt := func() error {
		if err := a.connect(true); err != nil {
			return err
		}
		tx, err := a.db.Begin()
		if err != nil {
			return err
		}
		defer tx.Rollback() //nolint:errcheck // after a commit there is nothing to undo
		if err := fn(&Tx{queries: queries{tx}}); err != nil {
			return err
		}
		return tx.Commit()
	}
	return named(locked(func() error {
		err := attempt()
		if !isDamage(err) {
			return err
		}
		if err := a.repair(); err != nil {
			return err
		}
		return attempt()
	}))
}

// locked keeps other writers out, so that none writes to a file that is being set aside.
func locked(fn func() error) error {
	if Path() == "" {
		return statefile.ErrNoHome
	}
	unlock, err := statefile.Lock(Path()+".lock", lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	return fn()
}

func named(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the archive %s: %w", Path(), err)
}
