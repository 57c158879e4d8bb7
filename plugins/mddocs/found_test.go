package mddocs_test

import (
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
	lt "github.com/brainspike/brainspike/plugins/internal/layertest"
)

func TestAnExportedChatRanksBelowThePageAndIsNotInTheMap(t *testing.T) {
	u := testkit.NewUser(t, "brainspike-probe-markdown-docs")
	lt.Repo(u, "main")
	u.Write("docs/deploy.md", "# Deploying\n\nThe canary rollout uses the heron pool.\n")
	const chat = "# Canary rollout pool\n\n**User**\n\nWhich pool does the canary rollout use?\n\n**Cursor**\n\nThe canary rollout may use the pelican pool.\n"
	u.Write(".specstory/history/canary.md", "# Canary rollout pool\n\nThe canary rollout pool may be the pelican pool.\n")
	u.Write("notes/cursor_canary.md", chat)
	if hits := u.Search("which pool does the canary rollout use?"); len(hits) != 3 || hits[0].Location != "docs/deploy.md" {
		t.Errorf("got %+v", hits)
	}
	out := u.Prompt("which pool does the canary rollout use?")
	first, _, _ := strings.Cut(out, "canary.md")
	lt.Shows(u, first, "docs/deploy.md:")
	lt.Shows(u, u.Run("search", "pelican"), "exported chat")
	lt.Shows(u, lt.Briefing(u), "deploy.md", "!canary.md")
}

func TestAnyFormOfAHashFindsThePage(t *testing.T) {
	u := testkit.NewUser(t, "brainspike-probe-markdown-docs")
	const hash = "1cf5ef37f4a09b7d2c6e8815d03b4f9a7e21c650"
	u.Write("docs/outage.md", "# The \x1b[31moutage\x1b[0m\n\nCommit "+hash+" broke the build.\n")
	u.Write("docs/other.md", "# Releases\n\nWe shipped 9b7d2c6, and [a fix](https://example.com/app/commit/77e0ab41c9d2).\n")
	for _, form := range []string{hash[:7], hash[:8], strings.ToUpper(hash[:12]), hash} {
		lt.Finds(u, form, "outage.md")
		lt.Shows(u, u.Prompt("what happened with "+form+"?"), `"The outage" (docs/outage.md`)
	}
	lt.Finds(u, "9b7d2c6e8815", "other.md")
	lt.Finds(u, "77e0ab4", "other.md")
}
