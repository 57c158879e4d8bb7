package past

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

const day = 24 * time.Hour

// Period is a stretch of time. Until itself is left out, and a zero end is open.
type Period struct {
	Since, Until time.Time
	// AnyYear is true if no year was named. Since and Until are then the latest such time.
	AnyYear bool
}

// IsZero reports whether the period has no bounds.
func (p Period) IsZero() bool { return p.Since.IsZero() && p.Until.IsZero() }

// Holds reports whether a moment lies in the period.
func (p Period) Holds(at time.Time) bool {
	return (p.Since.IsZero() || !at.Before(p.Since)) && (p.Until.IsZero() || at.Before(p.Until))
}

// ReadDate reads the value of a flag, in any form that a prompt may use: 2026-03-04, "4 March",
// "yesterday", "last week" or "3 days ago". A --since flag takes the period's Since, and an
// --until flag its Until, so that both include the day that they name.
func ReadDate(value string, now time.Time) (Period, error) {
	value = strings.TrimSpace(value)
	if moment, err := time.Parse(time.RFC3339, value); err == nil {
		return Period{Since: moment, Until: moment}, nil
	}
	// These words make a bare day, month, year or weekday count as one.
	for _, lead := range []string{"on ", "in ", "last "} {
		s := newSentence(lead + value)
		p, phrase := s.stretch(now)
		named := newSentence(phrase + " the on in last of").words
		if !p.IsZero() && !slices.ContainsFunc(s.words, func(word string) bool { return !slices.Contains(named, word) }) {
			return p, nil
		}
	}
	return Period{}, fmt.Errorf(`%.40q is no date that can be read; write it as 2026-03-04, "4 March", "yesterday" or "3 days ago"`, value)
}

// period gives the time that the sentence names, if any, and the words that name it.
func (s sentence) period(now time.Time) (p Period, phrase string) {
	p, phrase = s.stretch(now)
	if p.IsZero() {
		return p, ""
	}
	follows := func(word string) bool {
		return strings.HasPrefix(phrase, word+" ") || strings.Contains(s.text, word+" "+phrase)
	}
	tonight := midnight(now, -1)
	switch {
	case p.Since.After(now):
	case follows("since"):
		p = Period{Since: p.Since, Until: tonight}
	case follows("after") && p.Until.Before(tonight):
		p = Period{Since: p.Until, Until: tonight}
	case follows("before"):
		p = Period{Until: p.Since}
	case follows("until"):
		p = Period{Until: p.Until}
	}
	return p, phrase
}

// stretch is period without the word before it, such as "since".
func (s sentence) stretch(now time.Time) (Period, string) {
	if p, phrase := s.calendar(now); !p.IsZero() {
		return p, phrase
	}
	days := s.daysAgo(now)
	if days.phrase == "" {
		return Period{}, ""
	}
	return Period{Since: midnight(now, days.first), Until: midnight(now, days.last-1)}, days.phrase
}

func midnight(now time.Time, daysAgo int) time.Time {
	return time.Date(now.Year(), now.Month(), now.Day()-daysAgo, 0, 0, 0, 0, now.Location())
}

// Favour gives the log odds that count for work of that time. The shorter the period, the
// more it means to lie in it. People also talk of a day after it has passed, and less often
// before, so the favour fades on both sides.
func (p Period) Favour(at time.Time) float64 {
	const fadeAfter, fadeBefore = 14 * day, 3 * day
	const ofWeek, ofMonth, ofLonger = 5, 3.5, 1.5
	switch {
	case p.IsZero(), p.Since.IsZero() && !p.Holds(at):
		return 0
	case p.Since.IsZero():
		return ofMonth
	case p.AnyYear:
		years := at.Year() - p.Since.Year()
		return Period{Since: p.Since.AddDate(years, 0, 0), Until: p.Until.AddDate(years, 0, 0)}.Favour(at)
	}
	most := ofLonger
	switch length := p.Until.Sub(p.Since); {
	case length < 8*day:
		most = ofWeek
	case length < 32*day:
		most = ofMonth
	}
	distance := max(0, float64(at.Sub(p.Until))/float64(fadeAfter), float64(p.Since.Sub(at))/float64(fadeBefore))
	return most * max(0, 1-distance)
}
