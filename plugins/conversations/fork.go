package conversations

import (
	"slices"

	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

// inheritance gives a test for the exchanges that the running conversation shares with its
// parent or its forks, and so has already. It is nil if none of the hits can be one.
func inheritance(q sdk.Query, hits []index.Hit) func(index.Hit) bool {
	running, known := finder.Known(q.SessionID)
	switch {
	// Claude Code writes a fork's transcript only after its first prompt. Until then any
	// conversation may be the parent.
	case !known && q.Forked:
		return func(index.Hit) bool { return true }
	case !known:
		return nil
	case running.Parent != "":
		return beforeForks(running)
	}
	records := map[string]bool{}
	for e, err := range running.Entries(transcripts.Position{}) {
		isFirst := len(records) == 0
		if err != nil || isFirst && (e.ID == "" || !slices.ContainsFunc(hits, func(h index.Hit) bool { return metaOf(h).Root == e.ID })) {
			return nil
		}
		records[e.ID] = true
	}
	if len(records) == 0 {
		return nil
	}
	return func(h index.Hit) bool {
		m := metaOf(h)
		return records[m.Root] && records[m.Record]
	}
}

// beforeForks is for a fork that names its parent: it has what each of its ancestors said
// before the line forked from it.
func beforeForks(c transcripts.Conversation) func(index.Hit) bool {
	forks := map[string]transcripts.Conversation{} // by the parent's session
	for c.Parent != "" && forks[c.Parent].Parent == "" {
		forks[c.Parent] = c
		c, _ = finder.Known(c.Parent) // an unknown parent ends the line
	}
	return func(h index.Hit) bool {
		fork, isAncestor := forks[h.Group]
		return isAncestor && !h.Time.After(fork.ForkedAt)
	}
}
