package past

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	weekdays = []string{"sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"}
	numerals = []string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}
	// daysIn gives the length of each unit of time.
	daysIn = map[string]int{"day": 1, "days": 1, "week": 7, "weeks": 7, "month": 30, "months": 30}
	// timeWords are the other words of the periods that are understood.
	timeWords = []string{
		"afternoon", "ago", "before", "couple", "evening", "few", "last", "morning", "night", "nights", "past", "since", "this",
		"today", "todays", "weekend", "yesterday", "yesterdays",
	}
)

func isTimeWord(word string) bool {
	return slices.Contains(timeWords, word) || slices.Contains(weekdays, word) || daysIn[word] > 0 || number(word) > 0
}

// number reads a count of days or weeks. It is 0 for any other word.
func number(word string) int {
	const most = 999
	switch word {
	case "a":
		return 1
	case "couple":
		return 2
	case "few":
		return 3
	}
	if n, err := strconv.Atoi(word); err == nil && n > 0 && n <= most {
		return n
	}
	return max(0, slices.Index(numerals, word))
}

// period gives the time that the sentence names, or two zero times.
func (s sentence) period(now time.Time) (since, until time.Time) {
	first, last, found := s.daysAgo(now)
	if !found {
		return since, until
	}
	midnight := func(daysAgo int) time.Time {
		return time.Date(now.Year(), now.Month(), now.Day()-daysAgo, 0, 0, 0, 0, now.Location())
	}
	if s.has("since") {
		last = 0
	}
	return midnight(first), midnight(last - 1)
}

// daysAgo gives the first and the last day that the sentence names. Today is 0.
func (s sentence) daysAgo(now time.Time) (first, last int, found bool) {
	sinceMonday := (int(now.Weekday()) + 6) % 7
	switch {
	case s.hasAny([]string{"day before yesterday", "前天", "一昨日", "おととい", "anteayer", "avant-hier", "vorgestern"}):
		return 2, 2, true
	case s.hasAny([]string{"yesterday", "yesterdays", "昨天", "昨日", "어제", "ayer", "gestern", "ontem", "вчера"}):
		return 1, 1, true
	case s.hasAny([]string{"last night", "last nights", "昨晚", "昨夜"}):
		return 1, 0, true
	case s.hasAny([]string{"the last week", "past week"}):
		return 7, 0, true
	case s.hasAny([]string{"the last month", "past month"}):
		return 30, 0, true
	case s.hasAny([]string{"last week", "last weeks", "上周", "上週", "先週", "지난주", "semana pasada", "semaine dernière", "letzte woche"}):
		return sinceMonday + 7, sinceMonday + 1, true
	case s.hasAny([]string{"last weekend", "over the weekend"}):
		return sinceMonday + 2, sinceMonday + 1, true
	case s.hasAny([]string{"last month", "上个月", "上個月", "先月"}):
		return now.Day() + now.AddDate(0, 0, -now.Day()).Day() - 1, now.Day(), true
	case s.hasAny([]string{"this week", "这周", "這週", "本周", "今週"}):
		return sinceMonday, 0, true
	case s.has("this month"):
		return now.Day() - 1, 0, true
	case s.hasAny([]string{"today", "todays", "this morning", "this afternoon", "今天", "今日", "今朝", "오늘"}):
		return 0, 0, true
	}
	words := strings.Fields(strings.ReplaceAll(string(s), " couple of ", " couple "))
	if first, last, found = countedDays(words); found {
		return first, last, true
	}
	return s.weekday(now)
}

// countedDays reads "3 days ago" and "the last two weeks".
func countedDays(words []string) (first, last int, found bool) {
	for i := 1; i < len(words); i++ {
		unit := daysIn[words[i]]
		days := unit * number(words[i-1])
		switch {
		case days == 0:
		case i+1 < len(words) && words[i+1] == "ago":
			// "Two weeks ago" and "a few days ago" name no exact day.
			slack := unit / 2
			if words[i-1] == "few" || words[i-1] == "couple" {
				slack = days / 2
			}
			return days + slack, days - slack, true
		case i >= 2 && (words[i-2] == "last" || words[i-2] == "past"):
			return days, 0, true
		}
	}
	return 0, 0, false
}

// weekday reads the latest day of that name before today. "On Friday" may be a plan,
// so it counts only beside a word in the past tense.
func (s sentence) weekday(now time.Time) (first, last int, found bool) {
	for day, name := range weekdays {
		inPast := s.has("last "+name) || s.has("since "+name) || s.has(name) && s.hasAny([]string{"did", "was", "were", "happened", "changed", "from"})
		if inPast {
			ago := (int(now.Weekday())-day+6)%7 + 1
			return ago, ago, true
		}
	}
	return 0, 0, false
}
