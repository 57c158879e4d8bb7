// Package text is what the host and the probes share about words: the terms of
// a query, canonical links, and the score.
package text

import "github.com/brainspike/brainspike/internal/engine/text"

// Term is one meaningful word of a query. Text is the word as typed, and Stem is the
// word folded and stemmed. Weight is how much of the query's meaning it carries, above 0
// and at most 1. Position is its place among the query's words, where neighbours differ
// by one.
type Term = text.Term

// Link is one URL found in a text. Text is the URL as typed, which may hold credentials.
// Canonical is the spelling that all forms of the page share, and is for comparing, not
// fetching.
type Link = text.Link

// A Scorer gives the scores of [Score] through its method Score(title, body...), and is
// quicker over many items. It is for one goroutine.
type Scorer = text.Scorer

// Terms picks the words of s that carry its meaning: each stem once, in the order of the
// text, and at most 48. Small talk has none, nor has a URL.
func Terms(s string) []Term { return text.Terms(s) }

// SearchTerms is [Terms] for words that someone searches for outright. Even small
// talk, such as "commit", then has terms.
func SearchTerms(s string) []Term { return text.SearchTerms(s) }

// Heaviest returns the n terms with the most weight, the heaviest first.
func Heaviest(terms []Term, n int) []Term { return text.Heaviest(terms, n) }

// Links finds the web links in s, in order: http and https URLs, addresses such as
// www.example.com or example.com/page, DOIs and arXiv ids. It fetches nothing.
func Links(s string) []Link { return text.Links(s) }

// Score says how well an item with this title and body answers the terms, from
// 0 to 1. From 0.5 an item is worth showing. It knows nothing of the item's layer
// and assumes a small one, so over hundreds of items it finds matches by chance.
func Score(terms []Term, title string, body ...string) float64 {
	return text.Score(terms, title, body...)
}

// NewScorer prepares the terms.
func NewScorer(terms []Term) *Scorer { return text.NewScorer(terms) }
