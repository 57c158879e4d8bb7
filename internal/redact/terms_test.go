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

// The hook does not know what a prompt answers, so it goes by the prompt's look.
func TestAPasswordTypedAsAPromptIsNotSendable(t *testing.T) {
	for prompt, want := range map[string]string{
		"Tr0ub4dor&3x": "", "Summer2026!": "", "hunter2": "", "483920": "", "it's hunter22": "",
		"0a1b2c3d4e5f60718293a4b5c6d7e8f9":              "",
		"the replica takes Zebrahorse42 for its tunnel": "replica takes tunnel",
		"zeppelin": "zeppelin", "argon2id": "argon2id", "tune k8s": "tune k8s",
	} {
		if got := redact.SearchTerms(prompt, text.Terms(prompt), 8); got != want {
			t.Errorf("%q sends %q, want %q", prompt, got, want)
		}
	}
}
