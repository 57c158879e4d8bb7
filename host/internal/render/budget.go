package render

import (
	"slices"
	"unicode/utf8"

	"github.com/brainspike/brainspike/host/internal/crumb"
)

// The budget of one block.
const (
	MaxBytes  = 1600
	MaxTokens = 500
)

// Tokens is a cautious estimate: three ASCII characters to a token, two if they
// are digits, and two bytes of any other script.
func Tokens(s string) int {
	sixths := 0
	for i := range len(s) {
		if c := s[i]; c >= utf8.RuneSelf || '0' <= c && c <= '9' {
			sixths += 3
		} else {
			sixths += 2
		}
	}
	return (sixths + 5) / 6
}

// Fits reports whether a block is within the budget.
func Fits(block string) bool { return len(block) <= MaxBytes && Tokens(block) < MaxTokens }

// Fit returns the crumbs that the block has room for, taking the best first. One that is
// too long loses the end of its summary, and then all of it, before it is left out.
// Recalled links always fit, since their lines shorten themselves.
func (b Block) Fit(crumbs []crumb.Crumb) []crumb.Crumb {
	taken := slices.DeleteFunc(slices.Clone(crumbs), func(c crumb.Crumb) bool { return c.Link == "" })
	for _, c := range crumbs {
		if c.Link != "" {
			continue
		}
		for _, shortened := range []string{c.Summary, Line(c.Summary, maxSummary/2), ""} {
			c.Summary = shortened
			if Fits(b.Render(append(taken, c))) {
				taken = append(taken, c)
				break
			}
		}
	}
	return taken
}
