package keeper

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/scrub"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/paths"
)

// Request says what to forget. Only one field is set.
type Request struct {
	// Keys name exchanges or whole conversations, with or without the probe's name, or
	// lessons, with it.
	Keys []string
	// Matching is a text, in any letter case.
	Matching   string
	Before     time.Time
	Everything bool
}

// Forgetting is what a request will remove.
type Forgetting struct {
	Parts    []Part
	Removals []Removal
	matching string
}

// Part is what goes of one conversation.
type Part struct {
	archive.Selection
	// Subject is that of the conversation, or of the first exchange that goes.
	Subject string
	// IsCopy is true if it goes only because it repeats another part, as a fork does.
	IsCopy bool
}

func (p Part) String() string {
	key, what, when := p.ID, "the whole conversation", p.Ended
	switch {
	case p.Whole:
	case len(p.Exchanges) == 0:
		what = "its title"
	default:
		key, when = p.Key(p.Exchanges[0]), p.Exchanges[0].Ended
		what = fmt.Sprintf("%d of %s", len(p.Exchanges), render.Count(p.Count, "exchange", "exchanges"))
	}
	if p.IsCopy {
		what += ", as a copy"
	}
	return fmt.Sprintf("%s:%s  %s  %q, %s", Probe, key, when.Local().Format(time.DateOnly), p.Subject, what)
}

// IsEmpty reports whether nothing will go.
func (f Forgetting) IsEmpty() bool { return len(f.Parts)+len(f.Removals) == 0 }

// Plan finds what a request means in some projects, and changes nothing. An empty key
// stands for the global lessons.
func Plan(a *archive.Archive, projects []string, r Request) (f Forgetting, err error) {
	f.matching = strings.TrimSpace(r.Matching)
	for _, project := range projects {
		ofArchive, err := r.withoutLessons(project)
		if err != nil {
			return f, err
		}
		choose, err := ofArchive.chooser(a, project)
		if err != nil {
			return f, err
		}
		parts, err := selectIn(a, project, choose)
		if err != nil {
			return f, err
		}
		f.Parts = append(f.Parts, parts...)
	}
	reach, err := withGone(a, projects)
	if err != nil {
		return f, err
	}
	// A fork of a fork is found through the one between.
	for known := 0; known < len(f.Parts); {
		known = len(f.Parts)
		choose := copiesOf(a, f.Parts)
		for _, project := range reach {
			copies, err := selectIn(a, project, choose)
			if err != nil {
				return f, err
			}
			for _, part := range copies {
				part.IsCopy = true
				f.Parts = append(f.Parts, part)
			}
		}
	}
	for _, project := range projects {
		f.planLessons(project, r)
	}
	return f, nil
}

// withGone adds the projects whose folders are gone. An import or a move may have left a
// second copy of a conversation there, where nobody can run `forget`.
func withGone(a *archive.Archive, projects []string) ([]string, error) {
	others, err := a.KeptProjects()
	others = slices.DeleteFunc(others, func(key string) bool { return slices.Contains(projects, key) || paths.Exists(key) })
	return slices.Concat(projects, others), err
}

// chooser says what goes of a conversation.
type chooser struct {
	// mayConcern spares reading the conversations of which nothing can go.
	mayConcern func(archive.Head) bool
	// whole and title may be nil.
	whole    func(archive.Head) bool
	exchange func(archive.Head, archive.Exchange) bool
	title    func(string) bool
}

func (r Request) chooser(a *archive.Archive, project string) (chooser, error) {
	always := func(archive.Head) bool { return true }
	switch {
	case r.Everything:
		return chooser{mayConcern: always, whole: always}, nil
	case r.Matching != "":
		holds := func(text string) bool { return matches(text, r.Matching) }
		return chooser{mayConcern: always, title: holds, exchange: func(_ archive.Head, x archive.Exchange) bool {
			return holds(x.Branch) || slices.ContainsFunc(x.Steps, func(s archive.Step) bool { return holds(s.Text) })
		}}, nil
	case !r.Before.IsZero():
		return chooser{
			mayConcern: func(h archive.Head) bool { return h.Began.Before(r.Before.Add(24 * time.Hour)) },
			exchange:   func(_ archive.Head, x archive.Exchange) bool { return x.Began.Before(r.Before) },
		}, nil
	}
	return byKeys(a, project, r.Keys)
}

// matches takes any white space for any other, as a title shows it.
func matches(text, literal string) bool {
	return words.ContainsLiteral(archive.OneLine(text), archive.OneLine(literal))
}

// byKeys refuses all the keys if one names nothing.
func byKeys(a *archive.Archive, project string, keys []string) (chooser, error) {
	named := map[string]bool{} // IDs, sessions and the keys of exchanges
	concerned := map[string]bool{}
	for _, key := range keys {
		id, line := ParseKey(key)
		h, err := a.Find(project, id)
		var c archive.Conversation
		if err == nil {
			c, err = a.Load(h)
		}
		i, found := c.At(line)
		switch {
		case errors.Is(err, archive.ErrNotFound) || err == nil && line > 0 && !found:
			return chooser{}, fmt.Errorf("nothing of this project has the key %.100q; `brainspike search --json` gives the keys", key)
		case err != nil:
			return chooser{}, err
		case line > 0:
			named[h.Key(c.Exchanges[i])] = true
		default:
			named[id] = true
		}
		concerned[h.Session] = true
	}
	return chooser{
		mayConcern: func(h archive.Head) bool { return concerned[h.Session] },
		whole:      func(h archive.Head) bool { return named[h.ID] || named[h.Session] },
		exchange:   func(h archive.Head, x archive.Exchange) bool { return named[h.Key(x)] },
	}, nil
}

func selectIn(a *archive.Archive, project string, choose chooser) (parts []Part, err error) {
	heads, err := a.Heads(project)
	if err != nil {
		return nil, err
	}
	for _, h := range heads {
		if h.Count == 0 || !choose.mayConcern(h) {
			continue
		}
		c, err := a.Load(h)
		if err != nil {
			return nil, err
		}
		part := Part{Selection: archive.Selection{Head: h, Whole: choose.whole != nil && choose.whole(h)}}
		for i, x := range c.Exchanges {
			if !part.Whole && !choose.exchange(h, x) {
				continue
			}
			if len(part.Exchanges) == 0 {
				part.Subject = c.Titles()[i]
			}
			part.Exchanges = append(part.Exchanges, x)
		}
		if part.Whole || len(part.Exchanges) == 0 && choose.title != nil && choose.title(h.Title) {
			part.Subject = c.Subject()
		} else if len(part.Exchanges) == 0 {
			continue
		}
		parts = append(parts, part)
	}
	return parts, nil
}

// copiesOf chooses what repeats the parts: in their forks, in the conversations
// that they were forked from, or under a second name.
func copiesOf(a *archive.Archive, parts []Part) chooser {
	records, sessions, hashes, chosen := map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	whole := map[archive.Origin]bool{}
	for _, p := range parts {
		chosen[p.Project+p.ID] = true
		sessions[p.Session] = true
		sessions[cmp.Or(p.Parent, p.Session)] = true
		whole[p.Origin] = whole[p.Origin] || p.Whole
		for _, x := range p.Exchanges {
			chosen[p.Project+p.Key(x)] = true
			records[x.Record] = true
			for _, hash := range p.Buries(x) {
				hashes[hash] = true
			}
		}
	}
	return chooser{
		mayConcern: func(h archive.Head) bool {
			own, err := a.Records(h)
			return err != nil || sessions[h.Session] || sessions[h.Parent] || slices.ContainsFunc(own, func(record string) bool { return records[record] })
		},
		whole: func(h archive.Head) bool { return whole[h.Origin] && !chosen[h.Project+h.ID] },
		exchange: func(h archive.Head, x archive.Exchange) bool {
			return !chosen[h.Project+h.Key(x)] && h.IsAmong(x, hashes)
		},
	}
}

// Apply removes the parts from the archive, all or none, and then from our other files.
func (f Forgetting) Apply(a *archive.Archive) error {
	var errs []error
	if len(f.Parts) > 0 {
		var names []string
		var heads []archive.Head
		for _, p := range f.Parts {
			names = append(names, p.ID, p.Session)
			heads = append(heads, p.Head)
		}
		// This comes first, since it needs the text to find it.
		errs = append(errs, a.BlankSetAside(heads))
		err := a.Write(func(tx *archive.Tx) error {
			for _, p := range f.Parts {
				if err := tx.Forget(p.Selection); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return fmt.Errorf("%w; nothing was forgotten", err)
		}
		// A run of `learn` that was killed may have left what it sent.
		errs = append(errs, removeTraces(names), os.RemoveAll(paths.Cache("learn")))
	}
	for _, r := range f.Removals {
		errs = append(errs, r.apply())
	}
	if f.matching != "" {
		errs = append(errs, scrub.Text(f.matching))
	}
	return errors.Join(errs...)
}
