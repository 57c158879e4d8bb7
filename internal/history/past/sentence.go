package past

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ownWords leaves out blocks of code and the middle of a long prompt. People write
// before or after what they paste.
func ownWords(text string) string {
	const end = 400
	var prose strings.Builder
	for i, part := range strings.Split(text, "```") {
		if i%2 == 0 {
			prose.WriteString(part + "\n")
		}
	}
	text = prose.String()
	if len(text) > 2*end {
		return text[:end] + "\n" + text[len(text)-end:]
	}
	return text
}

// sentence is in lower case. Its words have no apostrophes or punctuation, and spaced has
// one space before and after each.
type sentence struct {
	text, spaced string
	words        []string
}

func newSentence(text string) sentence {
	text = strings.ToLower(text)
	endsWord := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	words := strings.FieldsFunc(strings.ReplaceAll(strings.ReplaceAll(text, "'", ""), "’", ""), endsWord)
	return sentence{text: text, spaced: " " + strings.Join(words, " ") + " ", words: words}
}

func sentences(text string) (all []sentence) {
	endsSentence := func(r rune) bool { return strings.ContainsRune("\n?!;。？！", r) }
	var lines strings.Builder
	for piece := range strings.SplitAfterSeq(text, ". ") {
		lines.WriteString(piece)
		// The dot of "Dec. 22" ends nothing.
		if fields := strings.Fields(piece); len(fields) == 0 || !isShortMonth(fields[len(fields)-1]) {
			lines.WriteString("\n")
		}
	}
	for line := range strings.FieldsFuncSeq(lines.String(), endsSentence) {
		if s := newSentence(line); len(s.words) > 0 {
			all = append(all, s)
		}
	}
	return all
}

// has looks for whole words, except in scripts that put no space after a word.
func (s sentence) has(phrase string) bool {
	if first, _ := utf8.DecodeRuneInString(phrase); unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
		return strings.Contains(s.spaced, phrase)
	}
	return strings.Contains(s.spaced, " "+phrase+" ")
}

func (s sentence) hasAny(phrases []string) bool { return slices.ContainsFunc(phrases, s.has) }

// hasPair reports whether a word of one list comes right before a word of the other.
func (s sentence) hasPair(first, second []string) bool {
	for i := 1; i < len(s.words); i++ {
		if slices.Contains(first, s.words[i-1]) && slices.Contains(second, s.words[i]) {
			return true
		}
	}
	return false
}

func hasDigit(s string) bool { return strings.ContainsAny(s, "0123456789") }
