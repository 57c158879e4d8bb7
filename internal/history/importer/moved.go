package importer

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/paths"
)

// packedEndings are those of a file or a folder that was compressed or put by.
var packedEndings = []string{".gz", ".zst", ".xz", ".bz2", ".lz4", ".br", ".zip", ".7z", ".tar", ".tgz", ".bak", ".old"}

// stores holds the files in each agent's folder, once they were needed.
type stores map[string]map[fileName]bool

// fileName is a file's stem and its last extension, which is empty for a packed file.
type fileName struct {
	stem, ending string
	// changed is set for a plain file beside the store, where a hook's log may have a transcript's name.
	changed int64
}

// holdMoved looks for a transcript anywhere in its agent's folder, packed or not. Other files
// that are named for the session, such as a log, are no sign of it.
func (s stores) holdMoved(h archive.Head) bool {
	path, store := h.Transcript.Path, h.Transcript.Store
	if h.File == "" {
		return false
	}
	if s[store] == nil {
		s[store] = filesAround(store)
	}
	files, name := s[store], nameOf(path)
	if files[name] || files[fileName{stem: name.stem}] || files[fileName{name.stem, name.ending, h.Transcript.Changed.UnixMilli()}] {
		return true
	}
	// A whole folder may have been packed.
	for dir := filepath.Dir(path); paths.Within(store, dir) && isMissing(dir); dir = filepath.Dir(dir) {
		if files[fileName{stem: stem(dir)}] {
			return true
		}
	}
	return false
}

// filesAround also looks beside a store that lies in a folder such as ~/.claude.
func filesAround(store string) map[fileName]bool {
	roots := []string{store}
	if parent := filepath.Dir(store); strings.HasPrefix(filepath.Base(parent), ".") {
		roots = append(roots, parent)
	}
	files := map[fileName]bool{}
	for _, root := range roots {
		// The slash follows a symlink.
		_ = filepath.WalkDir(root+"/", func(path string, e fs.DirEntry, err error) error {
			if err != nil || e.IsDir() {
				return nil //nolint:nilerr // what cannot be read holds no proof
			}
			name := nameOf(path)
			if root != store && name.ending != "" {
				name.changed = changedAt(path)
			}
			files[name] = true
			return nil
		})
	}
	return files
}

// changedAt is -1 for a file that has just gone.
func changedAt(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return -1
	}
	return info.ModTime().UnixMilli()
}

func nameOf(path string) fileName {
	name := fileName{stem: stem(path), ending: filepath.Ext(path)}
	// Some agents give each session a folder, and all transcripts one name.
	if name.stem == "events" || name.stem == "store" {
		name.stem = filepath.Base(filepath.Dir(path))
	}
	if slices.Contains(packedEndings, name.ending) {
		name.ending = ""
	}
	return name
}
