package folder

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/engine/watch"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
	"github.com/brainspike/brainspike/sdk/text"
)

// site is a folder of pages that counts how many it has parsed.
type site struct {
	*testing.T
	Folder
	dir    string
	parsed *atomic.Int64
}

func newSite(t *testing.T) site {
	t.Setenv("BRAINSPIKE_INDEX_WAIT", "5m")
	dir, err := filepath.EvalSymlinks(t.TempDir())
	s := site{T: t, dir: dir, parsed: new(atomic.Int64)}
	s.check(err)
	s.Folder = Folder{CacheDir: t.TempDir(), Roots: []string{dir}, Edit: func(Page, *index.Item) bool {
		s.parsed.Add(1)
		return true
	}}
	return s
}

func (s site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) put(name, content string) {
	path := filepath.Join(s.dir, name)
	s.check(os.MkdirAll(filepath.Dir(path), 0o700))
	s.check(os.WriteFile(path, []byte(content), 0o600))
}

// age lets the files written so far get stamps that last.
func (site) age() { time.Sleep(50 * time.Millisecond) }

func (s site) find(event, words string) (names []string, partial bool) {
	s.Helper()
	res, err := s.Answer(s.Context(), sdk.Query{Mode: sdk.Search, Event: event, Text: words, Terms: text.Terms(words), Limit: 20}, View{})
	s.check(err)
	for _, c := range res.Crumbs {
		names = append(names, strings.TrimPrefix(c.Location, s.dir+"/"))
	}
	slices.Sort(names)
	return names, res.Partial
}

// prompt sends one prompt, and no more.
func (s site) prompt(words string, want ...string) {
	s.Helper()
	if got, _ := s.find("prompt", words); !slices.Equal(got, want) {
		s.Fatalf("%q found %q, want %q", words, got, want)
	}
}

// unwatchedSite is as on macOS, with too many files to check each. The oldest are
// in old/, and hold the words quokka and wombat.
func unwatchedSite(t *testing.T) site {
	t.Setenv(watch.OffVariable, "0")
	s := newSite(t)
	s.put("old/a.md", "quokka")
	s.put("old/b.md", "wombat")
	s.age()
	for i := range smallTree {
		s.put(fmt.Sprintf("many/%d.md", i), "filler")
	}
	s.age()
	s.put("new/c.md", "numbat")
	s.age()
	s.prompt("quokka", "old/a.md")
	return s
}

func TestWithNoWatcherASmallTreeIsAlwaysFresh(t *testing.T) {
	t.Setenv(watch.OffVariable, "0")
	s := newSite(t)
	s.put("a.md", "quokka")
	s.age()
	for i := range 2 * polledFiles {
		s.put(fmt.Sprintf("many/%d.md", i), "filler")
	}
	s.age()
	s.prompt("quokka", "a.md")
	s.put("a.md", "wombat")
	s.prompt("wombat", "a.md")
	s.put("new/deep/b.md", "wombat")
	s.prompt("wombat", "a.md", "new/deep/b.md")
}

func TestWithNoWatcherCheapChecksFindTheUsualChanges(t *testing.T) {
	for name, c := range map[string]struct {
		change func(site)
		words  string
		want   []string
	}{
		"an edit of a recent file":      {func(s site) { s.put("new/c.md", "bilby") }, "bilby", []string{"new/c.md"}},
		"a new folder":                  {func(s site) { s.put("old/deep/d.md", "bilby") }, "bilby", []string{"old/deep/d.md"}},
		"an edit of a file to be shown": {func(s site) { s.put("old/a.md", "bilby") }, "quokka", nil},
		"a removal":                     {func(s site) { s.check(os.Remove(s.dir + "/old/a.md")) }, "quokka", nil},
		"a save by renaming": {func(s site) {
			s.put("old/b.tmp", "bilby")
			s.check(os.Rename(s.dir+"/old/b.tmp", s.dir+"/old/b.md"))
		}, "bilby", []string{"old/b.md"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := unwatchedSite(t)
			c.change(s)
			s.prompt(c.words, c.want...)
			s.finishWalk()
		})
	}
}

// finishWalk waits for any walk in the background, which would write to a cache that
// is being removed.
func (s site) finishWalk() {
	for range 20 {
		s.age()
		if _, partial := s.find("", "filler"); !partial {
			return
		}
	}
}

func TestWithNoWatcherAnEditOfAnOldFileShowsLaterOrToACommand(t *testing.T) {
	s := unwatchedSite(t)
	s.put("old/b.md", "bilby")
	got, partial := s.find("", "bilby")
	for partial {
		got, partial = s.find("", "bilby")
	}
	if len(got) != 1 {
		t.Errorf("a command found %q", got)
	}
	s.put("old/a.md", "dingo")
	for got = nil; got == nil; s.age() {
		got, _ = s.find("prompt", "dingo")
	}
}

func TestAnEditThroughANewHardLinkEndsTheOldCrumb(t *testing.T) {
	s := newSite(t)
	s.put("a.md", "quokka")
	s.age()
	s.prompt("quokka", "a.md")
	outside := filepath.Join(t.TempDir(), "link")
	s.check(os.Link(s.dir+"/a.md", outside))
	s.check(os.WriteFile(outside, []byte("wombat"), 0o600))
	s.prompt("quokka")
	s.prompt("wombat", "a.md")
}

func TestAnEditThroughAHardLinkShowsOnTheNextPrompt(t *testing.T) {
	s := newSite(t)
	s.put("a.md", "quokka")
	outside := filepath.Join(t.TempDir(), "link")
	s.check(os.Link(s.dir+"/a.md", outside))
	s.age()
	s.prompt("quokka", "a.md")
	s.check(os.WriteFile(outside, []byte("wombat"), 0o600))
	s.prompt("wombat", "a.md")
}

func TestASubmodulesIgnoredFilesAreLeftOut(t *testing.T) {
	s := newSite(t)
	s.Within = s.dir
	s.GitIgnore = true
	s.put("lib/a.md", "quokka")
	s.put("lib/out/a.md", "quokka again")
	s.put("lib/.gitignore", "out/\n")
	for _, dir := range []string{s.dir, s.dir + "/lib"} {
		s.check(exec.Command("git", "init", "-q", dir).Run())
	}
	s.prompt("quokka", "lib/a.md")
}

// Each panic stands for the end of a process, which comes in the middle of its walk.
func TestABuildAdvancesThoughNoWalkEnds(t *testing.T) {
	s := newSite(t)
	const files = 2*firstFiles + 100
	for i := range files {
		s.put(fmt.Sprintf("%d.md", i), "quokka")
	}
	s.age()
	var looked atomic.Int64
	s.Skip = func(File, bool) bool {
		if looked.Add(1) > firstFiles+50 {
			panic("killed")
		}
		return false
	}
	log.SetOutput(io.Discard)
	defer log.SetOutput(os.Stderr)
	for _, want := range []int64{firstFiles, 2 * firstFiles, files} {
		looked.Store(0)
		_, err := s.Answer(t.Context(), sdk.Query{Mode: sdk.Search, Event: "prompt"}, View{})
		if got := s.parsed.Load(); err == nil || got != want {
			t.Fatalf("%d pages were parsed, want %d (%v)", got, want, err)
		}
	}
}

// withoutDescriptors makes every open fail until the returned function is called.
func withoutDescriptors(s site) (restore func()) {
	var limit syscall.Rlimit
	s.check(syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit))
	s.check(syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max}))
	return func() { _ = syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit) }
}

func TestWhatCouldNotBeReadIsKeptAndTriedAgain(t *testing.T) {
	for name, added := range map[string]string{"a file": "b.md", "a folder": "new/b.md"} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.CacheDir = "" // an index in memory needs no descriptor of its own
			s.put("a.md", "quokka")
			s.age()
			s.prompt("quokka", "a.md")
			s.put(added, "quokka and more")
			s.age()
			restore := withoutDescriptors(s)
			defer restore()
			s.prompt("quokka", "a.md")
			s.prompt("quokka", "a.md")
			restore()
			s.prompt("quokka", "a.md", added)
		})
	}
}

func TestAnEvictedFileIsNotReadButCounted(t *testing.T) {
	s := newSite(t)
	s.put("indexed.md", "quokka")
	s.age()
	s.prompt("quokka", "indexed.md")
	isEvicted = func(info fs.FileInfo) bool { return info.Name() != "here.md" }
	defer func() { isEvicted = isDataless }()
	s.put("new/away.md", "quokka far")
	s.put("new/here.md", "quokka near")
	s.prompt("quokka", "indexed.md", "new/here.md")
	health, err := s.Health(t.Context())
	if s.check(err); len(health.Problems) != 1 || !strings.Contains(health.Problems[0].Summary, "not on this disk: 2") {
		t.Errorf("problems: %v", health.Problems)
	}
}

func TestThePackagesOfAMonorepoShareTheRootsPages(t *testing.T) {
	s := newSite(t)
	s.Shared = true
	for _, name := range []string{"docs/top.md", "one/docs/a.md", "two/docs/b.md"} {
		s.put(name, "quokka in "+name)
	}
	s.age()
	one, two := s, s
	one.Roots = []string{s.dir + "/docs", s.dir + "/one/docs"}
	two.Roots = []string{s.dir + "/docs", s.dir + "/two/docs"}
	for range 2 {
		one.prompt("quokka", "docs/top.md", "one/docs/a.md")
		two.prompt("quokka", "docs/top.md", "two/docs/b.md")
	}
	files, _ := filepath.Glob(s.CacheDir + "/index/*.db")
	if len(files) != 1 || s.parsed.Load() != 3 {
		t.Errorf("%d indexes, and %d pages parsed", len(files), s.parsed.Load())
	}
	s.put("docs/top.md", "wombat")
	one.prompt("wombat", "docs/top.md")
	two.prompt("quokka", "two/docs/b.md")
}

func TestAScanGoesOnAcrossRequests(t *testing.T) {
	s := newSite(t)
	s.put("a.md", "quokka")
	var tested atomic.Int64
	release := make(chan struct{})
	test := func(e entry) (match, bool) {
		tested.Add(1)
		<-release
		return match{hit: index.Hit{Key: e.Path}}, true
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if _, finished := s.scan(ended, "quokka", test); finished {
		t.Fatal("the scan finished before its file did")
	}
	close(release)
	if matches, finished := s.scan(t.Context(), "quokka", test); !finished || len(matches) != 1 || tested.Load() != 1 {
		t.Errorf("finished %v with %v after %d tests", finished, matches, tested.Load())
	}
}

func TestALinkIntoGitsOwnFolderIsNotRead(t *testing.T) {
	s := newSite(t)
	s.Within = s.dir
	s.put("a.md", "quokka")
	s.put(".git/config", "quokka token")
	s.check(os.Symlink(".git/config", s.dir+"/b.md"))
	s.prompt("quokka", "a.md")
}

func TestMain(m *testing.M) {
	state, err := os.MkdirTemp("", "state") // for the ledger of watches
	if err != nil || os.Setenv("XDG_STATE_HOME", state) != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(state)
	m.Run()
}

func TestFoldersOfCodeAreNotWatchedYetANewPageInOneShows(t *testing.T) {
	s := newSite(t)
	for i := range smallTree {
		s.put(fmt.Sprintf("src/%04d/a.go", i), "")
	}
	s.put("src/0900/a.md", "quokka")
	s.age()
	watches := 0
	if s.walk(func(File) { watches++ }); watches != alwaysWatched+1 {
		t.Errorf("%d folders are watched", watches)
	}
	s.prompt("quokka", "src/0900/a.md")
	s.put("src/0900/a.md", "wombat")
	s.put("src/0901/new/b.md", "wombat burrows")
	s.prompt("wombat", "src/0900/a.md", "src/0901/new/b.md")
	s.put("src/0901/new/b.md", "numbat")
	s.prompt("numbat", "src/0901/new/b.md")
	s.finishWalk()
}

func TestIgnoredFilesStayOutOfARepositoryThatGitRefuses(t *testing.T) {
	s := newSite(t)
	s.Within = s.dir
	s.GitIgnore = true
	s.put(".git/config", "not a repository")
	s.put(".gitignore", "private/\n*.local.md\n")
	s.put(".git/info/exclude", "mine.md\n")
	for _, name := range []string{"docs/a.md", "docs/b.local.md", "docs/mine.md", "docs/private/c.md", "private/d.md"} {
		s.put(name, "quokka "+name)
	}
	s.prompt("quokka", "docs/a.md")
}
