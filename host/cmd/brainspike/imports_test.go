package main_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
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

// importsByFile reads every Go file that is not a test. `go list` would pass over other
// modules, other platforms, build tags and whatever go.mod ignores.
func importsByFile(t *testing.T) map[string]*ast.File {
	t.Helper()
	files := map[string]*ast.File{}
	err := fs.WalkDir(os.DirFS(testkit.Root()), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "testdata" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			files[name], err = parser.ParseFile(token.NewFileSet(), testkit.Root(name), nil, parser.ImportsOnly)
		}
		return err
	})
	if err != nil || files["bench/speed/main.go"] == nil || files["host/fit/main.go"] == nil {
		t.Fatalf("read %d files: %v", len(files), err)
	}
	return files
}

// mayImport gives, for each top folder, the others that it may import from.
var mayImport = map[string][]string{
	"proto":    {},
	"internal": {"proto"},
	"sdk":      {"proto", "internal"},
	"host":     {"proto", "internal", "sdk"},
	"plugins":  {"proto", "internal", "sdk"},
	"repo":     {"proto", "internal", "sdk"},
	"team":     {"proto", "internal", "sdk"},
	"bench":    {"proto", "internal", "sdk"},
	"e2e":      {"proto", "internal", "sdk"},
	"examples": {"proto", "sdk"},
	"tools":    {},
	"cmd":      {"internal", "sdk", "host", "plugins", "repo", "team"},
}

func TestImportsRunOneWay(t *testing.T) {
	for name, file := range importsByFile(t) {
		top, _, _ := strings.Cut(name, "/")
		allowed, known := mayImport[top]
		if !known {
			t.Errorf("%s is in a new top folder; add that to mayImport", name)
		}
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, "\"`"), module)
			if other, _, _ := strings.Cut(imported, "/"); ours && other != top && !slices.Contains(allowed, other) {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
}

// A probe's own package and a product's entry point can be imported, but only sdk and
// proto are a promise.
func TestNoOtherPackageIsPublic(t *testing.T) {
	for name, file := range importsByFile(t) {
		top, _, _ := strings.Cut(name, "/")
		isProduct := slices.Contains([]string{"host", "repo", "team"}, top)
		if isProduct && file.Name.Name != "main" && path.Dir(name) != top && !strings.Contains(name, "/internal/") {
			t.Errorf("%s is public", name)
		}
	}
}

// tools/install.sh builds only these, so a program anywhere else would never reach a user.
func TestEveryProgramIsInstalled(t *testing.T) {
	for name, file := range importsByFile(t) {
		dir := path.Dir(name)
		if file.Name.Name == "main" && strings.HasPrefix(path.Base(dir), "brainspike-") && path.Dir(dir) != "cmd" {
			t.Errorf("%s is not installed; give it a line in one of the files in cmd/, or in host/commands.go", dir)
		}
	}
}

// Every resident probe would pay for starting these.
func TestHeavyDependenciesStayOutOfTheProbes(t *testing.T) {
	for _, dependency := range goList(t, "{{.ImportPath}}", "-deps", "./cmd/brainspike-bundle-probes") {
		for _, heavy := range []string{"gitleaks", "pgx", "tern/", "modelcontextprotocol", "testkit", module + "host"} {
			if strings.Contains(dependency, heavy) {
				t.Errorf("brainspike-bundle-probes links %s", dependency)
			}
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
