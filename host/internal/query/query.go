// Package query turns what the user or a tool asked into the text, terms and
// links that every probe is given.
package query

import (
	"strings"

	"github.com/brainspike/brainspike/internal/wire"
	"github.com/brainspike/brainspike/sdk/text"
)

// Query is made once for each event. With no terms and no links it is small
// talk, and no probe is asked.
type Query struct {
	// Text is valid UTF-8, at most wire.MaxText bytes of it.
	Text  string
	Terms []text.Term
	Links []text.Link
}

// New reads a prompt or a tool's search words.
func New(s string) Query {
	s = clip(s)
	links := text.Links(s)
	return Query{Text: s, Terms: text.Terms(withoutCommand(withoutLinks(s, links))), Links: links}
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
func clip(s string) string {
	if len(s) > wire.MaxText {
		const half, reach = wire.MaxText/2 - 1, 2048
		head, tail := s[:half], s[len(s)-half:]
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
