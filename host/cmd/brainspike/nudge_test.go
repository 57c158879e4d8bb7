package main_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
)

const question = "worth keeping?"

type call struct {
	tool, field, value string
	failed             bool
}

var work = slices.Repeat([]call{{tool: "Edit", field: "file_path", value: "/src/main.go"}}, 3)

func transcriptOf(u *testkit.User, name string, calls ...call) string {
	var lines strings.Builder
	for i, c := range calls {
		value, _ := json.Marshal(c.value)
		fmt.Fprintf(&lines, `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t%d","name":%q,"input":{%q:%s}}]}}`+"\n", i, c.tool, c.field, value)
		fmt.Fprintf(&lines, `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"t%d","is_error":%v}]}}`+"\n", i, c.failed)
	}
	return u.Write("~/"+name+".jsonl", lines.String()+`{"type":"assistant","message":{"content":[{"type":"tool_use"`)
}

func stop(u *testkit.User, session string, calls ...call) testkit.Reply {
	return u.Send(testkit.Event{"hook_event_name": "Stop", "session_id": session, "transcript_path": transcriptOf(u, session, calls...)})
}

func memoryDir(u *testkit.User) string {
	return u.Path("~/.claude/projects/" + regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(u.Dir, "-") + "/memory")
}

func TestNudgeWaitsForTheNextPrompt(t *testing.T) {
	u := withDocs(t, memory, keeper)
	reply := stop(u, "s", work...)
	silent(t, reply.HookSpecificOutput.AdditionalContext)
	expect(t, reply.SystemMessage, "worth keeping", "!\n")
	silent(t, prompt(u, "s", "<task-notification>done</task-notification>"))
	silent(t, prompt(u, "another", "thanks"))
	// Another hook has kept the turn going, and these are its last steps.
	silent(t, u.Hook(testkit.Event{"session_id": "s", "tool_name": "Bash", "tool_input": map[string]any{"command": "brainspike repo land"}}))
	silent(t, u.Hook(testkit.Event{"session_id": "s", "tool_name": "Grep", "tool_input": map[string]any{"pattern": "quokka"}}))
	silent(t, u.Hook(testkit.Event{"hook_event_name": "PostToolUse", "session_id": "s", "tool_name": "Agent"}))
	expect(t, prompt(u, "s", "thanks"), "=== brainspike ===", question, "auto-memory")
	silent(t, stop(u, "s", work...).SystemMessage)
	silent(t, prompt(u, "s", "thanks"))
}

func TestNudgeNeedsWorkAndNothingSaved(t *testing.T) {
	u := withDocs(t, memory, keeper)
	note := memoryDir(u) + "/note.md"
	reading := slices.Repeat([]call{{tool: "Read", field: "file_path", value: note}}, 8)
	for name, c := range map[string]struct {
		calls []call
		asked bool
	}{
		"little":      {work[:2], false},
		"reading":     {reading, false},
		"discarding":  {append(reading[:8:8], call{"Bash", "command", "make > /dev/null 2> /tmp/log", false}), false},
		"one edit":    {append(reading[:8:8], work[0]), true},
		"shell edit":  {append(reading[:8:8], call{"Bash", "command", "echo 3 > VERSION", false}), true},
		"saved":       {append(work[:3:3], call{"Write", "file_path", note, false}), false},
		"by shell":    {append(work[:3:3], call{"Bash", "command", "echo fact >> '" + note + "'", false}), false},
		"save failed": {append(work[:3:3], call{"Write", "file_path", note, true}), true},
	} {
		if asked := stop(u, name, c.calls...).SystemMessage != ""; asked != c.asked {
			t.Errorf("%s: asked is %v", name, asked)
		}
	}
}

func TestNudgeNowAndOff(t *testing.T) {
	u := withDocs(t, memory, keeper)
	u.Write("~/.config/brainspike/config.toml", "nudge = 'now'\n")
	silent(t, u.Hook(testkit.Event{"hook_event_name": "Stop", "session_id": "s", "stop_hook_active": true, "transcript_path": transcriptOf(u, "s", work...)}))
	expect(t, stop(u, "s", work...).HookSpecificOutput.AdditionalContext, question, "repeat your last answer")
	silent(t, stop(u, "s", work...).HookSpecificOutput.AdditionalContext)

	u.Write("~/.config/brainspike/config.toml", "nudge = 'off'\n")
	if reply := stop(u, "t", work...); reply != (testkit.Reply{}) {
		t.Errorf("got %+v", reply)
	}
}

func TestEachSubagentIsNudgedOnce(t *testing.T) {
	u := withDocs(t, memory, keeper)
	transcript := transcriptOf(u, "sub", work...)
	subagentStop := func(id, kind string) string {
		return u.Send(testkit.Event{"hook_event_name": "SubagentStop", "session_id": "s", "agent_id": id, "agent_type": kind, "agent_transcript_path": transcript}).SystemMessage
	}
	silent(t, subagentStop("compaction", ""))
	notices := make([]string, 6)
	var wg sync.WaitGroup
	for i := range notices {
		wg.Go(func() { notices[i] = subagentStop(fmt.Sprint("agent", i%2), "Explore") })
	}
	wg.Wait()
	if n := strings.Count(strings.Join(notices, ""), "brainspike:"); n != 2 {
		t.Errorf("%d notices for two subagents", n)
	}
	silent(t, u.Hook(testkit.Event{"session_id": "s", "agent_id": "agent3", "tool_name": "Bash", "tool_input": map[string]any{"command": "ls"}}))
	expect(t, u.Hook(testkit.Event{"hook_event_name": "PostToolUse", "session_id": "s", "tool_name": "Agent"}), "(mid-turn)", "A subagent", question)
}

func TestStatsCountsOpenedCrumbs(t *testing.T) {
	u := withDocs(t, keeper)
	read := call{tool: "Read", field: "file_path", value: u.Path("docs/retries.md")}
	for session, calls := range map[string][2][]call{
		"read":   {nil, {read}},
		"cat":    {nil, {{tool: "Bash", field: "command", value: "cat docs/retries.md"}}},
		"before": {{read}, {read}},
	} {
		u.Hook(testkit.Event{"session_id": session, "prompt": retryPrompt, "transcript_path": transcriptOf(u, session, calls[0]...)})
		transcriptOf(u, session, append([]call{{tool: "Bash", field: "command", value: "ls"}}[:1-len(calls[0])], calls[1]...)...)
	}
	expect(t, u.Run("stats"), "markdown-docs", "2 of 3")
	expect(t, u.Run("stats", "--json"), `"calls": 3`, `"failures": 0`, `"shown": 3`)
}
