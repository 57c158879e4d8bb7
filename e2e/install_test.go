package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"

	"github.com/brainspike/brainspike/internal/testkit"
)

// cloned returns a user with none of our binaries, and a clone of the working
// tree that has no tag and no remote. Bin is on the user's PATH.
func cloned(t *testing.T) (u *testkit.User, clone string) {
	u = testkit.NewUser(t)
	if err := os.Remove(filepath.Join(u.Bin, "brainspike")); err != nil {
		t.Fatal(err)
	}
	origin, clone := u.Path("~/origin.git"), u.Path("~/checkout")
	u.Must("git", "init", "--bare", origin)
	for _, args := range [][]string{{"add", "--all"}, {"commit", "-m", "Everything"}} {
		u.Must("git", append([]string{"-C", testkit.Root(), "--git-dir", origin, "--work-tree", "."}, args...)...)
	}
	u.Must("git", "clone", "file://"+origin, clone)
	u.Must("git", "-C", clone, "remote", "remove", "origin")
	return u, clone
}

// wantEveryBinary holds a folder against the checkout's programs.
func wantEveryBinary(t *testing.T, dir string) {
	t.Helper()
	var got []string
	files, _ := filepath.Glob(filepath.Join(dir, "brainspike*"))
	for _, file := range files {
		if name := filepath.Base(file); !strings.HasPrefix(name, "brainspike-bundle-") {
			got = append(got, name)
		}
	}
	if diff := cmp.Diff(testkit.Programs(t), got); diff != "" {
		t.Errorf("binaries in %s (-checkout +installed):\n%s", dir, diff)
	}
}

// runRegistered sends a prompt through the command that install registered.
func runRegistered(u *testkit.User) testkit.Result {
	u.T.Helper()
	var settings struct {
		Hooks map[string][]struct{ Hooks []struct{ Command string } }
	}
	if err := json.Unmarshal([]byte(u.Read(".claude/settings.local.json")), &settings); err != nil {
		u.T.Fatal(err)
	}
	return u.Exec(`{"prompt":"what is the webhook retry policy?"}`, "/bin/sh", "-c", settings.Hooks["UserPromptSubmit"][0].Hooks[0].Command)
}

func wantMainJob(t *testing.T, u *testkit.User) {
	t.Helper()
	u.Write("docs/retries.md", "# Webhook retry policy\n")
	u.Run("install")
	wantText(t, runRegistered(u).Stdout, "docs/retries.md")
	u.Run("stop")
}

func move(t *testing.T, from, to string) {
	t.Helper()
	if err := os.Rename(from, to); err != nil {
		t.Fatal(err)
	}
}

func TestInstallFromGitURL(t *testing.T) {
	t.Parallel()
	u, clone := cloned(t)
	u.Must("env", "GOBIN="+u.Bin, testkit.NoRace(), "make", "-C", clone, "install")
	move(t, clone, u.Path("~/elsewhere"))
	wantEveryBinary(t, u.Bin)
	wantMainJob(t, u)
	wantText(t, u.Exec("", "brainspike", "plugins", "new", "mine").Stderr, "--sdk")
	u.Run("plugins", "new", "mine", "--sdk", u.Path("~/elsewhere"))

	move(t, u.Bin, u.Bin+"-moved")
	if r := runRegistered(u); r != (testkit.Result{}) {
		t.Errorf("with its binary moved, the hook gave %+v", r)
	}
}

// release returns GoReleaser's output: that of `make dist` if BRAINSPIKE_TEST_DIST
// names it, and otherwise a quick build of the same config for this platform.
func release(t *testing.T, u *testkit.User, clone string) string {
	if dist := os.Getenv("BRAINSPIKE_TEST_DIST"); dist != "" {
		return dist
	}
	var config map[string]any
	if err := yaml.Unmarshal([]byte(u.Read(filepath.Join(clone, ".goreleaser.yaml"))), &config); err != nil {
		t.Fatal(err)
	}
	for _, item := range config["builds"].([]any) {
		build := item.(map[string]any)
		build["targets"] = []string{runtime.GOOS + "_" + runtime.GOARCH}
		// With this, nothing that `make install` compiled could be used again.
		build["flags"] = slices.DeleteFunc(build["flags"].([]any), func(flag any) bool { return flag == "-trimpath" })
	}
	config["archives"].([]any)[0].(map[string]any)["formats"] = []string{"tar"}
	config["nfpms"].([]any)[0].(map[string]any)["deb"] = map[string]string{"compression": "none"}
	quick, err := yaml.Marshal(config)
	if err != nil {
		t.Fatal(err)
	}
	builder := *u
	builder.Dir, builder.Env = clone, append(slices.Clone(u.Env), "VERSION=9.8.7", testkit.NoRace())
	builder.Must(testkit.Need(t, "goreleaser"), "release", "--snapshot", "--config", u.Write("~/quick.yaml", string(quick)))
	move(t, filepath.Join(clone, "dist"), u.Path("~/dist"))
	return u.Path("~/dist")
}

func TestInstallFromRelease(t *testing.T) {
	t.Parallel()
	u, clone := cloned(t)
	dist := release(t, u, clone)
	move(t, clone, u.Path("~/elsewhere"))
	artifact := func(t *testing.T, suffix string) string {
		files, _ := filepath.Glob(filepath.Join(dist, fmt.Sprintf("brainspike_*_%s_%s%s", runtime.GOOS, runtime.GOARCH, suffix)))
		if len(files) != 1 {
			t.Fatalf("want one %s file in %s; got %q", suffix, dist, files)
		}
		sum := sha256.Sum256([]byte(u.Read(files[0])))
		wantText(t, u.Read(filepath.Join(dist, "checksums.txt")), fmt.Sprintf("%x  %s", sum, filepath.Base(files[0])))
		return files[0]
	}

	t.Run("archive", func(t *testing.T) {
		u := *u
		u.T = t
		archive, top := artifact(t, ".tar*"), u.Path("~/my apps/brainspike")
		u.Must("mkdir", "-p", top)
		u.Must("tar", "-xf", archive, "-C", top, "--strip-components=1")
		u.Must("ln", "-s", filepath.Join(top, "brainspike"), u.Bin)
		wantEveryBinary(t, top)
		wantLight(t, &u, top)
		wantEachRunsAsItself(t, &u, top)
		wantMainJob(t, &u)
		wantText(t, u.Run("version"), strings.Split(filepath.Base(archive), "_")[1])
		wantExtras(t, &u, top+"/man", top+"/completions/brainspike", top)
	})
	t.Run("deb", func(t *testing.T) {
		if runtime.GOOS != "linux" {
			t.Skip("there is a .deb only for Linux")
		}
		u := *u
		u.T = t
		root := u.Path("~/root")
		u.Must(testkit.Need(t, "dpkg-deb"), "--extract", artifact(t, ".deb"), root)
		u.Bin = root + "/usr/bin"
		wantEveryBinary(t, root+"/usr/lib/brainspike")
		wantLight(t, &u, root)
		wantEachRunsAsItself(t, &u, root+"/usr/lib/brainspike")
		wantMainJob(t, &u)
		wantExtras(t, &u, root+"/usr/share/man", root+"/usr/share/bash-completion/completions/brainspike", root+"/usr/share/brainspike")
	})
}

func wantExtras(t *testing.T, u *testkit.User, man, completion, marketplace string) {
	t.Helper()
	for page, want := range map[string]string{
		"": `brainspike-search(1)`, "-search": `\-\-explain`, "-plugins-new": `\-\-sdk`, "-mcp": "Model Context Protocol",
		"-team-push": "brainspike team push", "-repo-scan": `\-\-range`,
	} {
		wantText(t, u.Must("gzip", "-dc", man+"/man1/brainspike"+page+".1.gz"), want)
	}
	u.Must("bash", "-c", `source "$1" && complete -p brainspike`, "bash", completion)
	for _, name := range []string{".claude-plugin/marketplace.json", "claude-plugin/.claude-plugin/plugin.json", "claude-plugin/hooks/hooks.json", "claude-plugin/skills/search/SKILL.md"} {
		if u.Read(filepath.Join(marketplace, name)) != u.Read(testkit.Root(name)) {
			t.Errorf("%s differs from the checkout's", name)
		}
	}
}
