package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/brainspike/brainspike/internal/testkit/dataset"
)

// floor is the worst value that a figure may have.
type floor struct {
	part, measure string
	value         float64
}

// floors are what the ranking has reached, less a prompt or two. Raise one when a
// change does better.
var floors = []floor{
	{"real", dataset.Hit, 0.51},
	{"real", dataset.Noise, 0.07},
	{"real", dataset.Precision, 0.41},
	{"real", dataset.Mapped, 0.875},
	{"real", dataset.SearchNoise, 0.04},
	{"real, with notes", dataset.Notes, 0.005},
	{"asked", dataset.Hit, 0.84},
	{"asked", dataset.CommitHit, 0.5},
	{"history", dataset.AtPrompts, 0.12},
	{"history", dataset.AtFiles, 0.25},
	{"eval", dataset.Hit, 0.903},
	{"eval", dataset.MRR, 0.844},
	{"eval", dataset.Noise, 0.07},
	{"eval", dataset.HardNoise, 0.05},
}

// checkFloors prints a line for each floor, and reports whether all are kept.
func checkFloors(w io.Writer, results map[string]dataset.Figures) bool {
	allKept := true
	for _, f := range floors {
		got := results[f.part].Mean(f.measure)
		kept := got >= f.value
		bound := "at least"
		if slices.Contains([]string{dataset.Noise, dataset.HardNoise, dataset.SearchNoise, dataset.Notes, dataset.Commits, dataset.AtPrompts, dataset.AtFiles}, f.measure) {
			kept = got <= f.value
			bound = "at most"
		}
		verdict := "ok"
		if !kept {
			verdict = "WORSE"
			allKept = false
		}
		fmt.Fprintf(w, "%-6s %s: %s is %.3f, and must be %s %.3f\n", verdict, f.part, f.measure, got, bound, f.value)
	}
	return allKept
}
