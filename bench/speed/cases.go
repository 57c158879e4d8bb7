package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/engine/watch"
)

// The names of the cases.
const (
	nothing        = "Go program that does nothing"
	startUp        = "Host start-up"
	floor          = "Floor"
	ignored        = "Ignored tool"
	smallTalk      = "Small talk"
	off            = "Off switch"
	warm           = "Warm"
	warmAll        = "Warm, every layer"
	unwatched      = "Warm, no watcher"
	silentRead     = "Read with no crumb"
	baseRead       = "Read with no crumb, base"
	lessonsCommand = "Command, 200 lessons"
	lessonsRead    = "Read, 200 lessons"
	cold           = "Cold"
	oneShot        = "No residents"
	duringBuild    = "Slowest during a first build"
	firstIndex     = "First index"
	pipeline       = "Shell pipeline"
	ripgrep        = "ripgrep, markdown only"
)

// buildRuns is the most runs of a case that builds every index from nothing.
const buildRuns = 3

// addBaselines adds the cases whose cost does not depend on the corpus.
func (b *bench) addBaselines(c *corpus) {
	empty := b.newUser(c, "floor")
	quiet := b.newUser(c, "bin")
	silenced := b.newUser(c, "bin")
	c.write("", silenced.dir, "config", "brainspike", "off")
	b.add(nothing, 0, b.runs, func(int) (sample, error) { return quiet.run("", filepath.Join(b.work, "nothing")) })
	b.add(startUp, 0, b.runs, func(int) (sample, error) { return quiet.brainspike("version") })

	askFloor := b.add(floor, 0, b.runs, func(n int) (sample, error) { return empty.ask(c.submit(c.prompt(n, searched).text), floorProbes()) })
	askFloor.residents = empty
	askFloor.prepare = func() error {
		_, err := askFloor.run(0)
		return err
	}

	silent := func(u *user, event string) (sample, error) {
		s, err := u.hook(event)
		if started := len(u.residents()); err == nil && (started > 0 || strings.Contains(s.output, `  - "`)) {
			err = fmt.Errorf("%d probes started, and the hook printed %q", started, s.output)
		}
		return s, err
	}
	b.add(ignored, 0, b.runs, func(int) (sample, error) {
		return silent(quiet, c.event("PreToolUse", object{"tool_name": "TodoWrite", "tool_input": object{"todos": []string{}}}))
	})
	b.add(smallTalk, 0, b.runs, func(n int) (sample, error) {
		return silent(quiet, c.submit([]string{"thanks", "ok, go ahead", "yes please"}[n%3]))
	})
	b.add(off, 0, b.runs, func(n int) (sample, error) { return silent(silenced, c.submit(c.prompt(n, searched).text)) })
}

// addSize adds the cases of one corpus.
func (b *bench) addSize(c *corpus) {
	slow := (b.runs + 4) / 5
	five := b.withFiveLayers(c)
	every := b.withEveryLayer(c, "bin")
	b.addPrompts(warm, b.runs, five, searched).residents = five
	b.addPrompts(warmAll, b.runs, every, slices.Concat(searched, extra)).residents = every
	b.addPrompts(unwatched, b.runs, b.withFiveLayers(c, watch.OffVariable+"=0"), searched)
	b.addRead(silentRead, every)
	if *base != "" {
		b.addRead(baseRead, b.withEveryLayer(c, "base"))
	}
	b.addLessons(c)

	stopped := b.withFiveLayers(c)
	launching := *stopped
	launching.env = append(slices.Clone(stopped.env), "BRAINSPIKE_RESIDENT=0")
	b.addPrompts(cold, slow, stopped, searched).after = stopped.stop
	b.addPrompts(oneShot, slow, &launching, searched)
	b.addBuilds(c, min(slow, buildRuns))
	b.addRivals(five, slow)
}

// addPrompts adds a case that asks a user's finished indexes about their items.
func (b *bench) addPrompts(name string, runs int, u *user, layers []string) *series {
	a := &answers{layers: layers}
	s := b.add(name, u.size, runs, func(n int) (sample, error) {
		p := u.prompt(n, layers)
		s, err := u.ask(u.submit(p.text), append(slices.Clip(layers), slackSkill))
		if err != nil {
			return s, err
		}
		return s, a.judge(p, s.output)
	})
	s.answers = a
	s.prepare = func() error {
		_, err := u.index()
		return err
	}
	return s
}

// addRead adds the first Read of a file whose history is too old for a crumb.
func (b *bench) addRead(name string, u *user) {
	read := func(n int) (sample, error) {
		path := filepath.Join(u.project, sourceFile(n%filesOnDisk))
		s, err := u.hook(u.event("PreToolUse", object{"tool_name": "Read", "tool_input": object{"file_path": path}}))
		if err == nil && strings.Contains(s.output, `  - "`) {
			err = fmt.Errorf("the hook printed %q", s.output)
		}
		return s, err
	}
	// A silent Read leaves no record, so see once that it does start a probe.
	b.add(name, u.size, b.runs, read).prepare = func() error {
		_, indexErr := u.index()
		stopErr := u.stop()
		_, readErr := read(0)
		if runtime.GOOS == "linux" && len(u.residents()) == 0 {
			return errors.New("a Read asks no probe")
		}
		_, restartErr := u.index()
		return errors.Join(indexErr, stopErr, readErr, restartErr)
	}
}

// addBuilds adds the cases that start with no index.
func (b *bench) addBuilds(c *corpus, runs int) {
	fresh := b.withFiveLayers(c)
	b.add(duringBuild, c.size, runs, func(int) (sample, error) { return fresh.slowestDuringBuild() }).after = fresh.reset
	b.add(firstIndex, c.size, runs, func(int) (sample, error) { return fresh.index() }).after = fresh.reset
}

// slowestDuringBuild sends the first prompt ever, and then more until every index
// is built. They get what is ready, which may be nothing yet.
func (u *user) slowestDuringBuild() (slowest sample, err error) {
	const pause = 100 * time.Millisecond
	built := make(chan error, 1)
	for n := 0; ; n++ {
		s, err := u.ask(u.submit(u.prompt(n, searched).text), searched)
		if err != nil {
			return s, err
		}
		if s.wall > slowest.wall {
			slowest = s
		}
		if n == 0 {
			go func() {
				_, err := u.index()
				built <- err
			}()
		}
		select {
		case err := <-built:
			return slowest, err
		case <-time.After(pause):
		}
	}
}

func (b *bench) addRivals(u *user, runs int) {
	a := &answers{layers: searched}
	b.add(pipeline, u.size, runs, func(n int) (sample, error) {
		p := u.prompt(n, searched)
		s, err := u.run(u.submit(p.text), "bash", filepath.Join(b.work, "pipeline.sh"))
		a.count(p, s.output)
		return s, err
	}).answers = a
	b.add(ripgrep, u.size, runs, func(n int) (sample, error) {
		words := u.prompt(n, searched).words
		return u.run("", "rg", "--no-config", "-il", strings.Join(words, "|"), "docs", filepath.Join(u.claudeDir(), "memory"))
	})
}
