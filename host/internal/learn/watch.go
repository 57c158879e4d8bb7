package learn

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/brainspike/brainspike/host/internal/learnhook"
	"github.com/brainspike/brainspike/internal/clock"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/history/lessons"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/statefile"
)

const (
	// quietTime is how long a conversation must rest before it is read unattended.
	quietTime = 10 * time.Minute
	// watchTime ends a watcher. The end of the next turn starts another.
	watchTime = 2 * time.Hour
	// dailyCalls is the most parts that are sent unattended in a day, for all projects together.
	dailyCalls = 12
)

// watch learns from an agent's conversations as each goes quiet, and ends when none is left.
// No agent is sent what was said to another.
func watch(ctx context.Context, p project.Project, agentName string) error {
	unlock, err := statefile.Lock(learnhook.WatchLock(p.Key(), agentName), time.Second)
	if err != nil {
		return err
	}
	defer unlock()
	for start := time.Now(); time.Since(start) < watchTime; {
		wait, more, err := learnIfQuiet(ctx, p, agentName)
		if err != nil || !more {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(wait):
		}
	}
	return nil
}

// learnIfQuiet sends at most one part, and says whether and when to try again. It reads the
// settings each time, since the user may have changed them during the wait.
func learnIfQuiet(ctx context.Context, p project.Project, agentName string) (wait time.Duration, more bool, err error) {
	unlock, err := lockRun(time.Second)
	if err != nil {
		return time.Minute, true, nil //nolint:nilerr // the other run will end
	}
	defer unlock()
	if config.Load().For(p).Learn != config.LearnAuto || !hasCallsLeft() {
		return 0, false, nil
	}
	s, err := open(p, false)
	if err != nil {
		return 0, false, err
	}
	quiet, wait := quietOnes(s.unread(), agentName, clock.Now())
	if countParts(quiet) == 0 {
		return wait, wait > 0, nil
	}
	if err := s.learnUnattended(ctx, agentName, quiet); err != nil {
		s.saveStatus(agentName)
		return 0, false, err
	}
	return 0, true, nil
}

// quietOnes gives the messages of an agent's conversations that have gone quiet, and how
// long the next of the others will take, if there is one.
func quietOnes(unread []message, agentName string, now time.Time) (quiet []message, wait time.Duration) {
	for _, m := range unread {
		if m.conversation.Agent != agentName {
			continue
		}
		if left := min(quietTime, quietTime-now.Sub(m.conversation.Ended)); left <= 0 {
			quiet = append(quiet, m)
		} else if wait == 0 || left < wait {
			wait = max(left, time.Minute) // a clock that is set for a replay stands still
		}
	}
	return quiet, wait
}

func (s *session) learnUnattended(ctx context.Context, agentName string, quiet []message) error {
	a, err := findAgent(agentName, s.project)
	if err != nil {
		return err
	}
	// A call that fails may cost as much as one that works.
	if err := countCall(); err != nil {
		return err
	}
	proposals, err := s.propose(ctx, a, quiet, io.Discard)
	// One project must not change the others' lessons unasked, so such a proposal waits.
	proposals = slices.DeleteFunc(proposals, func(p lessons.Proposal) bool {
		old, err := s.store.Get(p.Replaces)
		return err == nil && old.Global
	})
	return errors.Join(err, reviewer{store: s.store, out: io.Discard, acceptAll: true}.review(proposals))
}

// usage counts the unattended calls of one day.
type usage struct {
	Day   string `json:"day"`
	Calls int    `json:"calls"`
}

func usageFile() string { return paths.State("learn", "usage.json") }

func usedToday() usage {
	today := usage{Day: clock.Now().Format(time.DateOnly)}
	var saved usage
	if statefile.ReadJSON(usageFile(), &saved) == nil && saved.Day == today.Day {
		return saved
	}
	return today
}

func hasCallsLeft() bool { return usedToday().Calls < dailyCalls }

func countCall() error {
	used := usedToday()
	used.Calls++
	return statefile.SaveJSON(usageFile(), used)
}
