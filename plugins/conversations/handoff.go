package conversations

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/past"
	prompt "github.com/brainspike/brainspike/internal/query"
	"github.com/brainspike/brainspike/plugins/internal/history"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

const day = 24 * time.Hour

// handoff says where the work stopped: the end of the latest conversation on this branch.
// People keep two pieces of work going, so the latest other one follows if it is of that
// day or later. On a trunk that may be of any branch, since work is merged into it.
func handoff(ctx context.Context, layer history.Layer, q sdk.Query) (sdk.Result, error) {
	const stoppedScore, besideScore = 0.999, 0.9
	hits, partial, err := layer.Latest(ctx, q)
	res := sdk.Result{Partial: partial}
	if len(hits) == 0 {
		return res, err
	}
	isHere := func(h index.Hit) bool {
		branch := metaOf(h).Branch
		return branch == q.Branch || branch == "" || q.Branch == ""
	}
	add := func(h index.Hit, label string, score float64) {
		c := sdk.Crumb{Labels: []string{label + " " + age(q.Intent.Now.Sub(h.Time))}, Explanation: "it is the latest work"}
		if !isHere(h) {
			c.Labels = append(c.Labels, "on "+metaOf(h).Branch)
		}
		layer.View.Crumb(h, &c)
		res.Add(c, score)
	}
	first := hits[max(0, slices.IndexFunc(hits, isHere))]
	// After a compaction the work is this conversation's own, whatever went on beside it.
	if own := slices.IndexFunc(hits, func(h index.Hit) bool { return h.Group == q.SessionID }); own >= 0 {
		first = hits[own]
	}
	add(first, "where the work stopped", stoppedScore)
	isTrunk := slices.Contains([]string{"main", "master", "trunk", "develop", "dev"}, q.Branch)
	other := slices.IndexFunc(hits, func(h index.Hit) bool {
		return h.Group != first.Group && h.Title != first.Title && (isTrunk || isHere(h))
	})
	if other >= 0 && first.Time.Sub(hits[other].Time) < day {
		add(hits[other], "other work", besideScore)
	}
	return res, err
}

func age(d time.Duration) string {
	switch {
	case d < 2*time.Minute:
		return "a minute ago"
	case d < 2*time.Hour:
		return fmt.Sprintf("%d minutes ago", d/time.Minute)
	case d < 2*day:
		return fmt.Sprintf("%d hours ago", d/time.Hour)
	}
	return fmt.Sprintf("%d days ago", d/day)
}

// isIdle reports whether an exchange holds no work: a greeting, thanks, or the question
// where the work stopped.
func isIdle(x archive.Exchange, title string) bool {
	if has(x.Steps, archive.Edit) {
		return false
	}
	asked := archive.Cut(x.Steps[0].Text, 200)
	if x.Steps[0].Kind == archive.Prompt && past.Read(prompt.New(asked), x.Began, true).Recap {
		return true
	}
	return x.Calls == 0 && (isSmallTalk(title) || isSmallTalk(asked) && !text.NamesSubject(archive.Cut(x.Outcome(), 1000)))
}
