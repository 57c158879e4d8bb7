package lessons

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/statefile"
	"github.com/brainspike/brainspike/internal/tally"
)

// A deleted lesson leaves only hashes, by which it is known when an export or `learn`
// offers it again. Only [Store.Add] brings it back.

func (l Lesson) hashes() []string {
	return []string{statefile.Digest("lesson", l.ID), statefile.Digest("lesson text", plain(l.Text))}
}

func graves(folder string) (hashes []string) {
	debuglog.Dropped("read the forgotten lessons", statefile.ReadJSON(filepath.Join(folder, forgottenFile), &hashes))
	return hashes
}

func bury(folder string, hashes ...string) error {
	if len(hashes) == 0 {
		return nil
	}
	all := slices.Sorted(slices.Values(append(graves(folder), hashes...)))
	return statefile.SaveJSON(filepath.Join(folder, forgottenFile), slices.Compact(all))
}

func unbury(l Lesson) error {
	folder := Folder(l.Project)
	if !l.isAmong(graves(folder)) {
		return nil
	}
	own := l.hashes()
	kept := slices.DeleteFunc(graves(folder), func(hash string) bool { return slices.Contains(own, hash) })
	return statefile.SaveJSON(filepath.Join(folder, forgottenFile), kept)
}

func (l Lesson) isAmong(graves []string) bool {
	return slices.ContainsFunc(l.hashes(), func(hash string) bool { return slices.Contains(graves, hash) })
}

func (s Store) wasForgotten(l Lesson) bool {
	return l.isAmong(graves(Folder(s.project))) || l.isAmong(graves(Folder("")))
}

// Delete removes a lesson for good.
func (s Store) Delete(key string) error {
	return s.change(func() error {
		l, err := s.Get(key)
		if err != nil {
			return err
		}
		if err := bury(Folder(l.Project), l.hashes()...); err != nil {
			return err
		}
		tally.Reset(l.Key())
		return remove(l.File)
	})
}

// Forgotten gives the hashes of the project's deleted lessons, for an export.
// It leaves out those of a lesson that is here, which an older export may have brought.
func (s Store) Forgotten() []string {
	all, _ := s.All() // a broken file is not exported
	var living []string
	for _, l := range all {
		if l.Project == s.project {
			living = append(living, l.hashes()...)
		}
	}
	return slices.DeleteFunc(graves(Folder(s.project)), func(hash string) bool { return slices.Contains(living, hash) })
}

// Restore files what an export holds of one project, and returns the lessons that were new.
// It changes no lesson that is here, but to retire one, and brings back none that was deleted.
func (s Store) Restore(list []Lesson, forgotten []string) (added []Lesson, err error) {
	err = s.change(func() error {
		if err := bury(Folder(s.project), forgotten...); err != nil {
			return err
		}
		known, _ := s.All() // a broken file costs no other lesson
		buried := slices.Concat(s.Forgotten(), graves(Folder("")))
		for _, l := range list {
			if l, err = l.Checked(); err != nil {
				return err
			}
			// The project that it came from may have forgotten it since.
			if l.isAmong(buried) || l.isAmong(graves(Folder(l.Project))) {
				continue
			}
			l.Global, l.Via = s.project == "", ByImport
			i := slices.IndexFunc(known, func(k Lesson) bool {
				return k.ID == l.ID || k.Global == l.Global && !k.Retired && !l.Retired && plain(k.Text) == plain(l.Text)
			})
			switch {
			case i < 0:
				l = s.filed(l)
				known, added = append(known, l), append(added, l)
				err = write(l)
			case l.Retired && !known[i].Retired:
				known[i].Retired, known[i].ReplacedBy = true, l.ReplacedBy
				err = write(known[i])
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
	return added, err
}

// DeleteProposal removes a proposal, pending or rejected, for good.
func (s Store) DeleteProposal(p Proposal) error {
	return s.change(func() error {
		return errors.Join(bury(Folder(s.project), p.hashes()...), remove(s.proposalFile(p.ID)))
	})
}
