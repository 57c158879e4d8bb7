package text

import (
	"github.com/brainspike/brainspike/internal/score"
)

// Score says how well an item with this title and body answers the terms, from
// 0 to 1. From 0.5 an item is worth showing by itself, and from 0.2 beside a
// better one. The built-in probes use the same function, and add what they know
// of how common each term is in their layer.
func Score(terms []Term, title string, body ...string) float64 {
	var item score.Encoder
	item.Field(score.Title, title)
	for _, text := range body {
		item.Body(1, text)
	}
	query := make([]score.Term, len(terms))
	for i, t := range terms {
		query[i] = score.Term(t)
	}
	return score.New(query, score.Corpus{}).Rate(item.Take()).Score
}
