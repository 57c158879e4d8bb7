package main_test

import (
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/history/transcripts/transcriptstest"
)

func TestSearchPrintsTheMatchingLineAndSuggestsASpelling(t *testing.T) {
	u := withDocs(t)
	u.Write("docs/ledger.md", "# Accounts\n\nNothing here.\n\nEach quokka has a line in the ledger.\n\nNor here.\n")
	expect(t, u.Run("search", "quokka"), "(docs/ledger.md:5)\n     Each quokka has a line in the ledger.\n", "!here")
	u.Write("docs/numbat.md", "# Census\n\nCounted twice.\n")
	expect(t, u.Run("search", "numbat"), "(docs/numbat.md)\n     Census\n")
	for typed, want := range map[string]string{
		"quokak":        `did you mean "quokka"?`,
		"quoka legder":  `did you mean "quokka ledger"?`,
		"zeppelin mast": "no matches; --explain",
	} {
		r := u.Exec("", "brainspike", "search", typed)
		if r.Code != 0 || r.Stdout != "" || !strings.Contains(r.Stderr, want) {
			t.Errorf("%q: got %+v, want %q", typed, r, want)
		}
	}
}

func TestSearchFiltersByAgentAndDate(t *testing.T) {
	u := withDocs(t, "brainspike-probe-conversations")
	u.Run("plugins", "enable", "conversations")
	u.Write("docs/quokka.md", "# Why quokka charges fail\n")
	transcriptstest.Agent{ID: "claude"}.Write(t, u.Home, u.Dir, nil)
	transcriptstest.Agent{ID: "codex"}.Write(t, u.Home, u.Dir, strings.NewReplacer("2026-12-26T20", "2026-03-04T12", "Why do", "When do").Replace)
	const text = "quokka charges"
	expect(t, u.Run("search", text), "docs/quokka.md")
	expect(t, u.Run("search", text, "--agent", "codex"), "Codex", "!Claude Code", "!docs/quokka.md")
	expect(t, u.Run("search", text, "--until", "2026-03-05"), "Codex", "!Claude Code")
	expect(t, u.Run("search", text, "--since", "2026-03-06"), "Claude Code", "!Codex")
	if r := u.Exec("", "brainspike", "search", text, "--since", "soonish"); r.Code != 2 || !strings.Contains(r.Stderr, "2026-03-04") {
		t.Errorf("a bad date gives %+v", r)
	}
}

func TestUninstallNamesTheAgentsThatAreStillHooked(t *testing.T) {
	u := withRepository(t)
	u.Run("install")
	u.Run("install", "--agent", "codex")
	u.Run("install", "--agent", "gemini", "--global")
	expect(t, u.Run("uninstall"), "codex is still hooked", "`brainspike uninstall --agent codex`", "`brainspike uninstall --global --agent gemini`", "!claude is")
	expect(t, u.Run("uninstall", "--agent", "gemini", "--global"), "codex is still hooked", "!gemini is")
	expect(t, u.Run("uninstall", "--agent", "codex"), "!still hooked")
}
