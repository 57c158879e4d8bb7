package main

import (
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
)

const (
	workflow = ".github/workflows/brainspike.yml"
	pipeline = ".gitlab-ci.yml"
)

func withBothCIHosts(t *testing.T) repo {
	r := newRepo(t)
	r.sh("brainspike repo init --ci github --from https://git.example.com/brainspike.git@v1; brainspike repo init --ci gitlab")
	r.commit()
	return r
}

func TestFormattingIsNotDrift(t *testing.T) {
	testkit.Need(t, "prettier")
	r := withBothCIHosts(t)
	r.commit("lefthook.yml", "", ".pre-commit-config.yaml", "repos: []\n")
	r.sh("brainspike repo sync")
	for _, options := range []string{"", "--single-quote --tab-width 4 --print-width 40 --prose-wrap always --end-of-line crlf"} {
		r.sh("prettier --write " + options + " .")
		r.commit()
		r.exits(0, "brainspike repo sync --check && brainspike repo sync && git diff --exit-code", "No drift")
		r.shows(r.briefing(), "!---")
	}
	r.sh("brainspike repo uninstall")
	r.exits(1, "git grep -i -e gated -e brainspike -- CLAUDE.md .claude '*.yml' '*.yaml'")
}

func TestDriftMeansThatAGateChanged(t *testing.T) {
	r := withBothCIHosts(t)
	for _, c := range []struct {
		file, old, edited string
		status            int
	}{
		{workflow, "checkout@v5", "checkout@v6", 0},
		{workflow, "setup-go@v6", "setup-go@0123456789abcdef0123456789abcdef01234567 # v7.0.0", 0},
		{workflow, "ubuntu-latest", "[self-hosted, linux]", 0},
		{workflow, "trufflehog:3.", "trufflehog:4.", 0},
		{workflow, "      - name: Secret scan", "      - run: ./sign-in.sh\n      - name: Secret scan", 0},
		{pipeline, "image: golang:", "tags: [docker]\n  image: mirror.example.com/golang:", 0},
		{workflow, "  pull_request:\n", "", 1},
		{workflow, "  push:\n", "  push:\n    paths: [docs]\n", 1},
		{workflow, "    timeout-minutes: 30", "    continue-on-error: true", 1},
		{workflow, "fetch-depth: 0", "fetch-depth: 1", 1},
		{workflow, `..HEAD" || status=1`, `..HEAD" || true`, 1},
		{workflow, " --fail", "", 1},
		{pipeline, "except: [schedules]", "except: [schedules]\n  allow_failure: true", 1},
		{pipeline, `exit "$status"`, "exit 0", 1},
		{".claude/settings.json", `"matcher": "Bash"`, `"matcher": "Read"`, 1},
	} {
		r.edit(c.file, c.old, c.edited)
		edited := r.Read(c.file)
		r.exits(c.status, "brainspike repo sync --check # "+c.file+": "+c.old[:5])
		r.sh("brainspike repo sync; brainspike repo sync --check")
		if kept := r.Read(c.file) == edited; kept != (c.status == 0) {
			t.Errorf("%s with %q: sync kept the edit: %v", c.file, c.edited, kept)
		}
		r.sh("git checkout -q .")
	}

	r.edit(workflow, "checkout@v5", "checkout@v6")
	r.sh("brainspike repo init --from https://git.example.com/brainspike.git@v2")
	r.shows(r.Read(workflow), "checkout@v6", `BRAINSPIKE_REV: "v2"`)
}

func TestAnotherCI(t *testing.T) {
	r := withBothCIHosts(t)
	const command = `brainspike repo scan --range "$BASE..HEAD" && brainspike repo sync --check`
	r.exits(0, "brainspike repo init --ci none", "delete "+workflow, "delete "+pipeline, command)
	r.exits(0, "brainspike repo init && brainspike repo sync && test ! -e .github", "Nothing to change")
	r.commit()
	r.sh("git push -qu origin main")
	runner := r.clone("~/runner").in(".", "BASE=origin/main")
	runner.exits(0, command)
	runner.commit("key", token())
	runner.exits(1, command, "key:1")
	r.exits(0, "brainspike repo init --ci github && ! grep ^ci brainspike-repo.toml", "create "+workflow)
}
