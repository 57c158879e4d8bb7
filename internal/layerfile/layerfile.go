// Package layerfile finds the files that a layer lives in.
package layerfile

import (
	"encoding/json"
	"io"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/regular"
)

// Escapes reports whether path lies in a worktree or its main checkout but leads out of
// them, or into the git folder, through a symlink, as a cloned repository could arrange.
func Escapes(root, main, path string) bool {
	if !paths.Within(root, path) && !paths.Within(main, path) {
		return false
	}
	resolved, err := filepath.EvalSymlinks(path)
	return err == nil && resolved != path && !project.Contains(root, resolved) && !project.Contains(main, resolved)
}

const maxSettings = 4 << 20

// Settings fills v from another program's JSON settings. A file that is missing
// or broken leaves v at its defaults: reporting it is that program's job.
func Settings(path string, v any) {
	f, _, err := regular.Open(path)
	if err != nil {
		return
	}
	defer f.Close()
	debuglog.Dropped("read another program's settings", json.NewDecoder(WithoutBOM(io.LimitReader(f, maxSettings))).Decode(v))
}

// WithoutBOM reads r as UTF-8, whatever byte order mark an editor gave it.
func WithoutBOM(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}
