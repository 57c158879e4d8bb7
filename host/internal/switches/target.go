package switches

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
)

// MuteScope is what gives an argument of `brainspike mute` its meaning.
type MuteScope struct {
	Cwd string
	// Probes holds the probes' names, and RecentKeys the keys of crumbs that were shown.
	Probes, RecentKeys []string
}

// Target is an argument of `brainspike mute`.
type Target struct {
	// Entry is what Muted holds for it.
	Entry string
	// Known is false for a key that may or may not be some crumb's.
	Known bool
	// Problem says why it can never match.
	Problem error
}

// Parse tells a key from a path and a glob.
func (s MuteScope) Parse(arg string) Target {
	if strings.TrimSpace(arg) == "" {
		return Target{Problem: errors.New("mute takes a path, a glob or a key")}
	}
	probe, typed, hasColon := strings.Cut(arg, ":")
	prefix := probe + ":"
	if !hasColon || !slices.Contains(s.Probes, probe) {
		prefix, typed = "", arg
	}
	path := paths.Expand(typed)
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.Cwd, path)
	}
	path = filepath.Clean(path)
	asKey := Target{Entry: arg}
	switch {
	case slices.Contains(s.RecentKeys, arg):
		asKey.Known = true
	case typed == "":
		asKey.Problem = fmt.Errorf("%q has no key; `brainspike plugins disable %s` turns a whole layer off", arg, probe)
	case paths.Exists(path):
		return Target{Entry: prefix + s.asCrumbsSpellIt(path), Known: true}
	case strings.Contains(typed, "://"):
	case isGlob(typed):
		return s.glob(prefix, typed)
	case prefix != "" && namesPartOfFile(path):
	case prefix == "" && hasColon:
		asKey.Problem = fmt.Errorf("%q is no file, and no probe is named %q; there are: %s", arg, probe, strings.Join(s.Probes, ", "))
	case looksLikePath(typed, prefix != ""):
		return Target{Entry: prefix + path, Problem: fmt.Errorf("there is no %s, so muting it would change nothing", path)}
	}
	return asKey
}

// asCrumbsSpellIt follows the symlinks that lead into the project, since a probe is given
// its real path. Elsewhere a crumb has the path that the user's config gives.
func (s MuteScope) asCrumbsSpellIt(path string) string {
	root := project.Find(s.Cwd).Root
	if resolved := project.Resolve(path); !paths.Within(root, path) && paths.Within(root, resolved) {
		return resolved
	}
	return path
}

// namesPartOfFile is true of a key such as /notes/todo.md#3.
func namesPartOfFile(path string) bool {
	i := strings.LastIndexAny(path, "#:")
	return i > 0 && paths.Exists(path[:i])
}

// looksLikePath is stricter after a probe's name, since keys may hold slashes and dots.
func looksLikePath(typed string, afterProbe bool) bool {
	extension := strings.ToLower(filepath.Ext(typed))
	if strings.ContainsAny(typed[:1], "/~.") || slices.Contains([]string{".md", ".mdx", ".mdc", ".txt", ".rst", ".adoc"}, extension) {
		return true
	}
	return !afterProbe && (strings.Contains(typed, "/") || extension != "")
}

// glob anchors a pattern, and checks that some file matches it.
func (s MuteScope) glob(prefix, typed string) Target {
	if !strings.Contains(typed, "/") {
		typed = "**/" + typed
	}
	base, pattern := doublestar.SplitPattern(strings.TrimSuffix(paths.Expand(typed), "/"))
	if !filepath.IsAbs(base) {
		base = filepath.Join(s.Cwd, base)
	}
	base = s.asCrumbsSpellIt(filepath.Clean(base))
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`).Replace(base)
	target := Target{Entry: prefix + strings.TrimSuffix(literal, "/") + "/" + pattern, Known: true}
	found := errors.New("found")
	err := doublestar.GlobWalk(os.DirFS(base), pattern, func(string, fs.DirEntry) error { return found }, doublestar.WithNoFollow())
	switch {
	case err == nil:
		target.Problem = fmt.Errorf("no file matches %s, so muting it would change nothing", filepath.Join(base, pattern))
	case !errors.Is(err, found):
		target.Problem = fmt.Errorf("%q is not a glob, such as \"docs/**/*.draft.md\": %w", typed, err)
	}
	return target
}
