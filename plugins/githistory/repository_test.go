package githistory_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	lt "github.com/brainspike/brainspike/plugins/internal/layertest"
)

// wrapGit has every git that brainspike starts run a line of shell first.
func (r repo) wrapGit(line string) {
	git, _ := exec.LookPath("git")
	r.Must("chmod", "+x", r.Write(r.Bin+"/git", fmt.Sprintf("#!/bin/sh\n%s\nexec %s \"$@\"\n", line, git)))
}

func TestARepositoryThatGitRefusesIsNotRead(t *testing.T) {
	r := newRepo(t)
	key := r.commit(day, "Fence the quokka habitat")
	r.wrapGit("export GIT_TEST_ASSUME_DIFFERENT_OWNER=1")
	for _, trusted := range []bool{false, true, false} {
		if trusted {
			r.Write("~/.gitconfig", "[safe]\ndirectory = "+r.Dir+"\n")
			lt.Finds(r.User, "quokka habitat", key)
			continue
		}
		r.Write("~/.gitconfig", "")
		lt.Finds(r.User, "quokka habitat")
		lt.Shows(r.User, r.Run("plugins", "list"), "dubious ownership")
		lt.Shows(r.User, r.Exec("", "brainspike", "show", "git-history:"+key).Stdout, "!Fence")
	}
}

func TestADroppedCommitIsGoneBeforeTheIndexKnows(t *testing.T) {
	r := newRepo(t)
	r.Env = append(r.Env, "BRAINSPIKE_INDEX_WAIT=")
	r.fill(40)
	kept := r.commit(day, "Dig wombat burrows"+reason, "b.go")
	dropped := r.commit(day, "Fence the quokka habitat"+reason, "a.go")
	r.wrapGit(`case "$*" in *^HEAD*) ;; *rev-list*) while [ -e ~/hold ]; do sleep 0.05; done; esac`)
	lt.Finds(r.User, "quokka habitat", dropped)
	r.Write("~/hold", "")
	r.git("reset", "-q", "--hard", "HEAD~1")
	lt.Shows(r.User, r.Prompt("why did we fence the quokka habitat?")+r.Prompt("what was "+dropped+" for?")+r.read("a.go"), "!Fence")
	lt.Shows(r.User, r.Prompt("why did we dig wombat burrows?"), kept)
	r.Must("rm", r.Path("~/hold"))
}

func TestWorktreesShareOneIndexAndSeeTheirOwnBranch(t *testing.T) {
	r := newRepo(t)
	r.fill(40)
	shared := r.commit(day, "Fence the quokka habitat"+reason, "a.go")
	r.wrapGit(`echo "$@" >>~/calls`)
	lt.Finds(r.User, "quokka habitat", shared)
	r.git("worktree", "add", "-q", "../linked")
	linked := r.in("../linked")
	r.Write("~/calls", "")
	lt.Finds(linked.User, "quokka habitat", shared)
	lt.Shows(r.User, r.Read("~/calls"), "!diff-tree")

	var own string
	for i := range 8 {
		own = linked.commit(time.Hour, fmt.Sprint("Feed the numbat termites ", i, reason), "a.go")
	}
	lt.Shows(r.User, linked.Prompt("where did we leave off?"), own)
	lt.Shows(r.User, r.Prompt("where did we leave off?")+r.Prompt("what was "+own+" for?"), shared, "!numbat")
	lt.Shows(r.User, r.read("a.go"), shared)
	lt.Shows(r.User, r.Exec("", "brainspike", "doctor").Stdout, "41 commits")
	r.git("reset", "-q", "--hard", "HEAD~1")
	lt.Finds(r.User, "quokka habitat")
	r.Run("stop")
	lt.Finds(linked.User, "quokka habitat", shared)

	r.git("worktree", "remove", "../linked")
	lt.Finds(r.User, "wombat burrows", r.commit(day, "Dig wombat burrows"))
	indexes, _ := filepath.Glob(r.Path("~/.cache/brainspike/*/git-history/index/*.db"))
	if len(indexes) != 1 || strings.Contains(r.Read(indexes[0]), "numbat") {
		t.Errorf("want one index, without the removed worktree's commits; got %q", indexes)
	}
}

func TestMerges(t *testing.T) {
	r := newRepo(t)
	r.fill(40)
	merge := func(message string) string {
		r.git("switch", "-qC", "topic")
		r.commit(day, "wip", "a.go")
		r.git("switch", "-q", "main")
		r.git("merge", "-q", "--no-ff", "--cleanup=verbatim", "-m", message, "topic")
		return r.git("rev-parse", "HEAD")[:10]
	}
	github := merge("Merge pull request #4812 from ada/topic\n\nPin quokka to 4.2")
	lt.Shows(r.User, r.Prompt("why did we pin quokka to 4.2?"), `"Pin quokka to 4.2" (git-history:`+github)
	lt.Finds(r.User, "#4812", github)
	lt.Finds(r.User, "wombat burrows", merge("Merge branch 'topic' into 'main'\n\nDig wombat burrows\n\nSee merge request zoo/app!7"))
	lt.Finds(r.User, "bilby ears", merge("Groom the bilby ears (#9)"))
	for _, body := range []string{"", "# Conflicts:\n#\tnumbat.go", "* numbat:\n  wip"} {
		plain := merge("Merge branch 'numbat'\n\n" + body)
		lt.Finds(r.User, "numbat")
		lt.Shows(r.User, r.Prompt("what was "+plain[:7]+" for?"), "Merge branch 'numbat'")
		lt.Shows(r.User, r.Run("show", "git-history:"+plain), "Merge branch 'numbat'")
	}
}

func TestShowFollowsTheMailmapAndAgreesWithTheIndex(t *testing.T) {
	r := newRepo(t)
	key := r.commit(day, "Fence the quokka habitat")
	r.Write(".mailmap", "Ada Lovelace <"+r.git("log", "-1", "--format=%ae")+">\n")
	lt.Finds(r.User, "quokka habitat", key)
	r.git("replace", key, r.git("commit-tree", "-m", "Dig wombat burrows", "HEAD^{tree}"))
	lt.Finds(r.User, "quokka habitat", key)
	lt.Shows(r.User, r.Run("show", "git-history:"+key), "Author: Ada Lovelace", "Fence the")
}

func TestASeparateGitFolderIsNamedAsTheCause(t *testing.T) {
	r := newRepo(t, "--separate-git-dir=../store")
	r.commit(day, "Fence the quokka habitat")
	lt.Shows(r.User, r.Run("plugins", "list", "--json"), "--separate-git-dir", "!another project")
}

func TestGitItselfFindsALiteralInAnyScript(t *testing.T) {
	r := newRepo(t)
	r.fill(40)
	chinese := r.commit(day, "修复穿山甲的围栏")
	russian := r.commit(day, "Починить ЗАБОР (a+b) [x] {1} \\d")
	french := r.commit(day, "Ouvrir le cafe\u0301")
	r.wrapGit(`echo "$@" >>~/calls`)
	for _, locale := range []string{"C", "C.UTF-8"} {
		r.Env = append(r.Env, "LC_ALL="+locale)
		r.Run("stop")
		for text, key := range map[string]string{"穿山甲": chinese, `забор (A+B) [x] {1} \d`: russian, "CAFÉ": french} {
			lt.Shows(r.User, r.Run("seen", text), key)
		}
	}
	lt.Shows(r.User, r.Read("~/calls"), "--grep=(穿)(山)(甲)")
}
