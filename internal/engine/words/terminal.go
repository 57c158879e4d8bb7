package words

import (
	"io"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// terminalCode matches a colour or other control sequence, a link or window title, and
// the choice of a character set, with which `tput sgr0` starts.
var terminalCode = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[()][0-9A-B])`)
})

// WithoutTerminalCodes removes whole what a program prints to colour its output.
func WithoutTerminalCodes(s string) string {
	if !strings.Contains(s, "\x1b") {
		return s
	}
	return terminalCode().ReplaceAllString(s, "")
}

// Visible removes what steers a display or can spell hidden text. Of white space it
// keeps line feeds and tabs, and turns the rest into spaces.
func Visible(s string) string {
	var previous rune
	return strings.Map(func(r rune) rune {
		before := previous
		previous = r
		switch {
		case r == '\n', r == '\t':
		case unicode.IsSpace(r):
			return ' '
		case hidden(r) && !spells(before, r):
			return -1
		}
		return r
	}, WithoutTerminalCodes(strings.ToValidUTF8(s, "")))
}

func hidden(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// spells reports whether a hidden character is part of how Persian or an emoji is
// written. One such character may follow a visible one.
func spells(before, r rune) bool {
	const nonJoiner, joiner, asEmoji = '\u200c', '\u200d', '\ufe0f'
	return (r == nonJoiner || r == joiner || r == asEmoji) && before >= utf8.RuneSelf && !hidden(before) || before == asEmoji && r == joiner
}

// VisibleWriter passes on only what is [Visible] of each write.
type VisibleWriter struct{ To io.Writer }

func (w VisibleWriter) Write(p []byte) (int, error) {
	if _, err := io.WriteString(w.To, Visible(string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}
