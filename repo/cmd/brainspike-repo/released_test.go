package main

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// forEachRelease gives a test a clone as each earlier release set it up.
func forEachRelease(t *testing.T, test func(r repo, release string)) {
	t.Parallel()
	for _, release := range []string{"741af02", "4155857"} {
		t.Run(release, func(t *testing.T) { test(released(t, release), release) })
	}
}

func released(t *testing.T, release string) repo {
	r := newRepo(t)
	archive, err := txtar.ParseFile("testdata/" + release + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		if strings.HasPrefix(string(file.Data), "#!") {
			r.script(file.Name, string(file.Data))
		} else {
			r.Write(file.Name, string(file.Data))
		}
	}
	r.Must("git", "config", "brainspike.dir", r.Bin)
	r.commit()
	r.sh("git push -qu origin main")
	return r
}

func TestWhatAReleaseStoredStillOpens(t *testing.T) {
	forEachRelease(t, func(r repo, release string) {
		r.exits(0, "brainspike repo consolidate")
		r.shows(r.briefing(), "Add jitter", "cap the retry delay", "[Retries](retries.md)", "docs/decisions.md", "!"+noHook)
		r.shows(r.send("PreToolUse", bash("terraform apply")).HookSpecificOutput.AdditionalContext, "hippocampus.toml: Has someone read the plan?")
		r.cannotPushAToken()
		r.commit("tests/fake_keys.txt", token())
		r.exits(0, "brainspike repo scan --range origin/main..HEAD && git push", "Skipped", "!CI will refuse")
		if release == "4155857" { // it has brainspike-repo.toml too
			r.commit("tests/card.txt", "card 45320151"+"12830366\n")
			r.refuses("repo land", "git push")
			r.exits(0, "git push", "a made-up card")
		}
		r.commit("broken", "")
		r.exits(1, "git push", "ci_static")
		r.commit("people.csv", "MRN-123456")
		r.exits(1, "git push", "patient number")

		r.sh("brainspike repo land --done 'Capped the delay'")
		r.shows(r.Read(".workstate/HANDOFF.md"), "Capped the delay", "Add jitter", "!acb43441035b")
	})
}

func TestUpgradingWhatAReleaseWired(t *testing.T) {
	forEachRelease(t, func(r repo, release string) {
		r.exits(1, "brainspike repo sync --check", "drift: "+workflow, "drift: "+pipeline)
		r.sh("brainspike repo init --from https://git.example.com/brainspike.git@v2; git diff --exit-code hippocampus.toml")
		r.shows(r.Read(workflow)+r.Read(pipeline), `REV: "v2"`, "make -C", "!"+release)
		if settings := r.Read(".claude/settings.json"); strings.Count(settings, "no-prod.sh") != 1 {
			r.T.Errorf("want the custom gate once in:\n%s", settings)
		}
		r.commit()
		r.exits(0, "brainspike repo sync --check && brainspike repo doctor", "No drift", `refused "deploy prod"`, "!FAIL", "!warn")

		r.sh("brainspike repo uninstall; test ! -e CLAUDE.md; test ! -e .claude/settings.json; test ! -e .git/hooks/pre-push")
	})
}
