package transcripts

import (
	"strings"

	"golang.org/x/mod/semver"
)

// claudeQueue follows what is typed while Claude Code works. Older versions
// hand that to the model in mid-turn, and record only how it went through their queue.
// The zero value is ready.
type claudeQueue struct {
	waiting, handedOver []string
}

// recordsQueued is a version from which on each such message has a record of its own.
const recordsQueued = "v2.1.100"

func (q *claudeQueue) apply(operation, content string) {
	switch operation {
	case "enqueue":
		// A command waits for the end of the turn, and the JSON says that a task has ended.
		if !strings.HasPrefix(content, "/") && !strings.HasPrefix(content, `{"task_id":`) {
			q.waiting = append(q.waiting, content)
		}
	case "remove":
		q.handedOver = append(q.handedOver, q.waiting...)
		q.waiting = nil
	default: // they start a turn of their own, or go back to the editor
		q.waiting = nil
	}
}

// heard gives the messages that the agent got since it last spoke, unless they will have records.
func (q *claudeQueue) heard(version string) []string {
	messages := q.handedOver
	q.handedOver = nil
	if len(messages) == 0 || semver.Compare("v"+version, recordsQueued) >= 0 {
		return nil
	}
	return messages
}
