package lessons

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/testkit"
)

func newStore(t *testing.T) Store {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_DATA_HOME", "")
	return Open(t.TempDir())
}

func add(t *testing.T, s Store, l Lesson, replaces ...string) Saved {
	t.Helper()
	saved, err := s.Add(l, replaces...)
	if err != nil {
		t.Fatal(err)
	}
	return saved
}

func wantTexts(t *testing.T, s Store, want ...string) {
	t.Helper()
	list, _ := s.List()
	var got []string
	for _, l := range list {
		got = append(got, l.Text)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("the lessons are %q, want %q", got, want)
	}
}

func TestALessonKeepsToItsProject(t *testing.T) {
	s := newStore(t)
	add(t, s, Lesson{Text: "Work on\na branch.\x1b[31m"})
	add(t, s, Lesson{Text: "Answer in German.", Global: true})
	wantTexts(t, s, "Answer in German.", "Work on a branch.")
	wantTexts(t, Open(t.TempDir()), "Answer in German.")
}

func TestBadLessonsAreRefused(t *testing.T) {
	s := newStore(t)
	for want, l := range map[string]Lesson{
		"some text":          {Text: " \u200b"},
		"201 characters":     {Text: strings.Repeat("é", 201)},
		"is unknown":         {Text: "x", When: []string{"sometimes"}},
		"valid glob":         {Text: "x", When: []string{"edit:[a"}},
		"regular expression": {Text: "x", When: []string{"command:(git"}},
		"one line":           {Text: "x", When: []string{"command:a\nwhen: always"}},
		"not a key":          {Text: "x", Sources: []string{"a\nwhen: always"}},
	} {
		if _, err := s.Add(l); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v, want %q", l, err, want)
		}
	}
	if _, err := s.Add(Lesson{Text: "x"}, "lessons:absent"); !errors.Is(err, ErrNotFound) {
		t.Errorf("replacing nothing gave %v", err)
	}
	wantTexts(t, s)
}

func TestCopiesAndReplacements(t *testing.T) {
	s := newStore(t)
	first := add(t, s, Lesson{Text: "Regenerate the API spec with each version."})
	if same := add(t, s, Lesson{Text: "regenerate the API spec with each version", When: []string{"Finish"}}); !same.WasKnown || !slices.Equal(same.When, []string{"always", "finish"}) {
		t.Errorf("a copy gave %+v", same)
	}
	near := add(t, s, Lesson{Text: "With every version, regenerate the API spec."})
	if near.Near == nil || near.Near.ID != first.ID {
		t.Errorf("a near copy gave %+v", near)
	}
	if other := add(t, s, Lesson{Text: "The spec is written by hand."}, first.Key(), near.ID); other.Near != nil {
		t.Errorf("another lesson is near %+v", other.Near)
	}
	wantTexts(t, s, "The spec is written by hand.")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	s := newStore(t)
	good := add(t, s, Lesson{Text: "Stay."})
	file := filepath.Join(filepath.Dir(good.File), "mine.txt")
	for _, date := range []string{"2026-03-04", "2026/3/4", "March 4, 2026", "4 mar 2026"} {
		text := "\ufeffLog in with\r\npassword=Xk29vLq81Zp\r\nWhen: Command: psql\\b \r\n\r\nDATE: " + date + "\r\n"
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		l, err := s.Get("mine")
		if err != nil || l.Text != "Log in with password=[redacted]" || l.When[0] != `command:psql\b` || l.Date.Format(time.DateOnly) != "2026-03-04" {
			t.Errorf("%s gave %+v, %v", date, l, err)
		}
	}
	for _, line := range []string{"date: 03/04/2026", "trigger: finish", "when: edit:"} {
		if err := os.WriteFile(file, []byte("Text.\n\n"+line), 0o600); err != nil {
			t.Fatal(err)
		}
		if list, broken := s.List(); len(list) != 1 || len(broken) != 1 || !strings.Contains(broken[0].Error(), "mine.txt:3: ") {
			t.Errorf("%s gave %v, %v", line, list, broken)
		}
	}
}

func TestAFileGivesBackWhatWasSaved(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		text := rapid.SampledFrom([]string{"", "when: ", "\n\n"}).Draw(t, "start") + rapid.String().Draw(t, "text")
		l, err := Lesson{Text: text, When: []string{"command:" + rapid.StringMatching(`[a-z:#" ]{0,9}x`).Draw(t, "pattern")}, Date: time.Unix(1e9, 0)}.Checked()
		if err != nil {
			return
		}
		var read Lesson
		if _, err := read.parse(string(l.format())); err != nil {
			t.Fatal(err)
		}
		read, _ = read.Checked()
		if diff := cmp.Diff(l, read); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestLessonsFollowAMovedCheckout(t *testing.T) {
	s := newStore(t)
	for _, name := range []string{"description", "logs/HEAD"} {
		file := filepath.Join(s.project, ".git", name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte("x"), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	add(t, s, Lesson{Text: "Work on a branch."})
	moved := filepath.Join(t.TempDir(), "moved")
	if err := os.Rename(s.project, moved); err != nil {
		t.Fatal(err)
	}
	wantTexts(t, Open(moved), "Work on a branch.")
	wantTexts(t, Open(s.project))
}

func TestADeletedLessonComesBackOnlyWhenSavedAgain(t *testing.T) {
	s := newStore(t)
	l := add(t, s, Lesson{Text: "Work on a branch."}).Lesson
	if err := s.Delete(l.Key()); err != nil {
		t.Fatal(err)
	}
	if added, err := s.Restore([]Lesson{l}, nil); len(added) > 0 || err != nil {
		t.Errorf("an import gave %v, %v", added, err)
	}
	if _, err := s.Propose(Proposal{Lesson: l}); !errors.Is(err, ErrNotNew) {
		t.Errorf("a proposal gave %v", err)
	}
	add(t, s, l)
	wantTexts(t, s, l.Text)
	if left := s.Forgotten(); len(left) > 0 {
		t.Errorf("it is still forgotten: %v", left)
	}
}

func TestProposals(t *testing.T) {
	s := newStore(t)
	old := add(t, s, Lesson{Text: "Use npm."})
	kept, err1 := s.Propose(Proposal{Lesson: Lesson{Text: "Use pnpm."}, Replaces: old.ID, Quotes: []Quote{{"kq3w7ab2.14", "we moved to pnpm"}}})
	refused, err2 := s.Propose(Proposal{Lesson: Lesson{Text: "Deploy only on Fridays."}})
	if err := errors.Join(err1, err2, s.Reject(refused.ID)); err != nil {
		t.Fatal(err)
	}
	if _, err := s.Propose(Proposal{Lesson: Lesson{Text: "Only deploy on a Friday."}}); !errors.Is(err, ErrNotNew) {
		t.Errorf("a rejected proposal gave %v", err)
	}
	wantTexts(t, s, "Use npm.")
	if saved, err := s.Accept(kept); err != nil || !slices.Equal(saved.Sources, []string{"conversations:kq3w7ab2.14"}) {
		t.Errorf("accepting gave %+v, %v", saved, err)
	}
	wantTexts(t, s, "Use pnpm.")
	if pending, _ := s.Proposals(); len(pending) > 0 {
		t.Errorf("%v still wait", pending)
	}
}

func TestAProposalThatDiffersInOneWordIsNew(t *testing.T) {
	s := newStore(t)
	known := add(t, s, Lesson{Text: "Run the unit tests before each commit."})
	p, err := s.Propose(Proposal{Lesson: Lesson{Text: "Run the e2e tests before each commit."}})
	if err != nil {
		t.Fatal(err)
	}
	if saved, err := s.Accept(p); err != nil || saved.Near == nil || saved.Near.ID != known.ID {
		t.Errorf("accepting gave %+v, %v", saved, err)
	}
}

func TestTriggersThatCouldNeverMatchAreRefused(t *testing.T) {
	for text, isGood := range map[string]bool{
		"edit:web/**, finish": false, "command:make,edit:*.go": false, "edit:*.css,*.scss": false, "edit:*.{a,b},*.c": false,
		"edit:'*.rs'": false, "edit:!*.md": false,
		"edit:{a,b}/*.{c,{d,e}}": true, "command:a{1,2}": true, "command:deploy --to a,finished": true,
	} {
		if _, err := ParseTrigger(text); (err == nil) != isGood {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestATriggerAboveTheSentenceIsNoPartOfIt(t *testing.T) {
	if line, err := new(Lesson).parse("when: finish\nRun the linter.\n"); line != 1 || err == nil {
		t.Errorf("got line %d and %v", line, err)
	}
	if _, err := new(Lesson).parse("When: in doubt, ask.\n"); err != nil {
		t.Error(err)
	}
}

func TestASpaceAtTheEndOfACommandCounts(t *testing.T) {
	trigger, err := ParseTrigger("command:git (merge|rebase) ")
	if pattern := regexp.MustCompile(trigger.Pattern); err != nil || !pattern.MatchString("git merge main") || pattern.MatchString("git merge-base a b") {
		t.Errorf("got %q, %v", trigger.Pattern, err)
	}
}

func TestAByteOfAnotherEncodingLeavesAMark(t *testing.T) {
	if got := OneLine("the caf\xe9\nschema"); got != "the caf\uFFFD schema" {
		t.Errorf("got %q", got)
	}
}
