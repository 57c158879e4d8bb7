package main_test

import (
	"encoding/json"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/sdk"
)

func read(u *testkit.User, session, path string) string {
	u.T.Helper()
	return u.Hook(testkit.Event{"hook_event_name": "PreToolUse", "session_id": session, "cwd": u.Dir, "tool_name": "Read", "tool_input": map[string]any{"file_path": path}})
}

// lastQuery returns what the fixed probe "a" was asked since the last call, if anything.
func lastQuery(u *testkit.User) (q sdk.Query) {
	u.T.Helper()
	path := u.Path("~/a.asked")
	if data, err := os.ReadFile(path); err == nil && (json.Unmarshal(data, &q) != nil || os.Remove(path) != nil) {
		u.T.Fatalf("cannot take %s", path)
	}
	return q
}

func record(key, title string, score float64) sdk.Crumb {
	return sdk.Crumb{Key: key, Title: title, Location: "/store/all.jsonl", ByKey: true, Score: &score}
}

func TestAFileGetsOneCrumbOnItsFirstRead(t *testing.T) {
	u := withFixed(t, "a", "b")
	serve(u, "a", record("1cf5", "Pin Node", 0.9), record("2d6a", "Raise the timeout", 0.8))
	serve(u, "b", record("9", "Why CI broke", 0.7))
	file := u.Write("ci.yml", "")

	expect(t, read(u, "s", file), "(mid-turn)", `  - "Pin Node" (a:1cf5)`, "`brainspike show a:1cf5`", "!Raise", "!Why CI", "!all.jsonl")
	first := lastQuery(u)
	if first.Mode != sdk.File || first.Path != file || first.SessionID != "s" || first.Began.IsZero() {
		t.Errorf("asked %+v", first)
	}
	silent(t, read(u, "s", file))
	silent(t, read(u, "s", u.Write("~/elsewhere.yml", "")))
	if q := lastQuery(u); q.Mode != 0 {
		t.Errorf("asked again: %+v", q)
	}
	// The same commit changed this file too, and the next best does not take its place.
	silent(t, read(u, "s", u.Write("release.yml", "")))
	if q := lastQuery(u); !q.Began.Equal(first.Began) {
		t.Errorf("the conversation began at %v, and then at %v", first.Began, q.Began)
	}

	replies := make([]string, 4)
	var wg sync.WaitGroup
	for i := range replies {
		wg.Go(func() { replies[i] = read(u, "parallel", file) })
	}
	wg.Wait()
	if n := strings.Count(strings.Join(replies, ""), "Pin Node"); n != 1 {
		t.Errorf("%d of the parallel reads got the crumb", n)
	}
}

func TestACallWithSeveralFilesGetsTheCrumbOfTheFirstThatHasOne(t *testing.T) {
	u := withDocs(t, "brainspike-probe-git-history")
	u.Write("src/parcel.py", "limit = 20\n")
	u.Write("src/rates.py", "rate = 3\n")
	u.Must("sh", "-c", `git init -q && git add . && git commit -qm Start
export GIT_AUTHOR_DATE="$(($(date +%s) - 86400)) +0000"; export GIT_COMMITTER_DATE="$GIT_AUTHOR_DATE"
echo 'limit = 30' > src/parcel.py && git commit -qam 'Cap parcels at 30 kg' -m 'The carrier refuses heavier parcels, because its lifts break above that weight.'
echo 'rate = 4' > src/rates.py && git commit -qam 'Round rates to whole cents' -m 'The bank rejects fractions, because its ledger stores integers only.'`)
	u.Write("src/billing.py", "")
	u.Run("install", "--no-register")
	call := func(session, tool, command string) string {
		event, _ := json.Marshal(testkit.Event{"hook_event_name": "PreToolUse", "session_id": session, "cwd": u.Dir, "tool_name": tool, "tool_input": map[string]any{"command": command}})
		return u.Exec(string(event), "brainspike", "hook", "--agent", "codex").Stdout
	}
	const patch = "*** Begin Patch\n*** Update File: src/billing.py\n*** Update File: src/parcel.py\n*** Update File: src/rates.py\n*** End Patch"
	expect(t, call("s", "apply_patch", patch), "Cap parcels", "!Round rates")
	expect(t, call("s", "apply_patch", patch), "!Cap parcels", "Round rates")
	expect(t, call("t", "Bash", "cd src && cat billing.py parcel.py"), "Cap parcels")
}

func TestACommandOfANestedAgentFindsNeitherConversation(t *testing.T) {
	u := withFixed(t, "a")
	var crumbs []sdk.Crumb
	for _, id := range []string{"outer", "inner", "earlier"} {
		c := record(id+".1", "The "+id+" one", 0.9)
		c.Group = id
		crumbs = append(crumbs, c)
	}
	serve(u, "a", crumbs...)
	u.Env = append(u.Env, "CLAUDE_CODE_SESSION_ID=outer", "CODEX_THREAD_ID=inner")
	expect(t, u.Run("search", "--json", "quokka"), "The earlier one", "!outer", "!inner")
}

func TestAFailureIsLookedUpByItsTellingLine(t *testing.T) {
	u := withFixed(t, "a")
	serve(u, "a", record("3fa8.12", "Renew the test certificate", 0.9))
	fail := func(output string) string {
		return u.Hook(testkit.Event{
			"hook_event_name": "PostToolUseFailure", "session_id": "s", "cwd": u.Dir,
			"tool_name": "Bash", "tool_input": map[string]any{"command": "npm test"}, "error": "Exit code 1\n" + output,
		})
	}
	silent(t, fail("exit status 1"))
	const line = "Error: certificate has expired for host localhost"
	expect(t, fail("running 12 tests\n"+line+"\n    at TLSSocket.emit (node:events:524:28)\n"), "Renew the test certificate", "met before")
	if q := lastQuery(u); q.Mode != sdk.Failure || q.Text != line {
		t.Errorf("asked %+v", q)
	}
	silent(t, fail(line))
}

func TestARecapIsAskedWithNoTerms(t *testing.T) {
	u := withFixed(t, "a")
	serve(u, "a", record("7", "Move the queue to Redis", 0.9))
	expect(t, prompt(u, "s", "where were we?"), "Move the queue")
	silent(t, prompt(u, "t", "continue"))
}

func TestShowPrintsAnItemMaskedAndBounded(t *testing.T) {
	u := withFixed(t, "a")
	serve(u, "a")
	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	u.Write("a.items/short", "User: deploy with "+token+"\r\n\x1b[2JAgent: done\n")
	u.Write("a.items/long", strings.Repeat("a line of the log\n", 50_000))

	expect(t, u.Run("show", "a:short"), "User: deploy with ", "\nAgent: done\n", "!"+token[4:], "!\x1b", "!\r")
	if long := u.Run("show", "a:long"); len(long) > 13<<10 || !strings.Contains(long, "log\n[cut: ") {
		t.Errorf("%d bytes, ending in %q", len(long), long[max(0, len(long)-60):])
	}
	for arg, want := range map[string]string{"a:none": "no item has that key", "b:short": `no probe is named "b"`, "short": "PROBE:KEY"} {
		if r := u.Exec("", "brainspike", "show", arg); r.Code == 0 || r.Stdout != "" || !strings.Contains(r.Stderr, want) {
			t.Errorf("%s: %+v", arg, r)
		}
	}
}

func TestAnyProbesTitlesAreMasked(t *testing.T) {
	u := withFixed(t, "a")
	secret := strings.Repeat("a1B2c3", 6)
	serve(u, "a",
		sdk.Crumb{Title: "Deploy with ghp_" + secret, Section: "ghp_" + secret, Labels: []string{"ghp_" + secret}, Score: new(0.9)},
		sdk.Crumb{Title: "The dashboard", Location: "https://example.com/board?access_token=" + secret, Score: new(0.9)})
	for _, text := range []string{prompt(u, "s", "quokka habitat"), u.Run("search", "--json", "quokka"), u.Read("~/.local/state/brainspike/journal.jsonl")} {
		expect(t, text, "Deploy with", "example.com/board", "!"+secret)
	}
}
