package archive

import (
	"crypto/sha256"
	"encoding/base32"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/internal/statefile"
)

// Tx changes the archive during one Write.
type Tx struct {
	queries
	// graves holds each project's forgotten hashes, once they are read.
	graves map[string]map[string]bool
}

func (tx *Tx) exec(query string, args ...any) error {
	_, err := tx.db.Exec(query, args...)
	return err
}

// NewID makes a conversation's eight characters from any text.
func NewID(seed string) string {
	sum := sha256.Sum256([]byte(seed))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:5]))
}

// Put stores a conversation, without whatever of it was forgotten. It takes the place, and
// keeps the ID, of one from the same origin. It gets a new ID if another has its own.
func (tx *Tx) Put(c Conversation) (err error) {
	if c.ID, err = tx.idFor(c.Head); err != nil {
		return err
	}
	if c, err = tx.withoutForgotten(c, c.Project); err != nil {
		return err
	}
	c.summarise()
	packed, err := pack(c.Exchanges)
	if err != nil {
		return err
	}
	var records []string
	for _, x := range c.Exchanges {
		records = append(records, x.Record)
	}
	c.Revision = statefile.Digest(string(packed), c.Title, c.Transcript.Path)
	marks := strings.Repeat(", ?", len(c.columns()))[2:]
	if err := tx.exec("REPLACE INTO conversations ("+headColumns+") VALUES ("+marks+")", c.columns()...); err != nil {
		return err
	}
	return tx.exec("REPLACE INTO contents VALUES (?, ?, ?, ?, ?)", c.Project, c.ID, strings.Join(records, "\n"), []byte(newGrams(c.Exchanges)), packed)
}

func (tx *Tx) idFor(h Head) (string, error) {
	copies, err := tx.Of(h.Origin)
	if err != nil {
		return "", err
	}
	for _, old := range copies {
		if old.Project == h.Project {
			return old.ID, nil
		}
	}
	for id := h.ID; ; id = NewID(id) {
		taken, err := tx.heads("project = ? AND id = ?", h.Project, id)
		if err != nil || len(taken) == 0 {
			return id, err
		}
	}
}

// Detach notes that the archive now has a conversation's only copy.
func (tx *Tx) Detach(h Head) error {
	return tx.exec("UPDATE conversations SET path = '', stamp = '', revision = ? WHERE project = ? AND id = ?",
		statefile.Digest(h.Revision), h.Project, h.ID)
}

// Delete removes a conversation. Unlike one that is forgotten, it can be imported again.
func (tx *Tx) Delete(h Head) error {
	if err := tx.exec("DELETE FROM contents WHERE project = ? AND id = ?", h.Project, h.ID); err != nil {
		return err
	}
	return tx.exec("DELETE FROM conversations WHERE project = ? AND id = ?", h.Project, h.ID)
}

// Move files all that is kept of one project under another, as when its folder has moved.
func (tx *Tx) Move(from, to string) error {
	tx.graves = nil
	if err := tx.exec("UPDATE OR REPLACE forgotten SET project = ? WHERE project = ?", to, from); err != nil {
		return err
	}
	heads, err := tx.Heads(from)
	if err != nil {
		return err
	}
	for _, h := range heads {
		c, err := tx.Load(h)
		if err != nil {
			return err
		}
		c.Project = to
		if _, err := tx.merge(c); err != nil {
			return err
		}
		if err := tx.Delete(h); err != nil {
			return err
		}
	}
	return nil
}

// merge adds a conversation to the project's own copy, unless that has a transcript behind
// it. It reports whether anything was added.
func (tx *Tx) merge(c Conversation) (added bool, err error) {
	copies, err := tx.Of(c.Origin)
	if err != nil {
		return false, err
	}
	if c, err = tx.withoutForgotten(c, c.Project); err != nil || len(c.Exchanges) == 0 {
		return false, err
	}
	c.summarise()
	i := slices.IndexFunc(copies, func(old Head) bool { return old.Project == c.Project })
	if i >= 0 && copies[i].Transcript.Path != "" {
		return false, nil
	}
	if i < 0 || copies[i].Count == 0 {
		return true, tx.Put(c)
	}
	old, err := tx.Load(copies[i])
	if err != nil {
		return false, err
	}
	goesFurther := c.Ended.UnixMilli() > old.Ended.UnixMilli()
	later, earlier := old, c
	if goesFurther {
		later, earlier = c, old
	}
	// The copy that goes further may have lost its start to `keep`.
	lost, _ := earlier.At(later.Exchanges[0].Line)
	if lost == 0 && !goesFurther {
		return false, nil
	}
	later.Exchanges = slices.Concat(earlier.Exchanges[:lost], later.Exchanges)
	return true, tx.Put(later)
}
