// Package text is what the host and the probes share about words: the terms of
// a query, canonical links, and the score.
package text

import (
	"strings"
	"unicode"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// Term is one meaningful word of a query.
type Term struct {
	// Text is the word as typed.
	Text string
	// Stem is the word folded and stemmed.
	Stem string
	// Weight is how much of the query's meaning it carries, above 0 and at most 1.
	Weight float64
	// Position is its place among the query's words. Neighbours differ by one.
	Position int
}

// Terms picks the words of s that carry its meaning. Small talk has none.
func Terms(s string) []Term {
	var terms []Term
	for i, word := range strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if env := snowballstem.NewEnv(strings.ToLower(word)); len(word) > 4 {
			english.Stem(env)
			terms = append(terms, Term{Text: word, Stem: env.Current(), Weight: 1, Position: i})
		}
	}
	return terms
}
