package filter

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
)

// ExcludeReason is what Excludes gives for a path that this --exclude glob matches.
func ExcludeReason(glob string) string { return fmt.Sprintf("--exclude %q", glob) }

// CheckGlob refuses an --exclude glob that cannot be understood.
func CheckGlob(glob string) error {
	if strings.Trim(glob, " /.") == "" || !doublestar.ValidatePattern(glob) {
		return fmt.Errorf(`%s is not a valid glob; write one such as "journal", "*.txt" or "work/hr/**", with \ before a lone [ or {`, ExcludeReason(glob))
	}
	return nil
}

// Globs gives what to remember for a glob that the user typed for the folder root. A glob
// is relative to root, but a shell completes paths from the working directory or from "/".
// If it can be meant either way, both readings count. One that leads elsewhere gives none.
func Globs(root, typed string) []string {
	typed = strings.TrimSpace(typed)
	slash := ""
	if strings.HasSuffix(typed, "/") {
		slash = "/"
	}
	clean := path.Clean(paths.Expand(typed))
	if !strings.Contains(strings.TrimSuffix(typed, "/"), "/") {
		return []string{typed}
	}
	var globs []string
	if below, inside := belowRoot(root, clean); inside {
		globs = append(globs, below+slash)
	}
	inRoot := path.Join("/", clean) + slash
	first, _, _ := strings.Cut(inRoot[1:], "/")
	switch {
	case strings.HasPrefix(clean, "../"), strings.HasPrefix(typed, "~/"):
	case len(globs) == 0, globs[0] != inRoot && (exists(filepath.Join(root, first)) || strings.ContainsAny(first, "*?[{")):
		globs = append(globs, inRoot)
	}
	return globs
}

// belowRoot reads a glob as the shell would, and gives its part below root, after a slash.
func belowRoot(root, glob string) (below string, inside bool) {
	dir, rest := path.Dir(glob), path.Base(glob)
	for !exists(dir) && dir != path.Dir(dir) {
		rest = path.Join(path.Base(dir), rest)
		dir = path.Dir(dir)
	}
	dir = project.Resolve(dir)
	return path.Join("/", strings.TrimPrefix(dir, root), rest), paths.Within(root, dir)
}

func excludeRule(root, glob string) (rule, error) {
	return newRule(ExcludeReason(glob), root, glob), CheckGlob(glob)
}
