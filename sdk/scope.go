package sdk

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/brainspike/brainspike/internal/exclude"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
)

// Scope says where a request comes from.
type Scope struct {
	// Cwd is the event's working directory: absolute, with symlinks resolved.
	Cwd string
	// Root is the top of the git worktree that holds Cwd, or that has the submodule
	// which does. Outside git it is the folder that the conversation began in, or Cwd.
	Root string
	// MainRoot is the main checkout. It differs from Root in a linked worktree.
	MainRoot string
	// Project is the folder under which to file what is kept of this project. It is
	// MainRoot, except in a repository at the home folder, which holds dotfiles: each
	// folder below that is a project of its own.
	Project string
	// CacheDir is a private folder for rebuildable files. It may not exist yet,
	// and is empty when the user has no cache folder.
	CacheDir string
	// Settings is the probe's own keys from config.toml, as a JSON object.
	Settings json.RawMessage
	// HostCommand is the quoted shell word that runs brainspike.
	HostCommand string
	// Client is the agent that sent the event, such as "claude". It is set only
	// in a hook's Query, because all agents share the answers to the other calls.
	Client string
	// HostVersion is brainspike's version.
	HostVersion string
	// Isolate and ExcludeProjects limit what other projects may contribute.
	// See [Scope.AllowsOther] and [Scope.AllowsFolder].
	Isolate         bool
	ExcludeProjects []string
	// Off is true if the user has turned brainspike off here, and asks by a command all
	// the same. A probe that keeps records of its own must then keep nothing new.
	Off bool
	// OffFolders are those in which the user has turned brainspike off, and that lie inside
	// the project or are gone, as after a move. A probe must keep nothing new of them.
	OffFolders []string
}

// Decode fills v from the probe's settings, as [json.Unmarshal] does. Keys that
// the user did not set leave v as it was.
func (s Scope) Decode(v any) error {
	if len(s.Settings) == 0 {
		return nil
	}
	err := json.Unmarshal(s.Settings, v)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("config.toml: %q must be of type %s, not %s", mistyped.Field, mistyped.Type, mistyped.Value)
	}
	return err
}

// Path makes a path that the user typed absolute. "~" is the home folder, and a
// relative path starts at Root, so it means the same from every subfolder. A blank
// one stays empty.
func (s Scope) Path(typed string) string {
	path := paths.Expand(strings.TrimSpace(typed))
	switch {
	case path == "":
		return ""
	case filepath.IsAbs(path):
		return filepath.Clean(path)
	}
	return filepath.Join(s.Root, path)
}

// AllowsOther reports whether the user accepts crumbs from the project of that
// name, which is not the current one. Letter case and Unicode form are ignored. If
// the project's folder is known, [Scope.AllowsFolder] is more exact.
func (s Scope) AllowsOther(name string) bool {
	return !s.Isolate && !exclude.Parse(s.ExcludeProjects).Name(name)
}

// AllowsFolder reports whether the user accepts crumbs about work that was done in dir,
// an absolute path that need not exist any more. A folder of the current project is
// always accepted. Another is refused if it is an excluded folder, lies below one, or
// is a worktree of one. It looks at the disk, so call it once for each folder.
func (s Scope) AllowsFolder(dir string) bool {
	if !s.Isolate && len(s.ExcludeProjects) == 0 {
		return true
	}
	if !filepath.IsAbs(dir) {
		return false
	}
	p := project.Find(dir)
	if p.Main == s.MainRoot {
		return true
	}
	if exclude.Parse(s.ExcludeProjects).Folder(dir) {
		return false
	}
	// The project also has its submodules and, outside git, its subfolders.
	parent, isSubmodule := p.Superproject()
	isSubfolder := p.GitDir == "" && paths.Within(s.Root, p.Cwd) && !project.HoldsHome(s.Root)
	return !s.Isolate || isSubfolder || isSubmodule && parent.Main == s.MainRoot
}

// Layer says whether a probe has anything to search in one scope. The host
// keeps the answer until a path in Watch changes or TTL ends. With neither, it
// starts the probe and asks on every event.
type Layer struct {
	Present bool
	// Reason says where the layer was found, or why it was not.
	Reason string
	// Watch holds absolute paths whose creation, change or removal would alter
	// the answer. A folder changes when an entry is added to it or removed.
	Watch []string
	// TTL is how long the answer holds, in whole seconds.
	TTL time.Duration
	// Store says how the agent saves to this layer, if it can.
	Store Store
	// Personal marks the user's own notes, which are about anything, and not this
	// project's. Beside a project, their crumbs need stronger evidence.
	Personal bool
	// Notice is a line that the user must see once, such as what the probe keeps and
	// how to stop that.
	Notice string
}

// Store lets the host tell whether a conversation saved a memory.
type Store struct {
	// Tools holds glob patterns for the names of tools that save here.
	Tools []string
	// Paths holds absolute folders: writing a file below one saves here.
	Paths []string
	// How says in a few words where or how to save.
	How string
	// Commands holds the first words of commands that save here.
	Commands []string
	// Briefing is one sentence for each briefing, on when and how to save.
	Briefing string
}

// FileLayer is Detect for a layer that is one file or folder.
func FileLayer(name string) (Layer, error) {
	_, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return Layer{Reason: "no " + name, Watch: []string{name}}, nil
	}
	if err != nil {
		return Layer{}, err
	}
	return Layer{Present: true, Reason: name, Watch: []string{name}}, nil
}
