// Package query turns what the user or a tool asked into the text, terms and
// links that every probe is given. Secrets are masked first, so none of the three
// holds one.
package query

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/redact"
)

// MaxText is the most bytes of a prompt that are read.
const MaxText = 32 << 10

// Query is made once for each event. With no terms and no links it is small
// talk, and no probe is asked.
type Query struct {
	// Text is valid UTF-8, at most MaxText bytes of it.
	Text  string
	Terms []text.Term
	Links []text.Link
}

// New reads a prompt or a tool's search words.
func New(s string) Query {
	return read(s, func(s string) []text.Term { return text.Terms(withoutMentions(withoutCommand(s))) })
}

// Outright reads what a person or an agent searches for. Every word counts, so it
// is small talk only if it has nothing but stop words.
func Outright(s string) Query { return read(s, text.SearchTerms) }

// Literal reads a text that is to be found exactly. Its Text stays as typed, so that
// a person can look for the places that hold a leaked key. Its terms hold no secret.
func Literal(s string) Query {
	q := Outright(s)
	q.Text = clip(s, MaxText)
	return q
}

func read(s string, termsOf func(string) []text.Term) Query {
	// The first cut bounds the work. The second one removes its edges, where half a
	// secret may have escaped the mask.
	s = clip(redact.Mask(clip(s, 2*MaxText)), MaxText)
	links := text.Links(s)
	terms := termsOf(strings.ReplaceAll(withoutLinks(s, links), redact.Marker, " "))
	// A link that needs its secret to name a page cannot be compared with others.
	links = slices.DeleteFunc(links, func(l text.Link) bool { return strings.Contains(l.Canonical, url.PathEscape(redact.Marker)) })
	return Query{Text: s, Terms: terms, Links: links}
}

// SmallTalk reports whether there is nothing to ask a probe.
func (q Query) SmallTalk() bool { return len(q.Terms) == 0 && len(q.Links) == 0 }

// IsQuestion reports whether a prompt has a question mark that ends a sentence, or
// starts as an English question does.
func IsQuestion(s string) bool {
	first, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(s[:min(len(s), 16)])), " ")
	if slices.Contains([]string{"why", "how", "what", "what's", "where", "which", "who"}, first) {
		return true
	}
	return strings.ContainsAny(s, "？؟") || strings.HasSuffix(s, "?") || strings.Contains(s, "? ") || strings.Contains(s, "?\n")
}

// withoutMentions drops the paths of pages, and the names of subagents as Claude
// Code writes them: @"reviewer (agent)". The agent has those already, and their
// words would only find the files that lie beside them.
func withoutMentions(s string) string {
	const agentEnd = ` (agent)"`
	var b strings.Builder
	for s != "" {
		n := strings.IndexFunc(s, func(r rune) bool { return !isPathRune(r) })
		switch {
		case n < 0:
			n = len(s)
		case n == 0:
			_, n = utf8.DecodeRuneInString(s)
		}
		if start := s[:min(len(s), 80)]; strings.HasPrefix(start, `@"`) && strings.Contains(start, agentEnd) {
			n = strings.Index(start, agentEnd) + len(agentEnd)
		} else if !slices.Contains([]string{".md", ".mdx", ".mdc", ".rst", ".adoc"}, strings.ToLower(path.Ext(strings.TrimRight(s[:n], ".")))) {
			b.WriteString(s[:n])
		}
		s = s[n:]
	}
	return b.String()
}

func isPathRune(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("/._-~", r))
}

// withoutLinks also covers links with no scheme, which text.Terms takes for paths.
func withoutLinks(s string, links []text.Link) string {
	var b strings.Builder
	for _, l := range links {
		var before string
		before, s, _ = strings.Cut(s, l.Text)
		b.WriteString(before + " ")
	}
	return b.String() + s
}

// clip keeps both ends of a long text, since people write before or after what
// they paste. It cuts between words, as half a URL would name another page.
func clip(s string, limit int) string {
	if len(s) > limit {
		const reach = 2048
		half := limit/2 - 1
		head := s[:half]
		tail := s[len(s)-half:]
		if i := strings.LastIndexAny(head, " \t\n"); i > half-reach {
			head = head[:i]
		}
		if i := strings.IndexAny(tail[:reach], " \t\n"); i >= 0 {
			tail = tail[i+1:]
		}
		return strings.ToValidUTF8(head, "?") + "\n" + strings.ToValidUTF8(tail, "?")
	}
	return strings.ToValidUTF8(s, "?")
}

// withoutCommand drops a leading slash command, but not a path such as /etc/hosts.
func withoutCommand(s string) string {
	name, ok := strings.CutPrefix(strings.TrimSpace(s), "/")
	if !ok {
		return s
	}
	rest := strings.TrimLeft(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_:")
	if strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, ".") {
		return s
	}
	return rest
}
