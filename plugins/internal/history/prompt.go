package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

const (
	maxInRecap = 3
	// A question about the past gets a second crumb if that is within so many log odds of the first.
	maxRunnerUpGap = 1.0
)

// onSearch holds nothing back. A recap comes before the matches.
func (l Layer) onSearch(ctx context.Context, q sdk.Query) (sdk.Result, error) {
	if q.Intent.Recap {
		matches, partial, err := l.recap(ctx, q)
		if err != nil || len(matches) > 0 {
			return sdk.Result{Crumbs: l.finish(matches, q.Limit), Partial: partial}, err
		}
	}
	return l.Index.Answer(ctx, q, l.View)
}

func (l Layer) onPrompt(ctx context.Context, q sdk.Query) (sdk.Result, error) {
	p := prompt{Query: q, Intent: q.Intent}
	q.Terms = q.Intent.Subject
	if p.Recap {
		matches, partial, err := l.recap(ctx, q)
		return sdk.Result{Crumbs: l.finish(matches, maxInRecap), Partial: partial}, err
	}
	if !p.asks() && (len(q.Terms) < 2 || p.Chore) {
		return sdk.Result{}, nil
	}
	matches, partial, err := l.search(ctx, q)
	if err != nil || len(matches) == 0 {
		return sdk.Result{Partial: partial}, err
	}
	shared := l.weighField(p, matches)
	for i := range matches {
		matches[i].adjust(slices.Concat(shared, p.weighTime(matches[i].hit.Time)))
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(b.logOdds(), a.logOdds()) })
	best := matches[0].logOdds()
	matches = slices.DeleteFunc(matches, func(m match) bool {
		return best-m.logOdds() > maxRunnerUpGap || !p.asks() && repeatsChore(q, m.hit.Title)
	})
	limit := 1
	if p.Asks {
		limit = 2
	}
	// With no Margin, the host adds nothing of what it has learned from pages.
	return sdk.Result{Crumbs: l.finish(matches, limit), Partial: partial}, nil
}

// search gives the index's matches, the best first, with their crumbs unfinished.
func (l Layer) search(ctx context.Context, q sdk.Query) (matches []match, partial bool, err error) {
	q.Links = nil // a link that was only mentioned has no notes
	view := l.View
	view.Crumb = func(h index.Hit, c *sdk.Crumb) bool {
		matches = append(matches, match{h, *c})
		return false
	}
	res, err := l.Index.Answer(ctx, q, view)
	return matches, res.Partial, err
}

func (m match) logOdds() float64 { return score.Logit(*m.crumb.Score) }

func (m *match) adjust(by score.Contributions) {
	m.crumb.Score = new(score.Sigmoid(m.logOdds() + by.Sum()))
	if m.crumb.Explanation != "" {
		m.crumb.Explanation += fmt.Sprintf("; as history: %s", by)
	}
}
