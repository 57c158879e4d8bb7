// Package rule holds the small judgements that several layers must make alike.
package rule

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/brainspike/brainspike/sdk/text"
)

const (
	// OtherProject scales the score of another project's memory, which puts it
	// behind an equal match from this one.
	OtherProject = 0.85
	// Standing is the score of a memory that is worth a briefing with no terms
	// to match. It is shown, but after any real match.
	Standing = 0.5
)

const maxHeadline = 100 // characters

// Headline makes a title from the first line of a text that has none.
func Headline(s string) string {
	line, _, _ := strings.Cut(strings.TrimLeft(s, "#>*- \t\r\n"), "\n")
	runes := []rune(strings.Join(strings.Fields(line[:min(len(line), 8*maxHeadline)]), " "))
	if len(runes) <= maxHeadline {
		return string(runes)
	}
	return strings.TrimSpace(string(runes[:maxHeadline-1])) + "…"
}

// Words gives the weightiest terms as typed and in their order, for a search
// elsewhere. It leaves out what is long enough to be a pasted key, and any mark
// that a command line would act on.
func Words(terms []text.Term, limit int) string {
	const maxWord = 32
	terms = slices.DeleteFunc(slices.Clone(terms), func(t text.Term) bool {
		return len(t.Text) > maxWord || strings.ContainsFunc(t.Text, func(r rune) bool {
			return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune("_-./", r)
		})
	})
	slices.SortStableFunc(terms, func(a, b text.Term) int { return cmp.Compare(b.Weight, a.Weight) })
	terms = terms[:min(len(terms), limit)]
	slices.SortStableFunc(terms, func(a, b text.Term) int { return cmp.Compare(a.Position, b.Position) })
	var words []string
	for _, t := range terms {
		if !slices.Contains(words, t.Text) {
			words = append(words, t.Text)
		}
	}
	return strings.Join(words, " ")
}

// Holds reports whether s holds the text of a Literal query, in any letter case.
func Holds(s, literal string) bool {
	literal = strings.ToLower(norm.NFC.String(strings.TrimSpace(literal)))
	return literal != "" && strings.Contains(strings.ToLower(norm.NFC.String(s)), literal)
}
