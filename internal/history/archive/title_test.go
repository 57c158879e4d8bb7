package archive

import (
	"slices"
	"testing"
)

func TestAnExchangeIsTitledByItsSubject(t *testing.T) {
	var c Conversation
	for _, prompt := range []string{"hi", "Great, thanks. Now cap the quokka retries.", "B", "approved", "CI failed again", "Speed up the numbat export"} {
		c.Exchanges = append(c.Exchanges, Exchange{Steps: []Step{{Kind: Prompt, Text: prompt}}})
	}
	want := slices.Concat([]string{"hi"}, slices.Repeat([]string{"Now cap the quokka retries."}, 4), []string{"Speed up the numbat export"})
	if got := c.Titles(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
