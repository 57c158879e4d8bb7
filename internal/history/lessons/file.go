package lessons

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/internal/layerfile"
	"github.com/brainspike/brainspike/internal/regular"
)

// A lesson's file has its sentence, and below that a field on each line:
//
//	Regenerate the API spec with each version.
//
//	when: edit:api/**
//	when: finish
//	date: 2026-03-04T10:00:00Z
//	from: conversations:kq3w7ab2.14
//
// No value is quoted, so a regular expression reads as it was typed.
const (
	extension = ".txt"
	maxFile   = 32 << 10
)

var fields = []string{"when", "date", "from", "via", "retired", "replaced by"}

func (l Lesson) format() []byte {
	text := []byte(l.Text + "\n\n")
	add := func(field string, values ...string) {
		for _, value := range values {
			if value != "" {
				text = fmt.Appendf(text, "%s: %s\n", field, value)
			}
		}
	}
	add("when", l.When...)
	add("date", l.Date.Format(time.RFC3339))
	add("from", l.Sources...)
	add("via", string(l.Via))
	if l.Retired {
		add("retired", "yes")
		add("replaced by", l.ReplacedBy)
	}
	return text
}

func readFile(path string) (Lesson, error) {
	f, info, err := regular.Open(path)
	if err != nil {
		return Lesson{}, err
	}
	defer f.Close()
	if info.Size() > maxFile {
		return Lesson{}, fmt.Errorf("%s: the file is over %d KiB; a lesson is one sentence", path, maxFile>>10)
	}
	data, err := io.ReadAll(layerfile.WithoutBOM(f))
	if err != nil {
		return Lesson{}, err
	}
	l := Lesson{ID: strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), File: path, Date: info.ModTime(), Via: ByHand}
	if line, err := l.parse(string(data)); err != nil {
		return l, fmt.Errorf("%s:%d: %w", path, line, err)
	}
	if l, err = l.Checked(); err != nil {
		return l, fmt.Errorf("%s: %w", path, err)
	}
	return l, nil
}

// parse returns an error's line with it. An editor may have wrapped the sentence.
func (l *Lesson) parse(text string) (int, error) {
	inFields := false
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		line = strings.TrimSpace(line)
		field, value, _ := strings.Cut(line, ":")
		field = strings.ToLower(strings.TrimSpace(field))
		inFields = inFields || l.Text != "" && (line == "" || slices.Contains(fields, field))
		if l.Text == "" && field == "when" {
			if _, err := ParseTrigger(value); err == nil {
				return i + 1, errors.New("the sentence must come first, and its triggers below it")
			}
		}
		switch {
		case line == "":
		case !inFields:
			l.Text += line + "\n"
		default:
			if err := l.set(field, strings.TrimSpace(value)); err != nil {
				return i + 1, err
			}
		}
	}
	return 0, nil
}

func (l *Lesson) set(field, value string) (err error) {
	switch field {
	case "when":
		l.When = append(l.When, value)
		_, err = ParseTrigger(value)
	case "date":
		l.Date, err = parseDate(value)
	case "from":
		l.Sources = append(l.Sources, value)
	case "via":
		l.Via = Via(strings.ToLower(value))
	case "retired":
		l.Retired = slices.Contains([]string{"yes", "true"}, strings.ToLower(value))
		if !l.Retired && !slices.Contains([]string{"no", "false"}, strings.ToLower(value)) {
			err = errors.New("retired must be yes or no")
		}
	case "replaced by":
		l.ReplacedBy = IDOf(value)
	default:
		err = fmt.Errorf("below the sentence, each line must begin with one of %s, and a colon", strings.Join(fields, ", "))
	}
	return err
}

var dateLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05", "2006-1-2 15:04:05", "2006-1-2 15:04", "2006-1-2", "2006/1/2", "2006.1.2", "20060102",
	"2006年1月2日", "January 2 2006", "Jan 2 2006", "2 January 2006", "2 Jan 2006", "2-Jan-2006",
}

// parseDate refuses 01/02/2026, which has two readings.
func parseDate(value string) (time.Time, error) {
	for _, layout := range dateLayouts {
		if t, err := time.ParseInLocation(layout, strings.ReplaceAll(value, ",", ""), time.Local); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("the date %.40q is unclear; write it as in 2026-03-04", value)
}
