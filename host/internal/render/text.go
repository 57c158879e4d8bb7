package render

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/brainspike/brainspike/internal/engine/words"
)

// Line makes a probe's text one line of at most limit characters, which is safe
// on a terminal and cannot pass for our markers.
func Line(s string, limit int) string {
	s = strings.Join(strings.Fields(words.Visible(s[:min(len(s), 16*limit)])), " ")
	for strings.Contains(s, "===") && namesUs(s) {
		s = strings.ReplaceAll(s, "===", "=")
	}
	if runes := []rune(s); len(runes) > limit {
		s = strings.TrimSpace(string(runes[:limit-1])) + "…"
	}
	return s
}

// namesUs reports whether a text holds the word that every marker has, however it is
// spaced. A letter of another alphabet may stand for the Latin one that it looks like.
func namesUs(s string) bool {
	const name = "brainspike"
	letters := slices.DeleteFunc([]rune(strings.ToLower(norm.NFKD.String(s))), func(r rune) bool { return !unicode.IsLetter(r) })
	for ; len(letters) >= len(name); letters = letters[1:] {
		same, foreign := 0, 0
		for i, want := range name {
			if letters[i] == want {
				same++
			} else if letters[i] >= utf8.RuneSelf {
				foreign++
			}
		}
		if same > 0 && same+foreign == len(name) {
			return true
		}
	}
	return false
}

// escapeText is Line for the agent's context, where a quote could end a title and a
// tag could pass for the client's own.
func escapeText(s string, limit int) string {
	s = strings.ReplaceAll(Line(s, limit), `"`, "'")
	if strings.Contains(s, "<") {
		s = strings.NewReplacer("<", "‹", ">", "›").Replace(s)
	}
	return s
}

// escapePath keeps a path or id whole, since it has to be opened. One that could break
// out of its line is written as a quoted string with escapes.
func escapePath(s string) string {
	if words.Visible(s) == s && !strings.ContainsAny(s, "<\"\n\t") && !strings.Contains(s, "===") {
		return s
	}
	quoted := strconv.Quote(s)
	if words.Visible(quoted) != quoted {
		quoted = strconv.QuoteToASCII(s)
	}
	return strings.NewReplacer("=", `\x3d`, "<", `\x3c`).Replace(quoted)
}

// Count is a number with its noun.
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits + " " + many
}
