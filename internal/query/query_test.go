package query

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/brainspike/brainspike/internal/engine/text"
)

func stems(q Query) (list []string) {
	for _, t := range q.Terms {
		list = append(list, t.Stem)
	}
	return list
}

func TestOnlyASlashCommandsArgumentsCount(t *testing.T) {
	for s, want := range map[string]string{
		"/review": "", " /plugin:security-review \n": "", "/review quokka": "quokka", "/srv/quokka": "srvquokka srv quokka",
	} {
		if got := strings.Join(stems(New(s)), " "); got != want {
			t.Errorf("%q: got %q, want %q", s, got, want)
		}
	}
}

func TestALinkAloneIsNotSmallTalk(t *testing.T) {
	for _, s := range []string{"https://example.com/quokka", "www.example.com/quokka", "see example.com/quokka"} {
		if q := New(s); len(q.Links) != 1 || len(q.Terms) != 0 {
			t.Errorf("%q: got %+v", s, q)
		}
	}
}

func TestAHugePromptKeepsBothEnds(t *testing.T) {
	for _, filler := range []string{"2026-03-01 10:00:00 INFO worker idle\n", "語", "\xff", "x", "lorem ipsum "} {
		q := New("the wombat\n" + strings.Repeat(filler, 8<<20/len(filler)) + "\nwhy does the quokka fail?")
		if got := stems(q); len(q.Text) > MaxText || !utf8.ValidString(q.Text) || !slices.Contains(got, "wombat") || !slices.Contains(got, "quokka") {
			t.Errorf("%q: %d bytes, terms %q", filler, len(q.Text), got)
		}
	}
}

func TestOnlyAFollowUpBorrows(t *testing.T) {
	previous := New("how does webhook delivery work?").Terms
	for s, want := range map[string]bool{
		"and the retry part?": true, "what about timeouts?": true, "OK, does it use TLS?": true, "那超时呢？": true,
		"yes, go on": false, "and commit it": false, "DNS caching": false, "android build": false,
		"and how is the Kubernetes ingress certificate rotated in staging?": false,
	} {
		if got := slices.Contains(stems(New(s).Following(previous)), "webhook"); got != want {
			t.Errorf("%q: borrowed is %v", s, got)
		}
	}
}

func TestBorrowedTermsChooseButDoNotAnswer(t *testing.T) {
	terms := New("and the retry part?").Following(New("how does webhook delivery work?").Terms).Terms
	both := text.Score(terms, "Notes", "Webhook delivery has a retry limit.")
	onlyNew := text.Score(terms, "Notes", "Database migration has a retry limit.")
	onlyOld := text.Score(terms, "Notes", "Webhook delivery has a signature.")
	if both < 0.5 || onlyNew >= both || onlyOld >= 0.5 {
		t.Errorf("both %.2f, only the new term %.2f, only the old %.2f", both, onlyNew, onlyOld)
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		New("Hi! Why does retryPolicy in pkg/webhooks ignore the DNS timeout that we configured last week?")
	}
}

func TestNamedPagesAndSubagentsGiveNoTerms(t *testing.T) {
	for s, want := range map[string]string{
		"/implement @plans/2026-wombat.md": "", "quokka in docs/wombat.MD.": "quokka", `ask @"wombat-expert (agent)" quokka`: "ask quokka",
		"看wombat.md的缓存": "看 缓存", "wombat.go": "wombatgo wombat go",
	} {
		if got := strings.Join(stems(New(s)), " "); got != want {
			t.Errorf("%q: got %q, want %q", s, got, want)
		}
	}
}
