package view

import (
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/engine/words"
)

// span is a piece of a text, which the template escapes.
type span struct {
	Text   string
	Marked bool
}

// mark splits a text into spans that add up to it. It finds the terms as the index does, by their stems.
func mark(s string, terms []text.Term) (spans []span) {
	var scanner words.Scanner
	marked := make([]bool, len(s))
	offset := 0
	for field := range strings.FieldsSeq(s) {
		offset += strings.Index(s[offset:], field)
		// Tokens come in order, but a whole and its parts overlap.
		from := 0
		scanner.Scan(field, func(t words.Token) {
			at := strings.Index(field[from:], t.Text)
			if at < 0 {
				return
			}
			from += at
			if slices.ContainsFunc(terms, func(term text.Term) bool { return term.Stem == t.Stem }) {
				for i := range len(t.Text) {
					marked[offset+from+i] = true
				}
			}
			if t.Kind == words.Word || t.Kind == words.Part {
				from += len(t.Text)
			}
		})
		offset += len(field)
	}
	start := 0
	for end := 1; end <= len(s); end++ {
		if end == len(s) || marked[end] != marked[start] {
			spans = append(spans, span{s[start:end], marked[start]})
			start = end
		}
	}
	return spans
}
