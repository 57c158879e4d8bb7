// Package switches holds what the user has silenced: brainspike as a whole, one
// project, or single crumbs.
package switches

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/history/place"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/regular"
	"github.com/brainspike/brainspike/internal/statefile"
)

// The file of a project's switch holds its path between these two.
const (
	notePrefix = "brainspike is off in "
	noteSuffix = ".\n"
)

// Switch is a file whose existence turns the hook off.
type Switch struct {
	file string
	// folders are the project's main checkout, and that of each submodule which the
	// working directory is in. It is empty for the switch of all projects.
	folders []string
}

// Everywhere is the switch for all projects.
func Everywhere() Switch { return Switch{file: paths.Config("off")} }

// For is the switch for one project. It is kept with the user's config, so a
// cloned repo cannot bring one along.
func For(p project.Project) Switch {
	s := forFolder(p.Main)
	for inner, ok := project.Find(p.Cwd), true; ok && inner.Root != p.Root; inner, ok = inner.Superproject() {
		s.folders = append(s.folders, inner.Main)
	}
	return s
}

func forFolder(dir string) Switch { return Switch{file: fileOf(dir), folders: []string{dir}} }

func fileOf(dir string) string { return paths.Config("off.d", statefile.Digest(dir)) }

// markFiles are named after the checkouts themselves, and so still turn off one that is moved.
func markFiles(folders []string) (files []string) {
	for _, dir := range folders {
		for _, mark := range place.Marks(dir) {
			files = append(files, paths.Config("off.d", "checkout-"+mark))
		}
	}
	return files
}

// Off reports whether the switch silences the hook.
func (s Switch) Off() bool { return len(s.files()) > 0 }

// files lists the switch's files that exist. A project has several if it was turned
// off under several spellings of its path.
func (s Switch) files() (found []string) {
	if len(s.folders) == 0 {
		if _, err := os.Lstat(s.file); err == nil {
			return []string{s.file}
		}
		return nil
	}
	entries, _ := os.ReadDir(paths.Config("off.d")) // it appears with the first switch
	for _, entry := range entries {
		file := paths.Config("off.d", entry.Name())
		noted := notedFolder(file)
		if slices.ContainsFunc(s.folders, func(dir string) bool { return file == fileOf(dir) || project.Same(noted, dir) }) {
			found = append(found, file)
		}
	}
	if len(entries) > 0 {
		found = append(found, slices.DeleteFunc(markFiles(s.folders), func(file string) bool { return !paths.Exists(file) })...)
	}
	return found
}

// OffInside lists the folders that are off and may be a project's: those below its own, and
// those that are gone, since it may have been moved from one.
func OffInside(key string) (folders []string) {
	entries, _ := os.ReadDir(paths.Config("off.d")) // it appears with the first switch
	for _, entry := range entries {
		if folder := notedFolder(paths.Config("off.d", entry.Name())); folder != key && (paths.Within(key, folder) || filepath.IsAbs(folder) && !paths.Exists(folder)) {
			folders = append(folders, strings.ToValidUTF8(folder, ""))
		}
	}
	return folders
}

func notedFolder(file string) string {
	note, _ := regular.Head(file, 8<<10) // without a note, the file's name decides
	return strings.TrimSuffix(strings.TrimPrefix(string(note), notePrefix), noteSuffix)
}

// TurnOff creates the files, each whole or not at all. The note is for whoever finds
// the switch of all projects; that of one project names the project.
func (s Switch) TurnOff(note string) error {
	if err := statefile.MkdirFor(s.file); err != nil {
		return err
	}
	note += "\n"
	var own []string // without the submodules
	if len(s.folders) > 0 {
		own = s.folders[:1]
		note = notePrefix + own[0] + noteSuffix
	}
	if err := renameio.WriteFile(s.file, []byte(note), 0o600, renameio.WithTempDir(filepath.Dir(s.file))); err != nil {
		return err
	}
	for _, file := range markFiles(own) {
		if err := os.WriteFile(file, nil, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// TurnOn removes the files.
func (s Switch) TurnOn() error {
	for _, file := range s.files() {
		if err := os.Remove(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// WhyOff says what silences the hook in a project and how to undo it, or nothing.
func WhyOff(p project.Project) (why, undo string) {
	if config.Env("BRAINSPIKE_OFF", false) {
		return "BRAINSPIKE_OFF is set", "unset BRAINSPIKE_OFF"
	}
	if Everywhere().Off() {
		return "it is off everywhere", "run `brainspike on`"
	}
	if _, err := os.Stat(paths.Config("off.d")); err != nil {
		return "", "" // the common case costs one system call
	}
	if For(p).Off() {
		return "it is off in this project", "run `brainspike on --project`"
	}
	for _, dir := range enclosing(p) {
		if forFolder(dir).Off() {
			return fmt.Sprintf("it is off in %q, which holds this folder", dir), "run `brainspike on --project` there"
		}
	}
	return "", ""
}

// enclosing lists the other projects whose switches reach p: those of which it is a
// submodule, the one that the conversation began in, and, outside git, the folders above.
func enclosing(p project.Project) (dirs []string) {
	for parent, ok := p.Superproject(); ok; parent, ok = parent.Superproject() {
		dirs = append(dirs, parent.Main)
	}
	if start := project.StartFolder(p.Cwd); start != "" {
		dirs = append(dirs, project.Find(start).Main)
	}
	for dir := p.Cwd; p.GitDir == "" && !project.HoldsHome(dir); dir = filepath.Dir(dir) {
		dirs = append(dirs, dir)
	}
	return dirs
}
