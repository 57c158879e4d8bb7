package importer

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/clock"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/lessons"
	"github.com/brainspike/brainspike/internal/history/transcripts"
)

// machine is a home folder with one project.
type machine struct {
	*testing.T
	home, store string
	Importer
	archive archive.Archive
}

func newMachine(t *testing.T) *machine {
	home, err := filepath.EvalSymlinks(t.TempDir())
	m := &machine{T: t, home: home}
	m.must(err)
	t.Setenv("HOME", home)
	for _, name := range append([]string{clock.Variable}, transcripts.Variables...) {
		t.Setenv(name, "")
	}
	m.Project = filepath.Join(home, "shop")
	m.store = filepath.Join(home, ".claude", "projects", client.ClaudeSlug(m.Project))
	m.write(filepath.Join(m.Project, "main.go"), "")
	t.Cleanup(m.archive.Close)
	return m
}

func (m *machine) must(err error) {
	m.Helper()
	if err != nil {
		m.Fatal(err)
	}
}

func (m *machine) write(path, text string) {
	m.must(os.MkdirAll(filepath.Dir(path), 0o755))
	m.must(os.WriteFile(path, []byte(text), 0o644))
}

// talk writes a Claude Code transcript that was last changed so many days ago.
func (m *machine) talk(session string, days int, prompts ...string) string {
	at := time.Now().Add(-time.Duration(days) * day)
	var lines []string
	for _, prompt := range prompts {
		line, _ := json.Marshal(map[string]any{"type": "user", "cwd": m.Project, "timestamp": at, "message": map[string]any{"content": prompt}})
		lines = append(lines, string(line)+"\n")
	}
	path := filepath.Join(m.store, session+".jsonl")
	m.write(path, strings.Join(lines, ""))
	m.must(os.Chtimes(path, at, at))
	return path
}

// keeps imports, and checks the sessions that are kept. One with no transcript ends in "*".
func (m *machine) keeps(want ...string) (removed []string) {
	m.Helper()
	removed, err := m.Importer.Run(&m.archive)
	m.must(err)
	heads, err := m.archive.Heads(m.Project)
	m.must(err)
	var got []string
	for _, h := range heads {
		if h.Count > 0 && h.Transcript.Path == "" {
			got = append(got, h.Session+"*")
		} else if h.Count > 0 {
			got = append(got, h.Session)
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		m.Fatalf("got %q, want %q", got, want)
	}
	return removed
}

func TestACleanUpIsKeptAndADeletionIsForgotten(t *testing.T) {
	m := newMachine(t)
	old, young := m.talk("old", 31, "a"), m.talk("young", 29, "b")
	m.keeps("old", "young")
	m.must(os.Remove(old))
	m.must(os.Remove(young))
	if removed := m.keeps("old*"); !slices.Contains(removed, "young") || slices.Contains(removed, "old") {
		t.Errorf("removed %q", removed)
	}
}

func TestThePresentCanBeSet(t *testing.T) {
	m := newMachine(t)
	path := m.talk("s", 0, "a")
	m.keeps("s")
	m.must(os.Remove(path))
	t.Setenv(clock.Variable, time.Now().Add(31*day).Format(time.RFC3339))
	m.keeps("s*")
}

func TestALongerRetentionExplainsNoDeletion(t *testing.T) {
	m := newMachine(t)
	m.write(m.home+"/.claude/settings.json", `{"cleanupPeriodDays": 365}`)
	path := m.talk("s", 60, "a")
	m.keeps("s")
	m.must(os.Remove(path))
	m.keeps()
}

func TestLengtheningTheRetentionAfterACleanUpLosesNothing(t *testing.T) {
	m := newMachine(t)
	cleaned, later := m.talk("cleaned", 31, "a"), m.talk("later", 31, "b")
	m.keeps("cleaned", "later")
	m.must(os.Remove(cleaned))
	m.write(m.home+"/.claude/settings.json", `{"cleanupPeriodDays": 365}`)
	m.keeps("cleaned*", "later")
	m.must(os.Remove(later))
	m.keeps("cleaned*")
}

func TestACleanUpByAnotherProjectsRuleIsKept(t *testing.T) {
	m := newMachine(t)
	overdue, young := m.talk("overdue", 12, "a"), m.talk("young", 9, "b")
	m.keeps("overdue", "young")
	blog := &machine{T: t, home: m.home}
	t.Cleanup(blog.archive.Close)
	blog.Project = m.home + "/blog"
	blog.store = filepath.Join(m.home, ".claude", "projects", client.ClaudeSlug(blog.Project))
	blog.write(blog.Project+"/.claude/settings.json", `{"cleanupPeriodDays": 7}`)
	// When Claude Code last ran there, only one of the two was a week old.
	blog.talk("post", 4, "c")
	blog.keeps("post")
	m.must(os.Remove(overdue))
	m.must(os.Remove(young))
	m.keeps("overdue*")
}

func TestWhatCountsAsAMove(t *testing.T) {
	for to, isKept := range map[string]bool{
		"attic/s.jsonl": true, "attic/s.zip": true, "projects/SLUG.tar.gz": true, "projects/SLUG/s.orphaned-1.jsonl.bak": true,
		"projects/SLUG/s.jsonl.wakatime": false, "debug/s.txt": false, "logs/s.jsonl": false,
	} {
		t.Run(to, func(t *testing.T) {
			m := newMachine(t)
			path := m.talk("s", 1, "a")
			m.keeps("s")
			target := filepath.Join(m.home, ".claude", strings.Replace(to, "SLUG", filepath.Base(m.store), 1))
			m.write(target, "")
			if !isKept {
				m.must(os.Remove(path))
				m.keeps()
				return
			}
			m.must(os.Rename(path, target))
			_ = os.Remove(m.store) // it stays if the target is in it
			m.keeps("s*")
		})
	}
}

func TestAProjectThatIsOffLosesWhatIsDeletedAndGainsNothing(t *testing.T) {
	m := newMachine(t)
	deleted := m.talk("deleted", 1, "a")
	m.talk("s", 1, "the heron plan", "the numbat ledger")
	m.keeps("deleted", "s")
	m.Off = true
	m.must(os.Remove(deleted))
	m.talk("s", 1, "the XXXXX plan", "the numbat ledger", "the wombat burrows")
	m.talk("new", 0, "b")
	holds := func(want map[string]bool) {
		t.Helper()
		for text, isHeld := range want {
			if ids, _ := m.archive.MayHold(m.Project, text); len(ids) > 0 != isHeld {
				t.Errorf("%q is held: %t", text, !isHeld)
			}
		}
	}
	m.keeps("s")
	holds(map[string]bool{"heron plan": false, "wombat burrows": false, "numbat ledger": true})
	m.Off = false
	m.keeps("new", "s")
	holds(map[string]bool{"wombat burrows": true})
}

func TestADeletedTranscriptLeavesNoQuoteInAProposal(t *testing.T) {
	m := newMachine(t)
	path := m.talk("s", 1, "never use npm here")
	m.keeps("s")
	h, err := m.archive.Find(m.Project, "s")
	m.must(err)
	store := lessons.Open(m.Project)
	_, err = store.Propose(lessons.Proposal{
		Lesson: lessons.Lesson{Text: "Use pnpm."}, Quotes: []lessons.Quote{{Key: "conversations:" + h.ID + ".1", Text: "never use npm here"}},
	})
	m.must(err)
	m.must(os.Remove(path))
	m.keeps()
	if left, _ := store.AllProposals(); len(left) > 0 {
		t.Errorf("got %+v", left)
	}
}

func TestAShorterRetentionBoundsTheArchive(t *testing.T) {
	m := newMachine(t)
	old := m.talk("old", 40, "a")
	m.talk("last-week", 8, "b")
	m.talk("new", 6, "c")
	m.keeps("last-week", "new", "old")
	m.must(os.Remove(old))
	// A clone's settings must not be able to remove the only copy.
	m.write(m.Project+"/.claude/settings.json", `{"cleanupPeriodDays": 1}`)
	m.keeps("last-week", "new", "old*")
	m.write(m.home+"/.claude/settings.json", `{"cleanupPeriodDays": 7}`)
	m.must(os.Remove(m.Project + "/.claude/settings.json"))
	m.keeps("new")
}

func TestATranscriptThatWasMovedOrCompressedIsKept(t *testing.T) {
	m := newMachine(t)
	moved, zipped := m.talk("moved", 1, "a"), m.talk("zipped", 1, "b")
	m.keeps("moved", "zipped")
	elsewhere := m.home + "/.claude/projects/attic/moved.jsonl"
	m.write(elsewhere, "")
	m.must(os.Rename(moved, elsewhere))
	m.must(os.Rename(zipped, zipped+".gz"))
	m.keeps("moved*", "zipped*")
	m.must(os.Rename(elsewhere, moved))
	m.keeps("moved", "zipped*")
}

func TestNothingIsForgottenWithAnAgentsWholeFolder(t *testing.T) {
	for _, isMadeAgain := range []bool{false, true} {
		m := newMachine(t)
		m.talk("s", 1, "a")
		m.keeps("s")
		time.Sleep(20 * time.Millisecond) // the clock of file times is coarse
		m.must(os.RemoveAll(m.home + "/.claude"))
		if !isMadeAgain {
			m.keeps("s*")
		}
		m.talk("t", 0, "b")
		m.keeps("s*", "t")
	}
}

func TestASessionThatOutlivesItsTranscriptLosesNothing(t *testing.T) {
	m := newMachine(t)
	m.talk("s", 31, "the first month")
	m.keeps("s")
	// The transcript is cleaned up and begun again between two imports.
	m.talk("s", 0, "the second month")
	m.keeps("s", "s*")
}

func TestAnotherProfileForgetsNothing(t *testing.T) {
	m := newMachine(t)
	m.talk("s", 1, "a")
	m.keeps("s")
	t.Setenv("CLAUDE_CONFIG_DIR", t.TempDir())
	m.keeps("s")
}

func TestBlankedTextIsForgottenAndGrowthIsNot(t *testing.T) {
	m := newMachine(t)
	m.talk("s", 1, "the heron plan")
	m.keeps("s")
	m.talk("s", 1, "the heron plan", "more")
	if removed := m.keeps("s"); removed != nil {
		t.Errorf("removed %q", removed)
	}
	m.talk("s", 1, "the XXXXX plan", "more")
	removed := m.keeps("s")
	if ids, _ := m.archive.MayHold(m.Project, "the heron plan"); len(ids) > 0 || !slices.Contains(removed, "s") {
		t.Errorf("got %v and %q", ids, removed)
	}
}

func TestAWipedTranscriptIsForgottenAndADamagedOneIsNot(t *testing.T) {
	for text, want := range map[string][]string{"": nil, "  \r\n": nil, "REDACTED\n": nil, "{}": nil, "\x00\x00\x00": {"s"}, `{"format":9}`: {"s"}} {
		m := newMachine(t)
		path := m.talk("s", 40, "the heron plan")
		m.keeps("s")
		m.write(path, text)
		m.keeps(want...)
	}
}

func TestKeepBoundsTheAge(t *testing.T) {
	m := newMachine(t)
	gone := m.talk("gone", 200, "a")
	m.talk("old", 190, "b")
	cleaned := m.talk("recent", 100, "c")
	m.talk("today", 0, "d")
	m.keeps("gone", "old", "recent", "today")
	m.must(os.Remove(gone))
	m.must(os.Remove(cleaned))
	m.Keep = Keep{For: 180 * day}
	m.keeps("recent*", "today")
	m.Keep = Keep{}
	m.keeps("old", "recent*", "today")
	m.Keep = Keep{Off: true}
	m.keeps("old", "today")
}

func TestKeepIsReadAsPeopleWriteIt(t *testing.T) {
	for typed, want := range map[string]Keep{
		`"forever"`: {}, `" Off"`: {Off: true}, `false`: {Off: true}, `"180d"`: {For: 180 * day}, `"2 Weeks"`: {For: 14 * day}, `"36h"`: {For: 36 * time.Hour},
	} {
		if got, err := KeepIn([]byte(`{"keep":` + typed + `}`)); got != want || err != nil {
			t.Errorf("%s gives %v, %v", typed, got, err)
		}
	}
	for _, typed := range []string{`"6m"`, `"0d"`, `"-3d"`, `180`, `""`, `"never"`, `"9999999999y"`, `true`} {
		if got, err := KeepIn([]byte(`{"keep":` + typed + `}`)); err == nil {
			t.Errorf("%s gives %v", typed, got)
		}
	}
}

func TestEntriesBecomeMaskedSteps(t *testing.T) {
	var entries []transcripts.Entry
	add := func(kind transcripts.Kind, text, call string) {
		e := transcripts.Entry{Kind: kind, Text: text, Call: call}
		e.Before = len(entries)
		entries = append(entries, e)
	}
	add(transcripts.Prompt, "Set up the replica", "")
	add(transcripts.Command, "npm install", "1")
	add(transcripts.Refusal, "", "1")
	add(transcripts.Answer, "never use npm here", "")
	add(transcripts.Edit, "/src/none.go", "2")
	add(transcripts.Failure, "no such file", "2")
	add(transcripts.Tool, "Read", "3")
	add(transcripts.Reply, "What is the password of the staging database?", "")
	add(transcripts.Prompt, "Tr0ub4dor&3x", "")
	add(transcripts.Command, "make", "4")
	add(transcripts.Failure, "cc: not found", "4")
	add(transcripts.Edit, "/src/replica.py", "5")
	b := builder{fromTop: func(path string) string { return strings.TrimPrefix(path, "/src/") }, undated: time.Now()}
	_, exchanges := b.build(transcripts.Transcript{Entries: entries})
	var got []string
	for _, x := range exchanges {
		got = append(got, fmt.Sprintf("line %d, %d calls", x.Line, x.Calls))
		for _, s := range x.Steps {
			got = append(got, string(s.Kind)+": "+s.Text)
		}
	}
	want := []string{
		"line 1, 3 calls", "prompt: Set up the replica", "refusal: npm install", "answer: never use npm here",
		"reply: What is the password of the staging database?",
		"line 9, 2 calls", "prompt: [redacted]", "command: make", "failure: cc: not found", "edit: replica.py",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
