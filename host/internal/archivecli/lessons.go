package archivecli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"

	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/lessons"
	"github.com/brainspike/brainspike/internal/history/mask"
)

const (
	lessonType = "lesson"
	// This line has an empty project for the global lessons.
	forgottenLessonsType = "forgotten-lessons"
)

type lessonLine struct {
	typed
	lessons.Lesson
}

// exportLessons writes a project's own lessons, or for an empty key the global ones.
func exportLessons(encoder *json.Encoder, key string, warn func(error)) error {
	store := lessons.Open(key)
	if hashes := store.Forgotten(); len(hashes) > 0 {
		if err := encoder.Encode(forgottenLine{typed{forgottenLessonsType}, archive.Forgotten{Project: key, Hashes: hashes}}); err != nil {
			return err
		}
	}
	all, broken := store.All()
	for _, err := range broken {
		warn(err)
	}
	for _, l := range all {
		if l.Project != key {
			continue
		}
		if err := encoder.Encode(lessonLine{typed{lessonType}, l}); err != nil {
			return err
		}
	}
	return nil
}

func (f *exportFile) addLesson(line []byte) error {
	var l lessons.Lesson
	if err := json.Unmarshal(line, &l); err != nil {
		return err
	}
	if l.ID == "" || l.Global && l.Project != "" || !l.Global && !filepath.IsAbs(l.Project) {
		return errors.New(`a lesson needs an "id", and either "global" or an absolute path as its "project"`)
	}
	l.Text = mask.Message(lessons.OneLine(mask.Message(l.Text, "")), "")
	l, err := l.Checked()
	f.lessons = append(f.lessons, l)
	return err
}

func (f *exportFile) addForgottenLessons(line []byte) error {
	var forgotten archive.Forgotten
	if err := json.Unmarshal(line, &forgotten); err != nil {
		return err
	}
	if forgotten.Project != "" && !filepath.IsAbs(forgotten.Project) {
		return errors.New(`"project" must be an absolute path, or empty`)
	}
	f.forgottenLessons = append(f.forgottenLessons, forgotten)
	return nil
}

// storeLessons prints each new lesson, since agents will trust it.
func (f exportFile) storeLessons(out io.Writer, into func(string) string) error {
	type batch struct {
		lessons   []lessons.Lesson
		forgotten []string
	}
	batches := map[string]*batch{}
	batchOf := func(key string) *batch {
		if key != "" {
			key = filepath.Clean(into(key))
		}
		if batches[key] == nil {
			batches[key] = &batch{}
		}
		return batches[key]
	}
	for _, l := range f.lessons {
		b := batchOf(l.Project)
		b.lessons = append(b.lessons, l)
	}
	for _, forgotten := range f.forgottenLessons {
		b := batchOf(forgotten.Project)
		b.forgotten = append(b.forgotten, forgotten.Hashes...)
	}
	left := len(f.lessons)
	for _, key := range slices.Sorted(maps.Keys(batches)) {
		added, err := lessons.Open(key).Restore(batches[key].lessons, batches[key].forgotten)
		if err != nil {
			return fmt.Errorf("%w; not all lessons were imported, and it is safe to try again", err)
		}
		if left -= len(added); len(added) > 0 {
			fmt.Fprintf(out, "Imported %s for %s:\n", render.Count(len(added), "lesson", "lessons"), render.Line(cmp.Or(key, "all projects"), 400))
		}
		for _, l := range added {
			fmt.Fprintf(out, "  %s  %s\n", l.Key(), words.Visible(l.Text))
		}
	}
	if left > 0 {
		fmt.Fprintf(out, "Passed over %s that are here already, or were forgotten.\n", render.Count(left, "lesson", "lessons"))
	}
	return nil
}
