package speak

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/history/past"
	"github.com/brainspike/brainspike/internal/query"

	"github.com/brainspike/brainspike/internal/testkit"
)

// golden is a made-up prompt, how its best match stands, and whether that is shown.
type golden struct {
	prompt string
	match  Evidence
	speaks bool
}

const (
	report = "After the nightly sync, the merged contact list holds duplicate records whose email differs in casing, and the CRM export rejects them"
	task   = "make the quokka import retry on a timeout"
)

var goldenSets = map[string]struct {
	weights Weights
	cases   []golden
}{
	"conversations": {Conversations, []golden{
		{report, Evidence{Opening: true, Found: 5, Margin: 0.7, Rival: 0.3}, true},
		{report, Evidence{Found: 5, Margin: 0.7, Rival: 0.3}, false},
		{report, Evidence{Opening: true, Found: 5, Margin: 0.7, Rival: 0.9}, false},
		{report, Evidence{Opening: true, Found: -2, Margin: 0.1}, false},
		{task, Evidence{Opening: true, Found: 3, Margin: 0.2, Rival: 0.4}, false},
		{task, Evidence{Found: 9, Margin: 2.4}, true},
		{task, Evidence{Found: 5, Margin: 1.2}, false},
		{"the quokka import times out again", Evidence{Found: 5, Margin: 1.5}, true},
		{"why did we make the quokka import retry?", Evidence{Found: 0.3, Rival: 0.9}, true},
		{"why did we make the quokka import retry?", Evidence{Found: -1, Rival: 0.9}, false},
		{"Which school does Mara teach at?", Evidence{Opening: true, Found: 2, Rival: 0.9}, true},
		{"Which school does Mara teach at?", Evidence{Found: 2, Rival: 0.9}, true},
		{"does this one teach at a school?", Evidence{Found: 2, Rival: 0.9}, false},
		{"Which river runs through Lyon?", Evidence{Opening: true, Found: 0.5, Margin: -0.3, Rival: 0.9}, false},
		{"update the changelog and bump the version", Evidence{Opening: true, Found: 6, Margin: 1.5}, false},
	}},
	"commits": {Commits, []golden{
		{task, Evidence{Found: -0.5, Title: 0.8}, true},
		{task, Evidence{Found: -0.5, Title: 0.8, Rival: 0.9}, false},
		{task, Evidence{Found: 0.5, Title: 0.5, Second: 0.5}, true},
		{task, Evidence{Found: 0.5, Title: 0.5, Second: 0.9}, false},
		{task, Evidence{Found: 1.5}, false},
		{task, Evidence{Opening: true, Found: 1.6}, true},
		{"the quokka import times out again", Evidence{Found: 1}, true},
		{report + ". Also " + task, Evidence{Opening: true, Found: 1.2, Title: 1}, false},
		{"when did we last touch the quokka?", Evidence{Found: -1, Rival: 0.9}, true},
		{"does the quokka import retry?", Evidence{Opening: true, Found: 1.5, Rival: 0.9}, true},
		{"does the quokka import retry?", Evidence{Opening: true, Found: 0.5, Rival: 0.9}, false},
		{"regenerate the lockfile", Evidence{Opening: true, Found: 6, Title: 1}, false},
	}},
}

func misjudged(w Weights, cases []golden) (wrong []golden) {
	for _, c := range cases {
		c.match.Intent = past.Read(query.New(c.prompt), c.match.Now, c.match.Opening)
		if w.Decide(c.match).Sum() >= 0 != c.speaks {
			wrong = append(wrong, c)
		}
	}
	return wrong
}

func TestTheGoldenSet(t *testing.T) {
	for layer, set := range goldenSets {
		for _, c := range misjudged(set.weights, set.cases) {
			t.Errorf("%s, %q: want %t, got %s", layer, c.prompt, c.speaks, set.weights.Decide(c.match))
		}
	}
}

func TestTheGoldenSetNeedsEveryWeight(t *testing.T) {
	for layer, set := range goldenSets {
		for i, field := range reflect.VisibleFields(reflect.TypeFor[Weights]()) {
			zeroed := set.weights
			reflect.ValueOf(&zeroed).Elem().Field(i).SetZero()
			if zeroed != set.weights && misjudged(zeroed, set.cases) == nil {
				t.Errorf("%s: no case depends on %s", layer, field.Name)
			}
		}
	}
}

func TestNoCueCountsAgainstAMatch(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		w := rapid.SampledFrom([]Weights{Conversations, Commits}).Draw(t, "weights")
		share, odds := rapid.Float64Range(0, 1), rapid.Float64Range(-9, 9)
		plain := Evidence{
			Opening: rapid.Bool().Draw(t, "opening"), Found: odds.Draw(t, "found"), Margin: odds.Draw(t, "margin"),
			Rival: share.Draw(t, "rival"), Title: share.Draw(t, "title"),
		}
		cued := plain
		cued.Asks, cued.Hints, cued.Question = rapid.Bool().Draw(t, "asks"), rapid.Bool().Draw(t, "hints"), rapid.Bool().Draw(t, "question")
		if w.Decide(cued).Sum() < w.Decide(plain).Sum() {
			t.Fatalf("%s is less than %s", w.Decide(cued), w.Decide(plain))
		}
	})
}
