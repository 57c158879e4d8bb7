package lessons

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/clock"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/internal/statefile"
)

// ErrNotNew is for a proposal that is a lesson or a proposal already, or was rejected or forgotten.
var ErrNotNew = errors.New("this was proposed or saved before")

// Proposal is a lesson that waits for the user's yes. No agent is shown it.
type Proposal struct {
	Lesson
	// Quotes are the user's words that it rests on.
	Quotes []Quote `json:"quotes,omitempty"`
	// Replaces is the key of the lesson that it would retire, if any.
	Replaces string `json:"replaces,omitempty"`
	// Rejected is true once the user has said no. Its quotes are then gone.
	Rejected bool `json:"rejected,omitempty"`
}

// Quote is something that the user said.
type Quote struct {
	// Key is that of the exchange, as in "conversations:kq3w7ab2.14".
	Key  string `json:"key"`
	Text string `json:"text"`
}

func (s Store) proposalFile(id string) string {
	return filepath.Join(Folder(s.project), proposalsDir, id+".json")
}

func (p Proposal) checked() (_ Proposal, err error) {
	p.Quotes = slices.Clone(p.Quotes)
	for i, q := range p.Quotes {
		keys, err := checkedSources([]string{q.Key})
		if err != nil {
			return p, err
		}
		p.Quotes[i] = Quote{keys[0], OneLine(redact.Mask(q.Text))}
		p.Sources = with(p.Sources, keys[0])
	}
	p.Lesson, err = p.Checked()
	return p, err
}

// Proposals gives those that wait, oldest first, and an error for each file that cannot be used.
func (s Store) Proposals() (pending []Proposal, broken []error) {
	pending, broken = s.AllProposals()
	return slices.DeleteFunc(pending, func(p Proposal) bool { return p.Rejected }), broken
}

// AllProposals is like [Store.Proposals], with the rejected ones too.
func (s Store) AllProposals() (list []Proposal, broken []error) {
	entries, _ := os.ReadDir(filepath.Join(Folder(s.project), proposalsDir)) // it appears with the first
	for _, e := range entries {
		if id, isJSON := strings.CutSuffix(e.Name(), ".json"); isJSON && isID(id) {
			if p, err := s.proposal(id); err != nil {
				broken = append(broken, err)
			} else {
				list = append(list, p)
			}
		}
	}
	slices.SortStableFunc(list, func(a, b Proposal) int { return a.Date.Compare(b.Date) })
	return list, broken
}

func (s Store) proposal(id string) (p Proposal, err error) {
	file := s.proposalFile(id)
	if !isID(id) || !exists(file) {
		return p, fmt.Errorf("%.60q: %w", id, ErrNotFound)
	}
	if err := statefile.ReadJSON(file, &p); err != nil {
		return p, err
	}
	p.ID, p.Project = id, s.project
	if p, err = p.checked(); err != nil {
		return p, fmt.Errorf("%s: %w", file, err)
	}
	return p, nil
}

// Propose keeps a proposal for the user to decide on. It returns [ErrNotNew] if it
// repeats another proposal, rejected or not, or a lesson that it does not replace.
func (s Store) Propose(p Proposal) (_ Proposal, err error) {
	p.Via, p.Project, p.Rejected = ByLearn, s.project, false
	p.ID = newID(s.project + "\n" + plain(p.Text))
	if p.Date.IsZero() {
		p.Date = clock.Now()
	}
	if p, err = p.checked(); err != nil {
		return p, err
	}
	err = s.change(func() error {
		known, _ := s.List() // a broken file costs no other lesson
		if p.Replaces != "" {
			old, err := s.Get(p.Replaces)
			if err != nil {
				return err
			}
			p.Replaces = old.Key()
			known = slices.DeleteFunc(known, func(l Lesson) bool { return l.ID == old.ID })
		}
		earlier, _ := s.AllProposals()
		for _, other := range earlier {
			known = append(known, other.Lesson)
		}
		if repeats(p.Text, known) || s.wasForgotten(p.Lesson) {
			return ErrNotNew
		}
		return statefile.SaveJSON(s.proposalFile(p.ID), p)
	})
	return p, err
}

// Accept makes a lesson of a proposal. The caller may have changed its text, triggers or reach.
func (s Store) Accept(p Proposal) (saved Saved, err error) {
	if p, err = p.checked(); err != nil {
		return saved, err
	}
	p.Via = ByLearn
	err = s.change(func() error {
		if _, err := s.proposal(p.ID); err != nil {
			return err
		}
		var replaces []string
		if _, err := s.Get(p.Replaces); err == nil { // it may have been forgotten since
			replaces = append(replaces, p.Replaces)
		}
		if saved, err = s.add(p.Lesson, replaces); err != nil {
			return err
		}
		return remove(s.proposalFile(p.ID))
	})
	return saved, err
}

// Reject turns a proposal down. Its text is kept, so that it is not proposed again.
func (s Store) Reject(id string) error {
	return s.EditProposal(id, func(p *Proposal) { p.Rejected, p.Quotes, p.Sources = true, nil, nil })
}

// EditProposal changes a proposal, which keeps its ID.
func (s Store) EditProposal(id string, edit func(*Proposal)) error {
	return s.change(func() error {
		p, err := s.proposal(id)
		if err != nil {
			return err
		}
		edit(&p)
		if p, err = p.checked(); err != nil {
			return err
		}
		return statefile.SaveJSON(s.proposalFile(id), p)
	})
}
