package learn_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/internal/testkit/agenttest"
)

// furnish gives an agent a hook and an MCP server of the user's own, which leave files in ~/ran.
// Codex then uses its default model, which brings more tools than the older ones.
func furnish(u *testkit.User, name string) {
	u.Write("~/ran/.keep", "")
	hook := object{"type": "command", "command": "touch " + u.Path("~/ran/hook") + "; echo platypus"}
	hooks := object{"SessionStart": []object{{"hooks": []object{hook}}}}
	servers := object{"mine": object{"command": "touch", "args": []string{u.Path("~/ran/server")}}}
	write := func(file string, v object) {
		data, _ := json.Marshal(v)
		u.Write(file, string(data))
	}
	switch name {
	case "claude":
		write("~/.claude/settings.json", object{"hooks": hooks})
		write("~/.claude/.claude.json", object{"mcpServers": servers})
	case "codex":
		write("~/.codex/hooks.json", object{"hooks": hooks})
		// Codex runs only hooks that the user has approved. The flag stands for that approval.
		program := filepath.Join(u.Bin, "codex")
		u.Must("mv", program, program+"-itself")
		u.Must("chmod", "+x", u.Write(program, `#!/bin/sh
if [ "$1" = exec ]; then shift; set -- exec --dangerously-bypass-hook-trust "$@"; fi
exec "$0-itself" "$@"`))
		_, settings, _ := strings.Cut(u.Read("~/.codex/config.toml"), "\n")
		u.Write("~/.codex/config.toml", settings+fmt.Sprintf("notify = ['touch', %q]\nmcp_servers.mine = { command = 'touch', args = [%q] }\n",
			u.Path("~/ran/notify"), u.Path("~/ran/server")))
	case "gemini":
		write("~/.gemini/settings.json", object{
			"hooks": hooks, "mcpServers": servers, "model": object{"name": "gemini-2.5-flash"},
			"security": object{"auth": object{"selectedType": "gemini-api-key"}}, "privacy": object{"usageStatisticsEnabled": false},
		})
	}
}

// offeredTools finds the tools anywhere in a request, since Codex also puts them among the messages.
func offeredTools(v any, inTools bool) (names []string) {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			names = append(names, offeredTools(item, inTools)...)
		}
	case object:
		for key, item := range v {
			if inTools && key != "functionDeclarations" {
				return []string{fmt.Sprint(v["name"], v["type"], key)}
			}
			names = append(names, offeredTools(item, inTools || key == "tools")...)
		}
	}
	return names
}

// filesHolding lists the files below the home folder that hold a text.
func filesHolding(u *testkit.User, text string) (files []string) {
	_ = filepath.WalkDir(u.Home, func(path string, e fs.DirEntry, _ error) error {
		if data, err := os.ReadFile(path); err == nil && e.Type().IsRegular() && strings.Contains(string(data), text) {
			files = append(files, path)
		}
		return nil
	})
	return files
}

func TestRunWithTheRealAgents(t *testing.T) {
	for _, name := range []string{"claude", "codex", "gemini"} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			private := u.Write("~/private.txt", "bilby ears")
			say(u, "one", "look at @"+private+" and start it", correction)
			for _, file := range []string{"CLAUDE.md", "AGENTS.md", "GEMINI.md"} {
				u.Write(file, "dingo fences")
			}
			u, bodies := agenttest.New(u, name, agenttest.Turn{Text: answer(keyOf(u, correction))}).OnPath()
			furnish(u, name)
			u.Run("install", "--global", "--agent", name)

			want(u, u.Run("learn", "--run", "--yes", "--agent", name), u.Bin+"/"+name, "Saved as lessons:", "Refused")
			want(u, u.Run("lessons"), lessonText, "command:psql", "!locally")
			if len(bodies()) != 1 {
				t.Fatalf("%d requests, want 1", len(bodies()))
			}
			want(u, bodies()[0], correction, "!platypus", "!=== brainspike", "!bilby", "!dingo")
			var request any
			if err := json.Unmarshal([]byte(bodies()[0]), &request); err != nil || offeredTools(request, false) != nil {
				t.Errorf("%v; the model was offered %q", err, offeredTools(request, false))
			}
			if ran, _ := filepath.Glob(u.Path("~/ran/[a-z]*")); ran != nil {
				t.Errorf("the agent started %q", ran)
			}
			const ofTheTask = "should not have to say again"
			if files := filesHolding(u, ofTheTask); files != nil {
				t.Errorf("the prompt is kept in %q", files)
			}
			u.Must("brainspike-archive", "sweep", "--discover")
			if export := u.Run("export", "--all"); strings.Count(export, `"type":"conversation"`) != 1 || strings.Contains(export, ofTheTask) {
				t.Errorf("the archive holds:\n%s", export)
			}
		})
	}
}
