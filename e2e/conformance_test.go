package e2e

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/brainspike/brainspike/internal/testkit"
)

var sampleTitles = []string{"What we decided on webhook retries", "Webhook retries are capped", "Renew the domain"}

// sampleLayers puts sampleTitles where each built-in probe looks.
var sampleLayers = map[string]func(u *testkit.User){
	"markdown-docs": func(u *testkit.User) { sampleNotes(u, "docs") },
	"repo-memory":   func(u *testkit.User) { sampleNotes(u, ".memory") },
	"auto-memory":   func(u *testkit.User) { sampleNotes(u, claudeFolder(u)+"/memory") },
	"notes": func(u *testkit.User) {
		sampleNotes(u, "~/vault")
		u.Env = append(u.Env, "BRAINSPIKE_NOTES=~/vault")
	},
	"slack-agent-mem": func(u *testkit.User) { u.Write(".claude/skills/slack-recall/SKILL.md", "/slack-recall") },
	"conversations": func(u *testkit.User) {
		for i, title := range sampleTitles {
			u.Write(fmt.Sprintf("%s/%d.jsonl", claudeFolder(u), i),
				fmt.Sprintf(`{"type":"user","cwd":%q,"timestamp":"2026-03-04T12:00:00Z","message":{"role":"user","content":%q}}`+"\n", u.Dir, title))
		}
	},
	"lessons": func(u *testkit.User) {
		for i, title := range sampleTitles {
			u.Write(fmt.Sprintf("~/.local/share/brainspike/lessons/global/%d.txt", i), title)
		}
	},
	"git-history": func(u *testkit.User) {
		u.Must("git", "init", "-q")
		for _, title := range sampleTitles {
			u.Must("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-q", "--allow-empty", "-m", title)
		}
	},
	"graphify": func(u *testkit.User) {
		u.Write("graphify-out/graph.json", `{"links":[],"nodes":`+sampleJSON(`{"id":"n%d","label":%q,"source_file":"pay%[1]d.py"}`)+`}`)
	},
	"claude-mem": func(u *testkit.User) {
		db, err := sql.Open("sqlite", u.Write("~/.claude-mem/claude-mem.db", ""))
		if err != nil {
			u.T.Fatal(err)
		}
		defer db.Close()
		titles, _ := json.Marshal(sampleTitles)
		if _, err := db.Exec(`CREATE TABLE observations(id INTEGER PRIMARY KEY, project, type, title, subtitle, narrative, facts, created_at, created_at_epoch);
			INSERT INTO observations(project, type, title) SELECT 'project', 'decision', value FROM json_each(?)`, string(titles)); err != nil {
			u.T.Fatal(err)
		}
	},
	"automem-api": func(u *testkit.User) {
		routes := http.NewServeMux()
		routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `{"status":"success","results":%s}`, sampleJSON(`{"id":"m%d","score":0.3,"memory":{"content":%q}}`))
		})
		routes.Handle("/memory/", http.NotFoundHandler())
		for i, title := range sampleTitles {
			routes.HandleFunc(fmt.Sprint("/memory/m", i), func(w http.ResponseWriter, _ *http.Request) {
				fmt.Fprintf(w, `{"status":"success","memory":{"content":%q}}`, title)
			})
		}
		server := httptest.NewServer(routes)
		u.T.Cleanup(server.Close)
		u.Env = append(u.Env, "AUTOMEM_API_URL="+server.URL)
	},
}

func sampleNotes(u *testkit.User, dir string) {
	for i, title := range sampleTitles {
		u.Write(fmt.Sprintf("%s/%d.md", dir, i), "# "+title+"\n")
	}
}

func sampleJSON(format string) string {
	var items []string
	for i, title := range sampleTitles {
		items = append(items, fmt.Sprintf(format, i, title))
	}
	return "[" + strings.Join(items, ",") + "]"
}

func claudeFolder(u *testkit.User) string {
	return "~/.claude/projects/" + regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(u.Dir, "-")
}

func TestEveryBuiltInProbeConforms(t *testing.T) {
	t.Parallel()
	for _, program := range testkit.Programs(t) {
		name, isProbe := strings.CutPrefix(program, "brainspike-probe-")
		if !isProbe {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := testkit.NewUser(t, "brainspike-author")
			// The deadline is long because speed is for the benchmarks to judge.
			args := []string{"plugins", "test", testkit.Binary(t, program), "--timeout=30s"}
			wantText(t, u.Run(args...), "the layer is absent here")
			switch name {
			case "team":
				return // its own tests, which have a PostgreSQL server, do the rest
			case "automem-api":
				args = append(args, `--settings={"wait":"30s"}`)
			}
			if sampleLayers[name] == nil {
				t.Fatal("add a sample of this probe's layer to sampleLayers")
			}
			sampleLayers[name](u)
			wantText(t, u.Run(append(args, "--query=what we decided on webhook retries")...), "checks passed")
		})
	}
}
