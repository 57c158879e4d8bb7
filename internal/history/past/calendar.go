package past

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	monthName = `(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?`
	dayNumber = `(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b`
	// lateDay cannot be the number of a month.
	lateDay = `(?P<day>1[3-9]|[23]\d)`
	year    = `(?P<year>(?:19|20)\d\d)\b`
)

// datePatterns has the most exact first. A date such as 03/04/2026 is not read, since
// nothing says which number is the month.
var datePatterns = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		regexp.MustCompile(`\b` + year + `[-/](?P<month>[01]?\d)(?:[-/]` + dayNumber + `|\b)`),
		regexp.MustCompile(`\b` + lateDay + `[-/.](?P<month>[01]?\d)[-/.]` + year),
		regexp.MustCompile(`\b(?P<month>[01]?\d)[-/.]` + lateDay + `[-/.]` + year),
		regexp.MustCompile(`(?:(?P<year>\d{4})[年년] ?)?(?P<month>[01]?\d)[月월] ?(?:(?P<day>[0-3]?\d)[日号일])?`),
		regexp.MustCompile(`\b` + dayNumber + ` (?:of )?` + monthName + `,? ?` + year),
		regexp.MustCompile(`\b` + monthName + ` (?:the )?` + dayNumber + `(?:,? ?` + year + `)?`),
		regexp.MustCompile(`\b` + monthName + `,? (?:of )?` + year),
		regexp.MustCompile(`\b(?:on|the|since|before|after|until|of) ` + dayNumber + ` (?:of )?` + monthName),
		regexp.MustCompile(`\b(?:in|during|of|last|early|late|mid|since|before|after|until)[ -]` + monthName),
		regexp.MustCompile(`\b(?:in|during|of|since|before|early|late|spring|summer|autumn|fall|winter) ` + year),
	}
})

// monthNumber reads a month's name, or its first three or four letters. It is 0 for any other word.
func monthNumber(word string) int {
	for month := time.January; month <= time.December && len(word) >= 3; month++ {
		if name := month.String(); len(word) <= len(name) && strings.EqualFold(word, name[:len(word)]) {
			return int(month)
		}
	}
	return 0
}

func isShortMonth(word string) bool {
	name, dotted := strings.CutSuffix(word, ".")
	return dotted && len(name) <= 4 && monthNumber(name) > 0
}

// mayHoldDate spares most prompts the time that it takes to compile the patterns.
func (s sentence) mayHoldDate() bool {
	return strings.ContainsAny(s.text, "月월") || slices.ContainsFunc(s.words, func(word string) bool {
		isYear := len(word) >= 4 && strings.Trim(word[:4], "0123456789") == "" && (word[:2] == "19" || word[:2] == "20")
		return isYear || monthNumber(strings.TrimPrefix(word, "mid-")) > 0
	})
}

// calendar reads a date, a month or a year, and gives the words that name it.
func (s sentence) calendar(now time.Time) (p Period, phrase string) {
	if !s.mayHoldDate() {
		return p, ""
	}
	for _, pattern := range datePatterns() {
		found := pattern.FindStringSubmatch(s.text)
		if found == nil {
			continue
		}
		field := func(name string) string {
			if i := pattern.SubexpIndex(name); i >= 0 {
				return found[i]
			}
			return ""
		}
		// A date that does not exist must not be read as its month or its year.
		if p = calendarPeriod(field("year"), field("month"), field("day"), now); p.IsZero() {
			return p, ""
		}
		return p, found[0]
	}
	return p, ""
}

// calendarPeriod gives the zero period for a date that does not exist. Any part may be empty.
func calendarPeriod(yearText, monthText, dayText string, now time.Time) Period {
	y, err := strconv.Atoi(yearText)
	anyYear := err != nil
	if anyYear {
		y = now.Year()
	}
	if monthText == "" {
		since := time.Date(y, time.January, 1, 0, 0, 0, 0, now.Location())
		return Period{Since: since, Until: since.AddDate(1, 0, 0)}
	}
	month, err := strconv.Atoi(monthText)
	if err != nil {
		month = monthNumber(monthText)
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
		return Period{}
	case wholeMonth:
		return Period{Since: since, Until: since.AddDate(0, 1, 0), AnyYear: anyYear}
	}
	return Period{Since: since, Until: since.AddDate(0, 0, 1), AnyYear: anyYear}
}
