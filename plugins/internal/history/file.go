package history

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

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

	// Any change is worth a crumb while it is fresh, since the work on it most likely goes
	// on. A request says less than a summary does, and is fresh for less long.
	freshSummary = 30 * time.Hour
	freshRequest = 12 * time.Hour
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

	// maxLookedUp bounds the items that one look-up reads.
	maxLookedUp = 400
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
	changes, partial, err = l.Index.Lookup(ctx, index.Selection{Links: links, Group: l.isOwnGroup, Limit: maxLookedUp})
	return slices.DeleteFunc(changes, l.skips), partial, err
}

// atFile gives the latest change to the file that explains itself, if it is recent.
func (l Layer) atFile(ctx context.Context, q sdk.Query) (sdk.Result, error) {
	changes, partial, err := l.changesTo(ctx, q, focusedLink, broadLink)
	res := sdk.Result{Partial: partial}
	present := q.Intent.Now
	latest := slices.IndexFunc(changes, func(h index.Hit) bool {
		return present.Sub(h.Time).Abs() <= maxFileAge && (l.Explains == nil || l.Explains(h)) && !isChore(h.Title)
	})
	if err != nil || latest < 0 {
		return res, err
	}
	change := changes[latest]
	age := present.Sub(change.Time).Abs()
	episodes := l.latestOfEachEpisode(changes)
	lately := countSince(episodes, present.Add(-busyPeriod))
	if lately >= busyChanges {
		return res, nil
	}
	hub, err := l.dominates(ctx, episodes)
	if err != nil || hub {
		return res, err
	}
	if age > l.freshFor() {
		if lately > quietChanges || !l.Summaries && !namesSubject(change.Title) {
			return res, nil
		}
		focused, _, err := l.changesTo(ctx, q, focusedLink)
		if err != nil || !slices.Contains(focused, change) {
			return res, err
		}
	}
	// Of several layers' crumbs the host shows the best, and so the newest.
	res.Crumbs = l.finish([]match{newMatch(change, 0.9-0.3*float64(age)/float64(maxFileAge), "it changed the file lately")}, 1)
	return res, nil
}

func (l Layer) freshFor() time.Duration {
	if l.Summaries {
		return freshSummary
	}
	return freshRequest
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
func (l Layer) dominates(ctx context.Context, episodes []index.Hit) (bool, error) {
	if len(episodes) < hubChanges {
		return false, nil
	}
	all, _, err := l.Index.Lookup(ctx, index.Selection{Since: episodes[hubChanges-1].Time, Group: l.isOwnGroup, Limit: maxLookedUp})
	return len(l.latestOfEachEpisode(all)) <= hubWindow, err
}

// latestOfEachEpisode keeps the first hit of each episode.
func (l Layer) latestOfEachEpisode(hits []index.Hit) (latest []index.Hit) {
	seen := map[string]bool{}
	for _, h := range hits {
		if episode := l.episode(h); !seen[episode] {
			seen[episode] = true
			latest = append(latest, h)
		}
	}
	return latest
}
