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

// Titles gives each exchange's subject. That is its prompt's if it names one, and else the
// subject before it, since "B" and "yes, go on" name nothing. Titles are not stored, so none
// outlives the words that it came from.
func (c Conversation) Titles() []string {
	titles := make([]string, len(c.Exchanges))
	subject, named := c.Title, c.Title != ""
	for i, x := range c.Exchanges {
		title, names := subject, named
		if first := slices.IndexFunc(x.Steps, Step.IsSpeech); first >= 0 {
			own, ownNames := headline(x.Steps[first].opening())
			isPrompt := x.Steps[first].Kind == Prompt
			if isPrompt && (ownNames || !named && hasTerms(own)) || subject == "" {
				title, names = own, ownNames
			}
		}
		titles[i] = title
		if !x.TakenBack {
			subject, named = title, names
		}
	}
	return titles
}

// opening is the text that a title is taken from. A plan that was handed over has a heading.
func (s Step) opening() string {
	if _, sent, _ := strings.Cut(s.Text, ": "); s.Kind == Relayed && strings.HasPrefix(sent, "#") {
		heading, _, _ := strings.Cut(sent, "\n")
		return strings.TrimLeft(heading, "# ")
	}
	return s.Text
}

// Subject names the whole conversation.
func (c Conversation) Subject() string {
	titles := c.Titles()
	for _, isSubject := range []func(string) bool{text.NamesSubject, hasTerms} {
		for i, title := range titles {
			if isSubject(withoutMarkers(title)) && !c.Exchanges[i].TakenBack {
				return cmp.Or(c.Title, title)
			}
		}
	}
	return cmp.Or(titles...)
}

func hasTerms(title string) bool { return len(text.Terms(withoutMarkers(title))) > 0 }

func withoutMarkers(s string) string { return strings.ReplaceAll(s, redact.Marker, "") }

// markup matches the tag that a text starts with, or a marker of something pasted.
var markup = regexp.MustCompile(`^\s*(<([A-Za-z][\w:.-]*)(\s[^<>]*)?>|\[(Image|Pasted text) #[^\]]*\])`)

// folders matches those of a long path, which would fill a title before the file's name.
var folders = regexp.MustCompile(`(\s)[@~]?/?(?:[\w.@()\[\]-]+/){3,}\b`)

// headline starts at the first sentence that names a subject, if there is one.
func headline(message string) (title string, names bool) {
	const maxMarkups = 8
	// New versions of a client bring new wrappers, so a title loses even those that are unknown.
	for range maxMarkups {
		found := markup.FindStringSubmatch(message)
		if found == nil {
			break
		}
		message = strings.Replace(message[len(found[0]):], "</"+found[2]+">", " ", 1)
	}
	message = folders.ReplaceAllString(Cut(message, 1000), "$1")
	title = OneLine(message)
	for _, sentence := range text.Sentences(message) {
		if at := strings.Index(title, sentence); at >= 0 && text.NamesSubject(withoutMarkers(sentence)) {
			return words.Headline(title[at:]), true
		}
	}
	title = words.Headline(title)
	return title, text.NamesSubject(withoutMarkers(title))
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
