package archive

import (
	"slices"
	"testing"
)

func TestAnExchangeIsTitledByItsSubject(t *testing.T) {
	var c Conversation
	for _, prompt := range []string{"hi", "Great, thanks. Now cap the quokka retries.", "B", "approved", "/oneshot_merge", "Speed up @src/jobs/nightly/numbat.go"} {
		c.Exchanges = append(c.Exchanges, Exchange{Steps: []Step{{Kind: Prompt, Text: prompt}}})
	}
	want := slices.Concat([]string{"hi"}, slices.Repeat([]string{"Now cap the quokka retries."}, 4), []string{"Speed up numbat.go"})
	if got := c.Titles(); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAPlanThatBeginsAConversationIsTitledByItsHeading(t *testing.T) {
	c := Conversation{Exchanges: []Exchange{{Steps: []Step{{Kind: Relayed, Text: "approved plan: # Cap the quokka retries\n\n## Context\nThey pile up."}}}}}
	if got := c.Subject(); got != "Cap the quokka retries" {
		t.Errorf("got %q", got)
	}
}
