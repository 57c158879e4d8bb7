package main_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/internal/testkit/agenttest"
)

const dnsDoc = "# Storefront DNS\n\nThe CNAME records have a TTL of five minutes.\n"

// requests fails the test unless the client sent exactly n.
func requests(t *testing.T, sent []string, n int) []string {
	t.Helper()
	if len(sent) != n {
		t.Fatalf("the client sent %d requests, want %d:\n%s", len(sent), n, strings.Join(sent, "\n----\n"))
	}
	return sent
}

func TestClaudeInALinkedWorktreeGetsTheBriefingAndTheRecallLine(t *testing.T) {
	u := withDocs(t)
	u.Write("docs/reading.md", "# Reading list\n\nhttps://example.com/jitter\n")
	u.Must("sh", "-c", "git init -q && git add . && git commit -qm 'Use exponential backoff for payment retries' && git worktree add -q ../tree")
	u.Dir = u.Path("../tree")
	u.Run("install")
	agent := agenttest.New(u, "claude", agenttest.Turn{Text: "ANSWER"})
	agent.Run("-p", "http://www.example.com/jitter/")
	expect(t, requests(t, agent.Requests(), 1)[0], "docs/: reading.md, retries.md",
		"=== brainspike ===\nrecall: you have prior notes on this link, see docs/reading.md:3")
}

var busy = append(slices.Repeat([]agenttest.Turn{agenttest.Shell("claude", "true")}, 7), agenttest.Shell("claude", "echo 3 > VERSION"))

func TestClaudeKeepsItsAnswerAndIsAskedOnTheNextPrompt(t *testing.T) {
	u := withDocs(t, memory, keeper)
	u.Run("install", "--global")
	agent := agenttest.New(u, "claude", append(busy[:8:8], agenttest.Turn{Text: "ANSWER"}, agenttest.Turn{Text: "SECOND"})...)
	if got := agent.Run("-p", "go on", "--allowedTools", "Bash"); got != "ANSWER\n" {
		t.Errorf("the user got %q", got)
	}
	expect(t, requests(t, agent.Requests(), 9)[8], "!"+question)
	agent.Run("-c", "-p", "thanks")
	expect(t, requests(t, agent.Requests(), 10)[9], question)
}

func TestClaudeParentGetsItsSubagentsAnswerAndTheQuestion(t *testing.T) {
	u := withDocs(t, memory, keeper)
	u.Run("install")
	delegate := agenttest.Turn{Tool: "Agent", Input: map[string]any{"description": "Work", "prompt": "go on", "subagent_type": "general-purpose", "run_in_background": false}}
	agent := agenttest.New(u, "claude", slices.Concat([]agenttest.Turn{delegate}, busy, []agenttest.Turn{{Text: "FINDINGS"}, {Text: "ANSWER"}})...)
	if got := agent.Run("-p", "go on", "--allowedTools", "Bash,Agent"); got != "ANSWER\n" {
		t.Errorf("the user got %q", got)
	}
	expect(t, requests(t, agent.Requests(), 11)[10], "FINDINGS", "A subagent made 8 tool calls")
}

func TestClaudeIsAskedAtOnceWithNudgeNow(t *testing.T) {
	u := withDocs(t, memory, keeper)
	u.Write("~/.config/brainspike/config.toml", "nudge = 'now'\n")
	u.Run("install")
	agent := agenttest.New(u, "claude", append(busy[:8:8], agenttest.Turn{Text: "ANSWER"}, agenttest.Turn{Text: "ANSWER AGAIN"})...)
	expect(t, agent.Run("-p", "go on", "--allowedTools", "Bash"), "ANSWER AGAIN")
	expect(t, requests(t, agent.Requests(), 10)[9], question, "repeat your last answer")
}

func TestClaudeIsToldAgainAfterACompaction(t *testing.T) {
	u := withDocs(t)
	u.Run("install")
	agent := agenttest.New(u, "claude")
	last := func(args ...string) string {
		agent.Run(args...)
		return agent.Requests()[len(agent.Requests())-1]
	}
	last("-p", retryPrompt)
	if n := strings.Count(last("-c", "-p", retryPrompt), "docs/retries.md"); n != 1 {
		t.Errorf("the crumb is in the context %d times", n)
	}
	last("-c", "-p", "/compact")
	expect(t, last("-c", "-p", retryPrompt), "docs/retries.md")
}

func TestClaudesScreenShowsOneLineForCrumbsAndNoneForSilence(t *testing.T) {
	u := withRepository(t)
	agent := agenttest.New(u, "claude", agenttest.Turn{Text: "FIRST"}, agenttest.Turn{Text: "SECOND"}, agenttest.Turn{Text: "THIRD"})
	agent.Trust(u.Dir)
	u.Run("install")
	screen := agent.Open(retryPrompt)
	first := screen.WaitFor("FIRST")
	expect(t, first, "brainspike: docs/retries.md", "!=== brainspike")
	lines := strings.Count(first, "brainspike: ")

	screen.Send("thanks a lot")
	screen.WaitFor("SECOND")
	u.Write("~/.config/brainspike/config.toml", "notify = false\n")
	screen.Send("What is the TTL of the storefront CNAME records?")
	if last := screen.WaitFor("THIRD"); strings.Count(last, "brainspike: ") != lines {
		t.Errorf("a line was added:\n%s", last)
	}
	sent := agent.Requests()
	expect(t, sent[len(sent)-1], dnsCrumb, "!brainspike: docs/")
}

func TestClaudeGetsCrumbsBelowAHomeFolderThatIsARepository(t *testing.T) {
	u := withDocs(t)
	u.Must("git", "init", "-q", u.Home)
	u.Dir = u.Path("~/scratch")
	u.Write("docs/retries.md", retryDoc)
	u.Write("~/docs/retries.md", retryDoc)
	wantClaudeToReadTheFolder(t, u, "Kept that file out of git")
}

func TestClaudeGetsCrumbsInASubfolderOfAnotherUsersRepository(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a folder away")
	}
	u := withRepository(t)
	if err := os.Chown(u.Dir, 12345, 12345); err != nil {
		t.Fatal(err)
	}
	u.Dir = u.Path("docs")
	// Git refuses this repository, so we do not ask it about the file.
	wantClaudeToReadTheFolder(t, u, "Do not commit that")
}

func wantClaudeToReadTheFolder(t *testing.T, u *testkit.User, aboutGit string) {
	t.Helper()
	expect(t, u.Run("install"), "Registered in "+u.Path(".claude/settings.local.json"), aboutGit)
	agent := agenttest.New(u, "claude", answer)
	agent.Ask(retryPrompt)
	expect(t, requests(t, agent.Requests(), 1)[0], `"Retry policy" (`)
}

func TestClaudeMayRunTheBlocksCommandWhenItIsNotOnPath(t *testing.T) {
	u := withRepository(t)
	u.Must("mv", u.Bin, u.Path("~/my tools"))
	u.Bin = u.Path("~/my tools")
	search := "'" + u.Bin + "/brainspike' search --probe markdown-docs "
	agent := agenttest.New(u, "claude", agenttest.Shell("claude", search+`--json "CNAME records"`), answer)
	u.Run("install")
	agent.Run("--permission-mode", "default", "-p", retryPrompt)
	expect(t, requests(t, agent.Requests(), 2)[1], "`"+search, `"title": "Storefront DNS"`)
}
