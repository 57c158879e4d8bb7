// Package redact keeps secrets out of what brainspike stores, shows and sends.
//
// [Mask] finds secrets by their shape and by the words around them. The other
// functions prepare text for another machine, and leave out more than Mask does.
//
// The hook calls it on every prompt, so it builds nothing at start-up, and takes time in
// proportion to the text.
package redact

import (
	"cmp"
	"slices"
	"strings"
)

// Marker stands where a secret was.
const Marker = "[redacted]"

// Mask replaces each secret in text with [Marker]. Paths, commit hashes, UUIDs,
// versions and identifiers stay, unless the text labels them as a secret.
//
// Mask a text before cutting it, since half a secret may not be recognised.
func Mask(text string) string { return Replace(text, Find(text)) }

// Find gives the places that [Mask] replaces. They may overlap.
func Find(text string) []Span {
	return slices.Concat(privateKeys(text), urlSecrets(text), tokens(text), labelledValues(text), commandPasswords(text))
}

// Replace puts [Marker] in each of the places, which it sorts.
func Replace(text string, secrets []Span) string {
	if len(secrets) == 0 {
		return text
	}
	slices.SortFunc(secrets, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	var b strings.Builder
	done := 0
	for i, secret := range secrets {
		if i == 0 || secret.Start > done {
			b.WriteString(text[done:secret.Start])
			b.WriteString(Marker)
		}
		done = max(done, secret.End)
	}
	b.WriteString(text[done:])
	return b.String()
}

// Span is the place of a secret, as in text[Start:End].
type Span struct{ Start, End int }

// In gives the part of text at this place.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// skip returns the index of the first byte from s[i] on that is not a member.
func skip(s string, i int, member func(byte) bool) int {
	for i < len(s) && member(s[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of members that ends just before s[i].
func skipBack(s string, i int, member func(byte) bool) int {
	for i > 0 && member(s[i-1]) {
		i--
	}
	return i
}

func all(s string, member func(byte) bool) bool { return skip(s, 0, member) == len(s) }

func has(s string, member func(byte) bool) bool {
	return !all(s, func(c byte) bool { return !member(c) })
}

func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return isLower(c | ('a' - 'A')) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isSpace(c byte) bool  { return c <= ' ' }
func isHex(c byte) bool    { return isDigit(c) || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F' }

// isTokenByte is true of the bytes of base64url, and of most names.
func isTokenByte(c byte) bool { return isAlnum(c) || c == '-' || c == '_' }

// isBase64Byte is true of the bytes of both base64 alphabets, padding aside.
func isBase64Byte(c byte) bool { return isTokenByte(c) || c == '+' || c == '/' }

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

func hasSuffixFold(s, suffix string) bool {
	return len(s) >= len(suffix) && strings.EqualFold(s[len(s)-len(suffix):], suffix)
}

// listed reports whether word is in list, in any letter case.
func listed(list []string, word string) bool {
	return slices.ContainsFunc(list, func(entry string) bool { return len(entry) == len(word) && strings.EqualFold(entry, word) })
}
