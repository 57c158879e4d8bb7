package history

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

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

	// A file is quiet if at most quietChanges episodes changed it in the last busyPeriod,
	// and a hub if busyChanges did.
	quietChanges = 2
	busyChanges  = 10
	busyPeriod   = 60 * day
	// It is a hub too if its last hubChanges changes are among the layer's last hubWindow
	// episodes.
	hubChanges = 6
	hubWindow  = 40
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
	episodes := l.latestOfEachEpisode(changes)
	lately := countSince(episodes, q.Intent.Now.Add(-busyPeriod))
	if hub, err := l.dominates(ctx, q, episodes); err != nil || hub || lately >= busyChanges {
		return res, err
	}
	focused, _, err := l.changesTo(ctx, q, focusedLink)
	for _, h := range changes {
		if l.Explains != nil && !l.Explains(h) || text.IsUpkeep(text.SearchTerms(h.Title)) {
			continue
		}
		age, isFocused := q.Intent.Now.Sub(h.Time).Abs(), slices.Contains(focused, h)
		isQuiet := age <= maxFileAge && isFocused && lately <= quietChanges
		if age <= freshFor || isQuiet || isFocused && IsScar(h.Title) {
			// Of several layers' crumbs the host shows the best, and so the newest.
			res.Crumbs = l.finish([]Match{newMatch(h, 0.9-0.3*min(1, float64(age)/float64(maxFileAge)), "it changed the file")})
			break
		}
	}
	return res, err
}

// IsScar reports whether a title tells of something that went wrong: a revert, a fix or a postmortem.
func IsScar(title string) bool {
	first, _, _ := strings.Cut(strings.ToLower(title), " ")
	first, _, _ = strings.Cut(first, "(")
	return slices.Contains([]string{"revert", "fix", "fixed", "fixes", "hotfix", "bugfix"}, strings.Trim(first, ":![]")) || index.IsPostmortem(title)
}

func countSince(hits []index.Hit, since time.Time) (count int) {
	for _, h := range hits {
		if h.Time.After(since) {
			count++
		}
	}
	return count
}

// dominates reports whether so much of the work changes a file that its last change says
// nothing about the next. episodes are the file's, the newest first.
func (l Layer) dominates(ctx context.Context, q sdk.Query, episodes []index.Hit) (bool, error) {
	if len(episodes) < hubChanges {
		return false, nil
	}
	all, _, err := l.Select(ctx, q, index.Selection{Since: episodes[hubChanges-1].Time})
	return len(l.latestOfEachEpisode(all)) <= hubWindow, err
}
