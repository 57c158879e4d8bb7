package lessons

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/clock"
)

// ErrNotFound is for a key that names no lesson or proposal of the store.
var ErrNotFound = errors.New("this project has no such lesson; `brainspike lessons` gives the keys")

// List gives the lessons that are in force, oldest first, and an error for each file that
// cannot be used.
func (s Store) List() (list []Lesson, broken []error) {
	list, broken = s.All()
	return slices.DeleteFunc(list, func(l Lesson) bool { return l.Retired }), broken
}

// All is like [Store.List], with the retired lessons too.
func (s Store) All() (list []Lesson, broken []error) {
	for _, folder := range s.Folders() {
		files, err := Files(folder)
		if err != nil {
			broken = append(broken, err)
		}
		for _, file := range files {
			l, err := readFile(file)
			if err != nil {
				broken = append(broken, err)
				continue
			}
			if l.Global = folder == Folder(""); !l.Global {
				l.Project = s.project
			}
			list = append(list, l)
		}
	}
	slices.SortStableFunc(list, func(a, b Lesson) int { return a.Date.Compare(b.Date) })
	return list, broken
}

// Files lists the lessons' files in one of [Store.Folders], and passes over an editor's own.
func Files(folder string) (files []string, err error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, e := range entries {
		if strings.EqualFold(filepath.Ext(e.Name()), extension) && !strings.HasPrefix(e.Name(), ".") {
			files = append(files, filepath.Join(folder, e.Name()))
		}
	}
	return files, err
}

// Get finds a lesson, retired or not, by its key or its ID.
func (s Store) Get(key string) (Lesson, error) {
	all, _ := s.All() // a broken file is no lesson
	if i := slices.IndexFunc(all, func(l Lesson) bool { return l.ID == IDOf(key) }); i >= 0 {
		return all[i], nil
	}
	return Lesson{}, fmt.Errorf("%.60q: %w", key, ErrNotFound)
}

// Saved is what came of adding a lesson.
type Saved struct {
	Lesson
	// WasKnown is true if a lesson had this text already. That one gained the triggers and sources.
	WasKnown bool
	// Near is another lesson in force that says nearly the same, or nil.
	Near *Lesson
	// Replaced are the lessons that it retired.
	Replaced []Lesson
}

// Add saves a lesson, and retires those whose keys follow. It sets the ID and the project,
// and the date if there is none.
func (s Store) Add(l Lesson, replaces ...string) (saved Saved, err error) {
	if l, err = l.Checked(); err != nil {
		return saved, err
	}
	err = s.change(func() (err error) {
		saved, err = s.add(l, replaces)
		return err
	})
	return saved, err
}

func (s Store) add(l Lesson, replaces []string) (saved Saved, err error) {
	for _, key := range replaces {
		old, err := s.Get(key)
		if err != nil {
			return saved, err
		}
		saved.Replaced = append(saved.Replaced, old)
	}
	isReplaced := func(l Lesson) bool {
		return slices.ContainsFunc(saved.Replaced, func(old Lesson) bool { return old.File == l.File })
	}
	others, _ := s.List() // a broken file costs no other lesson
	others = slices.DeleteFunc(others, isReplaced)
	l.Global = l.Global || s.project == ""
	if i := slices.IndexFunc(others, func(o Lesson) bool { return o.Global == l.Global && plain(o.Text) == plain(l.Text) }); i >= 0 {
		known := others[i]
		known.When, known.Sources = with(known.When, l.When...), with(known.Sources, l.Sources...)
		if l, err = known.Checked(); err != nil {
			return saved, err
		}
		saved.WasKnown = true
	} else {
		l.ID = ""
		l = s.filed(l)
		if near, found := nearCopy(l.Text, others); found {
			saved.Near = &near
		}
	}
	saved.Lesson = l
	if err := errors.Join(write(l), unbury(l)); err != nil {
		return saved, err
	}
	for _, old := range saved.Replaced {
		old.Retired, old.ReplacedBy = true, l.ID
		if err := write(old); err != nil {
			return saved, err
		}
	}
	return saved, nil
}

// filed gives a new lesson its place in the store.
func (s Store) filed(l Lesson) Lesson {
	l.Project = s.project
	if l.Global {
		l.Project = ""
	}
	if l.Date.IsZero() {
		l.Date = clock.Now()
	}
	l.Date = l.Date.Truncate(time.Second)
	l.ID = cmp.Or(l.ID, newID(l.Project+"\n"+l.Text))
	for slices.ContainsFunc(s.Folders(), func(folder string) bool { return exists(filepath.Join(folder, l.ID+extension)) }) {
		l.ID = newID(l.ID)
	}
	l.File = filepath.Join(Folder(l.Project), l.ID+extension)
	return l
}

func newID(seed string) string {
	sum := sha256.Sum256([]byte(seed))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:5]))[:6]
}

// Edit changes a lesson, which keeps its ID. A change of Global moves its file.
func (s Store) Edit(key string, edit func(*Lesson)) (l Lesson, err error) {
	err = s.change(func() error {
		old, err := s.Get(key)
		if err != nil {
			return err
		}
		l = old
		edit(&l)
		l.ID, l.File, l.Global = old.ID, old.File, l.Global || s.project == ""
		if l, err = l.Checked(); err != nil {
			return err
		}
		if l.Global == old.Global {
			return write(l)
		}
		if l.Project = s.project; l.Global {
			l.Project = ""
		}
		if l.File = filepath.Join(Folder(l.Project), l.ID+extension); exists(l.File) {
			return fmt.Errorf("%s exists already; rename one of the two files", l.File)
		}
		if err := write(l); err != nil {
			return err
		}
		return remove(old.File)
	})
	return l, err
}

// Retire keeps a lesson from being shown. Its file stays.
func (s Store) Retire(key string) error {
	_, err := s.Edit(key, func(l *Lesson) { l.Retired = true })
	return err
}
