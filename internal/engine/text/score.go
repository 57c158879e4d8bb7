package text

import (
	"github.com/brainspike/brainspike/internal/engine/score"
)

// Score says how well an item with this title and body answers the terms, from
// 0 to 1. From 0.5 an item is worth showing. It knows nothing of the item's layer
// and assumes a small one, so over hundreds of items it finds matches by chance.
func Score(terms []Term, title string, body ...string) float64 {
	return NewScorer(terms).Score(title, body...)
}

// A Scorer gives the scores of [Score], and is quicker over many items. It is
// for one goroutine.
type Scorer struct {
	query *score.Scorer
	item  score.Encoder
}

// NewScorer prepares the terms.
func NewScorer(terms []Term) *Scorer {
	query := make([]score.Term, len(terms))
	for i, t := range terms {
		query[i] = score.Term(t)
	}
	return &Scorer{query: score.Fitted.NewScorer(score.Query{Terms: query}, score.Corpus{})}
}

// Score rates one item.
func (s *Scorer) Score(title string, body ...string) float64 {
	s.item.Field(score.Title, title)
	for _, text := range body {
		s.item.Body(1, text)
	}
	found := s.query.Find(s.item.Take())
	return s.query.ScoreAlone(&found)
}
