package conversations_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/history/transcripts/transcriptstest"
	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/internal/testkit/agenttest"
	lt "github.com/brainspike/brainspike/plugins/internal/layertest"
)

const quokkaTitle = `"Why do quokka charges fail?"`

// eachAgent runs a test an hour after each agent's fixture was written.
func eachAgent(t *testing.T, test func(*testkit.User, transcriptstest.Agent)) {
	for _, a := range transcriptstest.Agents {
		t.Run(a.ID, func(t *testing.T) {
			u := enabled(t)
			u.Env = append(u.Env, "BRAINSPIKE_NOW=2026-12-26T21:05:00Z")
			a.Write(t, u.Home, u.Dir, nil)
			test(u, a)
		})
	}
}

func read(u *testkit.User, session, name string) string {
	return u.Hook(testkit.Event{
		"hook_event_name": "PreToolUse", "cwd": u.Dir, "session_id": session, "tool_name": "Read", "tool_input": object{"file_path": u.Write(name, "x\n")},
	})
}

func fail(u *testkit.User, session, output string) string {
	return u.Hook(testkit.Event{
		"hook_event_name": "PostToolUseFailure", "cwd": u.Dir, "session_id": session, "tool_name": "Bash",
		"tool_input": object{"command": "make"}, "error": "Exit code 1\n" + output,
	})
}

// checkQuokkaExchange checks all that the probe makes of the fixtures' first exchange.
func checkQuokkaExchange(u *testkit.User, agent string) {
	u.T.Helper()
	hits := u.Search("numbat ledger")
	if len(hits) != 1 || len(hits[0].Key) > 12 {
		u.T.Fatalf("got %+v", hits)
	}
	key := "conversations:" + hits[0].Key
	lt.Shows(u, u.Run("show", key), "A conversation with "+agent, "User: Why do quokka charges fail?\n", "Ran: cat wombat.cfg",
		"Failed: cat: wombat.cfg: No such file or directory\n", "Edited: ledger.txt\n", "Agent: The numbat ledger rejects them.\n",
		"!none.txt", "!platypus")
	for name, block := range map[string]string{
		"prompt":  ask(u, "a", "What did we say of the numbat ledger?"),
		"file":    read(u, "b", "ledger.txt"),
		"failure": fail(u, "c", "building\ncat: /tmp/x/wombat.cfg: No such file or directory"),
	} {
		if strings.Count(block, quokkaTitle+" (conversations:") != 1 || !strings.Contains(block, ", "+agent+", ") {
			u.T.Errorf("%s: got %s", name, block)
		}
	}
	lt.Shows(u, read(u, "d", "none.txt")+fail(u, "d", "cat: other.cfg: No such file or directory")+fail(u, "d", "exit status 1"), "!conversations:")
	lt.Finds(u, "platypus")
}

func TestEveryAgentIsFoundAndShown(t *testing.T) {
	eachAgent(t, func(u *testkit.User, a transcriptstest.Agent) {
		checkQuokkaExchange(u, a.Name)
		if seen := u.Run("seen", "numbat LEDGER"); strings.Count(seen, "quokka") != 1 {
			u.T.Errorf("seen gives %s", seen)
		}
		lt.Shows(u, ask(u, "e", "Where did we leave off?"), `"Now describe bilby ears`)
		shown := u.Run("show", "conversations:"+u.Search("quokka charges")[0].Key)
		next := regexp.MustCompile(`goes on in (\S+)`).FindStringSubmatch(shown)
		if next == nil {
			u.T.Fatalf("no next key in %s", shown)
		}
		lt.Shows(u, u.Run("show", next[1]), "Agent: They are long.", "earlier\nUser: Why do quokka", "!wombat")
	})
}

// The fixtures age, so the installed versions of the agents are read too.
func TestWhatTheRealAgentsWriteIsFoundAndShown(t *testing.T) {
	for _, a := range transcriptstest.Agents {
		t.Run(a.ID, func(t *testing.T) {
			testkit.Slow(t)
			u := enabled(t)
			lt.Repo(u, "main")
			// On a busy machine Qwen Code loses the output of a command that exits at once.
			const failing = "cat wombat.cfg; sleep 2; false"
			turns := []agenttest.Turn{
				agenttest.Shell(a.ID, failing), agenttest.Create(a.ID, u.Path("ledger.txt"), "x"), {Text: "The numbat ledger rejects them."},
			}
			agenttest.New(u, a.ID, turns...).Ask("Why do quokka charges fail?")
			checkQuokkaExchange(u, a.Name)
		})
	}
}

func sessionOf(u *testkit.User, search string) string {
	u.T.Helper()
	hit := u.Search(search)[0]
	if !filepath.IsAbs(hit.Location) {
		return hit.Location
	}
	heading, _, _ := strings.Cut(u.Run("show", "conversations:"+hit.Key), "\n")
	return heading[strings.LastIndexByte(heading, ' ')+1:]
}

func TestNeitherAConversationNorItsForkGetsWhatItHas(t *testing.T) {
	eachAgent(t, func(u *testkit.User, a transcriptstest.Agent) {
		sessions := []string{sessionOf(u, "numbat ledger")}
		if a.Forks {
			sessions = append(sessions, sessionOf(u, "dingo fences"))
		}
		if a.ID == "codex" {
			lt.Shows(u, ask(u, sessions[0], "What did we say of dingo fences?"), "And dingo fences?")
		}
		for _, session := range sessions {
			got := ask(u, session, "What did we say of the numbat ledger?") + read(u, session, "ledger.txt") +
				fail(u, session, "cat: wombat.cfg: No such file or directory")
			lt.Shows(u, got, "!quokka")
		}
	})
}

func TestAForkWithNoTranscriptYetGetsNothing(t *testing.T) {
	u := enabled(t)
	transcriptstest.Agents[0].Write(t, u.Home, u.Dir, nil)
	for session, source := range map[string]string{"new": "startup", "forked": "fork"} {
		u.Hook(testkit.Event{"hook_event_name": "SessionStart", "source": source, "cwd": u.Dir, "session_id": session})
	}
	lt.Shows(u, ask(u, "forked", "What did we say of the numbat ledger?"), "!quokka")
	lt.Shows(u, ask(u, "new", "What did we say of the numbat ledger?"), "quokka")
}

func TestWordsBlankedOutOfATranscriptAreForgotten(t *testing.T) {
	eachAgent(t, func(u *testkit.User, a transcriptstest.Agent) {
		lt.Shows(u, u.Run("search", "numbat ledger"), "quokka")
		a.Write(u.T, u.Home, u.Dir, strings.NewReplacer("quokka", "XXXXXX").Replace)
		lt.Shows(u, u.Run("search", "numbat ledger"), "Why do XXXXXX charges", "!quokka")
		if r := u.Exec("", "grep", "-rl", "quokka", u.Path("~/.cache")); r.Stdout != "" {
			u.T.Errorf("the word is still in %s", r.Stdout)
		}
	})
}
