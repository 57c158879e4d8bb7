// Package slackmem is slack-agent-mem. It searches nothing itself: when a prompt
// sounds like it refers to a discussion, it points to the slack-recall skill.
package slackmem

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/brainspike/brainspike/internal/layerfile"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/regular"
	"github.com/brainspike/brainspike/sdk"
)

const (
	skillFile    = "skills/slack-recall/SKILL.md"
	maxSkillSize = 1 << 20
)

// New returns the probe.
func New() sdk.Probe {
	return sdk.Probe{
		Name:        "slack-agent-mem",
		Description: "Slack threads, through the slack-recall skill",
		Version:     sdk.Version(),
		Env:         []string{"SLACK_AGENT_MEM_SKILL", "SLACK_AGENT_MEM_ROOT"},
		Detect:      detect,
		Query:       query,
		Breadcrumb:  func(context.Context, sdk.Scope) (string, error) { return searchCommand + "<query>", nil },
	}
}

func detect(_ context.Context, s sdk.Scope) (sdk.Layer, error) {
	layer := sdk.Layer{Reason: "no slack-recall skill; install it, or set SLACK_AGENT_MEM_SKILL"}
	for _, path := range candidates(s) {
		layer.Watch = append(layer.Watch, path)
		if _, err := os.Stat(path); err != nil {
			continue
		}
		skill, err := regular.Head(path, maxSkillSize)
		if err != nil {
			return sdk.Layer{}, err
		}
		mentions := func(name string) bool { return bytes.Contains(skill, []byte(name)) }
		layer.Present = slices.ContainsFunc([]string{"/slack-recall", "slack_read_thread", "slack_search_public"}, mentions)
		layer.Reason = path
		if !layer.Present {
			layer.Reason += " names neither /slack-recall nor a Slack tool"
		}
		break
	}
	return layer, nil
}

// candidates lists where the skill may be. The first that exists counts.
func candidates(s sdk.Scope) []string {
	all := []string{s.Path(os.Getenv("SLACK_AGENT_MEM_SKILL"))}
	if root := s.Path(os.Getenv("SLACK_AGENT_MEM_ROOT")); root != "" {
		all = append(all, filepath.Join(root, skillFile))
	}
	for _, root := range []string{s.Root, s.MainRoot} {
		if path := filepath.Join(root, ".claude", skillFile); !layerfile.Escapes(s.Root, s.MainRoot, path) {
			all = append(all, path)
		}
	}
	beside := filepath.Join(s.MainRoot, "../slack-agent-mem")
	all = append(all, paths.Claude(skillFile), paths.Home(".claude", skillFile), filepath.Join(beside, skillFile), filepath.Join(beside, "skills/slack-recall.md"))
	return slices.Compact(slices.DeleteFunc(all, func(path string) bool { return path == "" }))
}
