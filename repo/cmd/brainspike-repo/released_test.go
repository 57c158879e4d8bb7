package main

import (
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

// released is a clone as the first release set it up.
func released(t *testing.T) repo {
	r := newRepo(t)
	archive, err := txtar.ParseFile("testdata/released.txtar")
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

func TestARepoOfTheFirstReleaseKeepsWorking(t *testing.T) {
	r := released(t)
	r.exits(0, "brainspike repo sync --check && brainspike repo sync && brainspike repo consolidate", "No drift", "Nothing to change")
	r.exits(0, "brainspike repo doctor", "!FAIL", "!warn")
	r.shows(r.briefing(), "Add jitter", "cap the retry delay", "[Retries](retries.md)", "docs/decisions.md", "!"+noHook)
	r.cannotPushAToken()
	r.commit("tests/fake_keys.txt", token())
	r.exits(0, "brainspike repo scan --range origin/main..HEAD && git push", "Skipped", "!CI will refuse")
	r.commit("broken", "")
	r.exits(1, "git push", "ci_static")
	r.commit("people.csv", "MRN-123456")
	r.exits(1, "git push", "patient number")

	r.sh("brainspike repo land --done 'Capped the delay'")
	r.shows(r.Read(".workstate/HANDOFF.md"), "Capped the delay", "Add jitter", "!acb43441035b")
}

func TestUpgradingARepoOfTheFirstRelease(t *testing.T) {
	r := released(t)
	r.commit(".husky/pre-commit", "true\n")
	r.exits(0, "brainspike repo sync --check", "No drift", "not in .husky/pre-push")

	r.exits(0, "brainspike repo sync", "create .husky/pre-push")
	r.sh("git checkout -q .; brainspike repo init --from https://git.example.com/brainspike.git@v2")
	r.shows(r.Read(workflow)+r.Read(pipeline), `REV: "v2"`, "!741af02")

	r.sh("brainspike repo uninstall; test ! -e CLAUDE.md; test ! -e .claude/settings.json; test ! -e .git/hooks/pre-push")
}
