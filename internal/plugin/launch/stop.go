package launch

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/brainspike/brainspike/internal/debuglog"
)

// keepSlots is how long an unchanged folder of slots is kept. It may be that of another
// machine, or be left from before a restart.
const keepSlots = 30 * 24 * time.Hour

// Stop ends the named probe's residents, and reports whether there were any.
func Stop(name string) bool { return stopRecorded(name+".json", name+".?.json") > 0 }

// Forget ends the residents of a probe that has been removed, and deletes their files.
func Forget(name string) {
	Stop(name)
	if slotDir() == "" {
		return
	}
	files := []string{LogPath(name)}
	for _, slot := range slotsOf(name) {
		files = append(files, slot.recordPath(), slot.lockPath())
	}
	for _, file := range files {
		debuglog.Dropped("remove a resident's file", os.RemoveAll(file))
	}
}

// StopAll ends every resident of this user, and returns how many there were.
func StopAll() int { return stopRecorded("*.json") }

// stopRecorded looks in every folder of slots. The socket of another machine's resident
// leads nowhere.
func stopRecorded(patterns ...string) int {
	if slotDir() == "" {
		return 0
	}
	top := filepath.Dir(slotDir())
	var slots []*residentSlot
	for _, pattern := range patterns {
		records, _ := fs.Glob(os.DirFS(top), "*/"+pattern)
		for _, record := range records {
			slot := &residentSlot{base: filepath.Join(top, strings.TrimSuffix(record, ".json"))}
			slot.load()
			slots = append(slots, slot)
		}
	}
	stopped := stopEach(slots)
	for _, slot := range slots {
		if filepath.Dir(slot.base) != slotDir() {
			continue
		}
		// Taking a slot clears what a killed resident left.
		if err := slot.take(Spec{}); err == nil {
			_ = slot.lock.Close()
		}
	}
	return stopped
}

// stopEach returns how many residents it ended.
func stopEach(slots []*residentSlot) int {
	var stopped atomic.Int32
	var wg sync.WaitGroup
	for _, slot := range slots {
		wg.Go(func() {
			if slot.stop() {
				stopped.Add(1)
			}
		})
	}
	wg.Wait()
	return int(stopped.Load())
}

// Sweep removes what killed hosts and probes, and earlier runs of the system, left behind.
func Sweep() {
	if base := socketBase(); base != "" {
		removeOlder(base, time.Minute, listening)
	}
	if slotDir() != "" {
		removeOlder(filepath.Dir(slotDir()), keepSlots, func(dir string) bool { return dir == slotDir() })
	}
}

func removeOlder(parent string, age time.Duration, keep func(dir string) bool) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		dir := filepath.Join(parent, entry.Name())
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > age && !keep(dir) {
			debuglog.Dropped("remove an old folder", os.RemoveAll(dir))
		}
	}
}
