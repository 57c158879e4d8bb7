package main_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
)

func withDocs(t *testing.T, more ...string) *testkit.User {
	t.Helper()
	t.Parallel()
	u := testkit.NewUser(t, append(more, docs)...)
	u.Write("docs/retries.md", retryDoc)
	return u
}

func TestBadInputExitsZeroInSilence(t *testing.T) {
	u := withDocs(t)
	for _, input := range []string{
		"", "{", "null", "[]", `"text"`, "\x00\xff", `{"prompt":7}`, `{"prompt":""}`, `{"tool_name":"Grep","tool_input":"backoff"}`,
		`{"hook_event_name":"Unheard","prompt":"` + retryPrompt + `"}`, strings.Repeat("[", 100_000),
		`{"prompt":"` + retryPrompt + strings.Repeat(" x", 9<<20) + `"}`,
	} {
		if r := u.Exec(input, "brainspike", "hook"); r.Code != 0 || r.Stdout != "" {
			t.Errorf("%.40q: exit %d, printed %q", input, r.Code, r.Stdout)
		}
	}
	if r := u.Exec("{}", "brainspike", "hook", "--agent", "unheard", "--later"); r.Code != 0 {
		t.Errorf("bad flags: exit %d", r.Code)
	}
}

func TestInputThatNeverEnds(t *testing.T) {
	u := withDocs(t)
	for input, answered := range map[string]bool{`{"prompt":"` + retryPrompt + `"}`: true, `{"prompt":`: false, "": false} {
		cmd := u.Command("brainspike", "hook")
		stdin, err := cmd.StdinPipe()
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(stdin, input)
		if out, err := cmd.Output(); err != nil || strings.Contains(string(out), "Retry policy") != answered {
			t.Errorf("%q: %v, printed %q", input, err, out)
		}
	}
}

func TestLongPromptIsAnswered(t *testing.T) {
	u := withDocs(t)
	expect(t, u.Prompt(retryPrompt+"\n"+strings.Repeat("ok\n", 1<<20)), "Retry policy")
}

func TestNowhereToWrite(t *testing.T) {
	u := withDocs(t)
	file := u.Write("~/file", "")
	for _, home := range []string{"", file} { // no folder can be made below a file, even by root
		homeless := *u
		homeless.Env = slices.Concat(u.Env, []string{"HOME=" + home})
		expect(t, prompt(&homeless, "s", retryPrompt), "Retry policy")
		silent(t, prompt(&homeless, "s", "Who painted the Sistine Chapel?")) // the reminder would come on every prompt
	}
	if entries, _ := os.ReadDir(u.Dir); len(entries) != 1 {
		t.Errorf("the project now holds %v", entries)
	}
}

func TestBlockedFileCannotHoldAToolCall(t *testing.T) {
	u := withDocs(t)
	if err := syscall.Mkfifo(filepath.Join(filepath.Dir(u.Write("~/.config/brainspike/x", "")), "config.toml"), 0o600); err != nil {
		t.Fatal(err)
	}
	silent(t, u.Hook(testkit.Event{"tool_name": "Grep", "tool_input": map[string]any{"pattern": "backoff"}}))
}

func TestOwnFilesArePrivateAndHoldNoPrompt(t *testing.T) {
	u := withDocs(t)
	expect(t, prompt(u, "../../s", "Why is it that payment retries use exponential backoff?"), "Retry policy")
	expect(t, u.Hook(testkit.Event{"session_id": "t", "tool_name": "WebSearch", "tool_input": map[string]any{"query": retryPrompt}}), "Retry policy")
	err := filepath.Walk(u.Home, func(path string, info os.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "Why is it that") {
			t.Errorf("%s holds the prompt", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestCapturedEvents(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testkit.Shared(t, "data", "events"), "*.json"))
	u := withDocs(t)
	searches := []string{"user-prompt-submit", "pre-tool-use-agent", "pre-tool-use-bash-grep", "pre-tool-use-bash-in-subagent", "pre-tool-use-grep", "pre-tool-use-websearch"}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".json")
		event := strings.NewReplacer("/home/user/project", u.Dir, "152edd83", name).Replace(u.Read(file))
		r := u.Exec(event, "brainspike", "hook")
		expect(t, r.Stdout, "!permissionDecision", `!"decision"`)
		switch {
		case r.Code != 0:
			t.Errorf("%s: exit %d", name, r.Code)
		case slices.Contains(searches, name):
			expect(t, name+r.Stdout, "docs/retries.md")
		case !strings.HasPrefix(name, "pre-tool-use") && !strings.HasPrefix(name, "session-start") || name == "pre-tool-use-write":
			silent(t, r.Stdout)
		}
	}
}
