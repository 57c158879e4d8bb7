package history

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/engine/words"
)

// maxQuote leaves room in a summary's line for the speaker's name.
const maxQuote = 185

// Passage is the sentences of one message, word for word.
type Passage []string

// PassageOf leaves out code, tables and the signs that start a line of Markdown.
func PassageOf(message string) (p Passage) {
	for _, sentence := range text.Sentences(message) {
		if sentence = strings.TrimLeft(sentence, "#>-• "); strings.ContainsFunc(sentence, unicode.IsLetter) && sentence[0] != '|' {
			p = append(p, sentence)
		}
	}
	return p
}

// scanner is kept between requests. It remembers stems, which are most of a summary's work.
var scanner struct {
	sync.Mutex
	words.Scanner
}

// Best gives the sentence that holds the most of the terms, and how much that is.
func (p Passage) Best(terms []text.Term) (at int, weight float64) {
	scanner.Lock()
	defer scanner.Unlock()
	held := map[string]bool{}
	for i, sentence := range p {
		clear(held)
		scanner.Scan(start(sentence), func(t words.Token) { held[t.Stem] = true })
		var sum float64
		for _, t := range terms {
			if held[t.Stem] {
				sum += t.Weight
			}
		}
		if sum > weight {
			at, weight = i, sum
		}
	}
	return at, weight
}

// From quotes a sentence, and as many after it as fit. One as short as "Audit done." says too
// little, so the start of the next follows it.
func (p Passage) From(at int) string {
	end := min(at+1, len(p))
	for end < len(p) && (fits(p[at:end+1]) || len(strings.Join(p[at:end], " ")) < maxQuote/4) {
		end++
	}
	return start(strings.Join(p[at:end], " "))
}

// End quotes the last sentences that fit. If those are as short as "Your call.", it starts
// within the one before.
func (p Passage) End() string {
	at := max(0, len(p)-1)
	for at > 0 && fits(p[at-1:]) {
		at--
	}
	if end := p.From(at); at == 0 && fits(p) || fits(p[at:]) && utf8.RuneCountInString(end) > maxQuote/2 {
		return end
	}
	runes := []rune(strings.Join(p[max(0, at-1):], " "))
	end := string(runes[len(runes)-maxQuote+1:])
	if _, whole, found := strings.Cut(end, " "); found && len(whole) > len(end)/2 {
		end = whole
	}
	return "…" + end
}

// Opening quotes from the first sentence that names a subject, which "Done!" does not.
func (p Passage) Opening() string { return p.From(max(0, slices.IndexFunc(p, text.NamesSubject))) }

func fits(sentences []string) bool {
	return utf8.RuneCountInString(strings.Join(sentences, " ")) <= maxQuote
}

func start(s string) string {
	if utf8.RuneCountInString(s) > maxQuote {
		return string([]rune(s)[:maxQuote-1]) + "…"
	}
	return s
}
