package main

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/brainspike/brainspike/internal/testkit"
)

// publish makes a git repository whose `make install` copies the binaries under
// test. Compiling them once more for each job would take minutes.
func (r repo) publish() string {
	source := r.in("~/source")
	r.sh("git init -q ~/source")
	source.commit("Makefile", "install:\n\tcp -R '"+r.Bin+"' \"$$GOBIN\"\n")
	pinned := source.sh("git rev-parse --short HEAD")
	source.commit("Makefile", "does not build")
	return "file://" + source.Dir + "@" + pinned
}

// floor runs the floor job of a fresh clone at branch, as its host would after a
// push that moved it from before.
func (r repo) floor(host, branch, before string, status int, wants ...string) {
	r.T.Helper()
	r.sh("rm -rf ~/runner")
	runner := r.clone("~/runner", "--branch", branch)
	var script string
	var vars map[string]string
	if host == "github" {
		var workflow struct {
			Jobs map[string]struct {
				Steps []struct {
					Run string
					Env map[string]string
				}
			}
		}
		if err := yaml.Unmarshal([]byte(runner.Read(".github/workflows/brainspike.yml")), &workflow); err != nil {
			r.T.Fatal(err)
		}
		step := workflow.Jobs["brainspike-floor"].Steps[2]
		script, vars = step.Run, step.Env
		vars["TARGET"], vars["BRANCH"], vars["DEFAULT_BRANCH"], vars["BEFORE"] = "", branch, "main", before
	} else {
		var pipeline struct {
			Floor struct {
				Script    []string
				Variables map[string]string
			} `yaml:"brainspike-floor"`
		}
		if err := yaml.Unmarshal([]byte(runner.Read(".gitlab-ci.yml")), &pipeline); err != nil {
			r.T.Fatal(err)
		}
		script, vars = strings.Join(pipeline.Floor.Script, "\n"), pipeline.Floor.Variables
		vars["CI_COMMIT_BRANCH"], vars["CI_DEFAULT_BRANCH"], vars["CI_COMMIT_BEFORE_SHA"] = branch, "main", before
	}
	env := []string{"TMPDIR=" + r.Home, "PATH=" + r.sh(`echo "${PATH#*:}"`), testkit.NoRace()}
	for name, value := range vars {
		env = append(env, name+"="+value)
	}
	runner.in(".", env...).exits(status, "bash "+r.Write("~/job.sh", script), wants...)
}

func TestTheCIFloor(t *testing.T) {
	for _, host := range []string{"github", "gitlab"} {
		t.Run(host, func(t *testing.T) {
			r := newRepo(t)
			none := strings.Repeat("0", 40)
			r.sh("git remote set-url origin git@" + host + ".example.com:team/app.git; brainspike repo init; git remote set-url origin ~/origin.git; rm .git/hooks/pre-push")
			if host == "github" {
				t.Run("actionlint", func(t *testing.T) {
					if out, err := r.Command(testkit.Need(t, "actionlint")).CombinedOutput(); err != nil {
						t.Errorf("%v\n%s", err, out)
					}
				})
			}
			r.commit()
			r.sh("git push -qu origin main")
			r.floor(host, "main", none, 1, "--from URL@REV")

			r.Run("repo", "init", "--from", r.publish())
			base := r.commit("known.txt", "", "brainspike-repo.toml", "scan.fixture_allowlist = ['known.txt']")
			r.sh("git push -q")
			r.floor(host, "main", none, 0, "No findings in 2 commits", "No drift")

			r.sh("git switch -qc feature")
			exempting := r.commit("known.txt", token(), "new.txt", "", "brainspike-repo.toml", "scan.fixture_allowlist = ['known.txt', 'new.txt']")
			r.commit("new.txt", token())
			r.sh("git push -q origin feature")
			r.floor(host, "feature", exempting, 1, "1 finding", "new.txt:1")

			r.sh("git switch -q main")
			r.commit(".claude/settings.json", "{}", "known.txt", token())
			r.sh("git push -q")
			r.floor(host, "main", base, 1, "No findings in 1 commit", "drift: .claude/settings.json")
		})
	}
}
