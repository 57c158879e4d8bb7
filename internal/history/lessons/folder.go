package lessons

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/history/place"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/statefile"
)

// These lie beside a folder's lessons.
const (
	projectFile   = "project.json"
	proposalsDir  = "proposals"
	forgottenFile = "forgotten.json"
)

// Folder holds the lessons of a project, or for an empty key the global ones.
func Folder(project string) string {
	if project == "" {
		return paths.Data("lessons", "global")
	}
	name := []rune(strings.TrimLeft(filepath.Base(project), "./"))
	return paths.Data("lessons", string(name[:min(len(name), 40)])+"-"+statefile.Digest(project))
}

// Projects gives the key of each project that has had a lesson or a proposal.
func Projects() (keys []string) {
	folders, _ := os.ReadDir(paths.Data("lessons")) // it appears with the first lesson
	for _, folder := range folders {
		var key string
		if statefile.ReadJSON(paths.Data("lessons", folder.Name(), projectFile), &key) == nil && key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// Store is the lessons that hold in one project: its own, and the global ones.
type Store struct {
	project string
	// former are the folders of its earlier keys that could not be emptied.
	former []string
}

// Open gives the store of a project's key, and takes over what was filed under the project
// before it was moved. With an empty key, the store has only the global lessons.
func Open(project string) Store {
	s := Store{project: project}
	if project == "" {
		return s
	}
	for _, key := range place.Look(project).Former {
		old := Folder(key)
		if _, err := os.Stat(old); err != nil {
			continue
		}
		if err := s.change(func() error { return s.adopt(old) }); err != nil {
			debuglog.Dropped("move a project's lessons", err)
			s.former = append(s.former, old)
		}
	}
	return s
}

// Folders are all that the store reads lessons from.
func (s Store) Folders() []string {
	return slices.Compact(slices.Concat([]string{Folder(s.project)}, s.former, []string{Folder("")}))
}

// change runs one change at a time, in a folder that is ready for it.
func (s Store) change(do func() error) error {
	unlock, err := statefile.Lock(paths.Data("lessons", ".lock"), 10*time.Second)
	if err != nil {
		return err
	}
	defer unlock()
	if s.project == "" {
		return do()
	}
	marker := filepath.Join(Folder(s.project), projectFile)
	if _, err := os.Stat(marker); err != nil {
		if err := statefile.SaveJSON(marker, s.project); err != nil {
			return err
		}
	}
	// Only a checkout that was seen here can be known again after a move.
	if _, err := os.Stat(s.project); err == nil {
		if err := place.Look(s.project).Remember(); err != nil {
			return err
		}
	}
	return do()
}

func (s Store) adopt(old string) error {
	own := Folder(s.project)
	if err := bury(own, graves(old)...); err != nil {
		return err
	}
	for _, dir := range []string{proposalsDir, "."} {
		entries, _ := os.ReadDir(filepath.Join(old, dir)) // there may be no proposals
		for _, e := range entries {
			if slices.Contains([]string{projectFile, forgottenFile, proposalsDir}, e.Name()) {
				continue
			}
			target := filepath.Join(own, dir, e.Name())
			for exists(target) {
				target = filepath.Join(own, dir, newID(target)+filepath.Ext(target))
			}
			if err := errors.Join(statefile.MkdirFor(target), os.Rename(filepath.Join(old, dir, e.Name()), target)); err != nil {
				return err
			}
		}
	}
	return errors.Join(remove(filepath.Join(old, proposalsDir)), remove(filepath.Join(old, forgottenFile)), remove(filepath.Join(old, projectFile)), remove(old))
}

func write(l Lesson) error {
	if err := statefile.MkdirFor(l.File); err != nil {
		return err
	}
	return renameio.WriteFile(l.File, l.format(), 0o600, renameio.WithTempDir(filepath.Dir(l.File)))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
