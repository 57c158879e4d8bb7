// Package layertest holds the steps that the tests of several layers share.
package layertest

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/testkit"
)

// Config is the user's config.toml, for User.Write.
const Config = "~/.config/brainspike/config.toml"

// Finds fails the test unless a search gives just these, in any order. Each is
// the last part of a location.
func Finds(u *testkit.User, text string, want ...string) []testkit.Hit {
	u.T.Helper()
	hits := u.Search(text)
	var got []string
	for _, h := range hits {
		got = append(got, filepath.Base(h.Location))
	}
	if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		u.T.Fatalf("%q finds %q, want %q", text, got, want)
	}
	return hits
}

// Shows fails the test unless out holds each string, or lacks it if it starts with "!".
func Shows(u *testkit.User, out string, wants ...string) {
	u.T.Helper()
	for _, want := range wants {
		if s, lacks := strings.CutPrefix(want, "!"); strings.Contains(out, s) == lacks {
			u.T.Errorf("want %q in:\n%s", want, out)
		}
	}
}

// Repo makes the project a git repository on the given branch.
func Repo(u *testkit.User, branch string) {
	u.T.Helper()
	u.Must("git", "init", "-q", "-b", branch)
	u.Must("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-q", "--allow-empty", "-m", "wip")
}

// In returns the same user in another folder, which it creates.
func In(u *testkit.User, dir string) *testkit.User {
	u.T.Helper()
	moved := *u
	moved.Dir = u.Path(dir)
	if err := os.MkdirAll(moved.Dir, 0o755); err != nil {
		u.T.Fatal(err)
	}
	return &moved
}

// Briefing returns the context that a new conversation starts with.
func Briefing(u *testkit.User) string {
	u.T.Helper()
	return u.Hook(testkit.Event{"hook_event_name": "SessionStart", "source": "startup", "cwd": u.Dir})
}
