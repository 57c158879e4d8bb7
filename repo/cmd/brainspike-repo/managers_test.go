package main

import (
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
)

// hookManager is a real tool, with a config whose own pre-push job writes ~/ran.
type hookManager struct {
	program, install string
	file, config     string
}

var hookManagers = []hookManager{
	{"husky", "husky", ".husky/pre-push", "touch ~/ran\n"},
	{"lefthook", "lefthook install", "lefthook.yml", "# Ours\npre-push:\n  commands:\n    own:\n      files: echo lefthook.yml\n      run: touch ~/ran\n"},
	{"pre-commit", "pre-commit install", ".pre-commit-config.yaml", `# Ours
default_install_hook_types: [pre-commit, pre-push]
default_stages: [pre-commit]
repos:
  - repo: local
    hooks:
      - {id: own, name: own, language: system, entry: sh -c 'touch ~/ran', always_run: true, stages: [pre-push]}
`},
}

func forEachManager(t *testing.T, test func(r repo, m hookManager)) {
	t.Parallel()
	for _, m := range hookManagers {
		t.Run(m.program, func(t *testing.T) {
			testkit.Need(t, m.program)
			test(newRepo(t), m)
		})
	}
}

const noHook = "does not run the push gate"

func TestTheGateOutlastsAHookManager(t *testing.T) {
	forEachManager(t, func(r repo, m hookManager) {
		r.commit(m.file, m.config)
		r.sh(m.install)
		r.exits(0, "brainspike repo init", "update "+m.file)
		r.exits(0, m.install+" && brainspike repo init", "Nothing to change")
		r.commit()
		r.exits(0, "git push -qu origin main && test -e ~/ran")
		r.cannotPushAToken()
		r.exits(0, "brainspike repo doctor --git-hook", "git runs it")

		// The push changes no file, and still sends the token.
		r.commit("gone.txt", token())
		r.exits(1, "git rm -q gone.txt; git commit -qm remove; git push", "gone.txt:1")
		r.exits(1, "git branch leaky; git reset -q --hard origin/main; git commit -q --allow-empty -m clean; git push origin main leaky", "gone.txt:1")

		// A teammate only installs the manager's hooks.
		mate := r.clone("~/mate")
		mate.shows(mate.briefing(), noHook)
		mate.sh(m.install)
		mate.shows(mate.briefing(), "!"+noHook)
		mate.cannotPushAToken()

		r.sh("brainspike repo uninstall")
		if got := r.Read(m.file); got != m.config {
			r.T.Errorf("uninstall left %s as:\n%s", m.file, got)
		}
		r.commit("key", token())
		r.exits(0, "rm ~/ran; git push && test -e ~/ran")
	})
}

func TestAHookManagerThatComesLater(t *testing.T) {
	forEachManager(t, func(r repo, m hookManager) {
		r.sh("brainspike repo init")
		r.commit(m.file, m.config)
		r.sh(m.install)
		if m.program != "pre-commit" { // which goes on running the hook that it found
			r.shows(r.briefing(), noHook)
			r.exits(1, "brainspike repo doctor --git-hook", noHook)
		}
		r.exits(1, "brainspike repo sync --check", "drift: "+m.file)
		r.sh("brainspike repo sync")
		r.commit()
		r.exits(0, m.install+" && git push -qu origin main && test -e ~/ran && brainspike repo sync --check")
		r.cannotPushAToken()
	})
}

func TestAManagerWithNoPrePushHookYet(t *testing.T) {
	configs := map[string][2]string{
		"husky":      {"package.json", `{"scripts": {"prepare": "husky"}}`},
		"lefthook":   {"lefthook.yml", "pre-commit:\r\n  jobs:\r\n    - run: 'true'\r\n"},
		"pre-commit": {".pre-commit-config.yaml", "repos: []\n"},
	}
	forEachManager(t, func(r repo, m hookManager) {
		// Where .claude/ is ignored, only the manager's config reaches a teammate.
		r.commit(configs[m.program][0], configs[m.program][1], ".gitignore", ".claude/\n")
		r.sh("brainspike repo init")
		r.commit()
		r.cannotPushAToken()
		r.sh(m.install + "; git push -qu origin main")
		r.cannotPushAToken()
		mate := r.clone("~/mate")
		mate.sh(m.install)
		mate.cannotPushAToken()
	})
}

func TestLefthookReadsTheGateInEachFormat(t *testing.T) {
	for file, config := range map[string]string{
		"lefthook.toml":        "source_dir = 'tools'\n[pre-commit.commands.own]\nrun = 'true'\n",
		".lefthook.json":       `{"pre-push": {"commands": {"own": {"run": "true"}}}}`,
		".config/lefthook.yml": "\ufeff# Only the comments that lefthook writes\n",
	} {
		t.Run(file, func(t *testing.T) {
			testkit.Need(t, "lefthook")
			r := newRepo(t)
			r.commit(file, config)
			r.sh("brainspike repo init; rm .git/hooks/pre-push; lefthook install")
			r.commit()
			r.cannotPushAToken()
		})
	}
}

func TestLefthookCannotSkipTheGate(t *testing.T) {
	for name, files := range map[string][]string{
		"only":         {"lefthook.yml", "pre-push:\n  only:\n    - ref: main\n"},
		"skip":         {"lefthook.toml", "[pre-push]\nskip = [{ref = 'feat*'}]\n"},
		"exclude_tags": {"lefthook.json", `{"pre-push": {"exclude_tags": ["brainspike.sh"]}}`},
		"local":        {"lefthook.yml", "colors: false\n", "lefthook-local.yml", "pre-push: {skip: true}\n"},
		"extends": {"lefthook.yml", "extends: [a.yml]\n", "a.yml", "extends: ['b*.yml']\n",
			"b.yml", "pre-push: {scripts: {brainspike.sh: {skip: true}}}\n"},
		"a command of the team's own": {"lefthook.yml", "pre-push:\n  jobs:\n    - {run: 'brainspike repo pre-push -- {0}', skip: true}\n"},
	} {
		t.Run(name, func(t *testing.T) {
			testkit.Need(t, "lefthook")
			r := newRepo(t)
			r.commit(files...)
			r.sh("lefthook install; brainspike repo init; git switch -qc feature")
			r.commit()
			r.cannotPushAToken()
			r.exits(0, "lefthook install && brainspike repo doctor --git-hook && brainspike repo sync", "Nothing to change")
			r.cannotPushAToken()
			r.sh("git push -q origin feature")

			mate := r.clone("~/mate", "--branch", "feature")
			mate.sh("lefthook install")
			mate.cannotPushAToken()

			r.sh("brainspike repo uninstall; test ! -e .lefthook")
			if got := r.Read(files[0]); got != files[1] {
				t.Errorf("uninstall left:\n%s", got)
			}
		})
	}
}

func TestFromLefthooksRCTheGateRunsOnceAndOnlyAtAPush(t *testing.T) {
	testkit.Need(t, "lefthook")
	r := newRepo(t)
	r.commit("brainspike-repo.toml", "gates.ci_static.commands = 'echo gate >>~/ran'\n", "lefthook.yml",
		"pre-commit: {jobs: [{run: echo commit >>~/ran}]}\npre-push:\n  only: [{ref: main}]\n  jobs: [{run: grep -o ^refs/heads/main >>~/ran, use_stdin: true}]\n")
	r.sh("brainspike repo init; rm .git/hooks/pre-push; lefthook install")
	r.commit()
	r.sh("git push -qu origin main")
	if got := r.Read("~/ran"); got != "commit\ngate\nrefs/heads/main\n" {
		t.Errorf("ran:\n%s", got)
	}
}

func TestDoctorSeesALefthookSkipThatComesLater(t *testing.T) {
	testkit.Need(t, "lefthook")
	r := newRepo(t)
	r.commit("lefthook.yml", "colors: false\n", ".gitignore", "lefthook-local.yml\n")
	r.sh("brainspike repo init; rm .git/hooks/pre-push; lefthook install")
	r.commit()
	// With an rc file of the user's own, only git's hook can hold the gate.
	r.Write("lefthook-local.yml", "rc: ~/.lefthookrc\npre-push: {skip: true}\n")
	r.exits(1, "lefthook install; brainspike repo doctor", "FAIL  pre-push", "lefthook-local.yml sets pre-push.skip")
	r.shows(r.briefing(), noHook)
	r.exits(0, "brainspike repo sync", "may skip the push gate")
	r.cannotPushAToken()
}

func TestDoctorSeesThatLefthookIsGone(t *testing.T) {
	testkit.Need(t, "lefthook")
	r := newRepo(t)
	r.commit("lefthook.yml", "colors: false\n")
	r.sh("brainspike repo init; rm .git/hooks/pre-push; lefthook install")
	r.commit()
	r.sh("mkdir ~/bin; for program in brainspike git; do ln -s $(command -v $program) ~/bin; done")
	r = r.in(".", "PATH="+r.Path("~/bin")+":/usr/bin:/bin")
	if r.Exec("", "sh", "-c", "command -v lefthook").Code == 0 {
		t.Skip("lefthook is in a system folder, and cannot be taken off PATH")
	}
	// The hook still has the path of the program that wrote it.
	r.exits(0, "brainspike repo doctor --git-hook")
	r.cannotPushAToken()

	r.sh(`sed -i.old 's|^\( *elif \)/|\1/gone/|' .git/hooks/pre-push; sh .git/hooks/pre-push </dev/null | grep "Can't find lefthook"`)
	r.exits(1, "brainspike repo doctor", "FAIL  pre-push")
	r.shows(r.briefing(), noHook)
	r.sh("brainspike repo sync")
	r.cannotPushAToken()
}

func TestPreCommitsOtherHooksAreNamed(t *testing.T) {
	testkit.Need(t, "pre-commit")
	r := newRepo(t)
	r.sh("git init -q ~/hooks")
	hook := "  name: own\n  language: system\n  entry: 'true'\n  always_run: true\n  stages: [pre-commit, pre-push]\n"
	rev := r.in("~/hooks").commit(".pre-commit-hooks.yaml", "- id: tidy\n"+hook+"- id: staged\n"+hook)
	r.commit(".pre-commit-config.yaml", "repos:\n  - repo: "+r.Path("~/hooks")+"\n    rev: '"+rev+"'\n    hooks:\n      - id: tidy\n      - {id: staged, stages: [pre-commit]}\n")
	r.exits(0, "brainspike repo init", "does: tidy. To keep", "needs pre-commit 3.2.0")
	r.edit(".pre-commit-config.yaml", "- id: tidy", "- {id: tidy, stages: [pre-commit]}")
	r.commit()
	r.exits(0, "pre-commit install && git push origin main", "brainspike push gate", "!own...")
}

func TestACloneWithoutTheHookIsTold(t *testing.T) {
	r := optedIn(t)
	mate := r.clone("~/mate")
	start := mate.send("SessionStart", nil)
	r.shows(start.SystemMessage, noHook, "brainspike repo sync")
	r.shows(start.HookSpecificOutput.AdditionalContext, noHook)
	mate.exits(1, "brainspike repo doctor", "FAIL  pre-push", noHook)
	r.shows(mate.Exec("", "brainspike", "doctor").Stdout, noHook)

	mate.sh("brainspike repo sync")
	r.shows(mate.briefing()+mate.Exec("", "brainspike", "doctor").Stdout, "!"+noHook, "git runs it")
	if out := r.sh("git init -q ~/plain; brainspike repo doctor --git-hook ~/plain"); out != "" {
		t.Errorf("a repository without gates: %s", out)
	}
}

func TestDoctorWarnsOfWiringThatGitIgnores(t *testing.T) {
	r := newRepo(t)
	r.Write(".gitignore", ".claude/\n")
	r.sh("brainspike repo init")
	r.commit()
	r.exits(0, "brainspike repo doctor", "warn  wiring: git ignores .claude/settings.json")
}
