package keeper

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/host/internal/scrub"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/lessons"
	"github.com/brainspike/brainspike/internal/layerfile"
	"github.com/brainspike/brainspike/internal/regular"
)

// Projects lists every project of which anything is kept or forgotten.
func Projects(a *archive.Archive) ([]string, error) {
	keys, err := a.ProjectKeys()
	return slices.Compact(slices.Sorted(slices.Values(append(keys, lessons.Projects()...)))), err
}

// Removal is a lesson that will go, or a proposal or some of its quotes.
type Removal struct {
	// Project is empty for a global lesson.
	Project string
	// What describes it to the user.
	What  string
	apply func() error
}

// planLessons adds what goes of a project's lessons and proposals, once its Parts are known.
// Of the global lessons, it takes those that are named or hold the text.
func (f *Forgetting) planLessons(project string, r Request) {
	store := lessons.Open(project)
	chooses := func(l lessons.Lesson) bool {
		isOwn := l.Project == project
		return slices.Contains(r.Keys, l.Key()) || f.holds(l.Text) || slices.ContainsFunc(l.When, f.holds) ||
			isOwn && (r.Everything || l.Date.Before(r.Before))
	}
	all, _ := store.All() // the broken files come below
	for _, l := range all {
		if chooses(l) {
			f.remove(l.Project, describe(l, "a lesson"), func() error {
				return errors.Join(store.Delete(l.ID), scrub.Item(lessons.Probe, l.ID))
			})
		}
	}
	files, _ := lessons.Files(lessons.Folder(project)) // what cannot be listed cannot be removed
	for _, file := range files {
		if !slices.ContainsFunc(all, func(l lessons.Lesson) bool { return l.File == file }) && (r.Everything || f.holds(textOf(file))) {
			f.remove(project, file+", a lesson's file that cannot be used", func() error { return os.Remove(file) })
		}
	}
	proposals, _ := store.AllProposals()
	for _, p := range proposals {
		kept := slices.DeleteFunc(slices.Clone(p.Quotes), func(q lessons.Quote) bool { return f.holds(q.Text) || f.covers(q.Key) })
		switch {
		// A proposal must rest on the user's words.
		case chooses(p.Lesson), len(kept) == 0 && len(p.Quotes) > 0:
			f.remove(project, describe(p.Lesson, "a proposal"), func() error { return store.DeleteProposal(p) })
		case len(kept) < len(p.Quotes):
			f.remove(project, describe(p.Lesson, "only some quotes of this proposal"), func() error {
				return store.EditProposal(p.ID, func(p *lessons.Proposal) { p.Quotes, p.Sources = kept, nil })
			})
		}
	}
}

func describe(l lessons.Lesson, what string) string {
	if l.Global {
		what += ", for all projects"
	}
	return fmt.Sprintf("%s  %s  %q, %s", l.Key(), l.Date.Local().Format(time.DateOnly), l.Text, what)
}

// remove adds a removal once, since each project's store has the global lessons.
func (f *Forgetting) remove(project, what string, apply func() error) {
	if !slices.ContainsFunc(f.Removals, func(r Removal) bool { return r.Project == project && r.What == what }) {
		f.Removals = append(f.Removals, Removal{project, what, apply})
	}
}

func (f Forgetting) holds(text string) bool {
	return matches(text, f.matching)
}

// covers reports whether the exchange with that key will go.
func (f Forgetting) covers(key string) bool {
	id, line := ParseKey(key)
	return slices.ContainsFunc(f.Parts, func(p Part) bool {
		return (p.ID == id || p.Session == id) && (p.Whole || line == 0 || slices.ContainsFunc(p.Exchanges, func(x archive.Exchange) bool { return x.Line == line }))
	})
}

func textOf(file string) string {
	f, _, err := regular.Open(file)
	if err != nil {
		return ""
	}
	defer f.Close()
	data, _ := io.ReadAll(io.LimitReader(layerfile.WithoutBOM(f), 1<<20)) // a part may hold the text too
	return string(data)
}

// withoutLessons takes the keys of lessons and proposals out of a request. It refuses all the
// keys if one of those names nothing.
func (r Request) withoutLessons(project string) (Request, error) {
	var others []string
	for _, key := range r.Keys {
		if !strings.HasPrefix(key, lessons.Probe+":") {
			others = append(others, key)
			continue
		}
		store := lessons.Open(project)
		proposals, _ := store.AllProposals() // a broken one has no key
		if _, err := store.Get(key); err != nil && !slices.ContainsFunc(proposals, func(p lessons.Proposal) bool { return p.Key() == key }) {
			return r, err
		}
	}
	r.Keys = others
	return r, nil
}
