package publish

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/brainspike/brainspike/internal/engine/markdown"
	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/engine/vault"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/internal/regular"
	"github.com/brainspike/brainspike/internal/teamdb/store"
	"github.com/brainspike/brainspike/team/internal/filter"
)

var errPrivate = errors.New("the note is private")

// reader makes the pointers of one folder.
type reader struct {
	dir   string
	vault bool
	terms picker
}

func newReader(dir string) *reader { return &reader{dir: dir, vault: vault.Find(dir) != nil} }

func (r *reader) read(file string) (store.Pointer, error) {
	f, info, err := regular.Open(filepath.Join(r.dir, file))
	if err != nil {
		return store.Pointer{}, err
	}
	defer f.Close()
	if info.Size() > markdown.MaxFile {
		return store.Pointer{}, skipError(fmt.Sprintf("is over %d MiB", markdown.MaxFile>>20))
	}
	data, err := io.ReadAll(io.LimitReader(f, markdown.MaxFile))
	if err != nil {
		return store.Pointer{}, err
	}
	return r.pointer(file, data, info.ModTime())
}

func (r *reader) pointer(file string, data []byte, modified time.Time) (store.Pointer, error) {
	content := markdown.Decode(data)
	if strings.Contains(content, "\x00") { // PostgreSQL's text cannot hold it
		content = strings.ReplaceAll(content, "\x00", "")
		data = []byte(content)
	}
	note := markdown.Parse(file, data)
	if note.Skipped != nil {
		return store.Pointer{}, skipError(note.Skipped.Error())
	}
	if filter.IsPrivate(file, content, note) {
		return store.Pointer{}, errPrivate
	}
	note.Links = maskedLinks(note)
	note.ApplyVaultRules(file, r.vault)
	p := store.Pointer{Path: file, Title: title(note.Title), Date: day(note, modified)}
	r.terms.fill(&p, note)
	seen := map[string]bool{}
	for _, link := range note.Links {
		if sent := redact.Link(link.Canonical); !seen[sent] && len(p.Links) < store.MaxLinks {
			seen[sent] = true
			p.Links = append(p.Links, sent)
			p.Lines = append(p.Lines, int32(link.Line))
		}
	}
	return p, nil
}

// maskedLinks gives a note's links as the host would find them in a prompt. It masks line
// by line, so that each link keeps its line's number.
func maskedLinks(note markdown.Note) (links []markdown.Link) {
	lines := strings.Split(note.Text, "\n")
	done := 0
	for _, link := range note.Links {
		if link.Line == done {
			continue
		}
		done = link.Line
		for _, masked := range text.Links(redact.Mask(lines[link.Line-1])) {
			links = append(links, markdown.Link{Link: masked, Line: link.Line})
		}
	}
	return links
}

func title(s string) string {
	s = strings.Join(strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	runes := []rune(redact.Title(s))
	if len(runes) > store.MaxTitle {
		runes = append(runes[:store.MaxTitle-1], '…')
	}
	return string(runes)
}

// day is the note's own date, else the day on which it was last saved.
func day(note markdown.Note, modified time.Time) time.Time {
	for _, t := range []time.Time{note.Created, modified} {
		if 1000 <= t.Year() && t.Year() <= 9999 {
			return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
		}
	}
	return time.Unix(0, 0).UTC()
}
