package speech

import "strings"

// element is a piece of markup with its closing tag.
type element struct {
	name, attributes, content string
	// first is true if only white space and dropped elements come before it.
	first bool
}

// attribute gives the value of the first of these attributes that is set.
func (e element) attribute(names ...string) string {
	for _, name := range names {
		if _, rest, found := strings.Cut(e.attributes, " "+name+`="`); found {
			value, _, _ := strings.Cut(rest, `"`)
			return value
		}
	}
	return ""
}

// replaceElements puts replace's result in the place of each element that wanted accepts.
// wanted sees the element before its content is known. Markup that is quoted as code stays,
// and so does a tag that is never closed.
func replaceElements(s string, wanted func(element) bool, replace func(element) string) string {
	if !strings.Contains(s, "</") {
		return s
	}
	var kept strings.Builder
	first, fenced := true, false
	keep := func(text string) {
		kept.WriteString(text)
		first = first && strings.TrimSpace(text) == ""
		fenced = fenced != (strings.Count(text, "```")%2 == 1)
	}
	// Each search for a missing tag reads to the end, so their number is bounded.
	const maxUnclosed = 64
	for unclosed := 0; unclosed < maxUnclosed; {
		before, rest, found := strings.Cut(s, "<")
		if !found {
			break
		}
		keep(before)
		e, body, isTag := openingTag(rest)
		e.first = first
		isCode := strings.HasSuffix(before, "`") && !strings.HasSuffix(before, "```")
		if isTag && !isCode && wanted(e) {
			content, after, closed := strings.Cut(body, "</"+e.name+">")
			if !closed {
				unclosed++
			} else if !fenced || !strings.Contains(after, "```") {
				e.content = content
				keep(replace(e))
				s = after
				continue
			}
		}
		keep("<")
		s = rest
	}
	return kept.String() + s
}

// openingTag reads the tag whose "<" came just before s, and gives the text after it.
func openingTag(s string) (e element, rest string, isTag bool) {
	end := strings.IndexAny(s, "<>")
	if end <= 0 || s[end] != '>' {
		return e, "", false
	}
	e.name = s[:end]
	if space := strings.IndexAny(e.name, " \r\n"); space >= 0 {
		e.name, e.attributes = s[:space], s[space:end]
	}
	return e, s[end+1:], e.name != "" && e.name[0] != '/'
}

// WithoutElements drops each element that has this tag.
func WithoutElements(s, tag string) string {
	return replaceElements(s, func(e element) bool { return e.name == tag }, func(element) string { return "" })
}

// between gives what the first element with this tag holds.
func between(s, tag string) (content string, found bool) {
	_, rest, _ := strings.Cut(s, "<"+tag+">")
	content, _, found = strings.Cut(rest, "</"+tag+">")
	if !found {
		return "", false
	}
	return strings.TrimSpace(content), true
}
