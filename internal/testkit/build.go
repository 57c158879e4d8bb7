// Package testkit lets tests use brainspike as a user does: real binaries, run
// under a temporary HOME.
package testkit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/brainspike/brainspike/internal/statefile"
)

// Root returns a path in the checkout.
func Root(elem ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{file, "..", "..", ".."}, elem...)...)
}

// Shared returns a path in the folder of public data beside the checkout, and
// skips the test if it is not there.
func Shared(t testing.TB, elem ...string) string {
	t.Helper()
	path := Root(append([]string{"..", "shared"}, elem...)...)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("no %s", path)
	}
	return path
}

// Slow skips a test under `make test-short`.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs other programs, which -short leaves out")
	}
}

// Need returns the path of a program on PATH. Without it the test is Missing one.
func Need(t testing.TB, program string) string {
	t.Helper()
	Slow(t)
	path, err := exec.LookPath(program)
	if err != nil {
		Missing(t, program+" is not on PATH")
	}
	return path
}

// Missing skips a test that lacks something, or fails it under .ci/run, which
// installs everything.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("BRAINSPIKE_TEST_NO_SKIP") != "" {
		t.Fatal(what)
	}
	t.Skip(what + "; .ci/run installs it")
}

var built sync.Map // package folder to func() (string, error)

// bundles are the main packages that hold every program but the host.
var bundles = []string{"cmd/brainspike-bundle-probes", "cmd/brainspike-bundle-commands"}

// Binary builds one of our programs by name, such as "brainspike-probe-notes", and
// returns its path. Do not change that file: other tests share it. A copy of it must
// keep the name, since most programs share a file and tell by the name which to run.
func Binary(t testing.TB, name string) string {
	t.Helper()
	if name == "brainspike" {
		return Build(t, Root("host/cmd/brainspike"))
	}
	for _, dir := range bundles {
		bundle := Build(t, Root(dir))
		if !slices.Contains(programsOf(t, bundle), name) {
			continue
		}
		link := filepath.Join(filepath.Dir(bundle), name)
		if err := os.Symlink(filepath.Base(bundle), link); err != nil && !errors.Is(err, fs.ErrExist) {
			t.Fatal(err)
		}
		return link
	}
	t.Fatalf("no program %q in %v", name, bundles)
	return ""
}

// Programs returns the name of every program that is installed, sorted.
func Programs(t testing.TB) []string {
	t.Helper()
	names := []string{"brainspike"}
	for _, dir := range bundles {
		names = append(names, programsOf(t, Build(t, Root(dir)))...)
	}
	slices.Sort(names)
	return names
}

var listed sync.Map // a built bundle to func() ([]byte, error)

func programsOf(t testing.TB, bundle string) []string {
	t.Helper()
	once, _ := listed.LoadOrStore(bundle, sync.OnceValues(exec.Command(bundle).Output))
	out, err := once.(func() ([]byte, error))()
	if err != nil {
		t.Fatalf("%s: %v", bundle, err)
	}
	return strings.Fields(string(out))
}

// Build compiles the main package in dir, once for each run of the tests. The
// binary is kept in .build, where go sees that it need not link it again.
func Build(t testing.TB, dir string) string {
	t.Helper()
	Slow(t)
	dir, err := filepath.Abs(dir)
	if err != nil {
		t.Fatal(err)
	}
	once, _ := built.LoadOrStore(dir, sync.OnceValues(func() (string, error) {
		out := Root(".build", "test", statefile.Digest(dir), filepath.Base(dir))
		unlock, err := statefile.Lock(out+".lock", 20*time.Minute) // test packages run in parallel
		if err != nil {
			return "", err
		}
		defer unlock()
		cmd := exec.Command("go", "build", "-ldflags=-s -w", "-o", out, ".")
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			return "", fmt.Errorf("go build %s: %w\n%s", dir, err, output)
		}
		return out, nil
	}))
	path, err := once.(func() (string, error))()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Place puts a copy of a binary at dst. A symlink would not do, since the host
// looks beside its real self, nor a hard link, which changes the ctime that
// other tests' hosts know the file by.
func Place(t testing.TB, src, dst string) {
	t.Helper()
	// cp keeps the open file out of this process, where a concurrent fork would
	// inherit it and make the copy fail with "text file busy".
	if output, err := exec.Command("cp", src, dst).CombinedOutput(); err != nil {
		t.Fatalf("cp %s: %v\n%s", src, err, output)
	}
}
