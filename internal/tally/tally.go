// Package tally counts how often each of a probe's lessons was shown. The journal cannot,
// since it keeps only the latest events.
//
// A count is the size of a file, so that hooks which run at once need no lock.
package tally

import (
	"errors"
	"os"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/statefile"
)

func fileOf(key string) string { return paths.Data("shown", statefile.Digest(key)) }

// Add counts one showing of a key such as "lessons:kq3w7a".
func Add(key string) error {
	if err := statefile.MkdirFor(fileOf(key)); err != nil {
		return err
	}
	f, err := os.OpenFile(fileOf(key), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(".")
	return errors.Join(err, f.Close())
}

// Count is how often a key was shown.
func Count(key string) int {
	info, err := os.Stat(fileOf(key))
	if err != nil {
		return 0
	}
	return int(info.Size())
}

// Reset sets a count back to zero.
func Reset(key string) { _ = os.Remove(fileOf(key)) } // it may never have been shown
