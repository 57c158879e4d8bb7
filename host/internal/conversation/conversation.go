// Package conversation remembers what each agent of a conversation was told.
package conversation

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/statefile"
)

const (
	maxConversations = 400
	maxFiles         = 500
	maxDeliveries    = 16
	lockWait         = 500 * time.Millisecond
	// duplicateWindow is how far apart two registrations may deliver one event.
	duplicateWindow = 10 * time.Second
)

// ErrAnonymous is returned for an event with no session id, which has no state.
var ErrAnonymous = errors.New("the event has no session id")

// ID names one agent's view of a conversation.
type ID struct{ Session, Agent string }

// State is what one agent has been told.
type State struct {
	Context Context
	// Began is the time of the first event.
	Began time.Time `json:",omitzero"`
	// Compacted is when the agent last lost its context.
	Compacted time.Time `json:",omitzero"`
	// Forked is true if the conversation began as a copy of another.
	Forked bool `json:",omitempty"`
	// Briefed is true once the conversation has had its start, or a compaction.
	Briefed bool `json:",omitempty"`
	// Subagent stands for the id of a running subagent whose events have none.
	Subagent string `json:",omitempty"`
	// Terms are those of the last prompt that had a subject.
	Terms []text.Term
	// AskedForSecret is true if the agent's last answer asked the user for one.
	AskedForSecret bool `json:",omitempty"`
	// NudgeDone is true once the agent was asked what is worth keeping, or saved something.
	NudgeDone bool `json:"Settled"`
	// Question waits for the next prompt. One about a subagent's work is Delegated: it
	// may also come with a search or a subagent's result, since that turn goes on.
	Question  string
	Delegated bool
	// Warned is true once the user was told of a mistake in config.toml.
	Warned bool
	// Deliveries are the events of the last few seconds.
	Deliveries []Delivery
}

// Context is the part of the state that the agent loses in a compaction.
type Context struct {
	Memory pick.Memory
	// Reminded is true once the agent has the list of layers, and ToldOfFailure once
	// it knows that they could not be searched.
	Reminded, ToldOfFailure bool
	// Files holds digests of the files that the agent has read or edited.
	Files []string
	// Lessons holds the IDs of those that it was given, and Counted those of the standing
	// lessons that had no room.
	Lessons, Counted []string `json:",omitempty"`
	// OwesLessons is true from a compaction until the standing lessons have come again.
	OwesLessons bool `json:",omitempty"`
}

// LoseContext notes that the agent no longer has what was said or shown before a moment.
func (s *State) LoseContext(at time.Time) {
	s.Context = Context{}
	s.Compacted = at
}

// WithFile returns the context once the agent has opened the file at path.
func (c Context) WithFile(path string) Context {
	c.Files = append(slices.Clone(c.Files[max(0, len(c.Files)-maxFiles):]), statefile.Digest(path))
	return c
}

// HasFile reports whether the agent has opened the file at path before.
func (c Context) HasFile(path string) bool { return slices.Contains(c.Files, statefile.Digest(path)) }

// Delivery is one event, as one registration of the hook received it.
type Delivery struct {
	Event, Origin string
	At            time.Time
}

func (id ID) path() string {
	return paths.State("conversations", statefile.Digest(id.Session, id.Agent)+".json")
}

// Peek reads the state without a lock. A missing or damaged one is empty.
func (id ID) Peek() (s State) {
	if id.Session == "" || statefile.ReadJSON(id.path(), &s) != nil {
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
	stripe := statefile.Digest(id.Session)[:1]
	unlock, err := statefile.Lock(paths.State("conversations", "locks", stripe), lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	// Listing the folder takes half a millisecond, so one new conversation in eight does it.
	if _, err := os.Lstat(id.path()); errors.Is(err, fs.ErrNotExist) && stripe < "2" {
		statefile.Prune(filepath.Dir(id.path()), maxConversations)
	}
	s := id.Peek()
	change(&s)
	return statefile.CacheJSON(id.path(), s)
}

// RecordDelivery notes an event, and reports whether another registration has just
// delivered it. Claude Code runs both a plugin's hook and the one in settings, and
// Copilot CLI runs Claude Code's besides its own.
func (s *State) RecordDelivery(d Delivery) (duplicate bool) {
	s.Deliveries = slices.DeleteFunc(s.Deliveries, func(old Delivery) bool { return d.At.Sub(old.At) > duplicateWindow })
	if slices.ContainsFunc(s.Deliveries, func(old Delivery) bool { return old.Event == d.Event && old.Origin != d.Origin }) {
		return true
	}
	s.Deliveries = append(s.Deliveries[max(0, len(s.Deliveries)-maxDeliveries):], d)
	return false
}
