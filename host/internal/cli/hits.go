package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/brainspike/brainspike/host/internal/crumb"

	"github.com/fatih/color"
	"golang.org/x/term"

	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/search"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/query"
)

// hitPrinter shows crumbs to a person or a program. Package color leaves colour
// out off a terminal and under NO_COLOR.
type hitPrinter struct {
	out     io.Writer
	project project.Project
}

// hit is one element of `search --json` and `seen --json`.
type hit struct {
	Probe    string   `json:"probe"`
	Key      string   `json:"key"`
	Title    string   `json:"title"`
	Location string   `json:"location"`
	Score    *float64 `json:"score"`
	Line     int      `json:"line,omitempty"`
	Section  string   `json:"section,omitempty"`
	Labels   []string `json:"labels,omitempty"`
	Author   string   `json:"author,omitempty"`
	Date     string   `json:"date,omitempty"`
	Link     string   `json:"link,omitempty"`
}

func (p hitPrinter) json(crumbs []crumb.Crumb) error {
	hits := []hit{}
	for _, c := range crumbs {
		hits = append(hits, hit{
			Probe: c.Probe, Key: c.Key, Title: render.Line(c.Title, 200), Location: render.Location(c, p.project), Score: c.Score,
			Line: c.Line, Section: render.Line(c.Section, 200), Labels: c.Labels,
			Author: c.Author, Date: render.Date(c), Link: c.Link,
		})
	}
	return printJSON(p.out, hits)
}

func (p hitPrinter) list(q query.Query, crumbs []crumb.Crumb) {
	faint := color.New(color.Faint)
	for _, c := range crumbs {
		fmt.Fprintf(p.out, "%s %s %s\n", faint.Sprint(scoreOf(c)), color.CyanString("%s", c.Probe), render.Crumb(c, p.project))
		// With no other line, it was the title that matched.
		c.Summary = cmp.Or(c.Summary, c.Title)
		if line := search.MatchingLine(c, q.Terms, 160); line != "" {
			fmt.Fprintln(p.out, "     "+faint.Sprint(line))
		}
	}
}

func scoreOf(c crumb.Crumb) string {
	switch {
	case c.Link != "":
		return "link"
	case c.Score == nil:
		return "   -"
	}
	return fmt.Sprintf("%.2f", *c.Score)
}

func (p hitPrinter) explain(q query.Query, answers []fanout.Answer, crumbs pick.List) {
	bold := color.New(color.Bold)
	var terms []string
	for _, t := range q.Terms {
		terms = append(terms, fmt.Sprintf("%s (%s, %.2f)", t.Text, t.Stem, t.Weight))
	}
	fmt.Fprintln(p.out, bold.Sprint("Terms (stem, weight):"), cmp.Or(render.Line(strings.Join(terms, ", "), 4000), "none"))
	for _, link := range q.Links {
		fmt.Fprintln(p.out, bold.Sprint("Link:"), render.Line(link.Canonical, 300))
	}
	if len(answers) == 0 && q.SmallTalk() {
		fmt.Fprintln(p.out, "It has only stop words, so no probe was asked.")
		return
	}
	fmt.Fprintln(p.out, bold.Sprint("\nProbes:"))
	for _, a := range answers {
		status := render.Line(a.Status(), 600)
		if a.State == crumb.Answered {
			status = render.Count(len(a.Crumbs), "crumb", "crumbs")
		}
		fmt.Fprintf(p.out, "  %-16s %8v  %s\n", a.Probe, a.Elapsed.Round(100*time.Microsecond), status)
	}
	if len(crumbs) > 0 {
		fmt.Fprintln(p.out, bold.Sprint("\nCrumbs:"))
	}
	for _, c := range crumbs {
		p.list(q, []crumb.Crumb{c.Crumb})
		verdict := color.GreenString("kept")
		if c.Dropped != "" {
			verdict = color.YellowString("dropped, %s", render.Line(c.Dropped, 200))
		}
		if why := render.Line(c.Explanation, 600); why != "" {
			verdict += "; " + why
		}
		if added := c.Adjustments.String(); added != "" {
			verdict += "; the host adds: " + added
		}
		fmt.Fprintln(p.out, "     "+verdict)
	}
}

func onTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
