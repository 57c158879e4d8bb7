package transcripts

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/stamp"
)

// Project says whose conversations are wanted.
type Project struct {
	// Roots are the tops of its worktrees. With none, every project's conversations count.
	Roots []string
	// Holds reports whether a conversation that began in a folder is the project's.
	Holds func(folder string) bool
	// Adopts is asked instead about one that is filed under a root's name but began
	// elsewhere, as after the user renamed the project and moved its transcripts.
	Adopts func(folder string) bool
	// HoldsRemote, if set, is asked about one that began elsewhere and names its repository.
	HoldsRemote func(folder, remote string) bool
}

// Listing is what was found of a project.
type Listing struct {
	// Conversations has the latest first.
	Conversations []Conversation
	// The listing stays right until something changes in one of Folders, or one of
	// Missing appears.
	Folders, Missing []string
	// Databases are those whose sessions were all looked at.
	Databases []string
	// Errors are those of stores and transcripts that exist and could not be read.
	Errors []error
}

// Finder lists one project's conversations. Some agents keep those of all projects
// together, so it remembers which are not this one's. The zero value is ready.
type Finder struct {
	// only, if set, is the one agent to look at.
	only *Agent
	memory
	// databases is by path.
	databases map[string]stamped[[]Conversation]
}

// stamped is a value that was read from a file with that stamp.
type stamped[T any] struct {
	stamp string
	value T
}

// List finds the project's conversations with every agent.
func (f *Finder) List(p Project) Listing {
	if f.databases == nil {
		f.databases = map[string]stamped[[]Conversation]{}
	}
	f.prepare()
	s := &search{Finder: f, project: p, held: map[string]bool{}}
	for _, root := range p.Roots {
		// macOS takes both spellings of an accent for the same folder.
		s.slugs = append(s.slugs, client.ClaudeSlug(root), client.ClaudeSlug(norm.NFC.String(root)), client.ClaudeSlug(norm.NFD.String(root)))
	}
	s.slugs = slices.Compact(s.slugs)
	for _, a := range agents {
		if f.only == nil || f.only == a {
			a.list(s, a)
		}
	}
	slices.SortFunc(s.Conversations, func(a, b Conversation) int {
		return cmp.Or(b.Changed.Compare(a.Changed), cmp.Compare(a.Source(), b.Source()))
	})
	return s.Listing
}

// search is one call of List.
type search struct {
	*Finder
	Listing
	project Project
	slugs   []string
	held    map[string]bool
}

func (s *search) holds(folder string) bool {
	held, known := s.held[folder]
	if !known {
		held = filepath.IsAbs(folder) && s.project.Holds(folder)
		s.held[folder] = held
	}
	return held
}

// mayHold reports whether a folder that is named for a path may be named for one in
// the project. Such a name cannot be reversed: "api-v2" may be "api/v2" or a neighbour.
func (s *search) mayHold(slug string) bool {
	return len(s.slugs) == 0 || slices.ContainsFunc(s.slugs, func(root string) bool {
		rest, found := strings.CutPrefix(slug, root[:min(len(root), client.MaxClaudeSlug)])
		return found && (rest == "" || rest[0] == '-' || len(root) > client.MaxClaudeSlug)
	})
}

// watch adds a folder to those that the listing depends on. It gives the folder's stamp,
// which is empty if there is no such folder.
func (s *search) watch(dir string) string {
	if dir == "" {
		return ""
	}
	info, err := os.Stat(dir)
	switch {
	case err != nil:
		s.Missing = append(s.Missing, dir)
	case info.IsDir():
		s.Folders = append(s.Folders, dir)
		return stamp.Of(info)
	}
	return ""
}

// in gives the paths of a folder's entries but for other projects' transcripts, and watches
// it. They are in reverse order, which for names with a date puts the latest first.
func (s *search) in(dir string) []string {
	current := s.watch(dir)
	if current == "" {
		return nil
	}
	if old := s.Names[dir]; old.Stamp == current {
		return s.withoutForeign(dir, old)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		s.Errors = append(s.Errors, err)
		return nil
	}
	found := folder{Stamp: current}
	for _, e := range slices.Backward(entries) {
		found.Names = append(found.Names, e.Name())
	}
	return s.withoutForeign(dir, found)
}

// head describes the transcript at path. describe reads what the file says of itself,
// and is called only if the file has changed.
func (s *search) head(a *Agent, path string, describe func(*Conversation)) (c Conversation, found bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		delete(s.Heads, path)
		return c, false
	}
	c = s.Heads[path]
	if current := stamp.Of(info); c.Stamp != current {
		// One that has only grown is quickly described again, and is not worth a write of the cache.
		s.changed = s.changed || c.Stamp == ""
		c = Conversation{Agent: a, Path: path, Stamp: current, Changed: info.ModTime(), Size: info.Size()}
		describe(&c)
		s.Heads[path] = c
	}
	c.Agent = a
	return c, !c.BySubagent
}

// addFile lists the transcript at path if it is the project's.
func (s *search) addFile(a *Agent, store, path string, describe func(*Conversation)) {
	if s.isForeign(path) {
		return
	}
	c, found := s.describeFile(a, store, path, describe)
	switch {
	case c.Folder == "": // it may be about to say
	case found && (s.holds(c.Folder) || c.Remote != "" && s.project.HoldsRemote != nil && s.project.HoldsRemote(c.Folder, c.Remote)):
		s.Conversations = append(s.Conversations, c)
	default:
		s.markForeign(path)
	}
}

// nameIsSession describes a transcript that is named for its session, and has the working
// directory in its records.
func nameIsSession(c *Conversation) {
	c.Session = strings.TrimSuffix(filepath.Base(c.Path), ".jsonl")
	c.Folder = firstString(c.Path, "cwd")
}

func isJSONL(path string) bool { return strings.HasSuffix(path, ".jsonl") }
