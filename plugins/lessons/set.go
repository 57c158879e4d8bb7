package lessons

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/brainspike/brainspike/internal/history/lessons"
	"github.com/brainspike/brainspike/internal/stamp"
)

// set is the lessons of one project, ready to be matched. It never changes.
type set struct {
	// lessons has the newest first.
	lessons []lesson
	broken  []error
	// notices has a line for each lesson and each broken file. The host shows each once.
	notices []string
	topics  topics
	// stamps are those of the folders and files that it was read from.
	stamps map[string]string
}

type lesson struct {
	lessons.Lesson
	always, finish bool
	globs          []string
	commands       []command
}

var loaded = struct {
	sync.Mutex
	byProject map[string]*set
}{byProject: map[string]*set{}}

// current gives a project's lessons as they are on disk.
func current(project string) *set {
	const maxProjects = 32
	loaded.Lock()
	defer loaded.Unlock()
	if s := loaded.byProject[project]; s != nil && s.isCurrent() {
		return s
	}
	if len(loaded.byProject) >= maxProjects {
		clear(loaded.byProject)
	}
	loaded.byProject[project] = load(project)
	return loaded.byProject[project]
}

func (s *set) isCurrent() bool {
	for path, old := range s.stamps {
		if stamp.Path(path) != old {
			return false
		}
	}
	return true
}

func load(project string) *set {
	store := lessons.Open(project)
	stamps := map[string]string{}
	for _, folder := range store.Folders() {
		stamps[folder] = stamp.Path(folder)
		files, _ := lessons.Files(folder) // the list below has the error
		for _, file := range files {
			stamps[file] = stamp.Path(file)
		}
	}
	list, broken := store.List()
	s := newSet(project, list)
	s.broken, s.stamps = broken, stamps
	for _, err := range broken {
		s.notices = append(s.notices, "a lesson is left out: "+err.Error())
	}
	return s
}

// newSet takes checked lessons, the oldest first.
func newSet(project string, list []lessons.Lesson) *set {
	s := &set{}
	for _, stored := range slices.Backward(list) {
		l := lesson{Lesson: stored}
		for _, t := range l.Triggers() {
			switch t.Kind {
			case lessons.Always:
				l.always = true
			case lessons.Finish:
				l.finish = true
			case lessons.Edit:
				l.globs = append(l.globs, t.Pattern)
			case lessons.Command:
				l.commands = append(l.commands, newCommand(t.Pattern))
			}
		}
		s.lessons = append(s.lessons, l)
		s.notices = append(s.notices, notice(stored))
	}
	s.topics = newTopics(project, s.lessons)
	return s
}

// notice changes with all that decides what an agent is told, and where.
func notice(l lessons.Lesson) string {
	reach := ""
	if l.Global {
		reach = " for all projects"
	}
	return fmt.Sprintf(`new lesson%s: "%s" (%s, %s, %s)`, reach, l.Text, l.Key(), l.Date.Format(time.DateOnly+" 15:04"), strings.Join(l.When, ", "))
}
