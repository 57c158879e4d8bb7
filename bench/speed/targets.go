package main

import "fmt"

// ratioTarget bounds the median of one case over that of another.
type ratioTarget struct {
	name     string
	size     int
	of, over string
	most     float64
}

// mainTargets are those of the manual.
var mainTargets = []ratioTarget{
	{"Warm over floor", 1, warm, floor, 1.25},
	{"Warm over floor, 10x", 10, warm, floor, 1.4},
	{"Every layer over floor", 1, warmAll, floor, 1.7},
	{"No watcher over warm, 10x", 10, unwatched, warm, 1.5},
	{"Read over every layer", 1, silentRead, warmAll, 1},
	{"Slowest during a build over pipeline", 1, duringBuild, pipeline, 5},
}

var furtherTargets = []ratioTarget{
	{"Every layer over floor, 10x", 10, warmAll, floor, 2},
	{"Read over every layer, 10x", 10, silentRead, warmAll, 1},
	{"Slowest during a build over pipeline, 10x", 10, duringBuild, pipeline, 5},
	{"Command with 200 lessons over Read", 1, lessonsCommand, silentRead, 1},
	{"Read with 200 lessons over Read", 1, lessonsRead, silentRead, 1},
	{"Read with 200 lessons over the base's Read", 1, lessonsRead, baseRead, 1},
	{"Warm over pipeline", 1, warm, pipeline, 1.0 / 5},
	{"Warm over pipeline, 10x", 10, warm, pipeline, 1.0 / 12},
	{"Warm over ripgrep, 10x", 10, warm, ripgrep, 1},
	{"Cold over pipeline", 1, cold, pipeline, 1.0 / 2},
	{"Cold over pipeline, 10x", 10, cold, pipeline, 1.0 / 4},
	// These should cost the start-up alone; the margin is for reading the event.
	{"Ignored tool over start-up", 0, ignored, startUp, 1.2},
	{"Small talk over start-up", 0, smallTalk, startUp, 1.2},
	{"Off switch over start-up", 0, off, startUp, 1.2},
}

const (
	maxAnonymousMB = 60
	maxIdlePercent = 0.1
	maxTail        = 3
)

func (b *bench) printMainTargets(footprints []footprint) {
	header("Measure", "Result", "At most")
	b.printRatios(mainTargets)
	for _, f := range footprints {
		if f.of.name == warm && f.of.size == 1 {
			printTarget("Five residents' anonymous MB", f.anonymousMB, maxAnonymousMB)
		}
	}
}

func (b *bench) printFurtherTargets(footprints []footprint) {
	header("Further measure", "Result", "At most")
	b.printRatios(furtherTargets)
	for _, s := range b.series {
		if s.name == warm || s.name == warmAll {
			printTarget(s.String()+": p99 over p50", s.p99()/s.p50(), maxTail)
		}
	}
	for _, f := range footprints {
		if f.of.size == 1 {
			printTarget(f.of.String()+": idle CPU %", f.idlePercent, maxIdlePercent)
		}
	}
}

func (b *bench) printRatios(targets []ratioTarget) {
	for _, t := range targets {
		of := b.find(t.of, t.size)
		over := b.find(t.over, t.size)
		if of == nil || over == nil {
			fmt.Printf("| %s | not run | %.3g |\n", t.name, t.most)
			continue
		}
		printTarget(t.name, of.figure()/over.figure(), t.most)
	}
}

func printTarget(name string, got, most float64) {
	result := fmt.Sprintf("%.3g", got)
	if got > most {
		result = "**" + result + ", missed**"
	}
	fmt.Printf("| %s | %s | %.3g |\n", name, result, most)
}
