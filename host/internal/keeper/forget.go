package keeper

import (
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
		copies, err := copiesOf(a, project, parts)
		if err != nil {
			return f, err
		}
		f.Parts = slices.Concat(f.Parts, parts, copies)
		f.planLessons(project, r)
	}
	return f, nil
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
		holds := func(text string) bool { return words.ContainsLiteral(text, r.Matching) }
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

// byKeys refuses all the keys if one names nothing.
func byKeys(a *archive.Archive, project string, keys []string) (chooser, error) {
	named := map[string]bool{} // IDs, sessions and the keys of exchanges
	concerned := map[string]bool{}
	for _, key := range keys {
		id, line := archive.ParseKey(strings.TrimPrefix(key, Probe+":"))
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

// copiesOf finds the same exchanges in the conversations that were forked from the parts,
// or that they were forked from.
func copiesOf(a *archive.Archive, project string, parts []Part) ([]Part, error) {
	records, hashes, chosen := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, p := range parts {
		for _, x := range p.Exchanges {
			records[x.Record], hashes[x.CopyHash()], chosen[p.Key(x)] = true, true, true
		}
	}
	if len(records) == 0 {
		return nil, nil
	}
	copies, err := selectIn(a, project, chooser{
		mayConcern: func(h archive.Head) bool {
			own, err := a.Records(h)
			return err != nil || slices.ContainsFunc(own, func(record string) bool { return records[record] })
		},
		exchange: func(h archive.Head, x archive.Exchange) bool {
			return x.Record != "" && hashes[x.CopyHash()] && !chosen[h.Key(x)]
		},
	})
	for i := range copies {
		copies[i].IsCopy = true
	}
	return copies, err
}

// Apply removes the parts from the archive, all or none, and then from our other files.
func (f Forgetting) Apply(a *archive.Archive) error {
	var errs []error
	if len(f.Parts) > 0 {
		var names []string
		err := a.Write(func(tx *archive.Tx) error {
			for _, p := range f.Parts {
				names = append(names, p.ID, p.Session)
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
	errs = append(errs, f.applyRemovals())
	if f.matching != "" {
		errs = append(errs, scrub.Text(f.matching))
	}
	return errors.Join(errs...)
}
