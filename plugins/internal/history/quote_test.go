package history

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/sdk/text"

	"github.com/brainspike/brainspike/internal/testkit"
)

func TestWhatIsQuoted(t *testing.T) {
	filler := "It took " + strings.Repeat("very ", 30) + "long."
	p := PassageOf("Done!\n\n## The quokka pool was full.\n" + filler + "\n```\nnumbat.Close()\n```\n| numbat | 2 |\n- The numbat cache leaked. Next is the export.")
	at, _ := p.Best(text.Terms("numbat leaks"))
	for got, want := range map[string]string{
		p.From(at):  "The numbat cache leaked. Next is the export.",
		p.Opening(): ("The quokka pool was full. " + filler)[:maxQuote-1] + "…",
		p.End():     "…" + strings.Repeat("very ", 26) + "long. The numbat cache leaked. Next is the export.",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAQuoteIsOneShortLine(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{"quokka ", ". ", "\n", "```", "|", "# ", "数据。", "\xff", strings.Repeat("long ", 60), "-"})
		p := PassageOf(strings.Join(rapid.SliceOf(pieces).Draw(t, "message"), ""))
		at, _ := p.Best(text.Terms("quokka"))
		for _, quote := range []string{p.From(at), p.End(), p.Opening()} {
			if utf8.RuneCountInString(quote) > maxQuote || strings.Contains(quote, "\n") {
				t.Fatalf("got %q", quote)
			}
		}
	})
}

func TestScars(t *testing.T) {
	for title, want := range map[string]bool{
		`Revert "Cache the ledger"`: true, "fix(search): escape quotes": true, "Fix a race": true, "Add the postmortem of the outage": true,
		"[PAY-90] Fix the rounding": true, "api/billing: fix the proration": true, "Add a page on how to fix a disk": false,
		"Add fixtures": false, "Prefix the keys": false,
	} {
		if isScar(title) != want {
			t.Errorf("%q: want %t", title, want)
		}
	}
}
