package words

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// split turns a word into its token, and an identifier or path into a token
// for the whole and those of its parts. The whole leaves out the joints, so
// retry_policy, RetryPolicy and retry-policy are one stem, as are back-off and
// backoff.
func split(chunk string) []Token {
	chunk = withoutClitic(chunk)
	if isVersion(chunk) {
		return versionTokens(chunk)
	}
	parts := partsOf(chunk)
	if len(parts) <= 1 {
		return wordTokens(chunk)
	}
	var tokens, previous []Token
	whole := fold(shortHash(chunk))
	if len(whole) > 2 && !isStop(whole) {
		tokens = append(tokens, token(chunk, stem(whole), Whole))
	}
	for _, part := range parts {
		inner := split(part)
		if pair, ok := numbered(previous, inner); ok && pair.Stem != whole {
			tokens = append(tokens, pair)
		}
		for _, t := range inner {
			if t.Kind != Numbered {
				t.Kind = Part
			}
			tokens = append(tokens, t)
		}
		previous = inner
	}
	return tokens
}

// wordTokens gives the token of a single word, or none for a stop word.
func wordTokens(text string) []Token {
	word := fold(shortHash(text))
	// The stemmer leaves the plural of "MVPs" and "CPUs", and of "llms", which has no vowel.
	if singular, isPlural := strings.CutSuffix(text, "s"); isPlural && (IsAcronym(singular) || hasNoVowel(singular)) {
		word = fold(singular)
	}
	if word == "" || isStop(word) && !IsAcronym(strings.TrimSuffix(text, "s")) {
		return nil
	}
	if first, size := utf8.DecodeRuneInString(word); size == len(word) && !isLetterName(text) && !unicode.IsDigit(first) {
		return nil
	}
	return []Token{token(text, stem(word), Word)}
}

// hasNoVowel leaves out the starts of "css" and "https", which are no plurals.
func hasNoVowel(s string) bool {
	return len(s) > 2 && s != "http" && strings.Trim(s, "bcdfghjklmnpqrstvwxz") == "" && !strings.HasSuffix(s, "s")
}

// isLetterName reports whether a single letter can be a name, as C and R are.
// The letters that are words in common languages are left out.
func isLetterName(letter string) bool {
	return strings.ContainsAny(letter, "BCDEFGHJKLMNPQRSTUVWXZcdfjkqr")
}

// IsAcronym reports whether a word is in capitals because it is a name, such as
// MIT or REST, and not because it is stressed, as in "do NOT push".
func IsAcronym(text string) bool {
	if len(text) < 2 || len(text) > 5 || strings.ContainsFunc(text, func(r rune) bool { return r < 'A' || r > 'Z' }) {
		return false
	}
	word := strings.ToLower(text)
	if isEnglishStop(word) || classOf(stem(word)) == chat {
		return slices.Contains([]string{"AM", "AS", "CAN", "IT", "WHO", "US", "REST", "PUT", "GET", "GO", "DAY", "SEE"}, text)
	}
	return true
}

// withoutClitic drops the ending of "user's" and "we'll", all of "don't", and
// the article of "l'index".
func withoutClitic(chunk string) string {
	i := strings.LastIndexAny(chunk, "'’")
	if i < 0 {
		return chunk
	}
	switch after := strings.TrimLeft(chunk[i:], "'’"); strings.ToLower(after) {
	case "t":
		return ""
	case "s", "d", "m", "ll", "re", "ve":
		return chunk[:i]
	default:
		if i <= 2 {
			return after
		}
		return chunk
	}
}

// partsOf splits a chunk by the coarsest rule that applies: a path at its slashes
// and dots, an identifier at its joints and changes of case, and a name such as
// sha256 before its number.
func partsOf(chunk string) []string {
	parts := fields(chunk, func(r rune) bool { return r == '/' || r == '.' })
	if len(parts) != 1 {
		return parts
	}
	parts = nil
	for _, field := range fields(chunk, func(r rune) bool { return !inSpacedWord(r) && r != '+' && r != '#' }) {
		parts = append(parts, splitAtCapitals(field)...)
	}
	if name := strings.TrimRight(chunk, "0123456789."); len(parts) == 1 && len(name) > 2 && name != chunk && !strings.ContainsFunc(name, unicode.IsDigit) {
		return []string{name, chunk[len(name):]}
	}
	return parts
}

// fields is strings.FieldsFunc, except that a dot between digits separates nothing.
func fields(s string, isSeparator func(rune) bool) []string {
	var list []string
	start := 0
	for i, r := range s {
		if !isSeparator(r) || r == '.' && i > 0 && isASCIIDigit(s[i-1]) && i+1 < len(s) && isASCIIDigit(s[i+1]) {
			continue
		}
		if i > start {
			list = append(list, s[start:i])
		}
		start = i + utf8.RuneLen(r)
	}
	if start < len(s) {
		list = append(list, s[start:])
	}
	return list
}

// splitAtCapitals splits parseHTTPHeader into its three words, but keeps plurals
// such as URLs and names such as IPv6.
func splitAtCapitals(s string) []string {
	var parts []string
	runes := []rune(s)
	lower := func(i int) bool { return i < len(runes) && unicode.IsLower(runes[i]) }
	start := 0
	for i := 1; i < len(runes); i++ {
		if unicode.IsUpper(runes[i]) && (lower(i-1) || lower(i+1) && lower(i+2)) {
			parts = append(parts, string(runes[start:i]))
			start = i
		}
	}
	return append(parts, string(runes[start:]))
}
