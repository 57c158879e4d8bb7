package score

import (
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

// typicalLength stands in for Corpus.Length: about 300 stems.
const typicalLength = 1200

// A Scorer rates items against one query, in one goroutine.
type Scorer struct {
	corpus   Corpus
	terms    []term
	readings []reading
	// filter has a bit for each term's hash, so most stems cost one test.
	filter [64]uint64

	// These describe the item that is being rated.
	hits  []hit
	found []finding
}

type term struct {
	text     string
	hash     uint32
	position int
	// prior is how telling the word is in general, and emphasis how much the
	// query leans on it.
	prior, emphasis float64
	// weight is what finding it is worth here. mass is its share of the query's
	// meaning, whatever the corpus.
	weight, mass float64
	unknown      bool // no item holds it
}

// New prepares a query.
func New(terms []Term, c Corpus) *Scorer {
	s := &Scorer{corpus: c, found: make([]finding, len(terms))}
	for i, given := range terms {
		t := term{text: given.Text, hash: words.Hash(given.Stem), position: given.Position, prior: words.Prior(given.Stem), mass: given.Weight}
		t.emphasis = given.Weight / t.prior
		holding := 0
		if c.Items > 0 {
			holding = c.Holding[i]
			t.unknown = holding == 0
		}
		t.weight = math.Pow(t.emphasis, 1.5) * math.Pow(t.prior, 0.3) * rarity(holding, c.Items)
		if words.IsGram(given.Stem) {
			// Pairs overlap, and an unknown one mostly spans two words.
			t.weight *= P.Gram
			if t.unknown {
				t.weight, t.mass = t.weight*P.Miss, t.mass*P.Miss
			}
		}
		s.terms = append(s.terms, t)
		s.filter[t.hash>>6%64] |= 1 << (t.hash % 64)
	}
	s.read()
	return s
}

// Weight is what finding term i is worth.
func (s *Scorer) Weight(i int) float64 { return s.terms[i].weight }

// rarity is the inverse document frequency, from 0.2 for a term in every item
// to 1.2 for one in none. Counts in a handful of items say little, so they are
// blended with a middling value.
func rarity(holding, items int) float64 {
	n := float64(items)
	idf := max(0, math.Log((n+1)/(float64(holding)+0.5))/math.Log(2*n+2))
	return 0.2 + (n*idf+3*0.6)/(n+3)
}
