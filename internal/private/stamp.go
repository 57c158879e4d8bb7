package private

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// tick covers the coarse clock that the kernel stamps files with.
const tick = 12 * time.Millisecond

// Stamp identifies the state of a file or folder without reading it. It is empty
// for one that is missing. It holds the ctime, which no program can set back.
//
// settled is false if the last change was so close to since, or after it, that
// what was read at that time may not belong to this stamp.
func Stamp(path string, since time.Time) (stamp string, settled bool) {
	var st unix.Stat_t
	if unix.Stat(path, &st) != nil {
		return "", true
	}
	changed := time.Unix(st.Ctim.Unix())
	return fmt.Sprint(st.Ino, st.Size, st.Ctim.Nano()), changed.Before(since.Add(-tick)) || time.Until(changed) > time.Minute
}

// Prune bounds a folder: past limit files, only the newest three quarters stay.
func Prune(dir string, limit int) {
	entries, _ := os.ReadDir(dir)
	if len(entries) <= limit {
		return
	}
	var files []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && !info.IsDir() {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range files[min(len(files), limit*3/4):] {
		_ = os.Remove(filepath.Join(dir, old.Name()))
	}
}
