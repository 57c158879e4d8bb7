// Package rule holds the small judgements that several layers must make alike.
package rule

import (
	"strings"

	"golang.org/x/text/unicode/norm"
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

// Holds reports whether s holds the text of a Literal query, in any letter case.
func Holds(s, literal string) bool {
	literal = strings.ToLower(norm.NFC.String(strings.TrimSpace(literal)))
	return literal != "" && strings.Contains(strings.ToLower(norm.NFC.String(s)), literal)
}
