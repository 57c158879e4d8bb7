package conversations

import (
	"errors"
	"slices"

	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

// inheritance gives a test for the exchanges that the running conversation shares with its
// parent or its forks, and so has already. It is nil if none of the hits can be one.
func (p *project) inheritance(a *archive.Archive, q sdk.Query, hits []index.Hit) (func(index.Hit) bool, error) {
	// After a compaction it has lost those too.
	if q.SessionID == "" || !q.Compacted.IsZero() {
		return nil, nil
	}
	running, err := a.Find(p.key, q.SessionID)
	unknown := errors.Is(err, archive.ErrNotFound)
	switch {
	// Claude Code writes a fork's transcript only after its first prompt. Until then any
	// conversation may be the parent.
	case unknown && q.Forked:
		return func(index.Hit) bool { return true }, nil
	case unknown:
		return nil, nil
	case err != nil:
		return nil, err
	case running.Parent != "":
		return p.beforeForks(a, running), nil
	}
	list, err := a.Records(running)
	if len(list) == 0 || !slices.ContainsFunc(hits, func(h index.Hit) bool { return metaOf(h).Root == list[0] }) {
		return nil, err
	}
	records := map[string]bool{}
	for _, record := range list {
		records[record] = true
	}
	return func(h index.Hit) bool {
		m := metaOf(h)
		return records[m.Root] && records[m.Record]
	}, nil
}

// beforeForks is for a fork that names its parent: it has what each of its ancestors said
// before the line forked from it.
func (p *project) beforeForks(a *archive.Archive, c archive.Head) func(index.Hit) bool {
	forks := map[string]archive.Head{} // by the parent's session
	for c.Parent != "" && forks[c.Parent].Parent == "" {
		forks[c.Parent] = c
		c, _ = a.Find(p.key, c.Parent) // an unknown parent ends the line
	}
	return func(h index.Hit) bool {
		fork, isAncestor := forks[h.Group]
		return isAncestor && !h.Time.After(fork.ForkedAt)
	}
}
