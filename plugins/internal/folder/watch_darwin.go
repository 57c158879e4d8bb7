package folder

import (
	"io/fs"
	"syscall"
	"time"
)

// watcher watches nothing on macOS, so every query walks: kqueue needs a
// descriptor for each file, and FSEvents needs cgo.
type watcher struct{}

func (watcher) begin()       {}
func (watcher) add(File)     {}
func (watcher) end()         {}
func (watcher) close() error { return nil }

func (watcher) drain(func(File, bool) bool) (touched map[File]bool, complete bool) { return nil, false }

func changed(info fs.FileInfo) time.Time {
	return time.Unix(info.Sys().(*syscall.Stat_t).Ctimespec.Unix())
}
