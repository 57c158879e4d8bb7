// Package history is what the layers of earlier work share, such as commits and
// conversations: which records a prompt, a search or a file gets. The host knows no layer by
// name, so each rule ends in a score. docs/history.md lists them.
package history

import (
	"context"
	"slices"
	"time"

	"github.com/brainspike/brainspike/internal/history/speak"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

const (
	day = 24 * time.Hour
	// maxLookedUp bounds the items that one look-up reads.
	maxLookedUp = 400
)

// Layer is an index of earlier work, as one query sees it.
type Layer struct {
	Index index.Layer
	// View must leave out the running conversation's own work, by Group or by Skip.
	// Its Crumb is called for the best first.
	View index.View
	// Rank searches the layer, and Weights decide whether a prompt gets the best match.
	Rank    func(context.Context, sdk.Query) (Ranking, error)
	Weights speak.Weights
	// Episode names the piece of work that an item is part of, such as an exchange's
	// conversation. By default each item is its own.
	Episode func(index.Hit) string
	// Explains reports whether an item says enough to be worth a crumb at a file that
	// it changed, and IsIdle whether it holds no work for a recap. Either may be nil.
	Explains, IsIdle func(index.Hit) bool
}

// Match is an item with its unfinished crumb.
type Match struct {
	Hit   index.Hit
	Crumb sdk.Crumb
	// Share is its evidence over the best match's, from 0 to 1.
	Share float64
	// Later is an item of the same episode that returns to the subject, if any.
	Later index.Hit
}

func newMatch(h index.Hit, score float64, explanation string) Match {
	return Match{Hit: h, Crumb: sdk.Crumb{Key: h.Key, Title: h.Title, Score: &score, Explanation: explanation}}
}

// Answer applies the rules to a prompt, to a search and in File mode. Any other query is
// answered as the index answers it.
func (l Layer) Answer(ctx context.Context, q sdk.Query) (sdk.Result, error) {
	switch {
	case q.Mode == sdk.File:
		return l.atFile(ctx, q)
	case q.Mode != sdk.Search:
		return l.Index.Answer(ctx, q, l.View)
	case q.Event == "tool": // the agent's own searches are for code, and never ask about the past
		return sdk.Result{}, nil
	}
	return l.search(ctx, q)
}

func (l Layer) episode(h index.Hit) string {
	if l.Episode == nil {
		return h.Key
	}
	return l.Episode(h)
}

// Select looks items up, the newest first, as the view and the query's filter allow.
func (l Layer) Select(ctx context.Context, q sdk.Query, sel index.Selection) (hits []index.Hit, partial bool, err error) {
	sel.Group = func(name string) bool { return l.View.Group == nil || l.View.Group(name) == index.Own }
	sel.Limit, sel.Interactive = maxLookedUp, q.Event == ""
	if q.Within.Since.After(sel.Since) {
		sel.Since = q.Within.Since
	}
	if until := q.Within.Until; !until.IsZero() && (sel.Until.IsZero() || until.Before(sel.Until)) {
		sel.Until = until
	}
	hits, partial, err = l.Index.Lookup(ctx, sel)
	if l.View.Skip != nil {
		hits = slices.DeleteFunc(hits, l.View.Skip)
	}
	return hits, partial, err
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

// finish completes the crumbs of the matches, once for each item.
func (l Layer) finish(matches []Match) (crumbs []sdk.Crumb) {
	taken := map[string]bool{}
	for _, m := range matches {
		if !taken[m.Hit.Key] && l.View.Crumb(m.Hit, &m.Crumb) {
			taken[m.Hit.Key] = true
			crumbs = append(crumbs, m.Crumb)
		}
	}
	return crumbs
}
