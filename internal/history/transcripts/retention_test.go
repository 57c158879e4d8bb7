package transcripts_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/history/transcripts"
)

func TestRetention(t *testing.T) {
	const day = 24 * time.Hour
	type rule = transcripts.Retention
	days := func(n string) string { return `{"cleanupPeriodDays": ` + n + `}` }
	sessions := func(fields string) string { return `{"general": {"sessionRetention": {` + fields + `}}}` }
	for _, c := range []struct {
		agent, user, project, local string
		want                        rule
	}{
		{agent: "claude", want: rule{MaxAge: 30 * day}},
		{agent: "claude", user: "\uFEFF" + days("7") + "\r\n", want: rule{MaxAge: 7 * day, Shortened: true}},
		{agent: "claude", user: days("999999"), want: rule{MaxAge: 36500 * day}},
		{agent: "claude", user: days("0"), want: rule{MaxAge: 30 * day}},
		{agent: "claude", user: `{"cleanupPeriodDays": 7`, want: rule{MaxAge: 30 * day}},
		{agent: "claude", project: days("1"), want: rule{MaxAge: day}},
		{agent: "claude", project: days("1"), local: days("5"), want: rule{MaxAge: 5 * day}},
		{agent: "claude", project: days("90"), want: rule{MaxAge: 30 * day}},
		{agent: "claude", user: days("20"), local: days("1"), want: rule{MaxAge: 20 * day, Shortened: true}},
		{agent: "gemini", want: rule{MaxAge: 30 * day}},
		{agent: "gemini", user: "// mine\n" + sessions(`"maxAge": "2w", "maxCount": 9`), want: rule{MaxAge: 14 * day, MaxCount: 9, Shortened: true}},
		{agent: "gemini", user: sessions(`"maxAge": "2m"`), want: rule{MaxAge: 60 * day}},
		{agent: "gemini", user: sessions(`"enabled": false, "maxAge": "2d"`)},
		{agent: "gemini", user: sessions(`"maxAge": "12h"`)},
		{agent: "gemini", user: sessions(`"maxAge": "soon"`)},
		{agent: "gemini", project: sessions(`"maxAge": "1d"`), want: rule{MaxAge: day}},
		{agent: "gemini", user: sessions(`"maxAge": "9d"`), project: sessions(`"maxAge": "1d"`), want: rule{MaxAge: 9 * day, Shortened: true}},
		{agent: "gemini", user: sessions(`"maxAge": "9d"`), project: sessions(`"enabled": false`), want: rule{MaxAge: 9 * day}},
		{agent: "vscode", want: rule{MaxCount: 50}},
		{agent: "codex"},
	} {
		home, folder := newHome(t), t.TempDir()
		write(t, filepath.Join(home, "."+c.agent, "settings.json"), c.user)
		write(t, filepath.Join(folder, "."+c.agent, "settings.json"), c.project)
		write(t, filepath.Join(folder, "."+c.agent, "settings.local.json"), c.local)
		if got := transcripts.Named(c.agent).Retention(folder); got != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestResumeQuotesTheSession(t *testing.T) {
	for _, c := range [][3]string{
		{"claude", "a-1", "claude --resume a-1"}, {"codex", "a; b", "codex resume 'a; b'"}, {"claude", "--help", ""}, {"vscode", "a", ""},
	} {
		if got := transcripts.Named(c[0]).Resume(c[1]); got != c[2] {
			t.Errorf("got %q, want %q", got, c[2])
		}
	}
}
