package hook

import (
	"strings"
	"testing"
)

func TestHandoffCommitsDoNotSteerTheBriefing(t *testing.T) {
	handoff := "\x00Note the state\n\n.workstate/HANDOFF.md\n\".workstate/\\303\\251.md\"\n"
	for log, want := range map[string]string{
		"": "",
		"\x00Note\n\n.memory/a.md\n\x00Pin Node\n\n.github/workflows/ci.yml\n":      "Pin Node\n",
		handoff + "\x00Cap retries\n\n.workstate/HANDOFF.md\nretry.go\n\x00Empty\n": "Cap retries\nEmpty\n",
		strings.Repeat(handoff+"\x00Work\n\na.go\n", 7):                             strings.Repeat("Work\n", 5),
	} {
		if got := workSubjects(log); got != want {
			t.Errorf("%q: got %q", log, got)
		}
	}
}
