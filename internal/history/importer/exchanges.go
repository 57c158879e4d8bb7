package importer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/mask"
	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/redact"
)

// These are in bytes.
const (
	// maxMessage is how much of one message is kept. The rest is a paste.
	maxMessage = 64 << 10
	// maxCommand leaves out most of a file that a command writes.
	maxCommand = 1 << 10
	// maskMargin is masked beyond a limit, since half a secret would not be recognised.
	maskMargin = 1 << 10
	// An exchange goes on in a new one after maxExchange of speech, where no message
	// counts for more than maxCounted.
	maxExchange = 32 << 10
	maxCounted  = 16 << 10
)

// builder turns the entries of one transcript into masked exchanges.
type builder struct {
	// fromTop shortens the path of a file in the project, and gives "" for any other.
	fromTop func(string) string
	// undated is the time of an entry that has none.
	undated time.Time

	exchanges []archive.Exchange
	masker    mask.Conversation
	// asked and replied are the last words of each side, unmasked.
	asked, replied string
	line, speech   int
	links          []string
	// calls gives the steps of each call of the last exchange, and tools the name of each
	// that is neither a command nor an edit. A step with no kind is left out in the end.
	calls map[string][]int
	tools map[string]string
}

func (b *builder) build(t transcripts.Transcript) (title string, exchanges []archive.Exchange) {
	for _, e := range t.Entries {
		if b.startsExchange(e) {
			b.exchanges = append(b.exchanges, archive.Exchange{Line: e.Line(), Record: e.ID, TakenBack: e.TakenBack})
			b.speech = 0
			b.calls = map[string][]int{}
			b.tools = map[string]string{}
		}
		b.line = e.Line()
		b.add(&b.exchanges[len(b.exchanges)-1], e)
	}
	for _, x := range b.exchanges {
		x.Steps = slices.Compact(slices.DeleteFunc(x.Steps, func(s archive.Step) bool { return s.Kind == "" }))
		if x.Ended.IsZero() {
			x.Began, x.Ended = b.undated.UTC(), b.undated.UTC()
		}
		if len(x.Steps) > 0 {
			exchanges = append(exchanges, x)
		}
	}
	return archive.OneLine(archive.Cut(b.masker.Message(t.Title, ""), 200)), exchanges
}

func (b *builder) startsExchange(e transcripts.Entry) bool {
	if len(b.exchanges) == 0 {
		return true
	}
	// An exchange is known by its first record, so no record is split.
	if e.Line() <= b.line {
		return false
	}
	startsTurn := e.Kind == transcripts.Prompt || e.Kind == transcripts.Relayed
	return startsTurn || e.TakenBack != b.exchanges[len(b.exchanges)-1].TakenBack || e.Kind == transcripts.Reply && b.speech > maxExchange
}

func (b *builder) add(x *archive.Exchange, e transcripts.Entry) {
	if !e.Time.IsZero() {
		x.Ended = e.Time.UTC()
		x.Began = cmp.Or(x.Began, x.Ended)
	}
	if e.Branch != "" && e.Branch != x.Branch {
		x.Branch = redact.Mask(e.Branch)
	}
	switch e.Kind {
	case transcripts.Prompt:
		b.say(x, archive.Prompt, e)
	case transcripts.Answer:
		b.say(x, archive.Answer, e)
	case transcripts.Reply:
		b.say(x, archive.Reply, e)
	case transcripts.Relayed:
		b.say(x, archive.Relayed, e)
	case transcripts.Link:
		// Claude Code repeats the record with every later turn.
		if !slices.Contains(b.links, e.Text) {
			b.links = append(b.links, e.Text)
			x.Steps = append(x.Steps, archive.Step{Kind: archive.Link, Text: redact.Mask(e.Text), Line: e.Line()})
		}
	case transcripts.Command:
		b.call(x, e, archive.Step{Kind: archive.Command, Text: b.command(e.Text)})
	case transcripts.Edit:
		b.call(x, e, archive.Step{Kind: archive.Edit, Text: redact.Mask(cmp.Or(b.fromTop(e.Text), e.Text))})
	case transcripts.Tool:
		b.tools[e.Call] = e.Text
		step := archive.Step{Kind: archive.Tool, Text: e.Text}
		if !strings.HasPrefix(e.Text, "mcp") {
			step = archive.Step{}
		}
		b.call(x, e, step)
	case transcripts.Failure:
		b.fail(x, e)
	case transcripts.Refusal:
		for _, i := range b.calls[e.Call] {
			x.Steps[i] = archive.Step{Kind: archive.Refusal, Text: cmp.Or(x.Steps[i].Text, b.tools[e.Call])}
		}
	case transcripts.Compaction:
		x.Steps = append(x.Steps, archive.Step{Kind: archive.Compaction})
	}
}

func (b *builder) say(x *archive.Exchange, kind archive.Kind, e transcripts.Entry) {
	masked := b.message(kind, archive.Cut(e.Text, maxMessage+maskMargin))
	b.speech += min(len(e.Text), maxCounted)
	x.Steps = append(x.Steps, archive.Step{Kind: kind, Text: archive.Shorten(masked, maxMessage), Line: e.Line()})
}

// message masks a text with the one before it in view, since only a question may tell that
// its answer is a password.
func (b *builder) message(kind archive.Kind, text string) string {
	before := b.replied
	if kind == archive.Reply {
		before, b.replied, b.asked = b.asked, text, ""
	} else {
		b.asked = text
	}
	return b.masker.Message(text, before)
}

func (b *builder) command(text string) string {
	return archive.Shorten(b.masker.Command(archive.Cut(text, maxCommand+maskMargin)), maxCommand)
}

func (b *builder) call(x *archive.Exchange, e transcripts.Entry, step archive.Step) {
	if len(b.calls[e.Call]) == 0 || e.Call == "" {
		x.Calls++
		b.calls[e.Call] = nil
	}
	b.calls[e.Call] = append(b.calls[e.Call], len(x.Steps))
	x.Steps = append(x.Steps, step)
}

// fail notes why a command failed. Any other call that failed did nothing, and is dropped.
func (b *builder) fail(x *archive.Exchange, e transcripts.Entry) {
	for _, i := range b.calls[e.Call] {
		if x.Steps[i].Kind == archive.Command {
			x.Steps = append(x.Steps, archive.Step{Kind: archive.Failure, Text: b.command(e.Text)})
			return
		}
		if x.Steps[i].Kind != archive.Refusal {
			x.Steps[i] = archive.Step{}
		}
	}
}
