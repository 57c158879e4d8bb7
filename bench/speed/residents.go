package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// residents returns the /proc folders of a user's probes. Outside Linux there
// are none, and the report leaves out what they would tell.
func (u *user) residents() []string {
	var found []string
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, process := range processes {
		if exe, _ := os.Readlink(process + "/exe"); filepath.Dir(exe) != u.bin {
			continue
		}
		if env, _ := os.ReadFile(process + "/environ"); bytes.Contains(env, []byte(u.dir+"/state\x00")) {
			found = append(found, process)
		}
	}
	return found
}

// usage is what a user's residents hold and have spent, all together.
type usage struct {
	processes, descriptors int
	anonymousMB, rssMB     float64
	cpu                    time.Duration
}

func (u *user) usage() (total usage) {
	for _, process := range u.residents() {
		total.processes++
		descriptors, _ := os.ReadDir(process + "/fd")
		total.descriptors += len(descriptors)
		total.anonymousMB += float64(number(process+"/status", "RssAnon:")) * 1024 / 1e6
		total.rssMB += float64(number(process+"/status", "VmRSS:")) * 1024 / 1e6
		// schedstat counts nanoseconds. The ticks of stat are too coarse for 0.1%.
		threads, _ := filepath.Glob(process + "/task/*/schedstat")
		for _, thread := range threads {
			total.cpu += time.Duration(number(thread, ""))
		}
	}
	return total
}

// number reads the integer that follows a label in a file.
func number(path, label string) (n int64) {
	data, _ := os.ReadFile(path) // a process that has just ended counts as 0
	_, rest, _ := strings.Cut(string(data), label)
	_, _ = fmt.Sscan(rest, &n)
	return n
}

// footprint is the residents of one case after its prompts.
type footprint struct {
	of *series
	usage
	idlePercent float64
}

// footprints leaves the residents alone for a while, and sees what that costs.
func (b *bench) footprints(idle time.Duration) []footprint {
	time.Sleep(time.Second) // a resident tidies up just after its last call
	var all []footprint
	for _, s := range b.series {
		if s.residents != nil {
			if before := s.residents.usage(); before.processes > 0 {
				all = append(all, footprint{of: s, usage: before})
			}
		}
	}
	time.Sleep(idle)
	for i, f := range all {
		all[i].idlePercent = 100 * float64(f.of.residents.usage().cpu-f.cpu) / float64(idle)
	}
	return all
}
