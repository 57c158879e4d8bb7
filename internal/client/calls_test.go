package client

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/project"
)

func mustRead(t *testing.T, c *Client, input string) Event {
	t.Helper()
	e, err := Read(strings.NewReader(input), c)
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFailuresAreTheCommandsOutputAlone(t *testing.T) {
	const boom = "Error: the widget is gone"
	transcript := write(t, t.TempDir(), "rollout.jsonl", `{"payload":{"item":{"id":"bad","exit_code":3}}}`+"\n"+`{"payload":{"item":{"id":"good","exit_code":0}}}`)
	for _, c := range []struct {
		client                      *Client
		event, tool, failed, passed string
	}{
		{Codex, "PostToolUse", "Bash", `"tool_use_id":"bad","tool_response":"%s\n"`, `"tool_use_id":"good","tool_response":"%s\n"`},
		{
			Copilot, "PostToolUse", "Bash", `"tool_result":{"text_result_for_llm":"%s\n<shellId: 0 completed with exit code 10>"}`,
			`"tool_result":{"text_result_for_llm":"%s with exit code 1\n<shellId: 0 completed with exit code 0>"}`,
		},
		{
			Gemini, "AfterTool", "run_shell_command", `"tool_response":{"llmContent":"<untrusted_context>\nOutput: %s\nExit Code: 3\nProcess Group PGID: 2\n</untrusted_context>"}`,
			`"tool_response":{"llmContent":"Output: %s\nProcess Group PGID: 2"}`,
		},
		{
			Qwen, "PostToolUseFailure", "run_shell_command", `"error":"Command: x\nDirectory: (root)\nOutput: %s\nError: (none)\nExit Code: 3\nSignal: (none)"`,
			`"is_interrupt":true,"error":"Command: x\nOutput: %s\nError: (none)\nExit Code: 130"`,
		},
		{Cursor, "postToolUse", "Shell", `"tool_output":"{\"exitCode\":1,\"output\":\"%s\"}"`, `"tool_output":"{\"exitCode\":0,\"stdout\":\"%s\"}"`},
		{Cursor, "postToolUseFailure", "Shell", `"error_message":"%s"`, `"is_interrupt":true,"error_message":"%s"`},
		{Pi, "tool_result", "bash", `"error":"%s\n\nCommand exited with code 3"`, `"error":"%s\n\nCommand aborted"`},
		{OpenCode, "tool.execute.after", "bash", `"error":"%s"`, `"tool_response":"%s"`},
	} {
		for outcome, want := range map[string]string{c.failed: boom, c.passed: ""} {
			input := fmt.Sprintf(`{"hook_event_name":%q,"transcript_path":%q,"tool_name":%q,"tool_input":{"command":"x"},%s}`,
				c.event, transcript, c.tool, fmt.Sprintf(outcome, boom))
			if e := mustRead(t, c.client, input); e.Failure != want || (e.Kind == Failure) != (want != "") {
				t.Errorf("%s: kind %v and failure %q for %s", c.client.Name, e.Kind, e.Failure, input)
			}
		}
	}
	noMatch := `{"tool_name":"bash","tool_input":{"command":"grep x y"},"error":"(no output)\n\nCommand exited with code 1"}`
	if e := mustRead(t, Pi, noMatch); e.Kind != Tool {
		t.Errorf("a grep that found nothing has the kind %v", e.Kind)
	}
}

func TestAnErrorBehindAPipeIsAFailure(t *testing.T) {
	const boom = "error: linker `mold` not found"
	for _, c := range []struct {
		client              *Client
		event, tool, result string
	}{
		{Claude, "PostToolUse", "Bash", `"tool_response":{"stdout":"%s","stderr":""}`},
		{Codex, "PostToolUse", "Bash", `"tool_response":"%s"`},
		{Copilot, "PostToolUse", "Bash", `"tool_result":{"text_result_for_llm":"%s\n<shellId: 0 completed with exit code 0>"}`},
		{Copilot, "PostToolUse", "run_in_terminal", `"tool_response":"%s"`},
		{Cursor, "postToolUse", "Shell", `"tool_output":"{\"exitCode\":0,\"stdout\":\"%s\"}"`},
		{Gemini, "AfterTool", "run_shell_command", `"tool_response":{"llmContent":"Output: %s\nProcess Group PGID: 2"}`},
		{Qwen, "PostToolUse", "run_shell_command", `"tool_response":{"llmContent":"Command: x\nOutput: %s\nError: (none)\nExit Code: 0"}`},
		{Pi, "tool_result", "bash", `"tool_response":"%s"`},
		{OpenCode, "tool.execute.after", "bash", `"tool_response":"%s"`},
	} {
		for _, run := range []struct {
			command, output string
			failed          bool
		}{
			{"cargo build 2>&1 | tail -20", boom, true}, {"cargo build 2>&1 | tail -20", "Finished", false},
			{"cat build.log | tail -20", boom, false}, {"cargo build", boom, false},
		} {
			input := fmt.Sprintf(`{"hook_event_name":%q,"tool_name":%q,"tool_input":{"command":%q},%s}`, c.event, c.tool, run.command, fmt.Sprintf(c.result, run.output))
			e := mustRead(t, c.client, input)
			if (e.Kind == Failure) != run.failed || strings.HasPrefix(e.Failure, boom) != run.failed || e.Kind == ToolResult {
				t.Errorf("%s: kind %v and failure %q for %s", c.client.Name, e.Kind, e.Failure, input)
			}
		}
	}
}

func TestCodexOpensFilesWithTheShellAndWithPatches(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "sub"), 0o700); err != nil {
		t.Fatal(err)
	}
	write(t, dir, "a b.go", "")
	write(t, dir, "sub/c.go", "")
	const patch = "*** Begin Patch\r\n*** Add File: new.go\r\n+*** Add File: no.go\r\n*** Update File: a b.go\r\n*** Move to: d.go\r\n@@\r\n*** Delete File: new.go\n"
	for _, c := range []struct{ tool, command, want string }{
		{"Bash", `sed -n '1,200p' 'a b.go'`, "a b.go"},
		{"Bash", `nl -ba "./a b.go" | sed -n 5,9p`, "a b.go"},
		{"Bash", `cat 'a b.go' sub/c.go`, "a b.go,sub/c.go"},
		{"Bash", `cd sub && head c.go; echo ---; cd -- .. && cat 'a b.go'`, "sub/c.go,a b.go"},
		{"Bash", `cat 'a b.go' | grep retries`, ""},
		{"Bash", `cd sub && cat 'a b.go'`, ""},
		{"Bash", `cd "$X" && cat 'a b.go'`, ""},
		{"Bash", `cat missing.go`, ""},
		{"Bash", "cd sub && apply_patch <<'EOF'\n*** Update File: c.go\nEOF", "sub/c.go"},
		{"apply_patch", patch, "new.go,a b.go,d.go"},
	} {
		input := fmt.Sprintf(`{"cwd":%q,"tool_name":%q,"tool_input":{"command":%q}}`, dir, c.tool, c.command)
		if got := strings.ReplaceAll(strings.Join(mustRead(t, Codex, input).Paths, ","), dir+"/", ""); got != c.want {
			t.Errorf("%q opens %q, want %q", c.command, got, c.want)
		}
	}
}

func TestOnlyTheUsersOwnWordsAreAPrompt(t *testing.T) {
	const context = `<system_instruction>You work in a wrapper.</system_instruction>\n<ide_opened_file>quokka.go</ide_opened_file>\n` +
		`<teammate-message teammate_id=\"a\">Check the wombat.</teammate-message>`
	for _, c := range All {
		if e := mustRead(t, c, `{"prompt":"`+context+`\nfix it"}`); e.Kind != Prompt || e.Prompt != "fix it" {
			t.Errorf("%s: kind %v, prompt %q", c.Name, e.Kind, e.Prompt)
		}
		if e := mustRead(t, c, `{"prompt":"`+context+`"}`); e.Kind != Other {
			t.Errorf("%s: a prompt with none of them has the kind %v", c.Name, e.Kind)
		}
	}
}

// VS Code cannot run here. These events have the shape that its documents give.
func TestVSCodeIsAnsweredInItsShapeFromEitherRegistration(t *testing.T) {
	t.Setenv("COPILOT_CLI", "")
	const common = `{"timestamp":"2026-03-04T10:00:00Z","cwd":"/p","hook_event_name":`
	for _, registered := range []*Client{Claude, Copilot} {
		for fields, want := range map[string]Kind{
			`"SessionStart","source":"new"}`:                                         Start,
			`"PreToolUse","tool_name":"read_file","tool_input":{"filePath":"a.go"}}`: File,
			`"PostToolUse","tool_name":"run_in_terminal","tool_input":{"command":"make"},"tool_response":"Error: gone\nCommand exited with code 2"}`: Failure,
		} {
			e := mustRead(t, registered, common+fields)
			var reply strings.Builder
			if err := e.Write(&reply, Reply{Context: "x"}); err != nil || e.Kind != want || !strings.Contains(reply.String(), `"hookSpecificOutput":{"additionalContext":"x"`) {
				t.Errorf("%s: kind %v and reply %s for %s", registered.Name, e.Kind, &reply, fields)
			}
		}
	}
}

func TestAttachedFilesAreNoPartOfThePrompt(t *testing.T) {
	const appended = `{"prompt":"fix it\n--- Content from referenced files ---\nContent from @a.txt:\nquokka\n\n--- End of content ---"}`
	for c, input := range map[*Client]string{
		Gemini: appended, Qwen: appended,
		Pi: `{"prompt":"<file name=\"/a\">\nquokka\n</file>\n<file name=\"/b\"></file>\nfix it"}`,
	} {
		if got := mustRead(t, c, input).Prompt; got != "fix it" {
			t.Errorf("%s: %q", c.Name, got)
		}
	}
}

func TestAClaudeThatCopilotStartedIsStillClaude(t *testing.T) {
	t.Setenv("COPILOT_CLI", "1")
	for input, want := range map[string]*Client{`{"prompt":"x"}`: Claude, `{"prompt":"x","timestamp":"2026-03-04T10:00:00Z"}`: Copilot} {
		if got := mustRead(t, Claude, input).Client; got != want {
			t.Errorf("%s is from %s", input, got.Name)
		}
	}
}

func TestAForksParentIsTheConversationThatLastRespondedThen(t *testing.T) {
	dir := t.TempDir()
	for id, age := range map[string]time.Duration{"earlier": 3 * time.Hour, "parent": time.Hour, "later": time.Minute} {
		write(t, dir, id+".jsonl", fmt.Sprintf(`{"type":"assistant","timestamp":%q}`+"\n{}\n", time.Now().Add(-age).Format(time.RFC3339Nano)))
	}
	for seconds, want := range map[int]string{3600: "parent", 7200: ""} {
		input := fmt.Sprintf(`{"hook_event_name":"SessionStart","source":"fork","transcript_path":%q,"seconds_since_last_response":%d}`, dir+"/new.jsonl", seconds)
		if got := mustRead(t, Claude, input).Parent(); got != want {
			t.Errorf("after %d s the parent is %q, want %q", seconds, got, want)
		}
	}
}

func TestManagedSettingsWin(t *testing.T) {
	const hook = `"hooks": {"Stop": [{"hooks": [{"command": "brainspike hook"}]}]}`
	for _, c := range []struct {
		local, managed string
		problems       int
	}{
		{`{"disableAllHooks": false}`, `{"disableAllHooks": true}`, 1},
		{`{"disableAllHooks": true}`, `{"disableAllHooks": false}`, 0},
		{`{` + hook + `}`, `{"allowManagedHooksOnly": true}`, 1},
		{`{}`, `{"allowManagedHooksOnly": true, ` + hook + `}`, 0},
		{`{"allowManagedHooksOnly": true}`, `{}`, 0},
	} {
		dir := t.TempDir()
		s := Settings{Local: write(t, dir, "local.json", c.local), Managed: []string{write(t, dir, "managed.json", c.managed)}}
		if got := Claude.inspectAt(project.Project{}, s).Problems; len(got) != c.problems {
			t.Errorf("%s under %s: %v", c.local, c.managed, got)
		}
	}
}

func TestPiTrustsByTheNearestDecisionAndThenByItsDefault(t *testing.T) {
	dir := project.Resolve(t.TempDir())
	for _, c := range []struct{ saved, user, want string }{
		{`{}`, `{}`, "until you trust"},
		{`{"DIR": true}`, `{"defaultProjectTrust": "never"}`, ""},
		{"\uFEFF" + `{"/": true, "DIR": null}`, `{}`, ""},
		{`{"/": true, "DIR": false}`, `{"defaultProjectTrust": "always"}`, "as untrusted"},
		{`{"DIR/other": true}`, `{"defaultProjectTrust": "never"}`, "to never"},
		{`{}`, `{"defaultProjectTrust": "always"}`, ""},
	} {
		write(t, dir, "trust.json", strings.ReplaceAll(c.saved, "DIR", dir))
		write(t, dir, "settings.json", c.user)
		s := Settings{Home: dir, Local: write(t, dir, "local.json", `{"hooks": {"Stop": [{"hooks": [{"command": "brainspike hook"}]}]}}`)}
		got := Pi.inspectAt(project.Project{Cwd: dir}, s).Problems
		if (got == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(got), c.want) {
			t.Errorf("%s with %s: %v, want %q", c.saved, c.user, got, c.want)
		}
	}
}
