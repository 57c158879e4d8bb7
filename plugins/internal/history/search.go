package history

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/history/speak"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

const (
	// One of the first runnersUp may return to the best match's subject if it has runnerUpShare
	// of its evidence. Unless the prompt asks about the past, it must also have runnerUpLead times
	// the fifth's, since recurring work always has a later match.
	runnersUp     = 2
	runnerUpShare = 0.35
	runnerUpLead  = 1.5
	// fewTerms is the most terms of a prompt that has only one subject.
	fewTerms = 6
	// laterLabel marks the crumb of a record that returns to the subject of the one before it.
	laterLabel = "later on the same subject"
)

// Ranking is what a search of a layer finds.
type Ranking struct {
	// Matches has the best first, one for each episode, with the scores that `search` gives.
	Matches []Match
	// Found and Margin are those of the best, as in [speak.Evidence].
	Found, Margin float64
	// ByModel is true if the scores are the ranking model's own, as those of pages are.
	ByModel bool
	Partial bool
}

// Evidence is what decides whether a prompt gets the best match, of which there must be one.
func (r Ranking) Evidence(q sdk.Query) speak.Evidence {
	e := speak.Evidence{Intent: q.Intent, Opening: q.Opening, Found: r.Found, Margin: r.Margin}
	if len(r.Matches) > 1 {
		e.Second = r.Matches[1].Share
	}
	if len(r.Matches) >= score.Rivals {
		e.Rival = r.Matches[score.Rivals-1].Share
	}
	title := text.SearchTerms(r.Matches[0].Hit.Title)
	shared := slices.DeleteFunc(slices.Clone(title), func(t text.Term) bool { return !text.HasStem(q.Terms, t.Stem) })
	if len(shared) > 1 {
		e.Title = float64(len(shared)) / float64(len(title))
	}
	return e
}

// search gives the records that the query names, those that match its subject, and those of a
// recap. A search on the command line holds nothing back.
func (l Layer) search(ctx context.Context, q sdk.Query) (sdk.Result, error) {
	// With no margin, the host adds nothing of what it has learned from pages.
	var margin *float64
	matches, partial, err := l.named(ctx, q)
	if err == nil && len(q.Intent.Subject) > 0 && (q.Event == "" || len(matches) == 0) {
		var r Ranking
		r, err = l.Rank(ctx, q)
		partial = r.Partial
		if q.Event != "" {
			r.Matches = l.spoken(q, r)
		} else if r.ByModel && len(matches) == 0 && !q.Intent.Recap {
			margin = &r.Margin
		}
		matches = append(matches, r.Matches...)
	}
	if err == nil && q.Intent.Recap {
		var latest []Match
		latest, partial, err = l.recap(ctx, q)
		// A weak match must not stand in for its own item in the recap.
		matches = slices.DeleteFunc(matches, func(m Match) bool { return len(latest) > 0 && *m.Crumb.Score < sdk.WorthShowing })
		matches = append(matches, latest...)
	}
	if q.Event == "" {
		episodes := map[string]bool{}
		matches = slices.DeleteFunc(matches, func(m Match) bool {
			repeats := episodes[l.episode(m.Hit)]
			episodes[l.episode(m.Hit)] = true
			return repeats
		})
	}
	return sdk.Result{Crumbs: l.finish(matches), Margin: margin, Partial: partial}, err
}

// spoken scores the best match for a prompt, and puts any later word on its subject beside it.
// A weak match is given too, so that the host does not say that there is none.
func (l Layer) spoken(q sdk.Query, r Ranking) []Match {
	if len(r.Matches) == 0 {
		return nil
	}
	best, evidence := r.Matches[0], r.Evidence(q)
	decision := l.Weights.Decide(evidence)
	best.Crumb.Score = new(score.Sigmoid(decision.Sum()))
	best.Crumb.Explanation += "; at a prompt: " + decision.String()
	shown := []Match{best}
	for _, h := range laterWords(evidence, r.Matches) {
		beside := newMatch(h, *best.Crumb.Score, "it returns to the subject of the best match")
		beside.Crumb.Labels = []string{laterLabel}
		shown = append(shown, beside)
	}
	return shown
}

// laterWords gives the items that return to the best match's subject after it, the latest first.
func laterWords(e speak.Evidence, matches []Match) []index.Hit {
	best := matches[0]
	later := []index.Hit{best.Later}
	for _, m := range matches[1:min(len(matches), 1+runnersUp)] {
		if m.Hit.Time.After(best.Hit.Time) && m.Share >= runnerUpShare && (e.Asks || m.Share >= runnerUpLead*e.Rival) {
			later = append(later, m.Hit)
		}
	}
	slices.SortStableFunc(later, func(a, b index.Hit) int { return b.Time.Compare(a.Time) })
	// A long conversation touches on many subjects, so an item's own title must name this one. A
	// long prompt shares one word with almost any title, unless the best title has it too.
	subject := slices.Concat(e.Subject, text.Terms(best.Hit.Title))
	return slices.DeleteFunc(later, func(h index.Hit) bool {
		title := text.Terms(h.Title)
		named := slices.DeleteFunc(slices.Clone(subject), func(t text.Term) bool {
			return words.Prior(t.Text, t.Stem) <= words.Everyday || !text.HasStem(title, t.Stem)
		})
		return len(named) == 0 || len(named) == 1 && len(e.Subject) > fewTerms
	})
}

// RankItems is a Rank for a layer whose items each stand by themselves.
func (l Layer) RankItems(ctx context.Context, q sdk.Query) (r Ranking, err error) {
	// A date tells less of a commit than of a conversation, since work lands later than it is done.
	const ofFavour = 0.3
	q.Terms, q.Links = q.Intent.Subject, nil
	view := l.View
	view.Crumb = func(h index.Hit, c *sdk.Crumb) bool {
		c.Score = new(score.Sigmoid(score.Logit(*c.Score) + ofFavour*q.Intent.Period.Favour(h.Time)))
		r.Matches = append(r.Matches, Match{Hit: h, Crumb: *c})
		return false
	}
	res, err := l.Index.Answer(ctx, q, view)
	r.Partial = res.Partial
	if len(r.Matches) == 0 {
		return r, err
	}
	slices.SortStableFunc(r.Matches, func(a, b Match) int { return cmp.Compare(*b.Crumb.Score, *a.Crumb.Score) })
	r.Found, r.Margin, r.ByModel = score.Logit(*r.Matches[0].Crumb.Score), *res.Margin, true
	for i, m := range r.Matches {
		r.Matches[i].Share = math.Exp((score.Logit(*m.Crumb.Score) - r.Found) / score.Fitted.Rank.Evidence)
	}
	return r, err
}
