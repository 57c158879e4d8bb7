// Package once remembers what was said or done, across all conversations and projects. If
// that cannot be written down, it answers no, or the user would hear it on every prompt.
package once

import (
	"os"
	"time"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/statefile"
)

func fileOf(name string) string { return paths.State("once", statefile.Digest(name)) }

// Claim reports whether this is the first call with that name.
func Claim(name string) bool {
	path := fileOf(name)
	if _, err := os.Lstat(path); err == nil || statefile.MkdirFor(path) != nil {
		return false
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	return err == nil && f.Close() == nil
}

// Every reports whether a period has passed since it last said so. The first call only
// starts the period.
func Every(name string, period time.Duration, now time.Time) bool {
	path := fileOf(name)
	info, err := os.Stat(path)
	if err != nil {
		if Claim(name) {
			_ = os.Chtimes(path, now, now) // the file's own time will do as well
		}
		return false
	}
	return now.Sub(info.ModTime()).Abs() >= period && os.Chtimes(path, now, now) == nil
}
