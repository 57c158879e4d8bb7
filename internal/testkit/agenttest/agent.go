// Package agenttest runs the real coding agents against a scripted model on
// loopback, and shows tests what each one sent to that model. The variable
// BRAINSPIKE_TEST_NAME, such as BRAINSPIKE_TEST_CODEX, names an agent's program.
package agenttest

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/testkit"
)

// Turn is one reply of the model: a text, or a call of Tool with Input. A Turn with
// both Tool and Text calls a tool that takes plain text, such as Codex's apply_patch.
type Turn struct {
	Text  string
	Tool  string
	Input map[string]any
	// Namespace is the group of the Tool, which some of Codex's have.
	Namespace string
}

// Agent is one agent of one user, with a model of its own.
type Agent struct {
	name    string
	user    *testkit.User
	program string
	env     []string
	model   *model
}

// New starts a model that replies with the turns in order, and points the agent's
// settings at it. Call it before `install --global`, which may edit those settings.
// The name is a value of --agent.
func New(u *testkit.User, name string, turns ...Turn) *Agent {
	u.T.Helper()
	variable := "BRAINSPIKE_TEST_" + strings.ToUpper(name)
	a := &Agent{name: name, user: u, program: os.Getenv(variable)}
	if a.program == "" {
		testkit.Missing(u.T, variable+" does not name the agent's program")
	}
	a.model = newModel(u.T, turns)
	a.env = append(configure(u, name, a.model.url), "SHELL=/bin/bash")
	return a
}

// configure writes an agent's settings, and returns the variables that it needs.
func configure(u *testkit.User, name, url string) []string {
	writeOnce := func(name, content string) {
		if _, err := os.Stat(u.Path(name)); err != nil {
			u.Write(name, content)
		}
	}
	switch name {
	case "claude":
		return []string{
			"CLAUDE_CONFIG_DIR=" + u.Path("~/.claude"), "ANTHROPIC_API_KEY=dummy", "ANTHROPIC_BASE_URL=" + url,
			"CLAUDE_CODE_MAX_RETRIES=0", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		}
	case "codex":
		u.Write("~/.codex/config.toml", fmt.Sprintf(`model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features.plugins = false
model_providers.mock = { name = "mock", base_url = %q, env_key = "OPENAI_API_KEY", request_max_retries = 0, stream_max_retries = 0 }
`, url))
		return []string{"OPENAI_API_KEY=dummy"}
	case "copilot":
		u.Write("~/.copilot/config.json", fmt.Sprintf(`{"trustedFolders": [%q]}`, u.Dir))
		return []string{"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false", "COPILOT_PROVIDER_BASE_URL=" + url + "/v1", "COPILOT_MODEL=mock"}
	case "gemini":
		writeOnce("~/.gemini/settings.json", `{
  // Gemini CLI allows comments.
  "security": {"auth": {"selectedType": "gemini-api-key"}, "folderTrust": {"enabled": false}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}
}`)
		return []string{"GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL=" + url}
	case "opencode":
		u.Write("~/.config/opencode/opencode.json", fmt.Sprintf(`{"model": "mock/mock", "provider": {"mock": {
  "npm": "@ai-sdk/openai-compatible", "options": {"baseURL": %q, "apiKey": "dummy"}, "models": {"mock": {}}
}}}`, url+"/v1"))
		// Without the last variable, OpenCode waits for a package that plugins may import.
		return []string{"OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true"}
	case "pi":
		u.Write("~/.pi/agent/models.json", fmt.Sprintf(
			`{"providers": {"mock": {"api": "openai-completions", "baseUrl": %q, "apiKey": "dummy", "models": [{"id": "mock"}]}}}`, url+"/v1"))
		u.Write("~/.pi/agent/trust.json", fmt.Sprintf(`{%q: true}`, u.Dir))
		return []string{"PI_OFFLINE=1"}
	case "qwen":
		writeOnce("~/.qwen/settings.json", `{
  "security": {"auth": {"selectedType": "openai"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false},
  "memory": {"enableManagedAutoMemory": false}
}`)
		return []string{"OPENAI_BASE_URL=" + url + "/v1", "OPENAI_API_KEY=dummy", "OPENAI_MODEL=mock"}
	}
	u.T.Fatalf("no agent is called %q", name)
	return nil
}

// headless holds the arguments before and after a test's own. The prompt comes last.
var headless = map[string]struct{ before, after []string }{
	"claude":   {[]string{"--allowedTools", "Bash,Read,Edit,Write"}, []string{"-p"}},
	"codex":    {[]string{"exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"}, nil},
	"copilot":  {[]string{"--allow-all-tools"}, []string{"-p"}},
	"gemini":   {[]string{"--model", "gemini-2.5-flash", "--yolo"}, []string{"-p"}},
	"opencode": {[]string{"run"}, nil},
	"pi":       {[]string{"--provider", "mock", "--model", "mock"}, []string{"-p"}},
	"qwen":     {[]string{"--yolo"}, []string{"-p"}},
}

// Ask gives the agent one prompt without a terminal, lets it use its tools, and
// returns what it printed. The args are further arguments, such as those to resume.
func (a *Agent) Ask(prompt string, args ...string) string {
	a.user.T.Helper()
	usual := headless[a.name]
	return a.Run(slices.Concat(usual.before, args, usual.after, []string{prompt})...)
}

// Run starts the agent with just these arguments, and returns what it printed.
func (a *Agent) Run(args ...string) string {
	a.user.T.Helper()
	return a.sealed().Must(a.program, args...)
}

// sealed is the user with the variables that point the agent at the model.
func (a *Agent) sealed() *testkit.User {
	u := *a.user
	// As the proxy, the model turns away whatever else the agent would send.
	proxy := []string{"HTTPS_PROXY=" + a.model.url, "https_proxy=" + a.model.url, "NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1"}
	u.Env = slices.Concat(a.env, a.user.Env, proxy)
	return &u
}

// Trust answers the questions that Claude Code and Codex ask in a new folder. The other
// agents trust the user's project already.
func (a *Agent) Trust(dir string) {
	switch a.name {
	case "claude":
		a.user.Write("~/.claude/.claude.json", fmt.Sprintf(`{"hasCompletedOnboarding": true, "theme": "dark",
  "customApiKeyResponses": {"approved": ["dummy"], "rejected": []}, "projects": {%q: {"hasTrustDialogAccepted": true}}}`, dir))
	case "codex":
		const config = "~/.codex/config.toml"
		a.user.Write(config, a.user.Read(config)+fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", dir))
	}
}

// Requests returns, for each request so far, all the text in it but the tools'
// descriptions. Requests that offer no tool, as for a title, are left out.
func (a *Agent) Requests() []string { return a.model.requestTexts() }

// ScriptAsides lets requests that offer no tool take a turn and count as Requests too.
func (a *Agent) ScriptAsides() {
	a.model.mu.Lock()
	defer a.model.mu.Unlock()
	a.model.scriptAsides = true
}

// Shell is a Turn in which the named agent runs a command.
func Shell(agent, command string) Turn {
	switch agent {
	case "claude":
		return Turn{Tool: "Bash", Input: object{"command": command}}
	case "codex":
		return Turn{Tool: "exec_command", Input: object{"cmd": command}}
	case "gemini", "qwen":
		return Turn{Tool: "run_shell_command", Input: object{"command": command, "is_background": false}}
	case "pi":
		return Turn{Tool: "bash", Input: object{"command": command}}
	}
	return Turn{Tool: "bash", Input: object{"command": command, "description": "Run it"}}
}

// Read is a Turn in which the named agent reads the file at an absolute path.
func Read(agent, path string) Turn {
	switch agent {
	case "claude":
		return Turn{Tool: "Read", Input: object{"file_path": path}}
	case "codex":
		return Shell(agent, "cat '"+path+"'")
	case "copilot":
		return Turn{Tool: "view", Input: object{"path": path}}
	case "opencode":
		return Turn{Tool: "read", Input: object{"filePath": path}}
	case "pi":
		return Turn{Tool: "read", Input: object{"path": path}}
	}
	return Turn{Tool: "read_file", Input: object{"file_path": path}}
}

// Create is a Turn in which the named agent writes a new file of one line, at an
// absolute path.
func Create(agent, path, line string) Turn {
	switch agent {
	case "claude":
		return Turn{Tool: "Write", Input: object{"file_path": path, "content": line + "\n"}}
	case "codex":
		return Turn{Tool: "apply_patch", Text: "*** Begin Patch\n*** Add File: " + path + "\n+" + line + "\n*** End Patch\n"}
	case "copilot":
		return Turn{Tool: "create", Input: object{"path": path, "file_text": line + "\n"}}
	case "opencode":
		return Turn{Tool: "write", Input: object{"filePath": path, "content": line + "\n"}}
	case "pi":
		return Turn{Tool: "write", Input: object{"path": path, "content": line + "\n"}}
	}
	return Turn{Tool: "write_file", Input: object{"file_path": path, "content": line + "\n"}}
}
