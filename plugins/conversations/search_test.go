package conversations_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
	lt "github.com/brainspike/brainspike/plugins/internal/layertest"
)

// talk writes a conversation of one day, in which the user and the agent take turns.
func talk(u *testkit.User, session, date string, messages ...string) {
	var lines strings.Builder
	for i, message := range messages {
		said := line(u.Dir, []string{"user", "assistant"}[i%2], message)
		lines.WriteString(strings.Replace(said, "2026-03-04T", date+"T", 1))
	}
	u.Write(transcript(u.Dir, session), lines.String())
}

// sessions gives the conversations that a search lists, the best first.
func sessions(u *testkit.User, search string) (found []string) {
	u.T.Helper()
	for _, h := range u.Search("--", search) {
		found = append(found, strings.TrimSuffix(filepath.Base(h.Location), ".jsonl"))
	}
	return found
}

func findsFirst(u *testkit.User, search, session string) {
	u.T.Helper()
	if got := sessions(u, search); len(got) == 0 || got[0] != session {
		u.T.Errorf("%q finds %q, want %q first", search, got, session)
	}
}

func TestASubjectMayBeSpreadOverAConversation(t *testing.T) {
	u := enabled(t)
	talk(u, "spread", "2026-03-04", "The quokka import is slow", "It reads each row twice.", "And the numbat export?", "It locks the wombat table.")
	talk(u, "single", "2026-03-05", "Rename quokka to something shorter", "I chose qk.")
	findsFirst(u, "quokka numbat wombat", "spread")
	findsFirst(u, "what did you choose", "single")
}

func TestADateInASearchChoosesTheConversation(t *testing.T) {
	u := enabled(t)
	for session, date := range map[string]string{"march": "2025-03-04", "june": "2025-06-20", "older": "2024-10-02"} {
		talk(u, session, date, "The quokka import is slow, part "+session[1:3], "It reads each row twice.")
	}
	for date, session := range map[string]string{
		"on 4 March, 2025": "march", "on March 4th": "march", "2025-06-20": "june", "in June 2025": "june", "in October": "older",
		"in 2024": "older", "2025年3月4日": "march",
	} {
		findsFirst(u, "quokka import "+date, session)
	}
	lt.Finds(u, "What did we discuss on 20 June 2025?", "june.jsonl")
	lt.Finds(u, "what happened in 2025", "june.jsonl", "march.jsonl")
	lt.Finds(u, "What did we discuss on 21 June 2025?")
	lt.Finds(u, "Who won the marathon on 20 June 2025?")
}

func TestANameOfManyConversationsShowsThatASearchIsAboutThem(t *testing.T) {
	u := enabled(t)
	for i, subject := range strings.Fields("invoices refunds coupons shipping taxes login sitemap avatars") {
		talk(u, subject, "2026-03-04", fmt.Sprintf("Part %d: can Quokka do %s?", i, subject), "Yes, Quokka has "+subject+" now.")
	}
	findsFirst(u, "Which customary formalities does Quokka observe regarding overseas refunds?", "refunds")
	lt.Finds(u, "Which customary formalities does Portugal observe regarding overseas refunds?")
}

func TestASlashWordIsSearchedAsTyped(t *testing.T) {
	u := enabled(t)
	talk(u, "route", "2026-03-04", "Why is /compact slow?", "It holds a lock.")
	talk(u, "word", "2026-03-04", "Make the table compact", "It is compact now.")
	lt.Finds(u, "/compact", "route.jsonl")
}

func TestSmallTalkFindsOnlyWhatItNames(t *testing.T) {
	u := enabled(t)
	talk(u, "polite", "2026-03-04", "Good morning! Go ahead with the quokka import", "Sounds good. I had to revert the cache.")
	talk(u, "chore", "2026-03-04", "Commit and push the numbat export", "Done.")
	talk(u, "idle", "2026-03-04", "keep going", "With what?")
	for _, search := range []string{"good morning", "go ahead", "sounds good", "revert it"} {
		lt.Finds(u, search)
	}
	lt.Finds(u, "revert", "polite.jsonl")
	lt.Finds(u, "commit and push", "chore.jsonl")
	lt.Finds(u, "keep going", "idle.jsonl")
}

// Each meeting note is a conversation, without its title. The ranking was tuned on the
// meetings with even numbers, and on every other unrelated prompt. This test uses the rest.
func TestRankingOfMeetings(t *testing.T) {
	testkit.Slow(t)
	set := testkit.Shared(t, "data", "eval", "meeting-notes")
	u := enabled(t)
	sessionOfNote := strings.NewReplacer("/", "-", ".md", "").Replace
	notes, _ := filepath.Glob(filepath.Join(set, "docs", "*", "*.md"))
	for _, note := range notes {
		talk(u, sessionOfNote(strings.TrimPrefix(note, set+"/docs/")), "2026-03-04", strings.Split(u.Read(note), "\n\n")[1:]...)
	}
	// A prompt waits for the whole index here, where a search may give up.
	u.Write(lt.Config, "[probes.conversations]\nenabled = true\ntimeout = \"1m\"\n")
	u.Prompt("What did we say of the microphones?")
	data, err := os.ReadFile(filepath.Join(set, "queries.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var related, first, inFive, unrelated, answered, hookFirst, hookAnswered float64
	unrelatedSeen := 0
	for row := range strings.Lines(string(data)) {
		var q struct {
			Prompt   string
			Relevant []string
		}
		if err := json.Unmarshal([]byte(row), &q); err != nil {
			t.Fatal(err)
		}
		if len(q.Relevant) == 0 {
			unrelatedSeen++
			if unrelatedSeen%2 == 0 {
				unrelated++
				answered += float64(min(1, len(sessions(u, q.Prompt))))
				hookAnswered += float64(min(1, len(firstCrumb(u.Prompt(q.Prompt)))))
			}
			continue
		}
		if meeting, _ := strconv.Atoi(filepath.Base(q.Relevant[0])[:2]); meeting%2 == 0 {
			continue
		}
		related++
		hits := u.Search("--", q.Prompt)
		place := slices.IndexFunc(hits, func(h testkit.Hit) bool {
			return slices.ContainsFunc(q.Relevant, func(note string) bool { return sessionOfNote(note)+".jsonl" == filepath.Base(h.Location) })
		})
		if place == 0 {
			first++
		}
		if place >= 0 {
			if id, _, _ := strings.Cut(hits[place].Key, "."); strings.Contains(firstCrumb(u.Prompt(q.Prompt)), "(conversations:"+id+".") {
				hookFirst++
			}
		}
		if place >= 0 && place < 5 {
			inFive++
		}
	}
	t.Logf("first %.3f, in five %.3f of %.0f; answered %.3f of %.0f unrelated", first/related, inFive/related, related, answered/unrelated, unrelated)
	t.Logf("as opening prompts: first %.3f; answered %.3f", hookFirst/related, hookAnswered/unrelated)
	if first/related < 0.5 || inFive/related < 0.75 || answered/unrelated > 0.1 || hookFirst < 0.8*first || hookAnswered/unrelated > 0.05 {
		t.Error("the ranking fell below its floor")
	}
}

func TestHealthCountsConversations(t *testing.T) {
	u := enabled(t)
	talk(u, "one", "2026-03-04", "Describe the quokka habitat", "Islands.", "And bilby ears?", "Long.")
	talk(u, "two", "2026-03-04", "Count the numbat ledger")
	lt.Finds(u, "quokka", "one.jsonl")
	lt.Shows(u, u.Exec("", "brainspike", "doctor").Stdout, "2 conversations")
}

func TestASpellingIsSuggestedFromConversations(t *testing.T) {
	u := enabled(t)
	talk(u, "mail", "2026-03-04", "Catch the test mail in Mailpit", "Mailpit now listens on port 1025.")
	if r := u.Exec("", "brainspike", "search", "mailpti"); !strings.Contains(r.Stderr, `did you mean "mailpit"?`) {
		t.Errorf("got %+v", r)
	}
}

func TestAWeakMatchHasItsSummaryForAnEagerUser(t *testing.T) {
	u := enabled(t)
	talk(u, "pool", "2026-03-04", "Look at the quokka import", "The quokka pool was full, so the import now waits for a connection.")
	// More is asked of a match after a conversation's first prompt.
	askSecond := func(session string) string {
		return ask(u, session, "Rename the billing module") + ask(u, session, "Make the quokka pool larger and log each wait")
	}
	lt.Shows(u, askSecond("a"), "!conversations:")
	u.Write(lt.Config, "eagerness = 'eager'\n[probes.conversations]\nenabled = true\n")
	lt.Shows(u, askSecond("b"), "Agent: The quokka pool was full")
}
