package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/brainspike/brainspike/internal/statefile"
	"github.com/brainspike/brainspike/internal/testkit"
)

func TestWhatTheFirstReleaseStoredStillWorks(t *testing.T) {
	t.Parallel()
	u := testkit.NewUser(t, "brainspike-probe-markdown-docs", "brainspike-probe-graphify", "brainspike-probe-conversations", "brainspike-shell-adapter")
	archive, err := txtar.ParseFile("testdata/stored-741af02.txtar")
	if err != nil {
		t.Fatal(err)
	}
	const oldProject = "/tmp/v1/shop"
	// A project's off switch is named by a digest of its path.
	names := strings.NewReplacer("home/", "~/", "shop/", "", statefile.Digest(oldProject), statefile.Digest(u.Dir))
	contents := strings.NewReplacer(oldProject, u.Dir, "/tmp/v1/bin", u.Bin)
	for _, file := range archive.Files {
		u.Write(names.Replace(file.Name), contents.Replace(string(file.Data)))
	}
	for _, name := range []string{"docs/retries.md", "docs/muted.md", "outside.md"} {
		u.Write(name, "# The webhook retry policy of "+name)
	}
	for _, on := range [][]string{{"on"}, {"on", "--project"}} {
		if block := u.Prompt("what is the webhook retry policy?"); block != "" {
			t.Errorf("before %v the hook says:\n%s", on, block)
		}
		u.Run(on...)
	}
	for _, file := range []string{".claude/settings.local.json", ".codex/hooks.json", ".gemini/settings.json"} {
		var settings struct {
			Hooks map[string][]struct{ Hooks []struct{ Command string } }
		}
		if err := json.Unmarshal([]byte(u.Read(file)), &settings); err != nil {
			t.Fatal(err)
		}
		reply := u.Exec(`{"prompt":"what is the webhook retry policy?"}`, "/bin/sh", "-c", settings.Hooks["SessionStart"][0].Hooks[0].Command).Stdout
		if !strings.Contains(reply, "docs/retries.md") || !strings.Contains(reply, "Kept since") || strings.Contains(reply, "muted.md") || strings.Contains(reply, "outside.md") {
			t.Errorf("the command in %s gives: %s", file, reply)
		}
	}
	var probes []struct {
		Name    string
		Enabled bool
	}
	list := u.Exec("", "brainspike", "plugins", "list", "--json")
	if err := json.Unmarshal([]byte(list.Stdout), &probes); err != nil || list.Stderr != "" {
		t.Fatal(err, list.Stderr)
	}
	if got := fmt.Sprint(probes); got != "[{conversations true} {graphify false} {kept true} {markdown-docs true}]" {
		t.Errorf("the probes are %s", got)
	}
}

func TestWhatTheSecondReleaseStoredStillWorks(t *testing.T) {
	t.Parallel()
	u := testkit.NewUser(t, "brainspike-probe-conversations", "brainspike-source-adapter")
	archive, err := txtar.ParseFile("testdata/stored-4155857.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		path := u.Write(strings.Replace(file.Name, "home/", "~/", 1), strings.ReplaceAll(string(file.Data), "/tmp/v2/shop", u.Dir))
		if err := os.Chmod(path, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	wantText(t, u.Run("search", "webhook retries"), "Cap the webhook retries")
	if hits := u.Search("quokka habitat"); len(hits) != 1 || hits[0].Key != "qwoqy27g.2" {
		t.Errorf("want the conversation that is not muted, under its old key; got %+v", hits)
	}
}
