package probe

import (
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/plugins/internal/index"
	"github.com/brainspike/brainspike/plugins/internal/markdown"
	"github.com/brainspike/brainspike/sdk/text"
)

// describe gives a note the title, date and links that its owner would.
func describe(path string, inVault bool, note *markdown.Note, item *index.Item) {
	name := markdown.Stem(path)
	// A heading further down names a part, and {{title}} is a template's.
	titled := note.Front.Get("title", "name") != "" || len(note.Sections) > 0 && note.Sections[0].Heading != ""
	if inVault || !titled || strings.Contains(note.Title, "{{") {
		item.Title = name
		item.Description += "\n" + note.Front.Get("title")
	}
	if day, ok := dayIn(name); ok && note.Created.IsZero() {
		item.Time = day
	}
	// A clipping's body is a stranger's text, with links that were never opened.
	if page := text.Links(note.Source); len(page) > 0 && isClipping(path, note) {
		item.Links = slices.DeleteFunc(item.Links, func(l index.Link) bool { return l.Canonical != page[0].Canonical })
	}
}

func isClipping(path string, note *markdown.Note) bool {
	_, published := note.Front["published"]
	return published || strings.Contains(strings.ToLower(path), "/clippings/") ||
		slices.ContainsFunc(note.Tags, func(tag string) bool { return strings.EqualFold(strings.TrimPrefix(tag, "#"), "clippings") })
}

// dayIn reads the date that starts the name of a daily or a unique note. Unlike
// the file's time, it survives a sync or a copy.
func dayIn(name string) (time.Time, bool) {
	for _, layout := range []string{"2006-01-02", "200601021504"} {
		if t, err := time.ParseInLocation(layout, name[:min(len(name), len(layout))], time.Local); err == nil {
			return time.Date(t.Year(), t.Month(), t.Day(), 12, 0, 0, 0, time.Local), true
		}
	}
	return time.Time{}, false
}
