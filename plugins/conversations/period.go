package conversations

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/history/past"
	"github.com/brainspike/brainspike/sdk/text"
)

const day = 24 * time.Hour

// period is the time that a search names. The zero value favours nothing.
type period struct {
	since, until time.Time
	// anyYear is true if no year was named. since and until are then the latest such time.
	anyYear bool
	// phrase is the words that named it, in lower case.
	phrase string
}

const (
	monthName = `(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?`
	dayNumber = `(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b`
	year      = `(?P<year>(?:19|20)\d\d)\b`
)

// datePatterns has the most exact first. A date such as 03/04/2026 is not read, since
// nothing says which number is the month.
var datePatterns = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`\b` + year + `[-/](?P<month>[01]?\d)(?:[-/]` + dayNumber + `|\b)`),
		regexp.MustCompile(`(?:(?P<year>\d{4})[年년] ?)?(?P<month>[01]?\d)[月월] ?(?:(?P<day>[0-3]?\d)[日号일])?`),
		regexp.MustCompile(`\b` + dayNumber + ` (?:of )?` + monthName + `,? ?` + year),
		regexp.MustCompile(`\b` + monthName + ` (?:the )?` + dayNumber + `(?:,? ?` + year + `)?`),
		regexp.MustCompile(`\b` + monthName + `,? (?:of )?` + year),
		regexp.MustCompile(`\b(?:on|the|since|before|after|of) ` + dayNumber + ` (?:of )?` + monthName),
		regexp.MustCompile(`\b(?:in|during|of|last|early|late|mid)[ -]` + monthName),
		regexp.MustCompile(`\b(?:in|during|of|early|late|spring|summer|autumn|fall|winter) ` + year),
	}
})

// periodIn reads a date, a month or a year, and else a time such as "last week".
func periodIn(search string, now time.Time) period {
	search = strings.ToLower(search)
	for _, pattern := range datePatterns() {
		found := pattern.FindStringSubmatch(search)
		if found == nil {
			continue
		}
		field := func(name string) string {
			if i := pattern.SubexpIndex(name); i >= 0 {
				return found[i]
			}
			return ""
		}
		p := calendarPeriod(field("year"), field("month"), field("day"), now)
		if !p.since.IsZero() {
			p.phrase = found[0]
			return p
		}
	}
	question := past.Parse(search, now)
	return period{since: question.Since, until: question.Until}
}

// calendarPeriod gives the zero period for a date that does not exist. Any part may be empty.
func calendarPeriod(yearText, monthText, dayText string, now time.Time) period {
	y, err := strconv.Atoi(yearText)
	anyYear := err != nil
	if anyYear {
		y = now.Year()
	}
	if monthText == "" {
		since := time.Date(y, time.January, 1, 0, 0, 0, 0, now.Location())
		return period{since: since, until: since.AddDate(1, 0, 0)}
	}
	month, err := strconv.Atoi(monthText)
	if err != nil {
		month = 1 + slices.Index(strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec"), monthText[:3])
	}
	d, err := strconv.Atoi(dayText)
	wholeMonth := err != nil
	if wholeMonth {
		d = 1
	}
	since := time.Date(y, time.Month(month), d, 0, 0, 0, 0, now.Location())
	if anyYear && since.After(now) {
		since = since.AddDate(-1, 0, 0)
	}
	switch {
	case int(since.Month()) != month:
		return period{}
	case wholeMonth:
		return period{since: since, until: since.AddDate(0, 1, 0), anyYear: anyYear}
	}
	return period{since: since, until: since.AddDate(0, 0, 1), anyYear: anyYear}
}

// isAllOf reports whether a question names the period and no subject, as "what did we do on
// 4 March?" does. A bare date is no question: it may be a file's name or a version.
func (p period) isAllOf(search string) bool {
	if p.phrase == "" {
		return false
	}
	rest := strings.Replace(strings.ToLower(search), p.phrase, " ", 1)
	namesSubject := slices.ContainsFunc(text.Terms(rest), func(t text.Term) bool { return words.Prior(t.Text, t.Stem) > words.Framing })
	return !namesSubject && strings.ContainsFunc(rest, unicode.IsLetter)
}

// favour gives the log odds that count for an exchange of that time. The shorter the period,
// the more it means to lie in it. People also talk of a day after it has passed, and less
// often before, so the favour fades on both sides.
func (p period) favour(at time.Time) float64 {
	if p.since.IsZero() {
		return 0
	}
	if p.anyYear {
		years := at.Year() - p.since.Year()
		dated := period{since: p.since.AddDate(years, 0, 0), until: p.until.AddDate(years, 0, 0)}
		return dated.favour(at)
	}
	const fadeAfter, fadeBefore = 14 * day, 3 * day
	most := 1.5
	switch length := p.until.Sub(p.since); {
	case length < 8*day:
		most = 5
	case length < 32*day:
		most = 3.5
	}
	distance := max(0, float64(at.Sub(p.until))/float64(fadeAfter), float64(p.since.Sub(at))/float64(fadeBefore))
	return most * max(0, 1-distance)
}

// discount makes the words of the date count little. A conversation seldom says its own date,
// and their absence must not count against it.
func (p period) discount(terms []text.Term) []text.Term {
	const share = 0.2
	ofDate := text.SearchTerms(p.phrase)
	terms = slices.Clone(terms)
	for i, t := range terms {
		if slices.ContainsFunc(ofDate, func(d text.Term) bool { return d.Stem == t.Stem }) {
			terms[i].Weight *= share
		}
	}
	return terms
}
