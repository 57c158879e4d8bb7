package transcripts_test

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/history/transcripts/transcriptstest"
)

const project = "/src/shop"

func newHome(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, name := range transcripts.Variables {
		t.Setenv(name, "")
	}
	return home
}

func listIn(f *transcripts.Finder, root string) transcripts.Listing {
	return f.List(transcripts.Project{
		Roots: []string{root}, Holds: func(folder string) bool { return folder == root }, Adopts: func(string) bool { return false },
	})
}

// entries gives what still stands of a conversation's speech, commands, edits and failures.
func entries(t rapid.TB, c transcripts.Conversation) []transcripts.Entry {
	transcript, err := c.Read()
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(transcript.Entries, func(e transcripts.Entry) bool { return e.Kind > transcripts.Failure || e.TakenBack })
}

// story gives what happened in each of the project's conversations, the longest first.
func story(t *testing.T) (all [][]string) {
	found := listIn(&transcripts.Finder{}, project)
	if len(found.Errors) > 0 {
		t.Fatal(found.Errors)
	}
	for _, c := range found.Conversations {
		var lines []string
		calls := map[string]transcripts.Entry{}
		for _, e := range entries(t, c) {
			switch e.Kind {
			case transcripts.Failure:
				if calls[e.Call].Kind == transcripts.Command {
					lines = append(lines, "error: "+e.Text)
				} else {
					lines = append(lines, "not edited: "+calls[e.Call].Text)
				}
			default:
				calls[e.Call] = e
				lines = append(lines, []string{"user", "agent", "ran", "edit"}[e.Kind]+": "+strings.TrimSuffix(e.Text, " @a.txt"))
			}
		}
		all = append(all, lines)
	}
	slices.SortFunc(all, func(a, b []string) int { return len(b) - len(a) })
	return all
}

func wantedStory(a transcriptstest.Agent) [][]string {
	parent := []string{
		"user: Why do quokka charges fail?", "ran: cat wombat.cfg", "error: cat: wombat.cfg: No such file or directory",
		"edit: /src/shop/ledger.txt", "edit: /src/shop/none.txt", "not edited: /src/shop/none.txt", "agent: The numbat ledger rejects them.",
		"user: Now describe bilby ears", "agent: They are long.",
	}
	fork := []string{"user: And dingo fences?", "agent: They are tall."}
	switch {
	case a.ID == "codex": // it patched through both of its tools, and its fork repeats nothing
		return [][]string{slices.Insert(parent, 4, "edit: /src/shop/second.txt"), fork}
	case a.Forks:
		return [][]string{slices.Concat(parent, fork), parent}
	}
	return [][]string{parent}
}

func TestReadsWhatEachAgentWrote(t *testing.T) {
	for _, a := range transcriptstest.Agents {
		for form, edit := range map[string]func(string) string{
			"as written": nil,
			"saved on Windows": func(s string) string {
				return "\uFEFF" + strings.ReplaceAll(strings.TrimSuffix(s, "\n"), "\n", "\r\n\r\n")
			},
			"coloured": strings.NewReplacer("bilby", `\u001b[1;32mbilby\u001b[0m`).Replace,
			"spaced":   strings.NewReplacer(`":"`, `": "`, `":{`, `": {`, `":true`, `": true`, `":false`, `": false`).Replace,
		} {
			t.Run(a.ID+" "+form, func(t *testing.T) {
				a.Write(t, newHome(t), project, edit)
				if diff := cmp.Diff(wantedStory(a), story(t)); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}

func TestEveryEntryHasItsTimeAndEveryConversationItsSession(t *testing.T) {
	home := newHome(t)
	for _, a := range transcriptstest.Agents {
		a.Write(t, home, project, nil)
	}
	sessions := map[string]bool{}
	for _, c := range listIn(&transcripts.Finder{}, project).Conversations {
		sessions[c.Session] = true
		if len(c.Session) != 36 && !strings.HasPrefix(c.Session, "ses_") || !c.InDatabase && !strings.Contains(c.Path, c.Session[:8]) {
			t.Errorf("%s has the session %q", c.Path, c.Session)
		}
		for _, e := range entries(t, c) {
			if e.Time.Year() != 2026 {
				t.Errorf("%s: %+v", c.Path, e)
			}
		}
	}
	if len(sessions) != 12 {
		t.Errorf("got %d sessions", len(sessions))
	}
}

func TestSpellingsOfATime(t *testing.T) {
	want := time.Date(2026, 3, 4, 10, 0, 0, 0, time.UTC)
	for _, spelling := range []string{
		`"2026-03-04T10:00:00.000Z"`, `"2026-03-04 12:00:00+02:00"`, `"2026-03-04T05:00:00-0500"`, "1772618400000",
		want.Local().Format(`"2006-01-02T15:04:05"`),
	} {
		write(t, filepath.Join(newHome(t), ".claude/projects/-src-shop/s.jsonl"),
			`{"cwd":"/src/shop","type":"user","timestamp":`+spelling+`,"message":{"content":"typed"}}`)
		c := listIn(&transcripts.Finder{}, project).Conversations[0]
		if got := entries(t, c)[0].Time; !got.Equal(want) {
			t.Errorf("%s is read as %v", spelling, got)
		}
	}
}

func TestANeighbourWithTheSameSlugGetsNothing(t *testing.T) {
	home := newHome(t)
	for _, a := range transcriptstest.Agents {
		a.Write(t, home, project, nil)
	}
	var finder transcripts.Finder
	for _, root := range []string{"/src-shop", project, "/src", "/src/shop-v2"} {
		if got := listIn(&finder, root).Conversations; (len(got) > 0) != (root == project) {
			t.Errorf("%s has %d conversations", root, len(got))
		}
	}
}

func TestVariablesMoveTheStores(t *testing.T) {
	newHome(t)
	elsewhere := t.TempDir()
	for _, a := range transcriptstest.Agents {
		a.Write(t, elsewhere, project, nil)
	}
	for name, path := range map[string]string{
		"CLAUDE_CONFIG_DIR": ".claude", "CODEX_HOME": ".codex", "GEMINI_CLI_HOME": ".", "COPILOT_HOME": ".copilot",
		"XDG_DATA_HOME": ".local/share", "OPENCODE_DB": ".local/share/opencode/opencode.db", "QWEN_HOME": ".qwen", "QWEN_RUNTIME_DIR": ".qwen",
		"PI_CODING_AGENT_DIR": ".pi/agent", "PI_CODING_AGENT_SESSION_DIR": ".pi/agent/sessions/--src-shop--",
	} {
		t.Setenv(name, filepath.Join(elsewhere, path))
		if len(story(t)) == 0 {
			t.Errorf("%s is not heeded", name)
		}
		t.Setenv(name, "")
	}
	if got := story(t); len(got) > 0 {
		t.Errorf("got %q", got)
	}
}

func write(t rapid.TB, path string, lines ...string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o644); err != nil {
		t.Fatal(err)
	}
}

// These records could not be had from a scripted run, or are of older versions.
func TestWhoseWordsTheyAre(t *testing.T) {
	const codexHead = `{"type":"session_meta","payload":{"id":"s","cwd":"/src/shop","source":"cli"}}`
	geminiChats := fmt.Sprintf(".gemini/tmp/%x/chats/", sha256.Sum256([]byte(project)))
	for _, c := range []struct {
		path        string
		lines, want []string
	}{
		{".claude/projects/-src-shop/s.jsonl", []string{
			`{"cwd":"/src/shop","type":"attachment","attachment":{"type":"queued_command","prompt":"typed","commandMode":"prompt"}}`,
			`{"attachment":{"type":"queued_command","prompt":[{"type":"text","text":"with an image"},{"type":"image"}],"commandMode":"prompt"}}`,
			`{"attachment":{"type":"queued_command","prompt":"done","commandMode":"task-notification"}}`,
			`{"attachment":{"type":"queued_command","prompt":"<task-notification>done</task-notification>"}}`,
			`{"type":"user","message":{"content":"<teammate-message teammate_id=\"tester\">\nrelayed\n</teammate-message>"}}`,
			`{"type":"user","message":{"content":"<teammate-message teammate_id=\"tester\">{\"type\":\"idle\"}</teammate-message>"}}`,
			`{"type":"user","message":{"content":"<command-name>/plan</command-name><command-args>arguments</command-args>"}}`,
			`{"type":"user","message":{"content":"why <skills> and <b>this</b>"}}`,
		}, []string{"user: typed", "user: with an image", "user: /plan arguments", "user: why <skills> and <b>this</b>"}},
		{".codex/sessions/2025/09/01/rollout-s.jsonl", []string{
			codexHead,
			`{"type":"response_item","payload":{"type":"message","role":"user","content":[{"text":"# AGENTS.md instructions for /src/shop"},{"text":"<new_context>x</new_context>"}]}}`,
			`{"type":"event_msg","payload":{"type":"user_message","message":"# Context from my IDE setup:\n## My request for Codex:\ntyped"}}`,
			`{"type":"response_item","payload":{"type":"function_call","name":"shell","call_id":"a","arguments":"{\"command\":[\"bash\",\"-lc\",\"make\"]}"}}`,
			`{"type":"response_item","payload":{"type":"function_call_output","call_id":"a","output":"{\"output\":\"cc: command not found\",\"metadata\":{\"exit_code\":2}}"}}`,
			`{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"FileChange","id":"b","status":"completed","changes":{"/src/shop/a.c":{"type":"add"}}}}}`,
			`{"type":"event_msg","payload":{"type":"agent_message","message":"answer"}}`,
			`{"type":"response_item","payload":{"type":"message","role":"assistant","content":[{"text":"answer"}]}}`,
		}, []string{"user: typed", "ran: make", "error: cc: command not found", "edit: /src/shop/a.c", "agent: answer"}},
		{".codex/archived_sessions/rollout-s.jsonl", []string{
			strings.Replace(codexHead, `"cli"`, `{"subagent":"review"}`, 1), `{"type":"event_msg","payload":{"type":"user_message","message":"task"}}`,
		}, nil},
		{geminiChats + "session-s.jsonl", []string{
			`{"sessionId":"s"}`, `{"id":"1","type":"user","content":"kept"}`, `{"id":"2","type":"user","content":"taken back"}`,
			`{"id":"3","type":"gemini","content":"taken back too"}`, `{"$rewindTo":"2"}`, `{"id":"4","type":"info","content":"update available"}`,
			`{"id":"5","type":"gemini","content":[{"text":"musing","thought":true},{"text":"answer"}]}`,
		}, []string{"user: kept", "agent: answer"}},
		{geminiChats + "session-s.json", []string{
			`{`, `"sessionId": "s",`, `"messages": [{"id":"1","type":"user","content":"typed"}, {"id":"2","type":"gemini","content":"answer"}]}`,
		}, []string{"user: typed", "agent: answer"}},
		{".copilot/session-state/s/events.jsonl", []string{
			`{"type":"session.start","data":{"context":{"cwd":"/src/shop"}}}`, `{"type":"user.message","data":{"content":"typed","delivery":"steering"}}`,
			`{"type":"user.message","data":{"content":"a skill","source":"skill-pdf"}}`, `{"type":"assistant.message","agentId":"a","data":{"content":"aside"}}`,
		}, []string{"user: typed"}},
		{".qwen/projects/-src-shop/chats/s.jsonl", []string{
			`{"cwd":"/src/shop","type":"user","subtype":"mid_turn_user_message","message":{"parts":[{"text":"[note] typed"}]},"systemPayload":{"displayText":"typed"}}`,
			`{"type":"user","subtype":"cron","message":{"parts":[{"text":"scheduled"}]}}`,
		}, []string{"user: typed"}},
		{".pi/agent/sessions/--src-shop--/t_s.jsonl", []string{
			`{"type":"session","id":"s","cwd":"/src/shop"}`, `{"type":"message","message":{"role":"user","content":"typed"}}`,
			`{"type":"custom_message","content":"crumbs"}`, `{"type":"message","message":{"role":"custom","content":"crumbs"}}`,
		}, []string{"user: typed"}},
	} {
		write(t, filepath.Join(newHome(t), c.path), c.lines...)
		if diff := cmp.Diff(c.want, slices.Concat(story(t)...)); diff != "" {
			t.Errorf("%s: %s", c.path, diff)
		}
	}
}

func TestOpenCodeIsReadBesideItsWriterAndLeftAsItWas(t *testing.T) {
	home := newHome(t)
	transcriptstest.Agents[4].Write(t, home, project, nil)
	path := filepath.Join(home, ".local/share/opencode/opencode.db")
	story(t)
	if files, _ := filepath.Glob(path + "*"); len(files) != 1 {
		t.Errorf("reading left %q", files)
	}
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	_, err = db.Exec(`UPDATE session SET parent_id = 'a subagent' WHERE title LIKE '%fork%';
		UPDATE part SET data = json_set(data, '$.synthetic', json('true')) WHERE data LIKE '%bilby%';
		UPDATE message SET data = json_set(data, '$.summary', json('true')) WHERE id IN (SELECT message_id FROM part WHERE data LIKE '%are long%')`)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([][]string{wantedStory(transcriptstest.Agent{})[0][:7]}, story(t)); diff != "" {
		t.Error(diff)
	}
}

func TestAnOldOpenCodeSessionIsFollowedWhenItIsResumed(t *testing.T) {
	home := newHome(t)
	transcriptstest.Agents[4].Write(t, home, project, nil)
	path := filepath.Join(home, ".local/share/opencode/opencode.db")
	transcriptstest.Exec(t, path, "UPDATE session SET time_updated = 1000")
	var finder transcripts.Finder
	stamps := func() map[string]bool {
		all := map[string]bool{}
		for _, c := range listIn(&finder, project).Conversations {
			all[c.Stamp] = true
		}
		return all
	}
	before := stamps()
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec("UPDATE session SET time_updated = 2000 WHERE title LIKE '%fork%'"); err != nil {
		t.Fatal(err)
	}
	after := stamps()
	maps.DeleteFunc(after, func(stamp string, _ bool) bool { return before[stamp] })
	if len(before) != 2 || len(after) != 1 {
		t.Errorf("the stamps were %v, and the new ones are %v", before, after)
	}
}

func TestADamagedDatabaseIsNamedAndHidesNothingElse(t *testing.T) {
	home := newHome(t)
	transcriptstest.Agents[0].Write(t, home, project, nil)
	write(t, filepath.Join(home, ".local/share/opencode/opencode.db"), strings.Repeat("not SQLite ", 100))
	found := listIn(&transcripts.Finder{}, project)
	if len(found.Conversations) != 2 || len(found.Errors) != 1 || !strings.Contains(found.Errors[0].Error(), "opencode.db") {
		t.Errorf("got %+v", found)
	}
}
