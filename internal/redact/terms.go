package redact

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/brainspike/brainspike/internal/engine/text"
)

// Sendable returns the terms of a prompt that may go to another machine: all but those
// that it holds only inside a secret, an address, an id, or a word that looks like a password.
func Sendable(prompt string, terms []text.Term) []text.Term {
	prose := Prose(Replace(prompt, slices.Concat(Find(prompt), Guess(prompt, false), bareAnswer(prompt))))
	return slices.DeleteFunc(slices.Clone(terms), func(t text.Term) bool {
		return strings.Contains(prompt, t.Text) && !strings.Contains(prose, t.Text)
	})
}

// SearchTerms gives the weightiest sendable terms as typed and in their order, for a
// search on another machine. It leaves out any mark that a command line would act on.
func SearchTerms(prompt string, terms []text.Term, limit int) string {
	terms = slices.DeleteFunc(Sendable(prompt, terms), func(t text.Term) bool {
		return strings.ContainsFunc(t.Text, func(r rune) bool {
			return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune("_-./", r)
		})
	})
	terms = text.Heaviest(terms, limit)
	slices.SortStableFunc(terms, func(a, b text.Term) int { return cmp.Compare(a.Position, b.Position) })
	var words []string
	for _, t := range terms {
		if last := len(words) - 1; last >= 0 && continues(prompt, words[last], t.Text) {
			words[last] += string([]rune(t.Text)[1])
		} else {
			words = append(words, t.Text)
		}
	}
	return strings.Join(words, " ")
}

// continues reports whether pair is the next two characters of a Chinese,
// Japanese or Korean word, which comes as overlapping pairs.
func continues(prompt, word, pair string) bool {
	r := []rune(pair)
	return len(r) == 2 && r[0] > unicode.MaxASCII && strings.HasSuffix(word, string(r[0])) && strings.Contains(prompt, word+string(r[1]))
}
