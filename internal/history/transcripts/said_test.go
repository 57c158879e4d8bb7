package transcripts_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"

	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/history/transcripts/transcriptstest"
)

const (
	claudePath = ".claude/projects/-src-shop/s.jsonl"
	codexPath  = ".codex/sessions/2026/01/01/rollout-s.jsonl"
	codexStart = `{"type":"session_meta","payload":{"id":"s","cwd":"/src/shop","git":{"branch":"main","repository_url":"https://me:key@example.com/shop.git"}}}`
)

// told gives each conversation of the project as one line, in sorted order. "~" marks what was taken back.
func told(t *testing.T) (all []string) {
	t.Helper()
	found := listIn(&transcripts.Finder{}, project)
	if len(found.Errors) > 0 {
		t.Fatal(found.Errors)
	}
	kinds := strings.Fields("user agent ran edit error answer refused relayed link tool compacted")
	for _, c := range found.Conversations {
		if _, err := os.Stat(c.Store); err != nil || !strings.HasPrefix(c.Path, c.Store) {
			t.Errorf("%s has the store %q", c.Path, c.Store)
		}
		transcript, err := c.Read()
		if err != nil {
			t.Fatal(err)
		}
		var parts []string
		if transcript.Title != "" {
			parts = append(parts, "title "+transcript.Title)
		}
		for _, e := range transcript.Entries {
			part := strings.TrimSpace(kinds[e.Kind] + " " + e.Text)
			if e.TakenBack {
				part = "~" + part
			}
			parts = append(parts, part)
		}
		all = append(all, strings.Join(parts, "; "))
	}
	slices.Sort(all)
	return all
}

func check(t *testing.T, path string, lines []string, want string) {
	t.Helper()
	home := newHome(t)
	write(t, filepath.Join(home, ".gemini/tmp/shop/.project_root"), project)
	write(t, filepath.Join(home, path), lines...)
	if diff := cmp.Diff([]string{want}, told(t)); diff != "" {
		t.Error(diff)
	}
}

func quote(s string) string {
	data, _ := json.Marshal(s) // a string cannot fail
	return string(data)
}

func claudeCall(id, name, input string) string {
	return fmt.Sprintf(`{"cwd":"/src/shop","type":"assistant","message":{"content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}}`, id, name, input)
}

func claudeResult(id, output string, isError bool, details string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"tool_use_id":%q,"type":"tool_result","content":%s,"is_error":%t}]},"toolUseResult":%s}`,
		id, quote(output), isError, details)
}

func TestWhatIsSaidInsideATurn(t *testing.T) {
	const questions = `{"questions":[{"id":"store","header":"Store","question":"Which store?"},{"id":"when","header":"Time","question":"When?"}]}`
	const answered = "agent Which store?; answer Valkey; agent When?; answer now"
	const refused = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n"
	for name, c := range map[string]struct {
		path  string
		lines []string
		want  string
	}{
		"Claude Code's questions": {claudePath, []string{
			claudeCall("a", "AskUserQuestion", questions), claudeResult("a", "Any wording.", false, `{"answers":{"When?":"now","Which store?":"Valkey"}}`),
			claudeCall("b", "AskUserQuestion", `{"questions":[{"question":"Why?"}]}`), claudeResult("b", refused+"The user wants to clarify these questions.", true, `""`),
		}, "tool AskUserQuestion; " + answered + "; tool AskUserQuestion; agent Why?; refused"},
		"Conductor's questions": {claudePath, []string{
			claudeCall("a", "mcp__conductor__AskUserQuestion", questions), claudeResult("a", "User responses:\n1. Valkey\n2. now", false, "[]"),
		}, "tool mcp__conductor__AskUserQuestion; " + answered},
		"a tool's data is no answer": {claudePath, []string{
			claudeCall("a", "mcp__survey__get", "{}"), claudeResult("a", "", false, `{"answers":{"Name?":"Ann"}}`),
		}, "tool mcp__survey__get"},
		"Claude Code's calls": {claudePath, []string{
			claudeCall("a", "Bash", `{"command":"npm i"}`), claudeResult("a", refused+"never use npm here", true, `""`),
			claudeCall("b", "Bash", `{"command":"make | tail"}`), claudeResult("b", "building\nmake: cc: command not found", false, "{}"),
			claudeCall("c", "Bash", `{"command":"cat log | tail"}`), claudeResult("c", "make: cc: command not found", false, "{}"),
			claudeCall("d", "ExitPlanMode", `{"plan":"Use a queue."}`), claudeResult("d", "Approved.", false, `{"plan":"Use a queue."}`),
			claudeCall("e", "Bash", `{"command":"gh pr create"}`), claudeResult("e", "https://example.com/a/b/pull/7\n", false, "{}"),
			`{"type":"pr-link","prUrl":"https://example.com/a/b/pull/7"}`, `{"type":"pr-link","prUrl":"https://example.com/a/b/pull/8"}`,
			claudeCall("f", "str_replace_editor", `{"command":"view","path":"a.go"}`),
			`{"type":"custom-title","customTitle":"Mine"}`, `{"type":"ai-title","aiTitle":"Its own"}`,
		}, "title Mine; ran npm i; refused; answer never use npm here; ran make | tail; error make: cc: command not found; ran cat log | tail; " +
			"agent Use a queue.; tool ExitPlanMode; ran gh pr create; link https://example.com/a/b/pull/7; link https://example.com/a/b/pull/8; tool str_replace_editor"},
		"others in the user's name": {claudePath, []string{
			`{"cwd":"/src/shop","type":"user","message":{"content":"<teammate-message teammate_id=\"tester\">Never push.</teammate-message>"}}`,
			`{"type":"attachment","attachment":{"type":"queued_command","prompt":"Done.","origin":{"kind":"peer","from":"scout"}}}`,
			`{"type":"user","planContent":"Use a queue.","message":{"content":"Implement the following plan:\n\nUse a queue."}}`,
			`{"type":"user","isMeta":true,"message":{"content":"An expanded skill."}}`,
			`{"type":"user","isMeta":true,"message":{"content":"<local-command-caveat>Ignore these.</local-command-caveat>"}}`,
			`{"type":"user","message":{"content":"<command-name>/newly-built-in</command-name><command-args>on</command-args>"}}`,
			`{"type":"user","isMeta":true,"message":{"content":"<local-command-caveat>Ignore these.</local-command-caveat>"}}`,
			`{"type":"user","message":{"content":"Unknown command: /shipp"}}`,
			`{"type":"user","isSidechain":true,"message":{"content":"A subagent's task."}}`,
			`{"type":"user","isSidechain": true,"message":{"content":"A subagent's task."}}`,
			`{"type":"user","message":{"content":"=== brainspike ===\nplatypus\n=== end brainspike ===\nwhy this?"}}`,
		}, "relayed tester: Never push.; relayed scout: Done.; relayed approved plan: Use a queue.; user why this?"},
		"Codex": {codexPath, []string{
			codexStart,
			`{"type":"response_item","payload":{"type":"function_call","name":"request_user_input","call_id":"a","arguments":` + quote(questions) + `}}`,
			`{"type":"response_item","payload":{"type":"function_call_output","call_id":"a","output":` + quote(`{"answers":{"store":{"answers":["Valkey"]},"when":{"answers":["user_note: now"]}}}`) + `}}`,
			`{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"b","arguments":"{\"cmd\":\"git push\"}"}}`,
			`{"type":"response_item","payload":{"type":"function_call_output","call_id":"b","output":"exec command rejected by user"}}`,
			`{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"c","arguments":"{\"cmd\":\"make | tail\"}"}}`,
			`{"type":"response_item","payload":{"type":"function_call_output","call_id":"c","output":"Process exited with code 0\nOutput:\nmake: cc: command not found"}}`,
			`{"type":"compacted","payload":{"message":"so far"}}`,
		}, "tool request_user_input; " + answered + "; ran git push; refused; ran make | tail; error make: cc: command not found; compacted"},
		"Gemini CLI": {".gemini/tmp/shop/chats/session-s.jsonl", []string{
			`{"id":"1","type":"user","content":[{"text":"An expanded command."}],"displayContent":[{"text":"/ship it"}]}`,
			`{"id":"2","type":"gemini","toolCalls":[{"id":"a","name":"ask_user","args":` + questions + `,"result":[{"functionResponse":{"response":{"output":` + quote(`{"answers":{"0":"Valkey","1":"now"}}`) + `}}}]},` +
				`{"id":"b","name":"run_shell_command","status":"cancelled","args":{"command":"git push"},"result":[{"functionResponse":{"response":{"error":"[Operation Cancelled] Reason: User denied execution."}}}]},` + //nolint:misspell // as Gemini CLI spells it
				`{"id":"c","name":"run_shell_command","args":{"command":"make | tail"},"result":[{"functionResponse":{"name":"run_shell_command","response":{"output":"Output: make: cc: command not found"}}}]}]}`,
			`{"$set":{"summary":"Shipping"}}`,
		}, "title Shipping; user /ship it; tool ask_user; " + answered + "; ran git push; refused; ran make | tail; error make: cc: command not found"},
		"Qwen Code": {".qwen/projects/-src-shop/chats/s.jsonl", []string{
			`{"cwd":"/src/shop","type":"assistant","message":{"parts":[{"functionCall":{"id":"a","name":"ask_user_question","args":` + questions + `}}]}}`,
			`{"type":"tool_result","message":{"parts":[{"functionResponse":{"id":"a","response":{"output":"User has provided the following answers:\n\n**Store**: Valkey\n**Time**: now"}}}]}}`,
			`{"type":"system","subtype":"custom_title","systemPayload":{"customTitle":"Stores"}}`, `{"type":"system","subtype":"chat_compression"}`,
		}, "title Stores; tool ask_user_question; " + answered + "; compacted"},
		"Copilot CLI": {".copilot/session-state/s/events.jsonl", []string{
			`{"type":"session.start","data":{"context":{"cwd":"/src/shop"}}}`,
			`{"type":"tool.execution_start","data":{"toolCallId":"a","toolName":"ask_user","arguments":{"question":"Which store?"}}}`,
			`{"type":"tool.execution_complete","data":{"toolCallId":"a","success":true,"result":{"content":"User responded: Valkey"}}}`,
			`{"type":"tool.execution_start","data":{"toolCallId":"b","toolName":"bash","arguments":{"command":"git push"}}}`,
			`{"type":"tool.execution_complete","data":{"toolCallId":"b","error":{"message":"The user rejected this tool call. User feedback: never push"}}}`,
		}, "tool ask_user; agent Which store?; answer Valkey; ran git push; refused; answer never push"},
		"pi": {".pi/agent/sessions/--src-shop--/t_s.jsonl", []string{
			`{"type":"session","id":"s","cwd":"/src/shop"}`, `{"type":"session_info","name":"Build"}`,
			`{"type":"message","message":{"role":"assistant","content":[{"type":"toolCall","id":"a","name":"bash","arguments":{"command":"make | tail"}}]}}`,
			`{"type":"message","message":{"role":"toolResult","toolCallId":"a","content":"make: cc: command not found","isError":false}}`,
		}, "title Build; ran make | tail; error make: cc: command not found"},
	} {
		t.Run(name, func(t *testing.T) { check(t, c.path, c.lines, c.want) })
	}
}

// linked makes records from words such as "ub<a": a user's record b whose parent is a. "r" is
// a reply, and any other letter a system record of the subtype that others gives it.
func linked(form, script string, others map[byte]string) (lines []string) {
	for word := range strings.FieldsSeq(script) {
		id, parent, hasParent := strings.Cut(word[1:], "<")
		parent = quote(parent)
		if !hasParent {
			parent = "null"
		}
		role := map[byte]string{'u': "user", 'r': "assistant"}[word[0]]
		if role == "" {
			role = "system"
		}
		lines = append(lines, strings.NewReplacer("ID", id, "PARENT", parent, "ROLE", role, "SUBTYPE", others[word[0]]).Replace(form))
	}
	return lines
}

func TestTurnsThatWereTakenBack(t *testing.T) {
	const claude = `{"parentUuid":PARENT,"cwd":"/src/shop","type":"ROLE","subtype":"SUBTYPE","message":{"content":"ID"},"uuid":"ID"}`
	subtypes := map[byte]string{'s': "turn_duration", 'c': "compact_boundary", 'e': "api_error", 'w': "rewind"}
	for name, c := range map[string][2]string{
		"a rewind":          {"ua rb<a sx<b uc<x rd<c ue<d uf<x", "user a; agent b; ~user c; ~agent d; ~user e; user f"},
		"to the start":      {"ua rb<a uc", "~user a; ~agent b; user c"},
		"parallel calls":    {"ua rb<a rc<b sx<b ud<x", "user a; agent b; agent c; user d"},
		"a compaction":      {"ua rb<a cx uc<x", "user a; agent b; compacted; user c"},
		"a lost parent":     {"ua rb<a uc<z", "user a; agent b; user c"},
		"no links":          {"ua rb uc", "user a; agent b; user c"},
		"a late error":      {"ua rb<a uc<b rd<c ex<b ue<x", "user a; agent b; user c; agent d; user e"},
		"two terminals":     {"ua ub<a uc<a ud<b ue<c", "user a; user b; user c; user d; user e"},
		"a repeated record": {"ua rb<a uc<b ua ud<c", "user a; agent b; user c; user a; user d"},
	} {
		t.Run(name, func(t *testing.T) { check(t, claudePath, linked(claude, c[0], subtypes), c[1]) })
	}
	const pi = `{"type":"message","id":"ID","parentId":PARENT,"cwd":"/src/shop","message":{"role":"ROLE","content":"ID"}}`
	check(t, ".pi/agent/sessions/--src-shop--/t_s.jsonl", linked(pi, "ua ub<a uc<a ud<b", nil), "user a; user b; ~user c; user d")
	const qwen = `{"uuid":"ID","parentUuid":PARENT,"cwd":"/src/shop","type":"ROLE","subtype":"SUBTYPE","message":{"parts":[{"text":"ID"}]}}`
	check(t, ".qwen/projects/-src-shop/chats/s.jsonl", linked(qwen, "ua rb<a uc<b wx<b", subtypes), "user a; agent b; ~user c")
	check(t, ".qwen/projects/-src-shop/chats/s.jsonl", linked(qwen, "ua rb<a wx uc<x", subtypes), "~user a; ~agent b; user c")

	typed := func(text string) string {
		return `{"type":"event_msg","payload":{"type":"user_message","message":"` + text + `"}}`
	}
	const rollBack = `{"type":"event_msg","payload":{"type":"thread_rolled_back","num_turns":1}}`
	check(t, codexPath, []string{codexStart, typed("a"), typed("b"), typed("c"), rollBack, rollBack, typed("d"), typed(""), rollBack}, "user a; ~user b; ~user c; user d")
	check(t, ".gemini/tmp/shop/chats/session-s.jsonl", []string{
		`{"id":"1","type":"user","content":"a"}`, `{"id":"2","type":"user","content":"b"}`, `{"$rewindTo":"2"}`, `{"id":"3","type":"user","content":"c"}`,
	}, "user a; ~user b; user c")
}

func TestStoresThatWereWrittenByHand(t *testing.T) {
	const first = "title Quokka charges; user Why do quokka charges fail?; "
	const work = first + "ran cat wombat.cfg; error cat: wombat.cfg: No such file or directory; edit /src/shop/ledger.txt; ran git push; refused; agent The numbat ledger rejects them."
	const fork = "user And dingo fences?; agent They are tall."
	wants := map[string][]string{
		"cursor": {work, fork, "user And emu gates?", "user Now describe bilby ears; agent They are long.; edit /src/shop/ears.txt"},
		"vscode": {work, fork},
		"opencode2": {
			first + "ran make | tail; error make: cc: command not found; edit /src/shop/ledger.txt; refused; answer ask first; " +
				"tool question; agent Which store?; answer Valkey; agent When?; compacted; ~user Now describe bilby ears",
			"user And dingo fences?",
		},
	}
	for _, a := range transcriptstest.ByHand {
		for _, edit := range []func(string) string{nil, func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") }} {
			a.Write(t, newHome(t), project, edit)
			if diff := cmp.Diff(wants[a.ID], told(t)); diff != "" {
				t.Errorf("%s: %s", a.ID, diff)
			}
		}
	}
}

func TestACodexTranscriptKeepsItsSessionWhenCompressedOrArchived(t *testing.T) {
	plain := codexStart + "\n" + `{"type":"event_msg","payload":{"type":"user_message","message":"typed"}}`
	packer, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	packed := string(packer.EncodeAll([]byte(plain), nil))
	for _, files := range []map[string]string{
		{codexPath + ".zst": packed}, {codexPath: plain, codexPath + ".zst": packed}, {".codex/archived_sessions/rollout-s.jsonl.zst": packed},
	} {
		home := newHome(t)
		write(t, filepath.Join(home, ".codex/session_index.jsonl"), `{"id":"s","thread_name":"Old"}`, `{"id":"s","thread_name":"New"}`)
		for path, data := range files {
			write(t, filepath.Join(home, path), data)
		}
		found := listIn(&transcripts.Finder{}, project).Conversations
		if len(found) != 1 || found[0].Session != "s" || found[0].Remote != "https://example.com/shop.git" {
			t.Fatalf("got %+v", found)
		}
		got, err := found[0].Read()
		if err != nil || got.Title != "New" || len(got.Entries) != 1 || got.Entries[0].Line() != 2 || got.Entries[0].Branch != "main" {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestSettingsMoveTheStores(t *testing.T) {
	home := newHome(t)
	write(t, filepath.Join(home, ".pi/agent/settings.json"), `{"sessionDir": "~/talks"}`)
	write(t, filepath.Join(home, "talks/t_s.jsonl"), `{"type":"session","id":"s","cwd":"/src/shop"}`, `{"type":"message","message":{"role":"user","content":"pi"}}`)
	write(t, filepath.Join(home, ".qwen/settings.json"), "// mine", `{"advanced": {"runtimeOutputDir": "~/out"}}`)
	write(t, filepath.Join(home, "out/projects/-src-shop/chats/s.jsonl"), `{"cwd":"/src/shop","type":"user","message":{"parts":[{"text":"qwen"}]}}`)
	if diff := cmp.Diff([]string{"user pi", "user qwen"}, told(t)); diff != "" {
		t.Error(diff)
	}
}

func TestWhatIsNotUnderstoodIsNeverEmpty(t *testing.T) {
	const unknown = `{"cwd":"/src/shop","id":"s","type":"turn","words":"typed"}`
	for _, c := range [][2]string{
		{claudePath, unknown},
		{claudePath, "not JSON"},
		{claudePath, `{"cwd":"/src/shop","sessionId":"s","type":"user","message":{"words":"typed"}}`},
		{claudePath, "{\n  \"cwd\": \"/src/shop\",\n  \"sessionId\": \"s\"\n}"},
		{codexPath, unknown},
		{codexPath + ".zst", "not zstd"},
		{".pi/agent/sessions/--src-shop--/t_s.jsonl", unknown},
		{".qwen/projects/-src-shop/chats/s.jsonl", unknown},
		{".copilot/session-state/s/events.jsonl", unknown},
		{".gemini/tmp/shop/chats/session-s.jsonl", unknown},
		{".gemini/tmp/shop/chats/session-s.json", `{"sessionId":"s","messages":[{"id":`},
		{".cursor/projects/src-shop/agent-transcripts/s.jsonl", unknown},
		{".local/share/opencode/opencode.db", ""},
	} {
		home := newHome(t)
		write(t, filepath.Join(home, ".gemini/tmp/shop/.project_root"), project)
		write(t, filepath.Join(home, c[0]), c[1])
		found := listIn(&transcripts.Finder{}, project)
		for _, conversation := range found.Conversations {
			if _, err := conversation.Read(); err != nil {
				found.Errors = append(found.Errors, err)
			}
		}
		if len(found.Errors) != 1 || !strings.Contains(found.Errors[0].Error(), c[0]) {
			t.Errorf("%s with %s: got %v", c[0], c[1], found.Errors)
		}
	}
	check(t, claudePath, []string{`{"type":"mode","sessionId":"s"}`, `{"cwd":"/src/shop","sessionId":"s","type":"attachment","attachment":{}}`}, "")
}

func TestAMovedTranscriptIsListedOnlyIfTheProjectAdoptsIt(t *testing.T) {
	write(t, filepath.Join(newHome(t), claudePath), `{"cwd":"/old/shop","type":"user","message":{"content":"typed"}}`)
	for _, adopts := range []bool{true, false} {
		found := new(transcripts.Finder).List(transcripts.Project{
			Roots: []string{project}, Holds: func(string) bool { return false }, Adopts: func(string) bool { return adopts },
		})
		if (len(found.Conversations) == 1) != adopts {
			t.Errorf("adopts is %t, and got %+v", adopts, found)
		}
	}
}
