package conversations

import (
	"slices"
	"time"

	"github.com/brainspike/brainspike/internal/engine/watch"
	"github.com/brainspike/brainspike/internal/history/importer"
	"github.com/brainspike/brainspike/internal/history/place"
	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/stamp"
)

// changes spares a hook event a look at the transcripts when none can have changed.
type changes struct {
	watcher watch.Watcher
	listing transcripts.Listing
	// listed is when the listing was made, under those settings and that stamp of the worktrees.
	listed    time.Time
	keep      importer.Keep
	off       bool
	worktrees string
	// stale is true if the listing must be made again, whatever the watcher says.
	stale bool
	// postponed is a conversation that has grown while only it was asking.
	postponed string
}

// any reports whether there may be something to import or to remove. A command always
// looks, since an agent's settings may have changed too.
func (c *changes) any(settings importer.Settings, interactive bool) bool {
	touched, complete := c.watcher.Drain(func(watch.Entry, bool) bool { return true })
	worktrees := stamp.Path(place.WorktreesFolder(settings.Project))
	changed := interactive || c.stale || !complete || worktrees != c.worktrees || time.Since(c.listed) > time.Hour
	changed = changed || settings.Keep != c.keep || settings.Off != c.off
	changed = changed || slices.ContainsFunc(c.listing.Missing, paths.Exists) || c.postponed != "" && !askers.allAre(c.postponed)
	for e := range touched {
		i := slices.IndexFunc(c.listing.Conversations, func(t transcripts.Conversation) bool { return t.Path == e.Path && !t.InDatabase })
		if i >= 0 && askers.allAre(c.listing.Conversations[i].Session) {
			c.postponed = c.listing.Conversations[i].Session
		} else {
			changed = true
		}
	}
	if !complete {
		c.listing.Folders = nil
	}
	c.worktrees = worktrees
	c.keep = settings.Keep
	c.off = settings.Off
	return changed
}

// follow watches the folders of a new listing.
func (c *changes) follow(listing transcripts.Listing) {
	// A folder may have changed before its watch began.
	c.stale = !slices.Equal(c.listing.Folders, listing.Folders)
	c.listing = listing
	c.listed = time.Now()
	c.postponed = ""
	if !c.stale {
		return
	}
	c.watcher.Begin()
	for _, dir := range listing.Folders {
		c.watcher.Add(watch.Entry{Root: dir, Path: dir})
	}
	c.watcher.End()
}
