package redact_test

import (
	"testing"

	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/redact"
)

func TestSearchTerms(t *testing.T) {
	for prompt, want := range map[string]string{
		"please explain the quokka, wombat and numbat":   "quokka wombat numbat",
		"quokka xx-Ab3dE9fGh1JkLmN0pQrStUvWx wombat":     "quokka wombat",
		`quokka password=Marsupial, "secret": Bandicoot`: "quokka password secret",
		"決済の再試行":                                         "決済 再試行",
	} {
		if got := redact.SearchTerms(prompt, text.Terms(prompt), 3); got != want {
			t.Errorf("%q gives %q, want %q", prompt, got, want)
		}
	}
}
