package history

import (
	"context"

	"github.com/brainspike/brainspike/internal/query"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

const (
	// An item is stored as if it linked to each issue that it names, behind one of these
	// prefixes. The second is for an issue in a list.
	aboutLink  = "about:"
	listedLink = "listed:"
	// maxKeys is the most issues that a text can be about. One with more is a list or a log.
	maxKeys = 3
	// NamedScore is that of a record whose key the query gives.
	NamedScore = 0.95
)

// KeyLinks gives the links by which an item is found through the issues and pull requests
// that one of its messages names.
func KeyLinks(message string) (links []index.Link) {
	keys := query.References(message)
	prefix := aboutLink
	if len(keys) > maxKeys {
		prefix = listedLink
	}
	for _, key := range keys {
		links = append(links, index.Link{Canonical: prefix + key})
	}
	return links
}

// named gives the latest record about each of the query's keys. A search gets all of them.
func (l Layer) named(ctx context.Context, q sdk.Query) (matches []Match, partial bool, err error) {
	if len(q.Intent.Keys) > maxKeys {
		return nil, false, nil
	}
	for _, key := range q.Intent.Keys {
		// Late in a conversation, "issue 2" is mostly an entry of a list that the agent gave.
		if len(key) == len("#2") && q.Event != "" && !q.Opening && !q.Intent.Asks {
			continue
		}
		var hits []index.Hit
		for _, prefix := range []string{aboutLink, listedLink} {
			var more []index.Hit
			if more, partial, err = l.Select(ctx, q, index.Selection{Links: []string{prefix + key}}); err != nil {
				return nil, partial, err
			}
			hits = append(hits, more...)
		}
		for rank, h := range l.latestOfEachEpisode(hits) {
			if rank == 0 || q.Event == "" {
				matches = append(matches, newMatch(h, NamedScore-float64(rank)/(10*maxLookedUp), "it names "+key))
			}
		}
	}
	return matches, partial, nil
}
