package main_test

import (
	"os/exec"
	"path"
	"slices"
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
			module + "plugins", module + "repo", module + "team", module + "sdk/index", "testkit",
		} {
			if strings.Contains(dependency, heavy) {
				t.Errorf("brainspike links %s", dependency)
			}
		}
	}
}

func TestImportsRunOneWay(t *testing.T) {
	forbidden := map[string][]string{
		"proto": {"sdk", "internal", "host", "plugins", "repo", "team"}, "sdk": {"host", "plugins", "repo", "team"},
		"internal": {"host", "plugins", "repo", "team"}, "plugins": {"host", "repo", "team"},
		"host": {"plugins", "repo", "team"}, "repo": {"host", "plugins", "team"}, "team": {"host", "plugins", "repo"},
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
		// A probe's own package can be imported, but only sdk and proto are a promise.
		case name != "main" && !slices.Contains([]string{"sdk", "proto", "e2e", "plugins"}, top) && pkg != top && !strings.Contains("/"+pkg+"/", "/internal/"):
			t.Errorf("%s is public", pkg)
		}
	}
}

func TestPickAndRenderKnowNoTransport(t *testing.T) {
	for _, dependency := range goList(t, "{{.ImportPath}}", "-deps", "./host/internal/pick", "./host/internal/render") {
		if strings.Contains(dependency, "grpc") || strings.Contains(dependency, "protobuf") || strings.HasSuffix(dependency, "/fanout") {
			t.Errorf("pick or render links %s", dependency)
		}
	}
}

// This proves that someone outside the project could have written that probe.
func TestMarkdownDocsUsesOnlyTheSDK(t *testing.T) {
	for _, imported := range goList(t, `{{join .Imports "\n"}}`, "./plugins/mddocs") {
		if strings.HasPrefix(imported, module) && !strings.HasPrefix(imported, module+"sdk") {
			t.Errorf("mddocs imports %s", imported)
		}
	}
}
