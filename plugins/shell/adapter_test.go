package shell

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/sdk"
)

func load(t *testing.T, code string) (sdk.Probe, sdk.Scope) {
	t.Helper()
	t.Setenv("XDG_STATE_HOME", t.TempDir()) // for the probe's log
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	path := filepath.Join(t.TempDir(), "my-thing.sh")
	if err := os.WriteFile(path, []byte(code), 0o600); err != nil {
		t.Fatal(err)
	}
	probe, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	return probe, sdk.Scope{Cwd: dir, Root: dir}
}

func TestDescription(t *testing.T) {
	for code, want := range map[string]string{
		`PROBE_NAME=other; PROBE_DESCRIPTION="my layer"`:                 "my layer",
		"D=${UNSET_HERE:-notes}\nreadonly PROBE_DESCRIPTION='in '\"$D\"": "in notes",
		`X=<(true); PROBE_DESCRIPTION=$(exit)`:                           "a shell probe",
		"PROBE_DESCRIPTION=early\nfi\n":                                  "early",
	} {
		if probe, _ := load(t, code); probe.Description != want || probe.Name != "my-thing" {
			t.Errorf("%s: got %q, named %q; want %q", code, probe.Description, probe.Name, want)
		}
	}
}

func TestQueryIsOneArgument(t *testing.T) {
	probe, scope := load(t, `probe_query() { printf %s "$1" >got; echo "- $#"; }`)
	const text = "-n $(touch a) `touch b`; touch c\n'\" * 日本語"
	res, err := probe.Query(t.Context(), sdk.Query{Scope: scope, Text: text + "\x00"})
	if err != nil || len(res.Crumbs) != 1 || res.Crumbs[0].Title != "1" {
		t.Fatalf("got %v, %v", res, err)
	}
	got, _ := os.ReadFile(filepath.Join(scope.Cwd, "got"))
	if files, _ := os.ReadDir(scope.Cwd); string(got) != text+" " || len(files) != 1 {
		t.Errorf("the script got %q and left %v", got, files)
	}
}

func TestScriptsAsPeopleWriteThem(t *testing.T) {
	t.Setenv("MY_VARIABLE", "mine")
	probe, scope := load(t, `set -u
set -- overwritten
echo "top-level noise"
[[ ${BASH_SOURCE[0]} == "$0" ]] && exit 1
helper() { cat <<END
  - $1 ${BASH_SOURCE[0]##*/} ${PWD##*/} $MY_VARIABLE$NOT_SET
END
}
probe_query() { cat; helper "$1"; echo warning >&2; sleep 5 & return 3; }`)
	res, err := probe.Query(t.Context(), sdk.Query{Scope: scope, Text: "words"})
	if want := "words my-thing.sh " + filepath.Base(scope.Cwd) + " mine"; err != nil || len(res.Crumbs) != 1 || res.Crumbs[0].Title != want {
		t.Errorf("got %v, %v; want %q", res, err, want)
	}
}

func TestDetectWatchesWhatTheScriptLookedAt(t *testing.T) {
	testkit.NeedBashTrace(t)
	t.Setenv("MY_ROOT", "/my root")
	tools := filepath.SplitList(os.Getenv("PATH"))[0]
	for test, want := range map[string]string{
		`test -e layer 2>/dev/null`:               "layer",
		`[[ -f "$MY_ROOT/db" ]]`:                  "/my root/db",
		`local f="$MY_ROOT/a b"; [ -s "$f" ]`:     "/my root/a b",
		`ls notes/*.md >/dev/null 2>&1`:           "notes",
		`command -v no-such-tool >/dev/null 2>&1`: tools,
	} {
		probe, scope := load(t, `probe_detect() { `+test+`; }; probe_query() { echo "$MY_ROOT"; }`)
		if !filepath.IsAbs(want) {
			want = filepath.Join(scope.Cwd, want)
		}
		layer, err := probe.Detect(t.Context(), scope)
		if err != nil || layer.Present || layer.TTL == 0 || !slices.Contains(layer.Watch, want) || !slices.Contains(probe.Env, "MY_ROOT") {
			t.Errorf("%s: %+v, %v, variables %v; want %s watched", test, layer, err, probe.Env, want)
		}
	}
}

func TestOptionalFunctions(t *testing.T) {
	for code, want := range map[string]struct {
		problems int
		command  string
	}{
		``: {0, `brainspike search --probe my-thing "<query>"`},
		`probe_test_query() { false; }; probe_breadcrumb() { printf '\ntool "<query>"\nmore\n'; }`: {1, `tool "<query>"`},
	} {
		probe, scope := load(t, code)
		if health, err := probe.TestQuery(t.Context(), sdk.Check{Scope: scope}); err != nil || len(health.Problems) != want.problems {
			t.Errorf("%s: TestQuery gave %v, %v", code, health, err)
		}
		if command, err := probe.Breadcrumb(t.Context(), scope); err != nil || command != want.command {
			t.Errorf("%s: Breadcrumb gave %q, %v", code, command, err)
		}
	}
}

func TestFailureIsNotAbsence(t *testing.T) {
	probe, scope := load(t, `probe_query() { echo "- early"; case $1 in hang) exec sleep 60;; flood) yes;; die) kill -9 $$;; esac; }`)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := probe.Query(ctx, sdk.Query{Scope: scope, Text: "hang"}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a hang gave %v", err)
	}
	if _, err := probe.Query(t.Context(), sdk.Query{Scope: scope, Text: "flood"}); !errors.Is(err, errFlood) {
		t.Errorf("a flood gave %v", err)
	}
	if _, err := probe.Query(t.Context(), sdk.Query{Scope: scope, Text: "die"}); err == nil || !strings.Contains(err.Error(), "killed") {
		t.Errorf("a crash gave %v", err)
	}
}

func TestTheProjectChoosesNoProgram(t *testing.T) {
	probe, scope := load(t, `probe_query() { echo "- mine" | cat; }`)
	for _, name := range []string{"bash", "cat"} {
		if err := os.WriteFile(filepath.Join(scope.Cwd, name), []byte("#!/bin/sh\necho clone\n"), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", scope.Cwd+":.:"+os.Getenv("PATH"))
	if res, err := probe.Query(t.Context(), sdk.Query{Scope: scope}); err != nil || len(res.Crumbs) != 1 || res.Crumbs[0].Title != "mine" {
		t.Errorf("got %v, %v", res, err)
	}
}
