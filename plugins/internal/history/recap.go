package history

import (
	"context"
	"slices"

	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

// recap gives the latest work of the time that the question names, the newest first.
func (l Layer) recap(ctx context.Context, q sdk.Query) (matches []match, partial bool, err error) {
	hits, partial, err := l.Index.Lookup(ctx, index.Selection{Since: q.Intent.Period.Since, Until: q.Intent.Period.Until, Group: l.isOwnGroup, Limit: maxLookedUp, Interactive: q.Event == ""})
	hits = slices.DeleteFunc(hits, l.skips)
	present := q.Intent.Now
	for rank, h := range l.latestOfEachEpisode(hits) {
		// Each layer's latest comes before any layer's second, and then the newer wins.
		freshness := 1 / (1 + float64(present.Sub(h.Time).Abs())/float64(day))
		matches = append(matches, newMatch(h, 0.6+0.3/float64(rank+1)+0.04*freshness, "the latest work of that time"))
	}
	return matches, partial, err
}
