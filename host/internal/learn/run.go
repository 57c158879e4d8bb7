package learn

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/history/lessons"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/statefile"
)

// lockRun lets one run at a time call a model, across all projects.
func lockRun(wait time.Duration) (unlock func(), err error) {
	unlock, err = statefile.Lock(paths.State("learn", "run.lock"), wait)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("another `brainspike learn` is running; try again when it has ended")
	}
	return unlock, err
}

// propose has an agent read the next part of some messages, and keeps what it proposes. Only
// then does the part count as read, so an interruption loses nothing.
func (s *session) propose(ctx context.Context, a agent, unread []message, out io.Writer) (kept []lessons.Proposal, err error) {
	task := s.task(true)
	p := nextPart(unread, task)
	answer, err := a.ask(ctx, s.project, task+p.String()+"\nThe quoted data ends here. Now answer with only the JSON.\n")
	if err != nil {
		return nil, err
	}
	suggestions, err := parseAnswer(answer)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", a.program, err)
	}
	// The user may have forgotten some of it while the model was reading.
	if err := s.reload(); err != nil {
		return nil, err
	}
	p.shown = slices.DeleteFunc(p.shown, func(shown message) bool {
		return !slices.ContainsFunc(s.messages, func(m message) bool { return m.key == shown.key })
	})
	for _, suggested := range suggestions {
		proposal, err := p.proposal(suggested)
		if err != nil {
			fmt.Fprintf(out, "  Refused %q: %v\n", render.Line(suggested.Text, lessons.MaxText), err)
			continue
		}
		if _, err := s.store.Get(proposal.Replaces); err != nil {
			proposal.Replaces = ""
		}
		proposal, err = s.store.Propose(proposal)
		switch {
		case errors.Is(err, lessons.ErrNotNew):
			fmt.Fprintf(out, "  Left out %q: %v\n", proposal.Text, err)
		case err != nil:
			return kept, err
		default:
			kept = append(kept, proposal)
		}
	}
	return kept, s.markRead(p)
}

// run has an agent read all that is unread, and passes the proposals of each part to decide.
func (s *session) run(ctx context.Context, a agent, out io.Writer, decide func([]lessons.Proposal) error) error {
	for done := 0; ; done++ {
		unread := s.unread()
		left := countParts(unread)
		if left == 0 {
			return nil
		}
		fmt.Fprintf(out, "Reading part %d of %d, from %s ...\n", done+1, done+left, unread[0].said.Local().Format(time.DateOnly))
		proposals, err := s.propose(ctx, a, unread, out)
		if err != nil {
			return fmt.Errorf("%w\nRun the command again to go on from this part", err)
		}
		if err := decide(proposals); err != nil {
			return err
		}
	}
}
