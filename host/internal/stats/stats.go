// Package stats sums up the journal for each probe.
package stats

import (
	"encoding/json"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/brainspike/brainspike/host/internal/journal"
	"github.com/brainspike/brainspike/host/internal/transcript"
)

// Probe is one probe's figures.
type Probe struct {
	Name     string  `json:"name"`
	Calls    int     `json:"calls"`
	Failures int     `json:"failures"`
	P50      float64 `json:"p50_ms"`
	P95      float64 `json:"p95_ms"`
	P99      float64 `json:"p99_ms"`
	Shown    int     `json:"shown"`
	Tokens   int     `json:"tokens"`
	// Opened counts the crumbs that a later tool call named, out of the Traced
	// ones whose transcript could still be read.
	Opened int `json:"opened"`
	Traced int `json:"traced"`

	millis []float64
}

// Of works the figures out, reading each transcript once.
func Of(entries []journal.Entry) []*Probe {
	byName := map[string]*Probe{}
	probe := func(name string) *Probe {
		if byName[name] == nil {
			byName[name] = &Probe{Name: name}
		}
		return byName[name]
	}
	byTranscript := map[string][]journal.Entry{}
	for _, e := range entries {
		for _, run := range e.Probes {
			p := probe(run.Name)
			if p.Calls, p.millis = p.Calls+1, append(p.millis, run.Millis); run.Error != "" {
				p.Failures++
			}
		}
		for _, c := range e.Crumbs {
			p := probe(c.Probe)
			p.Shown, p.Tokens = p.Shown+1, p.Tokens+c.Tokens
		}
		byTranscript[e.Transcript] = append(byTranscript[e.Transcript], e)
	}
	for path, entries := range byTranscript {
		calls, err := transcript.Calls(path)
		if err != nil {
			continue
		}
		for _, e := range entries {
			for _, c := range e.Crumbs {
				p := probe(c.Probe)
				if p.Traced++; slices.ContainsFunc(calls, func(call transcript.Call) bool { return call.Offset >= e.Offset && opens(call, c) }) {
					p.Opened++
				}
			}
		}
	}
	all := []*Probe{}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		p := byName[name]
		slices.Sort(p.millis)
		p.P50, p.P95, p.P99 = percentile(p.millis, 0.5), percentile(p.millis, 0.95), percentile(p.millis, 0.99)
		all = append(all, p)
	}
	return all
}

// percentile is by nearest rank.
func percentile(sorted []float64, p float64) float64 {
	if len(sorted) == 0 {
		return 0
	}
	return sorted[int(math.Ceil(p*float64(len(sorted))))-1]
}

// opens reports whether a call names the crumb's file, page or id.
func opens(call transcript.Call, c journal.Crumb) bool {
	switch {
	case c.Location == "":
		return false
	case filepath.IsAbs(c.Location):
		return slices.ContainsFunc([]string{"file_path", "path", "command"}, func(field string) bool {
			value := call.Text(field)
			return strings.Contains(value, c.Location) || c.Shown != "" && strings.Contains(value, c.Shown)
		})
	case strings.Contains(c.Location, "://"):
		return strings.HasPrefix(call.Text("url"), c.Location)
	}
	// Ids are fetched through MCP tools. Elsewhere, 123 is just a number.
	input, _ := json.Marshal(call.Input)
	notID := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	id := strings.FieldsFunc(c.Location, notID)
	return strings.HasPrefix(call.Name, "mcp__") && len(id) > 0 && slices.Contains(strings.FieldsFunc(string(input), notID), id[len(id)-1])
}
