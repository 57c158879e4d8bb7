// Package score rates one item against one query. It is the function behind
// text.Score, with the parts that an index needs: items encoded ahead of time,
// and counts from the corpus. docs/relevance.md explains the method.
package score

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/brainspike/brainspike/internal/words"
)

// SentenceSpan is the room that each sentence has in Term.Position.
const SentenceSpan = 1024

// Term mirrors text.Term.
type Term struct {
	Text     string
	Stem     string
	Weight   float64
	Position int
}

// Corpus is what a layer knows of its items. The zero value knows nothing.
type Corpus struct {
	Items int
	// Length is the mean size of an item's stream.
	Length float64
	// Holding counts, for each term, the items that hold it.
	Holding []int
}

// Match is how well, and where, an item answers a query.
type Match struct {
	Score float64
	// Line is the best line, or 0. Section counts the headings up to it.
	Line, Section int
}

// Explain says how the score came about.
func (s *Scorer) Explain(item Stream) string { return fmt.Sprintf("%.2f", s.Rate(item).Score) }

// A Scorer rates items against one query.
type Scorer struct {
	terms   map[uint32]int
	weights []float64
	total   float64
}

// New prepares a query.
func New(terms []Term, c Corpus) *Scorer {
	s := &Scorer{terms: map[uint32]int{}}
	for i, t := range terms {
		w := t.Weight
		if c.Items > 20 {
			w *= math.Log(float64(c.Items+1)/(float64(c.Holding[i])+0.5)) / math.Log(float64(2*c.Items+2))
		}
		s.terms[words.Hash(t.Stem)] = i
		s.weights = append(s.weights, w)
		s.total += w
	}
	return s
}

// Weight is what finding term i is worth.
func (s *Scorer) Weight(i int) float64 { return s.weights[i] }

// Rate scores one item.
func (s *Scorer) Rate(item Stream) Match {
	var m Match
	counts := make([]float64, len(s.weights))
	field, line, section := Body, 0, 0
	for ; len(item) >= 4; item = item[4:] {
		if v := binary.LittleEndian.Uint32(item); v < stemBit {
			field, line = Field(v>>fieldShift), int(v&lineMask)
			if field == Heading {
				section++
			}
		} else if i, ok := s.terms[v]; ok {
			counts[i]++
			if field < Body {
				counts[i] += 2
			}
			if m.Line == 0 {
				m.Line, m.Section = line, section
			}
		}
	}
	for i, n := range counts {
		m.Score += s.weights[i] * n / (n + 0.5) / s.total
	}
	return m
}
