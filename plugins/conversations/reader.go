package conversations

import (
	"cmp"
	"encoding/json"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/engine/watch"
	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/regular"
	"github.com/brainspike/brainspike/internal/stamp"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

// bookmark says how far a conversation was read. As JSON, it is the stamp in the index.
type bookmark struct {
	// Stamp is the conversation's, if it was read to the end.
	Stamp string
	// Sum is the checksum of the file's first Size bytes. It covers all that was read, so
	// that any edit shows, such as one that blanks a secret.
	Size int64
	Sum  uint32
	// Resume is the start of the last exchange, which may yet grow. Title is that exchange's.
	Resume transcripts.Position
	Title  string
	// Root is the ID of the conversation's first entry.
	Root string
}

func parseBookmark(saved string) (mark bookmark) {
	_ = json.Unmarshal([]byte(saved), &mark) // a new conversation has none
	return mark
}

func (mark bookmark) String() string {
	data, _ := json.Marshal(mark) // it holds nothing that could fail
	return string(data)
}

// reader copies a project's conversations into its index.
type reader struct {
	scope sdk.Scope

	watcher   watch.Watcher
	listing   transcripts.Listing
	worktrees string // a stamp
	// stale is true if the listing must be made again, whatever the watcher says.
	stale bool
	// postponed is a conversation that has grown while only it was asking.
	postponed string
}

func (r *reader) Close() error { return r.watcher.Close() }

func (r *reader) Sync(w *index.Writer) error {
	if !r.relist() {
		return nil
	}
	err := r.update(w)
	r.stale = r.stale || err != nil
	return err
}

// relist lists the conversations again if any may have changed, and reports whether it did.
func (r *reader) relist() bool {
	touched, complete := r.watcher.Drain(func(watch.Entry, bool) bool { return true })
	worktrees := stamp.Path(worktreesFolder(r.scope.MainRoot))
	changed := r.stale || !complete || worktrees != r.worktrees || slices.ContainsFunc(r.listing.Missing, exists)
	changed = changed || r.postponed != "" && !askers.allAre(r.postponed)
	for e := range touched {
		i := slices.IndexFunc(r.listing.Conversations, func(c transcripts.Conversation) bool { return c.Path == e.Path && !c.InDatabase })
		if i >= 0 && askers.allAre(r.listing.Conversations[i].Session) {
			r.postponed = r.listing.Conversations[i].Session
		} else {
			changed = true
		}
	}
	if !changed {
		return false
	}
	watched := r.listing.Folders
	r.listing = list(r.scope)
	r.worktrees = worktrees
	r.postponed = ""
	r.stale = len(r.listing.Errors) > 0
	if !complete || !slices.Equal(watched, r.listing.Folders) {
		r.watcher.Begin()
		for _, dir := range r.listing.Folders {
			r.watcher.Add(watch.Entry{Root: dir, Path: dir})
		}
		r.watcher.End()
		r.stale = true // a folder may have changed before its watch began
	}
	return true
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// update makes the index agree with the listing.
func (r *reader) update(w *index.Writer) error {
	stamps, err := w.Stamps()
	if err != nil {
		return err
	}
	gone := maps.Clone(stamps)
	var changed []transcripts.Conversation
	for _, c := range r.listing.Conversations {
		delete(gone, c.Source())
		switch {
		case parseBookmark(stamps[c.Source()]).Stamp == c.Stamp:
		case askers.allAre(c.Session):
			r.postponed = c.Session
		default:
			changed = append(changed, c)
		}
	}
	for source := range gone {
		if err := w.Remove(source); err != nil {
			return err
		}
	}
	for i, c := range changed {
		w.Pending(len(changed) - i)
		if err := r.read(w, c, parseBookmark(stamps[c.Source()])); err != nil {
			return err
		}
	}
	return nil
}

// read indexes what is new in a conversation. It returns only the index's errors: one
// transcript that cannot be read must not hide the others.
func (r *reader) read(w *index.Writer, c transcripts.Conversation, mark bookmark) error {
	// An adopted conversation's edits lie below the folder that the project once had.
	roots := worktrees(r.scope.MainRoot)
	if c.Folder != "" && !holds(r.scope, c.Folder) {
		roots = append(roots, c.Folder)
	}
	if c.Agent.Appends {
		return readOn(w, c, mark, roots)
	}
	var items []index.Item
	var root string
	for x, err := range exchanges(c, transcripts.Position{}, "") {
		if err != nil {
			debuglog.Dropped("read "+c.Source(), err)
			return w.Replace(c.Source(), "")
		}
		root = cmp.Or(root, x.entries[0].ID)
		items = append(items, newItem(hitOf(c, x, root), x, roots))
	}
	return w.Replace(c.Source(), bookmark{Stamp: c.Stamp}.String(), items...)
}

// readOn adds what follows the bookmark, or everything if what came before it has changed.
func readOn(w *index.Writer, c transcripts.Conversation, old bookmark, roots []string) error {
	mark, unchanged, err := advance(old, c.Path)
	if err != nil {
		debuglog.Dropped("read "+c.Path, err)
		return w.Replace(c.Source(), "")
	}
	if !unchanged {
		if err := w.Remove(c.Source()); err != nil {
			return err
		}
	}
	for x, err := range exchanges(c, mark.Resume, mark.Title) {
		if err != nil {
			debuglog.Dropped("read "+c.Path, err)
			return w.Add(c.Source(), mark.String())
		}
		mark.Resume = x.start()
		mark.Title = x.title
		mark.Root = cmp.Or(mark.Root, x.entries[0].ID)
		if err := w.Add(c.Source(), mark.String(), newItem(hitOf(c, x, mark.Root), x, roots)); err != nil {
			return err
		}
	}
	mark.Stamp = c.Stamp
	return w.Add(c.Source(), mark.String())
}

// advance extends a bookmark's checksum to the whole file. If the file no longer starts with
// what was read, the new bookmark is at its start.
func advance(old bookmark, path string) (mark bookmark, unchanged bool, err error) {
	f, _, err := regular.Open(path)
	if err != nil {
		return mark, false, err
	}
	defer f.Close()
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	before, err := io.Copy(sum, io.LimitReader(f, old.Size))
	if err != nil {
		return mark, false, err
	}
	unchanged = before == old.Size && sum.Sum32() == old.Sum && old.Size > 0
	if unchanged {
		mark = bookmark{Resume: old.Resume, Title: old.Title, Root: old.Root}
	}
	after, err := io.Copy(sum, f)
	mark.Size = before + after
	mark.Sum = sum.Sum32()
	return mark, unchanged, err
}
