package main_test

import (
	"os/exec"
	"path"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
)

const module = "github.com/brainspike/brainspike/"

func goList(t *testing.T, format string, args ...string) []string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list", "-f", format}, args...)...)
	cmd.Dir = testkit.Root()
	out, err := cmd.Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list %v: %v", args, err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

// Every prompt pays for what links into the host.
func TestHeavyDependenciesStayOutOfTheHost(t *testing.T) {
	for _, dependency := range goList(t, "{{.ImportPath}}", "-deps", "./host/cmd/brainspike") {
		for _, heavy := range []string{
			"modernc.org", "goldmark", "yaml", "gitleaks", "regexp2", "pgx", "tern/", "modelcontextprotocol", "fsnotify", "cobra/doc",
			module + "plugins", module + "host/internal/repo", "testkit",
		} {
			if strings.Contains(dependency, heavy) {
				t.Errorf("brainspike links %s", dependency)
			}
		}
	}
}

func TestImportsRunOneWay(t *testing.T) {
	forbidden := map[string][]string{
		"proto": {"sdk", "internal", "host", "plugins"}, "sdk": {"host", "plugins"}, "internal": {"host", "plugins"},
		"plugins": {"host"}, "host": {"plugins"},
	}
	for _, line := range goList(t, `{{.ImportPath}} {{.Name}} {{join .Imports " "}}`, "./...") {
		fields := strings.Fields(line)
		pkg, name := strings.TrimPrefix(fields[0], module), fields[1]
		top, _, _ := strings.Cut(pkg, "/")
		for _, other := range forbidden[top] {
			if strings.Contains(line, " "+module+other+"/") {
				t.Errorf("%s imports from %s", pkg, other)
			}
		}
		switch {
		case name == "main" && !strings.HasPrefix(path.Base(pkg), "brainspike"):
			t.Errorf("go install would put %s among the user's binaries", path.Base(pkg))
		case name != "main" && top != "sdk" && top != "proto" && top != "e2e" && !strings.Contains("/"+pkg+"/", "/internal/"):
			t.Errorf("%s is public", pkg)
		}
	}
}
