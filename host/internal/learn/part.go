package learn

import (
	"fmt"
	"strings"
	"time"
)

// These are in bytes.
const (
	// maxPart, with its last lines, stays under the 30,000 characters that Claude Code shows
	// of a command's output.
	maxPart = 28_000
	// maxMessages keeps a part short enough to be read with care.
	maxMessages = 14_000
	// A message beyond minTemplate that comes again word for word was not typed again.
	minTemplate = 200
)

// part is as many messages as a model reads at once.
type part struct {
	// covered are the messages that count as read after it, and shown those that it prints.
	covered, shown []message
}

// nextPart takes the first messages that fit beside a task. It shows none only if none of
// them is worth reading.
func nextPart(unread []message, task string) (p part) {
	room := min(maxMessages, maxPart-len(task))
	seen := map[string]bool{}
	for i, m := range unread {
		if isTemplate := m.isRepeat && len(m.text) > minTemplate; !isTemplate && !seen[m.wording()] {
			if room -= len(m.String()); room < 0 && len(p.shown) > 0 {
				break
			}
			seen[m.wording()] = true
			p.shown = append(p.shown, m)
		}
		p.covered = unread[:i+1]
	}
	return p
}

// countParts estimates how many parts some messages fill.
func countParts(unread []message) (n int) {
	for p := nextPart(unread, ""); len(p.shown) > 0; p = nextPart(unread, "") {
		unread = unread[len(p.covered):]
		n++
	}
	return n
}

func (p part) String() string {
	var text strings.Builder
	for _, m := range p.shown {
		text.WriteString(m.String())
	}
	return text.String()
}

func (m message) String() string {
	text := "\n" + m.key + " " + m.said.Local().Format(time.DateOnly)
	if m.times > 1 {
		text += fmt.Sprintf(" (sent %d times)", m.times)
	}
	if m.before != "" {
		text += "\n  agent: " + quoted(m.before)
	}
	return text + "\n  user: " + quoted(m.text) + "\n"
}
