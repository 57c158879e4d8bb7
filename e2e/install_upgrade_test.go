package e2e

import (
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
		"./host/cmd/brainspike", "./plugins/shell/cmd/brainspike-shell-adapter", "./e2e/testdata/versioned")
	for from, to := range map[string]string{"brainspike": "brainspike", "brainspike-shell-adapter": "brainspike-shell-adapter", "versioned": "brainspike-probe-versioned"} {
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
