package pick

import (
	"testing"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/internal/engine/score"
)

func TestPagesLeaveRoomForAnAgentsRecord(t *testing.T) {
	answer := func(probe, agent string, chance float64, keys ...string) crumb.Answer {
		a := crumb.Answer{Probe: probe, State: crumb.Answered}
		for _, key := range keys {
			a.Crumbs = append(a.Crumbs, crumb.Crumb{Probe: probe, Key: key, Title: key, Agent: agent, Score: &chance})
		}
		return a
	}
	for agent, want := range map[string]string{"": "abc", "codex": "abx"} {
		var got string
		gathered := Gather([]crumb.Answer{answer("pages", "", 0.9, "a", "b", "c"), answer("talks", agent, 0.6, "x")}, nil, nil)
		for _, c := range Choose(gathered, Turn{Params: &score.Fitted.Params}, Memory{}).Kept() {
			got += c.Key
		}
		if got != want {
			t.Errorf("with the agent %q, got %s", agent, got)
		}
	}
}

func TestTheMapLeavesOutBoilerplate(t *testing.T) {
	var a crumb.Answer
	for _, name := range []string{".claude/hookify.no-jira.local.md", ".github/ISSUE_TEMPLATE/bug.md", "CODE_OF_CONDUCT.md", "docs/queues.md"} {
		a.Pages = append(a.Pages, crumb.Page{Location: "/p/" + name, Chance: 0.1})
	}
	if pages := Pages([]crumb.Answer{a}, "/p", nil); len(pages) != 2 || pages[0].Location != "/p/docs/queues.md" {
		t.Errorf("got %+v", pages)
	}
}
