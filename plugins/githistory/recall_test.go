package githistory_test

import (
	"strings"
	"testing"
	"time"

	lt "github.com/brainspike/brainspike/plugins/internal/layertest"
)

func TestACueNeverHidesACommit(t *testing.T) {
	r := newRepo(t)
	r.fill(40)
	node := r.commit(30*day, "Pin Node to 22.22.1"+reason)
	push := r.commit(20*day, "Refresh the push notification token before APNS expiry")
	latest := r.commit(time.Hour, "Retry push notifications for a product review"+reason, "review.go")
	ahead := r.commit(-900*day, "Wind the clock")
	lt.Shows(r.User, r.Prompt("Where did we leave off with pinning Node to 22.22.1?"), node, "\n    Commit: The native addon crashes on anything newer.\n", "!"+latest)
	lt.Shows(r.User, r.Prompt("Make the video player resume where you left off"), "!git-history:")
	lt.Shows(r.User, r.Prompt("Where did we leave off?"), latest, "!"+ahead)
	lt.Shows(r.User, r.read("review.go"), latest)
	r.promptIn("long", "please groom the bilby")
	lt.Shows(r.User, r.promptIn("long", "Continue where you left off. Why are we pinning Node to 22.22.1?"), node)
	lt.Shows(r.User, r.promptIn("long", "Refresh the push notification token before APNS expiry on Android too"), push)
	time.Sleep(20 * time.Millisecond) // the kernel's clock for files is coarse
	own := r.commit(0, "Groom the bilby ears"+reason)
	lt.Shows(r.User, r.promptIn("long", "add a regression test for grooming the bilby ears"), "!"+own)
}

func TestAKeyFindsItsCommits(t *testing.T) {
	r := newRepo(t)
	r.fill(40)
	first := r.commit(90*day, "Fence the habitat (#83)\n\nCloses OPS-4417")
	second := r.commit(80*day, "Dig burrows\n\nRefs #1184")
	third := r.commit(70*day, "Deepen the burrows for #1184")
	for prompt, key := range map[string]string{
		"what happened with #1184?": third, "look at PR 83": first, "OPS-4417": first, "https://github.com/o/r/pull/83": first,
	} {
		lt.Shows(r.User, r.Prompt(prompt), "git-history:"+key)
	}
	lt.Finds(r.User, "#1184", third, second)
	lt.Finds(r.User, "https://example.com/addon", r.commit(day, "Pin Node\n\nAs https://example.com/addon says"))
	lt.Shows(r.User, r.Prompt("look at PR 8"), "!git-history:")
}

func TestAScarDoesNotExpire(t *testing.T) {
	r := newRepo(t)
	fix := r.commit(300*day, "fix(search): escape quotes"+reason, "search.go")
	revert := r.commit(200*day, `Revert "Cache the ledger"`, "ledger.go")
	r.commit(100*day, "Add paging"+reason, "search.go", "paging.go")
	lt.Shows(r.User, r.read("search.go"), fix)
	lt.Shows(r.User, r.read("ledger.go"), revert)
	lt.Shows(r.User, r.read("paging.go"), "!git-history")
}

func TestAReasonIsMasked(t *testing.T) {
	r := newRepo(t)
	r.commit(day, "Fence the quokka habitat\n\n"+strings.Repeat("The gate ", 18)+"takes ghp_"+strings.Repeat("a1B2c3", 6)+" as its key.")
	lt.Shows(r.User, r.Prompt("why did we fence the quokka habitat?")+r.Run("search", "--explain", "quokka gate"), "Commit: The gate", "!a1B2")
}
