package watch

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

func TestAllWatchersShareOneLimit(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv(OffVariable, "")
	usual := maxWatches
	maxWatches = func() int { return 4 * watchesPerByte }
	defer func() { maxWatches = usual }()
	top := t.TempDir()
	var first, second Watcher
	defer first.Close()
	defer second.Close()
	expect := func(w *Watcher, folders int, active bool) {
		t.Helper()
		w.Begin()
		for i := range folders {
			dir := filepath.Join(top, strconv.Itoa(i))
			if err := os.MkdirAll(dir, 0o700); err != nil {
				t.Fatal(err)
			}
			w.Add(Entry{Root: top, Path: dir})
		}
		if w.End(); w.Active() != active {
			t.Fatalf("with %d folders, Active is %t", folders, w.Active())
		}
	}
	expect(&first, 3*watchesPerByte, true)
	expect(&second, watchesPerByte+1, false)
	expect(&second, watchesPerByte, true)
	expect(&first, 3*watchesPerByte, true)
	expect(&first, 1, true)
	expect(&second, 3*watchesPerByte, true)
	_ = first.Close()
	expect(&second, 4*watchesPerByte, true)
	expect(&first, 1, false)
}
