package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
)

func TestUpgradeKeepsWhatIsTheUsersAndReplacesResidents(t *testing.T) {
	t.Parallel()
	u := testkit.NewUser(t, "brainspike-shell-adapter")
	testkit.Place(t, testkit.Build(t, "testdata/versioned"), filepath.Join(u.Bin, "brainspike-probe-versioned"))
	const config = "# Mine\n[probes.mine]\nlimit = 1\n"
	u.Write("~/.config/brainspike/config.toml", config)
	u.Run("plugins", "install", u.Write("~/mine.sh", "probe_query() { echo '- My first'; echo '- My second'; }"))
	u.Run("install")
	ask := func() testkit.Hit { return u.Search("webhook", "--probe", "versioned")[0] }
	old := ask()
	if again := ask(); again.Key != old.Key {
		t.Fatalf("the probe did not stay: process %s, then %s", old.Key, again.Key)
	}

	u.Must("go", "build", "-C", testkit.Root(), "-o", u.Path("~/next")+"/",
		"-ldflags=-s -w -X github.com/brainspike/brainspike/internal/version.Number=9.9.9",
		"./host/cmd/brainspike", "./cmd/brainspike-bundle-probes", "./e2e/testdata/versioned")
	for from, to := range map[string]string{"brainspike": "brainspike", "brainspike-bundle-probes": "brainspike-shell-adapter", "versioned": "brainspike-probe-versioned"} {
		move(t, u.Path("~/next/"+from), filepath.Join(u.Bin, to))
	}

	reply := runRegistered(u).Stdout
	wantText(t, reply, "9.9.9", "My first")
	if strings.Contains(reply, "My second") || u.Read("~/.config/brainspike/config.toml") != config {
		t.Errorf("the config no longer applies:\n%s", reply)
	}
	pid, err := strconv.Atoi(old.Key)
	if err != nil {
		t.Fatal(err)
	}
	awaitTrue(t, "the old resident has gone", func() bool { return !testkit.Alive(pid) })
}

// Homebrew keeps each version in a folder of its own, moves one link, and removes the old folder.
func TestTheHookOutlastsAnUpgradeBehindALink(t *testing.T) {
	t.Parallel()
	for name, layout := range map[string]struct{ link, target string }{
		"a link to the program": {"~/brew/bin/brainspike", "../Cellar/%s/brainspike"},
		"a link to its folder":  {"~/brew/bin", "Cellar/%s"},
	} {
		t.Run(name, func(t *testing.T) {
			u := testkit.NewUser(t, "brainspike-probe-markdown-docs")
			u.Write("~/.config/brainspike/config.toml", "probes.markdown-docs.timeout = 8\n")
			u.Write("docs/retries.md", "# Webhook retry policy\n")
			u.Must("mkdir", "-p", u.Path("~/brew/Cellar"), filepath.Dir(u.Path(layout.link)))
			pour := func(version string) {
				u.Must("cp", "-R", u.Bin, u.Path("~/brew/Cellar/"+version))
				u.Must("ln", "-sfn", fmt.Sprintf(layout.target, version), u.Path(layout.link))
			}
			host := u.Path("~/brew/bin/brainspike")
			pour("1.0")
			u.Must(host, "install")
			wantText(t, runRegistered(u).Stdout, "docs/retries.md")

			pour("1.1")
			u.Must("rm", "-r", u.Path("~/brew/Cellar/1.0"))
			wantText(t, runRegistered(u).Stdout, "docs/retries.md")
			u.Must(host, "doctor")
			u.Must(host, "uninstall")
			if settings, _ := os.ReadFile(u.Path(".claude/settings.local.json")); strings.Contains(string(settings), "brainspike") {
				t.Errorf("uninstall left:\n%s", settings)
			}
		})
	}
}
