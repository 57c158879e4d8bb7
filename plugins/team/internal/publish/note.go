package publish

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/brainspike/brainspike/plugins/internal/markdown"
	"github.com/brainspike/brainspike/plugins/internal/source"
	"github.com/brainspike/brainspike/plugins/team/internal/scrub"
	"github.com/brainspike/brainspike/plugins/team/internal/store"
	"github.com/brainspike/brainspike/sdk/text"
)

// maxFile is the size of the largest note, in bytes.
const maxFile = 4 << 20

var errPrivate = errors.New("the note is private")

// reader makes the pointers of one folder.
type reader struct {
	dir   string
	vault bool
	terms picker
}

func newReader(dir string) *reader {
	r := &reader{dir: dir}
	for ; dir != "/" && !r.vault; dir = filepath.Dir(dir) {
		_, err := os.Stat(filepath.Join(dir, ".obsidian"))
		r.vault = err == nil
	}
	return r
}

func (r *reader) read(file string) (store.Pointer, error) {
	f, info, err := source.Open(filepath.Join(r.dir, file))
	if err != nil {
		return store.Pointer{}, err
	}
	defer f.Close()
	if info.Size() > maxFile {
		return store.Pointer{}, skipError(fmt.Sprintf("is over %d MiB", maxFile>>20))
	}
	data, err := io.ReadAll(io.LimitReader(f, maxFile))
	if err != nil {
		return store.Pointer{}, err
	}
	return r.pointer(file, markdown.Decode(data), info.ModTime())
}

// privateLine marks a note whose front matter is broken, or not at the very top.
var privateLine = regexp.MustCompile(`(?im)^\W*private\W*[:=]\W*(true|yes)\W*$`)

func (r *reader) pointer(file, content string, modified time.Time) (store.Pointer, error) {
	content = strings.ReplaceAll(content, "\x00", "") // PostgreSQL's text cannot hold it
	note := markdown.Parse(file, []byte(content))
	if note.Private || note.Front == nil && privateLine.MatchString(content[:min(len(content), 2000)]) {
		return store.Pointer{}, errPrivate
	}
	// A heading further down is part of the text, and names only that part.
	if r.vault || len(note.Sections) > 0 && note.Sections[0].Heading == "" {
		note.Title = cmp.Or(note.Front.Get("title"), markdown.Stem(file))
	}
	p := store.Pointer{Path: file, Title: title(note.Title), Date: day(note, file, modified)}
	r.terms.fill(&p, note)
	// The links in a clipped page are its author's: the user opened only the page.
	if page := text.Links(note.Source); len(page) > 0 && strings.Contains(strings.ToLower(fmt.Sprint(file, note.Tags)), "clippings") {
		note.Links = slices.DeleteFunc(note.Links, func(l markdown.Link) bool { return l.Canonical != page[0].Canonical })
	}
	seen := map[string]bool{}
	for _, link := range note.Links {
		if sent := scrub.Link(link.Canonical); !seen[sent] && len(p.Links) < store.MaxLinks {
			seen[sent] = true
			p.Links, p.Lines = append(p.Links, sent), append(p.Lines, int32(link.Line))
		}
	}
	return p, nil
}

func title(s string) string {
	s = strings.Join(strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
	runes := []rune(scrub.Title(s))
	if len(runes) > store.MaxTitle {
		runes = append(runes[:store.MaxTitle-1], '…')
	}
	return string(runes)
}

// day is the note's own date, else the one that starts its name, as a daily
// note's does, else the day on which it was last saved.
func day(note markdown.Note, file string, modified time.Time) time.Time {
	name := filepath.Base(file)
	named, _ := time.Parse(time.DateOnly, name[:min(len(name), len(time.DateOnly))])
	for _, t := range []time.Time{note.Created, named, modified} {
		if 1000 <= t.Year() && t.Year() <= 9999 {
			return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
		}
	}
	return time.Unix(0, 0).UTC()
}
