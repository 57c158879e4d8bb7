// Package pick decides which crumbs are worth showing. Probes find and score, and
// only this package abstains. Its functions are pure: they read no file and no
// clock, and change none of their arguments.
package pick

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/engine/text"
)

// Candidate is a crumb on its way to the block.
type Candidate struct {
	crumb.Crumb
	// Dropped says why it is not shown. It is empty for a crumb that still is.
	Dropped string
	// Matched is true if it answers the query, even though it may be dropped.
	Matched bool
	// Adjustments are what the host added to the log odds of the probe's score.
	Adjustments score.Contributions

	// given is the log odds of the probe's own score, and rank orders the list.
	given, rank float64
	margin      *float64
	personal    bool
	// leads is true for the best crumb of its layer.
	leads bool
}

// List holds crumbs from all layers: recalled links first, then the best.
type List []Candidate

// Muted tells the crumbs that the user never wants to see.
type Muted func(probe, key, location string) bool

// Gather joins the answers to a query with these links, and drops what is muted.
func Gather(answers []crumb.Answer, links []text.Link, muted Muted) List {
	var list List
	for _, a := range answers {
		if a.State != crumb.Answered {
			continue
		}
		unscored := 0
		for _, raw := range a.Crumbs {
			c := Candidate{Crumb: raw, Matched: true, margin: a.Margin, personal: a.Personal}
			c.Key = cmp.Or(c.Key, c.Location, c.Title)
			if c.Key == "" {
				continue
			}
			if !slices.ContainsFunc(links, func(l text.Link) bool { return l.Canonical == c.Link }) {
				c.Link = ""
			}
			switch {
			case c.Link != "":
				c.rank = math.Inf(1)
			case c.Score == nil:
				// They keep their order, and take turns with fairly good scored crumbs.
				c.rank = firstUnscored - unscoredStep*float64(unscored)
				unscored++
			case math.IsNaN(*c.Score):
				c.setGiven(0)
			default:
				c.setGiven(max(0, min(1, *c.Score)))
			}
			if muted != nil && (muted(c.Probe, c.Key, c.Location) || c.Group != "" && muted(c.Probe, c.Group, "")) {
				c.Dropped = "muted"
			}
			list = append(list, c)
		}
	}
	list.sort()
	return list
}

// A crumb with no score ranks as if it had these log odds.
const (
	firstUnscored = 1.1
	unscoredStep  = 0.5
)

func (c *Candidate) setGiven(given float64) {
	c.Score = &given
	c.given = score.Logit(given)
	c.rank = c.given
}

// adjust adds to a scored crumb's log odds.
func (c *Candidate) adjust(feature string, logOdds float64) {
	if logOdds != 0 {
		c.Adjustments = append(slices.Clip(c.Adjustments), score.Contribution{Feature: feature, LogOdds: logOdds})
		c.rank += logOdds
		c.Score = new(score.Sigmoid(c.rank))
	}
}

// scored reports whether the crumb stands or falls by its score.
func (c *Candidate) scored() bool { return c.Score != nil && c.Link == "" }

func (l List) sort() {
	slices.SortStableFunc(l, func(a, b Candidate) int { return cmp.Compare(b.rank, a.rank) })
}

// live yields the crumbs that have not been dropped, to be changed in place.
func (l List) live() iter.Seq[*Candidate] {
	return func(yield func(*Candidate) bool) {
		for i := range l {
			if l[i].Dropped == "" && !yield(&l[i]) {
				return
			}
		}
	}
}

// Kept returns the crumbs that have not been dropped.
func (l List) Kept() []crumb.Crumb {
	var kept []crumb.Crumb
	for c := range l.live() {
		kept = append(kept, c.Crumb)
	}
	return kept
}

// AnyMatched reports whether some crumb answers the query, shown or not.
func (l List) AnyMatched() bool {
	return slices.ContainsFunc(l, func(c Candidate) bool { return c.Matched })
}

// WhySilent says why no crumb is left, by what became of the best one. It is empty if
// some crumb is left, or none was found.
func (l List) WhySilent() string {
	if len(l) == 0 || len(l.Kept()) > 0 {
		return ""
	}
	best := max(0, slices.IndexFunc(l, func(c Candidate) bool { return c.Matched }))
	return l[best].Dropped
}

// Unmatched returns the layers that searched everything and found nothing. One
// that failed or is still indexing is not among them.
func (l List) Unmatched(answers []crumb.Answer) []crumb.Answer {
	return slices.DeleteFunc(slices.Clone(answers), func(a crumb.Answer) bool {
		return a.State != crumb.Answered || a.Partial || slices.ContainsFunc(l, func(c Candidate) bool { return c.Matched && c.Probe == a.Probe })
	})
}

// Distinct returns one crumb for each line that was found, in however many layers.
// The items of one layer all count, since it may keep many in one file.
func (l List) Distinct() []crumb.Crumb {
	type line struct {
		place, author string
		number        int
	}
	seen := map[line][]*Candidate{}
	var distinct []crumb.Crumb
	for c := range l.live() {
		at := line{c.place(), c.Author, c.Line}
		if !slices.ContainsFunc(seen[at], func(earlier *Candidate) bool { return earlier.Probe != c.Probe || earlier.Key == c.Key }) {
			seen[at] = append(seen[at], c)
			distinct = append(distinct, c.Crumb)
		}
	}
	return distinct
}

// place is the file, page or record that the crumb points into.
func (c *Candidate) place() string {
	switch {
	case c.HasAddress():
		return c.Location
	case c.ByKey:
		return c.ID()
	}
	return c.Probe + ":" + cmp.Or(c.Location, c.Key)
}

// caselessTitle ignores letter case and spacing.
func (c *Candidate) caselessTitle() string {
	return strings.Join(strings.Fields(strings.ToLower(c.Title)), " ")
}

// dropCopies keeps the best crumb for each thing, however many times it was found.
func (l List) dropCopies() {
	byPlace := map[string][]*Candidate{}
	byTitle := map[string][]*Candidate{}
	for c := range l.live() {
		earlier := slices.Concat(byPlace[c.place()], byTitle[c.caselessTitle()])
		if i := slices.IndexFunc(earlier, c.repeats); i >= 0 {
			c.Dropped = "the same as " + earlier[i].ID()
			continue
		}
		byPlace[c.place()] = append(byPlace[c.place()], c)
		byTitle[c.caselessTitle()] = append(byTitle[c.caselessTitle()], c)
	}
}

// repeats reports whether c adds nothing to a better crumb with its place or title.
func (c *Candidate) repeats(better *Candidate) bool {
	// Titles as short as "Overview" are shared by chance.
	const distinctiveTitle = 20
	// Two layers may give one file different authors, as the team index and the project's pages do.
	sameFile := c.Probe != better.Probe && c.HasAddress() && c.place() == better.place()
	switch {
	case c.Author != better.Author && !sameFile, c.Link != "" && c.Link != better.Link:
		return false
	case c.place() == better.place():
		// One layer may keep many items in one file.
		return c.Probe != better.Probe || c.Key == better.Key || c.Link != "" || c.Line == better.Line && c.Title == better.Title
	case c.Link != "":
		return false
	case c.Probe == better.Probe:
		// The agent can tell files apart by their paths, but not records by their ids.
		return c.Score != nil && !c.HasAddress() && c.Title != ""
	}
	return len(c.caselessTitle()) >= distinctiveTitle
}
