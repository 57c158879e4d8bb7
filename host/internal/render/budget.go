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

const (
	// besideMap is what a briefing may take beyond the setting map_bytes. With the default
	// it stays under 4,000 bytes.
	besideMap = 1990
	// leastBlock is kept for a briefing's crumbs. It holds where the work stopped.
	leastBlock = 900
)

// MapBudget is the budget of a briefing's map, when parts other than the crumbs have taken
// so many bytes. The map gives way first.
func MapBudget(mapBytes, taken int) int {
	return max(0, min(mapBytes, mapBytes+besideMap-taken-leastBlock-mapFrame))
}

// BlockBudget is the Room of a briefing's block, when all other parts have taken so many bytes.
func BlockBudget(mapBytes, taken int) int { return max(leastBlock, mapBytes+besideMap-taken) }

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

func (b Block) fits(crumbs []crumb.Crumb) bool {
	block := b.Render(crumbs)
	return Fits(block) && (b.Room == 0 || len(block) <= b.Room)
}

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
			if b.fits(append(taken, c)) {
				taken = append(taken, c)
				break
			}
		}
	}
	return taken
}
