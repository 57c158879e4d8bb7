package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/internal/testkit/agenttest"
)

const pluginCommand = "brainspike hook 2>/dev/null || true"

func TestClaudePluginRegistersWhatInstallDoes(t *testing.T) {
	t.Parallel()
	u := testkit.NewUser(t)
	u.Run("install")
	var installed, plugin struct{ Hooks any }
	for file, into := range map[string]any{".claude/settings.local.json": &installed, testkit.Root("claude-plugin/hooks/hooks.json"): &plugin} {
		// install gives the binary's whole path, where the plugin finds it on PATH.
		text := strings.NewReplacer("'"+u.Bin+"/brainspike'", "brainspike", u.Bin+"/", "").Replace(u.Read(file))
		if err := json.Unmarshal([]byte(text), into); err != nil {
			t.Fatal(err)
		}
		wantText(t, text, pluginCommand)
	}
	if diff := cmp.Diff(installed, plugin); diff != "" {
		t.Errorf("hooks.json differs from what install registers (-install +plugin):\n%s", diff)
	}
	if r := u.Exec(`{"prompt":"retry policy"}`, "env", "PATH="+u.Home, "/bin/sh", "-c", pluginCommand); r != (testkit.Result{}) {
		t.Errorf("without brainspike on PATH, the hook gave %+v", r)
	}
}

func TestClaudePluginWithTheRealClient(t *testing.T) {
	t.Parallel()
	u := testkit.NewUser(t, "brainspike-probe-markdown-docs")
	// With more matches than one block holds, a second hook would show the next five.
	for i := range 12 {
		u.Write(fmt.Sprintf("docs/retry-%d.md", i), fmt.Sprintf("# Webhook retry policy %d\n\nBack off, then give up.\n", i))
	}
	for _, args := range [][]string{
		{"validate", "--strict", testkit.Root()},
		{"validate", "--strict", testkit.Root("claude-plugin")},
		{"marketplace", "add", testkit.Root()},
		{"install", "brainspike@brainspike"},
	} {
		agenttest.New(u, "claude").Run(append([]string{"plugin"}, args...)...)
	}
	sent := func(prompt string, turns ...agenttest.Turn) string {
		agent := agenttest.New(u, "claude", turns...)
		agent.Run("--allowedTools", "Bash", "-p", prompt)
		requests := agent.Requests()
		return requests[len(requests)-1]
	}
	wantOneBlock := func(how, text string) {
		if blocks, crumbs := strings.Count(text, "=== end brainspike ==="), strings.Count(text, `- "Webhook retry policy`); blocks != 2 || crumbs != 3 {
			t.Errorf("%s: %d blocks and %d crumbs; want the map, one block and 3\n%s", how, blocks, crumbs, text)
		}
	}
	wantOneBlock("the plugin alone", sent("what is the webhook retry policy?"))
	wantText(t, sent("/brainspike:search quokka"), "brainspike seen --")

	u.Run("install")
	wantOneBlock("both, for a prompt", sent("what is the webhook retry policy?"))
	wantOneBlock("both, for a tool call", sent("thanks", agenttest.Shell("claude", `grep -r "webhook retry policy" /dev/null; true`)))
}

func TestClaudePluginSkillCommandsWork(t *testing.T) {
	t.Parallel()
	u := testkit.NewUser(t, "brainspike-probe-markdown-docs")
	u.Write("docs/retries.md", "# Webhook retry policy\n\nFrom https://example.com/post\n")
	rows := strings.Split(u.Read(testkit.Root("claude-plugin/skills/search/SKILL.md")), "| `")[1:]
	if len(rows) == 0 {
		t.Fatal("the skill lists no commands")
	}
	for _, row := range rows {
		command, _, _ := strings.Cut(row, "`")
		wantText(t, u.Must("sh", "-c", command), "docs")
	}
}
