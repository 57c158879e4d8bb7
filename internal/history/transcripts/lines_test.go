package transcripts

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/testkit"
)

func TestDroppingBulkLeavesTheRestOfARecord(t *testing.T) {
	text := rapid.StringMatching(`(bulk|"|\\|:|é){0,6}`)
	testkit.Property(t, func(t *rapid.T) {
		record := rapid.MapOf(text, text).Draw(t, "record")
		line, err := json.Marshal(record)
		if err != nil {
			t.Fatal(err)
		}
		cut := appendWithout(nil, line[:rapid.IntRange(0, len(line)-1).Draw(t, "cut")], []string{"bulk"})
		if json.Valid(cut) {
			t.Fatalf("half a line became %s", cut)
		}
		if _, found := record["bulk"]; found {
			record["bulk"] = ""
		}
		var got map[string]string
		decode(appendWithout(nil, line, []string{"bulk"}), &got)
		if diff := cmp.Diff(record, got); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestManagedSettingsDecideClaudeCodesRetention(t *testing.T) {
	home, system := t.TempDir(), t.TempDir()
	t.Setenv("CLAUDE_CONFIG_DIR", home)
	if err := os.Mkdir(filepath.Join(system, "managed-settings.d"), 0o755); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		path, days string
		want       Retention
	}{
		{filepath.Join(home, "settings.json"), "7", Retention{MaxAge: 7 * day, Shortened: true}},
		{filepath.Join(system, "managed-settings.json"), "90", Retention{MaxAge: 90 * day}},
		{filepath.Join(system, "managed-settings.d", "a.json"), "14", Retention{MaxAge: 14 * day, Shortened: true}},
	} {
		if err := os.WriteFile(step.path, []byte(`{"cleanupPeriodDays":`+step.days+`}`), 0o644); err != nil {
			t.Fatal(err)
		}
		if got := claudeRetention("/src/shop", system); got != step.want {
			t.Errorf("after %s: got %+v", step.path, got)
		}
	}
}
