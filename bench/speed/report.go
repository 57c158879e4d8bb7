package main

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
)

// The report is markdown, ready for docs/speed.md.

func printMachine() {
	version := func(program string, words int) string {
		out, _ := exec.Command(program, "--version").Output()
		fields := strings.Fields(string(out))
		return strings.Join(fields[:min(words, len(fields))], " ")
	}
	info, _ := os.ReadFile("/proc/cpuinfo")
	_, model, _ := strings.Cut(string(info), "model name\t: ")
	model, _, _ = strings.Cut(model, "\n")
	fmt.Printf("%s/%s, %d cores %s, %s, %s, sqlite3 %s, %s. Load average %s before the run.\n", runtime.GOOS, runtime.GOARCH,
		runtime.NumCPU(), model, runtime.Version(), version("jq", 1), version("sqlite3", 1), version("rg", 2), loadAverage())
}

func loadAverage() string {
	data, _ := os.ReadFile("/proc/loadavg")
	if load, _, ok := strings.Cut(string(data), " "); ok {
		return load
	}
	return "unknown"
}

func header(columns ...string) {
	fmt.Printf("\n| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}

func (b *bench) printTimes(sizes []int) {
	header("case", "runs", "p50 ms", "p99 ms", "own CPU ms", "x nothing", "x floor", "answered")
	for _, s := range b.series {
		answered := ""
		if s.answers != nil {
			found, asked := s.answers.total()
			answered = fmt.Sprintf("%d of %d", found, asked)
		}
		fmt.Printf("| %s | %d | %.1f | %.1f | %.1f | %.1f | %.2f | %s |\n", s, len(s.wall), s.p50(), s.p99(),
			percentile(s.cpu, 0.5), s.p50()/b.find(nothing, 0).p50(), s.p50()/b.find(floor, 0).p50(), answered)
	}
	header("size", "first index of five layers, s")
	for _, size := range sizes {
		fmt.Printf("| %dx | %.1f |\n", size, b.builds[size].Seconds())
	}
}

func printFootprints(all []footprint) {
	header("residents of", "processes", "anonymous MB", "RSS MB", "idle CPU %")
	for _, f := range all {
		fmt.Printf("| %s | %d | %.1f | %.1f | %.3f |\n", f.of, f.processes, f.anonymousMB, f.rssMB, f.idlePercent)
	}
}

// ratioTargets bound the p50 of one case over that of another.
var ratioTargets = []struct {
	size     int
	of, over string
	most     float64
}{
	{1, warm, floor, 1.5}, {10, warm, floor, 2},
	{1, warmExtra, floor, 1.5}, {10, warmExtra, floor, 2},
	{1, warm, pipeline, 1.0 / 5}, {10, warm, pipeline, 1.0 / 12}, {10, warm, ripgrep, 1},
	{1, cold, pipeline, 1.0 / 2}, {10, cold, pipeline, 1.0 / 4},
	// These should cost the start-up alone; the margin is for reading the event.
	{0, ignored, startUp, 1.2}, {0, smallTalk, startUp, 1.2}, {0, off, startUp, 1.2},
}

func (b *bench) printTargets(footprints []footprint) {
	header("target", "measured", "at most", "")
	row := func(what string, got, most float64) {
		verdict := "met"
		if got > most {
			verdict = "missed"
		}
		fmt.Printf("| %s | %.3g | %.3g | %s |\n", what, got, most, verdict)
	}
	for _, t := range ratioTargets {
		if of := b.find(t.of, t.size); of != nil {
			row(fmt.Sprintf("%s / %s", of, t.over), of.p50()/b.find(t.over, t.size).p50(), t.most)
		}
	}
	for _, s := range b.series {
		if s.name == warm || s.name == warmExtra {
			row(s.String()+": p99 / p50", s.p99()/s.p50(), 3)
		}
	}
	for _, f := range footprints {
		if f.of.size == 1 {
			row(f.of.String()+": anonymous MB", f.anonymousMB, 60)
			row(f.of.String()+": idle CPU %", f.idlePercent, 0.1)
		}
	}
}
