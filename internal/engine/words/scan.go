// Package words splits text into the stems that queries and items are matched
// by, and knows how common a word is in general. It links into the host, so it
// builds nothing at start-up.
package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Kind says how a token relates to the text around it.
type Kind uint8

// The kinds of token. A Whole comes right before its Parts, and a Numbered
// right before its number.
const (
	Word     Kind = iota
	Whole         // an identifier, a path or a version, such as retryPolicy
	Part          // one of its words
	Gram          // one or two characters of a script that has no spaces
	Numbered      // a word with the number after it, such as "phase 2"
)

// Token is one searchable unit of a text.
type Token struct {
	Text string
	Stem string
	Hash uint32
	Kind Kind
}

const (
	// maxChunk passes over base64, minified code and the like.
	maxChunk = 160
	// maxCached bounds a Scanner's memory to 5 MB, at about 300 bytes for each word.
	maxCached = 1 << 14
)

// A Scanner splits texts. It remembers the words that it has met, because
// stemming is most of the work. The zero value is ready, for one goroutine.
type Scanner struct {
	cache map[string][]Token
}

// Scan calls emit for each token of s. Stop words give none, and a URL only the hash of a commit.
func (sc *Scanner) Scan(s string, emit func(Token)) {
	s = norm.NFKC.String(strings.Map(dropInvisible, WithoutTerminalCodes(s)))
	shouting := strings.Contains(strings.TrimSpace(s), " ") && !strings.ContainsFunc(s, unicode.IsLower)
	var previous []Token // the chunk before, while only spaces or "#" have followed it
	for s != "" {
		r, n := utf8.DecodeRuneInString(s)
		switch {
		case r == ' ' || r == '#':
		case inSpacedWord(r):
			n = chunkLength(s)
			var tokens []Token
			if strings.HasPrefix(s[n:], "://") {
				n += urlLength(s[n:])
				if hash := linkedCommit(s[:n]); hash != "" {
					tokens = wordTokens(hash)
				}
			} else if n <= maxChunk && (!shouting || !isEnglishStop(strings.ToLower(s[:n]))) {
				tokens = sc.tokens(s[:n])
			}
			if pair, ok := numbered(previous, tokens); ok {
				emit(pair)
			}
			for _, t := range tokens {
				emit(t)
			}
			previous = tokens
		case scriptOf(r) != none:
			n = grams(s, emit)
			previous = nil
		default:
			previous = nil
		}
		s = s[n:]
	}
}

func (sc *Scanner) tokens(chunk string) []Token {
	tokens, ok := sc.cache[chunk]
	if !ok {
		if sc.cache == nil || len(sc.cache) >= maxCached {
			sc.cache = map[string][]Token{}
		}
		chunk = strings.Clone(chunk) // or the cache would keep every text alive
		tokens = split(chunk)
		sc.cache[chunk] = tokens
	}
	return tokens
}

// dropInvisible removes soft hyphens, joiners, direction marks and variation
// selectors, any of which can stand in the middle of a word.
func dropInvisible(r rune) rune {
	if r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
		return -1
	}
	return r
}

// inSpacedWord reports whether r belongs in a word of a script that uses spaces.
func inSpacedWord(r rune) bool {
	if r < utf8.RuneSelf {
		return isASCIILetter(byte(r)) || isASCIIDigit(byte(r))
	}
	return scriptOf(r) == none && (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.In(r, unicode.Mc, unicode.Mn) && r < 0xFE00)
}

func isASCIILetter(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }

func isASCIIDigit(b byte) bool { return '0' <= b && b <= '9' }

// chunkLength measures the word, identifier or path that s starts with.
func chunkLength(s string) int {
	end := 0
	for i, r := range s {
		switch {
		case inSpacedWord(r):
			end = i + utf8.RuneLen(r)
		case i < end:
			// This is the second sign of "C++".
		case i == end && signsLength(s[:i], s[i:]) > 0:
			end += signsLength(s[:i], s[i:])
		case i-end > 1 || !strings.ContainsRune(`_-./\'’`, r) || i > end && r != '_' && s[end] != '\\':
			return end // only "__" and markdown's escapes are joints of two characters
		}
	}
	return end
}

// signsLength measures the signs that belong to a name such as C++ or F#.
func signsLength(before, after string) int {
	last := len(before) - 1
	if last < 0 || !isASCIILetter(before[last]) || last > 0 && (isASCIILetter(before[last-1]) || isASCIIDigit(before[last-1])) {
		return 0
	}
	for _, signs := range []string{"++", "#"} {
		if strings.HasPrefix(after, signs) {
			return len(signs)
		}
	}
	return 0
}

// urlLength measures the URL that s starts with. Chinese and Japanese go on
// with no space after one, so other scripts count only as a path's element.
func urlLength(s string) int {
	element := false
	for i, r := range s {
		if r < utf8.RuneSelf {
			element = strings.ContainsRune("/=#_", r)
		}
		if r <= ' ' || strings.ContainsRune("\"<>`]|", r) || r >= utf8.RuneSelf && (!element || !unicode.IsLetter(r)) {
			return i
		}
	}
	return len(s)
}

// Hash is the number by which a stem is indexed (FNV-1a). Its top bit is always
// set, which leaves the other numbers free to mark lines.
func Hash(stem string) uint32 {
	h := uint32(2166136261)
	for i := range len(stem) {
		h = (h ^ uint32(stem[i])) * 16777619
	}
	return h | 1<<31
}

func token(text, stem string, kind Kind) Token {
	return Token{Text: text, Stem: stem, Hash: Hash(stem), Kind: kind}
}
