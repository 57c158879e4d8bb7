// Package conversation remembers what each agent of a conversation was told.
package conversation

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/private"
	"github.com/brainspike/brainspike/sdk/text"
)

const (
	maxConversations = 400
	maxMarks         = 4000
	maxRecent        = 16
	lockWait         = 500 * time.Millisecond
	// twinWindow is how far apart two registrations may deliver one event.
	twinWindow = 10 * time.Second
)

// ErrAnonymous is returned for an event with no session id, which has no state.
var ErrAnonymous = errors.New("the event has no session id")

// ID names one agent's view of a conversation.
type ID struct{ Session, Agent string }

// State is what one agent has been told.
type State struct {
	// Told is lost in a compaction, as it is from the agent's context.
	Told struct {
		Marks              []string
		Reminder, Fallback bool
	}
	// Terms are those of the last prompt that had a subject.
	Terms []text.Term
	// Settled is true once the agent was asked what is worth keeping, or saved something.
	Settled bool
	// Question waits for the next prompt or tool result.
	Question string
	// Warned is true once the user was told of a mistake in config.toml.
	Warned bool
	Recent []delivery
}

type delivery struct {
	Event, Origin string
	At            time.Time
}

func (id ID) path() string {
	return paths.State("conversations", private.Name(id.Session, id.Agent)+".json")
}

// Peek reads the state without a lock. A missing or damaged one is empty.
func (id ID) Peek() (s State) {
	if id.Session == "" || private.ReadJSON(id.path(), &s) != nil {
		return State{}
	}
	return s
}

// Update changes the state under a lock, because parallel tool calls would
// otherwise each show a crumb. If it returns an error, the change was not kept,
// and change may not have been called.
func (id ID) Update(change func(*State)) error {
	if id.Session == "" {
		return ErrAnonymous
	}
	// Conversations share sixteen lock files, which so never need removing.
	stripe := private.Name(id.Session)[:1]
	unlock, err := private.Lock(paths.State("conversations", "locks", stripe), lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	// Listing the folder takes half a millisecond, so one new conversation in eight does it.
	if _, err := os.Lstat(id.path()); errors.Is(err, fs.ErrNotExist) && stripe < "2" {
		private.Prune(filepath.Dir(id.path()), maxConversations)
	}
	s := id.Peek()
	change(&s)
	return private.CacheJSON(id.path(), s)
}

// Forget is for a compaction.
func (s *State) Forget() { s.Told = State{}.Told }

// Shown reports whether a mark was given to Show.
func (s *State) Shown(mark string) bool { return slices.Contains(s.Told.Marks, private.Name(mark)) }

// Show records a crumb's marks. They are kept as digests.
func (s *State) Show(marks ...string) {
	for _, mark := range marks {
		s.Told.Marks = append(s.Told.Marks, private.Name(mark))
	}
	s.Told.Marks = s.Told.Marks[max(0, len(s.Told.Marks)-maxMarks):]
}

// Twin records an event, and reports whether another registration has just
// delivered it. The client runs both a plugin's hook and the one in settings.
func (s *State) Twin(event, origin string) bool {
	s.Recent = slices.DeleteFunc(s.Recent, func(d delivery) bool { return time.Since(d.At) > twinWindow })
	if i := slices.IndexFunc(s.Recent, func(d delivery) bool { return d.Event == event && d.Origin != origin }); i >= 0 {
		s.Recent = slices.Delete(s.Recent, i, i+1)
		return true
	}
	s.Recent = append(s.Recent[max(0, len(s.Recent)-maxRecent):], delivery{event, origin, time.Now()})
	return false
}
