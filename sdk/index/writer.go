package index

import (
	"maps"
	"slices"
	"time"

	"github.com/brainspike/brainspike/internal/engine/score"
)

// A batch is committed at the first of these limits. Queries wait for a commit,
// and a kill loses the open batch. Its age limit grows with the age of the pass, so
// a process that ends with one hook event has committed most of its work.
const (
	batchChanges = 2000
	batchBytes   = 1 << 20
	minBatchAge  = 20 * time.Millisecond
	maxBatchAge  = 300 * time.Millisecond
)

// busyWait is how long a Writer waits for other processes to let go of the file.
const busyWait = 2 * time.Second

// Writer changes an index during one Sync. Items come from a source, such as a
// file or a table, whose stamp says how far it was read: a size and time, an
// offset, a row id. Changes are committed in order, in batches, so a stamp is
// never ahead of its items. After an error, every call returns it.
type Writer struct {
	index   *index
	pass    *pass
	encoder score.Encoder
	lister  keyLister
	err     error
	written int

	changes []func(*batch) error
	sources map[string]bool // those that changes touch
	bytes   int
	began   time.Time
}

// Stamp returns a source's stamp, or "" for an unknown source.
func (w *Writer) Stamp(source string) (stamp string, err error) {
	err = w.read(w.sources[source], "SELECT stamp FROM sources WHERE name = ?", []any{source}, []any{&stamp}, func() {})
	return stamp, err
}

// Stamps returns the stamp of every source.
func (w *Writer) Stamps() (map[string]string, error) {
	stamps := map[string]string{}
	var name, stamp string
	err := w.read(true, "SELECT name, stamp FROM sources", nil, []any{&name, &stamp}, func() { stamps[name] = stamp })
	return stamps, err
}

// Add adds items to a source, in place of any with the same keys, and then sets
// its stamp. Read a large source in pieces, with a call for each.
func (w *Writer) Add(source, stamp string, items ...Item) error {
	if len(items) == 0 && stamp != "" && !w.sources[source] {
		// A write that changes nothing would still cost a read-only index a copy in memory.
		if old, err := w.Stamp(source); err != nil || old == stamp {
			return err
		}
	}
	if len(items) > 1 {
		// A source must be known even if the process dies among its first items.
		w.queue(source, 0, func(b *batch) error { return b.exec("INSERT OR IGNORE INTO sources VALUES(?, '')", source) })
	}
	for _, item := range items {
		w.put(source, item)
	}
	w.queue(source, 0, func(b *batch) error { return b.exec("REPLACE INTO sources VALUES(?, ?)", source, stamp) })
	return w.err
}

// Replace makes items the whole of a source, and then sets its stamp. Items
// that are there already cost little, so an interrupted call resumes.
func (w *Writer) Replace(source, stamp string, items ...Item) error {
	old, err := w.digests(source)
	if err != nil {
		return err
	}
	var changed []Item
	for _, item := range items {
		if d, ok := old[item.Key]; !ok || d != item.digest() {
			changed = append(changed, item)
		}
		delete(old, item.Key)
	}
	_ = w.Delete(source, slices.Collect(maps.Keys(old))...)
	return w.Add(source, stamp, changed...)
}

// Remove forgets a source and its items.
func (w *Writer) Remove(source string) error {
	old, _ := w.digests(source)
	// The stamp goes first. If the process dies now, the source is then read again.
	_ = w.Add(source, "")
	_ = w.Delete(source, slices.Collect(maps.Keys(old))...)
	w.queue(source, 0, func(b *batch) error { return b.exec("DELETE FROM sources WHERE name = ?", source) })
	return w.err
}

// Delete removes single items of a source. Unknown keys are ignored.
func (w *Writer) Delete(source string, keys ...string) error {
	for _, key := range keys {
		w.queue(source, 0, func(b *batch) error { return b.remove(key) })
	}
	return w.err
}

// Pending says roughly how many items are still to be read, for progress bars.
func (w *Writer) Pending(n int) { w.index.pending.Store(int64(n)) }

// Background commits what was written so far, and lets queries be answered while
// the rest of this Sync runs. It is for a slow check that seldom finds a change.
func (w *Writer) Background() error {
	err := w.Commit()
	w.pass.stopWaiting()
	return err
}

// Interactive reports whether a command waits for this Sync, and not just hooks.
// Its user would rather have a fresh answer than a quick one.
func (w *Writer) Interactive() bool { return w.pass.interactive }

// Outdated lists the sources that an answer found changed: see Layer.Stamp.
func (w *Writer) Outdated() []string { return w.pass.outdated }

func (w *Writer) digests(source string) (map[string]int64, error) {
	digests := map[string]int64{}
	var key string
	var digest int64
	err := w.read(w.sources[source], "SELECT key, digest FROM items WHERE source = ?", []any{source}, []any{&key, &digest}, func() { digests[key] = digest })
	return digests, err
}

func (w *Writer) put(source string, item Item) {
	if w.err == nil {
		r := item.encode(&w.encoder)
		keys := w.lister.keys(r.stream)
		w.queue(source, len(r.stream), func(b *batch) error { return b.put(source, r, keys) })
	}
}

func (w *Writer) read(flushFirst bool, query string, args, dest []any, fn func()) error {
	if flushFirst {
		_ = w.Commit()
	}
	w.use(func(s *store) error { return s.each(query, args, dest, fn) })
	return w.err
}

func (w *Writer) queue(source string, size int, change func(*batch) error) {
	if len(w.changes) == 0 {
		w.began = time.Now()
		w.sources = map[string]bool{}
	}
	w.changes = append(w.changes, change)
	w.sources[source] = true
	w.bytes += size
	maxAge := min(max(w.began.Sub(w.pass.began)/4, minBatchAge), maxBatchAge)
	if len(w.changes) >= batchChanges || w.bytes >= batchBytes || time.Since(w.began) >= maxAge {
		_ = w.Commit()
	}
}

// Commit stores what was written so far. Call it before a slow step, since the
// process may not outlive that.
func (w *Writer) Commit() error {
	if len(w.changes) == 0 {
		return w.err
	}
	w.write(func(s *store) error { return s.commit(w.changes) })
	w.written += len(w.changes)
	w.changes = nil
	w.sources = nil
	w.bytes = 0
	w.mapInBuild("0")
	w.compact(maxSegments, interimRatio)
	return w.err
}

// finish commits what is left, and leaves few segments for queries to read.
func (w *Writer) finish() error {
	if w.Commit() == nil && w.written > 0 {
		w.compact(0, finalRatio)
		w.mapInBuild(mappedBytes)
	}
	return w.err
}

// mapInBuild sets the size of the memory map, if the pass is a large one. A build reads most of
// the file again as it merges, and each mapped page would add to the process's memory.
func (w *Writer) mapInBuild(bytes string) {
	if w.written > manyChanges {
		w.use(func(s *store) error {
			_, err := s.db.Exec("PRAGMA mmap_size=" + bytes) // a prepared one would act only once
			return err
		})
	}
}

// write is use for a change. If the file cannot take it, a copy in memory does.
func (w *Writer) write(fn func(*store) error) {
	if w.err != nil {
		return
	}
	cause := errReadOnly
	if !w.index.store.readOnly {
		w.use(fn)
		if !isDiskFault(w.err) {
			return
		}
		cause = w.err
	}
	w.err = retryWhileBusy(time.Now().Add(busyWait), func() error { return w.index.copyToMemory(cause) })
	w.use(fn)
}

func (w *Writer) use(fn func(*store) error) {
	if w.err != nil {
		return
	}
	err := retryWhileBusy(time.Now().Add(busyWait), func() error {
		w.index.mu.Lock()
		defer w.index.mu.Unlock()
		return fn(w.index.store)
	})
	if err != nil {
		w.err = storeError{err}
	}
}
