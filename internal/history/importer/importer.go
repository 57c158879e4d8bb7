// Package importer keeps the archive in step with the agents' transcripts. It reads and
// masks what is new, and decides what becomes of a conversation whose transcript is gone.
package importer

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/exclude"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/place"
	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/stamp"
)

// Settings say whose conversations are imported, and for how long.
type Settings struct {
	// Project is the project's key.
	Project string
	Keep    Keep
	// Isolate and Exclude are those of [projects] in config.toml.
	Isolate bool
	Exclude []string
	// Off is true if nothing new is kept of the project, and OffFolders holds the folders in it
	// of which that is so. What was kept before still goes when it must.
	Off        bool
	OffFolders []string
	// CacheDir, if set, holds a list of the transcripts for the next process.
	CacheDir string
}

// Hides reports whether the user has excluded the folder that a conversation began in. That
// may have been another project's clone inside this one, or this one's earlier place.
func (s Settings) Hides(folder string) bool {
	excluded := exclude.Parse(s.Exclude)
	if !excluded.Folder(folder) || excluded.Folder(s.Project) {
		return false
	}
	return !paths.Exists(folder) || project.Find(folder).Key() != s.Project
}

// HasWork is false for a project that is off and of which nothing is kept, which is left alone.
func (s Settings) HasWork(a *archive.Archive) bool {
	isKept := func(key string) bool {
		has, _ := a.Has(key) // an archive that cannot be read cannot be pruned
		return has
	}
	return !s.Off || isKept(s.Project) || slices.ContainsFunc(place.Look(s.Project).Former, isKept)
}

func (s Settings) isOff(folder string) bool {
	return s.Off || slices.ContainsFunc(s.OffFolders, func(off string) bool { return paths.Within(off, folder) })
}

// Importer serves one project, and one goroutine at a time.
type Importer struct {
	Settings

	finder    transcripts.Finder
	finderKey string
	// unreadable holds the last error of each transcript that has one, by its source.
	unreadable map[string]failure
}

type failure struct {
	stamp string
	err   error
}

// Due is a transcript that has changed since it was imported.
type Due struct {
	transcripts.Conversation
	// Archived is its conversation as it was then. Its ID is empty for a new one.
	Archived archive.Head
}

// Settle removes from the archive what must go, and gives the transcripts that are to be
// imported, the latest first. removed holds the ID and the session of each conversation
// that lost text.
func (im *Importer) Settle(a *archive.Archive, s *Survey) (due []Due, removed []string, err error) {
	if err := adoptFormer(a, s.place); err != nil {
		return nil, nil, err
	}
	heads, err := a.Heads(im.Project)
	if err != nil {
		return nil, nil, err
	}
	if removed, err = im.prune(a, s, heads); err != nil {
		return nil, nil, err
	}
	im.dropQuotes(removed)
	archived := map[archive.Origin]archive.Head{}
	for _, h := range heads {
		archived[h.Origin] = h
	}
	for _, c := range s.Conversations {
		old := archived[originOf(c)]
		if im.isOff(c.Folder) && old.Count == 0 || im.isCurrent(s, old, c) || im.unreadable[c.Source()].stamp == c.Stamp {
			continue
		}
		if old.ID == "" {
			if others, err := a.Of(originOf(c)); err != nil {
				return nil, removed, err
			} else if slices.ContainsFunc(others, func(h archive.Head) bool { return wasAnothers(h, c) }) {
				continue
			}
		}
		due = append(due, Due{c, old})
	}
	return due, removed, nil
}

// adoptFormer files under a project what it had before it was moved, and remembers its folders.
func adoptFormer(a *archive.Archive, p place.Place) error {
	if len(p.Former) > 0 {
		filed, err := a.ProjectKeys()
		if err != nil {
			return err
		}
		for _, old := range p.Former {
			if !slices.Contains(filed, old) {
				continue
			}
			if err := a.Write(func(tx *archive.Tx) error { return tx.Move(old, p.Key) }); err != nil {
				return err
			}
		}
	}
	return p.Remember()
}

// wasAnothers reports whether a transcript was archived for another project, which has
// since left its folder to this one: a clone that was deleted, or a worktree's reused path.
func wasAnothers(h archive.Head, c transcripts.Conversation) bool {
	return h.Transcript.Path == c.Path && project.Find(c.Folder).Key() != h.Project && !(place.Place{Key: h.Project}).Holds(c.Folder)
}

// whileOff starts the stamp of a transcript that was read only to find what was blanked out.
const whileOff = "off "

func (im *Importer) isCurrent(s *Survey, h archive.Head, c transcripts.Conversation) bool {
	read := h.Transcript.Stamp
	if im.isOff(c.Folder) {
		read = strings.TrimPrefix(read, whileOff)
	}
	return h.Transcript.Path == c.Path && read == im.stampOf(s, c)
}

// stampOf also changes with the age limit, so that a longer one brings text back. It ends in
// the agent's own rule, for [ruleIn].
func (im *Importer) stampOf(s *Survey, c transcripts.Conversation) string {
	rule := s.retention(c.Agent.Client, c.Folder)
	return fmt.Sprintf("%s %s; %d %d", c.Stamp, im.limit(s, c.Agent.Client), rule.MaxAge, rule.MaxCount)
}

// ruleIn gives the agent's rule of retention as it was when a transcript was last seen.
func ruleIn(stamp string) (rule transcripts.Retention) {
	_, _ = fmt.Sscan(stamp[strings.LastIndex(stamp, ";")+1:], &rule.MaxAge, &rule.MaxCount) // without one, there was no limit
	return rule
}

// Batch imports the first of the transcripts in one transaction, and gives the rest. A
// batch is short, since other writers wait for it and a kill loses it.
func (im *Importer) Batch(a *archive.Archive, s *Survey, due []Due) (rest []Due, removed []string, err error) {
	const longest = 200 * time.Millisecond
	err = a.Write(func(tx *archive.Tx) error {
		rest, removed = due, nil
		for start := time.Now(); len(rest) > 0 && time.Since(start) < longest; rest = rest[1:] {
			lost, err := im.importOne(tx, s, rest[0].Conversation)
			if err != nil {
				return err
			}
			removed = append(removed, lost...)
		}
		return nil
	})
	if err != nil {
		return due, nil, err
	}
	im.dropQuotes(removed)
	return rest, removed, nil
}

// Run brings the whole project up to date.
func (im *Importer) Run(a *archive.Archive) (removed []string, err error) {
	if !im.HasWork(a) {
		return nil, nil
	}
	s := im.Survey()
	due, removed, err := im.Settle(a, s)
	for err == nil && len(due) > 0 {
		var lost []string
		due, lost, err = im.Batch(a, s, due)
		removed = append(removed, lost...)
		time.Sleep(5 * time.Millisecond) // so that a waiting writer gets its turn
	}
	return removed, err
}

// importOne returns only the archive's errors: one transcript that cannot be read must not
// keep out the others, nor cost what was kept of it.
func (im *Importer) importOne(tx *archive.Tx, s *Survey, c transcripts.Conversation) (removed []string, err error) {
	copies, err := tx.Of(originOf(c))
	if err != nil {
		return nil, err
	}
	var old archive.Conversation
	if i := slices.IndexFunc(copies, func(h archive.Head) bool { return h.Project == im.Project }); i >= 0 {
		if im.isCurrent(s, copies[i], c) {
			return nil, nil // another process was quicker
		}
		if old, err = tx.Load(copies[i]); err != nil {
			return nil, err
		}
	}
	transcript, err := c.Read()
	if err != nil && (len(old.Exchanges) == 0 || !isWiped(old.Origin, c.Path)) {
		if im.unreadable == nil {
			im.unreadable = map[string]failure{}
		}
		im.unreadable[c.Source()] = failure{c.Stamp, err}
		return nil, nil //nolint:nilerr // Errors reports it
	}
	fresh := archive.Conversation{Head: im.headOf(s, c)}
	b := builder{fromTop: s.place.FromTop, undated: c.Changed}
	fresh.Title, fresh.Exchanges = b.build(transcript)
	if s.beganAnew(old, fresh) {
		if err := setApart(tx, old); err != nil {
			return nil, err
		}
		old = archive.Conversation{}
	}
	fresh = im.withoutExpired(s, fresh)
	// An export from another machine may go further than this machine's transcript.
	if old.ID != "" && old.Transcript.Path == "" && len(fresh.Exchanges) > 0 && old.Ended.After(c.Changed) {
		fresh.Title, fresh.Exchanges = old.Title, old.Exchanges
	}
	if im.isOff(c.Folder) {
		fresh = withNothingNew(old, fresh)
	}
	return edited(old, fresh), tx.Put(fresh)
}

// withNothingNew leaves only what was kept before, and is still in the transcript.
func withNothingNew(old, fresh archive.Conversation) archive.Conversation {
	stillThere := map[string]bool{}
	for _, x := range fresh.Exchanges {
		for _, s := range x.Steps {
			stillThere[s.Text] = true
		}
	}
	fresh.Exchanges = nil
	for _, x := range old.Exchanges {
		if x.Steps = slices.DeleteFunc(slices.Clone(x.Steps), func(s archive.Step) bool { return !stillThere[s.Text] }); len(x.Steps) > 0 {
			fresh.Exchanges = append(fresh.Exchanges, x)
		}
	}
	if fresh.Title != old.Title {
		fresh.Title = ""
	}
	fresh.Transcript.Stamp = whileOff + fresh.Transcript.Stamp
	return fresh
}

// edited gives the conversation's ID and session if its transcript no longer holds all that was said.
func edited(old, fresh archive.Conversation) (removed []string) {
	for _, x := range old.Exchanges {
		i, found := fresh.At(x.Line)
		if !found || slices.ContainsFunc(x.Steps, func(s archive.Step) bool { return s.IsSpeech() && !slices.Contains(fresh.Exchanges[i].Steps, s) }) {
			return []string{old.ID, old.Session}
		}
	}
	return nil
}

func (im *Importer) headOf(s *Survey, c transcripts.Conversation) archive.Head {
	// The end of the source tells it from the others, and stays the same when the home folder moves.
	dir, name := filepath.Split(strings.TrimSuffix(c.Source(), ".zst"))
	return archive.Head{
		Project: im.Project, ID: archive.NewID(filepath.Join(filepath.Base(dir), name)), Origin: originOf(c),
		Folder: c.Folder, Parent: c.Parent, ForkedAt: c.ForkedAt,
		Transcript: archive.Transcript{Path: c.Path, Store: c.Store, StoreBorn: stamp.Born(c.Store), Stamp: im.stampOf(s, c), Changed: c.Changed},
	}
}

func originOf(c transcripts.Conversation) archive.Origin {
	o := archive.Origin{Agent: c.Agent.Client, Session: c.Session}
	if !c.InDatabase {
		o.File = stem(c.Path)
	}
	return o
}

// stem is a file's name without its extensions.
func stem(path string) string {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	return name
}
