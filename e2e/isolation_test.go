package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
	"unicode"

	"github.com/brainspike/brainspike/internal/testkit"
)

const isolationPrompt = "what is the webhook retry policy?"

// withBadProbe installs the host beside a good probe and a bad one, and returns a
// function that makes a new user of them, whose bad probe does the given deed.
func withBadProbe(t *testing.T) func(t *testing.T, deed string) *testkit.User {
	shared := testkit.NewUser(t)
	for _, name := range []string{"good", "bad"} {
		testkit.Place(t, testkit.Build(t, "testdata/misbehave"), filepath.Join(shared.Bin, "brainspike-probe-"+name))
	}
	return func(t *testing.T, deed string) *testkit.User {
		u := *shared
		u.T, u.Home = t, t.TempDir()
		u.Env = append(slices.Clone(u.Env), "HOME="+u.Home, "MISBEHAVE="+deed)
		// On a busy machine, only the bad probe may run out of time.
		u.Write("~/.config/brainspike/config.toml", "[probes.good]\ntimeout = \"8s\"\n")
		t.Cleanup(func() { _ = u.Command("brainspike", "stop").Run() })
		return &u
	}
}

func awaitTrue(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > 15*time.Second {
			t.Fatal("gave up waiting until " + what)
		}
	}
}

func badProbeActed(u *testkit.User) bool {
	_, err := os.Stat(u.Path("~/acted"))
	return err == nil
}

// awaitBadProbeGone takes the lock that the bad probe and its children hold.
func awaitBadProbeGone(t *testing.T, u *testkit.User) {
	t.Helper()
	running, err := os.Open(u.Path("~/running"))
	if err != nil {
		t.Fatal(err)
	}
	defer running.Close()
	awaitTrue(t, "nothing of the bad probe is left", func() bool {
		return syscall.Flock(int(running.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
	})
}

// overlap runs subtests that mostly wait, more at once than t.Parallel would.
func overlap(t *testing.T, names []string, test func(t *testing.T, name string)) {
	var wg sync.WaitGroup
	slots := make(chan struct{}, 6)
	for _, name := range names {
		slots <- struct{}{}
		wg.Go(func() {
			defer func() { <-slots }()
			t.Run(name, func(t *testing.T) { test(t, name) })
		})
	}
	wg.Wait()
}

// A deed's first word says when it is done: at the start, in a query to a probe
// without the SDK, or in one to a resident probe with it.
func TestIsolationBadProbeCostsOnlyItsOwnCrumbs(t *testing.T) {
	failing := []string{
		"start hang", "start mute-socket", "start ignore-sigterm", "start fork-and-exit", "start crash",
		"start garbage", "start version", "start certificate", "start tcp", "start flood-stdout", "start flood-stderr",
		"raw hang", "raw freeze", "raw ignore-sigterm", "raw fork-and-exit", "raw crash",
		"raw flood-stdout", "raw flood-stderr", "raw million-crumbs", "raw huge-title", "raw invalid-utf8",
		"sdk hang", "sdk freeze", "sdk ignore-sigterm", "sdk fork-and-exit", "sdk crash", "sdk flood-stdout", "sdk flood-stderr",
	}
	answering := []string{
		"raw fork-and-answer", "raw control-characters", "raw end-marker",
		"sdk fork-and-answer", "sdk huge-title", "sdk end-marker",
	}
	newUser := withBadProbe(t)
	overlap(t, slices.Concat(failing, answering), func(t *testing.T, deed string) {
		u := newUser(t, deed)
		answers := slices.Contains(answering, deed)
		if answers {
			u.Write("~/.config/brainspike/config.toml", "[probes.good]\ntimeout = \"8s\"\n[probes.bad]\ntimeout = \"8s\"\n")
		}
		start := time.Now()
		block := u.Prompt(isolationPrompt)
		if took := time.Since(start); took > 10*time.Second {
			t.Errorf("the hook took %v, so the client would have dropped its reply", took)
		}
		wantSoundBlock(t, block)
		if !badProbeActed(u) {
			t.Error("the bad probe never got to misbehave")
		}
		if shown := strings.Contains(block, "\nbad ("); shown != answers {
			t.Errorf("the bad probe's crumbs are shown: %v; want %v\n%s", shown, answers, block)
		}
		if answers && strings.HasPrefix(deed, "sdk") {
			u.Run("stop") // it is a healthy resident
		}
		awaitBadProbeGone(t, u)
	})
}

func wantSoundBlock(t *testing.T, block string) {
	t.Helper()
	const opening, closing = "=== brainspike ===", "=== end brainspike ==="
	unprintable := func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }
	switch {
	case !strings.Contains(block, `"Webhook retry policy" (GOOD-1)`):
		t.Errorf("the good probe's crumb is missing:\n%.2000s", block)
	case !strings.HasPrefix(block, opening) || !strings.HasSuffix(strings.TrimSpace(block), closing),
		strings.Count(block, opening) != 1 || strings.Count(block, closing) != 1 || strings.Contains(block, "\nafter the end"):
		t.Errorf("the block was broken open:\n%s", block)
	case len(block) > 1600 || strings.ContainsFunc(block, unprintable):
		t.Errorf("the block is too long or not plain text: %.2000q", block)
	case strings.Contains(block, "no matches"):
		t.Errorf("a failure reads as no matches:\n%s", block)
	}
}

func TestIsolationKilledHostLeavesNothing(t *testing.T) {
	newUser := withBadProbe(t)
	overlap(t, []string{"start ignore-sigterm", "raw ignore-sigterm", "raw freeze", "sdk ignore-sigterm"}, func(t *testing.T, deed string) {
		u := newUser(t, deed)
		u.Write("~/.config/brainspike/config.toml", "[probes.bad]\ntimeout = \"8s\"\n")
		hook := u.Command("brainspike", "hook")
		hook.Stdin = strings.NewReader(`{"prompt":"` + isolationPrompt + `"}`)
		if err := hook.Start(); err != nil {
			t.Fatal(err)
		}
		awaitTrue(t, "the bad probe misbehaves", func() bool { return badProbeActed(u) })
		_ = hook.Process.Kill()
		if hook.Wait() == nil {
			t.Fatal("the hook ended before it was killed")
		}
		awaitBadProbeGone(t, u)
	})
}

func TestIsolationFailingProbeIsRested(t *testing.T) {
	u := withBadProbe(t)(t, "raw crash")
	for prompts := 0; prompts == 0 || badProbeActed(u); prompts++ {
		if prompts == 10 {
			t.Fatal("the probe is still asked after ten failures")
		}
		_ = os.Remove(u.Path("~/acted"))
		wantSoundBlock(t, u.Prompt(isolationPrompt))
	}
	for _, args := range [][]string{{"plugins", "list"}, {"doctor"}} {
		if r := u.Exec("", "brainspike", args...); !strings.Contains(r.Stdout, "rest") {
			t.Errorf("%s does not say that the probe is rested:\n%s%s", args, r.Stdout, r.Stderr)
		}
	}
}

func TestIsolationSocketsArePrivate(t *testing.T) {
	u := withBadProbe(t)(t, "sdk fork-and-answer")
	// A socket's path must be short, and this folder is as open as /tmp.
	shared, err := os.MkdirTemp("/tmp", "bs")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(shared) })
	if err := os.Chmod(shared, 0o777); err != nil {
		t.Fatal(err)
	}
	u.Env = append(u.Env, "TMPDIR="+shared)
	u.Must("sh", "-c", `umask 0; brainspike search webhook retry policy`)
	sockets, _ := filepath.Glob(filepath.Join(shared, "*", "*", "plugin*"))
	if len(sockets) == 0 {
		t.Fatal("no resident's socket found")
	}
	for _, socket := range sockets {
		for _, dir := range []string{filepath.Dir(socket), filepath.Dir(filepath.Dir(socket))} {
			if info, err := os.Stat(dir); err != nil || info.Mode().Perm() != 0o700 {
				t.Errorf("%s is open to other users: %v, %v", dir, info.Mode(), err)
			}
		}
	}
}
