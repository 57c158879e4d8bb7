package conversations_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/internal/testkit/agenttest"
	lt "github.com/brainspike/brainspike/plugins/internal/layertest"
)

const archiveFile = "~/.local/share/brainspike/archive.db"

func endTurn(u *testkit.User, session string) {
	u.Send(testkit.Event{"hook_event_name": "Stop", "cwd": u.Dir, "session_id": session})
}

// age makes a transcript old enough for Claude Code to remove it.
func age(u *testkit.User, path string) string {
	old := time.Now().Add(-31 * 24 * time.Hour)
	if err := os.Chtimes(path, old, old); err != nil {
		u.T.Fatal(err)
	}
	return path
}

func archived(u *testkit.User) int {
	return strings.Count(u.Run("export", "--all"), `{"type":"conversation"`)
}

// lacks fails the test if a file of ours holds the text.
func lacks(u *testkit.User, text string) {
	u.T.Helper()
	if r := u.Exec("", "grep", "-rlis", "--exclude-dir=projects", "--exclude-dir=.codex", text, u.Home); r.Stdout != "" {
		u.T.Errorf("%q is in %s", text, r.Stdout)
	}
	lt.Shows(u, u.Run("export", "--all"), "!"+text)
}

func TestTheLastTurnOutlivesItsTranscript(t *testing.T) {
	u := enabled(t)
	path := habitat(u, "last")
	ask(u, "last", "And the numbat ledger?")
	u.Write(path, u.Read(path)+line(u.Dir, "assistant", answer("The numbat ledger is on paper.")))
	age(u, path)
	endTurn(u, "last")
	u.Run("stop")
	u.Must("rm", "-r", path, u.Path("~/.cache"))
	key := "conversations:" + lt.Finds(u, "numbat ledger", "last")[0].Key
	lt.Shows(u, u.Run("show", key)+u.Run("seen", "on PAPER"), "Agent: The numbat ledger is on paper.", key+":")
	lt.Shows(u, u.Run("status"), "1 conversation, the oldest from 2026-03-04, ", "B, 1 only here")
}

func TestAProjectThatIsOffIsNotArchived(t *testing.T) {
	u := enabled(t)
	u.Run("off", "--project")
	habitat(u, "private")
	endTurn(u, "private")
	u.Run("search", "quokka habitat")
	u.Run("status")
	u.Must("brainspike-archive", "sweep", "--discover")
	if archived(u) != 0 {
		t.Error("it was archived")
	}
}

func TestWhatWasSaidWhileOffStaysOutAfterAMove(t *testing.T) {
	u := enabled(t)
	old := lt.In(u, "old")
	lt.Repo(old, "main")
	habitat(old, "before")
	lt.Finds(old, "quokka habitat", "before.jsonl")
	old.Run("off", "--project")
	habitat(old, "private")
	u.Must("mv", "old", "new")
	moved := lt.In(u, "new")
	habitat(moved, "after")
	lt.Finds(moved, "quokka habitat", "before.jsonl")
	moved.Run("on", "--project")
	lt.Finds(moved, "quokka habitat", "before.jsonl", "after.jsonl")
}

func TestASubmoduleThatIsOffIsNotArchivedWithItsParent(t *testing.T) {
	u := enabled(t)
	lt.Repo(u, "main")
	u.Write(".gitmodules", "[submodule \"vendor\"]\n\tpath = vendor\n")
	vendor := lt.In(u, "vendor")
	lt.Repo(vendor, "main")
	vendor.Env = append(slices.Clone(u.Env), "CLAUDE_PROJECT_DIR="+vendor.Dir)
	vendor.Run("off", "--project")
	habitat(vendor, "private")
	habitat(u, "parent")
	lt.Finds(u, "quokka habitat", "parent.jsonl")
	vendor.Run("on", "--project")
	lt.Finds(u, "quokka habitat", "parent.jsonl", "private.jsonl")
}

func TestInstallSaysWhatIsKeptAndAnUpgraderHearsItOnce(t *testing.T) {
	const notice = "are now kept"
	u := enabled(t)
	habitat(u, "s")
	prompt := func(session string) testkit.Reply {
		return u.Send(testkit.Event{"hook_event_name": "UserPromptSubmit", "cwd": u.Dir, "session_id": session, "prompt": "Mend the dingo fences"})
	}
	first := prompt("a")
	lt.Shows(u, first.SystemMessage, notice, `keep = "off"`)
	lt.Shows(u, first.HookSpecificOutput.AdditionalContext+prompt("a").SystemMessage+prompt("b").SystemMessage, "!"+notice)

	u = testkit.NewUser(t, "brainspike-probe-conversations", "brainspike-archive")
	habitat(u, "s")
	u.Run("install", "--dry-run")
	if archived(u) != 0 {
		t.Error("a dry run archived")
	}
	lt.Shows(u, u.Run("install"), notice)
	lt.Shows(u, prompt("a").SystemMessage, "!"+notice)
}

func TestAGlobalInstallImportsTheOtherProjects(t *testing.T) {
	u := enabled(t)
	for _, name := range []string{"blog", "private", "gone", "private-hotfix"} {
		habitat(lt.In(u, "../"+name), name)
	}
	lt.In(u, "../private").Run("off", "--project")
	u.Must("rmdir", "../gone", "../private-hotfix")
	u.Run("install", "--global")
	for deadline := time.Now().Add(time.Minute); archived(u) < 2 && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond)
	}
	u.Must("brainspike-archive", "sweep", "--discover") // the one in the background has then nothing left to write
	lt.Shows(u, u.Run("export", "--all"), "in blog", "in gone", "!in private")
}

func TestDeletingATranscriptAlsoClearsTheLog(t *testing.T) {
	u := enabled(t)
	path := habitat(u, "heron")
	lt.Shows(u, ask(u, "a", "What did we say of the quokka habitat?"), "in heron")
	u.Must("rm", path)
	lt.Finds(u, "quokka habitat")
	lacks(u, "in heron")
}

func TestForget(t *testing.T) {
	u := enabled(t)
	talk(u, "plan", "2026-03-04", "Describe the quokka habitat", "Islands.", "Start Project Heron with the numbat ledger", "Started.", "yes, go on", "Went on.")
	talk(u, "early", "2026-01-02", "Mend the dingo fences", "Mended.")
	talk(u, "late", "2026-03-05", "Dig the wombat burrows", "Dug.")
	blog := lt.In(u, "../blog")
	talk(blog, "post", "2026-03-05", "Write about Project Heron", "Written.")
	endTurn(blog, "post")
	lt.Shows(u, ask(u, "a", "What did we say of the numbat ledger?"), "Project Heron")
	ask(u, "plan", "Start Project Heron with the numbat ledger")
	before := u.Read(transcript(u.Dir, "plan"))

	for _, args := range [][]string{{"--matching", "project HERON"}, {"--matching", " "}, {"nosuchkey", "late"}, {"--before", "03/04/26"}, {}, {"late", "--project"}} {
		if r := u.Exec("", "brainspike", append([]string{"forget"}, args...)...); r.Code == 0 {
			t.Errorf("%q: %+v", args, r)
		}
	}
	lt.Shows(u, u.Run("forget", "--project", "--dry-run", "--yes"), "Mend the dingo fences", "the whole conversation")
	lt.Finds(u, "numbat ledger", "plan.jsonl")
	r := u.Exec("y\n", "brainspike", "forget", "--matching", "project HERON")
	lt.Shows(u, r.Stdout+r.Stderr, "1 of 3 exchanges", "Forgotten.", "add --all")
	lt.Finds(blog, "Project Heron", "post.jsonl")
	u.Run("forget", "--matching", "heron", "--all", "--yes")
	lacks(u, "Heron")

	u.Run("forget", "--before", "2026-02-01", "--yes")
	u.Run("forget", "conversations:"+lt.Finds(u, "wombat burrows", "late.jsonl")[0].Key[:8], "--yes")
	if u.Read(transcript(u.Dir, "plan")) != before {
		t.Error("the transcript was changed")
	}
	// Each transcript grows, and so is read again.
	for _, session := range []string{"plan", "early", "late"} {
		path := transcript(u.Dir, session)
		u.Write(path, u.Read(path)+line(u.Dir, "user", "Count the bilby ears in "+session))
	}
	lt.Finds(u, "bilby ears", "plan.jsonl", "early.jsonl")
	lt.Finds(u, "quokka habitat", "plan.jsonl")
	for _, text := range []string{"Heron", "dingo", "wombat"} {
		lacks(u, text)
	}
}

func TestForgetFindsEveryCopy(t *testing.T) {
	u := enabled(t)
	codex := func(session, parent string, said ...string) {
		text := fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q,"forked_from_id":%q,"cwd":%q}}`+"\n", session, parent, u.Dir)
		for _, words := range said {
			text += fmt.Sprintf(`{"type":"event_msg","payload":{"type":"user_message","message":%q}}`+"\n", words)
		}
		u.Write("~/.codex/sessions/2026/03/04/"+session+".jsonl", text)
	}
	codex("parent", "", "Start Project Heron", "Mend the dingo fences")
	key := "conversations:" + lt.Finds(u, "Project Heron", "parent.jsonl")[0].Key
	codex("fork", "parent", "Start Project Heron", "Dig the wombat burrows")
	codex("grandchild", "fork", "Start Project Heron", "Count the\nbilby  ears")
	// An import from another machine files them a second time, under a folder that is not here.
	u.Run("import", u.Write("../moved.jsonl", strings.ReplaceAll(u.Run("export"), u.Dir, "/old/machine/shop")))
	lt.Shows(u, u.Run("forget", key, "--yes"), "as a copy, in /old/machine/shop")
	lacks(u, "Heron")
	u.Run("forget", "--matching", "the bilby ears", "--yes")
	lacks(u, "bilby")
	lt.Finds(u, "wombat burrows", "fork.jsonl")
}

func TestForgetReachesADamagedArchive(t *testing.T) {
	u := enabled(t)
	for _, title := range []string{"Heron", "Dingo"} {
		path := habitat(u, strings.ToLower(title[1:]))
		u.Write(path, u.Read(path)+`{"type":"ai-title","aiTitle":"Project `+title+`"}`+"\n")
	}
	endTurn(u, "s")
	u.Run("stop")
	u.Write(archiveFile, "junk"+u.Read(archiveFile))
	lt.Shows(u, u.Exec("", "brainspike", "forget", "--matching", "project heron", "--yes").Stderr, "cannot be checked")
	lacks(u, "Heron")
	lt.Shows(u, u.Must("sh", "-c", "cat ~/.local/share/brainspike/archive.damaged-*.db"), "Project Dingo")
}

func TestAnExportMovesToAnotherMachine(t *testing.T) {
	u := enabled(t)
	talk(u, "plan", "2026-03-04", "Describe the quokka habitat", "Islands.", "Start Project Heron", "Started.")
	key := "conversations:" + lt.Finds(u, "quokka habitat", "plan.jsonl")[0].Key
	earlier := u.Write("../earlier.jsonl", u.Run("export"))
	u.Run("forget", "--matching", "heron", "--yes")
	u.Run("import", earlier)
	lacks(u, "Heron")
	export := u.Run("export")

	other := enabled(t)
	for line, bad := range map[int]string{
		1: strings.Replace(export, `"version":1`, `"version":2`, 1),
		2: strings.Replace(export, `"hashes":["`, `"hashes":["`+"\xe9", 1),
		3: strings.Replace(export, `"kind":"reply"`, `"kind":"shout"`, 1),
		4: export + `{"type":"conversation","id":`,
	} {
		r := other.Exec("", "brainspike", "import", "--here", other.Write("../bad.jsonl", bad))
		if r.Code != 1 || !strings.Contains(r.Stderr, fmt.Sprintf("line %d", line)) || archived(other) != 0 {
			t.Errorf("line %d: %+v", line, r)
		}
	}
	file := other.Write("../saved.jsonl", "\uFEFF"+strings.ReplaceAll(export, "\n", "\r\n\r\n"))
	lt.Shows(other, other.Run("import", "--here", file), "Imported 1 conversation")
	lt.Shows(other, other.Run("import", "--here", file)+other.Run("import", "--here", earlier), "!Imported")
	lt.Finds(other, "quokka habitat", "plan")
	if got, want := other.Run("show", key), u.Run("show", key); got != want {
		t.Errorf("got %s\nwant %s", got, want)
	}
}

// many writes conversations whose text does not compress well, the first of them from.
func many(u *testkit.User, from, count int) {
	for i := from; i < from+count; i++ {
		var words []string
		for j := range 2000 {
			words = append(words, fmt.Sprint("w", (i*7919+j*104729)%99991))
		}
		talk(u, fmt.Sprint("s", i), "2026-03-04", fmt.Sprint("Describe quokka ", i), strings.Join(words, " "))
	}
}

// onlyHere leaves five conversations that the archive alone has.
func onlyHere(u *testkit.User) {
	many(u, 0, 5)
	paths, _ := filepath.Glob(u.Path(transcript(u.Dir, "*")))
	for _, path := range paths {
		age(u, path)
	}
	endTurn(u, "s0")
	u.Run("stop")
	u.Must("rm", paths...)
}

func TestKillsAndSeveralWritersLoseNothing(t *testing.T) {
	u := enabled(t)
	onlyHere(u)
	many(u, 5, 100)
	journal := u.Path(archiveFile + "-journal")
	for range 3 {
		sweep := u.Command("brainspike-archive", "sweep")
		if err := sweep.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan error)
		go func() { ended <- sweep.Wait() }()
		// The journal exists while a transaction is open.
		for running := true; running; {
			select {
			case <-ended:
				running = false
			case <-time.After(time.Millisecond):
				if _, err := os.Stat(journal); err == nil {
					_ = sweep.Process.Kill()
				}
			}
		}
	}
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			if out, err := u.Command("brainspike-archive", "sweep").CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	writers.Wait()
	if got := archived(u); got != 105 {
		t.Errorf("got %d conversations", got)
	}
	lt.Shows(u, u.Exec("", "brainspike", "doctor").Stdout, "!damaged")
}

func TestAFullDiskLosesNothing(t *testing.T) {
	u := enabled(t)
	onlyHere(u)
	many(u, 5, 60)
	// No file may grow past 200 blocks, which holds the archive as it is and little more.
	limited := func(args string) testkit.Result {
		return u.Exec("", "sh", "-c", "ulimit -f 200; BRAINSPIKE_RESIDENT=0 brainspike "+args)
	}
	lt.Shows(u, limited("seen 'quokka 3'").Stdout, "Describe quokka 3")
	lt.Shows(u, limited("doctor").Stdout, "not being kept")
	if got := archived(u); got != 65 {
		t.Errorf("got %d conversations", got)
	}
}

func TestDoctorNamesADamagedOrNewerArchive(t *testing.T) {
	u := enabled(t)
	habitat(u, "s")
	endTurn(u, "s")
	u.Run("stop")
	good := u.Read(archiveFile)
	const userVersion = 63 // the last byte of that field in SQLite's header
	newer := good[:userVersion] + "\x09" + good[userVersion+1:]
	u.Write(archiveFile, newer)
	lt.Shows(u, u.Exec("", "brainspike", "doctor").Stdout+u.Exec("", "brainspike", "export").Stderr, "a newer brainspike wrote it")
	u.Prompt("What did we say of the quokka habitat?")
	if u.Read(archiveFile) != newer {
		t.Error("the newer file was changed")
	}
	u.Write(archiveFile, "junk"+good)
	lt.Finds(u, "quokka habitat", "s.jsonl")
	lt.Shows(u, u.Exec("", "brainspike", "doctor").Stdout, "set aside as")
}

func TestClaudeCodesOwnCleanUpLosesNothing(t *testing.T) {
	u := enabled(t)
	const session = "0b1f6a52-7c1e-4d0a-9a55-3f2f6f1f8c11"
	path := age(u, habitat(u, session))
	key := "conversations:" + lt.Finds(u, "quokka habitat", session+".jsonl")[0].Key
	before := u.Run("show", key)
	// The client cleans up in the background, a moment after it starts.
	agenttest.New(u, "claude", agenttest.Shell("claude", "for i in $(seq 100); do test -e '"+path+"' && sleep 1; done; true"), agenttest.Turn{Text: "Hello."}).
		Run("-p", "hello", "--allowedTools", "Bash")
	if _, err := os.Stat(path); err == nil {
		t.Fatal("the client removed nothing")
	}
	if after := u.Run("show", key); after != before {
		t.Errorf("got %s", after)
	}
	lt.Shows(u, u.Run("status"), "2 conversations", "1 only here")
}
