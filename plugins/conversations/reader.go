package conversations

import (
	"errors"
	"maps"
	"math/bits"
	"slices"
	"time"

	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/importer"
	"github.com/brainspike/brainspike/internal/stamp"
	"github.com/brainspike/brainspike/sdk/index"
)

// reader brings a project's new transcripts into the archive, and the archive into the index.
type reader struct {
	*project
	changes changes
	// indexed is the archive's stamp when the index last agreed with it.
	indexed string
}

func (r *reader) Close() error { return r.changes.watcher.Close() }

func (r *reader) Sync(w *index.Writer) error {
	var a archive.Archive
	defer a.Close()
	if settings := r.wanted(); settings.HasWork(&a) && r.changes.any(settings, w.Interactive()) {
		if err := r.importNew(w, &a); err != nil {
			return err
		}
	}
	return r.indexArchive(w, &a, 0)
}

// importNew returns only the index's errors. What is in the archive can be searched even
// if nothing can be added to it, as in a sandbox or on a full disk.
func (r *reader) importNew(w *index.Writer, a *archive.Archive) error {
	survey := r.survey()
	r.changes.follow(survey.Listing)
	r.importing.Lock()
	defer r.importing.Unlock()
	due, removed, failure := r.importer.Settle(a, survey)
	r.noteRemoved(removed)
	due = slices.DeleteFunc(due, func(d importer.Due) bool { return r.postpones(d, w.Interactive()) })
	r.toImport.Store(int64(len(due)))
	for batch := 1; failure == nil && len(due) > 0; batch++ {
		w.Pending(len(due))
		due, removed, failure = r.importer.Batch(a, survey, due)
		r.noteRemoved(removed)
		// The latest conversations can be found while the older ones are still being read. Each
		// look at the archive lists all of it, so the looks come ever further apart.
		if bits.OnesCount(uint(batch)) > 1 {
			continue
		}
		if err := r.indexArchive(w, a, len(due)); err != nil {
			r.changes.stale = true
			return err
		}
	}
	r.changes.stale = r.changes.stale || failure != nil || len(survey.Errors) > 0
	r.report(r.importer.Errors(survey), failure)
	return nil
}

// postpones reports whether a transcript that has grown can wait for the end of its turn.
// It is read whole each time, which is too much for every tool call of a busy neighbour.
func (r *reader) postpones(d importer.Due, interactive bool) bool {
	const (
		longConversation = 30 // exchanges
		mostBehind       = 5 * time.Minute
	)
	if d.Archived.Transcript.Path != d.Path {
		return false
	}
	if askers.allAre(d.Session) {
		r.changes.postponed = d.Session
		return true
	}
	return !interactive && d.Archived.Count > longConversation && d.Changed.Sub(d.Archived.Transcript.Changed).Abs() < mostBehind
}

// indexArchive makes the index agree with the archive. toCome counts the conversations
// that are not in the archive yet.
func (r *reader) indexArchive(w *index.Writer, a *archive.Archive, toCome int) error {
	current := "at " + stamp.Path(archive.Path())
	if current == r.indexed {
		return nil
	}
	heads, err := r.heads(a)
	if err != nil {
		return err
	}
	revisions, err := w.Stamps()
	if err != nil {
		return err
	}
	gone := maps.Clone(revisions)
	heads = slices.DeleteFunc(heads, func(h archive.Head) bool {
		delete(gone, h.ID)
		return revisions[h.ID] == h.Revision
	})
	for id := range gone {
		if err := w.Remove(id); err != nil {
			return err
		}
	}
	for i, h := range heads {
		w.Pending(toCome + len(heads) - i)
		c, err := a.Load(h)
		if err != nil && !errors.Is(err, archive.ErrNotFound) {
			return err
		}
		if err := w.Replace(h.ID, h.Revision, itemsOf(c)...); err != nil {
			return err
		}
	}
	r.indexed = current
	return nil
}
