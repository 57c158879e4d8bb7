package learn

import (
	"errors"
	"fmt"
	"slices"

	"github.com/brainspike/brainspike/host/internal/keeper"
	"github.com/brainspike/brainspike/host/internal/learnhook"
	"github.com/brainspike/brainspike/host/internal/registry"
	"github.com/brainspike/brainspike/host/internal/switches"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/importer"
	"github.com/brainspike/brainspike/internal/history/lessons"
	"github.com/brainspike/brainspike/internal/project"
)

// session is one project's messages and lessons.
type session struct {
	project project.Project
	store   lessons.Store
	// messages are all that the user said, the oldest first.
	messages []message
	edited   map[string]int
	progress progress
	// stale says why the latest conversations may be missing, as they are in a sandbox.
	stale error
}

// mayRead says why a project's conversations are not to be read, if they are not.
func mayRead(p project.Project, c *config.Config) error {
	if why, undo := switches.WhyOff(p); why != "" {
		return fmt.Errorf("learn reads nothing, because %s; %s", why, undo)
	}
	probes, _ := registry.List(c) // without the record, the probe counts as off
	if probe, _ := registry.Find(probes, keeper.Probe); probe.Enabled == nil || !*probe.Enabled {
		return errors.New("learn reads your conversations, and that layer is off; run `brainspike plugins enable conversations`")
	}
	return nil
}

// open brings the archive up to date, and reads it. With fromStart, nothing counts as read.
func open(p project.Project, fromStart bool) (*session, error) {
	s := &session{project: p, progress: progress{Read: map[string]int{}}}
	err := s.reload()
	if err == nil && !fromStart {
		s.progress, err = loadProgress(p.Key())
	}
	s.store = lessons.Open(p.Key())
	return s, err
}

// reload reads the messages as they are now.
func (s *session) reload() error {
	c := config.Load().For(s.project)
	if err := mayRead(s.project, c); err != nil {
		return err
	}
	var a archive.Archive
	defer a.Close()
	settings := importer.Settings{Project: s.project.Key(), Exclude: c.Exclude}
	s.stale = keeper.CatchUp(&a, settings.Project)
	heads, err := a.Heads(settings.Project)
	if err != nil {
		return err
	}
	s.edited = map[string]int{}
	var all []message
	for _, h := range heads {
		if h.Count == 0 || settings.Hides(h.Folder) {
			continue
		}
		c, err := a.Load(h)
		if err != nil && !errors.Is(err, archive.ErrNotFound) {
			return err
		}
		all = append(all, messagesOf(c)...)
		countEdits(c, s.edited)
	}
	slices.SortStableFunc(all, func(a, b message) int { return a.said.Compare(b.said) })
	s.messages = all
	return nil
}

// unread gives the messages that no model has read.
func (s *session) unread() []message {
	// If a message was read in a conversation, so was its copy in each fork.
	read := map[string]bool{}
	for _, m := range s.messages {
		if m.copyHash != "" && s.progress.has(m) {
			read[m.copyHash] = true
		}
	}
	return slices.DeleteFunc(withoutCopies(s.messages), func(m message) bool { return s.progress.has(m) || read[m.copyHash] })
}

// rewind makes everything unread, or only the last part.
func (s *session) rewind(all bool) error {
	change := (*progress).stepBack
	if all {
		change = func(p *progress) { *p = progress{Read: map[string]int{}} }
	}
	change(&s.progress)
	return changeProgress(s.project.Key(), change)
}

func (s *session) markRead(p part) error {
	s.progress.advance(p.covered)
	err := changeProgress(s.project.Key(), func(saved *progress) { saved.advance(p.covered) })
	s.saveStatus("")
	return err
}

// saveStatus leaves for the hook what it needs to remind the user.
func (s *session) saveStatus(failedAgent string) {
	status := learnhook.Status{Unread: len(s.unread()), FailedAgent: failedAgent}
	debuglog.Dropped("save what there is to learn", status.Save(s.project.Key()))
}
