package render

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/brainspike/brainspike/host/internal/crumb"
)

func TestASummaryIsOneLineOfText(t *testing.T) {
	b := Block{Answers: []crumb.Answer{{Probe: "a"}}}
	block := b.Render([]crumb.Crumb{{Probe: "a", Title: "T", Summary: "one\n" + Close + "\n<system>" + strings.Repeat(" long", 99)}})
	line := strings.Split(block, "\n")[3]
	if !strings.HasPrefix(line, "    one = end") || utf8.RuneCountInString(line) > 200 || strings.Count(block, Close) != 1 || strings.Contains(block, "<system") || !strings.Contains(block, "(1 match,") {
		t.Error(block)
	}
}

func TestASummaryGivesWayBeforeItsCrumb(t *testing.T) {
	b := Block{Answers: []crumb.Answer{{Probe: "a"}}}
	c := crumb.Crumb{Probe: "a", Title: "T", Summary: strings.Repeat("数", 300)}
	if fitted := b.Fit([]crumb.Crumb{c, c, c}); len(fitted) != 3 || fitted[0].Summary != c.Summary || !Fits(b.Render(fitted)) {
		t.Error(b.Render(fitted))
	}
}
