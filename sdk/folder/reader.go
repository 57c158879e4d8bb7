package folder

import (
	"cmp"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/brainspike/brainspike/internal/engine/watch"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/stamp"
	"github.com/brainspike/brainspike/sdk/index"
)

const (
	// smallTree is the number of files and folders that a query can wait for a walk
	// of. Larger trees are walked in the background.
	smallTree = 1000
	// Where there is no watcher, each query checks all of a small tree, and of a
	// large one this many of the newest files and folders.
	polledFiles = 200
	polledDirs  = 300
	// A watcher gets this many folders from the top of the tree, and below them only those
	// with pages. Each query checks the others, unless they are over polledPageless: then it
	// checks the newest, as if there were no watcher.
	alwaysWatched  = 128
	polledPageless = 2000
	// A background walk follows the last one after this many times its duration,
	// and never sooner than after minWalkPause.
	walkPauseFactor = 20
	minWalkPause    = 2 * time.Second
	// maxTouched is how many changed files are handled one by one.
	maxTouched = 200
	// firstFiles is how many files an unfinished build reads before it walks the whole tree.
	firstFiles = 500
	// largeFile is the size from which a file could hold up the others.
	largeFile = 256 << 10
)

// reader keeps an index in step with a Folder. Each file is a source.
type reader struct {
	folder  Folder
	watcher watch.Watcher
	// unread holds files that could not be read for the moment.
	unread []File
	// walkOwed is true while there may be changes that only a walk finds.
	walkOwed bool

	// The rest is from the last walk.
	ignored   map[string]bool
	unwatched map[string]string
	// polled has the stamps of what each query checks, for want of a watcher or because
	// a watcher does not see an edit through a hard link. With pollsAll, it holds all
	// that is not watched.
	polled   map[File]string
	pollsAll bool
	// dirs is nil for a small tree.
	dirs     map[string]bool
	nextWalk time.Time
}

// Sync reads the files that changed. It walks the whole tree the first time, and
// whenever it cannot tell that it knows of every change. A hook does not wait for
// another walk of a large tree.
func (r *reader) Sync(w *index.Writer) error {
	if hasWalked := r.polled != nil; !hasWalked && !w.Interactive() {
		if err := r.advanceBuild(w); err != nil {
			return err
		}
	}
	touched, complete, lacksWatches := r.changes()
	r.walkOwed = r.walkOwed || !complete
	isSmall := r.dirs == nil
	if r.walkOwed && (isSmall || w.Interactive()) {
		return r.syncAll(w)
	}
	touched = slices.Concat(touched, r.unread, r.folder.filesAt(w.Outdated()))
	handled, err := r.syncTouched(w, touched)
	switch {
	case err != nil:
		return err
	case !handled:
		return r.syncAll(w)
	case !r.walkOwed, !lacksWatches && time.Now().Before(r.nextWalk):
		return nil
	}
	if err := w.Background(); err != nil {
		return err
	}
	return r.syncAll(w)
}

// builtSource gets a stamp when every file below the roots has been read once.
func (r *reader) builtSource() string { return fmt.Sprintf("built %q", r.folder.Roots) }

// advanceBuild reads a few files that an unfinished build lacks, and looks at no
// others. A process that ends with one hook event may not live to see the end of a walk.
func (r *reader) advanceBuild(w *index.Writer) error {
	if built, err := w.Stamp(r.builtSource()); err != nil || built != "" {
		return err
	}
	stamps, err := w.Stamps()
	if err != nil {
		return err
	}
	t := r.folder.newTree()
	t.maxFiles = firstFiles
	t.known = make(map[string]bool, len(stamps))
	for path := range stamps {
		t.known[path] = true
	}
	t.askGit()
	t.visitRoots()
	if t.gitErr != nil {
		return nil //nolint:nilerr // the walk asks git again, and decides what to do
	}
	isLarge := func(e entry) bool { return e.info.Size() > largeFile }
	if err := r.update(w, slices.DeleteFunc(t.files, isLarge)); err != nil {
		return err
	}
	return w.Commit()
}

// changes lists the files and folders that changed. complete is false if others
// may have changed too, and lacksWatches is true if only a walk lets the watcher see those.
func (r *reader) changes() (touched []File, complete, lacksWatches bool) {
	events, complete := r.watcher.Drain(func(e watch.Entry, isDir bool) bool {
		return !r.ignored[e.Path] && r.folder.wants(File(e), isDir) || r.folder.isIgnoreFile(e.Path)
	})
	for e := range events {
		touched = append(touched, File(e))
	}
	lacksWatches = r.watcher.Active() && !complete
	complete = r.pollsAll && !lacksWatches
	for file, was := range r.polled {
		if now := stamp.Path(file.Path); now != was {
			r.polled[file] = now
			touched = append(touched, file)
			complete = false
		}
	}
	for path, was := range r.unwatched {
		if state(path) != was {
			touched = append(touched, File{Root: path, Path: path})
			complete = false
			lacksWatches = r.watcher.Active()
		}
	}
	return touched, complete, lacksWatches
}

// syncTouched brings the index up to date with the touched files, and with the new
// entries of the touched folders. It reports false where only a walk can do that.
func (r *reader) syncTouched(w *index.Writer, touched []File) (handled bool, err error) {
	if len(touched) == 0 {
		return true, nil
	}
	t := r.folder.newTree()
	t.ignored = r.ignored
	t.known = r.dirs
	t.limit = smallTree
	r.unread = nil
	for _, file := range touched {
		_, isUnwatched := r.unwatched[file.Path]
		info, err := os.Lstat(file.Path)
		switch {
		case isUnwatched, r.folder.isIgnoreFile(file.Path), err == nil && info.Mode()&fs.ModeSymlink != 0:
			return false, nil
		case isTransient(err):
			r.walkOwed = true
		case err != nil || !info.IsDir() && !info.Mode().IsRegular():
			if err := w.Remove(file.Path); err != nil {
				return false, err
			}
		default:
			t.visit(file)
		}
	}
	r.walkOwed = r.walkOwed || len(t.failed) > 0
	var stale []entry
	var added []string
	for _, e := range t.files {
		fileStamp, err := w.Stamp(e.Path)
		if err != nil {
			return false, err
		}
		if fileStamp != stamp.Of(e.info) {
			stale = append(stale, e)
		}
		if fileStamp == "" && r.obeysGit(e.File) {
			added = append(added, e.Path)
		}
	}
	if len(added) > maxTouched {
		return false, nil
	}
	if len(added) > 0 {
		ignored, err := checkIgnored(r.folder.Within, added)
		if err != nil {
			return false, nil //nolint:nilerr // the walk asks git again, and reports its failure
		}
		stale = slices.DeleteFunc(stale, func(e entry) bool { return ignored[e.Path] })
	}
	// Until the next walk, what was found in a folder with no watch has none either.
	if r.polled != nil && (!r.watcher.Active() || r.walkOwed) {
		r.poll(stale, polledFiles)
		r.poll(t.dirs, polledDirs)
	}
	return true, r.update(w, stale)
}

// obeysGit reports whether git has a say on a file. It has none below a root that
// it ignores, since the user asked for that root by name.
func (r *reader) obeysGit(file File) bool {
	for dir := file.Root; paths.Within(r.folder.Within, dir) && !r.ignored[dir]; dir = filepath.Dir(dir) {
		if dir == r.folder.Within {
			return r.ignored != nil
		}
	}
	return false
}

func (r *reader) syncAll(w *index.Writer) error {
	start := time.Now()
	r.watcher.Begin()
	t := r.folder.walk(func(dir File) { r.watcher.Add(watch.Entry(dir)) })
	r.watcher.End()
	if isExhaustion(t.gitErr) {
		// Going on would index what git ignores.
		r.walkOwed = true
		return nil
	}
	r.remember(t)
	r.nextWalk = time.Now().Add(max(minWalkPause, walkPauseFactor*time.Since(start)))

	stamps, err := w.Stamps()
	if err != nil {
		return err
	}
	var stale []entry
	for _, e := range t.files {
		if stamps[e.Path] != stamp.Of(e.info) {
			stale = append(stale, e)
		}
		delete(stamps, e.Path)
	}
	for _, path := range t.evicted {
		delete(stamps, path)
	}
	for path := range stamps {
		isOthers := r.folder.Shared && r.folder.rootOf(path) == ""
		if !filepath.IsAbs(path) || isOthers || t.failedAbove(path) {
			continue
		}
		if err := w.Remove(path); err != nil {
			return err
		}
	}
	if err := r.update(w, stale); err != nil {
		return err
	}
	return w.Add(r.builtSource(), "once")
}

// remember keeps what later calls need of a walk.
func (r *reader) remember(t *tree) {
	r.walkOwed = len(t.failed) > 0
	r.unread = nil
	r.ignored = t.ignored
	r.unwatched = t.unwatched
	r.dirs = nil
	if t.seen > smallTree {
		r.dirs = map[string]bool{}
		for _, dir := range t.dirs {
			r.dirs[dir.Path] = true
		}
	}
	r.polled = map[File]string{}
	if r.watcher.Active() {
		r.poll(slices.DeleteFunc(slices.Clone(t.files), func(e entry) bool { return !isHardLinked(e) }), polledFiles)
		if r.pollsAll = len(t.pageless) <= polledPageless; r.pollsAll {
			r.poll(t.pageless, polledPageless)
		} else {
			r.poll(t.pageless, polledDirs)
		}
		return
	}
	files := slices.Concat(t.files, t.ignoreFiles)
	r.pollsAll = t.seen <= smallTree || len(files) <= polledFiles && len(t.dirs) <= polledDirs
	if r.pollsAll {
		r.poll(slices.Concat(files, t.dirs), math.MaxInt)
	} else {
		r.poll(files, polledFiles)
		r.poll(t.dirs, polledDirs)
	}
}

// poll has each query check the newest of some entries. What changed lately is what
// will change next.
func (r *reader) poll(entries []entry, most int) {
	newestFirst := slices.SortedFunc(slices.Values(entries), func(a, b entry) int { return b.info.ModTime().Compare(a.info.ModTime()) })
	for _, e := range newestFirst[:min(len(entries), most)] {
		r.polled[e.File] = stamp.Of(e.info)
	}
}

// update reads stale files, the large ones last.
func (r *reader) update(w *index.Writer, stale []entry) error {
	slices.SortStableFunc(stale, func(a, b entry) int {
		return cmp.Compare(max(a.info.Size(), largeFile), max(b.info.Size(), largeFile))
	})
	for i, e := range stale {
		w.Pending(len(stale) - i)
		if e.info.Size() > largeFile {
			_ = w.Commit() // Replace returns its error
		}
		items, ok := r.itemsOf(e)
		if !ok {
			r.unread = append(r.unread, e.File)
			continue
		}
		if err := w.Replace(e.Path, stamp.Of(e.info), items...); err != nil {
			return err
		}
	}
	w.Pending(0)
	if len(r.unread) > maxTouched {
		r.unread = nil
		r.walkOwed = true
	}
	return nil
}

// itemsOf reports false if a later try may succeed though the file stays as it is.
func (r *reader) itemsOf(e entry) (items []index.Item, ok bool) {
	data, ok := r.folder.read(e.Path)
	if !ok {
		return nil, e.unreadable() != nil
	}
	item, keep := r.folder.item(e.File, data, e.info.ModTime())
	if !keep {
		return nil, true
	}
	if r.folder.Shared {
		item.Group = e.Root
	}
	return []index.Item{item}, true
}

func (r *reader) Close() error { return r.watcher.Close() }
