package query

import (
	"strings"
	"testing"
)

func TestReferences(t *testing.T) {
	for text, want := range map[string]string{
		"what happened with #1184?":                                 "#1184",
		"PR 83, pull request 84, PR#85, PR-86 and issue 7":          "#83 #84 #85 #86 #7",
		"see https://github.com/o/r/pull/83/files and #83":          "#83",
		"https://gitlab.com/o/r/-/merge_requests/9#note_1":          "#9",
		"OPS-4417: https://o.example/browse/OPS-12, feat/WEB-3-nav": "OPS-4417 OPS-12 WEB-3",
		"Cap the retries (#120)\n\nCloses #4":                       "#120 #4",
		"修复#1184的问题":                                                "#1184",
		"do #2 and 3 retries, [Image #12], &#39; #000 #1a2b3c":      "",
		"PRs 83, 85 and 86 are 3 days old, as is issue number 7":    "#83 #85 #86 #7",
		"acme/shop#412, but not docs/a.md#12":                       "#412",
		"SHA-256, UTF-8, node-22, PR 2.5":                           "",
	} {
		if got := strings.Join(References(text), " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
