package score

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/brainspike/brainspike/internal/engine/words"
)

// SentenceSpan is the room that each sentence has in Term.Position.
const SentenceSpan = 1024

// Term has the fields of text.Term, which cannot be imported from here.
type Term struct {
	Text     string
	Stem     string
	Weight   float64
	Position int
}

// Query is what items are scored against.
type Query struct {
	Terms []Term
	// Outright is true for a person or an agent who asks for a search. Their words
	// count as meant, even if prompts use them for chores.
	Outright bool
}

// Corpus is what a layer knows of its items. The zero value knows nothing.
type Corpus struct {
	Items int
	// Length is the mean size of an item's stream.
	Length float64
	// DocFreq counts, for each term, the items that hold it.
	DocFreq []int
}

// Model is the ranking's parameters, and how often people use each word in prompts.
type Model struct {
	Params
	// PromptWords is sorted by stem.
	PromptWords []PromptWord
}

// PromptWord is a stem, and how many of 10,000 prompts hold it.
type PromptWord struct {
	Stem string
	Freq uint16
}

// A Scorer scores items against one query, in one goroutine.
type Scorer struct {
	params     *Params
	corpus     Corpus
	outright   bool
	terms      []term
	subqueries []subquery
	// most is params.Strength without the logarithms.
	most StrengthParams
	// chore is the mean commonness of the terms.
	chore float64
	// filter has a bit for each term's hash, so most stems cost one test.
	filter [64]uint64
	// hits and window are buffers for Find.
	hits   []hit
	window []int
}

type term struct {
	text     string
	hash     uint32
	position int
	isGram   bool
	unknown  bool // no item holds it
	// prior is how specific the word is in general, and emphasis how much the
	// query leans on it.
	prior, emphasis float64
	idf             float64
	// commonness grows from 0 with the word's frequency in other people's prompts.
	commonness float64

	// weight is what finding it is worth here. length is its part of the query's
	// length, and meaning its part of the query's meaning.
	weight, length, meaning float64
}

// NewScorer prepares a query. A term with no stem or no weight is never found.
func (m *Model) NewScorer(q Query, c Corpus) *Scorer {
	s := &Scorer{corpus: c, outright: q.Outright, terms: make([]term, len(q.Terms)), window: make([]int, len(q.Terms))}
	var emphasis float64
	for i, given := range q.Terms {
		docFreq := 0
		if c.Items > 0 {
			docFreq = c.DocFreq[i]
		}
		// "retry 3" is seldom a name, so it counts only where some item has it too.
		if given.Stem == "" || given.Weight <= 0 || words.IsNumbered(given.Text) && docFreq == 0 && c.Items > 0 {
			s.terms[i].position = given.Position
			continue
		}
		t := term{
			text: given.Text, hash: words.Hash(given.Stem), position: given.Position, isGram: words.IsGram(given.Stem),
			unknown: c.Items > 0 && docFreq == 0, prior: words.Prior(given.Text, given.Stem), idf: idf(docFreq, c.Items),
		}
		t.emphasis = min(1, given.Weight/t.prior)
		t.commonness = m.commonness(given.Stem, t)
		s.chore += t.emphasis * t.commonness
		emphasis += t.emphasis
		s.filter[t.hash>>6%64] |= 1 << (t.hash % 64)
		s.terms[i] = t
	}
	if emphasis > 0 {
		s.chore /= emphasis
	}
	s.Use(&m.Params)
	return s
}

// Use weighs the query by other parameters. The fitter calls it for each trial.
func (s *Scorer) Use(p *Params) {
	s.params = p
	s.most = StrengthParams{
		Passage: math.Exp(p.Strength.Passage), Phrase: math.Exp(p.Strength.Phrase), Title: math.Exp(p.Strength.Title),
		Path: math.Exp(p.Strength.Path), Density: math.Exp(p.Strength.Density),
	}
	for i := range s.terms {
		t := &s.terms[i]
		if t.emphasis == 0 {
			continue
		}
		t.weight = math.Pow(t.emphasis, p.Term.Emphasis) * math.Pow(t.prior, p.Term.Prior) * math.Pow(t.idf, p.Term.IDF)
		t.length = t.emphasis
		if t.prior <= words.Framing {
			t.weight *= math.Exp(p.Term.Chat)
			t.length *= math.Exp(p.Term.Chat)
		}
		t.meaning = t.length * t.prior
		if t.isGram {
			t.weight *= math.Exp(p.Term.Gram)
		}
		if t.isGram && t.unknown {
			t.weight *= math.Exp(p.Term.UnknownGram)
			t.meaning *= math.Exp(p.Term.UnknownGram)
		}
	}
	s.splitQuery()
}

// Weight is what finding term i is worth.
func (s *Scorer) Weight(i int) float64 { return s.terms[i].weight }

// idf is the inverse document frequency, from 0.3 for a term in every item to 1.3
// for one in none. Counts in a handful of items say little, so they are blended
// with three items' worth of a middling value.
func idf(docFreq, items int) float64 {
	const least, middling, blend = 0.3, 0.6, 3
	n := float64(items)
	counted := max(0, math.Log((n+1)/(float64(docFreq)+0.5))/math.Log(2*n+2))
	return least + (n*counted+blend*middling)/(n+blend)
}

// commonness is 0 for a word that prompts hardly use, and about 3 for "commit".
func (m *Model) commonness(stem string, t term) float64 {
	const unit = 30 // prompts in 10,000
	freq := 0.0
	i, found := slices.BinarySearchFunc(m.PromptWords, stem, func(w PromptWord, stem string) int { return strings.Compare(w.Stem, stem) })
	switch {
	case found:
		freq = float64(m.PromptWords[i].Freq)
	// The counted prompts are nearly all English. For Chinese, Japanese and Korean,
	// the word lists stand in with the usual frequency of their English words.
	case t.isGram && t.prior <= words.Framing:
		freq = 200
	// The listed Japanese loanwords are those for "test", "file" and the like, which prompts are full of.
	case t.prior <= words.Everyday && strings.ContainsFunc(stem, func(r rune) bool { return unicode.Is(unicode.Katakana, r) }):
		freq = 150
	case t.isGram && t.prior <= words.Everyday:
		freq = 50
	}
	return math.Log1p(freq / unit)
}
