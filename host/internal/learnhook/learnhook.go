// Package learnhook is the hook's side of `brainspike learn`. It reads no conversation and
// calls no model: it starts the program brainspike-learn, and reads what that left behind.
package learnhook

import (
	"fmt"
	"time"

	"github.com/brainspike/brainspike/host/internal/background"
	"github.com/brainspike/brainspike/host/internal/once"
	"github.com/brainspike/brainspike/internal/clock"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/statefile"
)

const (
	// countEvery is how often the unread messages of a project in use are counted.
	countEvery = time.Hour
	// The user hears of at least worthReading messages, at most once in remindEvery.
	worthReading = 20
	remindEvery  = 7 * 24 * time.Hour
)

// AtStop is called at the end of a turn of the main agent, in a project that is not off. c
// holds the project's settings, and agent is the name of the client. It returns at once.
//
// With learn = "auto" it makes sure that a process is waiting to learn from the conversation
// once that has gone quiet. With "ask" it has the unread messages counted now and then.
func AtStop(c *config.Config, p project.Project, agent string) {
	switch {
	case c.Learn == config.LearnAuto && isFree(WatchLock(p.Key(), agent)):
		start(p, "watch", agent)
	case c.Learn == config.LearnAsk && once.Every("count for learn "+p.Key(), countEvery, clock.Now()):
		start(p, "count")
	}
}

func start(p project.Project, args ...string) {
	debuglog.Dropped("start brainspike-learn", background.Start(p.Root, "brainspike-learn", args...))
}

// isFree only saves starting a process, which takes the lock for itself.
func isFree(lock string) bool {
	unlock, err := statefile.Lock(lock, 2*time.Millisecond)
	if err == nil {
		unlock()
	}
	return err == nil
}

// Reminder gives one line for the user, and not for the agent, or usually "". It is called at
// the start of a conversation or on a prompt, and only if the line will be shown, since it
// then stays silent for a week. It reads one small file.
func Reminder(c *config.Config, p project.Project) string {
	if c.Learn == config.LearnOff {
		return ""
	}
	var s Status
	debuglog.Dropped("read what there is to learn", statefile.ReadJSON(statusFile(p.Key()), &s))
	switch {
	case c.Learn == config.LearnAuto && s.FailedAgent != "":
		if isDue("learning failed " + p.Key()) {
			return fmt.Sprintf("brainspike: learning in the background failed; `brainspike learn --run --agent %s` shows why", s.FailedAgent)
		}
	case c.Learn == config.LearnAsk && s.Unread >= worthReading:
		if isDue("something to learn " + p.Key()) {
			return fmt.Sprintf("brainspike: %d of your messages here were never read for lessons; run `brainspike learn --run`, "+
				"or ask your agent to run `brainspike learn`", s.Unread)
		}
	}
	return ""
}

// isDue is true at the first call, and then once in remindEvery.
func isDue(name string) bool {
	again := once.Every(name, remindEvery, clock.Now())
	return once.Claim("first: "+name) || again
}

// Status is what brainspike-learn last found in a project.
type Status struct {
	// Unread counts the user's messages that no model has read for lessons.
	Unread int `json:"unread"`
	// FailedAgent names the agent through which the last unattended run failed, if it did.
	// The error is not kept, since it may quote a conversation.
	FailedAgent string `json:"failed_agent,omitempty"`
}

// Save keeps the status for the project with that key.
func (s Status) Save(key string) error { return statefile.CacheJSON(statusFile(key), s) }

func statusFile(key string) string { return paths.State("learn", statefile.Digest(key)+".json") }

// WatchLock is held by the process that waits for one agent's conversations in a project.
func WatchLock(key, agent string) string {
	return paths.State("learn", statefile.Digest(key, agent)+".lock")
}
