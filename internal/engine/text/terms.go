// Package text is what the host and the probes share about words: the terms of a
// query, canonical links, and the score. sdk/text is its public face.
package text

import (
	"cmp"
	"slices"

	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/engine/words"
)

// Term is one meaningful word of a query.
type Term struct {
	// Text is the word as typed.
	Text string
	// Stem is the word folded and stemmed. In Chinese, Japanese and Korean it is
	// a pair of characters.
	Stem string
	// Weight is how much of the query's meaning it carries, above 0 and at most 1.
	Weight float64
	// Position is its place among the query's words, stop words left out.
	// Neighbours differ by one, an identifier shares the place of its first part,
	// and each sentence starts at a new multiple of 1,024.
	Position int
}

// maxTerms bounds what a long prompt costs each probe.
const maxTerms = 48

// Terms picks the words of s that carry its meaning: each stem once, in the
// order of the text, and at most 48. Identifiers and paths count whole and in
// parts. Words weigh less the more common they are, and less in pasted logs and
// code than in prose. Small talk has none, nor has a URL.
func Terms(s string) []Term { return terms(s, words.Chat) }

// SearchTerms is [Terms] for words that someone searches for outright. Even small
// talk, such as "commit", then has terms.
func SearchTerms(s string) []Term {
	if found := Terms(s); found != nil {
		return found
	}
	return terms(s, 0)
}

// terms gives none unless some word's prior is above least.
func terms(s string, least float64) []Term {
	var scanner words.Scanner
	list := sentences(s)
	tokens := make([][]words.Token, len(list))
	tells := make([]bool, len(list))
	for n, sentence := range list {
		scanner.Scan(sentence.text, func(t words.Token) {
			tokens[n] = append(tokens[n], t)
			tells[n] = tells[n] || words.Prior(t.Text, t.Stem) > least
		})
	}
	if !slices.Contains(tells, true) {
		return nil
	}
	var terms []Term
	index := map[string]int{}
	for n, emphasis := range emphases(list, tells) {
		place := 0
		for _, t := range tokens[n] {
			term := Term{Text: t.Text, Stem: t.Stem, Weight: emphasis * words.Prior(t.Text, t.Stem), Position: n*score.SentenceSpan + place}
			if t.Kind == words.Whole || t.Kind == words.Part {
				term.Weight *= compoundShare
			}
			if t.Kind != words.Whole && t.Kind != words.Numbered {
				place = min(place+1, score.SentenceSpan-1)
			}
			if i, seen := index[t.Stem]; !seen {
				index[t.Stem] = len(terms)
				terms = append(terms, term)
			} else if term.Weight > terms[i].Weight {
				terms[i] = term
			}
		}
	}
	if len(terms) > maxTerms {
		terms = Heaviest(terms, maxTerms)
	}
	slices.SortStableFunc(terms, func(a, b Term) int { return cmp.Compare(a.Position, b.Position) })
	return terms
}

// compoundShare keeps an identifier, which counts whole and in parts, from
// outweighing the rest of its sentence.
const compoundShare = 0.7

// Heaviest returns the n terms with the most weight, the heaviest first.
func Heaviest(terms []Term, n int) []Term {
	sorted := slices.SortedStableFunc(slices.Values(terms), func(a, b Term) int { return cmp.Compare(b.Weight, a.Weight) })
	return sorted[:min(len(sorted), n)]
}
