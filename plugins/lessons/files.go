package lessons

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/sdk"
)

// file is one that the agent uses. fromTop is its path in its worktree, or empty if it is
// not the project's.
type file struct{ absolute, fromTop string }

func (f file) isInProject() bool { return f.fromTop != "" }

// note matches a page that is named by a date or lies in a hidden folder, as agents' plans do.
var note = regexp.MustCompile(`(?:^\.[^/]+/|(?:^|/)\d{4}-\d\d-\d\d).*\.md$`)

func (f file) isNote() bool { return note.MatchString(f.fromTop) }

// isWork is false for a plan or a note, since the work that it leads to may be days away.
func (f file) isWork() bool { return f.isInProject() && !f.isNote() }

func projectFiles(s sdk.Scope, absolute []string) (files []file) {
	for _, name := range absolute {
		f, top := file{absolute: name}, s.Root
		if !paths.Within(top, name) || strings.Contains(name[len(top):], "worktrees/") {
			if other := project.Find(filepath.Dir(name)); other.Key() == s.Project {
				top = other.Root
			}
		}
		if paths.Within(top, name) {
			f.fromTop = strings.TrimPrefix(name[len(top):], "/")
		}
		files = append(files, f)
	}
	return files
}

// matches reads a glob as .gitignore does: one with no slash holds at any depth, and a
// folder covers all that is in it. It may also be an absolute path.
func (f file) matches(glob string) bool {
	glob = strings.TrimSuffix(paths.Expand(glob), "/")
	if path.IsAbs(glob) && covers(glob, f.absolute) {
		return true
	}
	if !f.isInProject() {
		return false
	}
	if strings.Contains(glob, "/") {
		return covers(strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/"), f.fromTop)
	}
	for name := range strings.SplitSeq(f.fromTop, "/") {
		if covers(glob, name) {
			return true
		}
	}
	return false
}

// covers also takes the glob as it stands, since web frameworks name folders such as [id].
func covers(glob, name string) bool {
	for ; name != "." && name != "/"; name = path.Dir(name) {
		if glob == name || doublestar.MatchUnvalidated(glob, name) {
			return true
		}
	}
	return false
}
