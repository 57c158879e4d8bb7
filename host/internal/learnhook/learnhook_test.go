package learnhook

import (
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/clock"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/project"
)

func TestTheUserIsRemindedOnceAWeek(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	p := project.Find(t.TempDir())
	for _, step := range []struct {
		day, learn string
		status     Status
		want       string
	}{
		{"01", config.LearnAsk, Status{Unread: 19}, ""},
		{"01", config.LearnOff, Status{Unread: 20, FailedAgent: "codex"}, ""},
		{"01", config.LearnAuto, Status{Unread: 20}, ""},
		{"01", config.LearnAsk, Status{Unread: 20}, "20 of your messages"},
		{"01", config.LearnAsk, Status{Unread: 21}, ""},
		{"07", config.LearnAsk, Status{Unread: 22}, ""},
		{"08", config.LearnAsk, Status{Unread: 23}, "23 of your messages"},
		{"08", config.LearnAuto, Status{FailedAgent: "codex"}, "--agent codex"},
		{"09", config.LearnAuto, Status{FailedAgent: "codex"}, ""},
	} {
		t.Setenv(clock.Variable, "2026-03-"+step.day+"T12:00:00Z")
		if err := step.status.Save(p.Key()); err != nil {
			t.Fatal(err)
		}
		if got := Reminder(&config.Config{Learn: step.learn}, p); !strings.Contains(got, step.want) || step.want == "" && got != "" {
			t.Errorf("%+v gives %q", step, got)
		}
	}
}
