package history

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

const (
	// An item is stored as if it linked to each path that it changed, behind one of these
	// prefixes. The first is for a focused change.
	focusedLink = "focus:"
	broadLink   = "changed:"
	// maxFocusedFiles is the most files in a focused change.
	maxFocusedFiles = 3
	// MaxFiles is the most files in a change that is about each of them. A larger one
	// is a sweep, such as a rename or a reformatting.
	MaxFiles = 20

	// Any change is worth a crumb while it is fresh, since the work on it most likely goes on.
	freshFor = 30 * time.Hour
	// maxFileAge is for a focused change to a quiet file.
	maxFileAge = 4 * day

	// A file is quiet if at most quietChanges episodes changed it in the last busyPeriod. From
	// busyChanges, so much of the work changes it that its last change says nothing about the next.
	quietChanges = 2
	busyChanges  = 8
	busyPeriod   = 60 * day
)

// FileLinks gives the links by which File mode finds an item that changed these files.
// A path is relative to the top of its worktree, with slashes, or else absolute.
func FileLinks(paths []string) []index.Link {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	if len(paths) > MaxFiles {
		return nil
	}
	paths = slices.DeleteFunc(paths, isBookkeeping)
	prefix := broadLink
	if len(paths) <= maxFocusedFiles {
		prefix = focusedLink
	}
	var links []index.Link
	for _, name := range paths {
		links = append(links, index.Link{Canonical: prefix + path.Clean(name)})
	}
	return links
}

// isBookkeeping reports whether a file changes along with any work, as a lock file or a
// changelog does.
func isBookkeeping(name string) bool {
	base := strings.ToLower(path.Base(name))
	extension := path.Ext(base)
	stem := strings.TrimSuffix(base, extension)
	switch extension {
	case ".lock", ".lockb", ".lockfile", ".sum":
		return true
	case ".json", ".yaml", ".yml", ".hcl":
		return strings.HasSuffix(stem, "-lock") || strings.HasSuffix(stem, ".lock") || strings.HasSuffix(stem, "shrinkwrap")
	case "", ".md", ".rst", ".txt":
		return slices.Contains([]string{"changelog", "changes", "history", "news"}, stem)
	}
	return base == "package.resolved"
}

// changesTo gives the items that changed the query's file and link to it with one of the
// prefixes, the newest first.
func (l Layer) changesTo(ctx context.Context, q sdk.Query, prefixes ...string) (changes []index.Hit, partial bool, err error) {
	relative, err := filepath.Rel(q.Root, q.Path)
	if err != nil || !filepath.IsLocal(relative) {
		return nil, false, nil //nolint:nilerr // a file outside the project has no history here
	}
	var links []string
	for _, prefix := range prefixes {
		links = append(links, prefix+relative, prefix+q.Path, prefix+filepath.Join(q.MainRoot, relative))
	}
	return l.Select(ctx, q, index.Selection{Links: links})
}

// atFile gives the latest change to the file that explains itself, if it is recent. Else it
// gives the latest scar, of any age.
func (l Layer) atFile(ctx context.Context, q sdk.Query) (sdk.Result, error) {
	changes, partial, err := l.changesTo(ctx, q, focusedLink, broadLink)
	res := sdk.Result{Partial: partial}
	if err != nil || len(changes) == 0 {
		return res, err
	}
	isOld := func(h index.Hit) bool { return q.Intent.Now.Sub(h.Time) > busyPeriod }
	lately := len(slices.DeleteFunc(l.latestOfEachEpisode(changes), isOld))
	if lately >= busyChanges {
		return res, nil
	}
	focused, _, err := l.changesTo(ctx, q, focusedLink)
	for _, h := range changes {
		if l.Explains != nil && !l.Explains(h) || text.IsUpkeep(text.SearchTerms(h.Title)) {
			continue
		}
		age, isFocused := q.Intent.Now.Sub(h.Time).Abs(), slices.Contains(focused, h)
		isQuiet := age <= maxFileAge && isFocused && lately <= quietChanges
		if age <= freshFor || isQuiet || isFocused && isScar(h.Title) || strings.HasPrefix(h.Title, "Revert ") {
			// Of several layers' crumbs the host shows the best, and so the newest.
			res.Crumbs = l.finish([]Match{newMatch(h, 0.9-0.3*min(1, float64(age)/float64(maxFileAge)), "it changed the file")})
			break
		}
	}
	return res, err
}

// isScar reports whether a title tells of something that went wrong: a revert, a fix or a
// postmortem. A scope or a ticket may come first, as in "billing: fix" and "[PAY-90] Fix".
func isScar(title string) bool {
	words := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && r != '/' && r != '-' })
	return index.IsPostmortem(title) || slices.ContainsFunc(words[:min(len(words), 2)], func(word string) bool {
		return slices.Contains([]string{"revert", "fix", "fixed", "fixes", "hotfix", "bugfix"}, word)
	})
}
