package main_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/brainspike/brainspike/internal/testkit"
)

const (
	claudeLocal   = ".claude/settings.local.json"
	conversations = "brainspike-probe-conversations"
)

// withoutAgents leaves only our binaries and git on the user's PATH.
func withoutAgents(u *testkit.User) {
	if err := os.Symlink(testkit.Need(u.T, "git"), filepath.Join(u.Bin, "git")); err != nil {
		u.T.Fatal(err)
	}
	u.Env = append(u.Env, "PATH="+u.Bin)
}

func registeredAgents(u *testkit.User) string {
	var status struct{ Agents []struct{ Agent string } }
	if err := json.Unmarshal([]byte(u.Run("status", "--json")), &status); err != nil {
		u.T.Fatal(err)
	}
	var names []string
	for _, a := range status.Agents {
		names = append(names, a.Agent)
	}
	return strings.Join(names, " ")
}

func wantAgents(u *testkit.User, want string) {
	u.T.Helper()
	if got := registeredAgents(u); got != want {
		u.T.Errorf("the hook is registered with %q, want %q", got, want)
	}
}

func TestAllMeansTheAgentsThatAreInstalled(t *testing.T) {
	u := withRepository(t)
	withoutAgents(u)
	u.Write("~/.claude/brainspike-pretool.log", "")
	expect(t, u.Exec("", "brainspike", "install", "--agent", "all").Stderr, "no agent is on PATH")

	testkit.Place(t, testkit.Need(t, "true"), filepath.Join(u.Bin, "pi"))
	u.Write("~/.cursor/argv.json", "{}")
	u.Write("~/.qwen/settings.json", "{}")
	expect(t, u.Exec("", "brainspike", "install", "--agent", "all", "--settings", "x.json").Stderr, "for one agent")
	u.Write(".qwen/settings.json", "{,")
	expect(t, u.Exec("", "brainspike", "install", "--agent", "all").Stderr, "settings.json:1:2: not valid JSON")
	wantAgents(u, "")

	u.Write(".qwen/settings.json", "")
	u.Run("install", "--agent", "ALL")
	wantAgents(u, "cursor pi qwen")
	expect(t, u.Run("doctor"), "cursor: a crumb", "pi: a crumb", "qwen: a crumb", "!claude")
	u.Run("uninstall", "--agent", "all")
	wantAgents(u, "")
}

func TestEachAgentsInstallIsUnseenByGitAndUndone(t *testing.T) {
	u := withRepository(t)
	// A pattern must spell this folder's name literally.
	u.Write("a [b]*/keep", "")
	u.Must("sh", "-c", "git add . && git commit -qm Folder && printf '*.tmp' > .git/info/exclude")
	u.Dir = u.Path("a [b]*")
	for _, name := range append([]string{"cursor"}, realAgents...) {
		expect(t, u.Run("install", "--agent", name), "Kept that file out of git")
		expect(t, u.Run("install", "--agent", name), "Already registered", "!Kept", "!Added")
		wantAgents(u, name)
		silent(t, u.Must("git", "status", "--porcelain"))
		u.Run("uninstall", "--agent", name)
		wantAgents(u, "")
		silent(t, u.Exec("", "grep", "-rl", "brainspike", "..", "--exclude-dir=.git").Stdout)
	}
	u.Must("git", "check-ignore", "x.tmp")
}

func TestAFileThatMayBeCommittedIsNotExcluded(t *testing.T) {
	u := withRepository(t)
	const theirs = "{\n  \"version\": 1,\n  \"hooks\": {\n    \"sessionStart\": [{\"command\": \"./theirs.sh\"}]\n  }\n}\n"
	u.Write(".cursor/hooks.json", theirs)
	expect(t, u.Run("install", "--agent", "cursor"), "Do not commit that change")
	expect(t, u.Must("git", "status", "--porcelain"), ".cursor")
	u.Run("uninstall", "--agent", "cursor")
	if got := u.Read(".cursor/hooks.json"); got != theirs {
		t.Errorf("the file came back as:\n%s", got)
	}

	u.Write(".gitignore", "!.claude/*\n")
	expect(t, u.Run("install"), "could not be kept out of git")
}

func TestGitSeesNoCopyOfASettingsToken(t *testing.T) {
	u := withRepository(t)
	u.Write(".gitignore", claudeLocal+"\n")
	u.Write(claudeLocal, `{"env": {"TOKEN": "new-token"}}`)
	u.Write(claudeLocal+".brainspike.bak", `{"env": {"TOKEN": "old-token"}}`)
	for _, command := range []string{"install", "uninstall"} {
		u.Run(command)
		silent(t, u.Exec("", "git", "grep", "--untracked", "-e", "-token").Stdout)
		expect(t, u.Must("sh", "-c", "cat ~/.local/state/brainspike/backups/*"), "new-token", "old-token")
	}
}

func TestUninstallRemovesOnlyTheAllowRulesThatInstallAdded(t *testing.T) {
	u := withDocs(t)
	const theirs = "{\n  \"permissions\": {\n    \"allow\": [\n      \"Bash(brainspike seen *)\"\n    ]\n  }\n}\n"
	u.Write(claudeLocal, theirs)
	expect(t, u.Run("install"), "without asking: Bash(brainspike search *), Bash(brainspike show *).")
	u.Run("install")
	expect(t, u.Run("uninstall"), "Removed 2 allow rules")
	if got := u.Read(claudeLocal); got != theirs {
		t.Errorf("the file came back as:\n%s", got)
	}

	u.Run("install")
	u.Run("install", "--no-allow")
	expect(t, u.Read(claudeLocal), " hook ", "brainspike seen", "!brainspike search")
}

func TestInstallTurnsOnConversationsUnlessDisabled(t *testing.T) {
	u := withDocs(t, conversations)
	const line = "Turned on the conversations layer"
	config := u.Write("~/.config/brainspike/config.toml", "[probes.conversations]\nenabled = false\n")
	expect(t, u.Run("install"), "!"+line)
	u.Write(config, "")
	expect(t, u.Run("status"), "disabled: conversations")
	expect(t, u.Run("install"), line)
	expect(t, u.Run("status"), "absent: conversations")
	expect(t, u.Run("install"), "!"+line)
	u.Run("plugins", "disable", "conversations")
	expect(t, u.Run("install"), "!"+line)
	expect(t, u.Run("status"), "disabled: conversations")
}

func TestInstallEndsWithASearchThatWorks(t *testing.T) {
	for name, title := range map[string]string{
		"plain": "Retry policy", "shell": "The cache's $(touch ran) limit; touch ran", "flag": "--force push rules", "unspaced": "支付重试策略",
	} {
		t.Run(name, func(t *testing.T) {
			u := withDocs(t, "brainspike-probe-notes")
			u.Write("docs/retries.md", "# "+title+"\n\nText.\n")
			u.Write("~/vault/diary.md", "# Private diary entry\n\nThe project went well.\n")
			u.Env = append(u.Env, "BRAINSPIKE_NOTES="+u.Path("~/vault"))
			out := u.Run("install")
			expect(t, out, "\nFound 1 page, 1 note.\nTry: brainspike search ", "!diary")
			_, command, _ := strings.Cut(out, "Try: ")
			command, _, _ = strings.Cut(command, "\n")
			expect(t, u.Must("sh", "-c", command), "docs/retries.md")
			if _, err := os.Stat(u.Path("ran")); err == nil {
				t.Errorf("%s ran a command", command)
			}
		})
	}
}

func TestRegistrationsThatLackEventsWorkAndAreUpgraded(t *testing.T) {
	u := withRepository(t)
	archive, err := txtar.ParseFile(testkit.Root("e2e", "testdata", "stored-741af02.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	agents := map[string]string{claudeLocal: "claude", ".codex/hooks.json": "codex", ".gemini/settings.json": "gemini"}
	for _, file := range archive.Files {
		if name := strings.TrimPrefix(file.Name, "shop/"); agents[name] != "" {
			u.Write(name, strings.ReplaceAll(string(file.Data), "/tmp/v1/bin", u.Bin))
		}
	}
	wantAgents(u, "claude codex gemini")
	const outdated = "no working hook for"
	expect(t, u.Exec("", "brainspike", "doctor").Stdout, "claude: a crumb", "codex: a crumb", "gemini: a crumb", outdated)
	for file, name := range agents {
		u.Run("install", "--agent", name)
		u.Run("install", "--agent", name, "--settings", u.Path("~/fresh-"+name+".json"))
		if got, want := strings.Count(u.Read(file), `"command":`), strings.Count(u.Read("~/fresh-"+name+".json"), `"command":`); got != want {
			t.Errorf("%s has %d hooks, want %d", file, got, want)
		}
	}
	expect(t, u.Run("doctor"), "!"+outdated)
	silent(t, u.Must("git", "status", "--porcelain"))
}

func TestDoctorAppliesThePrecedenceOfSettings(t *testing.T) {
	u := withDocs(t)
	doctor := func(args ...string) string {
		return u.Exec("", "brainspike", append([]string{"doctor"}, args...)...).Stdout
	}
	u.Write("~/.claude/settings.json", `{"enabledPlugins": {"brainspike@brainspike": true}}`)
	expect(t, doctor(), "enabled as a Claude Code plugin")
	u.Write(".claude/settings.json", `{"enabledPlugins": {"brainspike@brainspike": false}}`)
	expect(t, doctor(), "no brainspike hook")
	wantAgents(u, "")

	u.Write("~/.claude/settings.json", `{"disableAllHooks": true}`)
	u.Write(claudeLocal, `{"disableAllHooks": false}`)
	u.Run("install")
	expect(t, doctor(), "![fail]")

	for _, c := range []struct{ agent, file, text, want string }{
		{"gemini", "~/.gemini/settings.json", `{"hooksConfig": {"enabled": false}}`, "hooksConfig.enabled"},
		{"qwen", "~/.qwen/settings.json", `{"disableAllHooks": true}`, "disableAllHooks"},
		{"copilot", ".github/copilot/settings.json", `{"disableAllHooks": true}`, "disableAllHooks"},
		{"codex", "~/.codex/config.toml", "[features]\nhooks = false\n", "features.hooks"},
	} {
		u.Run("install", "--agent", c.agent)
		u.Write(c.file, c.text)
		expect(t, doctor("--agent", c.agent), "[fail] registration", c.want)
	}
}

func TestAnExtensionIsUpgradedAndAStrangersFileIsKept(t *testing.T) {
	u := withDocs(t)
	const file = ".pi/extensions/brainspike.ts"
	u.Run("install", "--agent", "pi")
	current := u.Read(file)
	u.Write(file, strings.ReplaceAll(current, "\n", "\r\n")+"// older\r\n")
	expect(t, u.Run("doctor"), "written by another version", "a crumb")
	u.Run("install", "--agent", "pi")
	if u.Read(file) != current {
		t.Error("the extension was not written anew")
	}

	u.Write(file, "// mine\n")
	for _, command := range []string{"install", "uninstall"} {
		expect(t, u.Exec("", "brainspike", command, "--agent", "pi").Stderr, "not written by brainspike")
		expect(t, u.Read(file), "// mine")
	}
}

func TestNoCommandPrintsAnEscapeFromTheProjectsPath(t *testing.T) {
	u := withDocs(t)
	u.Dir = u.Path("a\x1b[31m\u202eb")
	u.Write("docs/retries.md", retryDoc)
	u.Must("git", "init", "-q")
	for _, line := range []string{
		"off --project", "install --dry-run", "install --hook launcher", "install --agent codex", "off", "on", "status", "doctor", "plugins list",
		"mute docs", "mute", "unmute docs", "uninstall", "uninstall --agent all", "install --settings docs",
	} {
		r := u.Exec("", "brainspike", strings.Fields(line)...)
		if out := r.Stdout + r.Stderr; out == "" || strings.ContainsAny(out, "\x1b\u202e") {
			t.Errorf("%s printed %q", line, out)
		}
	}
}
