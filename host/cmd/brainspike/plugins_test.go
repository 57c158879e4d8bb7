package main_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
)

// loose returns a fixed probe of that name that is not installed.
func loose(u *testkit.User, name string) string {
	path := filepath.Join(filepath.Dir(u.Write("~/loose/keep", "")), name)
	testkit.Place(u.T, testkit.Build(u.T, "testdata/fixed"), path)
	return path
}

func grow(t *testing.T, path string) {
	t.Helper()
	if out, err := exec.Command("sh", "-c", `printf x >> "$0"`, path).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
}

func TestInstalledProbeLivesItsLife(t *testing.T) {
	u := withFixed(t)
	source := loose(u, "mine")
	expect(t, u.Run("plugins", "install", source), "Installed mine 1.2.3", "not detected here")
	serve(u, "mine", numbered("mine", .9)...)
	expect(t, u.Prompt(retryPrompt), "mine 0")
	expect(t, u.Run("plugins", "list"), "mine  1.2.3    installed  yes      yes", " ms")

	u.Run("stop")
	running(u, "mine", 0)
	installed := u.Path("~/.local/share/brainspike/probes/mine/mine")
	grow(t, installed)
	before := len(started(u, "mine"))
	expect(t, u.Prompt(retryPrompt), "!mine 0")
	expect(t, u.Run("plugins", "list"), "changed after install")
	if len(started(u, "mine")) != before {
		t.Error("the changed binary ran")
	}

	expect(t, u.Run("plugins", "install", source), "Upgraded mine")
	expect(t, u.Prompt(retryPrompt), "mine 0")
	u.Run("plugins", "disable", "mine")
	silent(t, u.Prompt(retryPrompt))
	u.Run("plugins", "enable", "mine")
	expect(t, u.Prompt(retryPrompt), "mine 0")
	u.Run("plugins", "remove", "mine")
	running(u, "mine", 0)
	silent(t, u.Prompt(retryPrompt))
	if _, err := os.Stat(installed); err == nil {
		t.Error("the copy is still there")
	}
}

func TestRefusedProbeChangesNothing(t *testing.T) {
	u := withFixed(t, "taken")
	script := func(name, body string) string {
		u.Must("sh", "-c", `printf '#!/bin/sh\n%s\n' "$1" > "$0" && chmod +x "$0"`, name, body)
		return name
	}
	for path, want := range map[string]string{
		loose(u, "taken"):                      "name of a built-in",
		loose(u, "Bad Name"):                   "unsafe probe name",
		u.Write("notes.txt", "hello"):          "not a probe",
		"missing":                              "no such file",
		script("quits", "exit 3"):              "exit status 3",
		script("chats", "echo hello"):          "in place of a handshake",
		script("v2", "echo '1|2|unix|x|grpc'"): "protocol version 2",
	} {
		r := u.Exec("", "brainspike", "plugins", "install", path)
		if expect(t, r.Stderr, want); r.Code != 1 {
			t.Errorf("%s: exit %d", path, r.Code)
		}
	}
	if _, err := os.Stat(u.Path("~/.local")); err == nil {
		t.Error("something was stored")
	}
}

func TestInstallsAtOnceLoseNothing(t *testing.T) {
	u := withFixed(t)
	var wg sync.WaitGroup
	for i := range 4 {
		source := loose(u, fmt.Sprint("p", i))
		wg.Go(func() { expect(t, u.Exec("", "brainspike", "plugins", "install", source).Stdout, "Installed") })
	}
	wg.Wait()
	expect(t, u.Run("plugins", "list"), "p0", "p1", "p2", "p3")
}

func TestUpgradeWhileHooksRun(t *testing.T) {
	u := withFixed(t)
	source := loose(u, "a")
	serve(u, "a", numbered("a", .9)...)
	u.Run("plugins", "install", source)
	done := make(chan struct{})
	var wg sync.WaitGroup
	for range 2 {
		wg.Go(func() {
			for {
				select {
				case <-done:
					return
				default:
					answers(u)
				}
			}
		})
	}
	defer wg.Wait()
	defer close(done)
	for range 5 {
		grow(t, source)
		u.Run("plugins", "install", source)
	}
}

func TestMistypedKeyIsNamedOnceAndTheRestApplies(t *testing.T) {
	u := withFixed(t, "a")
	serve(u, "a", numbered("a", .9, .9)...)
	u.Write("~/.config/brainspike/config.toml", "nugde = 'off'\n[probes.a]\nlimit = 1\nlable = 'x'\n")
	event := testkit.Event{"session_id": "s", "prompt": retryPrompt}
	reply := u.Send(event)
	expect(t, reply.HookSpecificOutput.AdditionalContext, "1 match,")
	expect(t, reply.SystemMessage, `config.toml:1: unknown key "nugde"; did you mean "nudge"?`)
	silent(t, u.Send(event).SystemMessage)
	expect(t, u.Exec("", "brainspike", "plugins", "list").Stderr, `config.toml:4: unknown key "lable" in [probes.a]; did you mean "label"?`)
}

func TestASyntaxErrorInTheConfigDoesNotEnableAProbe(t *testing.T) {
	u := withFixed(t, "a", "b")
	serve(u, "a", numbered("private", .9)...)
	serve(u, "b", numbered("public", .9)...)
	for _, text := range []string{"nudge = off\n[probes.a]\nenabled = false", "[probes.a\nenabled = false", "[probes.a]\nlabel = 30d"} {
		u.Write("~/.config/brainspike/config.toml", text)
		expect(t, prompt(u, text, "quokka habitat"), "public 0", "!private")
	}
}

func TestAnUpgradeThatFailsItsQueriesIsRefusedFromAnyFolder(t *testing.T) {
	t.Parallel()
	u := testkit.NewUser(t, "brainspike-shell-adapter")
	workshop := *u
	workshop.Dir = u.Home
	install := func(query string) testkit.Result {
		return workshop.Exec("", "brainspike", "plugins", "install", u.Write("~/mine.sh", "probe_detect() { test -f layer; }\nprobe_query() { "+query+"; }"))
	}
	install("echo '- the old one'")
	u.Write("layer", "")
	expect(t, u.Prompt(retryPrompt), "the old one")
	expect(t, install("kill -9 $$").Stderr, "last seen", "the installed mine stays")
	expect(t, install("jqq .").Stderr, "jqq: command not found", "the installed mine stays")
	expect(t, u.Prompt(retryPrompt), "the old one")
}

func TestListShowsThatAnInstalledProbeFailsItsQueries(t *testing.T) {
	u := withFixed(t)
	u.Run("plugins", "install", loose(u, "mine"))
	u.Write("mine.json", `{"Error": "no such table"}`)
	expect(t, u.Run("plugins", "list"), "failed", "no such table")
}

func TestADamagedRecordLosesNothing(t *testing.T) {
	u := withFixed(t, "off")
	serve(u, "off", numbered("off", .9)...)
	serve(u, "mine", numbered("mine", .9)...)
	u.Run("plugins", "install", loose(u, "mine"))
	u.Run("plugins", "disable", "off")
	const record = "~/.local/share/brainspike/probes.json"
	for _, damaged := range []string{"", u.Read(record)[:40]} {
		u.Write(record, damaged)
		reply := u.Send(testkit.Event{"session_id": "s" + damaged, "prompt": retryPrompt})
		expect(t, reply.HookSpecificOutput.AdditionalContext, "mine 0", "!off 0")
		expect(t, reply.SystemMessage, "probes.json", "backup")
	}
	damaged := u.Read(record)
	u.Run("plugins", "enable", "mine")
	list := u.Exec("", "brainspike", "plugins", "list")
	expect(t, list.Stdout, "mine", "disabled")
	silent(t, list.Stderr)
	if copies, _ := filepath.Glob(u.Path(record + ".damaged-*")); len(copies) != 1 || u.Read(copies[0]) != damaged {
		t.Errorf("the damaged file was kept as %v", copies)
	}
}
