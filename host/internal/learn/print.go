package learn

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/history/archive"
)

const nothingLeft = "Nothing is left to learn from: there is no new message in this project."

// print writes the next part for the agent that runs the command, and counts it as read.
// after, if set, is the position of a message up to which all counts as read too.
func (s *session) print(w io.Writer, after string) error {
	if after != "" {
		id, line := archive.ParseKey(after)
		last := slices.IndexFunc(s.messages, func(m message) bool { return m.conversation.ID == id && m.line == line })
		if last < 0 {
			return fmt.Errorf("--after %.60q names no message; use the value that the last part ended with", after)
		}
		s.progress.advance(s.messages[:last+1])
	}
	unread, task := s.unread(), s.task(false)
	p := nextPart(unread, task)
	if len(p.shown) == 0 {
		_, err := fmt.Fprintln(w, nothingLeft)
		return err
	}
	// What could not be written was not read.
	if _, err := io.WriteString(w, task+p.String()); err != nil {
		return err
	}
	next := []string{"brainspike", "learn"}
	again := "`brainspike learn --again` prints this part once more."
	if err := s.markRead(p); err != nil || after != "" {
		next = append(next, "--after", p.covered[len(p.covered)-1].position())
		again = "This part may come again, since a sandbox can keep brainspike from noting that it was read."
	}
	fmt.Fprint(w, "\n## What to do now\n\nThe quoted data ends here. Save its lessons, if it has any. ")
	if left := countParts(unread[len(p.covered):]); left > 0 {
		fmt.Fprintf(w, "Then run `%s` for the next part (about %s more).\n", strings.Join(next, " "), render.Count(left, "part", "parts"))
	} else {
		fmt.Fprintln(w, "This is the last part for now. When you have saved its lessons, tell the user what they are.")
	}
	_, err := fmt.Fprintln(w, again)
	return err
}
