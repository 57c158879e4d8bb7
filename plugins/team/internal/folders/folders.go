// Package folders remembers which folders the user publishes from this machine.
package folders

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/private"
	"github.com/brainspike/brainspike/plugins/team/internal/server"
)

// Folder is one folder that the user has named.
type Folder struct {
	// Path is absolute, with symlinks resolved.
	Path string `json:"path"`
	// Source names it on the server, which never learns the Path. It is kept, and
	// not derived each time, because a laptop's host name changes.
	Source string `json:"source"`
}

// At returns a folder that is named for the first time.
func At(path string) Folder {
	host, _ := os.Hostname()
	return Folder{Path: path, Source: private.Name(host, path)}
}

// Name is what teammates see of the folder.
func (f Folder) Name() string { return strings.ToValidUTF8(filepath.Base(f.Path), "\uFFFD") }

// List is the file of remembered folders. Each server and role has its own, so
// that what was meant for one team is never pushed to another.
type List string

// For returns the list for a connection.
func For(c *pgx.ConnConfig) List {
	return List(paths.Config("team", private.Name(server.Name(c))+".json"))
}

// Load returns the folders in the order in which they were named.
func (l List) Load() (all []Folder, err error) {
	err = private.ReadJSON(string(l), &all)
	return all, err
}

// Add remembers a folder.
func (l List) Add(f Folder) error {
	return l.edit(func(all []Folder) []Folder {
		if slices.Contains(all, f) {
			return all
		}
		return append(all, f)
	})
}

// Remove forgets the folder with that source.
func (l List) Remove(source string) error {
	return l.edit(func(all []Folder) []Folder {
		return slices.DeleteFunc(all, func(f Folder) bool { return f.Source == source })
	})
}

func (l List) edit(change func([]Folder) []Folder) error {
	if l == "" {
		return private.ErrNoHome
	}
	unlock, err := private.Lock(string(l)+".lock", 30*time.Second)
	if err != nil {
		return err
	}
	defer unlock()
	all, err := l.Load()
	if err != nil {
		return err
	}
	return private.SaveJSON(string(l), change(all))
}
