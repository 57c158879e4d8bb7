package history

import (
	"context"
	"slices"

	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

// Latest gives the items of the time that the query names, the newest first. It leaves out
// those that hold no work, and those that a wrong clock has dated ahead.
func (l Layer) Latest(ctx context.Context, q sdk.Query) (hits []index.Hit, partial bool, err error) {
	sel := index.Selection{Since: q.Intent.Period.Since, Until: q.Intent.Period.Until}
	if tomorrow := q.Intent.Now.Add(day); sel.Until.IsZero() || sel.Until.After(tomorrow) {
		sel.Until = tomorrow
	}
	hits, partial, err = l.Select(ctx, q, sel)
	if l.IsIdle != nil {
		hits = slices.DeleteFunc(hits, l.IsIdle)
	}
	return hits, partial, err
}

// recap gives the latest item of each episode.
func (l Layer) recap(ctx context.Context, q sdk.Query) (matches []Match, partial bool, err error) {
	hits, partial, err := l.Latest(ctx, q)
	for rank, h := range l.latestOfEachEpisode(hits) {
		// Each layer's latest comes before any layer's second, and then the newer wins.
		freshness := 1 / (1 + float64(q.Intent.Now.Sub(h.Time).Abs())/float64(day))
		matches = append(matches, newMatch(h, 0.6+0.3/float64(rank+1)+0.04*freshness, "the latest work of that time"))
	}
	return matches, partial, err
}
