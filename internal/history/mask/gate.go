package mask

import (
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/credential"
	"github.com/brainspike/brainspike/internal/redact"
)

// gateSecrets runs the push gate's rules. They are regexes, and too slow for all that is
// said, so they read only the text around something that could be a key.
func gateSecrets(text string) (found []redact.Span) {
	for _, window := range keyWindows(text) {
		part := window.In(text)
		for _, m := range slices.Concat(credential.FindKnown(part), credential.Find("", part, true)) {
			if !strings.Contains(m.Secret, redact.Marker) && (m.Rule != credential.GenericRule || couldBeKey(m.Secret)) {
				start := window.Start + m.Start
				found = append(found, redact.Span{Start: start, End: start + len(m.Secret)})
			}
		}
	}
	return found
}

// keyWindows gives the fields that could hold a key, with room for a name before and a
// closing tag after. They are in order and apart.
func keyWindows(text string) (windows []redact.Span) {
	const before, after = 100, 20
	for end := 0; end < len(text); end++ {
		start := end
		for end < len(text) && text[end] > ' ' {
			end++
		}
		if !couldBeKey(text[start:end]) || isBareHash(text, start, end) {
			continue
		}
		window := redact.Span{Start: max(0, start-before), End: min(len(text), end+after)}
		// Half of the next field might pass for a whole value.
		window.End = end + max(0, strings.LastIndexAny(text[end:window.End], " \n>")+1)
		if last := len(windows) - 1; last >= 0 && window.Start <= windows[last].End {
			windows[last].End = window.End
		} else {
			windows = append(windows, window)
		}
	}
	return windows
}

// isBareHash is true of hexadecimal text with no sign before it, as in the output of git log.
// Where a word before it marks it as a key, package redact has found it.
func isBareHash(text string, start, end int) bool {
	before := strings.TrimRight(text[max(0, start-8):start], " \t\r\n")
	return strings.Trim(text[start:end], "0123456789abcdef") == "" && (before == "" || isAlnumAt(before, len(before)-1))
}

// couldBeKey is true of a long field that often changes between letters and digits, or to
// a capital, and of one with a longer run than any word.
func couldBeKey(field string) bool {
	const minLength, minChanges, longRun = 12, 4, 30
	if len(field) < minLength {
		return false
	}
	changes, run, hasDigit := 0, 0, false
	for i := 1; i < len(field); i++ {
		a, b := field[i-1], field[i]
		if !isAlnumAt(field, i-1) || !isAlnumAt(field, i) {
			run = 0
			continue
		}
		hasDigit = hasDigit || isDigit(b)
		if isDigit(a) != isDigit(b) || a >= 'a' && b < 'a' {
			changes++
		}
		if run++; run >= longRun || hasDigit && changes >= minChanges {
			return true
		}
	}
	return false
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
