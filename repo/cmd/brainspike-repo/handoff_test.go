package main

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/brainspike/brainspike/internal/testkit"
)

func (r repo) briefing() string {
	r.T.Helper()
	return r.send("SessionStart", testkit.Event{"source": "startup"}).HookSpecificOutput.AdditionalContext
}

func TestLandingGate(t *testing.T) {
	r := optedIn(t)
	r.clone("~/mate")
	const prelude = `work() { date +%s >>work-$$; git add work-$$; git commit -qm work; }
		theirs() { (cd ~/mate; git pull -q; echo $$ >>$1; git add -A; git commit -qm theirs; git push -q); }
		land() { brainspike repo land "$@" >/dev/null; }
	`
	for i, c := range []struct {
		does   string
		blocks bool
	}{
		{"echo edit >>CLAUDE.md", false},
		{"work", true},
		{"git switch -q --detach; work", true},
		{"work; git push -q", true},
		{"work; git reset -q", true},
		{"work; git reset -q --hard HEAD~1", false},
		{"work; land", false},
		{"work; land --commit", false},
		{"work; land; work", true},
		{"work; land --commit; work", true},
		{"work; land; git add .workstate; git commit -q --amend --no-edit", false},
		{"work; echo by hand >>.workstate/HANDOFF.md", false},
		{"work; touch .workstate/HANDOFF.md", true},
		{"echo item >>.workstate/open-work.md; git commit -qam note", false},
		{"work; echo item >>.workstate/open-work.md; git commit -qam note", true},
		{"git revert --no-edit HEAD", true},
		{"theirs file; git pull -q", false},
		{"theirs file; git pull -q --no-rebase --no-ff --no-edit", false},
		{"work; theirs .workstate/HANDOFF.md; git pull -q --rebase", true},
		{"work; land --commit; theirs file; git pull -q --rebase", false},
		{"work; theirs file; git pull -q --rebase; land", false},
	} {
		r.sh("git checkout -qf main; git fetch -q; git reset -q --hard origin/main")
		session := testkit.Event{"session_id": fmt.Sprint(i)}
		r.send("SessionStart", session)
		r.sh(prelude + c.does)
		if got := r.send("Stop", session); (got.Decision == "block") != c.blocks {
			t.Errorf("%s: %+v, want blocks = %v", c.does, got, c.blocks)
		}
	}
}

func TestTheLandingGateCannotLoop(t *testing.T) {
	r := newRepo(t)
	r.sh("brainspike repo init; git config core.excludesFile ~/ignore; echo .workstate >~/ignore")
	r.Write(".workstate/HANDOFF.md", "Start with the parser.")
	r.shows(r.briefing(), "no commits yet")
	id := r.commit("a", "1")
	r.send("SessionStart", testkit.Event{"source": "compact"})
	r.shows(r.send("Stop", nil).Reason, id, "landing-the-plane", "brainspike repo land")
	r.shows(r.send("Stop", nil).Decision, "!block")
	r.commit("a", "2")
	r.shows(r.send("Stop", testkit.Event{"stop_hook_active": true}).Decision, "!block")
	r.commit("a", "3")
	r.shows(r.send("Stop", testkit.Event{"session_id": "another"}).Decision, "!block")
	r.shows(r.in(".", "XDG_STATE_HOME=/dev/null").send("Stop", nil).Decision, "!block")
	r.shows(r.send("Stop", nil).Decision, "block")
}

func TestTheLandingGateFollowsTheAgentIntoAWorktree(t *testing.T) {
	r := optedIn(t)
	r.briefing()
	r.sh("git worktree add -q ~/linked")
	r.allows("cd ~/linked && git commit -am work")
	r.in("~/linked").commit("a", "1")
	r.shows(r.send("Stop", nil).Reason, r.Path("~/linked"))
}

func TestBriefing(t *testing.T) {
	r := optedIn(t)
	if got := r.briefing(); got != "" {
		t.Errorf("the empty scaffolds were sent:\n%s", got)
	}
	old := r.commit(".memory/MEMORY.md", "- [Retries](retries.md): backoff", ".workstate/open-work.md", "- [ ] migrate",
		"docs/log.md", "text", "brainspike-repo.toml", "paths.decision_log = 'docs/log.md'")
	r.commit(".workstate/HANDOFF.md", "\ufeff# Baton\r\nParser done, at "+old[:7]+". Colour deadbeef.\r\n")
	r.shows(r.briefing(), "Parser done", "- [ ] migrate", "[Retries](retries.md)", "docs/log.md", "HEAD has not moved")
	r.commit("a", "1")
	r.commit("a", "2")
	r.shows(r.in("docs").briefing(), "HEAD has moved 2 commits since the handoff's stamp ("+old)
	r.sh("brainspike repo land; git reset -q --soft HEAD~1")
	r.shows(r.briefing(), "lacks 1 commit", "Parser done")

	r.Write(".workstate/HANDOFF.md", strings.Repeat("😀 a long line\n", 9000))
	r.Write(".memory/MEMORY.md", "first route\n"+strings.Repeat("語", 50_000))
	got := r.briefing()
	r.shows(got, "the rest is in .workstate/HANDOFF.md", "- [ ] migrate", "first route", "the rest is in .memory/MEMORY.md")
	if n := len(utf16.Encode([]rune(got))); n > 10_000 || n < 9000 {
		t.Errorf("%d UTF-16 units", n)
	}

	r.sh("echo private >~/key; ln -sf ~/key .workstate/HANDOFF.md; rm .memory/MEMORY.md; mkfifo .memory/MEMORY.md; echo oops >brainspike-repo.toml")
	r.shows(r.briefing(), "!private", "- [ ] migrate", "brainspike-repo.toml:1")
	r.exits(2, "brainspike repo land", "outside the worktree")
}

func TestLandKeepsWhatItWasNotAskedToChange(t *testing.T) {
	r := optedIn(t)
	id := r.commit(".workstate/HANDOFF.md", "# Baton\r\n\r\n## What I did\r\nold\r\n### detail\r\n## Next\r\nkeep me\r\n## Repo state\r\nflaky test\r\n## Notes\r\nmine\r\n")
	r.sh("touch staged; git add staged; brainspike repo land; brainspike repo land --done 'one, $1' --done two --commit")
	got := r.Read(".workstate/HANDOFF.md")
	r.shows(got, "## What I did\r\n\r\n- one, $1\r\n- two\r\n\r\n## Next\r\nkeep me", "!old", "!detail", "flaky test\r\n## Notes\r\nmine",
		"HEAD: "+id, "Branch: main", "Uncommitted files: 1", "Unpushed commits: 1")
	if n := strings.Count(got, "HEAD:"); n != 1 {
		t.Errorf("%d stamps", n)
	}
	r.shows(r.sh("git status --porcelain"), "A  staged", "!HANDOFF")
}

func TestConsolidate(t *testing.T) {
	r := optedIn(t)
	r.exits(0, "brainspike repo consolidate", "Nothing")
	r.commit("src/old.go", "package old", ".memory/ancient.md", "# Ancient\n")
	r.sh("git commit -q --amend --no-edit --date=2020-02-03T12:00:00Z; git rm -q src/old.go")
	const prose = "A failed webhook is tried five times, with a delay that doubles each time and some jitter.\n"
	r.commit(
		".memory/MEMORY.md", "# Memory\r\n- [Retries](retries.md#top): see also [[Ancient]]\r\n- [Gone](gone.md)\r\n- [Again](./retries.md)\r\n"+
			"- `ops/copy.md` is a copy\r\n- [Spaced](my%20page.md)\r\n- [Site](https://example.com/x.md)\r\n<!-- [x](example.md) -->\r\n- .memory/twin.md: title\r\n",
		".memory/retries.md", "# Retries\n"+prose+"See `src/old.go`, `fmt.Println` and `[a](b.md)`.\n",
		".memory/ops/copy.md", "# Webhooks\n"+prose+"See `src/old.go`.\n[up](../missing.md)\n",
		".memory/my page.md", "# Fonts\n",
		".memory/twin.md", "# fonts\nOther words.\n",
		".memory/lonely.md", "# Lonely\n",
		"brainspike-repo.toml", "memory.claude_md_cap = 5")
	out := r.exits(1, "brainspike repo consolidate",
		"orphan: .memory/lonely.md", "dead: .memory/MEMORY.md:3: gone.md", "dead: .memory/ops/copy.md:4: ../missing.md",
		"duplicate: .memory/MEMORY.md:4", "of its text with .memory/ops/copy.md", "same title as .memory/my page.md",
		"stale: .memory/ancient.md: unchanged since 2020-02-03", "stale: .memory/retries.md:3: src/old.go was removed",
		"over cap: CLAUDE.md: 11 lines, and claude_md_cap is 5")
	if n := strings.Count(out, "\n"); n != 10 {
		t.Errorf("%d problems:\n%s", n, out)
	}
}
