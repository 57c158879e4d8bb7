package lessons

import (
	"strings"

	"github.com/brainspike/brainspike/internal/engine/words"
)

// plain is the same for texts that differ only in letter case or their final stop.
func plain(text string) string { return strings.TrimRight(words.Caseless(text), ".!。 ") }

// NearCopy finds the lesson that has most nearly the words of a text, if one has most of
// them. It may say the opposite, since "never" and "not" count for little.
func NearCopy(text string, among []Lesson) (near Lesson, found bool) {
	var scanner words.Scanner
	own := stems(&scanner, text)
	best := 0.6 // the share of all their stems that both have
	for _, l := range among {
		if plain(l.Text) == plain(text) {
			return l, true
		}
		other, shared := stems(&scanner, l.Text), 0
		for stem := range other {
			if own[stem] {
				shared++
			}
		}
		if likeness := float64(shared) / float64(max(1, len(own)+len(other)-shared)); likeness >= best {
			near, found, best = l, true, likeness
		}
	}
	return near, found
}

func stems(scanner *words.Scanner, text string) map[string]bool {
	set := map[string]bool{}
	scanner.Scan(text, func(t words.Token) { set[t.Stem] = true })
	return set
}
