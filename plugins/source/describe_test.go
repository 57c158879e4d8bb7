package source

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/testkit"
	"github.com/brainspike/brainspike/sdk"
)

func TestDescriptions(t *testing.T) {
	for output, want := range map[string]string{
		`{"name": "a"}`: "a [] 0s",
		"\r\n{\r\n\"name\": \"a\", \"watch\": \"x\", \"refresh\": \"10 M\"\r\n}": "a [x] 10m0s",
		`{"name": "a", "watch": null, "refresh": "2d", "later": 1}`:              "a [] 48h0m0s",
		`{"name": "a", "refresh": 600}`:                                          "give a number and a unit",
		`{"name": "a", "refresh": "-1s"}`:                                        "give a number and a unit",
		`{"name": "a", "watch": ["docs/*.md"]}`:                                  "name its folder",
		`{"name": "a", "watch": [{}]}`:                                           `"watch" must be a string`,
		`{"name": "a"} {"name": "b"}`:                                            "not valid JSON",
		``:                                                                       "print one JSON object",
	} {
		d, err := parseDescription([]byte(output))
		got := fmt.Sprint(d.Name, " ", d.Watch, " ", d.Refresh)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s; want %s", output, got, want)
		}
	}
}

func script(t *testing.T, code string) string {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Helper()
	path := filepath.Join(t.TempDir(), "source")
	if err := os.WriteFile(path, []byte(code), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTheInstalledDescriptionStandsInForAFailedOne(t *testing.T) {
	a := adapter{script(t, "#!/bin/sh\necho ran >>runs; exit 1"), Described{Description: Description{Name: "a", Watch: []string{"x"}}}}
	scope := sdk.Scope{Root: t.TempDir(), CacheDir: t.TempDir()}
	for range 2 {
		if d := a.describedIn(t.Context(), scope); fmt.Sprint(d.Watch) != "[x]" {
			t.Errorf("got %+v", d)
		}
	}
	if runs, _ := os.ReadFile(filepath.Join(scope.Root, "runs")); string(runs) != "ran\n" {
		t.Errorf("the runs are %q", runs)
	}
}

func TestAProgramThatHangsIsEndedWithItsChildren(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	var printed []byte
	c := call{program: script(t, "#!/bin/sh\nsleep 600 & echo $!; echo waiting >&2; wait"), verb: "list", dir: t.TempDir(), limit: 100}
	err := c.run(ctx, func(stdout io.Reader) (err error) {
		printed, err = io.ReadAll(stdout)
		return err
	})
	child, _ := strconv.Atoi(strings.TrimSpace(string(printed)))
	if message := fmt.Sprint(err); !strings.Contains(message, "timed out after") || !strings.HasSuffix(message, ": waiting") || child == 0 {
		t.Fatalf("got %q, %v", printed, err)
	}
	for start := time.Now(); testkit.Alive(child); time.Sleep(10 * time.Millisecond) {
		if time.Since(start) > 20*time.Second {
			t.Fatal("its child lives on")
		}
	}
}

func TestAMissingInterpreterIsNamed(t *testing.T) {
	if _, err := Describe(t.Context(), script(t, "#!/no/such/python\n")); !strings.Contains(fmt.Sprint(err), "interpreter") {
		t.Errorf("got %v", err)
	}
}
