package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/internal/testkit/agenttest"
)

// lookUps runs the commands that a block recommends, and foundByLookUps is what they print.
const lookUps = `brainspike search "webhook retry policy" && brainspike seen "exponential jitter" && ` +
	`brainspike show "markdown-docs:$PWD/docs/retries.md" && brainspike show versioned:k7 | sed -n 1p && ` +
	`brainspike search "quokka habitat" && brainspike seen "NUMBAT ledger" && brainspike show conversations:old`

var foundByLookUps = []string{"docs/retries.md", "docs/backoff.md", "Webhook from the shell", "Give up after five tries", "the item k7",
	"conversations:", "Count the numbat ledger", "User: Describe the quokka"}

// withLayers has an indexed layer, a shell probe, a probe that shows its items, and an
// archive. A prompt has been answered outside any sandbox, so residents run.
func withLayers(t *testing.T) *testkit.User {
	t.Helper()
	t.Parallel()
	u := testkit.NewUser(t, "brainspike-probe-markdown-docs", "brainspike-shell-adapter", "brainspike-probe-conversations")
	testkit.Place(t, testkit.Build(t, "testdata/versioned"), filepath.Join(u.Bin, "brainspike-probe-versioned"))
	// Other tests load the machine.
	u.Write("~/.config/brainspike/config.toml", "probes.markdown-docs.timeout = 8\nprobes.versioned.timeout = 8\nprobes.mine.timeout = 8\n"+
		"probes.conversations = {enabled = true, timeout = 8}\n")
	const said = `{"type":"user","cwd":%q,"message":{"content":%q}}` + "\n"
	u.Write("~/.claude/projects/"+client.ClaudeSlug(u.Dir)+"/old.jsonl",
		fmt.Sprintf(said+said, u.Dir, "Describe the quokka habitat", u.Dir, "Count the numbat ledger"))
	u.Hook(testkit.Event{"hook_event_name": "Stop", "cwd": u.Dir, "session_id": "old"})
	u.Write("docs/retries.md", "# Webhook retry policy\n\nGive up after five tries.\n")
	u.Write("docs/backoff.md", "# Waiting\n\nWe use exponential jitter.\n")
	u.Run("plugins", "install", u.Write("~/mine.sh", "probe_query() { echo '- Webhook from the shell'; }"))
	wantText(t, u.Prompt("what is the webhook retry policy?"), "docs/retries.md")
	return u
}

// answeringProcess returns the id of the process that answers for the probe "versioned".
func answeringProcess(u *testkit.User) int {
	pid, err := strconv.Atoi(u.Search("webhook", "--probe", "versioned")[0].Key)
	if err != nil {
		u.T.Fatal(err)
	}
	return pid
}

// awaitNoProcess waits until nothing runs from the user's folder of programs.
func awaitNoProcess(t *testing.T, u *testkit.User) {
	t.Helper()
	awaitTrue(t, "every probe has gone", func() bool {
		programs, _ := filepath.Glob("/proc/[0-9]*/exe")
		for _, program := range programs {
			if file, _ := os.Readlink(program); filepath.Dir(file) == u.Bin {
				return false
			}
		}
		return true
	})
}

func TestLookUpsWorkWhereSocketsAreRefused(t *testing.T) {
	u := withLayers(t)
	refuse := testkit.Build(t, "testdata/refuse")
	resident := answeringProcess(u)
	for _, what := range []string{"sockets", "connections"} {
		r := u.Exec("", refuse, what, "/bin/sh", "-c", lookUps)
		wantText(t, r.Stdout, foundByLookUps...)
		if r.Code != 0 || r.Stderr != "" {
			t.Errorf("with %s refused: exit %d\n%s", what, r.Code, r.Stderr)
		}
		u.Must(refuse, what, "/bin/sh", "-c", "brainspike stop")
	}
	if now := answeringProcess(u); now != resident {
		t.Errorf("the resident outside was %d, and is now %d", resident, now)
	}
	u.Run("stop")
	awaitNoProcess(t, u)
}

func TestAProbeOfTheFirstReleaseFailsInOneLineWhereSocketsAreRefused(t *testing.T) {
	u := withLayers(t)
	testkit.Place(t, testkit.Build(t, "testdata/socketonly"), filepath.Join(u.Bin, "brainspike-probe-old"))
	r := u.Exec("", testkit.Build(t, "testdata/refuse"), "sockets", "/bin/sh", "-c", "brainspike search webhook retry policy")
	wantText(t, r.Stdout, "docs/retries.md")
	wantText(t, r.Stderr, "old", "needs a unix socket")
	if len(r.Stderr) > 160 || strings.Count(r.Stderr, "\n") != 1 {
		t.Errorf("want one short line; got:\n%s", r.Stderr)
	}
}

// Gemini CLI's sandbox on macOS lets a process signal only itself, and holds the hook too.
func TestTheHookAnswersAndLeavesNothingWhereSignalsAreRefused(t *testing.T) {
	u := withLayers(t)
	u.Run("stop")
	refuse := testkit.Build(t, "testdata/refuse")
	u.Env = append(u.Env, "BRAINSPIKE_RESIDENT=0")
	for _, sandbox := range [][]string{{"signals"}, {"signals", refuse, "sockets"}} {
		r := u.Exec(`{"prompt":"what is the webhook retry policy?"}`, refuse, append(sandbox, filepath.Join(u.Bin, "brainspike"), "hook")...)
		wantText(t, r.Stdout, "docs/retries.md")
		awaitNoProcess(t, u)
	}
}

// canary prints a word only where the home folder is read-only, as in a real sandbox.
const canary = `touch ~/.cache/brainspike/canary 2>/dev/null || echo CON''FINED; `

// wantLookUpsInSandbox checks what the model was told of the commands that it ran.
func wantLookUpsInSandbox(t *testing.T, agent *agenttest.Agent) {
	t.Helper()
	requests := agent.Requests()
	told := requests[len(requests)-1]
	wantText(t, told, append(foundByLookUps, "CONFINED")...)
	if _, complaint, found := strings.Cut(told, "brainspike: "); found {
		t.Errorf("brainspike complained: %.500s", complaint)
	}
}

// needBubblewrap tries it, since a system may have the program and deny it user namespaces.
func needBubblewrap(t *testing.T) {
	t.Helper()
	out, err := exec.Command(testkit.Need(t, "bwrap"), "--unshare-user", "--unshare-net", "--ro-bind", "/", "/", "true").CombinedOutput()
	if err == nil {
		return
	}
	stop := t.Skipf
	if os.Getenv("BRAINSPIKE_TEST_NO_SKIP") != "" {
		stop = t.Fatalf
	}
	stop("bwrap cannot start a sandbox: %v: %s\nOn Ubuntu, run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0", err, out)
}

func TestLookUpsWorkInCodexsSandbox(t *testing.T) {
	needBubblewrap(t)
	u := withLayers(t)
	for _, mode := range []string{"read-only", "workspace-write"} {
		agent := agenttest.New(u, "codex", agenttest.Shell("codex", canary+lookUps), agenttest.Turn{Text: "ANSWER"})
		// The test's home folder lies in the temporary one, which Codex would leave writable.
		agent.Run("exec", "--skip-git-repo-check", "--sandbox", mode, "-c", "allow_login_shell=false",
			"-c", "sandbox_workspace_write={exclude_slash_tmp=true,exclude_tmpdir_env_var=true}", "go on")
		wantLookUpsInSandbox(t, agent)
	}
}

func TestLookUpsWorkInClaudeCodesSandbox(t *testing.T) {
	needBubblewrap(t)
	testkit.Need(t, "socat")
	u := withLayers(t)
	u.Write("~/.claude/settings.json", `{"sandbox": {"enabled": true, "failIfUnavailable": true, "allowUnsandboxedCommands": false}}`)
	agent := agenttest.New(u, "claude", agenttest.Shell("claude", canary+lookUps), agenttest.Turn{Text: "ANSWER"})
	agent.Ask("go on")
	wantLookUpsInSandbox(t, agent)
}

func TestRememberSaysWhatToDoInASandbox(t *testing.T) {
	needBubblewrap(t)
	t.Parallel()
	u := testkit.NewUser(t, "brainspike-lessons")
	for range 2 { // before the first lesson, and after it
		r := u.Exec("", "bwrap", "--unshare-user", "--ro-bind", "/", "/", "brainspike", "remember", "Don't use npm.", "--when", "finish")
		wantText(t, r.Stderr, "was not saved", "sandbox", "ask the user")
		lines := strings.Split(r.Stderr, "\n")
		if r.Code != 1 || len(lines) < 2 {
			t.Fatalf("got %+v", r)
		}
		wantText(t, u.Must("sh", "-c", lines[1]), "(finish): Don't use npm.")
	}
}
