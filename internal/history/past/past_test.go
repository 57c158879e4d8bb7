package past

import (
	"testing"
	"time"

	"pgregory.net/rapid"
)

// now is a Wednesday.
var now = time.Date(2026, 3, 4, 15, 0, 0, 0, time.UTC)

func TestWhatAPromptAsks(t *testing.T) {
	recap := Question{Explicit: true, Recap: true}
	for prompt, want := range map[string]Question{
		"Where did we leave off?":                         recap,
		"continue where we left off":                      {Explicit: true, Recap: true, Resumes: true},
		"WHERE WERE WE":                                   recap,
		"continue from the last session":                  recap,
		"with the last conversation in context, continue": recap,
		"what did we do last time?":                       recap,
		"继续上次的工作":                                         recap,
		"what did we do about the retries last time?":     {Explicit: true},
		"Didn’t we fix this?":                             {Explicit: true},
		"why did we pin Node?":                            {Explicit: true, Why: true},
		"why is the build slow?":                          {Why: true},
		"the export hangs again":                          {Again: true},
		"try again":                                       {},
		"continue":                                        {},
		"ship it on Friday":                               {},
		"fix the last test":                               {},
		"what should we do today?":                        {},
		"fix this:\n```\n// why did we do this?\n```":     {},
	} {
		if got := Parse(prompt, now); got != want {
			t.Errorf("%q gives %+v, want %+v", prompt, got, want)
		}
	}
}

func TestTheTimeThatAPromptNames(t *testing.T) {
	for phrase, want := range map[string]string{
		"yesterday":                "03-03 03-04",
		"the day before yesterday": "03-02 03-03",
		"today":                    "03-04 03-05",
		"last week":                "02-23 03-02",
		"last month":               "02-01 03-01",
		"on Friday":                "02-27 02-28",
		"since Monday":             "03-02 03-05",
		"3 days ago":               "03-01 03-02",
		"in the last two weeks":    "02-18 03-05",
	} {
		q := Parse("What did we do "+phrase+"?", now)
		if got := q.Since.Format("01-02 ") + q.Until.Format("01-02"); got != want || !q.Recap {
			t.Errorf("%q gives %+v, want %s", phrase, q, want)
		}
	}
}

func TestAPeriodIsNeverEmptyOrInTheFuture(t *testing.T) {
	word := rapid.SampledFrom(append([]string{"what did we do", "the", "2", "999", "few days", "weeks", "month", "sunday", "```", "\xff"}, timeWords...))
	rapid.Check(t, func(t *rapid.T) {
		present := now.Add(time.Duration(rapid.IntRange(0, 9000).Draw(t, "hours")) * time.Hour)
		var prompt string
		for _, w := range rapid.SliceOfN(word, 0, 6).Draw(t, "words") {
			prompt += w + " "
		}
		q := Parse(prompt, present)
		if !q.Since.IsZero() && (!q.Since.Before(q.Until) || q.Since.After(present) || q.Until.After(present.AddDate(0, 0, 1))) {
			t.Fatalf("%q gives %+v", prompt, q)
		}
	})
}
