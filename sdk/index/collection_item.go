package index

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/engine/markdown"
	"github.com/brainspike/brainspike/internal/layerfile"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/internal/statefile"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/text"
)

// entryMeta is what an entry's crumb needs beside its Hit.
type entryMeta struct {
	Location string
	Line     int      `json:",omitempty"`
	Labels   []string `json:",omitempty"`
	Author   string   `json:",omitempty"`
	ByKey    bool     `json:",omitempty"`
	Summary  string   `json:",omitempty"`
	// Whole is true if the entry is all that its location holds, so that the headings
	// of its body can be found there.
	Whole bool `json:",omitempty"`
}

// itemsOf leaves out repeated keys, and entries of a file that a cloned repository
// has linked to one of the user's.
func itemsOf(s sdk.Scope, entries []Entry) []Item {
	atLocation := map[string]int{}
	for _, e := range entries {
		atLocation[e.Location]++
	}
	escapes := map[string]bool{}
	for location := range atLocation {
		escapes[location] = layerfile.Escapes(s.Root, s.MainRoot, s.Path(location))
	}
	var items []Item
	taken := map[string]bool{}
	masked := map[string]int{}
	for _, e := range entries {
		e.Key = cmp.Or(e.Key, e.Title)
		if e.Key == "" || taken[e.Key] || escapes[e.Location] {
			continue
		}
		taken[e.Key] = true
		e.Key = e.maskedKey(masked)
		items = append(items, e.item(s, e.Location != "" && atLocation[e.Location] == 1 && e.Line <= 1))
	}
	return items
}

// maskedKey masks a key that is a title or a URL. Keys that differ only in their secrets
// get a number, for which uses counts each masked key.
func (e Entry) maskedKey(uses map[string]int) string {
	key := maskAddress(e.Key)
	if e.Key == e.Title {
		key = redact.Mask(e.Key)
	}
	if key == e.Key {
		return key
	}
	if uses[key]++; uses[key] > 1 {
		return key + "#" + strconv.Itoa(uses[key])
	}
	return key
}

// item reads the body as package folder reads a page, so that both rank alike.
func (e Entry) item(s sdk.Scope, whole bool) Item {
	path := e.pagePath(s, whole)
	markup := path
	if !markdown.IsNote(markup) {
		markup = "entry.md"
	}
	note := markdown.Parse(markup, []byte(e.Body))
	// A title that was copied from a heading still has that heading's markup.
	if e.Title != "" && strings.Contains(e.Body, "# "+e.Title) {
		headings := markdown.Parse("entry.md", []byte("# "+e.Title)).Headings
		if len(headings) > 0 {
			e.Title = cmp.Or(headings[0].Text, e.Title)
		}
	}
	meta, _ := json.Marshal(e.meta(whole)) // strings cannot fail
	item := Item{
		Key: e.Key, Title: e.Title, Path: note.Names(path), Description: note.Description, Time: e.Time,
		Family: statefile.Digest(e.Title, e.Body), Meta: string(meta), text: e.Title + "\n" + e.Body,
	}
	// A page that was given another title, such as its file's name, is found by its own too.
	if path != "" && note.Title != e.Title && note.Title != markdown.Stem(path) {
		item.Path += " " + note.Title
	} else if note.Name != "" && note.Name != e.Title {
		item.Description += "\n" + note.Name
	}
	for _, section := range note.Sections {
		item.Sections = append(item.Sections, Section(section))
	}
	// A body past the limits of a page is found by its title alone.
	for _, link := range note.Links {
		item.Links = append(item.Links, Link{Canonical: link.Canonical})
	}
	for _, link := range text.Links(e.Key + "\n" + e.Location + "\n" + e.Title) {
		item.Links = append(item.Links, Link{Canonical: link.Canonical})
	}
	// The host takes no link with a secret from a prompt, so such a link would never be asked for.
	item.Links = slices.DeleteFunc(item.Links, func(l Link) bool { return redact.Mask(l.Canonical) != l.Canonical })
	item.Links = append(item.Links, Link{Canonical: keyLink(e.Key)})
	return item
}

// meta is masked, as the index keeps it in the clear.
func (e Entry) meta(whole bool) entryMeta {
	meta := entryMeta{Location: maskAddress(cmp.Or(e.Location, e.Key)), Line: e.Line, Author: redact.Mask(e.Author), ByKey: e.ByKey, Whole: whole}
	meta.Summary = redact.Mask(e.Summary)
	for _, label := range e.Labels {
		meta.Labels = append(meta.Labels, redact.Mask(label))
	}
	return meta
}

// maskAddress masks a URL. A path or an id stays whole, because it has to be opened.
func maskAddress(s string) string {
	if strings.Contains(s, "://") {
		return redact.Mask(s)
	}
	return s
}

// pagePath is the path whose words name the entry, if it has one. The name of a file
// that holds many entries says nothing about any of them.
func (e Entry) pagePath(s sdk.Scope, whole bool) string {
	path := e.Key
	if whole && markdown.IsNote(e.Location) {
		path = e.Location
	}
	switch {
	case !markdown.IsNote(path) || strings.Contains(path, "://"):
		return ""
	case paths.Within(s.Root, path):
		return strings.TrimPrefix(path, s.Root)
	case filepath.IsAbs(path):
		return filepath.Base(path)
	}
	return path
}

// completeCrumb adds what the index kept of an entry.
func completeCrumb(s sdk.Scope, h Hit, c *sdk.Crumb) {
	var meta entryMeta
	debuglog.Dropped("read an entry's location", json.Unmarshal([]byte(h.Meta), &meta))
	c.Location = meta.Location
	c.Line = meta.Line
	c.Labels = meta.Labels
	c.Author = meta.Author
	c.ByKey = meta.ByKey
	c.Summary = meta.Summary
	if !meta.Whole {
		c.Section = ""
	}
	if filepath.IsLocal(meta.Location) {
		path := filepath.Join(s.Root, meta.Location)
		if _, err := os.Stat(path); err == nil {
			c.Location = path
		}
	}
	if h.Time.Unix() > 0 {
		c.Time = h.Time
	}
}
