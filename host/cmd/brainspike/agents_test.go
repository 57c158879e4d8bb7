package main_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/internal/testkit/agenttest"
)

var (
	realAgents = []string{"claude", "codex", "copilot", "gemini", "opencode", "pi", "qwen"}
	answer     = agenttest.Turn{Text: "ANSWER"}
)

const (
	retryCrumb = `"Retry policy" (docs/retries.md`
	dnsCrumb   = `"Storefront DNS" (docs/dns.md`
	pageMap    = "docs/: dns.md, retries.md"
	dnsSearch  = `grep -rn "CNAME.*TTL" /dev/null`
)

// withRepository is a user whose project is a repository with two pages.
func withRepository(t *testing.T) *testkit.User {
	u := withDocs(t)
	u.Write("docs/dns.md", dnsDoc)
	u.Must("sh", "-c", "git init -q && git add . && git commit -qm Start")
	// The agents load the machine, and a probe that is late gives no crumb.
	u.Env = append(u.Env, "BRAINSPIKE_PROBE_TIMEOUT=3")
	return u
}

func once(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if n := strings.Count(text, part); n != 1 {
			t.Errorf("%q stands %d times in:\n%s", part, n, text)
		}
	}
}

func TestEveryAgentPassesEveryKindOfCrumbToItsModel(t *testing.T) {
	for _, name := range realAgents {
		t.Run(name, func(t *testing.T) {
			u := withRepository(t)
			testkit.Place(t, testkit.Build(t, "testdata/fixed"), filepath.Join(u.Bin, "brainspike-probe-a"))
			// The agent's own commands switch the probe from one of these answers to the next.
			serve(u, "a")
			serve(u, "read", record("1", "Pin Node", 0.9))
			serve(u, "failure", record("2", "Renew the certificate", 0.9))
			serve(u, "piped", record("4", "Install the linker", 0.9))
			serve(u, "write", record("3", "Drop the old release job", 0.9))
			// On a busy machine, Qwen Code loses the output of a command that ends at once.
			u.Write("build.sh", "sleep 1; echo 'error: linker mold not found' >&2; sleep 1; exit 1\n")
			u.Write("test.sh", "sleep 1; echo 'Error: certificate has expired for host localhost' >&2; sleep 1; exit $1\n")
			agent := agenttest.New(u, name,
				agenttest.Shell(name, dnsSearch),
				agenttest.Shell(name, "cp read.json a.json"), agenttest.Read(name, u.Write("ci.yml", "on: push\n")),
				agenttest.Shell(name, "cp failure.json a.json && sh test.sh 0"), agenttest.Shell(name, "sh test.sh 3"),
				agenttest.Shell(name, "cp write.json a.json"), agenttest.Create(name, u.Path("release.yml"), "on: tag"),
				agenttest.Shell(name, "cp piped.json a.json"), agenttest.Shell(name, "sh build.sh 2>&1 | tail -20"),
				answer)
			agent.Trust(u.Dir)
			u.Run("install", "--agent", name)
			expect(t, u.Run("doctor"), "a crumb, in", "![warn] registration")

			expect(t, agent.Ask(retryPrompt), "ANSWER")
			sent := requests(t, agent.Requests(), 10)
			expect(t, sent[0], pageMap, "=== brainspike ===", retryCrumb, "!"+dnsCrumb, "!&lt;query")
			expect(t, sent[1], "=== brainspike (mid-turn) ===", dnsCrumb)
			expect(t, sent[3], "Pin Node")
			expect(t, sent[4], "!Renew the certificate")
			expect(t, sent[5], "Renew the certificate")
			expect(t, sent[7], "Drop the old release job")
			expect(t, sent[8], "!Install the linker")
			expect(t, sent[9], "Install the linker")
			once(t, sent[9], pageMap, retryCrumb, dnsCrumb)
			expect(t, u.Run("log", "--json"), `"agent": "`+name+`"`)
			if t.Failed() {
				t.Log(u.Run("stats"))
			}
		})
	}
}

func TestEveryAgentReportsTheEndOfItsTurn(t *testing.T) {
	for _, name := range realAgents {
		t.Run(name, func(t *testing.T) {
			u := withRepository(t)
			agent := agenttest.New(u, name, agenttest.Shell(name, "env > ~/env"), agenttest.Turn{Text: "LASTWORD"})
			agent.Trust(u.Dir)
			u.Run("install", "--agent", name)
			recorder := u.Write("~/recorder", "#!/bin/sh\nmkdir -p ~/events\ntee ~/events/$$.json | brainspike \"$@\"\n")
			u.Must("chmod", "+x", recorder)
			sender, _ := client.Named(name)
			hooks := sender.Settings(project.Find(u.Dir)).Local
			u.Write(hooks, strings.ReplaceAll(u.Read(hooks), filepath.Join(u.Bin, "brainspike"), recorder))

			expect(t, agent.Ask(retryPrompt), "LASTWORD")
			requests(t, agent.Requests(), 2)
			var ends []string
			files, _ := filepath.Glob(u.Path("~/events/*.json"))
			for _, file := range files {
				if e, err := client.Read(strings.NewReader(u.Read(file)), sender); err == nil && e.Kind == client.Stop {
					ends = append(ends, e.SessionID)
				}
			}
			if len(ends) != 1 || ends[0] == "" {
				t.Fatalf("turns ended in the conversations %q, want one", ends)
			}
			if sender.SessionVariable != "" {
				expect(t, u.Read("~/env"), sender.SessionVariable+"="+ends[0]+"\n")
			}
		})
	}
}

func TestPiLoadsAProjectsExtensionOnlyOnceItIsTrusted(t *testing.T) {
	u := withRepository(t)
	agent := agenttest.New(u, "pi", answer)
	u.Write("~/.pi/agent/trust.json", "{}")
	expect(t, u.Run("install", "--agent", "pi"), "after you trust the project")
	expect(t, u.Run("doctor"), "until you trust the project")
	agent.Ask(retryPrompt)
	expect(t, requests(t, agent.Requests(), 1)[0], "!"+retryCrumb)
}

func TestAnAgentThatIsRegisteredEverywhereIsAnsweredOnce(t *testing.T) {
	for _, name := range realAgents {
		t.Run(name, func(t *testing.T) {
			u := withRepository(t)
			agent := agenttest.New(u, name, agenttest.Shell(name, dnsSearch), answer)
			agent.Trust(u.Dir)
			u.Run("install")
			u.Run("install", "--agent", name)
			u.Run("install", "--agent", name, "--global")
			agent.Ask(retryPrompt)
			once(t, requests(t, agent.Requests(), 2)[1], pageMap, retryCrumb, dnsCrumb)
			silent(t, u.Must("git", "status", "--porcelain"))
		})
	}
}

func TestCopilotGetsCrumbsFromClaudesSettings(t *testing.T) {
	u := withRepository(t)
	agent := agenttest.New(u, "copilot", agenttest.Turn{Tool: "grep", Input: map[string]any{"pattern": "CNAME.*TTL"}}, answer)
	u.Run("install")
	agent.Ask(retryPrompt)
	sent := requests(t, agent.Requests(), 2)
	expect(t, sent[0], pageMap, retryCrumb)
	expect(t, sent[1], dnsCrumb)
	expect(t, u.Run("doctor", "--agent", "copilot"), "it runs Claude Code's hook")
}

func TestCodexGetsCrumbsInALinkedWorktree(t *testing.T) {
	u := withRepository(t)
	main := u.Dir
	u.Must("git", "worktree", "add", "-q", "../tree")
	u.Dir = u.Path("../tree")
	agent := agenttest.New(u, "codex", answer)
	// This is where the first release put the hook.
	u.Run("install", "--agent", "codex", "--settings", ".codex/hooks.json")
	expect(t, u.Exec("", "brainspike", "doctor").Stdout, "[fail] registration", "but codex reads "+main)

	expect(t, u.Run("install", "--agent", "codex"), "Registered in "+main+"/.codex/hooks.json", "which codex does not read")
	expect(t, u.Run("doctor"), "until you trust the project")
	agent.Trust(main)
	expect(t, u.Run("doctor"), "!until you trust the project")
	agent.Ask(retryPrompt)
	expect(t, requests(t, agent.Requests(), 1)[0], retryCrumb)

	if err := os.RemoveAll(u.Path(".codex")); err != nil {
		t.Fatal(err)
	}
	expect(t, u.Exec("", "brainspike", "doctor").Stdout, "[fail] registration", "only if "+u.Path(".codex")+" exists")
}

func TestAForkIsNotShownWhatItsParentHas(t *testing.T) {
	for name, fork := range map[string]func(*testkit.User) []string{
		"claude": func(*testkit.User) []string { return []string{"-c", "--fork-session"} },
		"codex": func(u *testkit.User) []string {
			return []string{"fork", strings.TrimSpace(u.Must("sh", "-c", `basename ~/.codex/sessions/*/*/*/*.jsonl .jsonl | tail -c 37`))}
		},
		"pi": func(u *testkit.User) []string {
			return []string{"--fork", strings.TrimSpace(u.Must("sh", "-c", "ls ~/.pi/agent/sessions/*/*.jsonl"))}
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := withRepository(t)
			agent := agenttest.New(u, name, answer, agenttest.Shell(name, dnsSearch), answer)
			u.Run("install", "--agent", name, "--global")
			agent.Ask(retryPrompt)
			agent.Ask(retryPrompt, fork(u)...)
			once(t, requests(t, agent.Requests(), 3)[2], pageMap, retryCrumb, dnsCrumb)
		})
	}
}

func TestTheAgentMaySearchWithoutAsking(t *testing.T) {
	for _, name := range []string{"claude", "qwen"} {
		t.Run(name, func(t *testing.T) {
			u := withRepository(t)
			agent := agenttest.New(u, name, agenttest.Shell(name, `brainspike search --json "CNAME records"`), agenttest.Shell(name, "brainspike off"), answer)
			expect(t, u.Run("install", "--agent", name, "--global"), "Added allow rules")
			if name == "claude" {
				agent.Run("--permission-mode", "default", "-p", "go on")
			} else { // without a terminal it has no shell
				agent.Open("--approval-mode", "default", "-i", "go on").WaitFor("Allow execution")
			}
			expect(t, agent.Requests()[1], `"title": "Storefront DNS"`)
			expect(t, u.Run("status", "--json"), `"on": true`)
		})
	}
}

func TestTheGlobalHooksNoticeIsOnTheScreen(t *testing.T) {
	for name, args := range map[string][]string{
		"claude":   {retryPrompt},
		"codex":    {"--dangerously-bypass-hook-trust", "--model", "mock", retryPrompt},
		"copilot":  {"-i", retryPrompt},
		"gemini":   {"--model", "gemini-2.5-flash", "-i", retryPrompt},
		"opencode": {"--prompt", retryPrompt},
		"pi":       {"--provider", "mock", "--model", "mock", retryPrompt},
	} {
		t.Run(name, func(t *testing.T) {
			u := withRepository(t)
			agent := agenttest.New(u, name, answer)
			agent.Trust(u.Dir)
			u.Run("install", "--agent", name, "--global")
			screen := agent.Open(args...).WaitFor("brainspike: docs/retries.md")
			expect(t, screen, "!=== brainspike")
			if name == "opencode" { // whose latest notice replaces any other
				expect(t, screen, "a map of 2 pages")
			}
		})
	}
}

func TestAnExtensionNeverBreaksAPrompt(t *testing.T) {
	for name, file := range map[string]string{"pi": ".pi/extensions/brainspike.ts", "opencode": ".opencode/plugins/brainspike.ts"} {
		t.Run(name, func(t *testing.T) {
			u := withRepository(t)
			agent := agenttest.New(u, name, agenttest.Shell(name, "echo one"), agenttest.Shell(name, "echo two"), agenttest.Shell(name, "echo three"), answer)
			u.Run("install", "--agent", name)
			// Each event meets the next fault: a hang, then three bad replies, and then no program.
			broken := u.Write("~/broken", `#!/bin/sh
echo >> ~/calls
case $(($(wc -l < ~/calls))) in
1) sleep 600 ;;
2) echo 'not JSON' ;;
3) echo null ;;
4) echo '{"hookSpecificOutput": {"additionalContext": 7}}'; rm "$0" ;;
esac
`)
			u.Must("chmod", "+x", broken)
			u.Write(file, strings.ReplaceAll(u.Read(file), filepath.Join(u.Bin, "brainspike"), broken))
			expect(t, agent.Ask(retryPrompt), "ANSWER")
			expect(t, requests(t, agent.Requests(), 4)[3], retryPrompt, "three\n", "!=== brainspike", "!not JSON")
			if calls := len(u.Read("~/calls")); calls != 4 {
				t.Errorf("the hook ran %d times", calls)
			}
		})
	}
}

// Cursor cannot run without a login. These events have the shape that its documents give.
func TestCursorsEventsGetOneReplyFromEitherRegistration(t *testing.T) {
	u := withRepository(t)
	project := u.Dir
	u.Dir = u.Home
	send := func(agent, fields string) string {
		event := `{"conversation_id": "c", "generation_id": "g", "cursor_version": "3.20.17", "workspace_roots": ["` + project + `"], ` + fields + `}`
		return u.Exec(event, "brainspike", "hook", "--agent", agent).Stdout
	}
	const start = `"hook_event_name": "sessionStart"`
	expect(t, send("claude", start), `{"additional_context":"`, pageMap, "!systemMessage")
	silent(t, send("cursor", start))
	expect(t, send("cursor", `"hook_event_name": "beforeSubmitPrompt", "prompt": "`+retryPrompt+`"`), `{"additional_context":"`, "docs/retries.md")
	const grep = `"tool_name": "Grep", "tool_input": {"pattern": "CNAME.*TTL"}, "hook_event_name": `
	silent(t, send("claude", grep+`"preToolUse"`))
	expect(t, send("cursor", grep+`"postToolUse"`), "docs/dns.md")
}
