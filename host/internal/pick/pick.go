package pick

import (
	"fmt"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/query"
)

// MaxCrumbs is the most crumbs in one block, recalled links aside.
const MaxCrumbs = 3

const (
	// A search lists weaker crumbs behind a good one than a block does: down to this
	// score, and this many times as far behind.
	searchFloor     = 0.2
	searchGapFactor = 1.5
	// maxOwnScalePenalty bounds the penalty of a grep for scores that do not come
	// from our model, and so may never get near 1. It asks a score of 0.73 of them.
	maxOwnScalePenalty = 1
)

// Kind is the occasion for crumbs.
type Kind int

const (
	// Prompt is a message from the user.
	Prompt Kind = iota
	// Grep is the agent's search in files, for text or for names.
	Grep
	// Request is a tool call in prose: a web search, or a subagent's task.
	Request
	// Briefing is the start of a conversation.
	Briefing
	// Search is a person or an agent who asks outright.
	Search
	// Aside is the agent's first look at a file, or a command that failed. Nobody
	// asked, so it gets one crumb at most.
	Aside
)

// Turn is all that decides about crumbs, beside the crumbs and the Memory.
type Turn struct {
	Kind Kind
	// Text is the prompt, or the tool's input, in which files may be named.
	Text string
	// Root is the top of the project.
	Root string
	// InProject is false in a folder that is no project, where personal notes are
	// all that there is.
	InProject bool
	// Cut is the log odds that a crumb must reach. It is 0 for the normal eagerness.
	Cut float64
	// Limits caps the crumbs of single layers, by the probe's name.
	Limits map[string]int
	Params *score.Params
}

// Choose marks the crumbs that are not to be shown, each with the reason.
func Choose(gathered List, t Turn, m Memory) List {
	l := slices.Clone(gathered)
	l.rescore(t, m)
	l.dropPagesOfItems(t.Cut)
	l.dropCopies()
	best := l.markLeaders()
	l.dropWeak(t, m, best)
	if t.Kind == Search {
		return l
	}
	l.dropNamed(t)
	l.dropShown(t, m)
	l.dropOverLimit(t)
	return l
}

// rescore adds what only the host knows to each score.
func (l List) rescore(t Turn, m Memory) {
	p := t.Params
	opening, question := t.Situation(m)
	for i := range l {
		c := &l[i]
		if !c.scored() {
			continue
		}
		if c.margin != nil {
			for _, feature := range p.Conversation.Contributions(opening, question, *c.margin) {
				c.adjust(feature.Feature, feature.LogOdds)
			}
		}
		if t.Kind == Grep && c.margin != nil {
			c.adjust("a search in files", -p.Cut.Grep)
		} else if t.Kind == Grep {
			c.adjust("a search in files", -min(p.Cut.Grep, maxOwnScalePenalty))
		}
		if c.personal && t.InProject && t.Kind != Search {
			c.adjust("a personal note", -p.Cut.Personal)
		}
		c.Matched = c.rank >= t.Cut
	}
	l.sort()
}

// Situation reports whether the turn opens its conversation, and whether it asks
// a question. A search stands by itself and asks, so it counts as both.
func (t Turn) Situation(m Memory) (opening, question bool) {
	if t.Kind == Prompt {
		return !m.Started, query.IsQuestion(t.Text)
	}
	return t.Kind == Search, t.Kind == Search
}

// markLeaders finds the best scored crumb of each layer, and returns their ranks.
func (l List) markLeaders() map[string]float64 {
	best := map[string]float64{}
	for c := range l.live() {
		if _, known := best[c.Probe]; c.scored() && !known {
			best[c.Probe] = c.rank
			c.leads = true
		}
	}
	return best
}

func (l List) dropWeak(t Turn, m Memory, best map[string]float64) {
	opening, _ := t.Situation(m)
	for c := range l.live() {
		// least is the cut for a crumb behind a good one of its layer.
		least := t.Cut
		gap := t.Params.Cut.Gap
		if t.Kind == Search {
			gap *= searchGapFactor
			least = min(least, score.Logit(searchFloor))
		} else if opening && c.margin != nil {
			least -= t.Params.Cut.OpeningSlack
		}
		switch {
		case !c.scored():
		case best[c.Probe] < t.Cut:
			c.Dropped = fmt.Sprintf("weak: nothing in its layer reaches %.2f", score.Sigmoid(t.Cut))
		case c.rank < least:
			c.Dropped = fmt.Sprintf("weak: under %.2f", score.Sigmoid(least))
		case c.margin != nil && best[c.Probe]-c.rank > gap:
			c.Dropped = "weak: far behind the best of its layer"
		}
	}
}

func (l List) dropNamed(t Turn) {
	var text string
	for c := range l.live() {
		if c.Link != "" || c.ByKey || !strings.HasPrefix(c.Location, "/") {
			continue
		}
		if text == "" {
			text = normalPath(t.Text)
		}
		if namesFile(text, normalPath(c.Location), normalPath(t.Root)) {
			c.Dropped = droppedAsNamed
		}
	}
}

const droppedAsNamed = "the agent has its name already"

// dropShown drops what the agent has seen. If that is the best match, the rest goes
// too: it was not good enough before, and has not become any better.
func (l List) dropShown(t Turn, m Memory) {
	silent := map[string]bool{} // by probe
	allSilent := false
	isBest := true
	for c := range l.live() {
		if c.Link != "" {
			continue // a recalled link is never a repeat
		}
		switch {
		case m.wasShown(c):
			c.Dropped = "shown before"
			silent[c.Probe] = silent[c.Probe] || c.leads
			allSilent = allSilent || isBest && c.scored()
		case allSilent || silent[c.Probe] && c.scored():
			c.Dropped = "a better match was shown before"
		case c.margin != nil && c.Key == c.Location && m.knowsFile(c): // not for one of many items in a file
			c.adjust("its file was shown before", -t.Params.Cut.KnownFile)
			if c.rank < t.Cut {
				c.Dropped = "weak for a file that was shown before"
				silent[c.Probe] = silent[c.Probe] || c.leads
			}
		}
		isBest = isBest && !c.scored()
	}
}

func (l List) dropOverLimit(t Turn) {
	total := 0
	taken := map[string]int{}
	position := map[string]int{} // among the layer's crumbs with no score
	// An agent finds pages and commits by itself, but not what another agent was told. Such a
	// record so comes before another layer's runner-up.
	reserved := 0
	for c := range l.live() {
		if c.Agent != "" && c.Link == "" {
			reserved++
		}
	}
	for i := range l {
		c := &l[i]
		if c.Agent != "" && c.Link == "" && c.Dropped == "" {
			reserved--
		}
		if c.Score == nil && c.Link == "" && c.Dropped != "muted" {
			position[c.Probe]++
		}
		limit, limited := t.Limits[c.Probe]
		switch {
		case c.Dropped != "" || c.Link != "":
		case limited && taken[c.Probe] >= limit, c.Score == nil && position[c.Probe] > MaxCrumbs:
			c.Dropped = "over its layer's limit"
		case total == MaxCrumbs, total == 1 && t.Kind == Aside, c.Agent == "" && !c.leads && total > 0 && total+reserved >= MaxCrumbs:
			c.Dropped = "over the block's limit"
		default:
			total++
			taken[c.Probe]++
		}
	}
}
