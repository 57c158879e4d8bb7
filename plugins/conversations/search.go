package conversations

import (
	"context"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/plugins/internal/history"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

// These are in log odds.
const (
	// baseLeniency lowers the cut for a search. The ranking model was fitted on pages,
	// which are written to be found. People recall a conversation in other words.
	baseLeniency = 0.5
	// nameLeniency is added for a name that every conversation holds.
	nameLeniency = 8.0
	// strangerPenalty is taken off if all of a question is names that no conversation holds.
	strangerPenalty = 12.0
	// maxLifted is the most that a match reaches through leniency, so that it does not
	// overtake a good match in another layer.
	maxLifted = 0.5
)

const (
	// minShare is the least share of the best conversation's evidence that is listed.
	minShare = 0.35
	// listedFrom is the score from which `search` lists a crumb behind a better one.
	listedFrom = 0.21
)

// rank searches whole conversations, for a prompt as for a person who asks outright.
func (p *project) rank(ctx context.Context, q sdk.Query, view index.View) (history.Ranking, error) {
	when := q.Intent.Period
	q.Terms = q.Intent.Subject
	ranking, err := p.index.RankGroups(ctx, q, view, when.Favour)
	lenient := leniency(q, ranking)
	res := history.Ranking{Found: ranking.LogOdds + lenient, Margin: ranking.Margin, Partial: ranking.Partial}
	best := score.Sigmoid(max(ranking.LogOdds, min(maxLifted, res.Found/3)))
	floor := min(best, listedFrom)
	fits := p.furtherTest(q)
	for _, m := range ranking.Matches {
		if m.Share < minShare && q.Event == "" || !fits(m.Hit) {
			continue
		}
		lead := (m.Share - minShare) / (1 - minShare)
		c := sdk.Crumb{Line: m.Line, Score: new(floor + (best-floor)*lead*lead)}
		if q.Explain {
			c.Explanation = fmt.Sprintf(
				"evidence in the whole conversation: %s; share of the best %.2f; log odds of the best %+.2f, leniency %+.2f, date %+.2f",
				m.Explanation, m.Share, ranking.LogOdds, lenient, when.Favour(m.Time))
		}
		res.Matches = append(res.Matches, history.Match{Hit: m.Hit, Crumb: c, Share: m.Share, Later: m.Later})
	}
	return res, err
}

// leniency is greater for a search that names a person or a thing of which many
// conversations speak. Such a name hardly tells them apart, so the ranking gives it little
// weight, but it shows that the search is about them. A name that none holds shows the
// opposite, however well the other words match.
func leniency(q sdk.Query, ranking index.GroupRanking) float64 {
	// A share of a handful of conversations says little, so a few more are counted.
	const blend = 3
	var spread, strange, total float64
	for i, holders := range ranking.Holders {
		t := q.Terms[i]
		total += t.Weight
		first, _ := utf8.DecodeRuneInString(t.Text)
		prior := words.Prior(t.Text, t.Stem)
		if !unicode.IsUpper(first) || prior < words.Uncovered {
			continue
		}
		spread = max(spread, min(1, t.Weight/prior)*float64(holders)/float64(ranking.Groups+blend))
		if holders == 0 && !strings.HasPrefix(q.Text, t.Text) { // any first word may have a capital
			strange += t.Weight
		}
	}
	if spread == 0 && strange > 0 && (q.Intent.Question || q.Intent.Asks) {
		return baseLeniency - strangerPenalty*strange/total
	}
	return baseLeniency + nameLeniency*spread
}
