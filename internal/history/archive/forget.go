package archive

import (
	"os"
	"slices"
	"strconv"

	"github.com/brainspike/brainspike/internal/statefile"
)

// What is forgotten leaves only hashes, by which it is known when a transcript or an export
// offers it again.

func (o Origin) hash(part string) string { return statefile.Digest(o.Agent, o.Session, o.File, part) }

func (o Origin) wholeHash() string { return o.hash("") }
func (o Origin) titleHash() string { return o.hash("title") }

// An exchange with no record is known in a fork only by its words. The same words may also
// be said twice in one conversation, so such a hash says in which direction it holds.
const inForks, inParent = "in forks of", "in the parent"

// Buries gives the hashes that an exchange of this conversation leaves when it is forgotten.
func (h Head) Buries(x Exchange) []string { return h.hashes(x, inForks, inParent) }

// IsAmong reports whether an exchange of this conversation is one that left those hashes,
// or a copy of it.
func (h Head) IsAmong(x Exchange, buried map[string]bool) bool {
	return slices.ContainsFunc(h.hashes(x, inParent, inForks), func(hash string) bool { return buried[hash] })
}

func (h Head) hashes(x Exchange, asParent, asFork string) []string {
	if x.Record != "" {
		return []string{h.hash("exchange " + x.Record), x.CopyHash()}
	}
	var texts []string
	for _, s := range x.Steps {
		texts = append(texts, s.Text)
	}
	steps := statefile.Digest(texts...)
	// A line alone would name the next exchange, once the user has cut this one out of the
	// transcript. The first two hold if the exchange grows, and the one with its time if it moves.
	line, began := strconv.Itoa(x.Line), strconv.FormatInt(x.Began.UnixMilli(), 10)
	hashes := []string{h.hash(line + " at " + began), h.hash(line + " says " + x.Steps[0].Text), statefile.Digest(asParent, h.Session, steps)}
	if !x.Began.IsZero() {
		hashes = append(hashes, statefile.Digest(h.Session, began, steps))
	}
	if h.Parent != "" {
		hashes = append(hashes, statefile.Digest(asFork, h.Parent, steps))
	}
	return hashes
}

// CopyHash is the same for an exchange and a fork's copy of it. It is empty if copies
// cannot be told.
func (x Exchange) CopyHash() string {
	if x.Record == "" {
		return ""
	}
	return statefile.Digest(x.Record, x.Steps[0].Text)
}

// Selection is a part of one conversation, or all of it.
type Selection struct {
	Head
	// Whole also covers whatever is said in the conversation later.
	Whole bool
	// Exchanges may be empty, if only the title is to go.
	Exchanges []Exchange
}

// Forget removes what is selected for good. A title goes with any exchange, since an agent
// wrote it from them.
func (tx *Tx) Forget(s Selection) error {
	_ = os.Remove(salvagePath()) // it is there only if a repair was killed
	hashes := []string{s.titleHash()}
	if s.Whole {
		hashes = append(hashes, s.wholeHash())
	}
	for _, x := range s.Exchanges {
		hashes = append(hashes, s.Buries(x)...)
	}
	for _, hash := range hashes {
		if err := tx.bury(s.Project, hash); err != nil {
			return err
		}
	}
	// The conversation may have changed since it was selected.
	current, err := tx.heads("project = ? AND id = ?", s.Project, s.ID)
	if err != nil || len(current) == 0 {
		return err
	}
	c, err := tx.Load(current[0])
	if err != nil {
		return err
	}
	return tx.Put(c)
}

func (tx *Tx) bury(project, hash string) error {
	if graves := tx.graves[project]; graves != nil {
		graves[hash] = true
	}
	return tx.exec("INSERT OR IGNORE INTO forgotten VALUES (?, ?)", project, hash)
}

func (q queries) forgotten(project string) (hashes []string, err error) {
	var hash string
	err = q.each("SELECT hash FROM forgotten WHERE project = ? ORDER BY hash", []any{project}, []any{&hash}, func() { hashes = append(hashes, hash) })
	return hashes, err
}

// withoutForgotten leaves out what was forgotten in a project.
func (tx *Tx) withoutForgotten(c Conversation, project string) (Conversation, error) {
	graves, known := tx.graves[project]
	if !known {
		hashes, err := tx.forgotten(project)
		if err != nil {
			return c, err
		}
		graves = map[string]bool{}
		for _, hash := range hashes {
			graves[hash] = true
		}
		if tx.graves == nil {
			tx.graves = map[string]map[string]bool{}
		}
		tx.graves[project] = graves
	}
	if len(graves) == 0 {
		return c, nil
	}
	whole := graves[c.wholeHash()]
	kept := slices.DeleteFunc(slices.Clone(c.Exchanges), func(x Exchange) bool { return whole || c.IsAmong(x, graves) })
	if len(kept) < len(c.Exchanges) || graves[c.titleHash()] {
		c.Title = ""
	}
	c.Exchanges = kept
	return c, nil
}
