package claudemem_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/testkit"
	lt "github.com/brainspike/brainspike/plugins/internal/layertest"
)

const withFiles = bare + "; ALTER TABLE observations ADD files_modified TEXT"

// changed adds an observation of a session that changed these files.
func (w worker) changed(project, session, title string, age time.Duration, files ...string) {
	w.t.Helper()
	list, _ := json.Marshal(files)
	w.exec("INSERT INTO observations(memory_session_id, project, title, created_at_epoch, files_modified) VALUES(?, ?, ?, ?, ?)",
		session, project, title, time.Now().Add(-age).UnixMilli(), string(list))
}

func read(u *testkit.User, session, file string) string {
	u.T.Helper()
	return u.Hook(testkit.Event{
		"hook_event_name": "PreToolUse", "session_id": session, "cwd": u.Dir, "tool_name": "Read", "tool_input": map[string]string{"file_path": u.Path(file)},
	})
}

func TestAtAFile(t *testing.T) {
	u := testkit.NewUser(t, binary)
	w := startWorker(u, dbName, withFiles)
	w.changed("project", "a", "Retries are capped", time.Hour, "src/retry.go", "go.sum")
	w.changed("project", "a", "Burrows are deeper", time.Hour, u.Path("src/burrow.go"))
	w.changed("project", "b", "Long ago", 1000*time.Hour, "old.go")
	w.changed("shop", "c", "Another project", time.Hour, "main.go")
	for i := range 8 {
		w.changed("project", "d", "One long session", time.Hour, "busy.go")
		w.changed("project", fmt.Sprint(i), "One more route", time.Hour, "routes.go")
	}
	lt.Shows(u, read(u, "one", "src/retry.go"), `"Retries are capped" (claude-mem:1, `)
	lt.Shows(u, read(u, "one", "src/burrow.go")+read(u, "one", "busy.go"), "Burrows are deeper", "One long session")
	w.changed("project", "e", "Its own work", 0, "own.go")
	for _, quiet := range []string{"go.sum", "old.go", "main.go", "routes.go", "own.go"} {
		if out := read(u, "one", quiet); out != "" {
			t.Errorf("%s gets %s", quiet, out)
		}
	}
	lt.Shows(u, read(u, "two", "own.go"), "Its own work")
}

func TestAFileGetsOneCrumbFromAllLayers(t *testing.T) {
	u := testkit.NewUser(t, binary, "brainspike-probe-git-history")
	lt.Repo(u, "main")
	u.Write("a.go", "")
	u.Write("b.go", "")
	u.Must("git", "add", "-A")
	u.Must("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-q", "--date", time.Now().Add(-5*time.Hour).Format(time.RFC3339),
		"-m", "Fence the habitat", "-m", "Foxes got in last spring, and took three of them.")
	w := startWorker(u, dbName, withFiles)
	w.changed("project", "a", "Gate added", time.Minute, "a.go")
	w.changed("project", "b", "Posts dug", 40*time.Hour, "b.go")
	lt.Shows(u, read(u, "one", "a.go"), "Gate added", "!Fence")
	lt.Shows(u, read(u, "two", "b.go"), "Fence", "!Posts dug")
}

func TestShow(t *testing.T) {
	eachSchema(t, func(t *testing.T, u *testkit.User, w worker) {
		w.observe("project", "decision", "Quokka habitat")
		w.exec(`UPDATE observations SET narrative = 'Foxes got in.', facts = '["It is fenced"]'`)
		w.observe("shop", "sensitive", "Salaries")
		w.observe("vault", "decision", "Door codes")
		u.Write(lt.Config, "[projects]\nexclude = [\"vault\"]\n")
		for _, key := range []string{"1", "#1"} {
			lt.Shows(u, u.Run("show", "claude-mem:"+key), "#1 Quokka habitat", "2026-03-0", "Foxes got in.", "- It is fenced")
		}
		for _, key := range []string{"2", "3", "4", "1 OR 1"} {
			if out := u.Exec("", "brainspike", "show", "claude-mem:"+key); out.Code == 0 {
				t.Errorf("%q shows %s", key, out.Stdout)
			}
		}
	})
}

func TestTitlesAreMasked(t *testing.T) {
	u := testkit.NewUser(t, binary)
	w := startWorker(u, dbName, bare)
	token := "ghp_" + strings.Repeat("a1B2c3", 6)
	w.observe("project", "decision", "Quokka login with "+token)
	w.observe("project", "decision", nil)
	// The cut of a headline falls inside the token.
	w.exec("UPDATE observations SET narrative = ? WHERE id = 2", "Quokka login failed until the deploy job was given "+token+" as its key")
	for _, args := range [][]string{{"search", "--json", "quokka login"}, {"seen", "quokka"}, {"show", "claude-mem:1"}, {"show", "claude-mem:2"}} {
		lt.Shows(u, u.Run(args...), "Quokka login", "!a1B2c3")
	}
}

func TestTheWorktreesOfABareCloneAreOneProject(t *testing.T) {
	u := testkit.NewUser(t, binary)
	lt.Repo(u, "main")
	u.Must("git", "clone", "-q", "--bare", ".", "../shop/.bare")
	u.Must("git", "-C", "../shop/.bare", "worktree", "add", "-q", "../main", "main")
	w := startWorker(u, dbName, bare)
	w.observe("main", "decision", "Quokka habitat one")
	w.observe("project", "decision", "Quokka habitat two")
	u.Write(lt.Config, "[projects]\nisolate = true\n")
	lt.Finds(lt.In(u, "../shop/main"), "quokka habitat", "#1")
	u.Must("git", "-C", "../shop/.bare", "worktree", "add", "-q", "../fix")
	u.Write("../shop/.git", "gitdir: ./.bare\n")
	w.observe("shop", "decision", "Quokka habitat three")
	w.observe("fix", "decision", "Quokka habitat four")
	for _, dir := range []string{"../shop", "../shop/main", "../shop/fix"} {
		lt.Finds(lt.In(u, dir), "quokka habitat", "#1", "#3", "#4")
	}
	u.Write(lt.Config, "[projects]\nisolate = true\nexclude = [\"main\"]\n")
	lt.Finds(lt.In(u, "../shop/fix"), "quokka habitat", "#3", "#4")
}
