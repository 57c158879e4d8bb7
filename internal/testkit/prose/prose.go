// Package prose generates text for benchmarks. Words follow Zipf's law, with
// real English at the top, because an index is slowest on the commonest words.
package prose

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
)

const (
	vocabularySize = 50_000
	// functionWords is how many of the commonest words are never a subject.
	functionWords = 104
)

//go:embed words.txt
var english string

// vocabulary gives the words by rank, and the running sum of their frequencies.
var vocabulary = sync.OnceValues(func() (words []string, sums []float64) {
	const consonants, vowels = "bdfgklmnprtvz", "aiou"
	words = strings.Fields(english)
	for n := 0; len(words) < vocabularySize; n++ {
		var word []byte
		// A stride coprime to 52³ visits each run of three syllables once.
		for code := n * 7919 % (52 * 52 * 52); len(word) < 6; code /= 52 {
			word = append(word, consonants[code%52/4], vowels[code%4])
		}
		words = append(words, string(word)+"k"[:n%2])
	}
	sum := 0.0
	for rank := range words {
		sum += 1 / float64(rank+1)
		sums = append(sums, sum)
	}
	return words, sums
})

// Source is a repeatable stream of text. It is not for concurrent use.
type Source struct{ *rand.Rand }

// New returns the stream for a seed.
func New(seed uint64) Source { return Source{rand.New(rand.NewPCG(seed, 0))} }

// wordFrom draws a word, leaving out the skip commonest.
func (s Source) wordFrom(skip int) string {
	words, sums := vocabulary()
	low := 0.0
	if skip > 0 {
		low = sums[skip-1]
	}
	rank, _ := slices.BinarySearch(sums, low+s.Float64()*(sums[len(sums)-1]-low))
	return words[rank]
}

// Subject draws a word that a text could be about.
func (s Source) Subject() string { return s.wordFrom(functionWords) }

// Topic draws the four words that one item is about.
func (s Source) Topic() []string {
	return []string{s.Subject(), s.Subject(), s.Subject(), s.Subject()}
}

// Text writes n words in sentences that keep coming back to the topic.
func (s Source) Text(topic []string, n int) string {
	var b strings.Builder
	for i := range n {
		if s.IntN(20) == 0 {
			b.WriteString(topic[s.IntN(len(topic))])
		} else {
			b.WriteString(s.wordFrom(0))
		}
		switch {
		case i == n-1:
			b.WriteString(".")
		case s.IntN(14) == 0:
			b.WriteString(". ")
		default:
			b.WriteString(" ")
		}
	}
	return b.String()
}

// Markdown writes a page of about n words under the topic as its title.
func (s Source) Markdown(topic []string, n int) string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n", strings.Join(topic, " "))
	for ; n > 0; n -= 150 {
		fmt.Fprintf(&b, "\n## %s %s\n\n%s\n", s.Subject(), s.Subject(), s.Text(topic, min(n, 150)))
	}
	return b.String()
}

var questions = []string{
	"why does the %s %s fail when we change the %s?",
	"what did we decide about %s %s and %s",
	"can you fix the %s %s so that it works with %s",
	"how do I test %s with the new %s %s",
	"%s %s %s",
	"I think there is a problem in the %s code. Please look at how %s uses %s and tell me what you find",
	"update the %s %s file to handle %s errors",
	"explain the %s %s %s to me",
}

// Prompt asks about three of a topic's words, among the common words of a request.
func (s Source) Prompt(topic []string) string {
	at := s.IntN(len(topic) - 2)
	return fmt.Sprintf(questions[s.IntN(len(questions))], topic[at], topic[at+1], topic[at+2])
}
