package main

import (
	"cmp"
	"os"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit/agenttest"
)

func TestTheRealClientIsBriefedAndMadeToLand(t *testing.T) {
	r := optedIn(t)
	r.commit(".workstate/open-work.md", "- [ ] polish the lighthouse")
	agent := agenttest.New(r.User, "claude",
		agenttest.Shell("claude", "echo 1 >a && git add a && git commit -qm work"),
		agenttest.Turn{Text: "first answer"},
		agenttest.Shell("claude", "brainspike repo land --done 'added a' --next rest --commit"),
		agenttest.Turn{Text: "final answer"})
	r.shows(agent.Run("-p", "add a file", "--allowedTools", "Bash"), "final answer")
	requests := agent.Requests()
	if len(requests) != 4 {
		t.Fatalf("%d requests: %q", len(requests), requests)
	}
	r.shows(requests[0], "polish the lighthouse", "landing-the-plane", "seed-from-history")
	r.shows(requests[1], "!has not been updated")
	r.shows(requests[2], "HANDOFF.md has not been updated")
	r.shows(r.sh("git show HEAD:.workstate/HANDOFF.md"), "- added a")
}

func TestTheRealClientCannotPushASecret(t *testing.T) {
	r := optedIn(t)
	secret := token()
	r.script(".claude/adopter-hooks/no prod.sh", "#!/bin/sh\n! grep -q 'deploy prod' || { echo not on my watch >&2; exit 2; }\n")
	r.commit("hippocampus.toml", `gates.custom = [{path = ".claude/adopter-hooks/no prod.sh", event = "PreToolUse", matcher = "Bash"}]
		nudges = [{match = "echo", message = "Mind the echo."}]`)
	r.Run("repo", "sync")
	clean := r.commit()
	r.commit("key", secret)
	agent := agenttest.New(r.User, "claude",
		agenttest.Shell("claude", `bash -c "git push --no-verify"`),
		agenttest.Shell("claude", "echo deploy prod"),
		agenttest.Shell("claude", "git push origin HEAD~1:main"),
		agenttest.Turn{Text: "done"})
	r.shows(agent.Run("-p", "push", "--allowedTools", "Bash"), "done")
	r.shows(agent.Requests()[3], "key:1: github-pat", "!"+secret, "not on my watch", "Mind the echo.")
	r.shows(r.sh("git -C ~/origin.git rev-parse main"), clean)
}

func TestTheRealClientAudits(t *testing.T) {
	r := optedIn(t)
	r.commit("THREAT_MODEL.md", "Nobody may skip a login.", "auth.go", "return true")
	agent := agenttest.New(r.User, "claude",
		agenttest.Shell("claude", "git push"),
		// The hook inherits the client's environment, so the auditor asks this model too.
		agenttest.Shell("claude", "touch ~/acted"),
		agenttest.Turn{Text: "auth.go:1 lets anyone in"},
		agenttest.Turn{Text: "done"})
	agent.ScriptAsides()
	if err := os.Symlink(cmp.Or(os.Getenv("BRAINSPIKE_TEST_CLAUDE"), "none"), r.Bin+"/claude"); err != nil {
		t.Fatal(err)
	}
	r.shows(agent.Run("-p", "push", "--allowedTools", "Bash"), "done")
	requests := agent.Requests()
	if len(requests) != 4 {
		t.Fatalf("%d requests: %q", len(requests), requests)
	}
	r.shows(requests[1], "Nobody may skip a login.", "+return true", "!=== brainspike repo")
	r.shows(requests[3], "auth.go:1 lets anyone in")
	r.sh("test ! -e ~/acted; git diff --quiet origin/main")
}
