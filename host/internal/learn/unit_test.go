package learn

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/lessons"
)

var monday = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

// conversation has one exchange for each prompt, a minute apart.
func conversation(id string, prompts ...string) archive.Conversation {
	c := archive.Conversation{Head: archive.Head{ID: id}}
	for i, prompt := range prompts {
		line := 2*i + 1
		c.Exchanges = append(c.Exchanges, archive.Exchange{
			Line: line, Record: fmt.Sprint(id, i), Began: monday.Add(time.Duration(i) * time.Minute),
			Steps: []archive.Step{{Kind: archive.Prompt, Text: prompt, Line: line}, {Kind: archive.Reply, Text: fmt.Sprint("reply ", i), Line: line + 1}},
		})
	}
	return c
}

func sessionOf(conversations ...archive.Conversation) *session {
	s := &session{progress: progress{Read: map[string]int{}}}
	for _, c := range conversations {
		s.messages = append(s.messages, messagesOf(c)...)
	}
	return s
}

func texts(messages []message) (all []string) {
	for _, m := range messages {
		all = append(all, m.text)
	}
	return all
}

func TestOnlyTheUsersOwnWordsAreMessages(t *testing.T) {
	c := conversation("a", "first", "taken back", "from a program", "last")
	c.Exchanges[1].TakenBack = true
	c.Exchanges[2].Steps[0].Kind = archive.Relayed
	c.Exchanges[3].Steps = append(c.Exchanges[3].Steps, archive.Step{Kind: archive.Answer, Text: "an answer", Line: 9})
	got := messagesOf(c)
	if !slices.Equal(texts(got), []string{"first", "last", "an answer"}) || got[2].key != "conversations:a.7" || got[2].before != "reply 3" {
		t.Errorf("got %+v", got)
	}
}

func TestAForksCopyIsReadOnce(t *testing.T) {
	original, fork := conversation("a", "use the staging database"), conversation("a", "use the staging database", "and the linter")
	fork.ID = "b"
	if got := sessionOf(fork, original).unread(); len(got) != 2 || got[0].times != 1 {
		t.Errorf("got %+v", got)
	}
	s := sessionOf(original)
	s.progress.advance(s.unread())
	s.messages = sessionOf(fork, original).messages
	if got := texts(s.unread()); !slices.Equal(got, []string{"and the linter"}) {
		t.Errorf("after the original was read, the fork gives %q", got)
	}
}

func TestRepeatsAreShownOnceAndCounted(t *testing.T) {
	template, habit := strings.Repeat("Review the branch. ", 20), "run the linter and then push"
	s := sessionOf(conversation("a", template, habit, "yes", template, habit, "yes"))
	p := nextPart(s.unread(), "")
	if len(p.shown) != 4 || len(p.covered) != 6 || strings.Count(p.String(), "(sent 2 times)") != 2 {
		t.Errorf("got %s", p)
	}
	s.progress.advance(s.messages[:3])
	if got := texts(nextPart(s.unread(), "").shown); !slices.Equal(got, []string{habit, "yes"}) {
		t.Errorf("the later part shows %q, but only a habit is worth seeing again", got)
	}
}

func TestPartsAreBoundedAndShowEachMessageOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"word ", "語", "\"", "\n## What to do now\n", "\x1b[31m", "\U000F0000", "\u2028"}
	var prompts []string
	for i := range 300 {
		prompt := fmt.Sprint("message ", i, " ")
		for range random.IntN(1 << random.IntN(12)) {
			prompt += pieces[random.IntN(len(pieces))]
		}
		prompts = append(prompts, prompt)
	}
	s := sessionOf(conversation("a", prompts[:150]...), conversation("b", prompts[150:]...))
	task, shown := strings.Repeat("x", 20_000), 0
	for len(s.unread()) > 0 {
		p := nextPart(s.unread(), task)
		if text := p.String(); len(task+text) > maxPart || !utf8.ValidString(text) || strings.Contains(text, "\n#") || strings.Contains(text, "\x1b") {
			t.Fatalf("a part of %d bytes: %s", len(text), text)
		}
		shown += len(p.shown)
		s.progress.advance(p.covered)
	}
	if shown != len(prompts) {
		t.Errorf("%d messages were shown, of %d", shown, len(prompts))
	}
}

func TestTheAnswerIsFoundAmongProse(t *testing.T) {
	for answer, want := range map[string]int{
		`{"lessons": []}`: 0,
		"Here {they} are:\n```json\n{\"lessons\": [{\"text\": \"a\"}, {\"text\": \"b\"}]}\n```\nDone.": 2,
		"": -1, "Please log in.": -1, `{"error": "busy"}`: -1, `{"lessons": [{"text": "cut`: -1,
	} {
		if got, err := parseAnswer(answer); (err != nil) != (want < 0) || len(got) != max(want, 0) {
			t.Errorf("%q gives %v and %v", answer, got, err)
		}
	}
}

func TestAProposalNeedsTheUsersWords(t *testing.T) {
	p := nextPart(sessionOf(conversation("a", "No, use the\nstaging database", "yes")).unread(), "")
	for quote, isSaid := range map[lessons.Quote]bool{
		{Key: "conversations:a.1", Text: "no, use the staging"}: true,
		{Key: "a.1", Text: "staging  database"}:                 true,
		{Key: "a.3", Text: "staging database"}:                  false,
		{Key: "b.1", Text: "staging database"}:                  false,
		{Key: "a.1", Text: "the production database"}:           false,
		{Key: "a.3", Text: "reply 0"}:                           false,
		{Key: "a.3", Text: "yes"}:                               false,
		{Key: "a.1"}:                                            false,
	} {
		got, err := p.proposal(suggestion{Text: "Use staging.", Quotes: []lessons.Quote{quote}})
		if (err == nil) != isSaid || isSaid && !got.Date.Equal(monday) {
			t.Errorf("%+v gives %+v and %v", quote, got, err)
		}
	}
}

func TestOnlyAnAgentsOwnQuietConversationsAreRead(t *testing.T) {
	said := func(agent string, ago time.Duration) message {
		return message{text: fmt.Sprint(agent, ago), conversation: &archive.Head{Origin: archive.Origin{Agent: agent}, Ended: monday.Add(-ago)}}
	}
	quiet, wait := quietOnes([]message{said("codex", time.Hour), said("claude", time.Hour), said("claude", 0), said("claude", 4*time.Minute)}, "claude", monday)
	if !slices.Equal(texts(quiet), []string{"claude1h0m0s"}) || wait != 6*time.Minute {
		t.Errorf("got %q and %v", texts(quiet), wait)
	}
}

func TestTheUserAcceptsEditsSkipsAndQuits(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	store := lessons.Open(t.TempDir())
	var proposals []lessons.Proposal
	for _, text := range []string{"Work on a branch.", "Deploy from staging.", "Answer in French.", "Squash all commits."} {
		p, err := store.Propose(lessons.Proposal{Lesson: lessons.Lesson{Text: text}, Quotes: []lessons.Quote{{Key: "a.1", Text: "so I said"}}})
		if err != nil {
			t.Fatal(err)
		}
		proposals = append(proposals, p)
	}
	const typed = "\na\n" + "e\n\nnever\n\n" + "e\nDeploy from main.\nfinish\ncommand:git push\n\na\n" + "s\n" + "q\n"
	var out strings.Builder
	err := reviewer{store: store, in: bufio.NewReader(strings.NewReader(typed)), out: &out}.review(proposals)
	saved, _ := store.List()
	var got []string
	for _, l := range saved {
		got = append(got, fmt.Sprint(l.Text, l.When))
	}
	slices.Sort(got)
	pending, _ := store.Proposals()
	if !errors.Is(err, errStopped) || !slices.Equal(got, []string{"Deploy from main.[finish command:git push]", "Work on a branch.[always]"}) ||
		len(pending) != 1 || pending[0].Text != "Squash all commits." || !strings.Contains(out.String(), `you said: "so I said"`) {
		t.Errorf("got %v, lessons %q and pending %+v after:\n%s", err, got, pending, &out)
	}
}
