// Package scrub removes what the user has forgotten from the host's own records: the
// journal, the log of tool calls, and what is remembered of running conversations.
package scrub

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/statefile"
)

// Item removes the records that name one of a probe's items or groups, or a part of one. A
// group that is a conversation's id also loses the words of its last prompt.
func Item(probe string, keys ...string) error {
	var texts []string
	var errs []error
	for _, key := range slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return key == "" }) {
		texts = append(texts, probe+":"+escaped(key), `"session":"`+escaped(key)+`"`)
		errs = append(errs, remove(paths.State("conversations", statefile.Digest(key, "")+".json")))
	}
	return errors.Join(append(errs, dropLines(texts))...)
}

// Text removes the records that hold a text, in any letter case.
func Text(text string) error {
	errs := []error{dropLines([]string{escaped(text)})}
	states, _ := os.ReadDir(paths.State("conversations")) // it appears with the first conversation
	for _, state := range states {
		path := paths.State("conversations", state.Name())
		var held struct{ Terms []struct{ Text string } }
		_ = statefile.ReadJSON(path, &held) // what cannot be read holds no terms
		// A prompt is kept there as single words.
		if slices.ContainsFunc(held.Terms, func(t struct{ Text string }) bool {
			return words.ContainsLiteral(text, t.Text) || words.ContainsLiteral(t.Text, text)
		}) {
			errs = append(errs, remove(path))
		}
	}
	return errors.Join(errs...)
}

// escaped is a text as it stands in a JSON string.
func escaped(text string) string {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return string(quoted[1 : len(quoted)-1])
}

func dropLines(texts []string) error {
	if len(texts) == 0 {
		return nil
	}
	for i, text := range texts {
		texts[i] = words.Caseless(text)
	}
	var errs []error
	for _, log := range []string{paths.State("journal.jsonl"), paths.Claude("brainspike-pretool.log")} {
		for _, path := range []string{log, log + ".1"} {
			data, err := os.ReadFile(path)
			if log == "" || errors.Is(err, fs.ErrNotExist) {
				continue
			}
			var kept []byte
			for line := range bytes.Lines(data) {
				caseless := words.Caseless(string(line))
				if !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(caseless, text) }) {
					kept = append(kept, line...)
				}
			}
			if err == nil && len(kept) < len(data) {
				err = renameio.WriteFile(path, kept, 0o600, renameio.WithTempDir(filepath.Dir(path)))
			}
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
