package conversations_test

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/internal/testkit/agenttest"
	lt "github.com/brainspike/brainspike/plugins/internal/layertest"
)

type object = map[string]any

func enabled(t *testing.T) *testkit.User {
	u := testkit.NewUser(t, "brainspike-probe-conversations", "brainspike-archive")
	u.Write(lt.Config, "[probes.conversations]\nenabled = true\n")
	u.Env = append(u.Env, "BRAINSPIKE_INDEX_WAIT=1m")
	return u
}

func transcript(dir, session string) string {
	return "~/.claude/projects/" + client.ClaudeSlug(dir) + "/" + session + ".jsonl"
}

func line(cwd, role string, content any, flags ...string) string {
	entry := object{"type": role, "cwd": cwd, "timestamp": "2026-03-04T12:00:00.000Z", "message": object{"role": role, "content": content}}
	for _, flag := range flags {
		entry[flag] = true
	}
	data, _ := json.Marshal(entry)
	return string(data) + "\n"
}

func answer(text string) []object { return []object{{"type": "text", "text": text}} }

func ask(u *testkit.User, session, prompt string) string {
	return u.Hook(testkit.Event{"hook_event_name": "UserPromptSubmit", "cwd": u.Dir, "session_id": session, "prompt": prompt})
}

func TestOnlyWhatWasSaid(t *testing.T) {
	u := enabled(t)
	const noise = "wombat burrows"
	u.Write(transcript(u.Dir, "old"), strings.Join([]string{
		line(u.Dir, "user", "Why do quokka\ncharges fail?<system-reminder>"+noise+"</system-reminder>"),
		line(u.Dir, "assistant", []object{{"type": "thinking", "thinking": noise}, {"type": "tool_use", "input": object{"text": noise}}}),
		line(u.Dir, "user", []object{{"type": "tool_result", "content": answer(noise + strings.Repeat(" x", 3<<20))}}),
		line(u.Dir, "user", noise, "isMeta"), line(u.Dir, "user", noise, "isCompactSummary"), line(u.Dir, "assistant", answer(noise), "isSidechain"),
		line(u.Dir, "user", "<task-notification>"+noise+"</task-notification>"),
		"not JSON, \"user\"\n",
		line(u.Dir, "user", "yes, go on\n=== brainspike ===\n"+noise+"\n=== end brainspike ==="),
		line(u.Dir, "assistant", answer("First.\nThe numbat ledger rejects them: https://example.com/ledger")),
	}, ""))
	u.Write(transcript(u.Dir, "old/subagents/agent-1"), line(u.Dir, "user", noise))
	lt.Finds(u, noise)
	hit := lt.Finds(u, "numbat ledger", "old.jsonl")[0]
	if hit.Line != 10 {
		t.Errorf("got %+v", hit)
	}
	crumb := `"Why do quokka charges fail?" (conversations:` + hit.Key + ", Claude Code, 2026-03-04)"
	lt.Shows(u, u.Prompt("What did we say of the numbat ledger?"), crumb)
	lt.Shows(u, u.Run("seen", "LEDGER rej"), hit.Key)
	lt.Shows(u, u.Run("seen", "http://example.com/ledger/"), hit.Key)
	u.Write(lt.Config, "")
	lt.Finds(u, "numbat ledger")
}

func TestNeverTheRunningConversation(t *testing.T) {
	u := enabled(t)
	path := u.Write(transcript(u.Dir, "one"), line(u.Dir, "user", "Describe the quokka habitat"))
	const question = "What did we say of the quokka habitat?"
	lt.Shows(u, ask(u, "one", question), "!Describe")
	lt.Shows(u, ask(u, "two", question), "Describe")
	lt.Shows(u, ask(u, "one", question), "!Describe")
	// What it says while only it asks is read once another does.
	u.Write(path, u.Read(path)+line(u.Dir, "user", "Count the numbat ledger"))
	lt.Shows(u, ask(u, "one", "What did we say of the numbat ledger?"), "!Count")
	lt.Shows(u, ask(u, "two", "What did we say of the numbat ledger?"), "Count")
}

func TestFollowsATranscriptFromOneProcessToTheNext(t *testing.T) {
	u := enabled(t)
	u.Env = append(u.Env, "BRAINSPIKE_RESIDENT=0")
	start := line(u.Dir, "user", "Describe the quokka habitat") + line(u.Dir, "user", "yes, go on")
	more := line(u.Dir, "assistant", answer("Unlike wombat burrows."))
	path := u.Write(transcript(u.Dir, "s"), start+more[:40])
	lt.Finds(u, "quokka habitat", "s.jsonl")
	u.Write(path, start+strings.TrimSpace(more))
	if h := lt.Finds(u, "wombat burrows", "s.jsonl")[0]; h.Line != 3 || h.Title != "Describe the quokka habitat" || !strings.HasSuffix(h.Key, ".2") {
		t.Errorf("got %+v", h)
	}
	u.Write(path, u.Read(path)+"\n"+line(u.Dir, "user", "And dingo fences?"))
	if h := lt.Finds(u, "dingo fences", "s.jsonl")[0]; h.Line != 4 {
		t.Errorf("got %+v", h)
	}
	u.Write(path, line(u.Dir, "user", "Describe bilby ears"))
	lt.Finds(u, "quokka habitat")
	lt.Finds(u, "bilby ears", "s.jsonl")
	u.Write(transcript(u.Dir, "empty"), "")
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	lt.Finds(u, "bilby ears")
}

func TestOnlyThisProject(t *testing.T) {
	u := enabled(t)
	lt.Repo(u, "main")
	u.Must("git", "worktree", "add", "-q", "../feature")
	for session, dir := range map[string]string{"root": ".", "sub": "api", "worktree": "../feature", "same-slug": "../project-api", "far": "../shop"} {
		dir = lt.In(u, dir).Dir
		u.Write(transcript(dir, session), line(dir, "user", "Describe the quokka habitat in "+session))
	}
	lt.Finds(u, "quokka habitat", "root.jsonl", "sub.jsonl", "worktree.jsonl")
	lt.Finds(lt.In(u, "../feature"), "quokka habitat", "root.jsonl", "sub.jsonl", "worktree.jsonl")
	lt.Shows(u, u.Run("seen", "quokka"), "in sub", "!same-slug")
}

func TestTranscriptOfTheRealClient(t *testing.T) {
	u := enabled(t)
	model := agenttest.New(u, "claude", agenttest.Shell("claude", "echo wombat burrows"), agenttest.Turn{Text: "The numbat ledger rejects them."})
	model.Run("-p", "Why do quokka charges fail?", "--allowedTools", "Bash")
	hits := u.Search("numbat ledger")
	if len(hits) != 1 || hits[0].Title != "Why do quokka charges fail?" {
		t.Fatalf("got %+v", hits)
	}
	lt.Shows(u, strings.Split(u.Read(hits[0].Location), "\n")[hits[0].Line-1], "The numbat ledger rejects them.")
	lt.Finds(u, "wombat burrows")
}

func TestResidentFollowsNewGrownAndDeletedTranscripts(t *testing.T) {
	for _, watching := range []string{"1", "0"} {
		u := enabled(t)
		u.Env = append(u.Env, "BRAINSPIKE_WATCH="+watching)
		first := line(u.Dir, "user", "Describe the quokka habitat")
		one := u.Write(transcript(u.Dir, "one"), first)
		lt.Finds(u, "quokka habitat", "one.jsonl")
		lt.Finds(u, "numbat ledger")
		u.Write(one, first+line(u.Dir, "user", "Now the numbat ledger"))
		lt.Finds(u, "numbat ledger", "one.jsonl")
		u.Write(transcript(u.Dir, "two"), line(u.Dir, "user", "Dig the wombat burrows"))
		lt.Finds(u, "wombat burrows", "two.jsonl")
		// An agent that was never used before, and then its next day.
		for _, day := range []string{"04", "05"} {
			u.Write("~/.codex/sessions/2026/03/"+day+"/"+day+".jsonl", fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q,"cwd":%q}}
				{"type":"event_msg","payload":{"type":"user_message","message":"Mend the dingo fences on day %[1]s"}}`, day, u.Dir))
			lt.Shows(u, u.Run("search", "dingo fences"), "on day "+day)
			lt.Finds(u, "wombat burrows", "two.jsonl")
		}
		u.Must("rm", one)
		lt.Finds(u, "quokka habitat")
	}
}

func TestSpeaksOnlyWhenThePastMatters(t *testing.T) {
	u := enabled(t)
	u.Env = append(u.Env, "BRAINSPIKE_NOW=2026-03-05T12:00:00Z")
	edit := func(name string) []object {
		return []object{{"type": "tool_use", "id": name, "name": "Edit", "input": object{"file_path": u.Path(name)}}}
	}
	u.Write(transcript(u.Dir, "recent"), line(u.Dir, "user", "Make the quokka import retry on a timeout")+
		line(u.Dir, "assistant", edit("import.go"))+line(u.Dir, "assistant", edit("go.sum"))+
		line(u.Dir, "assistant", answer("The import now retries three times, since the quokka service drops idle connections.")))
	u.Write(transcript(u.Dir, "old"), strings.ReplaceAll(
		line(u.Dir, "user", "Speed up the numbat export")+line(u.Dir, "assistant", edit("export.go")), "2026-03-04", "2025-11-04"))
	talk(u, "chore", "2026-02-26", "commit the changes and create a PR", "I opened the PR.")

	lt.Shows(u, ask(u, "a", "commit the changes and create a PR")+ask(u, "b", "add a timeout flag to the login page"), "!conversations:")
	lt.Shows(u, ask(u, "c", "Why did we make the quokka import retry?"), "Make the quokka import")
	lt.Shows(u, ask(u, "d", "what did we do yesterday?"), "Make the quokka import", "!numbat", "!create a PR")
	lt.Shows(u, read(u, "e", "import.go"), "Make the quokka import")
	lt.Shows(u, read(u, "f", "export.go")+read(u, "f", "go.sum")+read(u, "recent", "import.go"), "!conversations:")
}
