// Package pick decides which crumbs are worth showing. Probes rank and score;
// only this package abstains.
package pick

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/switches"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

// A layer speaks only if its best crumb is Strong. Then the subject is plainly
// in that layer, and crumbs down to Weak are worth their few tokens.
const (
	Strong = 0.5
	Weak   = 0.2
)

// List is crumbs from all layers: recalled links first, then the best.
type List []*Crumb

// Gather merges the answers to req, and drops what is muted.
func Gather(req *pb.QueryRequest, answers []fanout.Answer, muted switches.Muted) (list List) {
	for _, a := range answers {
		if a.State != fanout.Answered {
			continue
		}
		unscored := 0.0
		for _, raw := range a.Result.GetCrumbs() {
			c := &Crumb{Crumb: raw, Probe: a.Probe.Name, Matched: true}
			c.Key = cmp.Or(c.GetKey(), c.GetLocation(), c.GetTitle())
			if !slices.ContainsFunc(req.GetLinks(), func(l *pb.Link) bool { return l.GetCanonical() == c.GetLink() }) {
				c.Link = ""
			}
			switch {
			case c.GetKey() == "":
				continue
			case c.GetLink() != "":
				c.rank = 2
			case c.Score == nil:
				// They keep their order, and share the budget with good scored crumbs.
				c.rank, unscored = 0.75-unscored/10, unscored+1
			case math.IsNaN(c.GetScore()):
				c.Score = new(0.0)
			default:
				c.rank = max(0, min(1, c.GetScore()))
				c.Score = new(c.rank)
			}
			if muted.Has(c.Probe, c.GetKey()) {
				c.Dropped = "muted"
			}
			list = append(list, c)
		}
	}
	slices.SortStableFunc(list, func(a, b *Crumb) int { return cmp.Compare(b.rank, a.rank) })
	return list
}

// Abstain drops the weak crumbs. floor is the least score that a crumb may have
// beside a Strong one.
func (l List) Abstain(floor float64) {
	best := map[string]float64{}
	for _, c := range l.Kept() {
		if c.GetLink() == "" {
			best[c.Probe] = max(best[c.Probe], c.GetScore())
		}
	}
	for _, c := range l.Kept() {
		switch {
		case c.Score == nil || c.GetLink() != "":
			continue
		case best[c.Probe] < Strong:
			c.Dropped = fmt.Sprintf("weak: nothing in its layer reaches %.2f", Strong)
		case c.GetScore() < floor:
			c.Dropped = fmt.Sprintf("weak: under %.2f", floor)
		}
		c.Matched = c.Dropped == ""
	}
}

// Merge keeps the best crumb for each file, and for each thing that two layers
// hold under one title.
func (l List) Merge() {
	places, titles := map[string]*Crumb{}, map[string]*Crumb{}
	for _, c := range l.Kept() {
		place := cmp.Or(c.place(), c.ID())
		title := strings.Join(strings.Fields(strings.ToLower(c.GetTitle())), " ")
		twin := places[place+c.GetLink()]
		// Short titles, such as "Overview", are shared by chance.
		if other := titles[title]; twin == nil && other != nil && other.Probe != c.Probe && c.GetLink() == "" && len(title) >= 20 {
			twin = other
		}
		if twin != nil && twin.GetAuthor() == c.GetAuthor() {
			c.Dropped = "the same as " + twin.ID()
			continue
		}
		places[place], places[place+c.GetLink()] = c, c
		titles[title] = cmp.Or(titles[title], c)
	}
}

// DropShown drops what the conversation has seen. A recalled link is never a repeat.
func (l List) DropShown(shown func(mark string) bool) {
	for _, c := range l.Kept() {
		if c.GetLink() == "" && slices.ContainsFunc(c.Marks(), shown) {
			c.Dropped = "shown before"
		}
	}
}

// Fit takes crumbs, best first, while their layer is under its limit and fits
// accepts the selection with them. Recalled links are always taken.
func (l List) Fit(limit func(probe string) int, fits func(List) bool) {
	var taken List
	count := map[string]int{}
	for _, c := range l.Kept() {
		switch {
		case c.GetLink() != "":
			taken = append(taken, c)
		case count[c.Probe] >= limit(c.Probe):
			c.Dropped = "over its layer's limit"
		case !fits(append(taken, c)):
			c.Dropped = "over the budget"
		default:
			taken = append(taken, c)
			count[c.Probe]++
		}
	}
}

// Kept returns the crumbs that have not been dropped.
func (l List) Kept() List {
	return slices.DeleteFunc(slices.Clone(l), func(c *Crumb) bool { return c.Dropped != "" })
}

// Unmatched returns the layers that searched everything and found nothing. One
// that failed or is still indexing is not among them.
func (l List) Unmatched(answers []fanout.Answer) []fanout.Answer {
	return slices.DeleteFunc(slices.Clone(answers), func(a fanout.Answer) bool {
		return a.State != fanout.Answered || a.Result.GetPartial() ||
			slices.ContainsFunc(l, func(c *Crumb) bool { return c.Matched && c.Probe == a.Probe.Name })
	})
}

// Clone lets one list be cut down in more than one way.
func (l List) Clone() List {
	clone := make(List, len(l))
	for i, c := range l {
		clone[i] = new(*c)
	}
	return clone
}

// Count is the number of crumbs, recalled links aside.
func (l List) Count() (n int) {
	for _, c := range l {
		if c.GetLink() == "" {
			n++
		}
	}
	return n
}

// Distinct returns one crumb for each line that was found, in however many layers.
func (l List) Distinct() List {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(l), func(c *Crumb) bool {
		line := fmt.Sprint(cmp.Or(c.place(), c.ID()), "\x00", c.GetAuthor(), "\x00", c.GetLine())
		repeat := seen[line]
		seen[line] = true
		return repeat
	})
}
