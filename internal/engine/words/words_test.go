package words

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/testkit"
)

func stems(s string) (list []string) {
	new(Scanner).Scan(s, func(t Token) { list = append(list, t.Stem) })
	return list
}

func TestPriors(t *testing.T) {
	for text, want := range map[string]float64{
		"continuing": Chat, "discussed": Framing, "Files": Everyday, "policies": Common, "backoff": Rare, "очередь": Uncovered,
		"rest": Chat, "REST": Common, "GREAT": Chat, "7": Chat, "2026": Everyday, "8443": Rare, "3.8": Common, "3.8.2": Rare,
		"继续": Chat, "測試": Everyday, "缓存": Rare,
	} {
		if got := Prior(text, stems(text)[0]); got != want {
			t.Errorf("%q has the prior %v, want %v", text, got, want)
		}
	}
	if step, phase := Prior("step 2", "step2"), Prior("phase 2", "phase2"); step != Chat || phase != Rare {
		t.Errorf("step 2 has %v, and phase 2 %v", step, phase)
	}
}

// The team index stores these, and probes built with the first release make them.
func TestStemsOfTheFirstRelease(t *testing.T) {
	for text, want := range map[string]string{
		"retries": "retri", "retry_policy": "retrypolici", "v3.8.2": "v382", "ADR-0007": "adr0007", "0007": "0007", "Łódź": "lodz",
		"إعدادات": "ا\u0655عدادات", "認証": "認証", "US": "us", "MIT": "", "C++": "", "7": "", "phase 2": "",
	} {
		if got := StemV1(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestInvisibleCharactersChangeNoStem(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		runes := []rune(rapid.StringMatching(`[a-zA-Z0-9+#._/ éя語-]{1,30}`).Draw(t, "text"))
		invisible := rapid.SampledFrom([]rune("\u00ad\u200b\u200d\u200e\u2060\ufeff\ufe0f")).Draw(t, "invisible")
		with := slices.Insert(slices.Clone(runes), rapid.IntRange(0, len(runes)).Draw(t, "at"), invisible)
		if got, want := stems(string(with)), stems(string(runes)); !slices.Equal(got, want) || slices.Contains(got, "") {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestAnySchemeStartsAURL(t *testing.T) {
	for _, url := range []string{"https://x", "é://x", "café://x", "очередь://x"} {
		if got := stems("quokka " + url + " numbat"); !slices.Equal(got, []string{"quokka", "numbat"}) {
			t.Errorf("%s gives %q", url, got)
		}
	}
}

func TestALinkToACommitGivesItsHash(t *testing.T) {
	const hash = "4f9c2e1b7d3a5c8e9f0a1b2c3d4e5f6a7b8c9d0e"
	for path, isCommit := range map[string]bool{
		"/commit/" + hash: true, "/-/commit/" + hash[:10] + "?view=inline": true, "/pull/7/commits/" + hash + ").": true,
		"/blob/" + hash + "/a.go": false, "/commits/main": false, "/commits/deadbeefy": false, "/commit" + hash: false,
	} {
		var want []string
		if isCommit {
			want = stems(hash[:7])
		}
		if got := stems("https://example.com/acme/app" + path); !slices.Equal(got, want) {
			t.Errorf("%s gives %q", path, got)
		}
	}
}
