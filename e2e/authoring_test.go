package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/testkit"
)

func wantText(t testing.TB, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestAuthoringNewProbeWorksAsWritten(t *testing.T) {
	t.Parallel()
	u := testkit.NewUser(t, "brainspike-author")
	u.Run("plugins", "new", "tickets")
	wantText(t, u.Run("plugins", "test", "./tickets"), "the layer is absent here", "--dir")

	// The README's commands, as they stand.
	inside := *u
	inside.Dir = u.Path("tickets")
	var script string
	for _, fence := range strings.Split(u.Read("tickets/README.md"), "```sh\n")[1:] {
		commands, _, _ := strings.Cut(fence, "```")
		script += commands
	}
	wantText(t, inside.Must("sh", "-ec", script), "ok ", "Cap webhook retries")
	wantText(t, inside.Prompt("should we cap webhook retries?"), `"Cap webhook retries" (TODO.md:1)`)
	wantText(t, u.Run("plugins", "test", "tickets", "--dir", "tickets", "--query", "webhook"), "checks passed")
}

func TestAuthoringNewRefusesAndLeavesNothing(t *testing.T) {
	t.Parallel()
	u := testkit.NewUser(t, "brainspike-author")
	u.Write("taken/keep", "mine")
	u.Write(filepath.Join(u.Bin, "brainspike-probe-notes"), "")
	u.Write("~/no-sums/go.mod", u.Read(testkit.Root("go.mod")))
	for want, args := range map[string][]string{
		"unsafe probe name":           {"../up"},
		"exists already":              {"taken"},
		"built-in":                    {"notes"},
		"with --sdk":                  {"fresh", "--sdk", u.Home},
		"go.sum":                      {"fresh", "--sdk", u.Path("~/no-sums")},
		"brainspike plugins new NAME": {},
	} {
		r := u.Exec("", "brainspike", append([]string{"plugins", "new"}, args...)...)
		wantText(t, r.Stderr, want)
		if left, _ := os.ReadDir(u.Dir); r.Code == 0 || len(left) != 1 || u.Read("taken/keep") != "mine" {
			t.Errorf("%q: exit %d, and the folder holds %v", args, r.Code, left)
		}
	}
}

func TestAuthoringTestFailsABrokenProbe(t *testing.T) {
	t.Parallel()
	u := testkit.NewUser(t, "brainspike-author", "brainspike-shell-adapter")
	u.Write("lost.sh", "probe_query() { echo '- Found'; }\nprobe_breadcrumb() { echo look; }\n")
	r := u.Exec("", "brainspike", "plugins", "test", "lost.sh")
	wantText(t, r.Stdout, "[FAIL] Breadcrumb", "<query>", "[ok]   limit")
	if r.Code != 1 {
		t.Errorf("exit %d; want 1", r.Code)
	}
}

func TestShellProbeFollowsItsLayer(t *testing.T) {
	t.Parallel()
	u := testkit.NewUser(t, "brainspike-shell-adapter")
	u.Run("plugins", "install", u.Write("~/handoff.sh", `PROBE_NAME=ignored
PROBE_DESCRIPTION="the last handoff"
probe_detect() { echo detect >>~/calls; test -f state/handoff; }
probe_test_query() { true; }
probe_breadcrumb() { echo 'handoff find "<query>"'; }
probe_query() {
  echo query >>~/calls
  echo "  - \"$(cat state/handoff)\" (for $WHO)"
  echo "    next: ship it"
  for i in 1 2 3 4 5 6; do echo "  - older $i"; done
}`))
	u.Write("state/other", "")
	u.Prompt("webhook retries")
	if strings.Contains(u.Read("~/calls"), "query") {
		t.Error("an absent layer was queried")
	}

	u.Write("state/handoff", "Webhook work")
	time.Sleep(50 * time.Millisecond) // the host keeps no answer about a folder that has only just changed
	u.Write("~/calls", "")
	for _, who := range []string{"first", "first", "second"} {
		u.Env = append(u.Env, "WHO="+who)
		wantText(t, u.Prompt("webhook retries"), "handoff (", `handoff find "<query>"`, `- "Webhook work" (for `+who+`, next: ship it)`, "older 1")
	}
	// probe_detect runs again only when a variable that the file names has changed.
	if calls := u.Read("~/calls"); calls != "detect\nquery\nquery\ndetect\nquery\n" {
		t.Errorf("three prompts made these calls:\n%s", calls)
	}
}

func TestExampleCommits(t *testing.T) {
	t.Parallel()
	u := testkit.NewUser(t)
	u.Must("go", "test", "-C", testkit.Root("examples", "commits"), ".")
	u.Must("git", "init")
	u.Must("git", "commit", "--allow-empty", "-m", "Cap webhook retries")
	u.Run("plugins", "install", testkit.Root("examples", "commits"))
	wantText(t, u.Prompt("why did we cap webhook retries?"), `"Cap webhook retries" (commit `+u.Must("git", "rev-parse", "HEAD")[:12])
}

func TestExampleNode(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "node")
	example := testkit.Root("examples", "node-todo")
	if _, err := os.Stat(filepath.Join(example, "node_modules")); err != nil {
		testkit.Missing(t, "`npm ci` has not been run in examples/node-todo")
	}
	u := testkit.NewUser(t, "brainspike-author")
	for _, script := range []string{"check", "build"} {
		u.Must("npm", "--prefix", example, "--no-update-notifier", "run", script)
	}
	u.Write("TODO.md", "- [ ] Cap webhook retries\r\n- [ ] Sign each webhook\r\n- [x] Log webhook retries\r\n")
	probe := filepath.Join(example, "dist", "node-todo")
	wantText(t, u.Run("plugins", "test", probe, "--query", "webhook retries", "--timeout", "30s"), "checks passed")
	u.Write("~/.config/brainspike/config.toml", "[probes.node-todo]\ntimeout = \"8s\"\n")
	u.Run("plugins", "install", probe)
	wantText(t, u.Prompt("should we cap webhook retries?"), `"Cap webhook retries" (TODO.md:1)`)
}
