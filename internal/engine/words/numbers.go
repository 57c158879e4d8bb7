package words

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// isVersion reports whether a chunk is numbers joined by dots, such as v3.8.2.
func isVersion(chunk string) bool {
	number := withoutV(chunk)
	return isNumber(number) && strings.Contains(number, ".")
}

// isNumber reports whether s is digits, perhaps with dots among them.
func isNumber(s string) bool {
	return s != "" && isASCIIDigit(s[0]) && strings.Trim(s, "0123456789.") == ""
}

// shortHash cuts what looks like a commit's hash to git's shortest form, so that all
// forms of it have one stem. It leaves any other word as it is.
func shortHash(word string) string {
	const shortest, longestShort, sha1, sha256 = 7, 16, 40, 64
	n := len(word)
	if n <= shortest || n > longestShort && n != sha1 && n != sha256 || strings.Trim(word, "0123456789abcdefABCDEF") != "" {
		return word
	}
	// Numbers, and addresses that are padded with zeros, differ only at their ends.
	if isNumber(word) || strings.HasPrefix(word, "0000") {
		return word
	}
	return word[:shortest]
}

// linkedCommit gives the hash in the address of a commit's page, and nothing for any other URL.
func linkedCommit(url string) string {
	_, rest, _ := strings.Cut(url, "/commit")
	rest, isElement := strings.CutPrefix(strings.TrimPrefix(rest, "s"), "/")
	end := len(rest) - len(strings.TrimLeft(rest, "0123456789abcdef"))
	if !isElement || end < 7 || end > 64 || end < len(rest) && isASCIILetter(rest[end]) {
		return ""
	}
	return rest[:end]
}

func withoutV(s string) string {
	if s != "" && s[0]|0x20 == 'v' {
		return s[1:]
	}
	return s
}

// versionTokens gives v3.8.2 the stems 3.8.2, 3.8 and 3, so that a question
// about a release finds its patch releases too.
func versionTokens(chunk string) []Token {
	numbers := strings.Split(chunk, ".")
	tokens := []Token{token(chunk, fold(withoutV(chunk)), Whole)}
	if len(numbers) == 3 {
		minor := numbers[0] + "." + numbers[1]
		tokens = append(tokens, token(minor, fold(withoutV(minor)), Part))
	}
	return append(tokens, token(numbers[0], fold(numbers[0]), Part))
}

// numbered joins the last word of one chunk and a number that starts the next.
// The stem is the one that the two have when written together, so "ADR 7" finds
// ADR-0007, and "phase 2" tells that phase from the others.
func numbered(before, after []Token) (Token, bool) {
	if len(before) == 0 || len(after) == 0 || !isASCIIDigit(after[0].Stem[0]) {
		return Token{}, false
	}
	word := before[len(before)-1]
	number := after[0]
	if number.Kind == Whole && !isNumber(number.Text) && len(after) > 1 {
		number = after[1] // the 0007 of 0007-retries
	}
	if !isNumber(number.Stem) || len(word.Text) < 2 || strings.ContainsFunc(word.Text, unicode.IsDigit) {
		return Token{}, false
	}
	return token(word.Text+" "+number.Text, fold(word.Text)+number.Stem, Numbered), true
}

// IsNumbered reports whether a token's text is that of a Numbered token.
func IsNumbered(text string) bool { return strings.Contains(text, " ") }

// numberPrior is Prior for a number. Small and round numbers are everywhere,
// while a port, an error code or a version names one thing.
func numberPrior(number string) float64 {
	isYear := len(number) == 4 && (strings.HasPrefix(number, "19") || strings.HasPrefix(number, "20"))
	switch digits := utf8.RuneCountInString(number); {
	case strings.Count(number, ".") > 1:
		return Rare
	case strings.Contains(number, "."):
		return Common
	case digits < 3:
		return Chat
	case isYear || strings.HasSuffix(number, "00"):
		return Everyday
	}
	return Rare
}
