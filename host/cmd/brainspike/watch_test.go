package main_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/brainspike/brainspike/internal/testkit"
)

func TestTheUserSeesALineForEachBlock(t *testing.T) {
	u := withDocs(t, keeper)
	notice := func(session, text string) string {
		return u.Send(testkit.Event{"session_id": session, "cwd": u.Dir, "prompt": text}).SystemMessage
	}
	if got := notice("s", retryPrompt); got != "brainspike: docs/retries.md" {
		t.Errorf("got %q", got)
	}
	silent(t, notice("s", retryPrompt))
	silent(t, notice("s", "Who painted the Sistine Chapel?"))
	u.Write("~/.config/brainspike/config.toml", "notify = false\n")
	silent(t, notice("t", retryPrompt))
	expect(t, u.Run("last"), "Retry policy")
}

func TestLogSaysWhatWasShownAndWhyNot(t *testing.T) {
	u := withDocs(t, keeper)
	expect(t, u.Run("log"), "No hook has run")
	expect(t, u.Run("log", "--json"), "[]")
	transcript := transcriptOf(u, "s", call{tool: "Bash", field: "command", value: "ls"})
	for _, text := range []string{retryPrompt, retryPrompt, "thanks", "add a test for this", "Who painted the Sistine Chapel?"} {
		u.Hook(testkit.Event{"session_id": "s", "cwd": u.Dir, "prompt": text, "transcript_path": transcript})
	}
	elsewhere := *u
	elsewhere.Dir = u.Home
	elsewhere.Prompt("thanks")
	expect(t, u.Run("log"), "docs/retries.md [not opened]")
	transcriptOf(u, "s", call{tool: "Bash", field: "command", value: "ls"}, call{tool: "Bash", field: "command", value: "pwd"},
		call{tool: "Read", field: "file_path", value: u.Path("docs/retries.md")})

	var turns []struct {
		Silent string
		Crumbs []struct{ Opened bool }
	}
	if err := json.Unmarshal([]byte(u.Run("log", "--json")), &turns); err != nil {
		t.Fatal(err)
	}
	var reasons []string
	for _, turn := range turns {
		reasons = append(reasons, turn.Silent)
	}
	want := []string{"", "the best match was left out: shown before", "the prompt names no subject, so no layer was asked", "the prompt is a routine request", "nothing matched"}
	if diff := cmp.Diff(want, reasons); diff != "" || !turns[0].Crumbs[0].Opened {
		t.Errorf("%+v\n%s", turns, diff)
	}
	expect(t, u.Run("log", "--limit", "1"), "nothing matched", "!retries")
	expect(t, strings.ToLower(u.Read("~/.local/state/brainspike/journal.jsonl")), "!sistine", "!exponential", "!thanks")
}

func TestStatusSaysWhatIsOnHere(t *testing.T) {
	u := withDocs(t, "brainspike-probe-notes")
	expect(t, u.Run("status"), u.Dir, "run `brainspike install`", "absent: notes", "config.toml (not written", "none shown yet")
	u.Run("install")
	prompt(u, "s", retryPrompt)
	u.Run("off", "--project")
	expect(t, u.Run("status"), "claude ", "settings.local.json", "markdown-docs    1 page\n", "brainspike on --project", "Latest crumbs:", "docs/retries.md")

	var status struct {
		On     bool
		Layers []struct {
			Name, State string
			Items       int
		}
	}
	if err := json.Unmarshal([]byte(u.Run("status", "--json")), &status); err != nil || status.On || status.Layers[0].Items != 1 || status.Layers[1].State != "absent" {
		t.Errorf("%+v, %v", status, err)
	}
}

func TestMuteTakesAPathAFolderOrAGlob(t *testing.T) {
	u := withDocs(t)
	u.Write("docs/old [2019]/retries.draft.md", strings.Replace(retryDoc, "Retry policy", "Retries, a draft", 1))
	found := func() (names string) {
		for _, hit := range u.Search("exponential backoff jitter") {
			names += hit.Location + "\n"
		}
		return names
	}
	for _, arg := range []string{
		"docs/old [2019]/retries.draft.md", "./docs/old [2019]/", "markdown-docs:docs/old [2019]", "*.draft.md", "docs/old*",
		"docs/*/*.{md,txt}", "markdown-docs:" + u.Dir + "/docs/**/*.draft.*", "~/../project/docs/old*/*",
	} {
		u.Run("mute", arg)
		if got := found(); got != "docs/retries.md\n" {
			t.Errorf("with %s muted, found:\n%s", arg, got)
		}
		u.Run("unmute", arg)
	}
	expect(t, found(), "draft")
	for _, arg := range []string{"docs/gone.md", "GONE.md", "docs/*.rst", "docs/[", "nope:12", "markdown-docs:", "markdown-docs:/gone.md", " "} {
		if r := u.Exec("", "brainspike", "mute", "docs/retries.md", arg); r.Code == 0 || r.Stderr == "" {
			t.Errorf("%q: %+v", arg, r)
		}
	}
	silent(t, u.Run("mute"))
}
