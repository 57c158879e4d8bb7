package view_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/testkit"
)

// newUser has a page, and the conversations layer turned on.
func newUser(t *testing.T) *testkit.User {
	t.Helper()
	u := testkit.NewUser(t, "brainspike-view", "brainspike-lessons", "brainspike-probe-conversations", "brainspike-probe-markdown-docs")
	u.Write("docs/ledger.md", "# The ledger\n\nEach quokka has an account in the **ledger**.\n")
	u.Run("plugins", "enable", "conversations")
	return u
}

// writeTranscript takes the messages of the user and of Claude Code in turns.
func writeTranscript(u *testkit.User, session string, messages ...string) {
	var lines strings.Builder
	for n, message := range messages {
		role := []string{"user", "assistant"}[n%2]
		_ = json.NewEncoder(&lines).Encode(map[string]any{
			"type": role, "uuid": fmt.Sprint(session, n), "cwd": u.Dir, "timestamp": "2026-03-02T12:00:00Z",
			"message": map[string]any{"role": role, "content": message},
		})
	}
	u.Write("~/.claude/projects/"+client.ClaudeSlug(u.Dir)+"/"+session+".jsonl", lines.String())
}

func startView(u *testkit.User, flags ...string) (address string, cmd *exec.Cmd) {
	u.T.Helper()
	cmd = u.Command("brainspike", append([]string{"view"}, flags...)...)
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		u.T.Fatal(err)
	}
	u.T.Cleanup(func() {
		_ = cmd.Process.Signal(os.Interrupt) // it may have ended by itself
		_ = cmd.Wait()
	})
	address, err = bufio.NewReader(out).ReadString('\n')
	if err != nil || !strings.HasPrefix(address, "http://127.0.0.1:") {
		u.T.Fatalf("the first line is %q: %v", address, err)
	}
	return strings.TrimSpace(address), cmd
}

func TestItExitsWhenLeftUnused(t *testing.T) {
	_, cmd := startView(newUser(t), "--no-open", "--idle", "100ms")
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestABadPortIsExplained(t *testing.T) {
	u := newUser(t)
	address, _ := startView(u, "--no-open")
	taken, _ := url.Parse(address)
	for port, code := range map[string]int{taken.Port(): 1, "70000": 2} {
		if r := u.Exec("", "brainspike", "view", "--no-open", "--port", port); r.Code != code || r.Stdout != "" || !strings.Contains(r.Stderr, "--port") {
			t.Errorf("port %s: %+v", port, r)
		}
	}
}

func TestTheBrowserGetsAPrivateFileAndNotTheToken(t *testing.T) {
	u := newUser(t)
	for _, opener := range []string{"xdg-open", "open"} {
		script := u.Write("~/openers/"+opener, "#!/bin/sh\nprintf %s \"$*\" >\"$HOME/part\" && mv \"$HOME/part\" \"$HOME/opened\"\n")
		if err := os.Chmod(script, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	u.Env = append(u.Env, "PATH="+u.Path("~/openers")+string(filepath.ListSeparator)+os.Getenv("PATH"))
	address, cmd := startView(u)
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(u.Path("~/opened")); err == nil {
			break
		}
	}
	file := u.Read("~/opened")
	info, err := os.Stat(file)
	if err != nil || info.Mode().Perm() != 0o600 || !strings.Contains(u.Read(file), "url="+address) {
		t.Fatalf("the browser got %q: %v, %v", file, info, err)
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil || cmd.Wait() != nil {
		t.Fatalf("it did not stop cleanly: %v", err)
	}
	if _, err := os.Stat(file); err == nil {
		t.Errorf("%s is left", file)
	}
}
