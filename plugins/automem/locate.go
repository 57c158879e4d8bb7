package automem

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/plugins/internal/claudeprojects"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

const (
	rootVariable = "CLAUDE_AUTO_MEMORY_ROOT"
	offVariable  = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
	nameVariable = "CLAUDE_CODE_PROJECT_DIR_NAME"
	memoryFolder = "memory"
	// maxWatched bounds what an absent layer costs each prompt.
	maxWatched = 32
)

// memories is where the memory files are, as one project sees them.
type memories struct {
	scope sdk.Scope
	// projects holds a folder for each slug, and own is this project's memory.
	projects, own string
	// moved says that the user's settings chose own.
	moved, off bool
	slugs      []string
}

func locate(s sdk.Scope) memories {
	m := memories{
		scope:    s,
		projects: cmp.Or(s.Path(os.Getenv(rootVariable)), paths.Claude("projects")),
		slugs:    []string{client.ClaudeSlug(s.MainRoot), client.ClaudeSlug(s.Root)},
	}
	// The client heeds this name only beside a configuration folder of the user's choice.
	if name := os.Getenv(nameVariable); os.Getenv("CLAUDE_CONFIG_DIR") != "" && filepath.IsLocal(name) && filepath.Base(name) == name {
		m.slugs = slices.Insert(m.slugs, 0, name)
	}
	set := readSettings(s)
	m.off = set.off()
	if dir := paths.Expand(set.AutoMemoryDirectory); filepath.IsAbs(dir) {
		m.own = filepath.Clean(dir)
		m.moved = true
	} else if m.projects != "" {
		m.own = filepath.Join(m.projects, m.slugs[0], memoryFolder)
	}
	return m
}

// visibility judges a slug. The moved folder has none.
func (m memories) visibility(slug string) index.Visibility {
	switch {
	case slug == "" || slices.Contains(m.slugs, slug):
		return index.Own
	case claudeprojects.Allows(m.scope, filepath.Join(m.projects, slug)):
		return index.Other
	}
	return index.Excluded
}

func detect(_ context.Context, s sdk.Scope) (sdk.Layer, error) {
	m := locate(s)
	if m.own == "" {
		return sdk.Layer{Reason: "HOME is not set", TTL: time.Hour}, nil
	}
	layer := sdk.Layer{Reason: "no memory files in " + m.own, Watch: append(settingsFiles(s), m.own)}
	if m.off {
		layer.Reason = "auto-memory is turned off in Claude Code"
		return layer, nil
	}
	layer.Store = sdk.Store{Paths: []string{m.own}, How: "a file in " + m.own}
	candidates := []string{m.own}
	slugs, _ := os.ReadDir(m.projects) // it appears with the first conversation
	for _, slug := range slugs {
		if m.visibility(slug.Name()) != index.Excluded {
			candidates = append(candidates, filepath.Join(m.projects, slug.Name(), memoryFolder))
		}
	}
	for _, dir := range candidates {
		if files, _ := os.ReadDir(dir); len(files) > 0 {
			layer.Present = true
			layer.Reason = dir
			layer.Watch = append(layer.Watch, dir)
			if dir != m.own {
				layer.Reason = "other projects' memories in " + m.projects
			}
			return layer, nil
		}
	}
	if len(candidates) > maxWatched {
		candidates = candidates[:maxWatched]
		layer.TTL = time.Minute
	}
	layer.Watch = slices.Concat(layer.Watch, candidates[1:], []string{m.projects})
	return layer, nil
}
