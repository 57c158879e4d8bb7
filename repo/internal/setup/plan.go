// Package setup plans what `init`, `sync` and `uninstall` change in a repo. All is
// read and checked before anything is written, so an error leaves the repo as it was.
package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/brainspike/brainspike/repo/internal/config"
	"github.com/brainspike/brainspike/repo/internal/git"
)

// Change is one file to create, update or delete.
type Change struct {
	Verb, Name string
	apply      func() error
}

func (c Change) String() string { return c.Verb + " " + c.Name }

// Plan is what is to be done, and what the user should know.
type Plan struct {
	Changes []Change
	Notes   []string
	// Warnings are the gaps that are not drift, and that `doctor` reports.
	Warnings []string

	repo git.Repo
	// planned holds the text that each changed file will have.
	planned map[string]string
	err     error
}

func newPlan(r git.Repo) *Plan { return &Plan{repo: r, planned: map[string]string{}} }

// Apply makes the changes.
func (p *Plan) Apply() error {
	for _, c := range p.Changes {
		if err := c.apply(); err != nil {
			return fmt.Errorf("%s: %w", c, err)
		}
	}
	return nil
}

func (p *Plan) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

func (p *Plan) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

func (p *Plan) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

// read returns a file's text as the plan so far leaves it, which is empty if there
// is no file.
func (p *Plan) read(name string) string {
	if text, ok := p.planned[name]; ok {
		return text
	}
	text, err := p.repo.Read(name)
	if !errors.Is(err, fs.ErrNotExist) {
		p.fail(err)
	}
	return text
}

// change plans one change to a file, in place of any earlier one.
func (p *Plan) change(verb, name, text string, apply func() error) {
	p.Changes = slices.DeleteFunc(p.Changes, func(c Change) bool { return c.Name == name })
	p.Changes = append(p.Changes, Change{verb, name, apply})
	p.planned[name] = git.Text(text)
}

// write plans for a file to hold text, unless it does.
func (p *Plan) write(name, text string) {
	if p.read(name) == git.Text(text) {
		return
	}
	verb := "create"
	if p.repo.Exists(name) {
		verb = "update"
	}
	p.change(verb, name, text, func() error { return p.repo.Write(name, text) })
}

// writeScript is write for a file that is executable if it is new.
func (p *Plan) writeScript(name, text string) {
	if p.repo.Exists(name) {
		p.write(name, text)
		return
	}
	path, err := p.repo.Path(name)
	p.fail(err)
	p.change("create", name, text, func() error { return writeExecutable(path, text) })
}

// writeOrRemove is write for a file that is deleted once nothing is left in it.
func (p *Plan) writeOrRemove(name, text string) {
	switch {
	case p.read(name) == git.Text(text):
	case strings.TrimSpace(text) == "" && !p.isLink(name):
		p.remove(name)
	default:
		p.write(name, text)
	}
}

func (p *Plan) isLink(name string) bool {
	_, err := os.Readlink(filepath.Join(p.repo.Root, name))
	return err == nil
}

// remove plans to delete a file, and the folders that this leaves empty.
func (p *Plan) remove(name string) {
	dir, err := p.repo.Path(filepath.Dir(name))
	p.fail(err)
	p.change("delete", name, "", func() error {
		err := os.Remove(filepath.Join(dir, filepath.Base(name)))
		for ; err == nil && dir != p.repo.Root; dir = filepath.Dir(dir) {
			if os.Remove(dir) != nil {
				break // it holds other files
			}
		}
		return err
	})
}

// setting plans a top-level key of the config. An empty value removes it.
func (p *Plan) setting(key, value string) {
	old := p.read(config.File)
	line := regexp.MustCompile(`(?m)^[ \t]*` + key + `[ \t]*=.*\n?`)
	if value != "" && strings.Contains(line.FindString(old), value) {
		return
	}
	text := line.ReplaceAllString(old, "")
	if value != "" {
		text = key + " = " + value + "\n" + text
	}
	p.writeOrRemove(config.File, text)
}
