package project

import (
	"cmp"
	"path/filepath"
)

// Key is the folder under which the project's conversations and lessons are filed. All
// worktrees share it. A repository at the home folder holds dotfiles, and not the user's
// projects, so each folder below it has a key of its own, as it would outside git.
func (p Project) Key() string {
	if p.GitDir != "" && HoldsHome(p.Root) {
		return cmp.Or(StartFolder(p.Cwd), p.Cwd)
	}
	// A bare clone often lies in a folder whose .git file points to it, beside its worktrees.
	if p.Main != p.Root {
		if parent, ok := at(filepath.Dir(p.Main)); ok && parent.GitDir == p.Main && !HoldsHome(parent.Root) {
			return parent.Root
		}
	}
	return p.Main
}
