package pick

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/testkit"
)

var params = &score.Params{
	Conversation: score.ConversationParams{Opening: 1},
	Cut:          score.CutParams{KnownFile: 1, Grep: 2, Personal: 2, Gap: 3, OpeningSlack: 1},
}

// layer makes an answer with the model's scores. An entry is "FILE#SECTION SCORE".
func layer(name string, entries ...string) crumb.Answer {
	a := crumb.Answer{Probe: name, State: crumb.Answered, Margin: new(0.0)}
	for _, entry := range entries {
		place, given, scored := strings.Cut(entry, " ")
		file, section, _ := strings.Cut(place, "#")
		c := crumb.Crumb{Probe: name, Title: place, Location: "/p/" + file, Section: section}
		if scored {
			value, _ := strconv.ParseFloat(given, 64)
			c.Score = &value
		}
		a.Crumbs = append(a.Crumbs, c)
	}
	return a
}

func ownScale(a crumb.Answer) crumb.Answer {
	a.Margin = nil
	return a
}

func personal(a crumb.Answer) crumb.Answer {
	a.Personal = true
	return a
}

// step is one turn, and the titles that it must show.
type step struct {
	kind    Kind
	text    string
	answers []crumb.Answer
	want    string
}

func prompt(want string, answers ...crumb.Answer) step { return step{answers: answers, want: want} }

func TestConversations(t *testing.T) {
	opened := prompt("")
	for name, steps := range map[string][]step{
		"at most three, the best first":        {opened, prompt("b d a", layer("x", "a .8", "c .7"), layer("y", "b .95", "d .9"))},
		"the opening prompt is more eager":     {prompt("a b", layer("x", "a .4", "b .2", "c .1")), prompt("", layer("x", "d .4"))},
		"a probe's own scale is cut at a half": {prompt("a", ownScale(layer("x", "a .5", "b .49")), ownScale(layer("y", "c .49"))), prompt("d", ownScale(layer("x", "d .5")))},
		"a runner-up far behind is left out":   {opened, prompt("a", layer("x", "a .99", "b .6"))},
		"the tail never takes the best one's place": {
			opened, prompt("a", layer("x", "a .9")), prompt("", layer("x", "a .9", "b .8"), layer("y", "c .8")),
		},
		"a better match in another layer is still shown": {
			opened, prompt("a", layer("x", "a .9")), prompt("c", layer("x", "a .8", "b .7"), layer("y", "c .9")),
		},
		"another section is shown if it is strong": {
			opened, prompt("a#1", layer("x", "a#1 .9")), prompt("", layer("x", "a#2 .6")), prompt("a#2", layer("x", "a#2 .9")),
		},
		"a runner-up is not used up": {opened, prompt("a b", layer("x", "a .9", "b .85")), prompt("b", layer("x", "b .9", "a .8")), prompt("", layer("x", "b .9"))},
		"a weak crumb comes again when it is clearly better": {
			opened, prompt("a", layer("x", "a .55")), prompt("", layer("x", "a .6")), prompt("a", layer("x", "a .95")),
		},
		"a briefing uses nothing up":  {{kind: Briefing, answers: []crumb.Answer{layer("x", "a .9")}, want: "a"}, prompt("a", layer("x", "a .9"))},
		"a named file is never shown": {{text: "see @a.md", answers: []crumb.Answer{layer("x", "a.md .9", "b.md .9")}, want: "b.md"}},
		"a file gets one crumb":       {{kind: Aside, answers: []crumb.Answer{layer("x", "a .9", "b .9"), layer("y", "c .8")}, want: "a"}},
		"a grep needs more": {
			{kind: Grep, answers: []crumb.Answer{layer("x", "a .85"), layer("y", "b .95"), ownScale(layer("z", "c .8", "d .7"))}, want: "b c"},
		},
		"a personal note needs more, but not in a search": {
			opened, prompt("b", personal(layer("x", "b .95", "a .8"))), {kind: Search, answers: []crumb.Answer{personal(layer("x", "a .6"))}, want: "a"},
		},
		"crumbs with no score do not page on": {prompt("a b c", ownScale(layer("x", "a", "b", "c", "d"))), prompt("", ownScale(layer("x", "a", "b", "c", "d")))},
		"one file in two layers is one crumb": {opened, prompt("a#1", layer("x", "a#1 .9"), layer("y", "a#2 .8"))},
	} {
		var m Memory
		for i, s := range steps {
			turn := Turn{Kind: s.kind, Text: s.text, Root: "/p", InProject: true, Params: params}
			chosen := Choose(Gather(s.answers, nil, nil), turn, m)
			var titles []string
			for _, c := range chosen.Kept() {
				titles = append(titles, c.Title)
			}
			if got := strings.Join(titles, " "); got != s.want {
				t.Errorf("%s: turn %d shows %q, want %q", name, i, got, s.want)
			}
			m = m.After(turn, chosen, chosen.Kept())
		}
	}
}

func TestItemsOfOneFileAreManyAndCopiesOfARecordAreOne(t *testing.T) {
	item := func(key, title, location string, line int) crumb.Crumb {
		return crumb.Crumb{Probe: "x", Key: key, Title: title, Location: location, Line: line, Score: new(0.9)}
	}
	answers := []crumb.Answer{{Probe: "x", State: crumb.Answered, Crumbs: []crumb.Crumb{
		item("1", "Cap retries", "/p/TODO.md", 1), item("2", "Sign webhooks", "/p/TODO.md", 2), item("3", "Investigated", "#3", 0), item("4", "investigated", "#4", 0),
	}}}
	var keys []string
	for _, c := range Choose(Gather(answers, nil, nil), Turn{Kind: Search, Params: params}, Memory{}).Kept() {
		keys = append(keys, c.Key)
	}
	if !slices.Equal(keys, []string{"1", "2", "3"}) {
		t.Errorf("kept %v", keys)
	}
}

func TestWhatNamesAFile(t *testing.T) {
	for text, want := range map[string]bool{
		"@docs/my ops/README.md": true, `docs/my\ ops/readme.md.`: true, "看README.md吧": true, "`./README.md`": true, "../my ops/README.md:12": true,
		"https://example.com/blob/main/docs/my%20ops/README.md#top": true, "/p/docs/my ops/README.md": true,
		"docs/other/README.md": false, "OLD-README.md": false, "README.mdx": false, "README.md.bak": false, "the readme": false,
	} {
		if got := namesFile(normalPath(text), normalPath("/p/docs/my ops/README.md"), "/p"); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestChooseIsPureAndARepeatedPromptIsSilent(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		var answers []crumb.Answer
		for _, name := range []string{"x", "y"} {
			entry := rapid.Custom(func(t *rapid.T) string {
				return fmt.Sprintf("%s%d %v", name, rapid.IntRange(0, 9).Draw(t, "file"), rapid.Float64Range(-1, 2).Draw(t, "score"))
			})
			answers = append(answers, layer(name, rapid.SliceOfN(entry, 0, 6).Draw(t, "entries")...))
		}
		turn := Turn{Root: "/p", Params: params}
		gathered := Gather(answers, nil, nil)
		first := Choose(gathered, turn, Memory{})
		if !reflect.DeepEqual(gathered, Gather(answers, nil, nil)) || len(first.Kept()) > MaxCrumbs {
			t.Fatalf("Choose changed its input, or kept too many: %v", first.Kept())
		}
		if again := Choose(gathered, turn, Memory{}.After(turn, first, first.Kept())).Kept(); again != nil {
			t.Fatalf("the same prompt got %v", again)
		}
	})
}

func TestAnItemIsNotHeldBackByAnotherInItsFile(t *testing.T) {
	tickets := func(keys ...string) []crumb.Answer {
		a := crumb.Answer{Probe: "x", State: crumb.Answered, Margin: new(0.0)}
		for _, key := range keys {
			a.Crumbs = append(a.Crumbs, crumb.Crumb{Probe: "x", Key: key, Title: key, Location: "/p/tickets.jsonl", Score: new(0.6)})
		}
		return []crumb.Answer{a}
	}
	turn := Turn{Root: "/p", Params: params}
	m := Memory{Started: true}
	for _, key := range []string{"T-1", "T-2"} {
		chosen := Choose(Gather(tickets(key), nil, nil), turn, m)
		if len(chosen.Kept()) != 1 {
			t.Errorf("%s: %s", key, chosen.WhySilent())
		}
		m = m.After(turn, chosen, chosen.Kept())
	}
	if got := Gather(tickets("T-1", "T-2", "T-1"), nil, nil).Distinct(); len(got) != 2 {
		t.Errorf("seen lists %v, want both tickets once", got)
	}
}

func TestOneFileIsOneCrumbWhoeverPushedIt(t *testing.T) {
	pushed := layer("team", "a .8")
	pushed.Crumbs[0].Author = "alice"
	chosen := Choose(Gather([]crumb.Answer{layer("docs", "a .9"), pushed}, nil, nil), Turn{Params: params}, Memory{})
	if got := chosen.Kept(); len(got) != 1 || got[0].Probe != "docs" {
		t.Errorf("got %v", got)
	}
}

func TestAMutedGroupMutesItsCrumbs(t *testing.T) {
	a := layer("x", "a .9", "b .8", "c .7")
	a.Crumbs[0].Group, a.Crumbs[1].Group = "one", "two"
	got := Gather([]crumb.Answer{a}, nil, func(probe, key, _ string) bool { return probe+":"+key == "x:one" || key == "" }).Kept()
	if len(got) != 2 || got[0].Title != "b" {
		t.Errorf("got %v", got)
	}
}

func TestTheMapHasNoPersonalNoteAndNothingFromOutside(t *testing.T) {
	offer := func(location string) crumb.Answer { return crumb.Answer{Pages: []crumb.Page{{Location: location}}} }
	got := Pages([]crumb.Answer{personal(offer("/p/diary.md")), offer("/p/a.md"), offer("/q/b.md")}, "/p", nil)
	if len(got) != 1 || got[0].Location != "/p/a.md" {
		t.Errorf("got %v", got)
	}
}
