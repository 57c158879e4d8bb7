package learn

import (
	"path"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/brainspike/brainspike/host/internal/keeper"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/lessons"
)

// These are in bytes.
const (
	// A long message is mostly a paste, with the user's own words before or after it.
	messageStart, messageEnd = 900, 400
	// replyEnd is enough to tell what a correction corrects, or what "yes" agrees to.
	replyEnd = 160
	// A message up to maxBareAnswer, such as "yes", means something else after each reply.
	maxBareAnswer = 20
)

// message is one thing that the user said, as it is shown. The archive has masked it.
type message struct {
	conversation *archive.Head
	// line is its place in the conversation, and key names its exchange.
	line int
	key  string
	said time.Time
	text string
	// before is the end of the agent's reply before it.
	before string
	// copyHash is the same for a fork's copy of it, or empty.
	copyHash string
	// times counts how often the user has sent this wording, and isRepeat is true after the first.
	times    int
	isRepeat bool
}

// position tells a message from the others of its exchange.
func (m message) position() string { return m.conversation.ID + "." + strconv.Itoa(m.line) }

// wording is the same for messages that need to be read only once.
func (m message) wording() string {
	if len(m.text) <= maxBareAnswer {
		return m.before + "\n" + m.text
	}
	return m.text
}

// messagesOf gives the user's own words in a conversation. Their times never go back.
func messagesOf(c archive.Conversation) (messages []message) {
	head := c.Head
	var reply string
	var said time.Time
	for _, x := range c.Exchanges {
		if x.TakenBack {
			continue
		}
		if x.Began.After(said) {
			said = x.Began
		}
		for i, step := range x.Steps {
			if step.Kind == archive.Reply {
				reply = step.Text
			}
			if !step.ByUser() || strings.TrimSpace(step.Text) == "" {
				continue
			}
			m := message{
				conversation: &head, line: max(step.Line, x.Line), key: keeper.Probe + ":" + c.Key(x), said: said,
				text: shortened(step.Text, messageStart, messageEnd), before: shortened(reply, 0, replyEnd),
			}
			if hash := x.CopyHash(); hash != "" {
				m.copyHash = hash + strconv.Itoa(i)
			}
			messages = append(messages, m)
			reply = ""
		}
	}
	return messages
}

// shortened gives the two ends of a text, on one line.
func shortened(text string, start, end int) string {
	if len(text) <= start+end {
		return lessons.OneLine(text)
	}
	from := len(text) - end
	for from < len(text) && !utf8.RuneStart(text[from]) {
		from++
	}
	return lessons.OneLine(archive.Cut(text, start) + " […] " + text[from:])
}

// countEdits counts the kinds of file that were edited, so that a model can write a glob
// that matches something.
func countEdits(c archive.Conversation, counts map[string]int) {
	for _, x := range c.Exchanges {
		for _, step := range x.Steps {
			if step.Kind == archive.Edit && !path.IsAbs(step.Text) {
				const depth = 3
				folders := strings.Split(path.Dir(step.Text), "/")
				counts[path.Join(path.Join(folders[:min(len(folders), depth)]...), "**", "*"+path.Ext(step.Text))]++
			}
		}
	}
}

// withoutCopies drops what forks repeat, and marks what the user repeats.
func withoutCopies(all []message) (messages []message) {
	copies, times := map[string]bool{}, map[string]int{}
	for _, m := range all {
		if m.copyHash != "" && copies[m.copyHash] {
			continue
		}
		copies[m.copyHash] = true
		times[m.wording()]++
		m.isRepeat = times[m.wording()] > 1
		messages = append(messages, m)
	}
	for i, m := range messages {
		messages[i].times = times[m.wording()]
	}
	return messages
}
