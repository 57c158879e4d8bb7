package lessons

import (
	"cmp"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/sdk/text"
)

// A lesson is one sentence, so a word or two is all that it can share with a prompt. They
// count if they are rare, and are much of what both are about.
const (
	// leastEvidence is that of one common word, such as "database".
	leastEvidence = words.Common * words.Common
	// leastLikeness is the cosine that two shared words need. One word needs more, and
	// strongEvidence less.
	leastLikeness  = 0.21
	loneLikeness   = 0.28
	strongEvidence = 2
	strongLikeness = 0.14
	// A sentence names its subject in its first words. A later one is a detail, and counts less.
	subjectWords = 6
	detailShare  = 0.7
	// leastMass keeps a reply such as "approved" from being all about its one ordinary word.
	leastMass = words.Rare * words.Rare
	// maxTopics is the most lessons that one prompt brings by its subject.
	maxTopics = 2
)

// topics knows the words of a set's lessons.
type topics struct {
	// holders lists, for each stem, the lessons that have it.
	holders map[string][]holder
	// mass is each lesson's sum of squared weights.
	mass []float64
}

type holder struct {
	lesson int
	weight float64
}

func newTopics(project string, lessons []lesson) topics {
	t := topics{holders: map[string][]holder{}, mass: make([]float64, len(lessons))}
	for i, l := range lessons {
		for n, term := range text.Terms(l.Text) {
			t.mass[i] += term.Weight * term.Weight
			if n >= subjectWords {
				term.Weight *= detailShare
			}
			t.holders[term.Stem] = append(t.holders[term.Stem], holder{i, term.Weight})
		}
	}
	// Everything here is about the project.
	for _, term := range text.Terms(filepath.Base(project)) {
		for i, h := range t.holders[term.Stem] {
			t.holders[term.Stem][i].weight = min(h.weight, words.Everyday)
		}
	}
	return t
}

// about scores the lessons whose subject a prompt has, by their place in the set. Those
// that the agent has already leave their room to others.
func (t topics) about(terms []text.Term, isShown func(lesson int) bool) map[int]float64 {
	evidence, shared := map[int]float64{}, map[int]int{}
	var mass float64
	for _, term := range terms {
		mass += term.Weight * term.Weight
		for _, h := range t.holders[term.Stem] {
			evidence[h.lesson] += term.Weight * h.weight
			if h.weight > words.Framing {
				shared[h.lesson]++
			}
		}
	}
	scores := map[int]float64{}
	for i, e := range evidence {
		least := leastLikeness
		if shared[i] < 2 {
			least = loneLikeness
		} else if e >= strongEvidence {
			least = strongLikeness
		}
		if likeness := e / math.Sqrt(max(mass, leastMass)*t.mass[i]); e >= leastEvidence && likeness >= least && !isShown(i) {
			scores[i] = 0.5 + 0.3*likeness
		}
	}
	best := slices.SortedFunc(maps.Keys(scores), func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	for _, i := range best[min(len(best), maxTopics):] {
		delete(scores, i)
	}
	return scores
}
