package learn_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/testkit"
)

type object = map[string]any

const (
	configFile  = "~/.config/brainspike/config.toml"
	probeIsOn   = "[probes.conversations]\nenabled = true\n"
	nothingLeft = "Nothing is left"
	correction  = "no, the quokka database runs on the host db1"
	lessonText  = "The quokka database runs on db1."
)

var monday = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func newUser(t *testing.T) *testkit.User {
	t.Helper()
	t.Parallel()
	u := testkit.NewUser(t, "brainspike-learn", "brainspike-lessons", "brainspike-archive", "brainspike-probe-conversations")
	u.Write(configFile, probeIsOn)
	u.Env = append(u.Env, "BRAINSPIKE_NOW=2026-03-03T12:00:00Z", "TZ=UTC")
	return u
}

// say writes a conversation with Claude Code, which began on Monday.
func say(u *testkit.User, session string, prompts ...string) {
	var lines strings.Builder
	for i, prompt := range prompts {
		for j, text := range []string{prompt, "I started it on this machine."} {
			role := []string{"user", "assistant"}[j]
			record := object{
				"type": role, "uuid": fmt.Sprint(session, 2*i+j), "sessionId": session, "cwd": u.Dir,
				"timestamp": monday.Add(time.Duration(2*i+j) * time.Second), "message": object{"role": role, "content": []object{{"type": "text", "text": text}}},
			}
			if i+j > 0 {
				record["parentUuid"] = fmt.Sprint(session, 2*i+j-1)
			}
			line, _ := json.Marshal(record)
			lines.Write(append(line, '\n'))
		}
	}
	u.Write("~/.claude/projects/"+client.ClaudeSlug(u.Dir)+"/"+session+".jsonl", lines.String())
}

// longPrompts fill about n/14 parts.
func longPrompts(n int) (prompts []string) {
	for i := range n {
		prompts = append(prompts, fmt.Sprintf("numbat %d %s", i, strings.Repeat("ledger ", 130)))
	}
	return prompts
}

// want checks that a text holds each part, and none of those that start with "!".
func want(u *testkit.User, text string, parts ...string) {
	u.T.Helper()
	for _, part := range parts {
		if absent, isAbsent := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == isAbsent {
			u.T.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// keyOf gives the key of the message that starts with a text, and leaves all unread.
func keyOf(u *testkit.User, text string) string {
	u.T.Helper()
	found := regexp.MustCompile(`(conversations:\S+) .*\n(  agent: .*\n)?  user: "` + regexp.QuoteMeta(text)).FindStringSubmatch(u.Run("learn", "--all"))
	if err := os.RemoveAll(u.Path("~/.local/share/brainspike/learn")); found == nil || err != nil {
		u.T.Fatalf("learn does not show %q: %v", text, err)
	}
	return found[1]
}

// answer proposes one lesson that the user gave, and one that only the agent did.
func answer(key string) string {
	return fmt.Sprintf(`{"lessons": [{"text": %q, "when": ["command:psql"], "quotes": [{"key": %q, "text": "runs on the host db1"}]},
		{"text": "Always start things locally.", "when": ["always"], "quotes": [{"key": %[2]q, "text": "started it on this machine"}]}]}`, lessonText, key)
}

// standIn puts a script in the place of Claude Code, for what is the same with every agent.
// It appends each prompt to ~/sent.
func standIn(u *testkit.User, script string) {
	if err := os.Chmod(u.Write(u.Bin+"/claude", "#!/bin/sh\ncat >> ~/sent\n"+script+"\n"), 0o755); err != nil {
		u.T.Fatal(err)
	}
	u.Write("~/sent", "")
}

func TestLearnPrintsWhatIsNewOnce(t *testing.T) {
	u := newUser(t)
	want(u, u.Run("learn"), nothingLeft)
	token := "ghp_" + "R8x2LmQ9vT4kZp7Wc1Nb5Ys3Hd6Fj0GaUe8K"
	u.Write("AGENTS.md", "A written rule.")
	u.Run("remember", "Work on a branch.")
	say(u, "one", "start the database with "+token, correction)
	first := u.Run("learn")
	want(u, first, "2026-03-02\n  agent: \"I started it on this machine.\"\n  user: \""+correction+"\"\n", "!"+token,
		`"Work on a branch." when: always`, `"AGENTS.md"`, "!A written rule", "brainspike remember", "the last part")
	want(u, u.Run("learn"), nothingLeft)
	if again := u.Run("learn", "--again"); again != first {
		t.Errorf("--again gives:\n%s", again)
	}
	say(u, "one", "start the database with "+token, correction, "and update the changelog")
	say(u, "older", "imported later")
	want(u, u.Run("learn"), "and update the changelog", "imported later", "!"+correction)
	want(u, u.Run("learn", "--all"), correction, "imported later")

	u.Run("forget", "--matching", "quokka", "--yes")
	want(u, u.Run("learn", "--all"), "!quokka", "imported later")
}

func TestLearnGoesOnWhereItCannotWrite(t *testing.T) {
	u := newUser(t)
	say(u, "one", longPrompts(40)...)
	// Unlike a folder's mode, a link that leads nowhere stops root too.
	u.Must("mkdir", "-p", u.Path("~/.local/share/brainspike"))
	u.Must("ln", "-s", u.Path("~/missing/folder"), u.Path("~/.local/share/brainspike/learn"))
	var all string
	next := regexp.MustCompile("run `brainspike (learn --after .*?)`")
	for args := []string{"learn"}; args != nil; {
		part := u.Run(args...)
		all, args = all+part, nil
		if found := next.FindStringSubmatch(part); found != nil {
			args = strings.Fields(found[1])
		}
	}
	if got := strings.Count(all, `user: "numbat`); got != 40 {
		t.Errorf("the parts show %d messages, of 40", got)
	}
}

func TestLearnReadsNothingThatIsOff(t *testing.T) {
	u := newUser(t)
	say(u, "one", correction)
	u.Run("learn")
	u.Run("off", "--project")
	want(u, fmt.Sprint(u.Exec("", "brainspike", "learn", "--all")), "brainspike on --project", "!quokka")
	u.Run("on", "--project")
	u.Write(configFile, "")
	want(u, fmt.Sprint(u.Exec("", "brainspike", "learn", "--all")), "plugins enable conversations", "!quokka")
}

func TestRunSendsNothingUnasked(t *testing.T) {
	u := newUser(t)
	say(u, "one", correction)
	standIn(u, "")
	r := u.Exec("y\na\n", "brainspike", "learn", "--run")
	want(u, r.Stdout+r.Stderr, "1 message", u.Bin+"/claude", "add --yes")
	if r.Code != 1 || u.Read("~/sent") != "" {
		t.Errorf("exit %d, and sent %q", r.Code, u.Read("~/sent"))
	}
}

func TestRunResumesAfterAFailure(t *testing.T) {
	u := newUser(t)
	say(u, "one", append([]string{"start it", correction}, longPrompts(20)...)...)
	u.Write("~/answer", answer(keyOf(u, correction)))
	standIn(u, `cat ~/answer; echo "Out of credit" > ~/answer`)
	r := u.Exec("", "brainspike", "learn", "--run", "--yes")
	want(u, r.Stdout+r.Stderr, "part 1 of 2", `Refused "Always start things locally.": it cites no words of yours`, "Out of credit", "again to go on")
	want(u, u.Run("lessons"), lessonText, "!locally")

	standIn(u, `echo '{"lessons": []}'`)
	want(u, u.Run("learn", "--run", "--yes"), "part 1 of 1", "All is read")
	want(u, u.Read("~/sent"), "numbat 19", lessonText, "!"+correction)
}

func TestRunNeverStartsAProgramOfTheProject(t *testing.T) {
	u := newUser(t)
	u.Must("git", "init", "-q")
	say(u, "one", correction)
	standIn(u, "")
	u.Must("mv", u.Bin+"/claude", u.Dir)
	u.Env = append(u.Env, "PATH=.:"+u.Dir)
	want(u, u.Exec("", "brainspike", "learn", "--run", "--yes", "--agent", "claude").Stderr, "claude is not on PATH")
}

func TestWatchLearnsOnlyWithAutoAndWithinTheDailyLimit(t *testing.T) {
	u := newUser(t)
	say(u, "one", append([]string{"start it", correction}, longPrompts(200)...)...)
	u.Write("~/answer", answer(keyOf(u, correction)))
	standIn(u, "cat ~/answer")
	calls := func(agent string) int {
		u.Exec("", "brainspike-learn", "watch", agent)
		return strings.Count(u.Read("~/sent"), "## What the user said")
	}
	if n := calls("claude"); n != 0 {
		t.Errorf(`%d calls with "ask"`, n)
	}
	u.Write(configFile, "learn = 'auto'\n"+probeIsOn)
	u.Run("off", "--project")
	if n := calls("claude"); n != 0 {
		t.Errorf("%d calls in a project that is off", n)
	}
	u.Run("on", "--project")
	if first, second := calls("claude"), calls("claude"); first != 12 || second != 12 {
		t.Errorf("%d calls, and then %d, want 12 in all", first, second)
	}
	want(u, u.Run("lessons"), lessonText, "!locally")
	u.Env = append(u.Env, "BRAINSPIKE_NOW=2026-03-04T12:00:00Z")
	calls("claude")
	want(u, u.Run("learn"), nothingLeft)
}
