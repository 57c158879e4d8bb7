package archive

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
)

// Forgotten lists the hashes of what was forgotten in a project, so that an export keeps
// it from coming back on another machine.
type Forgotten struct {
	Project string   `json:"project"`
	Hashes  []string `json:"hashes"`
}

// Packed is a conversation that takes little memory, while an import waits for the rest.
type Packed struct {
	Head
	exchanges []byte
}

// Pack compresses a conversation.
func (c Conversation) Pack() (Packed, error) {
	exchanges, err := pack(c.Exchanges)
	return Packed{c.Head, exchanges}, err
}

// Forgotten gives the hashes of what was forgotten in a project.
func (a *Archive) Forgotten(project string) (f Forgotten, err error) {
	f.Project = project
	err = a.read(func(q queries) (err error) {
		f.Hashes, err = q.forgotten(project)
		return err
	})
	return f, err
}

// ProjectKeys lists every project of which anything is kept or forgotten.
func (a *Archive) ProjectKeys() (keys []string, err error) {
	err = a.read(func(q queries) error {
		keys = nil
		var key string
		return q.each("SELECT project FROM conversations UNION SELECT project FROM forgotten", nil, []any{&key}, func() { keys = append(keys, key) })
	})
	return keys, err
}

// AddForgotten keeps those things from being imported. It removes nothing.
func (tx *Tx) AddForgotten(f Forgotten) error {
	for _, hash := range f.Hashes {
		if err := tx.bury(f.Project, hash); err != nil {
			return err
		}
	}
	return nil
}

// Restore files a conversation from an export under a project, and reports whether it was
// new there. What was forgotten in that project, or in the one that it came from, stays out.
func (tx *Tx) Restore(p Packed, project string) (added bool, err error) {
	c := Conversation{Head: p.Head}
	if c.Exchanges, err = unpack(p.exchanges); err != nil {
		return false, err
	}
	if c, err = tx.withoutForgotten(c, c.Project); err != nil {
		return false, err
	}
	c.Project = project
	c.summarise()
	c.Transcript = Transcript{Changed: c.Ended}
	return tx.merge(c)
}

var validID = regexp.MustCompile(`^[a-z2-7]{8}$`)

// Check reports the first thing that keeps a conversation from outside from being stored.
func (c Conversation) Check() error {
	switch {
	case !filepath.IsAbs(c.Project):
		return errors.New(`"project" must be an absolute path`)
	case !validID.MatchString(c.ID):
		return errors.New(`"id" must be eight letters and digits, as in a key`)
	case c.Agent == "" || c.Session == "":
		return errors.New(`a conversation needs an "agent" and a "session"`)
	case len(c.Exchanges) == 0:
		return errors.New(`a conversation needs "exchanges"`)
	}
	last := 0
	for i, x := range c.Exchanges {
		unknown := slices.IndexFunc(x.Steps, func(s Step) bool { return !slices.Contains(kinds, s.Kind) })
		switch {
		case x.Line <= last:
			return fmt.Errorf(`exchange %d needs a "line" above %d`, i+1, last)
		case x.Ended.IsZero() || len(x.Steps) == 0:
			return fmt.Errorf(`exchange %d needs an "ended" time and "steps"`, i+1)
		case unknown >= 0:
			return fmt.Errorf("exchange %d has a step of the unknown kind %.40q", i+1, x.Steps[unknown].Kind)
		}
		last = x.Line
	}
	return nil
}
