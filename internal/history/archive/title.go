package archive

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/redact"
)

// Titles gives each exchange's subject: the latest prompt that has one, since "yes, go on"
// names nothing. Titles are not stored, so none outlives the words that it came from.
func (c Conversation) Titles() []string {
	titles := make([]string, len(c.Exchanges))
	subject := c.Title
	for i, x := range c.Exchanges {
		first := slices.IndexFunc(x.Steps, Step.IsSpeech)
		if first < 0 {
			titles[i] = subject
			continue
		}
		own := headline(x.Steps[first].Text)
		if x.Steps[first].Kind == Prompt && hasSubject(own) || subject == "" {
			titles[i] = own
		} else {
			titles[i] = subject
		}
		if !x.TakenBack {
			subject = titles[i]
		}
	}
	return titles
}

// Subject names the whole conversation.
func (c Conversation) Subject() string {
	titles := c.Titles()
	for i, title := range titles {
		if hasSubject(title) && !c.Exchanges[i].TakenBack {
			return cmp.Or(c.Title, title)
		}
	}
	return cmp.Or(titles...)
}

func hasSubject(title string) bool {
	return len(text.Terms(strings.ReplaceAll(title, redact.Marker, ""))) > 0
}

// markup matches the tag that a text starts with, or a marker of something pasted.
var markup = regexp.MustCompile(`^\s*(<([A-Za-z][\w:.-]*)(\s[^<>]*)?>|\[(Image|Pasted text) #[^\]]*\])`)

func headline(message string) string {
	const maxMarkups = 8
	// New versions of a client bring new wrappers, so a title loses even those that are unknown.
	for range maxMarkups {
		found := markup.FindStringSubmatch(message)
		if found == nil {
			break
		}
		message = strings.Replace(message[len(found[0]):], "</"+found[2]+">", " ", 1)
	}
	return words.Headline(OneLine(Cut(message, 1000)))
}

// OneLine joins the words of a text with single spaces.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// Cut keeps at most limit bytes, and no part of a word unless that word is very long.
func Cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	if space := strings.LastIndexAny(s[:limit], " \t\n"); space > limit/2 {
		return s[:space]
	}
	return strings.ToValidUTF8(s[:limit], "")
}

// Shorten is Cut with a mark where text was left out.
func Shorten(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return Cut(s, limit) + " […]"
}
