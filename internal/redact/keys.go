package redact

import "strings"

// privateKeys finds PEM and PGP private keys, with their first and last lines.
func privateKeys(s string) (found []Span) {
	const begin, end, dashes = "-----BEGIN ", "-----END ", "-----"
	const maxKind = 40
	lastEnd := -1
	if strings.Contains(s, begin) {
		lastEnd = strings.LastIndex(s, end)
	}
	for at := 0; ; {
		next := strings.Index(s[at:], begin)
		if next < 0 {
			return found
		}
		start := at + next
		at = start + len(begin)
		kind, _, closed := strings.Cut(s[at:min(len(s), at+maxKind)], dashes)
		if !closed || !strings.Contains(kind, "PRIVATE KEY") {
			continue
		}
		at += len(kind) + len(dashes)
		if at <= lastEnd {
			at += strings.Index(s[at:], end) + len(end)
			at = skip(s, at, func(c byte) bool { return isUpper(c) || isDigit(c) || c == ' ' })
			at = skip(s, at, func(c byte) bool { return c == '-' })
		} else {
			at = keyLinesEnd(s, at)
		}
		found = append(found, Span{start, at})
	}
}

// keyLinesEnd finds where the lines of a key that was cut short give way to other text.
func keyLinesEnd(s string, at int) int {
	const minLine = 16
	for {
		start := skip(s, at, isSpace)
		// In JSON, a line break is a backslash and a letter.
		end := skip(s, start, func(c byte) bool { return isAlnum(c) || isOneOf(c, `+/=\`) })
		if end-start < minLine {
			return at
		}
		at = end
	}
}
