package watch

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Watcher asks inotify what changed. It is read only when a query comes, so it
// needs no goroutine, and unlike fsnotify it cannot be late. The zero value
// watches nothing.
type Watcher struct {
	fd        int
	open      bool
	complete  bool // whether every folder is watched
	dirs, old map[int]Entry
	budget    budget
}

// Begin starts a walk, in which Add is called for each folder, and then End.
func (w *Watcher) Begin() {
	if !w.open && os.Getenv(OffVariable) != "0" {
		fd, err := unix.InotifyInit1(unix.IN_NONBLOCK | unix.IN_CLOEXEC)
		w.fd = fd
		w.open = err == nil
	}
	w.complete = w.open
	w.old = w.dirs
	w.dirs = map[int]Entry{}
}

// Add watches one folder, but not those below it.
func (w *Watcher) Add(dir Entry) {
	w.complete = w.complete && isLocal(dir.Path) && w.budget.covers(len(w.dirs)+1)
	if !w.complete {
		return
	}
	const events = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_MODIFY | unix.IN_CLOSE_WRITE | unix.IN_ATTRIB |
		unix.IN_DELETE_SELF | unix.IN_MOVE_SELF | unix.IN_ONLYDIR
	if id, err := unix.InotifyAddWatch(w.fd, dir.Path, events); err == nil {
		w.dirs[id] = dir
		delete(w.old, id)
	} else if !errors.Is(err, fs.ErrPermission) { // its parent reports a change of mode
		w.complete = false
	}
}

// End drops the folders that this walk did not add.
func (w *Watcher) End() {
	for id := range w.old {
		_, _ = unix.InotifyRmWatch(w.fd, uint32(id))
	}
	w.budget.shrink(len(w.dirs))
	if !w.complete {
		_ = w.Close()
	}
}

// Active reports whether every folder of the last walk is watched.
func (w *Watcher) Active() bool { return w.open }

// Drain returns the names that changed since the last call, leaving out those
// wanted neither as file nor as folder. complete is false if other files may have
// changed too, as when a folder is among the names.
func (w *Watcher) Drain(wants func(Entry, bool) bool) (touched map[Entry]bool, complete bool) {
	touched = map[Entry]bool{}
	complete = w.complete
	var buf [4096]byte
	for w.open {
		n, err := unix.Read(w.fd, buf[:])
		if err != nil {
			return touched, complete && errors.Is(err, unix.EAGAIN)
		}
		for b := buf[:n]; len(b) >= unix.SizeofInotifyEvent; {
			id := int(int32(binary.NativeEndian.Uint32(b)))
			mask := binary.NativeEndian.Uint32(b[4:])
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(b[12:])
			name := unix.ByteSliceToString(b[unix.SizeofInotifyEvent:end])
			b = b[end:]
			dir, watched := w.dirs[id]
			file := Entry{Root: dir.Root, Path: filepath.Join(dir.Path, name)}
			switch {
			case mask&unix.IN_Q_OVERFLOW != 0, watched && name == "":
				complete = false
			case !watched:
			case mask&unix.IN_ISDIR != 0:
				if wants(file, true) {
					complete = false
					touched[file] = true
				}
			case wants(file, false) || wants(file, true): // a symlink to a folder comes as a file
				touched[file] = true
			}
		}
	}
	return nil, false
}

// Close gives the watches back.
func (w *Watcher) Close() error {
	was := *w
	*w = (Watcher{})
	defer was.budget.close()
	if !was.open {
		return nil
	}
	return unix.Close(was.fd)
}

// isLocal is false where another machine can write without inotify knowing.
func isLocal(dir string) bool {
	var st unix.Statfs_t
	if unix.Statfs(dir, &st) != nil {
		return false
	}
	switch uint32(st.Type) {
	case unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC,
		unix.FUSE_SUPER_MAGIC, unix.V9FS_MAGIC, unix.CEPH_SUPER_MAGIC, unix.AFS_SUPER_MAGIC:
		return false
	}
	return true
}
