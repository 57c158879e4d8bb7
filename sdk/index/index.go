// Package index gives a probe brainspike's own search: a persistent index with the
// ranking that the built-in layers use, which stays silent when nothing fits.
//
// Most probes need only a [Collection]. They list their entries, and get ranking,
// freshness, warming, `seen`, links, ids and the briefing:
//
//	sdk.Serve(index.Collection{Watch: []string{"tickets.jsonl"}, List: readTickets}.Probe("tickets"))
//
// A layer that is too large to list on each change uses a [Layer] and a [Reader],
// which copies only what changed. For folders of pages, see package folder.
//
// An index is one SQLite file that any number of processes share. They may be
// killed at any moment. A damaged file is rebuilt. A file that cannot be written
// is read as it is, and any changes go to a copy in memory.
package index

import (
	"context"
	"time"

	"github.com/brainspike/brainspike/sdk"
)

// Layer names one index. It is cheap to make for each request.
type Layer struct {
	// CacheDir is the scope's. It may be empty.
	CacheDir string
	// ID holds everything that decides what the reader writes: its paths, its
	// settings, and a version to raise when its code changes.
	ID string
	// Part, if set, says which of the index's sources the reader looks after. Layers
	// that differ only in it share one file, and each has a reader of its own.
	Part string
	// Only, if set, says by its key whether this Part has an item. It is for Parts that
	// have most of their items in common. Answer, Lookup and Health leave out the others.
	Only func(key string) bool
	// Stamp, if set, gives a source's present stamp. Answer then checks the sources of
	// its best items, and if any has changed, runs Sync again and lists them in
	// Writer.Outdated. It is for a reader that may learn of a change late.
	Stamp func(source string) string
	// NewReader is called when the index is opened or rebuilt. The reader stays
	// while the index is open, and is closed with it if it is an io.Closer.
	NewReader func() Reader
}

// Reader copies a layer into its index.
type Reader interface {
	// Sync writes what changed since the stamps in w were set. It runs before
	// every answer, so it must be cheap when nothing did. Only one Sync runs on an
	// index at a time, across all processes, and it outlives the request. It
	// returns any error from w, wrapped or not.
	Sync(w *Writer) error
}

// Item is one searchable thing.
type Item struct {
	// Key is unique in the index.
	Key string
	// Title, Path and Description are searched, and weigh more than Sections.
	// Path is any words that name the item: a relative path, aliases, tags.
	Title, Path, Description string
	Sections                 []Section
	// Time orders recent items, and equal scores.
	Time  time.Time
	Links []Link
	// Group is the item's project or conversation. See View.Group.
	Group string
	// Family, if set, is shared by items that would say the same to the reader:
	// copies of a page, or the symbols of one file. A search gives only the best
	// item of each family.
	Family string
	// Meta comes back with each hit, and is not searched.
	Meta string

	// text is kept for a Collection, which cannot read its layer again for `seen`.
	text string
}

// Section is a part of an item's text.
type Section struct {
	Heading string
	// Line is the heading's line, and Text starts on the next. With no heading,
	// Text starts on Line. It is 0 for text that has no lines.
	Line int
	Text string
}

// Link is a canonical link that an item holds, and its line or 0.
type Link struct {
	Canonical string
	Line      int
}

// Hit is what the index keeps of an item that was found.
type Hit struct {
	Key, Title, Group, Meta string
	Time                    time.Time
}

// Visibility is how a query treats a group.
type Visibility uint8

const (
	// Own items keep their score.
	Own Visibility = iota
	// Other items, such as another project's, score a little less, and are left
	// out of a briefing.
	Other
	// Excluded items are never found.
	Excluded
)

// View lets a probe filter and finish the answer to one query.
type View struct {
	// Group judges each group, before any cut. By default all are Own.
	Group func(name string) Visibility
	// WholeFamilies gives every item of a family, and not just its best.
	WholeFamilies bool
	// Skip leaves an item out of a search or a briefing before the others are
	// scored, so that they are not measured against it.
	Skip func(Hit) bool
	// Crumb completes a crumb, or drops it by returning false. Key, Title, Line,
	// Section, Explanation, and Score or Link are set; Location is not. It is
	// called for links first, then for the best first.
	Crumb func(Hit, *sdk.Crumb) bool
	// Recent adds the newest items to a briefing. They score 0.6 when new, and
	// 0.5 after a month.
	Recent bool
}

// Answer brings the index up to date and answers q:
//   - Search: the items that hold its links, newest first, then the best for its terms.
//   - Literal: the items that hold its links. The index keeps no text, so a
//     probe looks for literal text in the layer itself.
//   - Brief: the best Own items for its terms, and see View.Recent.
//   - File: the postmortems that name its path.
//
// A hook event waits for the update for at most 300 ms, and a command for about two
// seconds or most of the time that ctx has left. After that the answer is Partial,
// and the update goes on.
func (l Layer) Answer(ctx context.Context, q sdk.Query, v View) (sdk.Result, error) {
	r := newRequest(q.Event == "")
	var found findings
	var stamps map[string]string
	find := func(s *store) (err error) {
		found, err = s.find(q, v)
		if err == nil && l.Stamp != nil {
			stamps, err = s.stampsOf(found.likelyShown())
		}
		return err
	}
	start := time.Now()
	pending, err := l.serve(ctx, r, find)
	for source, stamp := range stamps {
		if l.Stamp(source) != stamp {
			r.outdated = append(r.outdated, source)
		}
	}
	if err == nil && pending == 0 && len(r.outdated) > 0 {
		r.wait -= time.Since(start)
		pending, err = l.serve(ctx, r, find)
	}
	res := sdk.Result{Partial: pending > 0, Margin: found.margin}
	for _, c := range found.candidates {
		if v.Crumb == nil || v.Crumb(c.hit, &c.crumb) {
			res.Crumbs = append(res.Crumbs, c.crumb)
		}
	}
	return res, err
}

// Sizes gives the size of each item's searchable text, by its key. It does not
// wait for an update.
func (l Layer) Sizes(ctx context.Context) (map[string]int, error) {
	sizes := map[string]int{}
	_, err := l.read(ctx, 0, func(s *store) error {
		var key string
		var size int
		return s.each("SELECT key, length(stream) FROM items", nil, []any{&key, &size}, func() { sizes[key] = size })
	})
	return sizes, err
}

// Metas gives the Meta of each item that has one, by its key. It does not wait for
// an update.
func (l Layer) Metas(ctx context.Context) (map[string]string, error) {
	metas := map[string]string{}
	_, err := l.read(ctx, 0, func(s *store) error {
		var key, meta string
		return s.each("SELECT key, meta FROM items WHERE meta != ''", nil, []any{&key, &meta}, func() { metas[key] = meta })
	})
	return metas, err
}

// Health starts or continues the update, waits for it as a hook event does, and counts. It
// answers TestQuery, with or without Warm.
func (l Layer) Health(ctx context.Context) (sdk.Health, error) {
	var items int
	pending, err := l.read(ctx, eventWait(), func(s *store) (err error) {
		items, err = s.count()
		return err
	})
	return sdk.Health{Items: items, Pending: pending}, err
}
