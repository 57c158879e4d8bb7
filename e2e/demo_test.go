package e2e

import (
	"testing"

	"github.com/brainspike/brainspike/internal/testkit"
)

func TestTheDemoShowsALessonAndAConversation(t *testing.T) {
	t.Parallel()
	u := testkit.NewUser(t, testkit.Programs(t)...)
	wantText(t, u.Must("sh", testkit.Root("examples/demo/run.sh"), u.Bin), "(lessons:", "(conversations:m4dz6ht5.", "docs/adr/0007-retries.md", "(silence)")
}
