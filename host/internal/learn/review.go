package learn

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/history/lessons"
)

// errStopped is for a user who quit, or whose input ended.
var errStopped = errors.New("stopped")

// reviewer puts proposals before the user.
type reviewer struct {
	store lessons.Store
	in    *bufio.Reader
	out   io.Writer
	// acceptAll asks nothing.
	acceptAll bool
}

func (r reviewer) ask(question string) (string, error) {
	fmt.Fprint(r.out, question, " ")
	answer, err := r.in.ReadString('\n')
	if err != nil && answer == "" {
		fmt.Fprintln(r.out)
		return "", errStopped
	}
	return strings.TrimSpace(answer), nil
}

func (r reviewer) review(proposals []lessons.Proposal) error {
	for _, p := range proposals {
		// It may have been decided in `view` meanwhile.
		if err := r.decide(p); err != nil && !errors.Is(err, lessons.ErrNotFound) {
			return err
		}
	}
	return nil
}

func (r reviewer) decide(p lessons.Proposal) error {
	r.show(p)
	for !r.acceptAll {
		answer, err := r.ask("[a]ccept, [e]dit, [s]kip or [q]uit?")
		if err != nil {
			return err
		}
		switch strings.ToLower(answer) {
		case "a", "accept", "y", "yes":
			return r.accept(p)
		case "s", "skip", "n", "no":
			return r.store.Reject(p.ID)
		case "q", "quit":
			return errStopped
		case "e", "edit":
			if p, err = r.edit(p); err != nil {
				return err
			}
			r.show(p)
		}
	}
	return r.accept(p)
}

func (r reviewer) show(p lessons.Proposal) {
	fmt.Fprintf(r.out, "\n%s\n  when: %s\n", p.Text, words.Visible(strings.Join(p.When, ", ")))
	if old, err := r.store.Get(p.Replaces); err == nil {
		fmt.Fprintf(r.out, "  replaces: %q (%s)\n", old.Text, old.Key())
	}
	for _, q := range p.Quotes {
		fmt.Fprintf(r.out, "  you said: %q (%s)\n", q.Text, q.Key)
	}
}

func (r reviewer) accept(p lessons.Proposal) error {
	saved, err := r.store.Accept(p)
	if err != nil {
		return err
	}
	fmt.Fprintf(r.out, "Saved as %s.\n", saved.Key())
	if near := saved.Near; near != nil {
		fmt.Fprintf(r.out, "It is a near copy of %q, which `brainspike forget %s` removes.\n", near.Text, near.Key())
	}
	return nil
}

// edit gives the proposal back unchanged if the new text or a trigger is not valid.
func (r reviewer) edit(p lessons.Proposal) (lessons.Proposal, error) {
	text, err := r.ask("New text, or Enter to keep it:")
	if err != nil {
		return p, err
	}
	edited := p.Lesson
	edited.Text = cmp.Or(text, p.Text)
	var when []string
	for question := "New trigger, or Enter to keep them:"; ; question = "Another trigger, or Enter:" {
		trigger, err := r.ask(question)
		if err != nil {
			return p, err
		}
		if trigger == "" {
			break
		}
		when = append(when, trigger)
		edited.When = when
	}
	if edited, err = edited.Checked(); err != nil {
		fmt.Fprintln(r.out, "Nothing was changed:", err)
		return p, nil
	}
	p.Lesson = edited
	return p, r.store.EditProposal(p.ID, func(kept *lessons.Proposal) { kept.Lesson = edited })
}
