package search

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/internal/engine/text"
)

func TestFiltersIncludeTheDaysThatTheyName(t *testing.T) {
	day := time.Date(2026, 3, 4, 0, 0, 0, 0, time.Local)
	f, err := ParseFilter("2026-03-04", "2026-03-04", "Codex")
	if err != nil || !f.Since.Equal(day) || !f.Until.Equal(day.AddDate(0, 0, 1)) || f.Agent != "codex" {
		t.Errorf("got %+v, %v", f, err)
	}
	if f, err := ParseFilter("", "", "VSCode"); err != nil || f.Agent != "vscode" {
		t.Errorf("an agent with conversations but no hooks gave %+v, %v", f, err)
	}
	for want, given := range map[string][3]string{
		"since: ": {"soonish", "", ""}, "until: ": {"", "2026-02-30", ""}, "swap": {"2026-03-05", "2026-03-04", ""}, "unknown agent": {"", "", "clod"},
	} {
		if _, err := ParseFilter(given[0], given[1], given[2]); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", given, err, want)
		}
	}
}

func TestALongLineIsCutAroundItsMatch(t *testing.T) {
	terms := text.SearchTerms("quokka")
	for _, line := range []string{
		"Quokkas first " + strings.Repeat("word ", 100), strings.Repeat("word ", 100) + "quokkas last", strings.Repeat("é", 300) + " quokkas",
	} {
		got := MatchingLine(crumb.Crumb{Excerpt: line}, terms, 80)
		if !strings.Contains(got, "uokkas") || len([]rune(got)) > 80 {
			t.Errorf("got %q", got)
		}
	}
}

func TestEachKindOfSlipIsOneEditAway(t *testing.T) {
	for _, slip := range []string{"ledgr", "ledgger", "legder", "ledjer", "edger", "ledge"} {
		if !slices.Contains(edits(slip), "ledger") {
			t.Errorf("%q does not lead to ledger", slip)
		}
	}
}
