package main

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"time"
)

// soak sends prompts to one set of residents, in conversations of 20, and shows
// what they hold along the way. The first row comes after 100 prompts that are
// not counted, so that filling the caches does not pass for growth.
func (b *bench) soak(c *corpus, prompts int) error {
	const warmUp, rows = 100, 5
	u := b.withEveryLayer(c, "bin")
	a := &answers{layers: slices.Concat(searched, extra)}
	if _, err := u.index(); err != nil {
		return err
	}
	header("prompts", "p50 ms", "residents", "anonymous MB", "descriptors", "cache: files, MB", "state: files, MB", "sockets")
	var times []time.Duration
	var first []string
	for n := range warmUp + prompts {
		p := c.prompt(n, a.layers)
		s, err := u.ask(c.event("UserPromptSubmit", object{"prompt": p.text, "session_id": fmt.Sprint("soak", n/20)}), a.layers)
		if err != nil {
			return fmt.Errorf("prompt %d: %w", n, err)
		}
		a.count(p, s.output)
		times = append(times, s.wall)
		if done := n + 1 - warmUp; done >= 0 && (done%max(1, prompts/rows) == 0 || done == prompts) {
			// A resident that was replaced would hide its growth.
			if now := u.residents(); first == nil {
				first = now
			} else if !slices.Equal(first, now) {
				return fmt.Errorf("the residents changed from %v to %v", first, now)
			}
			held := u.usage()
			sockets, _ := filepath.Glob(u.dir + "/brainspike-*/*")
			fmt.Printf("| %d | %.1f | %d | %.1f | %d | %s | %s | %d |\n", done, percentile(times, 0.5),
				held.processes, held.anonymousMB, held.descriptors, files(u.dir+"/cache"), files(u.dir+"/state"), len(sockets))
			times = nil
		}
	}
	return a.verdict()
}

func files(dir string) string {
	var count, bytes int64
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				count++
				bytes += info.Size()
			}
		}
		return nil
	})
	return fmt.Sprintf("%d, %.1f", count, float64(bytes)/1e6)
}
