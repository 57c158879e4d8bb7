package words

import (
	"regexp"
	"strings"
	"sync"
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
