package past

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/query"

	"github.com/brainspike/brainspike/internal/testkit"
)

// now is a Wednesday.
var now = time.Date(2026, 3, 4, 15, 0, 0, 0, time.UTC)

// strongest names the most that an intent says of the past.
func strongest(in Intent) string {
	switch {
	case in.Recap:
		return "recap"
	case in.Asks:
		return "asks"
	case in.Hints:
		return "hints"
	}
	return ""
}

func TestWhatAPromptAsks(t *testing.T) {
	for want, prompts := range map[string][]string{
		"recap": {
			"Where did we leave off?", "continue where we left off", "WHERE WERE WE", "continue from the last session", "resume please",
			"with the last conversation in context, continue", "what did we do last time?", "继续上次的工作", "昨天我们做了什么？", "pick up where Codex left off",
			"what's still open from the last session?", "What did we accomplish yesterday?", "where did we leave off on Dec. 22?", "what happened in 2025",
			"Where did we leave off? Also mend the gecko ledger.",
		},
		"asks": {
			"what did we do about the retries last time?", "Didn’t we fix this?", "why did we pin Node?", "Why are we pinning Node?", "who added the cache?",
			"Where did we leave off with pinning Node to 22.22.1?", "where did we leave off on the gecko ledger?", "what happened with the importer?",
			"Who won the marathon on 20 June 2025?",
		},
		"hints": {"why is the build slow?", "the export hangs again", "I added a cache, now test it", "mend yesterday's importer"},
		"": {
			"continue", "ship it on Friday", "fix the last test", "what should we do today?", "fix this:\n```\n// why did we do this?\n```",
			"add a regression test for the cache", "we need a cache", "resume the upload",
		},
	} {
		for _, prompt := range prompts {
			if in := Read(query.New(prompt), now, true); strongest(in) != want {
				t.Errorf("%q gives %+v, want %q", prompt, in, want)
			}
		}
	}
}

func TestALateQuestionMustStandByItself(t *testing.T) {
	for prompt, want := range map[string]bool{
		"Where are we hosting Airflow?": true, "In which city does Mara live": true, "Is the book that Mara wrote a novel?": true,
		"Summarize the discussion of the gecko ledger.": true, "does it retry?": false, "why is the ledger like that?": false,
		"can we add a cache?": false, "what should the cache hold?": false, "The build is red. What broke?": false, "?!": false,
	} {
		if got := Read(query.New(prompt), now, false).Question; got != want {
			t.Errorf("%q: want %t", prompt, want)
		}
	}
}

func TestACueNeverTakesTheSubject(t *testing.T) {
	for prompt, word := range map[string]string{
		"Make the video player resume where you left off":                     "player",
		"Continue where you left off. Why are we pinning Node to 22.22.1?":    "Node",
		"what did we decide about the gecko ledger on 22 December last time?": "gecko",
	} {
		for _, opening := range []bool{true, false} {
			q := query.New(prompt)
			in := Read(q, now, opening)
			at := slices.IndexFunc(q.Terms, func(t text.Term) bool { return t.Text == word })
			if !slices.Contains(in.Subject, q.Terms[at]) || in.Recap && !opening {
				t.Errorf("%q gives %+v", prompt, in)
			}
		}
	}
	if in := Read(query.New("continue where you left off"), now, false); strongest(in) != "" {
		t.Errorf("late in a conversation, got %+v", in)
	}
}

func span(p Period) string { return p.Since.Format("2006-01-02 ") + p.Until.Format("2006-01-02") }

var stretches = map[string]string{
	"yesterday":                "2026-03-03 2026-03-04",
	"the day before yesterday": "2026-03-02 2026-03-03",
	"today":                    "2026-03-04 2026-03-05",
	"last week":                "2026-02-23 2026-03-02",
	"last month":               "2026-02-01 2026-03-01",
	"on Friday":                "2026-02-27 2026-02-28",
	"3 days ago":               "2026-03-01 2026-03-02",
	"in the last two weeks":    "2026-02-18 2026-03-05",
	"on 4 December":            "2025-12-04 2025-12-05",
	"on December 22nd":         "2025-12-22 2025-12-23",
	"2025-06-20":               "2025-06-20 2025-06-21",
	"in January":               "2026-01-01 2026-02-01",
	"last year":                "2025-01-01 2026-01-01",
	"on 12/28/2025":            "2025-12-28 2025-12-29",
	"on 28.12.2025":            "2025-12-28 2025-12-29",
	"in 2024":                  "2024-01-01 2025-01-01",
	"2025年3月4日":                "2025-03-04 2025-03-05",
}

func TestTheTimeThatAPromptNames(t *testing.T) {
	check := func(phrase, want string) {
		if in := Read(query.New("What did we do "+phrase+"?"), now, true); span(in.Period) != want || !in.Recap || in.Subject != nil {
			t.Errorf("%q gives %+v, want %s", phrase, in, want)
		}
	}
	for phrase, want := range stretches {
		check(phrase, want)
	}
	check("since Monday", "2026-03-02 2026-03-05")
	check("since 22 December", "2025-12-22 2026-03-05")
	check("after December 22", "2025-12-23 2026-03-05")
	check("before 2026-01-05", "0001-01-01 2026-01-05")
}

func TestAFlagTakesTheSameDates(t *testing.T) {
	for phrase, want := range stretches {
		value := strings.TrimPrefix(strings.TrimPrefix(phrase, "on "), "in ")
		if p, err := ReadDate(value, now); err != nil || span(p) != want {
			t.Errorf("%q gives %s, %v, want %s", value, span(p), err, want)
		}
	}
	for _, value := range []string{"", "soon", "2026-02-30", "2026-13-01", "03/04/2026", "yesterday or so", "31 February"} {
		if p, err := ReadDate(value, now); err == nil {
			t.Errorf("%q gives %s", value, span(p))
		}
	}
}

func TestAPeriodIsNeverEmpty(t *testing.T) {
	word := rapid.SampledFrom([]string{
		"what did we do", "the", "2", "31", "999", "few days", "weeks", "month", "sunday", "```", "\xff", "ago", "since", "before", "after", "until",
		"last", "this", "today", "yesterday", "weekend", "feb.", "December", "2025", "2026-03-04", "in", "on",
	})
	testkit.Property(t, func(t *rapid.T) {
		present := now.Add(time.Duration(rapid.IntRange(0, 9000).Draw(t, "hours")) * time.Hour)
		prompt := strings.Join(rapid.SliceOfN(word, 0, 6).Draw(t, "words"), " ")
		if p := Read(query.New(prompt), present, true).Period; !p.IsZero() && (!p.Since.Before(p.Until) || p.Favour(present) < 0) {
			t.Fatalf("%q gives %+v", prompt, p)
		}
	})
}
