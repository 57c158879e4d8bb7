// Package past works out what a prompt wants of earlier work, and of what time. The host
// does that once for each query. It runs on every prompt, so it builds nothing at start-up.
package past

import (
	"slices"
	"time"

	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/query"
)

// Intent is what a query wants of earlier work. Each part is evidence, and none rules a match out.
type Intent struct {
	// Now is the present, which a replay may set.
	Now time.Time
	// Question is true if the query asks something that the running conversation is not likely
	// to answer. Asks is true if it surely asks about earlier work, as "when did we" does, and
	// Hints if it may, as "why" and "again" do.
	Question, Asks, Hints bool
	// Recap is true if it asks for the latest work, which needs no word in common with
	// it: "where did we leave off?"
	Recap bool
	// Chore is true for a routine request that names no subject, such as "fix the failing tests".
	Chore bool
	// Period is the time that it names, if any.
	Period Period
	// Keys are the issues and pull requests that it names, as in "#83" and "OPS-4417".
	Keys []string
	// Subject is the query's terms, of which those that only name a time or ask for a
	// recap weigh little. It is empty if there are no others.
	Subject []text.Term
}

// Read works out a query's intent. Days begin at midnight in the zone of now. opening is
// false late in a conversation, where "continue where you left off" means that conversation.
func Read(q query.Query, now time.Time, opening bool) Intent {
	in := Intent{Now: now, Chore: text.IsChore(q.Terms), Keys: query.References(q.Text)}
	var framing []text.Term
	all := sentences(ownWords(q.Text))
	in.Question = opening && query.IsQuestion(q.Text) || len(all) == 1 && all[0].asksByItself()
	for _, s := range all {
		period, phrase := s.period(now)
		frame := text.SearchTerms(phrase)
		// "Today" and "this week" are mostly about plans.
		isOver := !period.IsZero() && !period.Until.After(now)
		recaps := s.asksForLatest(!period.IsZero(), opening)
		asks := recaps || s.asksAboutPast() || isOver && s.hasAny(questionWords)
		if recaps {
			frame = append(frame, recapTerms()...)
			in.Recap = in.Recap || !s.namesSubjectBeside(frame)
		}
		if in.Period.IsZero() && (asks || isOver || period.Since.Before(now.AddDate(0, 0, -7)) || hasDigit(phrase)) {
			in.Period = period
		}
		in.Asks = in.Asks || asks
		in.Hints = in.Hints || asks || isOver || s.hintsAtPast()
		framing = append(framing, frame...)
	}
	in.Subject = subject(q.Terms, framing, in.Recap)
	return in
}

func (s sentence) namesSubjectBeside(frame []text.Term) bool {
	return slices.ContainsFunc(text.Terms(s.text), func(t text.Term) bool {
		least := words.Everyday
		if words.IsGram(t.Stem) { // a pair of characters may join the ends of two words
			least = words.Common
		}
		return isAbove(t, least) && !text.HasStem(frame, t.Stem)
	})
}

// subject makes the framing words count little. A conversation seldom says its own date, and
// their absence must not count against it.
func subject(terms, framing []text.Term, recap bool) []text.Term {
	const share = 0.2
	terms = slices.Clone(terms)
	named := false
	for i, t := range terms {
		if text.HasStem(framing, t.Stem) {
			terms[i].Weight *= share
		} else {
			named = named || isAbove(t, words.Framing)
		}
	}
	if recap && !named {
		return nil
	}
	return terms
}

func isAbove(t text.Term, prior float64) bool { return words.Prior(t.Text, t.Stem) > prior }
