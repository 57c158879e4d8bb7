// Package markdown reads a page as people save it, in Markdown, AsciiDoc,
// reStructuredText or plain text: its title, front matter, sections and links.
// Time and memory are in proportion to the page's size.
package markdown

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/engine/text"
)

// Note is one parsed file. Lines count from 1, front matter included.
type Note struct {
	// Title is Name, else the first heading, else the file's name without its extension.
	Title string
	// Name is the title or name that the page declares, in its front matter or in the
	// fields of its markup. The fields down to Private come from the same places.
	Name string
	// Description is its description or summary.
	Description   string
	Aliases, Tags []string
	// Source is the page that a clipping came from.
	Source string
	// Created is its created or date, if that is unambiguous.
	Created time.Time
	// Private is true if private is set to anything other than false. It is also
	// true for a page that was Skipped, since that may have said so.
	Private bool
	// Status is set if the page says that it no longer holds.
	Status Status
	Front  Front
	// Text is the whole file without embedded data. Each line keeps its number.
	Text string
	// Sections cover everything after the front matter, in order.
	Sections []Section
	// Headings are those of the Sections.
	Headings []Heading
	// Links are in order, those in the front matter too.
	Links []Link
	// Skipped says which limit the page is past. Such a page has only a Title.
	Skipped error
	// Garbled says why some characters could not be read. The Title is then the
	// file's name, and only the words in ASCII can be found.
	Garbled error
}

// Section is a heading and the text up to the next one. The text before the first
// heading has none.
type Section = score.Section

// Heading is the heading of a section. The highest Level is 1.
type Heading struct {
	Text        string
	Level, Line int
}

// Link is a link and the line that holds it.
type Link struct {
	text.Link
	Line int
}

// Parse reads the contents of the file at path, in the markup that its name tells.
func Parse(path string, data []byte) Note {
	n, err := parse(path, data)
	if err != nil {
		return Note{Title: nameOf(path), Private: true, Skipped: err}
	}
	return n
}

func parse(path string, data []byte) (Note, error) {
	all, garbled := decode(data)
	all = withoutEncodedData(all)
	front, body, err := cutFront(all)
	if err != nil {
		return Note{}, err
	}
	head := all[:len(all)-len(body)]
	page := outline{path: path, body: body, fields: Front{}, garbled: garbled != nil}
	for key, values := range front {
		page.fields[key] = slices.Clip(values)
	}
	readerFor(path).read(&page)
	if len(page.headings) > MaxHeadings {
		return Note{}, errHeadings
	}

	n := page.fields.note()
	n.Front = front
	n.Garbled = garbled
	n.Text = all
	if len(page.body) != len(body) {
		n.Text = head + page.body
	}
	n.Sections, n.Headings = page.sections(1 + strings.Count(head, "\n"))
	n.Title = cmp.Or(n.Name, page.title, nameOf(path))
	if garbled != nil {
		n.Title = nameOf(path)
		n.Name = ""
		if strings.ContainsRune(n.Description, utf8.RuneError) {
			n.Description = ""
		}
	}
	n.Status = statusOf(n, page.fields)
	if hasTooManyTerms(n.Text) {
		return Note{}, errTerms
	}
	n.Links, err = links(n.Text)
	return n, err
}

// note gives a Note with what the fields declare.
func (f Front) note() Note {
	return Note{
		Name:        f.Get("title", "name"),
		Description: f.Get("description", "summary"),
		Aliases:     f.List("aliases", "alias"),
		Tags:        f.List("tags", "tag", "keywords", "taxonomies.tags"),
		Source:      f.Get("source"),
		Created:     date(f.Get("created", "date", "revdate")),
		Private:     f.isPrivate(),
	}
}

func (f Front) isPrivate() bool {
	for key, values := range f {
		if (key == "private" || strings.HasSuffix(key, ".private")) && slices.ContainsFunc(values, isYes) {
			return true
		}
	}
	return false
}

// isYes errs towards yes, since a misread "private" would publish a note.
func isYes(value string) bool {
	switch strings.ToLower(value) {
	case "", "false", "no", "n", "off", "0":
		return false
	}
	return true
}

func links(s string) ([]Link, error) {
	var found []Link
	number := 0
	for line := range strings.Lines(s) {
		number++
		for _, l := range text.Links(line) {
			found = append(found, Link{l, number})
		}
		if len(found) > MaxLinks {
			return nil, errLinks
		}
	}
	return found, nil
}

// Names gives the words that name a note beside its title: those of its path below
// its root, its aliases and its tags.
func (n Note) Names(rel string) string {
	names := slices.Concat([]string{strings.TrimSuffix(rel, filepath.Ext(rel))}, n.Aliases, n.Tags)
	return strings.ReplaceAll(strings.Join(names, " "), "/", " ")
}
