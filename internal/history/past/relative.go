package past

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

// days are the first and the last day that a phrase names, counted back from today.
type days struct {
	first, last int
	phrase      string
}

// daysAgo reads a time such as "last week". Its phrase is empty if the sentence names none.
func (s sentence) daysAgo(now time.Time) days {
	sinceMonday := (int(now.Weekday()) + 6) % 7
	lastMonth := now.AddDate(0, 0, -now.Day()).Day()
	for _, named := range []struct {
		first, last int
		phrases     []string
	}{
		{2, 2, []string{"day before yesterday", "前天", "一昨日", "おととい", "anteayer", "avant-hier", "vorgestern"}},
		{1, 1, []string{"yesterday", "yesterdays", "昨天", "昨日", "어제", "ayer", "gestern", "ontem", "вчера"}},
		{1, 0, []string{"last night", "last nights", "昨晚", "昨夜"}},
		{7, 0, []string{"the last week", "past week"}},
		{30, 0, []string{"the last month", "past month"}},
		{sinceMonday + 7, sinceMonday + 1, []string{"last week", "last weeks", "上周", "上週", "先週", "지난주", "semana pasada", "semaine dernière", "letzte woche"}},
		{sinceMonday + 2, sinceMonday + 1, []string{"last weekend", "over the weekend"}},
		{now.Day() + lastMonth - 1, now.Day(), []string{"last month", "上个月", "上個月", "先月"}},
		{now.YearDay() + now.AddDate(0, 0, -now.YearDay()).YearDay() - 1, now.YearDay(), []string{"last year"}},
		{sinceMonday, 0, []string{"this week", "这周", "這週", "本周", "今週"}},
		{now.Day() - 1, 0, []string{"this month"}},
		{0, 0, []string{"today", "todays", "this morning", "this afternoon", "今天", "今日", "今朝", "오늘"}},
	} {
		if i := slices.IndexFunc(named.phrases, s.has); i >= 0 {
			return days{named.first, named.last, named.phrases[i]}
		}
	}
	if counted := s.countedDays(); counted.phrase != "" {
		return counted
	}
	return s.weekday(now)
}

// countedDays reads "3 days ago" and "the last two weeks".
func (s sentence) countedDays() days {
	words := strings.Fields(strings.ReplaceAll(s.spaced, " couple of ", " couple "))
	for i := 1; i < len(words); i++ {
		unit := daysIn(words[i])
		count := unit * number(words[i-1])
		switch {
		case count == 0:
		case i+1 < len(words) && words[i+1] == "ago":
			// "Two weeks ago" and "a few days ago" name no exact day.
			slack := unit / 2
			phrase := strings.Join(words[i-1:i+2], " ")
			if words[i-1] == "few" || words[i-1] == "couple" {
				slack = count / 2
				phrase = "a " + phrase
			}
			return days{count + slack, count - slack, phrase}
		case i >= 2 && (words[i-2] == "last" || words[i-2] == "past"):
			return days{count, 0, strings.Join(words[i-2:i+1], " ")}
		}
	}
	return days{}
}

// daysIn gives the length of a unit of time. It is 0 for any other word.
func daysIn(word string) int {
	switch strings.TrimSuffix(word, "s") {
	case "day":
		return 1
	case "week":
		return 7
	case "month":
		return 30
	}
	return 0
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
	return max(0, slices.Index([]string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}, word))
}

// weekday reads the latest day of that name before today. "On Friday" may be a plan,
// so it counts only beside a word in the past tense.
func (s sentence) weekday(now time.Time) days {
	for weekday := time.Sunday; weekday <= time.Saturday; weekday++ {
		name := strings.ToLower(weekday.String())
		if s.has("last "+name) || s.has("since "+name) || s.has(name) && s.hasAny([]string{"did", "was", "were", "happened", "changed", "from"}) {
			ago := int(now.Weekday()-weekday+6)%7 + 1
			return days{ago, ago, name}
		}
	}
	return days{}
}
