package watch

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/statefile"
)

// maxWatches is for all of a user's probes together. It is a quarter of the kernel's
// limit, which leaves the user's editor its share.
var maxWatches = sync.OnceValue(func() int {
	const usual, most = 8192, 32768
	data, _ := os.ReadFile("/proc/sys/fs/inotify/max_user_watches")
	limit, err := strconv.Atoi(strings.TrimSpace(string(data)))
	if err != nil {
		limit = usual
	}
	return min(limit/4, most)
})

// watchesPerByte is how many watches one locked byte of the ledger stands for.
const watchesPerByte = 16

// budget is one watcher's part of maxWatches. Watchers in all processes claim their
// parts by locking bytes of one file, so the kernel frees those of a killed process.
type budget struct {
	ledger  *os.File
	claimed []int64
	// next is the byte to try next.
	next int64
}

// covers claims enough for so many watches, and reports whether there was enough left.
func (b *budget) covers(watches int) bool {
	if b.ledger == nil && !b.open() {
		return false
	}
	size := int64(maxWatches() / watchesPerByte)
	for tries := size; len(b.claimed)*watchesPerByte < watches; tries-- {
		if tries == 0 {
			return false
		}
		if !slices.Contains(b.claimed, b.next) && b.lock(unix.F_WRLCK, b.next) == nil {
			b.claimed = append(b.claimed, b.next)
		}
		b.next = (b.next + 1) % size
	}
	return true
}

// shrink gives back what so many watches do not need.
func (b *budget) shrink(watches int) {
	needed := min(len(b.claimed), (watches+watchesPerByte-1)/watchesPerByte)
	for _, offset := range b.claimed[needed:] {
		_ = b.lock(unix.F_UNLCK, offset) // closing the ledger frees it at the latest
	}
	b.claimed = b.claimed[:needed]
}

func (b *budget) open() bool {
	path := paths.State("watches.lock")
	err := statefile.MkdirFor(path)
	if err == nil {
		b.ledger, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	}
	debuglog.Dropped("open the ledger of watches", err)
	return err == nil
}

func (b *budget) lock(kind int16, offset int64) error {
	return unix.FcntlFlock(b.ledger.Fd(), unix.F_OFD_SETLK, &unix.Flock_t{Type: kind, Start: offset, Len: 1})
}

func (b *budget) close() {
	if b.ledger != nil {
		_ = b.ledger.Close()
	}
}
