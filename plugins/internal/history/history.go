// Package history decides when a record of earlier work, such as a commit or a
// conversation, is worth a crumb. Such records share words with a third of all
// prompts and help few of them, so they need stricter rules than pages do. The host
// knows no layer by name, so each rule ends in a score. docs/history.md lists them.
package history

import (
	"context"
	"time"

	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

const day = 24 * time.Hour

// Layer is an index of earlier work, as one query sees it.
type Layer struct {
	Index index.Layer
	// View must leave out the running conversation's own work, by Group or by Skip.
	// Its Crumb is called for the best first.
	View index.View
	// Episode names the piece of work that an item is part of, such as an exchange's
	// conversation. By default each item is its own.
	Episode func(index.Hit) string
	// Explains reports whether an item says enough to be worth a crumb at a file that
	// it changed. By default all do.
	Explains func(index.Hit) bool
	// Summaries says that each title states what was done, as a commit's subject does.
	// By default a title is the request that began the work.
	Summaries bool
}

// Answer applies the rules to a prompt, to a tool's search and in File mode. Any other
// query, such as a search on the command line, is answered as the index answers it.
func (l Layer) Answer(ctx context.Context, q sdk.Query) (sdk.Result, error) {
	switch {
	case q.Mode == sdk.File:
		return l.atFile(ctx, q)
	case q.Mode != sdk.Search:
		return l.Index.Answer(ctx, q, l.View)
	case q.Event == "":
		return l.onSearch(ctx, q)
	case q.Event == "prompt":
		return l.onPrompt(ctx, q)
	}
	// The agent's own searches are for code, and never ask about the past.
	return sdk.Result{}, nil
}

func (l Layer) episode(h index.Hit) string {
	if l.Episode == nil {
		return h.Key
	}
	return l.Episode(h)
}

func (l Layer) skips(h index.Hit) bool { return l.View.Skip != nil && l.View.Skip(h) }

func (l Layer) isOwnGroup(name string) bool {
	return l.View.Group == nil || l.View.Group(name) == index.Own
}

// match is an item with its unfinished crumb.
type match struct {
	hit   index.Hit
	crumb sdk.Crumb
}

func newMatch(h index.Hit, score float64, explanation string) match {
	return match{h, sdk.Crumb{Key: h.Key, Title: h.Title, Score: &score, Explanation: explanation}}
}

// finish completes the crumbs of the first matches, one for each episode.
func (l Layer) finish(matches []match, limit int) (crumbs []sdk.Crumb) {
	taken := map[string]bool{}
	for _, m := range matches {
		if len(crumbs) == limit {
			break
		}
		episode := l.episode(m.hit)
		if taken[episode] {
			continue
		}
		if l.View.Crumb == nil || l.View.Crumb(m.hit, &m.crumb) {
			taken[episode] = true
			crumbs = append(crumbs, m.crumb)
		}
	}
	return crumbs
}
