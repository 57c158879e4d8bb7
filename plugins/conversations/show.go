package conversations

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/sdk"
)

// These bound what is shown, in bytes. The host would cut a long text at its end, which is
// where an exchange has its outcome.
const (
	maxShownPrompt  = 1500
	maxShownReply   = 3000
	maxShownCommand = 200
	maxShownSteps   = 5500
)

// show reads the conversation itself, so it never gives words that were removed from it.
func show(_ context.Context, s sdk.Scope, key string) (string, error) {
	for _, c := range list(s).Conversations {
		id, number, _ := strings.Cut(key, ".")
		line, err := strconv.Atoi(number)
		switch {
		case key == c.Session:
			return showExchange(s, c, 0)
		case err == nil && line > 0 && id == shortID(c):
			return showExchange(s, c, line)
		}
	}
	return "", sdk.ErrNoItem
}

// showExchange gives the exchange that starts at a line or, for 0, the first.
func showExchange(s sdk.Scope, c transcripts.Conversation, line int) (string, error) {
	var shown string
	for x, err := range exchanges(c, transcripts.Position{Before: max(0, line-1)}, "") {
		switch {
		case err != nil:
			return "", fmt.Errorf("read %s: %w", c.Path, err)
		case shown != "":
			return shown + "\nThe conversation goes on in conversations:" + keyOf(c, x.start()) + "\n", nil
		case line > 0 && x.start().Line() != line:
			return "", sdk.ErrNoItem
		}
		shown = heading(c, x) + "\n\n" + strings.Join(fit(steps(x, worktrees(s.MainRoot))), "\n") + "\n"
	}
	if shown == "" {
		return "", sdk.ErrNoItem
	}
	return shown, nil
}

func heading(c transcripts.Conversation, x exchange) string {
	heading := "A conversation with " + c.Agent.Name
	if at := x.time(); !at.IsZero() {
		heading += ", " + at.Local().Format("2006-01-02 15:04")
	}
	// OpenCode's ids look like secrets, and would be masked.
	if redact.Mask(c.Session) != c.Session {
		return heading
	}
	return heading + ", session " + c.Session
}

// steps gives a paragraph for each thing that was said or done.
func steps(x exchange, roots []string) (all []string) {
	for _, e := range x.entries {
		switch {
		case e.Kind == transcripts.Prompt:
			all = append(all, "User: "+shorten(e.Text, maxShownPrompt)+"\n")
		case e.Kind == transcripts.Reply:
			all = append(all, "Agent: "+shorten(e.Text, maxShownReply)+"\n")
		case e.Kind == transcripts.Command && e.Text != "":
			all = append(all, "Ran: "+oneLine(shorten(e.Text, maxShownCommand)))
		case e.Kind == transcripts.Edit:
			all = append(all, "Edited: "+cmp.Or(fromTop(roots, e.Text), e.Text))
		case e.Kind == transcripts.Failure:
			all = append(all, "Failed: "+cmp.Or(e.Text, "with no message that names a cause"))
		}
	}
	return slices.Compact(all)
}

func shorten(s string, limit int) string {
	s = redact.Mask(s)
	if len(s) <= limit {
		return s
	}
	return cutAtSpace(s, limit) + " […]"
}

// fit keeps the prompt and the outcome, then each failure with the step before it and the
// two after it, and then as many of the other steps as there is room for, the latest first.
func fit(steps []string) (kept []string) {
	const gap = "[…]"
	last := len(steps) - 1
	wanted := []int{0, last}
	for i, step := range slices.Backward(steps) {
		if strings.HasPrefix(step, "Failed: ") {
			wanted = append(wanted, i, max(i-1, 0), min(i+1, last), min(i+2, last))
		}
	}
	for i := range slices.Backward(steps) {
		wanted = append(wanted, i)
	}
	room := maxShownSteps
	taken := make([]bool, len(steps))
	for _, i := range wanted {
		if size := len(steps[i]) + len(gap) + 2; !taken[i] && size <= room {
			taken[i] = true
			room -= size
		}
	}
	for i, step := range steps {
		if !taken[i] {
			step = gap
		}
		kept = append(kept, step)
	}
	return slices.Compact(kept)
}
