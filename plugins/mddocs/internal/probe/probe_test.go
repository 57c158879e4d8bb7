package probe_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
)

func newUser(t *testing.T) *testkit.User {
	t.Parallel()
	u := testkit.NewUser(t, "brainspike-probe-markdown-docs")
	u.Write(".git/HEAD", "ref: refs/heads/main\n")
	return u
}

func expect(u *testkit.User, text string, want ...string) {
	u.T.Helper()
	var got []string
	for _, hit := range u.Search(text) {
		got = append(got, hit.Location)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		u.T.Errorf("%q found %q, want %q", text, got, want)
	}
}

func TestACrumbPointsToTheHeadingAndLine(t *testing.T) {
	u := newUser(t)
	u.Write("docs/my ops & 運用.md", "# Operations\n\nIntro.\n\n## Webhooks\n\nRetries use exponential backoff.\n")
	expect(u, "backoff", "docs/my ops & 運用.md")
	want := `"Operations" (docs/my ops & 運用.md:7, § Webhooks)`
	if got := u.Prompt("do webhook retries back off exponentially?"); !strings.Contains(got, want) {
		t.Errorf("no %s in:\n%s", want, got)
	}
	if got := u.Prompt("who painted the ceiling of the Sistine Chapel?"); strings.Contains(got, "Operations") {
		t.Errorf("an unrelated prompt got:\n%s", got)
	}
}

func TestDocsAreFoundFromASubfolder(t *testing.T) {
	u := newUser(t)
	for _, name := range []string{"docs/a.md", "documentation/b.md", "pkg/one/doc/c.md", "pkg/two/doc/d.md", "pkg/one/src/e.md"} {
		u.Write(name, "quokka")
	}
	u.Dir = u.Path("pkg/one/src")
	expect(u, "quokka", "../../../docs/a.md", "../../../documentation/b.md", "../doc/c.md")
}

func TestRootsComeFromTheVariableOrElseConfig(t *testing.T) {
	u := newUser(t)
	outside := u.Write("~/handbook/c.md", "quokka")
	for _, name := range []string{"docs/a.md", "team wiki/b.md", "adr/d.md", "specs/e.md"} {
		u.Write(name, "quokka")
	}
	u.Write("~/.config/brainspike/config.toml", "[probes.markdown-docs]\nroots = ['team wiki', '~/handbook']\n")
	expect(u, "quokka", outside, "team wiki/b.md")
	u.Env = append(u.Env, "BRAINSPIKE_DOCS_ROOTS=adr specs/")
	expect(u, "quokka", "adr/d.md", "specs/e.md")
}

func TestWhatClaudeCodeLoadsIsLeftOut(t *testing.T) {
	u := newUser(t)
	u.Write("CLAUDE.md", "Follow @docs/style.md and never `@docs/quoted.md`.")
	u.Write("docs/style.md", "quokka @more.md")
	for _, name := range []string{"docs/CLAUDE.md", "docs/more.md", "docs/quoted.md"} {
		u.Write(name, "quokka")
	}
	expect(u, "quokka", "docs/quoted.md")
	if got := u.Run("seen", "quokka"); !strings.Contains(got, "docs/style.md") {
		t.Errorf("seen printed:\n%s", got)
	}
}

func TestDocsThatAppearOrChangeShowAtOnce(t *testing.T) {
	u := newUser(t)
	expect(u, "quokka")
	path := u.Write("docs/a.md", "quokka")
	expect(u, "quokka", "docs/a.md")
	if err := os.Rename(path, u.Path("docs/b.md")); err != nil {
		t.Fatal(err)
	}
	expect(u, "quokka", "docs/b.md")
}

func TestShortLivedProcessesShareOneIndex(t *testing.T) {
	u := newUser(t)
	u.Env = append(u.Env, "BRAINSPIKE_RESIDENT=0")
	for i := range 200 {
		u.Write(fmt.Sprintf("docs/%d.md", i), fmt.Sprintf("marker%dx", i))
	}
	var wg sync.WaitGroup
	for i := range 6 {
		wg.Go(func() { expect(u, fmt.Sprintf("marker%dx", i), fmt.Sprintf("docs/%d.md", i)) })
	}
	wg.Wait()
}
