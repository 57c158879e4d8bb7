package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// measurement is all cases at one size.
type measurement struct {
	*corpus
	label string
}

// run returns the CPU time of the first import.
func (m measurement) run() (time.Duration, error) {
	ours := m.newUser("ours", *bin)
	defer ours.stop()
	cpu, peakMB, err := ours.firstImport()
	if err != nil {
		return 0, err
	}
	kept, err := os.Stat(filepath.Join(ours.dir, "data", "brainspike", "archive.db"))
	if err != nil {
		return 0, err
	}
	m.print("Archive over the transcripts, %", fmt.Sprintf("%d MB, %d MB", kept.Size()/1e6, m.bytes/1e6), 100*float64(kept.Size())/float64(m.bytes), 5)
	m.print("First import's peak memory, MB", "", peakMB, 120)
	if *base != "" {
		if err := m.compare(ours, cpu); err != nil {
			return 0, err
		}
	}
	return cpu, errors.Join(m.seen(ours), m.cold(ours))
}

func (m measurement) compare(ours user, cpu time.Duration) error {
	other := m.newUser("base", *base)
	defer other.stop()
	baseCPU, _, err := other.firstImport()
	if err != nil {
		return err
	}
	m.printRatio("First import's CPU over the other build's", cpu, baseCPU, 1.5)
	warm, err := medians(*runs*3, ours.promptIn(runningSession), other.promptIn(runningSession))
	if err == nil {
		m.printRatio("Warm prompt over the other build's", warm[0], warm[1], 1.1)
	}
	return err
}

func (m measurement) seen(u user) error {
	const absent = "zzqx pangolin"
	finding := func(program string, args ...string) timed {
		return func(int) (time.Duration, error) {
			_, took, err := u.run("", program, args...)
			if exitCode(err) != 1 {
				return 0, fmt.Errorf("%s should find nothing: %w", program, err)
			}
			return took, nil
		}
	}
	took, err := medians(5, finding(u.host(), "seen", absent), finding("rg", "--no-config", "-ilF", absent, m.store))
	if err == nil {
		m.printRatio("`seen` over ripgrep", took[0], took[1], 0.5)
	}
	return err
}

// cold compares three users who share the transcripts, and take turns.
func (m measurement) cold(plain user) error {
	crowded := m.newUser("crowded", *bin)
	defer crowded.stop()
	crowded.env = append(crowded.env, "CODEX_HOME="+crowded.dir+"/codex")
	if err := errors.Join(writeCodexSessions(crowded.dir+"/codex", 10_000), m.writeFork(40e6)); err != nil {
		return err
	}
	for _, u := range []user{plain, crowded} {
		if _, _, err := u.firstImport(); err != nil {
			return err
		}
	}
	stopped := func(u user, session string) timed {
		return func(n int) (time.Duration, error) {
			u.stop()
			return u.promptIn(session)(n)
		}
	}
	took, err := medians(*runs, stopped(plain, runningSession), stopped(crowded, runningSession), stopped(plain, forkSession))
	if err == nil {
		m.printRatio("Cold prompt beside 10,000 sessions over one without", took[1], took[0], 1.5)
		m.printRatio("Cold prompt in a 40 MB fork over one without", took[2], took[0], 1.5)
	}
	return err
}

// timed is one run of a case.
type timed func(n int) (time.Duration, error)

// medians lets the cases take turns, so that a change in the machine's load falls on all alike.
func medians(rounds int, cases ...timed) ([]time.Duration, error) {
	all := make([][]time.Duration, len(cases))
	for n := range rounds {
		for i, run := range cases {
			took, err := run(n)
			if err != nil {
				return nil, err
			}
			all[i] = append(all[i], took)
		}
	}
	var middle []time.Duration
	for _, took := range all {
		middle = append(middle, slices.Sorted(slices.Values(took))[len(took)/2])
	}
	return middle, nil
}

func (m measurement) printRatio(name string, of, over time.Duration, most float64) {
	m.print(name, fmt.Sprintf("%.1f ms, %.1f ms", of.Seconds()*1000, over.Seconds()*1000), float64(of)/float64(over), most)
}

func (m measurement) print(name, figures string, got, most float64) {
	result := fmt.Sprintf("%.3g", got)
	if got > most {
		result = "**" + result + ", missed**"
	}
	fmt.Println("|", strings.Join([]string{name + ", " + m.label, figures, result, fmt.Sprintf("%.3g", most)}, " | "), "|")
}
