package githistory

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/stamp"
	"github.com/brainspike/brainspike/sdk/index"
)

const (
	// depth is how many of the branch's latest commits are indexed.
	depth = 12000
	// batchSize is how many commits one git process reads.
	batchSize = 250
	// gitTimeout bounds each step, since a clone's config can make git wait for ever.
	gitTimeout = time.Minute

	// Each commit is a source, named by its key, with one of these stamps.
	stampWhole      = "whole"
	stampParentless = "parentless"
	// The stamp of statesSource holds the state of each worktree, by its git folder.
	statesSource = "states"
	// A source whose name starts with listPrefix has the keys of one history as its stamp.
	listPrefix = "history of "
)

// state says how far a worktree was read.
type state struct {
	// Head and Shallow are the stamps of git's files.
	Head, Shallow string
	// Tip is the commit whose history the index holds.
	Tip string
}

func (s state) listSource() string { return listPrefix + s.Tip + " " + s.Shallow }

// listed gives the keys of the history, the newest first. The index holds all of them.
func (s state) listed(w *index.Writer) ([]string, error) {
	keys, err := w.Stamp(s.listSource())
	return strings.Fields(keys), err
}

// reader follows the checked-out branch of one worktree. All worktrees of a repository
// share the index, so a commit is read once. While git's files stay as they are, the
// reader starts no process.
type reader struct{ repository }

func (r reader) Close() error {
	branches.Delete(r.repository)
	return nil
}

func (r reader) Sync(w *index.Writer) error {
	stored, err := w.Stamp(statesSource)
	if err != nil {
		return err
	}
	states := map[string]state{}
	_ = json.Unmarshal([]byte(stored), &states) // with none, every commit is compared
	old := states[r.gitDir]
	current := state{Head: r.headStamp(), Shallow: stamp.Path(r.shallowFile()), Tip: old.Tip}
	if current == old && current == r.branch().state {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	if current != old {
		if current.Tip, err = r.resolve(ctx, "HEAD"); err != nil {
			return err
		}
	}
	if err := r.follow(ctx, w, states, current); err != nil {
		return err
	}
	states[r.gitDir] = current
	if err := saveStates(w, states); err != nil || current.listSource() == old.listSource() {
		return err
	}
	return removeUnused(w, states, old)
}

// follow takes the history from any worktree that has it, and otherwise reads it.
func (r reader) follow(ctx context.Context, w *index.Writer, states map[string]state, current state) error {
	for _, s := range states {
		if s.listSource() == current.listSource() {
			keys, err := s.listed(w)
			r.setBranch(current, keys)
			return err
		}
	}
	return r.update(ctx, w, states[r.gitDir], current)
}

func saveStates(w *index.Writer, states map[string]state) error {
	record, _ := json.Marshal(states) // strings cannot fail
	return w.Add(statesSource, string(record))
}

// update reads the commits of a history that no worktree has yet, and then lists it.
func (r reader) update(ctx context.Context, w *index.Writer, old, current state) error {
	hashes, older, err := r.history(ctx, w, old, current)
	if err != nil {
		return err
	}
	keys := append(keysOf(hashes), older...)
	keys = keys[:min(len(keys), depth)]
	r.setBranch(current, keys)
	missing, err := r.missing(w, hashes)
	if err != nil {
		return err
	}
	left := len(missing)
	for batch := range slices.Chunk(missing, batchSize) {
		w.Pending(left)
		if err := r.add(w, batch); err != nil {
			return err
		}
		left -= len(batch)
		if left > 0 {
			_ = w.Commit() // the next write returns its error
		}
	}
	w.Pending(0)
	return w.Add(current.listSource(), strings.Join(keys, " "))
}

// history lists the branch's commits. If it has all that it had, hashes holds just the
// new ones, and older the keys of the rest.
func (r reader) history(ctx context.Context, w *index.Writer, old, current state) (hashes, older []string, err error) {
	if current.Tip == "" {
		return nil, nil, nil
	}
	if older, err = old.listed(w); err != nil {
		return nil, nil, err
	}
	if len(older) > 0 && old.Shallow == current.Shallow {
		grew, err := r.isAncestor(ctx, old.Tip, current.Tip)
		debuglog.Dropped("find the branch's last tip", err) // git may have pruned it
		if grew {
			hashes, err = r.list(ctx, current.Tip, "^"+old.Tip)
			return hashes, older, err
		}
	}
	hashes, err = r.list(ctx, current.Tip)
	return hashes, nil, err
}

// missing gives those of the commits that the index lacks.
func (r reader) missing(w *index.Writer, hashes []string) ([]string, error) {
	known, err := w.Stamps()
	parentless := r.shallowCommits()
	return slices.DeleteFunc(hashes, func(hash string) bool { return known[hash[:keyLength]] == stampFor(hash, parentless) }), err
}

// removeUnused forgets the worktrees that are gone, and the commits that only they or the
// state left behind had. Such a commit may hold a secret that was just amended away.
func removeUnused(w *index.Writer, states map[string]state, left state) error {
	past := []state{left}
	inUse := map[string]bool{}
	for gitDir, s := range states {
		if _, err := os.Stat(gitDir); err != nil {
			past = append(past, s)
			delete(states, gitDir)
			continue
		}
		keys, err := s.listed(w)
		if err != nil {
			return err
		}
		for _, source := range append(keys, s.listSource()) {
			inUse[source] = true
		}
	}
	// A state vouches for its commits, so it goes before them.
	err := saveStates(w, states)
	for _, s := range past {
		keys, err := s.listed(w)
		if err != nil {
			return err
		}
		for _, source := range append(keys, s.listSource()) {
			if !inUse[source] {
				_ = w.Remove(source) // the index reports a failed write itself
			}
		}
	}
	return err
}

func stampFor(hash string, parentless []string) string {
	if slices.Contains(parentless, hash) {
		return stampParentless
	}
	return stampWhole
}

func (r reader) add(w *index.Writer, hashes []string) error {
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	commits, err := r.read(ctx, hashes)
	if err != nil {
		return err
	}
	parentless := r.shallowCommits()
	// Of the commits of one second, the index takes the last written for the newest.
	for _, c := range slices.Backward(commits) {
		commitStamp := stampFor(c.hash, parentless)
		if commitStamp == stampParentless {
			// With no parent to compare it with, it seems to have added every file.
			c.files, c.changed, c.handoffs = nil, 0, 0
		}
		var items []index.Item
		if c.isHistory() {
			items = append(items, c.item())
		}
		if err := w.Replace(c.key(), commitStamp, items...); err != nil {
			return err
		}
	}
	return nil
}
