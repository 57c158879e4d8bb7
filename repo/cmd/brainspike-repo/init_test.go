package main

import (
	"strings"
	"testing"
)

const ownSettings = `{"permissions": {"allow": ["Bash(ls)"]}, "hooks": {"Stop": [{"hooks": [
  {"type": "command", "command": ".claude/hooks/check-secrets.sh"}]}]}}`

func TestInitMergesAndIsIdempotent(t *testing.T) {
	r := newRepo(t)
	r.sh("ln -s AGENTS.md CLAUDE.md")
	r.commit(".claude/settings.json", ownSettings, "AGENTS.md", "# Mine\r\nUse tabs.", ".gitignore", "dist",
		".claude/skills/consolidate/SKILL.md", "my own skill")
	r.exits(0, `brainspike repo init --dry-run && test -z "$(git status --porcelain)" && test ! -e .git/hooks/pre-push && ! git config brainspike.dir`,
		"would create .memory/MEMORY.md", "would update .claude/settings.json")

	r.exits(0, "brainspike repo init", "job will fail", "!vendored")
	r.shows(r.Read(".claude/settings.json"), `{"permissions": {"allow": ["Bash(ls)"]}`, "check-secrets.sh", "brainspike repo hook", "!"+r.Bin)
	r.shows(r.Read("AGENTS.md"), "# Mine\r\nUse tabs.\r\n\r\n## Laws\r\n", "🔴 gated", "🟡 nudged", "⚪ advisory")
	r.sh("test -s brainspike-repo.toml; test ! -e hippocampus.toml")
	r.shows(r.Read(".gitignore"), "dist\n.claude/settings.local.json\n")
	r.shows(r.Read(".claude/skills/consolidate/SKILL.md"), "my own skill")
	r.commit("THREAT_MODEL.md", "", ".memory/MEMORY.md", "mine")
	r.exits(0, `test -L CLAUDE.md && brainspike repo init && brainspike repo sync && brainspike uninstall && test -z "$(git status --porcelain)"`, "Nothing to change", "!vendored")
}

func TestInitWritesNothingOnAnError(t *testing.T) {
	r := newRepo(t)
	for _, c := range [][2]string{
		{`mkdir .claude; echo '{"hooks": ' >.claude/settings.json; brainspike repo init`, "settings.json:1"},
		{`printf 'a: [' >.gitlab-ci.yml; brainspike repo init`, ".gitlab-ci.yml"},
		{`mkdir ~/out; ln -s ~/out .claude; brainspike repo init`, "outside the worktree"},
		{`brainspike repo init --from https://me:pw@example.com/x.git`, "password"},
		{`brainspike repo init --ci jenkins`, "github or gitlab"},
		{`brainspike repo sync --check`, "has not opted in"},
	} {
		r.exits(2, c[0], c[1])
		r.sh("test ! -e brainspike-repo.toml; git clean -qfd")
	}
}

func TestSyncFollowsTheConfig(t *testing.T) {
	r := optedIn(t)
	r.clone("~/mate").exits(0, "brainspike repo sync --check && brainspike repo sync && test -x .git/hooks/pre-push")
	r.Write("my gates/no.sh", "#!/bin/sh\n")
	r.Write("hippocampus.toml", "[[gates.custom]]\npath = 'my gates/no.sh'\nevent = 'PreToolUse'\nmatcher = 'Bash'\n[paths]\ndecision_log = 'log.md'\n")
	r.exits(2, "brainspike repo sync", `hippocampus.toml:2: "my gates/no.sh" is not tracked`, `hippocampus.toml:6: "log.md" does not exist`)
	r.exits(2, "touch log.md; git add -A; brainspike repo sync", "hippocampus.toml:2", "not executable")
	r.exits(1, "chmod +x my*/*; git add -A; brainspike repo sync --check", "drift: .claude/settings.json", "drift: .claude/skills/landing-the-plane/SKILL.md")
	r.exits(0, "brainspike repo sync && brainspike repo sync --check && cat .claude/settings.json .claude/skills/*/*", "'my gates/no.sh'", "`log.md`")
	r.exits(0, "git rm -qf hippocampus.toml; brainspike repo sync && git diff --exit-code HEAD .claude")

	r.exits(1, "rm -r .github; brainspike repo sync --check", "drift: .github")
	r.Write("hippocampus.toml", "[scan]\nfixture_allowlist = [\n'my gates',\n'*.md',\n]")
	r.exits(2, "brainspike repo sync", `:3: "my gates" is a folder`, `:4: "*.md" is a pattern`)
}

func TestInitOffersToReplaceAVendoredEngine(t *testing.T) {
	r := newRepo(t)
	r.script(".claude/adopter-hooks/lint.sh", "#!/bin/sh\n")
	kept := []string{
		"hippocampus.toml", "[[gates.custom]]\npath = '.claude/adopter-hooks/lint.sh'\nevent = 'Stop'\n",
		".memory/MEMORY.md", "routes", ".workstate/HANDOFF.md", "baton", "CLAUDE.md", "- 🔴 No secrets in git\n",
	}
	r.commit(append([]string{
		".claude/settings.json", `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "bash .claude/hooks/landing_gate.sh"},
			{"type": "command", "command": ".claude/hooks/beep.sh"}, {"type": "command", "command": "say done"},
			{"type": "command", "command": ".claude/adopter-hooks/lint.sh"}]}]}}`,
		"scripts/hippocampus_sync.py", "",
		".claude/skills/consolidate/SKILL.md", "python3 scripts/x.py",
		".gitlab-ci.yml", "drift:\n  script:\n    - python3 scripts/hippocampus_sync.py check\n\nunit:\n  script: [make]\n",
		".github/workflows/floor.yml", "jobs:\n  drift:\n    steps:\n      - run: python3 scripts/hippocampus_sync.py check\n",
	}, kept...)...)

	r.exits(0, "brainspike repo init && git diff --exit-code .claude .gitlab-ci.yml", "landing_gate.sh", "--replace-vendored")
	r.exits(2, "brainspike repo sync", "--replace-vendored")
	r.exits(0, "echo y | brainspike repo init", "delete .github/workflows/floor.yml", "Kept the Stop hook .claude/hooks/beep.sh")
	settings := r.Read(".claude/settings.json")
	r.shows(settings, "!landing_gate", "beep.sh", "say done", "brainspike repo hook")
	if n := strings.Count(settings, "lint.sh"); n != 1 {
		t.Errorf("the custom gate is wired %d times", n)
	}
	r.shows(r.Read(".gitlab-ci.yml")+r.Read(".claude/skills/consolidate/SKILL.md"), "!python3", "unit:", "brainspike-floor:")
	for i := 0; i < len(kept); i += 2 {
		if got := r.Read(kept[i]); got != kept[i+1] {
			t.Errorf("%s became %q", kept[i], got)
		}
	}
	r.exits(0, "brainspike repo init && brainspike repo doctor", "Nothing to change")
}

func TestDoctorTripsEveryGate(t *testing.T) {
	r := optedIn(t)
	r.script("gates/no-prod.sh", "#!/bin/sh\n! grep -q prod || exit 2\n")
	r.commit("hippocampus.toml", `
		gates.ci_static.commands = "touch ~/ran"
		gates.custom = [{path = "gates/no-prod.sh", event = "PreToolUse", matcher = "Bash", trip = "deploy prod"}]
		nudges = [{match = '\b(terraform|tofu)\s+apply(?! -h)', message = "Read the plan."}]`)
	const state = "git status --porcelain; git for-each-ref; git -C ~/origin.git for-each-ref; ls ~ ~/.local/state/brainspike/repo 2>&1 || true"
	r.sh("brainspike repo sync")
	before := r.sh(state)
	r.exits(0, "brainspike repo doctor", "!FAIL", "ok    briefing", "ok    landing", "ok    secret-scan", "ok    pre-push", "ok    ci-scan",
		"ok    drift", "ok    ci-static", "ok    gates/no-prod.sh", "ok    nudge", "warn  ci-floor")
	if after := r.sh(state); after != before {
		t.Errorf("doctor changed\n%s\ninto\n%s", before, after)
	}

	r.script("gates/no-prod.sh", "#!/bin/sh\n! grep -q prod\n")
	r.sh("echo '{}' >.claude/settings.json; rm .git/hooks/pre-push; echo '- 🔴 Never deploy on a Friday.' >>CLAUDE.md")
	r.exits(1, "brainspike repo doctor", "FAIL  wiring", "FAIL  briefing", "FAIL  landing", "FAIL  secret-scan", "FAIL  pre-push",
		"FAIL  ci-static", "FAIL  gates/no-prod.sh", "FAIL  nudge", "FAIL  laws: CLAUDE.md:12")
}

func TestDoctorNeedsNoCommitAndNoFullHistory(t *testing.T) {
	r := newRepo(t)
	r.exits(0, "brainspike repo init && brainspike repo doctor")
	r.commit()
	r.commit("a", "1")
	r.sh("git push -q origin main")
	r.clone("~/shallow", "--depth=1").exits(0, "git switch -q --detach; brainspike repo sync && brainspike repo doctor")
}

func TestAClonesTextCannotSteerTheTerminal(t *testing.T) {
	r := optedIn(t)
	r.commit("lefthook.yml", "extends: [\"a\\e[2J.yml\"]\n", "brainspike-repo.toml", "\"b\\u001b[2J\" = 1\n\"b\\u001b[2J\" = 2\n")
	r.exits(2, "brainspike repo sync", "brainspike-repo.toml", "!\x1b")
	r.exits(2, `brainspike repo doctor "$(printf 'absent\033[2J')"`, "absent", "!\x1b")
}
