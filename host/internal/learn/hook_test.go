package learn_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/history/transcripts/transcriptstest"
	"github.com/brainspike/brainspike/internal/statefile"
	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/internal/testkit/agenttest"
)

// await polls for what a process in the background does.
func await(t *testing.T, what string, isDone func() bool) {
	t.Helper()
	for start := time.Now(); !isDone(); time.Sleep(200 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			t.Fatal("still waiting for ", what)
		}
	}
}

func notice(u *testkit.User, event string) string {
	return u.Send(testkit.Event{"hook_event_name": event, "session_id": "later", "cwd": u.Dir, "prompt": "go on"}).SystemMessage
}

func TestAskRemindsTheUserAndCallsNoModel(t *testing.T) {
	u := newUser(t)
	say(u, "one", longPrompts(25)...)
	standIn(u, "")
	notice(u, "Stop")
	u.Env = append(u.Env, "BRAINSPIKE_NOW=2026-03-03T14:00:00Z")
	notice(u, "Stop")
	await(t, "the reminder", func() bool { return strings.Contains(notice(u, "SessionStart"), "25 of your messages") })
	want(u, notice(u, "SessionStart")+notice(u, "UserPromptSubmit"), "!of your messages")
	want(u, u.Read("~/sent"), "!numbat")
}

func TestAutoLearnsAfterATurnOfTheRealAgents(t *testing.T) {
	for _, fixture := range transcriptstest.Agents[:3] {
		t.Run(fixture.ID, func(t *testing.T) {
			u := newUser(t)
			testkit.Place(t, testkit.Binary(t, "brainspike-probe-lessons"), filepath.Join(u.Bin, "brainspike-probe-lessons"))
			// By then the conversation has long been quiet.
			u.Env = append(u.Env, "BRAINSPIKE_NOW="+time.Now().AddDate(1, 0, 0).Format(time.RFC3339))
			u.Write(configFile, "learn = 'auto'\n"+probeIsOn)
			fixture.Write(t, u.Home, u.Dir, nil)
			reply := agenttest.Turn{Text: fmt.Sprintf(`{"lessons": [{"text": %q, "quotes": [{"key": %q, "text": "quokka charges"}]}]}`,
				lessonText, keyOf(u, "Why do quokka"))}
			agent := agenttest.New(u, fixture.ID, slices.Repeat([]agenttest.Turn{reply}, 5)...)
			agent.OnPath()
			if fixture.ID == "gemini" { // without a model, it first asks which one to use
				u.Env = append(u.Env, "GEMINI_MODEL=gemini-2.5-flash")
			}
			u.Run("install", "--global", "--agent", fixture.ID)

			agent.Ask("thanks")
			await(t, "the lesson", func() bool { return strings.Contains(u.Run("lessons"), lessonText) })
			locks, _ := filepath.Glob(u.Path("~/.local/state/brainspike/learn/*.lock"))
			for _, lock := range locks {
				unlock, err := statefile.Lock(lock, time.Minute)
				if err != nil {
					t.Fatal("the watcher has not ended: ", err)
				}
				unlock()
			}
			want(u, notice(u, "SessionStart")+notice(u, "UserPromptSubmit"), lessonText)
			want(u, u.Run("learn"), nothingLeft)
		})
	}
}

func TestForgetLeavesNoQuote(t *testing.T) {
	u := newUser(t)
	say(u, "one", "start it", correction)
	key := keyOf(u, correction)
	u.Write(configFile, "learn = 'auto'\n"+probeIsOn)
	// A proposal to replace a global lesson waits for the user, with its quote.
	global := strings.Fields(strings.ReplaceAll(u.Run("remember", "--global", "Databases run locally."), ",", ""))[1]
	u.Write("~/answer", strings.Replace(answer(key), `"when"`, fmt.Sprintf(`"replaces": %q, "when"`, global), 1))
	standIn(u, "cat ~/answer")
	u.Must("brainspike-learn", "watch", "claude")
	want(u, u.Run("lessons"), "Databases run locally.", "!"+lessonText)
	want(u, u.Run("learn", "--run"), "1 proposal waits")

	u.Run("forget", key, "--yes")
	for _, file := range filesHolding(u, "host db1") {
		if strings.Contains(file, "/brainspike/") {
			t.Errorf("%s holds the forgotten words", file)
		}
	}
}
