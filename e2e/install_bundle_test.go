package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
)

const (
	// maxInstalled is the most bytes that an installation may take on disk.
	maxInstalled = 80_000_000
	// maxProbeInit is the most bytes that a probe may allocate before main. Each
	// resident pays for the libraries of all probes, since they share a file.
	maxProbeInit = 1_500_000
)

// wantLight checks what a folder takes on disk, where a file with many names counts once.
func wantLight(t *testing.T, u *testkit.User, dir string) {
	t.Helper()
	kilobytes, err := strconv.Atoi(strings.Fields(u.Must("du", "-sk", dir))[0])
	if err != nil {
		t.Fatal(err)
	}
	size := kilobytes << 10
	t.Logf("%s takes %d bytes", dir, size)
	if size > maxInstalled {
		t.Errorf("that is over the limit of %d", maxInstalled)
	}
}

// wantEachRunsAsItself starts every program in dir, and checks that its own help comes.
func wantEachRunsAsItself(t *testing.T, u *testkit.User, dir string) {
	t.Helper()
	for _, name := range testkit.Programs(t) {
		want := strings.TrimPrefix(name, "brainspike-")
		if probe, ok := strings.CutPrefix(want, "probe-"); ok {
			want = probe + " is a brainspike probe"
		} else if want == "author" {
			want = "plugins"
		}
		wantText(t, u.Must(filepath.Join(dir, name), "--help"), want)
	}
}

func TestMakeInstallIsLightAndWhole(t *testing.T) {
	t.Parallel()
	u := testkit.NewUser(t)
	// A link that an earlier installation left is replaced, and not written through.
	earlier := u.Write("~/earlier", "an earlier program")
	u.Must("ln", "-s", earlier, filepath.Join(u.Bin, "brainspike-probe-notes"))
	u.Must("env", "GOBIN="+u.Bin, testkit.NoRace(), "make", "-C", testkit.Root(), "install")
	wantText(t, u.Read(earlier), "an earlier program")

	wantEveryBinary(t, u.Bin)
	if entries, _ := os.ReadDir(u.Bin); len(entries) != len(testkit.Programs(t)) {
		t.Errorf("more than the programs is left: %v", entries)
	}
	wantLight(t, u, u.Bin)
	wantEachRunsAsItself(t, u, u.Bin)
	wantMainJob(t, u)

	t.Run("probes that share a file have a process each", func(t *testing.T) {
		u := *u
		u.T = t
		u.Env = append(u.Env, "BRAINSPIKE_NOTES="+filepath.Dir(u.Write("~/notes/mine.md", "# My webhook retry policy\n")))
		wantText(t, u.Run("search", "webhook retry policy"), "docs/retries.md", "mine.md")
		processes := u.Must("ps", "-A", "-ww", "-o", "args=")
		wantText(t, processes, u.Bin+"/brainspike-probe-notes\n", u.Bin+"/brainspike-probe-markdown-docs\n")
	})
	t.Run("a probe starts without much work", func(t *testing.T) {
		trace := u.Exec("", "env", "GODEBUG=inittrace=1", "brainspike-probe-notes", "--help").Stderr
		allocated := 0
		for _, match := range regexp.MustCompile(`(\d+) bytes`).FindAllStringSubmatch(trace, -1) {
			bytes, _ := strconv.Atoi(match[1])
			allocated += bytes
		}
		t.Logf("package initialisation allocates %d bytes", allocated)
		if allocated == 0 || allocated > maxProbeInit {
			t.Errorf("want up to %d:\n%s", maxProbeInit, trace)
		}
	})
}
