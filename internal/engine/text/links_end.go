package text

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	linkOpeners = "([{"
	linkClosers = ")]}"
	// linkJoiners are the marks outside ASCII that occur inside page names.
	linkJoiners = "–‐‑·・’"
	// maxLinkNesting also bounds how often one stretch of text is read.
	maxLinkNesting = 3
)

// linkEnd finds where the link that starts at s[start] gives way to the prose
// or markup around it.
func linkEnd(s string, start int) int {
	var (
		open        []int // where the unclosed brackets are
		prev        rune
		wiki, inCJK bool
	)
	end := start
	if hasPrefixFold(s[start:], "arxiv: ") {
		end += len("arxiv: ")
	}
scan:
	for end < len(s) {
		r, size := utf8.DecodeRuneInString(s[end:])
		rest := s[end+size:]
		switch {
		case r == '/':
			wiki = wiki || strings.HasSuffix(s[start:end], "/wiki")
			inCJK = false
		case r == 'h' || r == 'H':
			// A link may carry another, as an archive's does, or just precede it.
			if end > start && prev != '/' && prev != '=' && (hasPrefixFold(rest, "ttp://") || hasPrefixFold(rest, "ttps://")) {
				break scan
			}
		case r == '\\':
			if rest == "" || !strings.ContainsRune("()_&~#", rune(rest[0])) { // markdown's escapes
				break scan
			}
		case strings.ContainsRune(linkOpeners, r):
			if len(open) == maxLinkNesting || r == '[' && (strings.HasPrefix(rest, "^") || strings.HasPrefix(rest, "[")) {
				break scan
			}
			open = append(open, end)
		case strings.ContainsRune(linkClosers, r):
			if len(open) == 0 || strings.IndexByte(linkOpeners, s[open[len(open)-1]]) != strings.IndexRune(linkClosers, r) {
				break scan
			}
			open = open[:len(open)-1]
		case r < utf8.RuneSelf:
			if r <= ' ' || strings.ContainsRune("<>\"`|\x7f", r) {
				break scan
			}
		case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul):
			if !wiki && !inCJK && resumesSentence(prev, r) {
				break scan
			}
			inCJK = true
		case !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune(linkJoiners, r):
			break scan
		}
		prev = r
		end += size
	}
	if len(open) > 0 {
		end = open[0]
	}
	return start + len(strings.TrimRight(s[start:end], trailingMarks(s[max(0, start-200):start])))
}

// resumesSentence reports whether r, of a script that needs no spaces, goes on
// with the sentence and not with the link.
func resumesSentence(prev, r rune) bool {
	if r == 'を' { // starts no word
		return true
	}
	if unicode.IsDigit(prev) && strings.ContainsRune("年月日", r) {
		return false
	}
	return !strings.ContainsRune("/=#-_+", prev)
}

// trailingMarks gives the marks that cannot end a link that follows before. Ids
// do end in "_" and "=", so those count only where emphasis was opened.
func trailingMarks(before string) string {
	marks := `.,;:!?'*~\` + linkJoiners
	line := " " + before[strings.LastIndexByte(before, '\n')+1:]
	if strings.HasSuffix(line, "_") || strings.Contains(line, " _") {
		marks += "_"
	}
	if strings.HasSuffix(line, "==") || strings.Count(line, " ==") > strings.Count(line, " == ") {
		marks += "="
	}
	return marks
}
