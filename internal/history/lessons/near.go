package lessons

import (
	"strings"

	"github.com/brainspike/brainspike/internal/engine/words"
)

// plain is the same for texts that differ only in letter case or their final stop.
func plain(text string) string { return strings.TrimRight(words.Caseless(text), ".!。 ") }

// nearCopy finds the lesson that has most nearly the words of a text, if one has most of
// them. It may say the opposite, since "never" and "not" count for little.
func nearCopy(text string, among []Lesson) (near Lesson, found bool) {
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

// repeats reports whether a text is a near copy of a lesson and adds no word to it. One new
// word can make another rule, as "e2e" does in the place of "unit".
func repeats(text string, among []Lesson) bool {
	near, found := nearCopy(text, among)
	var scanner words.Scanner
	known := stems(&scanner, near.Text)
	for stem := range stems(&scanner, text) {
		found = found && known[stem]
	}
	return found
}

func stems(scanner *words.Scanner, text string) map[string]bool {
	set := map[string]bool{}
	scanner.Scan(text, func(t words.Token) { set[t.Stem] = true })
	return set
}
