package index

import (
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"syscall"
	"time"

	"github.com/brainspike/brainspike/internal/statefile"
)

// attempts allows for the file as it is, a new file, and memory.
const attempts = 3

var errReadOnly = errors.New("the cache is read-only")

// lock waits until no other process is updating the index. The kernel frees the
// lock of one that is killed.
func (x *index) lock() (unlock func(), err error) {
	if err := statefile.MkdirFor(x.path); err != nil {
		return nil, err
	}
	f, err := os.OpenFile(x.path+lockSuffix, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	err = syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		_ = x.connect() // so that queries get what the other process has ready; sync reports a failure
		err = syscall.Flock(int(f.Fd()), syscall.LOCK_EX)
	}
	if err != nil {
		_ = f.Close()
		return nil, fmt.Errorf("lock %s: %w", f.Name(), err)
	}
	return func() { _ = f.Close() }, nil
}

func (x *index) connect() error {
	if x.store != nil {
		return nil
	}
	var s *store
	err := retryWhileBusy(time.Now().Add(busyWait), func() (err error) {
		s, err = openStore(x.path, x.readOnly)
		return err
	})
	if err != nil {
		return err
	}
	x.replaceStore(s)
	if x.writesFile() && markUsed(x.path) {
		prune(x.path, maxCacheBytes)
	}
	return nil
}

func (x *index) writesFile() bool { return x.path != "" && !x.readOnly }

// copyToMemory goes on with all that the file holds. Queries read the file meanwhile.
func (x *index) copyToMemory(cause error) error {
	s, err := loadStore(x.path)
	if err != nil {
		return storeError{err}
	}
	log.Printf("going on with %s in memory: %v", x.path, cause)
	x.replaceStore(s)
	x.path = ""
	x.readOnly = false
	return nil
}

// useMemory starts again from nothing.
func (x *index) useMemory(cause error) {
	log.Printf("indexing in memory: %v", cause)
	x.close()
	x.path = ""
	x.readOnly = false
}

func (x *index) close() {
	x.closeReader()
	x.replaceStore(nil)
}

func (x *index) replaceStore(s *store) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.store != nil {
		_ = x.store.db.Close()
	}
	if s != nil {
		s.only = x.layer.Only
	}
	x.store = s
	x.damage = nil
}

func (x *index) closeReader() {
	if c, ok := x.reader.(io.Closer); ok {
		_ = c.Close()
	}
	x.reader = nil
}
