// Package place knows which folders belong to a project, now and in the past. Worktrees are
// removed and checkouts are moved, and what was said in them must stay with the project.
//
// Each project has a small file in the data folder that lists what was seen of it.
package place

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/statefile"
)

// Place is what is known of a project's folders.
type Place struct {
	// Key is the project's folder: see [project.Project.Key].
	Key string `json:"key"`
	// Roots are the tops of all its worktrees that were seen, also those that are gone.
	Roots []string `json:"roots"`
	// Former are the keys that it had before it was moved. What is filed under one of
	// them is to be filed under Key.
	Former []string `json:"former,omitempty"`
	// Marks are the same for this checkout wherever it is moved.
	Marks []string `json:"marks,omitempty"`
	// InGit is true for a repository.
	InGit bool `json:"in_git,omitempty"`
}

func fileOf(key string) string { return paths.Data("projects", statefile.Digest(key)+".json") }

func read(file string) (p Place) {
	debuglog.Dropped("read a project's folders", statefile.ReadJSON(file, &p)) // they are then learnt again
	return p
}

// Look joins what the disk says of a project with what was remembered of it. It writes nothing.
func Look(key string) Place {
	known := read(fileOf(key))
	// The project may have been moved, and will be known by its marks when it is next opened.
	if known.Key == key && !isProject(key) {
		return known
	}
	git := gitFolder(key)
	p := Place{Key: key, Marks: marks(key, git), InGit: git != "", Roots: slices.Concat([]string{key}, worktrees(key, git), known.Roots)}
	// Once another project has been seen in a former folder, what is filed there is its own.
	p.Former = slices.DeleteFunc(slices.Clone(known.Former), func(old string) bool { return paths.Exists(fileOf(old)) })
	if !slices.Equal(p.Marks, known.Marks) {
		p.adoptOthers()
	}
	// A former folder may have become another project since.
	p.Former = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(p.Former))), func(old string) bool {
		return old == key || isProject(old) && !p.holdsNow(old)
	})
	p.Roots = slices.Compact(slices.Sorted(slices.Values(p.Roots)))
	return p
}

// Remember keeps what Look found, for when those folders are gone.
func (p Place) Remember() error {
	if known := read(fileOf(p.Key)); reflect.DeepEqual(known, p) {
		return nil
	}
	if err := statefile.SaveJSON(fileOf(p.Key), p); err != nil {
		return err
	}
	// A new project in a former folder must not inherit this one's worktrees.
	for _, old := range p.Former {
		_ = os.Remove(fileOf(old)) // it is gone after the first time
	}
	return nil
}

// adoptOthers takes over each project that this one was before a move, and each plain
// folder that has since become a part of this repository.
func (p *Place) adoptOthers() {
	entries, _ := os.ReadDir(paths.Data("projects")) // it appears with the first project
	for _, e := range entries {
		other := read(paths.Data("projects", e.Name()))
		if other.Key == "" || other.Key == p.Key {
			continue
		}
		isSameCheckout := slices.ContainsFunc(other.Marks, func(mark string) bool { return slices.Contains(p.Marks, mark) })
		if isSameCheckout && !isProject(other.Key) || !other.InGit && paths.Exists(other.Key) && p.holdsNow(other.Key) {
			p.Former = slices.Concat(p.Former, other.Former, []string{other.Key})
			p.Roots = append(p.Roots, other.Roots...)
		}
	}
}

// Holds reports whether a conversation that began in a folder is this project's.
func (p Place) Holds(folder string) bool {
	if p.holdsNow(folder) {
		return true
	}
	// A remembered root counts until another project takes its place.
	return slices.ContainsFunc(p.Roots, func(root string) bool {
		return root != p.Key && (root == folder || p.InGit && paths.Within(root, folder)) && !isProject(root)
	})
}

func (p Place) holdsNow(folder string) bool {
	for found := project.Find(folder); !project.Same(found.Key(), p.Key); {
		parent, isSubmodule := found.Superproject()
		if !isSubmodule {
			return false
		}
		found = parent
	}
	return true
}

// FromTop gives a file's path from the top of its worktree, so that an edit in one worktree
// is found from another. It is empty for a file outside the project.
func (p Place) FromTop(path string) string {
	relative := p.below(filepath.Clean(path))
	if relative == "" {
		relative = p.below(project.Resolve(path))
	}
	// Claude Code makes worktrees here, and removes them when the work is done.
	if inWorktree, found := strings.CutPrefix(relative, ".claude/worktrees/"); found {
		_, relative, _ = strings.Cut(inWorktree, "/")
	}
	return relative
}

// below cuts the nearest root off a path.
func (p Place) below(path string) string {
	top := ""
	for _, root := range p.Roots {
		if paths.Within(root, path) && len(root) > len(top) {
			top = root
		}
	}
	if top == "" {
		return ""
	}
	return strings.TrimPrefix(path[len(top):], "/")
}

// isProject reports whether a folder is in use. One that was emptied is not.
func isProject(dir string) bool {
	f, err := os.Open(dir)
	if err != nil {
		return paths.Exists(dir)
	}
	defer f.Close()
	names, _ := f.Readdirnames(1) // an empty folder gives io.EOF
	return len(names) > 0
}
