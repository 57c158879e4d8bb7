// Package transcriptstest holds transcripts that the real agents wrote against a scripted
// model, with the machine's paths replaced.
//
// Each agent held the same conversation. To "Why do quokka charges fail?" it ran a command
// that failed, wrote ledger.txt, failed to edit none.txt, and answered. It was resumed with
// "Now describe bilby ears" and, if it can fork, forked with "And dingo fences?". A hook
// added a block with the word "platypus".
package transcriptstest

import (
	"database/sql"
	"embed"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	_ "modernc.org/sqlite" // the driver

	"github.com/brainspike/brainspike/internal/client"
)

//go:embed testdata
var fixtures embed.FS

// Agent is one agent's fixture.
type Agent struct {
	// ID is the value of --agent, and Name is the product's name.
	ID, Name string
	// Forks is true if the fixture has a fork.
	Forks bool
}

// Agents lists the fixtures.
var Agents = []Agent{
	{"claude", "Claude Code", true}, {"codex", "Codex", true}, {"gemini", "Gemini CLI", false}, {"copilot", "Copilot CLI", false},
	{"opencode", "OpenCode", true}, {"qwen", "Qwen Code", true}, {"pi", "pi", true},
}

// ByHand lists the fixtures of programs that were not run. Each tells a story of its own.
var ByHand = []Agent{{ID: "cursor", Name: "Cursor"}, {ID: "vscode", Name: "VS Code"}, {ID: "opencode2", Name: "OpenCode"}}

// Write puts the agent's files into a home folder, as if it had run in project. edit, if
// not nil, changes the text of each file first.
func (a Agent) Write(t testing.TB, home, project string, edit func(string) string) {
	t.Helper()
	data, err := fixtures.ReadFile("testdata/" + a.ID + ".txtar")
	if err != nil {
		t.Fatal(err)
	}
	config := ".config"
	if runtime.GOOS == "darwin" {
		config = "Library/Application Support"
	}
	paths := strings.NewReplacer("$CONFIG", config, "$HOME", home, "$PROJECT", project, "$SLUG", client.ClaudeSlug(project), "$PATHNAME", strings.ReplaceAll(project, "/", "-"))
	for _, f := range txtar.Parse([]byte(paths.Replace(string(data)))).Files {
		path := filepath.Join(home, f.Name)
		text := string(f.Data)
		if edit != nil {
			text = edit(text)
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if database, isDump := strings.CutSuffix(path, ".sql"); isDump {
			_ = os.Remove(database) // there is none the first time
			Exec(t, database, "PRAGMA journal_mode = wal;"+text)
		} else if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// Exec runs statements in a SQLite database.
func Exec(t testing.TB, path, statements string) {
	t.Helper()
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(statements); err != nil {
		t.Fatal(err)
	}
}
