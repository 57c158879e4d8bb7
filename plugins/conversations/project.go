package conversations

import (
	"cmp"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/importer"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

// project is what a resident knows of one project between requests.
type project struct {
	key   string
	index index.Layer

	// importing guards importer. An import is slow, so no request waits for this lock.
	importing sync.Mutex
	importer  importer.Importer

	// toImport counts the transcripts of the latest import, for its progress bar.
	toImport atomic.Int64

	mu sync.Mutex
	// settings are those of the latest request.
	settings importer.Settings
	// problems are those of the latest import.
	problems []sdk.Problem
	// removed holds the IDs and sessions of conversations that lost text, until the host is told.
	removed []string
}

// projects holds a *project for each index.
var projects sync.Map

func projectOf(s sdk.Scope) (*project, error) {
	keep, err := importer.KeepIn(s.Settings)
	if err != nil {
		return nil, err
	}
	fresh := &project{key: cmp.Or(s.Project, s.MainRoot)}
	fresh.index = index.Layer{CacheDir: s.CacheDir, ID: indexID(s), NewReader: func() index.Reader { return &reader{project: fresh} }}
	known, _ := projects.LoadOrStore([2]string{s.CacheDir, fresh.index.ID}, fresh)
	p := known.(*project)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.settings = importer.Settings{
		Project: p.key, Keep: keep, Isolate: s.Isolate, Exclude: s.ExcludeProjects, Off: s.Off, OffFolders: s.OffFolders, CacheDir: s.CacheDir,
	}
	return p, nil
}

func (p *project) wanted() importer.Settings {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.settings
}

// survey finds the project's transcripts.
func (p *project) survey() *importer.Survey {
	p.importing.Lock()
	defer p.importing.Unlock()
	p.importer.Settings = p.wanted()
	return p.importer.Survey()
}

func (p *project) noteRemoved(ids []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.removed = append(p.removed, ids...)
}

func (p *project) takeRemoved() (ids []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	ids, p.removed = p.removed, nil
	return ids
}

// heads lists the conversations that can be found, the latest first.
func (p *project) heads(a *archive.Archive) (visible []archive.Head, err error) {
	settings := p.wanted()
	all, err := a.Heads(p.key)
	hidden := map[string]bool{}
	for _, h := range all {
		if _, known := hidden[h.Folder]; !known {
			hidden[h.Folder] = settings.Hides(h.Folder)
		}
		if h.Count > 0 && !hidden[h.Folder] {
			visible = append(visible, h)
		}
	}
	return visible, err
}

// load reads the conversation with that ID or session, if it can be found.
func (p *project) load(id string) (archive.Conversation, error) {
	var a archive.Archive
	defer a.Close()
	h, err := a.Find(p.key, id)
	if err == nil && p.wanted().Hides(h.Folder) {
		err = archive.ErrNotFound
	}
	var c archive.Conversation
	if err == nil {
		c, err = a.Load(h)
	}
	if errors.Is(err, archive.ErrNotFound) {
		return c, sdk.ErrNoItem
	}
	return c, err
}
