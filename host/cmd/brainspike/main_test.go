package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/sdk"
)

const (
	docs   = "brainspike-probe-markdown-docs"
	memory = "brainspike-probe-auto-memory"

	retryDoc    = "# Retry policy\n\nPayment retries use exponential backoff with jitter.\n"
	retryPrompt = "Why do payment retries use exponential backoff?"
)

func TestScripts(t *testing.T) {
	t.Parallel()
	testkit.Scripts(t, "testdata/script", docs, memory, "brainspike-probe-notes", "brainspike-probe-conversations", "brainspike-shell-adapter")
}

// withFixed is a user with one probe of each name that serves NAME.json.
func withFixed(t *testing.T, names ...string) *testkit.User {
	t.Helper()
	t.Parallel()
	u := testkit.NewUser(t)
	for _, name := range names {
		testkit.Place(t, testkit.Build(t, "testdata/fixed"), filepath.Join(u.Bin, "brainspike-probe-"+name))
	}
	return u
}

func serve(u *testkit.User, probe string, crumbs ...sdk.Crumb) {
	data, err := json.Marshal(sdk.Result{Crumbs: crumbs})
	if err != nil {
		u.T.Fatal(err)
	}
	u.Write(probe+".json", string(data))
}

// numbered makes crumbs "PREFIX 0" onwards with these scores.
func numbered(prefix string, scores ...float64) (crumbs []sdk.Crumb) {
	for i, score := range scores {
		crumbs = append(crumbs, sdk.Crumb{Title: fmt.Sprint(prefix, " ", i), Location: fmt.Sprint("/", prefix, "/", i), Score: &score})
	}
	return crumbs
}

func prompt(u *testkit.User, session, text string) string {
	u.T.Helper()
	return u.Hook(testkit.Event{"hook_event_name": "UserPromptSubmit", "session_id": session, "cwd": u.Dir, "prompt": text})
}

// expect checks that text holds each part, or lacks one that starts with "!".
func expect(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if part, absent := strings.CutPrefix(part, "!"); strings.Contains(text, part) == absent {
			t.Errorf("holds %q is %v in:\n%s", part, absent, text)
		}
	}
}

func silent(t testing.TB, text string) {
	t.Helper()
	if text != "" {
		t.Errorf("want silence, got:\n%s", text)
	}
}

// started returns the ids of every process that a fixed probe has had.
func started(u *testkit.User, probe string) (pids []int) {
	data, _ := os.ReadFile(u.Path("~/" + probe + ".pids"))
	for _, field := range strings.Fields(string(data)) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	return pids
}

// running waits for count of them to be alive, and returns those.
func running(u *testkit.User, probe string, count int) (alive []int) {
	u.T.Helper()
	for range 1000 {
		alive = slices.DeleteFunc(started(u, probe), func(pid int) bool { return !testkit.Alive(pid) })
		if len(alive) == count {
			return alive
		}
		time.Sleep(20 * time.Millisecond)
	}
	u.T.Fatalf("%s has the processes %v, want %d", probe, alive, count)
	return nil
}
