package learn

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/statefile"
)

// Each agent keeps the user's own settings, since those say how to sign in and which model
// to use.

func isolateClaude(_ context.Context, c *call) error { //nolint:unparam // the other agents need the error
	c.args = []string{
		"--print", "--tools", "", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence",
		"--setting-sources", "user", "--settings", `{"disableAllHooks": true, "autoMemoryEnabled": false}`,
		"--system-prompt", "You find the lessons in what a user said to coding agents, and answer in JSON.",
	}
	return nil
}

func isolateCodex(ctx context.Context, c *call) error {
	var features []string
	for _, name := range strings.Fields(`hooks plugins apps memories shell_tool unified_exec shell_snapshot code_mode code_mode_only
		multi_agent multi_agent_v2 view_image image_generation browser_use computer_use goals sleep_tool tool_suggest
		request_permissions_tool standalone_web_search token_budget context_management`) {
		features = append(features, "-c", "features."+name+"=false")
	}
	servers, err := codexServersOff(ctx, c, features)
	if err != nil {
		return err
	}
	catalog, err := codexCatalogWithoutTools(ctx, c, features)
	if err != nil {
		return err
	}
	c.args = append([]string{"exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"}, features...)
	for _, setting := range []string{
		servers, catalog, `web_search="disabled"`, `approval_policy="never"`, "notify=[]", "project_doc_max_bytes=0",
		"skills.include_instructions=false", "tools.update_plan.enabled=false", "tools.experimental_request_user_input.enabled=false",
	} {
		c.args = append(c.args, "-c", setting)
	}
	c.args = append(c.args, "-")
	return nil
}

// codexServersOff names each MCP server, since Codex merges an empty table with the user's.
func codexServersOff(ctx context.Context, c *call, features []string) (setting string, err error) {
	var servers []struct{ Name string }
	if err := c.runForJSON(ctx, &servers, append([]string{"mcp", "list", "--json"}, features...)); err != nil {
		return "", err
	}
	var entries []string
	for _, server := range servers {
		entries = append(entries, strconv.Quote(server.Name)+"={enabled=false}")
	}
	return "mcp_servers={" + strings.Join(entries, ",") + "}", nil
}

// codexCatalogWithoutTools removes the tools that come with a model, for which Codex has no switch.
func codexCatalogWithoutTools(ctx context.Context, c *call, features []string) (setting string, err error) {
	var catalog struct {
		Models []map[string]any `json:"models"`
	}
	if err := c.runForJSON(ctx, &catalog, append([]string{"debug", "models"}, features...)); err != nil {
		return "", err
	}
	for _, model := range catalog.Models {
		delete(model, "apply_patch_tool_type")
		delete(model, "tool_mode")
		delete(model, "multi_agent_version")
		model["experimental_supported_tools"] = []string{}
		model["supports_search_tool"] = false
	}
	file := filepath.Join(c.dir, "models.json")
	return "model_catalog_json=" + strconv.Quote(file), statefile.CacheJSON(file, catalog)
}

func (c *call) runForJSON(ctx context.Context, v any, args []string) error {
	output, err := c.run(ctx, "", args...)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(output, v); err != nil {
		return fmt.Errorf("%s %s %s printed no JSON, so upgrade it: %w", c.program, args[0], args[1], err)
	}
	return nil
}

// geminiSettings are a workspace's, which win over the user's and yield to an organisation's.
const geminiSettings = `{
  "tools": {"core": [], "discoveryCommand": "", "sandbox": false},
  "mcp": {"serverCommand": ""},
  "hooksConfig": {"enabled": false},
  "skills": {"enabled": false},
  "experimental": {"enableAgents": false, "autoMemory": false}
}`

// isolateGemini gives Gemini CLI a home of its own, since it always writes a transcript. That
// home has links to the files of the real one, which sign the user in.
func isolateGemini(_ context.Context, c *call) error {
	own := filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), paths.Home()), ".gemini")
	home := filepath.Join(filepath.Dir(c.dir), "home")
	errs := []error{
		os.MkdirAll(filepath.Join(home, ".gemini"), 0o700),
		statefile.CacheJSON(filepath.Join(c.dir, ".gemini", "settings.json"), json.RawMessage(geminiSettings)),
	}
	entries, _ := os.ReadDir(own) // a key in the environment needs none
	for _, e := range entries {
		if !e.IsDir() && !strings.HasPrefix(e.Name(), "projects.json") && e.Name() != "tmp" {
			errs = append(errs, os.Symlink(filepath.Join(own, e.Name()), filepath.Join(home, ".gemini", e.Name())))
		}
	}
	// The settings of a workspace count only if it is trusted.
	c.env = append(c.env, "GEMINI_CLI_HOME="+home, "GEMINI_CLI_TRUST_WORKSPACE=true")
	c.args = []string{"--extensions", "none", "--allowed-mcp-server-names", "brainspike-allows-none", "--prompt", ""}
	return errors.Join(errs...)
}
