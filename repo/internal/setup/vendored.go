package setup

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/brainspike/brainspike/internal/client/settings"
	"github.com/brainspike/brainspike/repo/internal/config"
	"github.com/brainspike/brainspike/repo/internal/git"
)

// vendored is what would be replaced.
type vendored struct {
	Hooks []settings.Hook
	// Workflows are GitHub files that run nothing else, and Jobs are in GitLab's file.
	Workflows, Jobs []string
	// Doubtful lists what may be the engine's, and stays.
	Doubtful []string
}

var (
	engineScript = regexp.MustCompile(`\.claude/hooks/[\w./-]+`)
	// engineJob matches the name of a script that does one of the engine's jobs.
	engineJob  = regexp.MustCompile(`(?i)land|baton|hand.?off|workstate|session.?start|memory|secret|pii|push.?gate|nudge|audit|ci.?static`)
	engineCall = regexp.MustCompile(`(?i)scripts/hippocampus|\bhippocampus[_-]\w+\.(?:py|sh)|\bhippocampus (?:sync|doctor)`)
)

// findVendored looks for the engine. Hippocampus owns .claude/hooks, but people keep their
// own scripts there too, so a hook is taken only on evidence.
func findVendored(r git.Repo, f *settings.File, c *config.Config) (e vendored) {
	files := os.DirFS(r.Root)
	scripts, _ := fs.Glob(files, "scripts/hippocampus*")
	toml, _ := r.Read(config.HippocampusFile)
	installed := len(scripts) > 0 || toml != "" && !strings.Contains(toml, "brainspike") && !Wired(r)
	for _, h := range f.Hooks() {
		if isHook(h) || slices.ContainsFunc(c.Gates.Custom, func(g config.Gate) bool { return strings.Contains(h.Command, g.Path) }) {
			continue
		}
		script := engineScript.FindString(h.Command)
		text, _ := r.Read(script)
		switch {
		case engineCall.MatchString(h.Command),
			script != "" && strings.Contains(strings.ToLower(script+text), "hippocampus"),
			script != "" && installed && engineJob.MatchString(path.Base(script)):
			e.Hooks = append(e.Hooks, h)
		case script != "" && installed:
			e.Doubtful = append(e.Doubtful, "the "+h.Event+" hook "+script)
		}
	}
	workflows, _ := fs.Glob(files, ".github/workflows/*.y*ml")
	for _, name := range slices.DeleteFunc(workflows, func(name string) bool { return name == GitHubFile }) {
		var workflow struct{ Jobs map[string]yaml.Node }
		text, _ := r.Read(name)
		_ = yaml.Unmarshal([]byte(text), &workflow) // a broken workflow has no jobs
		if jobs := engineJobs(workflow.Jobs); strings.Contains(path.Base(name), "hippocampus") || len(jobs) > 0 && len(jobs) == len(workflow.Jobs) {
			e.Workflows = append(e.Workflows, name)
		} else if len(jobs) > 0 {
			e.Doubtful = append(e.Doubtful, "in "+name+", "+strings.Join(jobs, " and "))
		}
	}
	text, _ := r.Read(GitLabFile)
	keys, _ := topLevel(text)
	for _, job := range engineJobs(keys) {
		// A job that others need or extend cannot simply go.
		if rest := withoutJobs(text, []string{job}); rest == text || strings.Contains(rest, job) {
			e.Doubtful = append(e.Doubtful, "in "+GitLabFile+", "+job)
		} else {
			e.Jobs = append(e.Jobs, job)
		}
	}
	return e
}

func engineJobs(jobs map[string]yaml.Node) (names []string) {
	for name, node := range jobs {
		if text, _ := yaml.Marshal(&node); engineCall.Match(text) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// withoutJobs removes top-level keys from a pipeline, and no other text.
func withoutJobs(text string, jobs []string) string {
	for _, job := range jobs {
		text = regexp.MustCompile(`(?m)^["']?`+regexp.QuoteMeta(job)+`["']?:[ \t]*(?:#.*)?\n(?:[ \t].*\n?|\n)*`).ReplaceAllString(text, "")
	}
	return text
}

// Parts describes each thing that would be replaced.
func (e vendored) Parts() (parts []string) {
	for _, h := range e.Hooks {
		parts = append(parts, "the "+h.Event+" hook "+h.Command)
	}
	for _, job := range e.Jobs {
		parts = append(parts, "the job "+job+" in "+GitLabFile)
	}
	return append(parts, e.Workflows...)
}
