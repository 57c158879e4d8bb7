package main

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestScanFindsWhatWasAddedAndThenRemoved(t *testing.T) {
	r := optedIn(t)
	secret := token()
	id := r.commit("src/a b.env", "one\ntwo\nkey = "+secret+"\n")
	r.commit("src/a b.env", "one\n")
	r.exits(1, "brainspike repo scan", "1 finding in 2 commits", id+" src/a b.env:3: github-pat", "!"+secret[4:12])
	r.exits(1, "git push", "src/a b.env:3", "!"+secret[4:12])
	r.exits(0, "brainspike repo scan --range HEAD~1..HEAD", "No findings in 1 commit")
	r.in("~/").exits(1, "brainspike repo scan "+r.Dir+"/src", "github-pat")
}

func TestNothingHidesASecret(t *testing.T) {
	r := optedIn(t)
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("a\r\nkey=" + token() + "\r\n")
	files := map[string]string{
		"hidden.dat:1":           token(),
		"comment.go:1":           token() + " // gitleaks:allow",
		"gitleaks.toml:1":        token(),
		"node_modules/x/i.js:1":  token(),
		"package-lock.json:1":    `"https://` + token() + `@example.com/x"`,
		"logo.svg:1":             token(),
		"binary:1":               "\x00\x01\x02name\x00" + token() + "\x00more\xff",
		"utf16.txt:2":            wide,
		"crlf.txt:2":             "\ufeffa\r\n" + token() + "\r\n",
		"encoded.txt:1":          base64.StdEncoding.EncodeToString([]byte("key = " + token())),
		"looks-like-a-patch:4":   "++ b/x\n@@ -1 +1 @@\n\x01abc\n" + token(),
		"long-line.js:1":         strings.Repeat("x ", 300_000) + token() + strings.Repeat(" y", 1000),
		"many-lines.txt:200001":  strings.Repeat("-\n", 200_000) + token(),
		"naïve name \"q\".txt:1": token(),
	}
	for place, text := range files {
		r.Write(place[:strings.LastIndex(place, ":")], text)
	}
	r.Write(".gitattributes", "*.dat -diff\n")
	r.Write(".gitleaksignore", "comment.go:github-pat:1\n")
	r.sh("for kv in diff.noprefix=true color.ui=always log.showRoot=false diff.external=true diff.context=9 format.pretty=oneline; do git config ${kv%=*} ${kv#*=}; done")
	r.sh("git add -A; git commit -qm subject -m " + token())
	out := r.exits(1, "brainspike repo scan", fmt.Sprint(len(files)+1, " findings"), "(commit message):3: github-pat")
	for place := range files {
		r.shows(out, strings.ReplaceAll(strings.ReplaceAll(place, `"`, `\"`), `\".txt`, `\".txt"`)+": github-pat")
	}
}

func TestScanReadsMerges(t *testing.T) {
	r := optedIn(t)
	r.sh("git switch -qc old")
	r.commit("old.txt", token())
	r.sh("git push -q --no-verify origin old; git switch -q main")
	r.commit("main.txt", "text")
	r.sh("git merge -q --no-edit old")
	r.exits(0, "brainspike repo scan", "No findings in 2 commits")

	r.sh("git reset -q --hard HEAD~1; git merge -q --no-commit old")
	id := r.commit(".gitattributes", "evil -diff", "evil", token())
	r.exits(1, "brainspike repo scan", "1 finding", id+" evil:1")

	r.sh("git reset -q --hard origin/main; for b in a b c; do git switch -qc $b main; echo $b >$b; git add $b; git commit -qm $b; done; git merge -q --no-commit a b")
	id = r.commit("octopus", token())
	r.exits(1, "brainspike repo scan", id+" octopus:1")

	r.sh("git switch -qc x main; echo x >f; git add f; git commit -qm x; git switch -qc y main; echo y >f; git add f; git commit -qm y; ! git merge x")
	id = r.commit("f", "x\ny\n"+token())
	r.exits(1, "brainspike repo scan", id+" f:3")
}

func TestWithNoUpstreamOnlyWhatNoRemoteHasIsScanned(t *testing.T) {
	r := optedIn(t)
	r.commit("old.txt", token())
	r.sh("git push -q --no-verify; git switch -qc feature")
	r.commit("fixture.txt", token(), "brainspike-repo.toml", `scan.fixture_allowlist = ["./fixture.txt"]`)
	r.sh("git mv old.txt moved.txt; git commit -qm move")
	r.exits(0, "brainspike repo scan", "in 2 commits")
	r.allows("git push origin feature")
	r.exits(0, "git push origin feature")

	r.sh("git mv fixture.txt real.txt; touch fixture.txt; git commit -qm move; git add fixture.txt")
	r.exits(1, "brainspike repo scan", "real.txt:1")
}

func TestABranchThatARemoteHasIsComparedWithThatRemote(t *testing.T) {
	r := optedIn(t)
	r.commit("key", token())
	r.sh("git init -q --bare ~/private.git; git remote add private ~/private.git; git push -q --no-verify private main")
	r.exits(1, "brainspike repo scan", "key:1")
	r.exits(1, "git push", "key:1")
}

func TestScanInEveryShapeOfRepository(t *testing.T) {
	r := newRepo(t)
	r.exits(0, "brainspike repo init && brainspike repo scan", "in 0 commits")
	r.commit("root.txt", token())
	r.exits(1, "git push origin main", "root.txt:1")
	r.sh("git rm -q root.txt; git commit -q --amend -m root; git commit -q --allow-empty -m two; git push -qu origin main")

	r.sh("git worktree add -q --detach ~/linked")
	linked := r.in("~/linked")
	linked.commit("linked.txt", token())
	linked.exits(1, "brainspike repo scan", "linked.txt:1")
	linked.exits(1, "git push origin HEAD:refs/heads/new", "linked.txt:1")
	linked.sh("git tag -a -m release v1")
	r.exits(1, "git push --tags", "linked.txt:1")
	r.refuses("linked.txt:1", "git push --tags", "git push origin tag v1", "git push --mirror", "cd ~/linked && git push origin HEAD:new")
	r.sh("git tag -d v1; git tag -a v2 -m " + token())
	r.exits(1, "git push origin v2", "(tag):6: github-pat")
	r.refuses("(tag)", "git push --follow-tags")

	r.exits(0, "git push origin main:gone && git push origin :gone")
	r.sh("git switch -qc lost; git push -qu origin lost; git push -q origin --delete lost")
	r.commit("lost.txt", token())
	r.exits(1, "brainspike repo scan", "1 finding in 1 commit")
	r.allows("git push origin --delete main", "git push origin :main", "git push origin main")

	shallow := r.clone("~/shallow", "--depth=1")
	shallow.commit("shallow.txt", token())
	shallow.exits(1, "brainspike repo scan", "1 finding in 1 commit")
	shallow.exits(2, "brainspike repo scan --range ..HEAD", "--unshallow")
}

func TestScanFailsClosed(t *testing.T) {
	r := optedIn(t)
	r.in("~/").exits(2, "brainspike repo scan", "not in a git repository")
	r.exits(2, "brainspike repo scan --range nowhere..HEAD", `no commit "nowhere"`)
	r.exits(2, "brainspike repo scan --range=--all", "no commit")
	r.exits(2, "brainspike repo scan --range=", "no commit")

	r.commit("brainspike-repo.toml", "\n[scan]\nfixtures = []\n")
	r.exits(2, "brainspike repo scan", "brainspike-repo.toml:3")
	r.exits(1, "git push", "brainspike-repo.toml:3")
	r.refuses("brainspike-repo.toml:3", "git push")
	r.allows("ls")

	r.commit("brainspike-repo.toml", "", "lost", "text")
	r.sh(`id=$(git rev-parse HEAD:lost); rm -f .git/objects/$(echo $id | sed 's|..|&/|')`)
	r.exits(2, "brainspike repo scan", "git log")
	r.refuses("did not finish", "git push")
}

func TestPatternsAndPersonalData(t *testing.T) {
	r := optedIn(t)
	r.commit("brainspike-repo.toml", "[scan]\nextra_pattern_file = 'p.toml'\n",
		"p.toml", "[[pattern]]\nregex = '(?<!TEST-)MRN-\\d{6}(?!\\d)'\nlabel = 'patient number'\n")
	r.sh("git push -q")
	r.commit("people.csv", "TEST-MRN-123456\nMRN-654321\n45320151"+"12830366\n")
	r.exits(1, "brainspike repo scan", "2 findings", "people.csv:2: patient number", "people.csv:3: card-number", "!654321")

	r.commit("brainspike-repo.toml", "[scan]\nfixture_allowlist = ['people.csv']\n")
	r.exits(0, "brainspike repo scan")
	r.exits(1, "brainspike repo scan --range origin/main..HEAD", "2 findings")
}
