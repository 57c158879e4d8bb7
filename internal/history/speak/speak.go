// Package speak decides whether earlier work is worth a crumb at a prompt. Such work shares
// words with most prompts and helps few of them. A search has chosen the best match already,
// so the only question is whether to show it. The package is pure.
package speak

import (
	"math"

	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/history/past"
)

// Evidence is what is known of a prompt, and of a layer's best match for it.
type Evidence struct {
	past.Intent
	// Opening is true at the first prompt of a conversation that has a subject.
	Opening bool
	// Found is the log odds that the search gives the match.
	Found float64
	// Margin is the logarithm of its evidence over what chance would give.
	Margin float64
	// Rival is the share of its evidence that the fifth best has, from 0 to 1. Where many
	// match alike, the words are only those of recurring work.
	Rival float64
	// Second is the same share for the second best.
	Second float64
	// Title is the share of its title's words that the prompt has, or 0 for a single word.
	Title float64
}

// Weights are log odds. A match is worth showing from 0.
type Weights struct {
	// These weigh a prompt that does not ask for earlier work, and are added up.
	Bias, Found, Margin, Lead, Title, Length, Opening, Hints, Chore float64
	// Asked is added to the search's own log odds if the prompt asks about earlier work, and
	// Questioned if it is a short question of any kind.
	Asked, Questioned float64
}

const (
	// leastRival bounds the lead, since a small layer has no fifth match.
	leastRival = 0.2
	// shortPrompt is the most terms of a prompt that reads as a search does.
	shortPrompt = 16
)

// repeatsTitle is true of a short prompt with most of the title's words, or with some of them
// if no other match comes near.
func (e Evidence) repeatsTitle() bool {
	const most, some = 0.75, 0.4
	return len(e.Subject) <= shortPrompt && (e.Title >= most || e.Title >= some && e.Second < most)
}

// Unasked gives what counts for and against a match that nobody asked for.
func (w Weights) Unasked(e Evidence) score.Contributions {
	return score.Contributions{
		{Feature: "base", LogOdds: w.Bias},
		{Feature: "the search's log odds", LogOdds: w.Found * e.Found},
		{Feature: "evidence over chance", LogOdds: w.Margin * e.Margin},
		{Feature: "lead over others", LogOdds: w.Lead * -math.Log(max(leastRival, e.Rival))},
		{Feature: "repeats the title", LogOdds: w.Title * count(e.repeatsTitle())},
		{Feature: "the prompt's length", LogOdds: w.Length * math.Log(float64(max(1, len(e.Subject))))},
		{Feature: "opens the conversation", LogOdds: w.Opening * count(e.Opening)},
		{Feature: "may refer to the past", LogOdds: w.Hints * count(e.Hints)},
		{Feature: "a chore", LogOdds: w.Chore * count(e.Chore)},
	}
}

// Decide gives the log odds that a match is worth showing, in parts. No prompt gets more than
// it would by asking, and no cue makes it get less.
func (w Weights) Decide(e Evidence) score.Contributions {
	searched := func(why string, logOdds float64) score.Contributions {
		return score.Contributions{{Feature: "the search's log odds", LogOdds: e.Found}, {Feature: why, LogOdds: logOdds}}
	}
	asked, unasked := searched("as if asked outright", w.Asked), w.Unasked(e)
	if e.Asks || asked.Sum() < unasked.Sum() {
		return asked
	}
	questioned := searched("a short question", w.Questioned)
	if e.Question && !e.Chore && len(e.Subject) <= shortPrompt && questioned.Sum() > unasked.Sum() {
		return questioned
	}
	return unasked
}

func count(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
