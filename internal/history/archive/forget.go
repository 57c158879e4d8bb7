package archive

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/brainspike/brainspike/internal/statefile"
)

// What is forgotten leaves only hashes, by which it is known when a transcript or an export
// offers it again.

func (o Origin) hash(part string) string { return statefile.Digest(o.Agent, o.Session, o.File, part) }

func (o Origin) wholeHash() string { return o.hash("") }
func (o Origin) titleHash() string { return o.hash("title") }

// placeHash knows an exchange within its conversation, whatever becomes of its text.
func (o Origin) placeHash(x Exchange) string {
	return o.hash("exchange " + cmp.Or(x.Record, strconv.Itoa(x.Line)))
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
	hashes := []string{s.titleHash()}
	if s.Whole {
		hashes = append(hashes, s.wholeHash())
	}
	for _, x := range s.Exchanges {
		hashes = append(hashes, s.placeHash(x), x.CopyHash())
	}
	for _, hash := range slices.DeleteFunc(hashes, func(hash string) bool { return hash == "" }) {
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
	kept := slices.DeleteFunc(slices.Clone(c.Exchanges), func(x Exchange) bool { return whole || graves[c.placeHash(x)] || graves[x.CopyHash()] })
	if len(kept) < len(c.Exchanges) || graves[c.titleHash()] {
		c.Title = ""
	}
	c.Exchanges = kept
	return c, nil
}
