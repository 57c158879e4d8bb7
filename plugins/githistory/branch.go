package githistory

import (
	"context"
	"slices"
	"sync"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/sdk"
)

// branch says which commits of the repository's index one worktree sees.
type branch struct {
	state
	keys map[string]bool
}

// branches holds a branch for each repository value whose reader is open.
var branches sync.Map

// branch has no commits until the reader has listed them.
func (r repository) branch() branch {
	stored, _ := branches.Load(r)
	b, _ := stored.(branch)
	return b
}

func (r repository) setBranch(s state, keys []string) {
	b := branch{s, make(map[string]bool, len(keys))}
	for _, key := range keys {
		b.keys[key] = true
	}
	branches.Store(r, b)
}

func (r repository) sees(key string) bool { return r.branch().keys[key] }

// withoutDropped leaves out the commits that the branch has lost, as by a reset. A prompt
// does not wait for the reader, which in a long history needs a while to learn of that.
func (r repository) withoutDropped(ctx context.Context, crumbs []sdk.Crumb) []sdk.Crumb {
	b := r.branch()
	var dropped []string
	if len(crumbs) > 0 && b.Head != r.headStamp() {
		var err error
		if dropped, err = r.list(ctx, b.Tip, "^HEAD"); err != nil {
			debuglog.Dropped("list the commits that the branch lost", err)
			return nil
		}
	}
	dropped = keysOf(dropped)
	return slices.DeleteFunc(crumbs, func(c sdk.Crumb) bool { return !b.keys[c.Key] || slices.Contains(dropped, c.Key) })
}

func keysOf(hashes []string) []string {
	keys := make([]string, len(hashes))
	for i, hash := range hashes {
		keys[i] = hash[:keyLength]
	}
	return keys
}
