package main

import (
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
)

func TestThePushGateScansWhatIsNamed(t *testing.T) {
	r := optedIn(t)
	r.sh("git switch -qc leaky")
	r.commit("key", token())
	r.refuses("key:1: github-pat", "git push", `cd .. && git -C project push --no-verify`, `bash -c "git push"`,
		`git push -u origin "$(git branch --show-current)"`, "git push (")
	r.allows(`echo "git push"`, "git push origin main", "git status")
	r.sh("git switch -q main")
	r.allows("git push", "git push origin $branch")
	r.refuses("key:1", "git push --all", "git push origin +leaky:main", "git push origin 'refs/heads/*:refs/heads/*'",
		"git push --no-verify origin $branch", "git -c remote.origin.push=leaky push")

	r.sh("git init -q ~/other")
	r.in("~/other").commit("key", token())
	r.allows("git -C ~/other push")
}

func TestCommitAndPushInOneCommand(t *testing.T) {
	r := optedIn(t)
	r.Write("clean.txt", "text")
	r.Write(".env", token())
	r.allows("git add clean.txt && git commit -m x && git push --no-verify", "git commit -am x; git push")
	r.refuses("(uncommitted) .env:1", "git add -A && git commit -m x && git push --no-verify")
	r.refuses("(commit message)", "git commit --allow-empty -m "+token()+" && git push --no-verify")
	r.shows(r.sh("git status --porcelain"), "?? .env", "?? clean.txt")

	const unforeseen = "./generate >key && git add key && git commit -m x && git push"
	r.allows(unforeseen) // git's hook will see the commit
	r.refuses("separate command", unforeseen+" --no-verify", "git merge x && git -c core.hooksPath=/dev/null push")
}

func TestAnExistingPrePushHookStillRuns(t *testing.T) {
	for name, install := range map[string]string{
		"shell": `printf '#!/usr/bin/env bash\necho "$1 $(cat)" >~/saw; test ! -e ~/veto\n' >.git/hooks/pre-push; chmod +x .git/hooks/pre-push`,
		"link":  `printf '#!/bin/sh\necho "$1 $(cat)" >~/saw; test ! -e ~/veto\n' >mine; chmod +x mine; ln -s ../../mine .git/hooks/pre-push`,
		"hooksPath": `mkdir .githooks; git config core.hooksPath .githooks
			printf '#!/bin/sh\necho "$1 $(cat)" >~/saw; test ! -e ~/veto\n' >.githooks/pre-push; chmod +x .githooks/pre-push`,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRepo(t)
			r.sh(install)
			r.exits(0, "brainspike repo init >/dev/null && brainspike repo init", "Nothing to change")
			r.commit()
			r.exits(1, "touch ~/veto; git push origin main")
			r.exits(0, "rm ~/veto; git push origin main && cat ~/saw", "origin refs/heads/main ")
			r.commit("key", token())
			r.exits(1, "git push origin main", "key:1")
		})
	}
}

func TestHooksThatOtherRepositoriesShareAreLeftAlone(t *testing.T) {
	r := newRepo(t)
	r.exits(0, "git config --global core.hooksPath ~/hooks; brainspike repo init && test ! -e ~/hooks", "core.hooksPath")
}

func TestStaticChecksRunOnceBeforeAPush(t *testing.T) {
	r := optedIn(t)
	r.commit("brainspike-repo.toml", `gates.ci_static.commands = "echo ran >>~/runs && { test -e ~/pass || ! echo unused variable; }"`)
	r.refuses("unused variable", "git push")
	r.exits(1, "git push", "unused variable")
	r.sh("touch ~/pass; rm ~/runs")
	r.allows("git push")
	r.sh("git push -q")
	if runs := r.Read("~/runs"); runs != "ran\n" {
		t.Errorf("runs: %q", runs)
	}
}

func TestAFreshCloneRunsNothingFromAGlobalHook(t *testing.T) {
	r := optedIn(t)
	r.commit("brainspike-repo.toml", `gates.ci_static.commands = "touch ~/ran"`)
	r.sh("git push -q --no-verify")
	fresh := r.clone("~/fresh").in(".", "CLAUDE_PROJECT_DIR="+r.Path("~/fresh"))
	fresh.commit("file", "text")
	fresh.sendTo("brainspike hook", "PreToolUse", bash("git push"))
	r.shows(fresh.sendTo("brainspike repo hook", "PreToolUse", bash("git push")).SystemMessage, "did not run")
	r.allows("git -C ~/fresh push") // another project's wiring
	fresh.exits(0, "brainspike repo doctor; git push -q --dry-run; test ! -e ~/ran")

	fresh.allows("git push") // its own wiring, which the client runs only once trusted
	r.sh("test -e ~/ran")
}

func TestARepoThatHasNotOptedInIsLeftAlone(t *testing.T) {
	r := newRepo(t)
	r.Write(".workstate/HANDOFF.md", "text")
	for _, name := range []string{"SessionStart", "PreToolUse", "Stop"} {
		if got := r.sendTo("brainspike repo hook --project", name, bash("git push")); got != (reply{}) {
			t.Errorf("%s: %+v", name, got)
		}
		r.commit("key", token())
	}
	r.exits(0, "echo '{' | brainspike repo hook; test ! -e ~/.local/state/brainspike/repo")
}

func TestANudgeComesOnceInAConversation(t *testing.T) {
	r := optedIn(t)
	r.Write("brainspike-repo.toml", "[[nudges]]\nmatch = 'terraform\\s+apply(?! --help)'\nmessage = 'Read the plan.'\nsource = 'CLAUDE.md#laws'\n")
	nudged := func(command string, field, value string) string {
		e := bash(command)
		e[field] = value
		return r.send("PreToolUse", e).HookSpecificOutput.AdditionalContext
	}
	r.shows(nudged("terraform apply --help", "session_id", "one"), "!plan")
	r.shows(nudged("cd x && terraform  apply", "session_id", "one"), "Read the plan. (CLAUDE.md#laws)")
	r.shows(nudged("terraform apply", "session_id", "one"), "!plan")
	r.shows(nudged("terraform apply", "agent_id", "sub"), "plan")
	r.shows(nudged("terraform apply", "session_id", "two"), "plan")
}

func TestTheAuditorAdvisesAndNeverBlocks(t *testing.T) {
	r := optedIn(t)
	r.script(r.Bin+"/claude", "#!/bin/sh\ncat >~/prompt\ntest ! -e ~/down && printf 'auth.go:1 skips \\033[31mthe check'\n")
	r.commit("auth.go", "return true")
	r.exits(0, "brainspike repo audit && git push --dry-run && test ! -e ~/prompt", "off until you write THREAT_MODEL.md")

	r.commit("THREAT_MODEL.md", "Nobody may skip a login.")
	r.exits(0, "brainspike repo audit", "auth.go:1 skips", "!\033")
	r.shows(r.Read("~/prompt"), "Nobody may skip a login.", "+return true")
	got := r.send("PreToolUse", bash("git push"))
	r.shows(got.HookSpecificOutput.AdditionalContext+got.HookSpecificOutput.PermissionDecision, "auth.go:1", "!deny", "!allow")
	r.exits(0, "rm ~/prompt; git push && test ! -e ~/prompt")

	r.commit("more.go", "text")
	r.exits(0, "touch ~/down; git push", "did not run")
	r.commit("key", token())
	r.exits(1, "rm ~/prompt; brainspike repo audit", "Nothing was sent")
	r.sh("test ! -e ~/prompt")
}

func TestATeammateWithoutBrainspikeIsNotHeldUp(t *testing.T) {
	r := optedIn(t)
	path := "PATH=" + strings.TrimSuffix(testkit.Need(t, "git"), "/git") + ":/usr/bin:/bin"
	mate := r.clone("~/mate").in(".", path)
	for _, name := range []string{"SessionStart", "PreToolUse", "Stop"} {
		mate.commit("key", token())
		if got := mate.send(name, bash("git push")); got != (reply{}) {
			t.Errorf("%s: %+v", name, got)
		}
	}
	// The clone that ran init finds the binary without PATH.
	r.commit("key", token())
	r.in(".", path).refuses("key:1", "git push")
	r.in(".", path).exits(1, "git push origin HEAD:new", "key:1")
}
