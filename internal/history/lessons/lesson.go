// Package lessons keeps what a user should not have to say twice: one sentence each, in a
// file of the data folder that a person can edit. It also keeps the proposals of `learn`
// until the user decides on them.
//
// A lesson reaches every later conversation, so it is checked and masked whenever it is
// written or read. Nothing here reads a lesson from a project's own files.
package lessons

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/internal/tally"
)

const (
	// Probe is the name of the probe that serves lessons, and so the start of their keys.
	Probe = "lessons"
	// MaxText is the most characters that a lesson may have.
	MaxText = 200

	maxTriggers = 20
	maxSources  = 50
	maxID       = 40
)

// Via says how a lesson came in. Its values are stored.
type Via string

const (
	// ByHand is for a file that someone wrote into the folder.
	ByHand Via = "hand"
	// ByRemember is for the command and its MCP tool.
	ByRemember Via = "remember"
	// ByLearn is for a proposal that was accepted.
	ByLearn Via = "learn"
	// ByImport is for a lesson from an export.
	ByImport Via = "import"
	// ByView is for the page of `view`.
	ByView Via = "view"
)

// Lesson is one thing that the user has said.
type Lesson struct {
	// ID is its file's name, without the extension.
	ID   string `json:"id"`
	Text string `json:"text"`
	// When has its triggers, as [ParseTrigger] reads them. Without any it is "always".
	When []string  `json:"when"`
	Date time.Time `json:"date"`
	// Sources are the keys of what it came from, as in "conversations:kq3w7ab2.14".
	Sources []string `json:"sources,omitempty"`
	// Global is true if it holds in all the user's projects. Project is then empty.
	Global  bool   `json:"global,omitempty"`
	Project string `json:"project,omitempty"`
	// Retired is true if it is no longer shown, and ReplacedBy may then be another's ID.
	Retired    bool   `json:"retired,omitempty"`
	ReplacedBy string `json:"replaced_by,omitempty"`
	Via        Via    `json:"via,omitempty"`
	// File is where the store keeps it.
	File string `json:"-"`
}

// Key names the lesson to a person or an agent.
func (l Lesson) Key() string { return Probe + ":" + l.ID }

// Shown is how often the hook has given it to an agent.
func (l Lesson) Shown() int { return tally.Count(l.Key()) }

// IDOf gives the ID in a key, which may come without the probe's name.
func IDOf(key string) string { return strings.TrimPrefix(strings.TrimSpace(key), Probe+":") }

// Checked gives the lesson as it is stored: masked, on one line, and with its triggers in
// their usual spelling. The error says what to change.
func (l Lesson) Checked() (Lesson, error) {
	var err error
	if l.Text, err = checkedText(l.Text); err != nil {
		return l, err
	}
	if l.When, err = checkedTriggers(l.When); err != nil {
		return l, err
	}
	if l.Sources, err = checkedSources(l.Sources); err != nil {
		return l, err
	}
	for _, name := range []string{l.ID, l.ReplacedBy, string(l.Via)} {
		if name != "" && !isID(name) {
			return l, fmt.Errorf("the name %.60q must be at most %d letters, digits, - and _", name, maxID)
		}
	}
	return l, nil
}

func checkedText(text string) (string, error) {
	if !utf8.ValidString(text) {
		return "", errors.New("the lesson is not UTF-8 text; save it in that encoding")
	}
	// Some secrets are known by their lines, and others only once hidden characters are gone.
	text = redact.Mask(OneLine(redact.Mask(text)))
	switch n := utf8.RuneCountInString(text); {
	case n == 0:
		return "", errors.New("a lesson needs some text")
	case n > MaxText:
		return "", fmt.Errorf("the lesson has %d characters, and the limit is %d; shorten it to one sentence", n, MaxText)
	}
	return text, nil
}

// OneLine joins a text's lines, and removes what a reader of it could not see. A byte that is
// not UTF-8 leaves a mark, so that no letter is lost unnoticed.
func OneLine(text string) string {
	return strings.Join(strings.Fields(words.Visible(strings.ToValidUTF8(text, "\uFFFD"))), " ")
}

func checkedTriggers(when []string) (checked []string, err error) {
	for _, text := range when {
		t, err := ParseTrigger(text)
		if err != nil {
			return nil, err
		}
		if checked = with(checked, t.String()); len(checked) > maxTriggers {
			return nil, fmt.Errorf("a lesson takes at most %d triggers", maxTriggers)
		}
	}
	if len(checked) == 0 {
		return []string{string(Always)}, nil
	}
	return checked, nil
}

// checkedSources takes a key with no probe's name for one of a conversation.
func checkedSources(sources []string) (checked []string, err error) {
	for _, source := range sources {
		probe, key, found := strings.Cut(strings.TrimSpace(source), ":")
		if !found {
			probe, key = "conversations", probe
		}
		if !isID(probe) || key == "" || len(key) > 200 || strings.Contains(key, " ") || key != OneLine(key) {
			return nil, fmt.Errorf("the source %.60q is not a key such as conversations:kq3w7ab2.14", source)
		}
		if len(checked) < maxSources {
			checked = with(checked, probe+":"+key)
		}
	}
	return checked, nil
}

func isID(id string) bool {
	return id != "" && len(id) <= maxID && !strings.ContainsFunc(id, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_'
	})
}

// with adds to a list what it lacks.
func with(list []string, more ...string) []string {
	list = slices.Clip(list)
	for _, s := range more {
		if !slices.Contains(list, s) {
			list = append(list, s)
		}
	}
	return list
}
