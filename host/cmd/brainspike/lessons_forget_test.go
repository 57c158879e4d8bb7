package main_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/history/lessons"
	"github.com/brainspike/brainspike/internal/testkit"
)

func TestForgetCoversLessons(t *testing.T) {
	u := withLessons(t)
	u.Run("remember", "Answer in German.", "--global")
	expect(t, begin(u, "s", "startup"), branchRule)
	key := lessonRows(u)[branchRule].Key
	expect(t, u.Exec("", "brainspike", "forget", key, "lessons:absent", "--yes").Stderr, "no such lesson")
	expect(t, u.Run("forget", key, "--dry-run"), branchRule)
	u.Run("forget", key, "--yes")
	u.Run("forget", "--matching", "openapi", "--yes")
	silent(t, u.Exec("", "grep", "-rlie", "never on main", "-e", "openapi", u.Home).Stdout)
	u.Write(lessonRows(u)[signRule].File, signRule+"\ndate: 2020-01-01\n")
	u.Run("forget", "--before", "2021-01-01", "--yes")
	expect(t, u.Run("lessons"), hostFact, "!"+signRule)
	u.Write(lessonRows(u)[hostFact].File, hostFact+"\nwhen: never\n")
	u.Run("forget", "--project", "--yes")
	expect(t, u.Must("grep", "-rh", "", u.Path("~/.local/share/brainspike/lessons")), "German", "!"+hostFact, "!"+changesRule)
}

func TestAForgottenExchangeLeavesTheProposals(t *testing.T) {
	u := testkit.NewUser(t, lessonPrograms...)
	t.Setenv("HOME", u.Home)
	t.Setenv("XDG_DATA_HOME", "")
	exchange := `{"line": %d, "ended": "2026-03-04T10:00:00Z", "steps": [{"kind": "prompt", "text": "words"}]}`
	u.Run("import", u.Write("~/export", `{"type": "brainspike-export", "version": 1}`+"\n"+fmt.Sprintf(
		`{"type": "conversation", "project": %q, "id": "kq3w7ab2", "agent": "claude", "session": "s", "exchanges": [`+exchange+","+exchange+"]}\n", u.Dir, 1, 5)))
	store := lessons.Open(u.Dir)
	first, second := lessons.Quote{Key: "kq3w7ab2.1", Text: "first"}, lessons.Quote{Key: "kq3w7ab2.5", Text: "second"}
	for text, quotes := range map[string][]lessons.Quote{branchRule: {first, second}, hostFact: {first}} {
		if _, err := store.Propose(lessons.Proposal{Lesson: lessons.Lesson{Text: text}, Quotes: quotes}); err != nil {
			t.Fatal(err)
		}
	}
	u.Run("forget", "conversations:kq3w7ab2.1", "--yes")
	if left, _ := store.Proposals(); len(left) != 1 || len(left[0].Quotes) != 1 || left[0].Quotes[0].Text != "second" {
		t.Errorf("the proposals are %+v", left)
	}
}

func TestAnExportCarriesLessons(t *testing.T) {
	u := withLessons(t)
	u.Run("remember", "Answer in German.", "--global")
	expect(t, u.Run("export"), branchRule, "!German")
	before := u.Write("~/before", u.Run("export", "--all"))
	u.Run("forget", lessonRows(u)[hostFact].Key, "--yes")
	after := u.Write("~/after", u.Run("export", "--all"))
	expect(t, u.Run("import", before), "Passed over 6 lessons")

	other := testkit.NewUser(t, lessonPrograms...)
	broken := other.Write("~/broken", strings.Replace(u.Read(after), `"finish"`, `"never"`, 1))
	expect(t, other.Exec("", "brainspike", "import", "--here", broken).Stderr, `"never"`, "nothing was imported")
	expect(t, other.Run("lessons"), "no lessons")
	expect(t, other.Run("import", "--here", after), "Imported 4 lessons", branchRule, "German")
	expect(t, other.Run("import", "--here", before), "!Imported")
	if rows := lessonRows(other); len(rows) != 5 || rows[specRule].Key != lessonRows(u)[specRule].Key {
		t.Errorf("the lessons are %+v", rows)
	}
	expect(t, other.Send(testkit.Event{"session_id": "s", "prompt": "thanks"}).SystemMessage, "new lesson", specRule)
}
