package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// overall averages each figure over the sets that have it.
func overall(results []result) result {
	all := result{set: "mean"}
	figures := func(r *result) (list []*mean) {
		for _, m := range []*measures{&r.grep, &r.bm25, &r.hook} {
			list = append(list, &m.hit, &m.mrr, &m.noise, &m.hardNoise, &m.tokens)
		}
		return list
	}
	for _, r := range results {
		for i, figure := range figures(&r) {
			if figure.count > 0 {
				figures(&all)[i].add(figure.value())
			}
		}
	}
	return all
}

func printTable(out io.Writer, results []result) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	defer w.Flush()
	cell := func(m mean, digits int) string {
		if m.count == 0 {
			return "-"
		}
		return fmt.Sprintf("%.*f", digits, m.value())
	}
	row := func(set, method string, m measures) {
		fmt.Fprintln(w, strings.Join([]string{set, method, cell(m.hit, 3), cell(m.mrr, 3), cell(m.noise, 2), cell(m.hardNoise, 2), cell(m.tokens, 0)}, "\t"))
	}
	fmt.Fprintln(w, "set\tmethod\thit@5\tMRR\tnoise\thard noise\ttokens")
	for _, r := range append(results, overall(results)) {
		row(r.set, "grep", r.grep)
		row("", "bm25", r.bm25)
		row("", "brainspike", r.hook)
	}
}

// printTargets reports whether all are met.
func printTargets(w io.Writer, results []result) bool {
	quiet, level, japanese := true, true, true
	for _, r := range results {
		quiet = quiet && max(r.hook.noise.value(), r.hook.hardNoise.value()) <= 0.10
		level = level && r.hook.hit.value() >= r.bm25.hit.value()-0.02
		japanese = japanese && (!strings.HasSuffix(r.set, "-ja") || r.hook.hit.value() >= 0.90)
	}
	all, allMet := overall(results).hook, true
	fmt.Fprintln(w)
	for _, t := range []struct {
		met    bool
		target string
	}{
		{quiet, "noise and hard noise at most 0.10 on every set"},
		{all.hit.value() >= 0.92, "mean hit@5 at least 0.92"},
		{all.mrr.value() >= 0.84, "mean MRR at least 0.84"},
		{level, "no hit@5 more than 0.02 below bm25"},
		{japanese, "hit@5 at least 0.90 on every set named *-ja"},
		{all.tokens.value() <= 200, "at most 200 tokens a prompt"},
	} {
		verdict := "met"
		if !t.met {
			verdict, allMet = "MISSED", false
		}
		fmt.Fprintf(w, "%-6s  %s\n", verdict, t.target)
	}
	return allMet
}
