// Package filter decides which files and notes stay out of the team index. When a
// filter cannot be read it gives an error, and when it is in doubt it excludes.
package filter

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/vault"
)

// Filter holds the exclusions that apply in one folder of a walk.
type Filter struct {
	excludes []rule
	ignores  *ignores
	vaults   []*vault.Vault
}

// New gives the filter for a folder that is pushed with these --exclude globs. If git
// ignores the folder as a whole, reason says why.
func New(root string, globs []string) (f Filter, reason string, err error) {
	for _, glob := range globs {
		r, err := excludeRule(root, glob)
		if err != nil {
			return Filter{}, "", err
		}
		f.excludes = append(f.excludes, r)
	}
	f.ignores = &ignores{}
	for _, dir := range foldersDownTo(root) {
		if reason := f.ignores.reason(dir, true); reason != "" {
			return Filter{}, reason, nil
		}
		if err := f.ignores.enter(dir); err != nil {
			return Filter{}, "", err
		}
	}
	f.vaults = []*vault.Vault{vault.Find(root)}
	return f, "", f.Err()
}

// Enter gives the filter for a subfolder, which has these entries. It may have
// ignore files of its own, or be a vault.
func (f Filter) Enter(dir string, entries []fs.DirEntry) (Filter, error) {
	if err := f.ignores.enter(dir); err != nil {
		return Filter{}, err
	}
	holdsSettings := func(e fs.DirEntry) bool {
		return strings.HasPrefix(e.Name(), ".") && exists(filepath.Join(dir, e.Name(), "app.json"))
	}
	if slices.ContainsFunc(entries, holdsSettings) {
		f.vaults = append(slices.Clip(f.vaults), vault.Find(dir))
	}
	return f, f.Err()
}

// Excludes names the filter that excludes an entry of the folder, or gives "".
func (f Filter) Excludes(path string, isDir bool) (reason string) {
	if reason := cmp.Or(lastMatch(f.excludes, path, isDir), f.ignores.reason(path, isDir)); reason != "" {
		return reason
	}
	if slices.ContainsFunc(f.vaults, func(v *vault.Vault) bool { return v.Ignores(path, isDir) }) {
		return "the vault's excluded files"
	}
	return ""
}

// Err says why the answers of Excludes may have been wrong. Check it after the last one.
func (f Filter) Err() error {
	for _, v := range f.vaults {
		if err := v.Err(); err != nil {
			return err
		}
	}
	return nil
}

// exists is true of a broken symlink too.
func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
