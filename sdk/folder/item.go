package folder

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/engine/markdown"
	"github.com/brainspike/brainspike/internal/statefile"
	"github.com/brainspike/brainspike/sdk/index"
)

// item makes a file's item. False leaves the file out.
func (f Folder) item(file File, data []byte, modified time.Time) (index.Item, bool) {
	return f.itemOf(file, markdown.Parse(file.Path, data), modified)
}

// itemOf is item for a parsed file. The item's time is the note's own date, else the
// file's. A file that is skipped becomes an item with no text, so that Health can name it.
func (f Folder) itemOf(file File, note markdown.Note, modified time.Time) (index.Item, bool) {
	if cause := skipCause(file, note); cause != "" {
		return index.Item{Key: file.Path, Time: modified, Meta: facts{Skipped: cause}.before("")}, true
	}
	page := Page{File: file, Name: note.Name, Aliases: note.Aliases, Tags: note.Tags, Private: note.Private}
	if f.Personal {
		note.ApplyVaultRules(file.Path, f.vaults[file.Root] != nil)
	}
	item := index.Item{
		Title: note.Title, Path: note.Names(file.Rel()), Description: note.Description, Time: cmp.Or(note.Created, modified),
		Family: statefile.Digest(note.Title, note.Text),
	}
	// A vault's note goes by its file's name, and its own title is searched too.
	if page.Name != "" && page.Name != note.Title {
		item.Description += "\n" + page.Name
	}
	for _, s := range note.Sections {
		item.Sections = append(item.Sections, index.Section(s))
	}
	for _, l := range note.Links {
		item.Links = append(item.Links, index.Link{Canonical: l.Canonical, Line: l.Line})
	}
	keep := f.Edit == nil || f.Edit(page, &item)
	item.Key = file.Path
	known := facts{Status: note.Status}
	if markdown.IsChat(file.Path, note.Text) {
		known.Status = markdown.Status{Word: chatStatus}
	}
	if note.Garbled != nil {
		known.Garbled = note.Garbled.Error()
	}
	item.Meta = known.before(item.Meta)
	return item, keep
}

func skipCause(file File, note markdown.Note) string {
	if note.Skipped != nil {
		return note.Skipped.Error()
	}
	// The protocol carries only UTF-8, so the crumb would name a file that does not exist.
	if !utf8.ValidString(file.Path) {
		return "has a name that is not UTF-8"
	}
	return ""
}

// chatStatus marks an exported chat. It holds guesses, so it ranks as a retired page does.
const chatStatus = "exported chat"

// facts are what this package keeps about a page. They go before the probe's own Meta.
type facts struct {
	Status markdown.Status `json:",omitzero"`
	// Skipped and Garbled complete a sentence that starts with the file's path.
	Skipped string `json:",omitempty"`
	Garbled string `json:",omitempty"`
}

// factsMark stands before and after the facts. JSON never holds it.
const factsMark = "\x1f"

func (known facts) before(meta string) string {
	if known == (facts{}) && !strings.HasPrefix(meta, factsMark) {
		return meta
	}
	encoded, _ := json.Marshal(known) // strings cannot fail
	return factsMark + string(encoded) + factsMark + meta
}

// cutFacts undoes before.
func cutFacts(meta string) (facts, string) {
	rest, ok := strings.CutPrefix(meta, factsMark)
	if !ok {
		return facts{}, meta
	}
	var known facts
	encoded, own, _ := strings.Cut(rest, factsMark)
	debuglog.Dropped("read a page's facts", json.Unmarshal([]byte(encoded), &known))
	return known, own
}
