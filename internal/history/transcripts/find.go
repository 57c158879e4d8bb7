package transcripts

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/stamp"
)

// Project says whose conversations are wanted.
type Project struct {
	// Roots are the tops of its worktrees.
	Roots []string
	// Holds reports whether a conversation that began in a folder is the project's.
	Holds func(folder string) bool
	// Adopts is asked instead about one that is filed under a root's name but began
	// elsewhere, as after the user renamed the project and moved its transcripts.
	Adopts func(folder string) bool
}

// Listing is what was found of a project.
type Listing struct {
	// Conversations has the latest first.
	Conversations []Conversation
	// The listing stays right until something changes in one of Folders, or one of
	// Missing appears.
	Folders, Missing []string
	// Errors are those of stores and transcripts that exist and could not be read.
	Errors []error
}

// Finder lists conversations. Some agents keep those of all projects together, so it
// remembers whose each is. The zero value is ready, and is safe for concurrent use.
type Finder struct {
	mu sync.Mutex
	// names and heads are by path, and databases by path and project.
	names     map[string]stamped[[]string]
	heads     map[string]Conversation
	databases map[string]stamped[[]Conversation]
	// sessions holds each conversation that was listed, by its id.
	sessions map[string]Conversation
}

// stamped is a value that was read from a file with that stamp.
type stamped[T any] struct {
	stamp string
	value T
}

// List finds a project's conversations with every agent.
func (f *Finder) List(p Project) Listing { return f.list(p, false) }

// First is List, but stops at the first conversation. To look at every transcript of every
// project once takes longer than a prompt should wait.
func (f *Finder) First(p Project) Listing { return f.list(p, true) }

func (f *Finder) list(p Project, onlyFirst bool) Listing {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.names == nil {
		f.names = map[string]stamped[[]string]{}
		f.heads = map[string]Conversation{}
		f.databases = map[string]stamped[[]Conversation]{}
		f.sessions = map[string]Conversation{}
	}
	s := &search{Finder: f, project: p, held: map[string]bool{}, onlyFirst: onlyFirst}
	for _, root := range p.Roots {
		// macOS takes both spellings of an accent for the same folder.
		s.slugs = append(s.slugs, client.ClaudeSlug(root), client.ClaudeSlug(norm.NFC.String(root)), client.ClaudeSlug(norm.NFD.String(root)))
	}
	s.slugs = slices.Compact(s.slugs)
	for _, a := range agents {
		if !s.isDone() {
			a.list(s, a)
		}
	}
	slices.SortFunc(s.Conversations, func(a, b Conversation) int {
		return cmp.Or(b.Changed.Compare(a.Changed), cmp.Compare(a.Source(), b.Source()))
	})
	for _, c := range slices.Backward(s.Conversations) {
		f.sessions[c.Session] = c
	}
	return s.Listing
}

// Known gives the conversation with this id, as an earlier List found it.
func (f *Finder) Known(session string) (c Conversation, found bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	c, found = f.sessions[session]
	return c, found
}

// search is one call of List.
type search struct {
	*Finder
	Listing
	project   Project
	slugs     []string
	held      map[string]bool
	onlyFirst bool
}

func (s *search) isDone() bool { return s.onlyFirst && len(s.Conversations) > 0 }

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
	return slices.ContainsFunc(s.slugs, func(root string) bool {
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

// in gives the paths of a folder's entries, and watches it. They are in reverse order, which
// for names with a date puts the latest first.
func (s *search) in(dir string) []string {
	if s.isDone() {
		return nil
	}
	current := s.watch(dir)
	if current == "" {
		return nil
	}
	if old := s.names[dir]; old.stamp == current {
		return old.value
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		s.Errors = append(s.Errors, err)
		return nil
	}
	var found []string
	for _, e := range slices.Backward(entries) {
		found = append(found, filepath.Join(dir, e.Name()))
	}
	s.names[dir] = stamped[[]string]{current, found}
	return found
}

// isForeign reports whether a transcript is known to be another project's.
func (s *search) isForeign(path string) bool {
	folder := s.heads[path].Folder
	return folder != "" && !s.holds(folder)
}

// head describes the transcript at path. describe reads what the file says of itself,
// and is called only if the file has changed.
func (s *search) head(a *Agent, path string, describe func(*Conversation)) (c Conversation, found bool) {
	if s.isDone() {
		return c, false
	}
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		delete(s.heads, path)
		return c, false
	}
	c = s.heads[path]
	if current := stamp.Of(info); c.Stamp != current {
		c = Conversation{Agent: a, Path: path, Stamp: current, Changed: info.ModTime(), Size: info.Size()}
		describe(&c)
		s.heads[path] = c
	}
	return c, !c.BySubagent
}

// add lists the transcript at path if it is the project's.
func (s *search) add(a *Agent, path string, describe func(*Conversation)) {
	if s.isForeign(path) {
		return
	}
	c, found := s.head(a, path, describe)
	if found && s.holds(c.Folder) {
		s.Conversations = append(s.Conversations, c)
	}
}

// nameIsSession describes a transcript that is named for its session, and has the working
// directory in its records.
func nameIsSession(c *Conversation) {
	c.Session = strings.TrimSuffix(filepath.Base(c.Path), ".jsonl")
	c.Folder = firstString(c.Path, "cwd")
}

func isJSONL(path string) bool { return strings.HasSuffix(path, ".jsonl") }
