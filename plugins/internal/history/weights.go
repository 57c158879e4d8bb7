package history

import (
	"math"
	"time"

	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/text"
)

// These are added to the log odds that the index gives a match. They were set by reading
// the crumbs of a replay, since commits and conversations have no labels to fit them to.
const (
	explicitBonus = 0.6
	// periodBonus is for an item of the time that the prompt names.
	periodBonus = 1.5
	// hintPenalty is for a bare "why" or "again", and unaskedPenalty for any other prompt.
	hintPenalty    = -0.8
	unaskedPenalty = -1.9
	// maxAgePenalty is for an old item, unless the prompt asks about the past. Half of
	// it is reached at halfAge.
	maxAgePenalty = -0.7
	halfAge       = 7 * day

	openingBonus = 0.7
	// lengthPenalty is for each doubling of a prompt's terms beyond shortPrompt. A long
	// prompt is mostly pasted, and matches whatever was pasted before.
	lengthPenalty = -0.8
	shortPrompt   = 16
	// crowdPenalty applies if two more episodes are within crowdGap of the best. The
	// words are then those of recurring work.
	crowdPenalty = -1.5
	crowdGap     = 1.0
	// A summary is a clear match if a short prompt has mostShare of its words, or has
	// someShare of them while no other episode is within clearLead.
	clearBonus = 2.8
	mostShare  = 0.75
	someShare  = 0.4
	clearLead  = 1.5
	// requestPenalty is for a title that is a request. People repeat their own words far
	// more often than those of a summary.
	requestPenalty = -0.4
)

// prompt is a query, and what it asks of the past.
type prompt struct {
	sdk.Query
	sdk.Intent
}

// asks reports whether the prompt wants to know of earlier work. "Again" is not enough, as
// it also asks for a chore to be repeated.
func (p prompt) asks() bool { return p.Asks || p.Hints && p.Question }

// weighTime weighs what the prompt asks of the past against an item's date.
func (p prompt) weighTime(made time.Time) score.Contributions {
	switch {
	case p.Asks && !p.Period.IsZero() && p.Period.Holds(made):
		return score.Contributions{{Feature: "asks about that time", LogOdds: explicitBonus + periodBonus}}
	case p.Asks:
		return score.Contributions{{Feature: "asks about the past", LogOdds: explicitBonus}}
	case p.Hints:
		return score.Contributions{{Feature: "may ask about the past", LogOdds: hintPenalty}}
	}
	age := float64(p.Now.Sub(made).Abs())
	return score.Contributions{
		{Feature: "does not ask about the past", LogOdds: unaskedPenalty},
		{Feature: "age", LogOdds: maxAgePenalty * age / (age + float64(halfAge))},
	}
}

// weighField gives what counts for or against all of a prompt's matches, of which the best
// comes first.
func (l Layer) weighField(p prompt, matches []match) (list score.Contributions) {
	add := func(feature string, logOdds float64) {
		list = append(list, score.Contribution{Feature: feature, LogOdds: logOdds})
	}
	if p.Opening {
		add("opens the conversation", openingBonus)
	}
	isShort := len(p.Terms) <= shortPrompt
	if !isShort {
		add("a long prompt", lengthPenalty*math.Log2(float64(len(p.Terms))/shortPrompt))
	}
	if p.Asks {
		return list
	}
	second, third := l.leads(matches)
	switch {
	case third < crowdGap:
		add("many match alike", crowdPenalty)
	case !l.Summaries && !p.asks():
		add("matches a request", requestPenalty)
	case l.Summaries && isShort && isClearMatch(p.Terms, matches[0].hit.Title, second):
		add("a clear match", clearBonus)
	}
	return list
}

// leads gives how far the best episode is ahead of the second and the third, in log odds.
func (l Layer) leads(matches []match) (second, third float64) {
	var gaps []float64
	seen := map[string]bool{l.episode(matches[0].hit): true}
	for _, m := range matches {
		if episode := l.episode(m.hit); !seen[episode] {
			seen[episode] = true
			gaps = append(gaps, matches[0].logOdds()-m.logOdds())
		}
	}
	gaps = append(gaps, math.Inf(1), math.Inf(1))
	return gaps[0], gaps[1]
}

// isClearMatch judges the best title by the words that it shares with the terms, and by its lead.
func isClearMatch(terms []text.Term, title string, lead float64) bool {
	words := text.SearchTerms(title)
	shared := 0
	for _, word := range words {
		if hasStem(terms, word.Stem) {
			shared++
		}
	}
	share := float64(shared) / float64(max(1, len(words)))
	return shared >= 3 && share >= mostShare || shared >= 2 && share >= someShare && lead >= clearLead
}
