package claudemem

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/regular"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

// projectName is claude-mem's name for the project: that of the main checkout. It does not
// know a bare repository's worktree for one, and takes the worktree's own name.
func projectName(s sdk.Scope) string {
	if s.Root != s.MainRoot && bareRepository(s) != "" {
		return filepath.Base(s.Root)
	}
	return filepath.Base(s.MainRoot)
}

// bareRepository gives the bare clone that the project is a worktree of, or that the
// project's .git file points to. It is empty for any other project.
func bareRepository(s sdk.Scope) string {
	if s.Root == s.MainRoot {
		if gitDir := project.Find(s.Root).GitDir; filepath.Dir(gitDir) == s.Root && filepath.Base(gitDir) != ".git" {
			return gitDir
		}
	} else if _, err := os.Stat(filepath.Join(s.MainRoot, ".git")); err != nil {
		return s.MainRoot
	}
	return ""
}

// relatedNames lists the other names under which claude-mem files a bare clone's work:
// that of the clone's folder, and those of its worktrees.
func relatedNames(s sdk.Scope) []string {
	bare := bareRepository(s)
	if bare == "" {
		return nil
	}
	var names []string
	if name := filepath.Base(bare); !strings.HasPrefix(name, ".") {
		names = append(names, strings.TrimSuffix(name, ".git"))
	} else if !project.HoldsHome(filepath.Dir(bare)) {
		names = append(names, filepath.Base(filepath.Dir(bare)))
	}
	entries, _ := os.ReadDir(filepath.Join(bare, "worktrees")) // it appears with the first worktree
	for _, entry := range entries {
		own := filepath.Join(bare, "worktrees", entry.Name())
		pointer, _ := regular.Head(filepath.Join(own, "gitdir"), 4096)
		dir := filepath.Dir(strings.TrimSpace(string(pointer)))
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(own, dir)
		}
		if p := project.Find(dir); p.Main == bare {
			names = append(names, filepath.Base(p.Root))
		}
	}
	// Another project may have such a name too, so an exclusion of it still holds.
	s.Isolate = false
	return slices.DeleteFunc(names, func(name string) bool { return !s.AllowsOther(name) })
}

// audience decides which observations one project may see.
type audience struct {
	scope sdk.Scope
	// names are the project's own.
	names []string
}

func newAudience(s sdk.Scope) audience {
	return audience{s, append(relatedNames(s), projectName(s))}
}

// visibility knows a project by its name, which is all that claude-mem keeps. A
// worktree's is "parent/worktree".
func (a audience) visibility(group string) index.Visibility {
	s := a.scope
	o := parseOrigin(group)
	parent, _, _ := strings.Cut(o.project, "/")
	switch {
	case slices.Contains(a.names, parent) || slices.Contains(a.names, o.mergedInto):
		return index.Own
	case o.sensitive || !s.AllowsOther(o.project) || !s.AllowsOther(parent) || o.mergedInto != "" && !s.AllowsOther(o.mergedInto):
		return index.Excluded
	}
	return index.Other
}
