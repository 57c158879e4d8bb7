package conversations

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/history/errorline"
	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/sdk/text"
)

const (
	// maxSpeech is how much of one message is searched. The rest is a paste.
	maxSpeech = 16 << 10
	// An exchange goes on in a new one after maxExchange bytes of speech, or after
	// maxExchangeSpan bytes of its transcript. The last one is read again as it grows.
	maxExchange     = 32 << 10
	maxExchangeSpan = 4 << 20
)

// exchange is a prompt, and all that the agent said and did in answer.
type exchange struct {
	// title is the subject: the latest prompt that has one, since "yes, go on" names nothing.
	title string
	// entries is never empty. It has no edit that failed. A failure is a command's, and its
	// Text is only the line that tells what went wrong.
	entries []transcripts.Entry
	speech  int
}

func (x exchange) start() transcripts.Position { return x.entries[0].Position }

// time is that of the latest entry that has one.
func (x exchange) time() time.Time {
	for _, e := range slices.Backward(x.entries) {
		if !e.Time.IsZero() {
			return e.Time
		}
	}
	return time.Time{}
}

// exchanges reads a conversation from the start of an exchange. title is that of the
// exchange before it.
func exchanges(c transcripts.Conversation, from transcripts.Position, title string) iter.Seq2[exchange, error] {
	return func(yield func(exchange, error) bool) {
		current := exchange{title: title}
		previous := -1
		for e, err := range c.Entries(from) {
			if err != nil {
				yield(exchange{}, err)
				return
			}
			// An exchange is known by its first record, so no record is split.
			if e.Before != previous && current.endsBefore(e) {
				if !yield(current, nil) {
					return
				}
				current = exchange{title: current.title}
			}
			previous = e.Before
			current.add(e)
		}
		if len(current.entries) > 0 {
			yield(current, nil)
		}
	}
}

func (x exchange) endsBefore(e transcripts.Entry) bool {
	if len(x.entries) == 0 {
		return false
	}
	isLong := x.speech > maxExchange || e.Offset-x.start().Offset > maxExchangeSpan
	return e.Kind == transcripts.Prompt || e.Kind == transcripts.Reply && isLong
}

func (x *exchange) add(e transcripts.Entry) {
	switch e.Kind {
	case transcripts.Prompt, transcripts.Reply:
		x.speech += min(len(e.Text), maxSpeech)
		if x.title == "" || e.Kind == transcripts.Prompt && len(x.entries) == 0 {
			x.retitle(e.Text)
		}
	case transcripts.Failure:
		if !x.takeFailure(e.Call) {
			return
		}
		e.Text = redact.Mask(errorline.Find(e.Text))
	}
	x.entries = append(x.entries, e)
}

// takeFailure forgets the edits of a call that failed. It reports whether that call
// was a command.
func (x *exchange) takeFailure(call string) (wasCommand bool) {
	// A result follows its call closely, even among calls that run in parallel.
	const reach = 256
	for i := len(x.entries) - 1; i >= max(0, len(x.entries)-reach); i-- {
		switch e := x.entries[i]; {
		case e.Call != call:
		case e.Kind == transcripts.Command:
			return true
		case e.Kind == transcripts.Edit:
			x.entries = slices.Delete(x.entries, i, i+1)
		}
	}
	return false
}

// markup matches the tag that a text starts with, or a marker of something pasted.
var markup = regexp.MustCompile(`^\s*(<([A-Za-z][\w:.-]*)(\s[^<>]*)?>|\[(Image|Pasted text) #[^\]]*\])`)

const maxMarkups = 8

// retitle takes a message for the title, unless it names no subject.
func (x *exchange) retitle(message string) {
	message = redact.Mask(cutAtSpace(message, maxSpeech))
	// New versions of a client bring new wrappers, so a title loses even those that are unknown.
	for range maxMarkups {
		found := markup.FindStringSubmatch(message)
		if found == nil {
			break
		}
		message = strings.Replace(message[len(found[0]):], "</"+found[2]+">", " ", 1)
	}
	headline := words.Headline(oneLine(cutAtSpace(message, 1000)))
	if x.title == "" || len(text.Terms(strings.ReplaceAll(headline, redact.Marker, ""))) > 0 {
		x.title = headline
	}
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// cutAtSpace keeps at most limit bytes, and no part of a word unless that word is very long.
func cutAtSpace(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	if space := strings.LastIndexAny(s[:limit], " \t\n"); space > limit/2 {
		return s[:space]
	}
	return strings.ToValidUTF8(s[:limit], "")
}
