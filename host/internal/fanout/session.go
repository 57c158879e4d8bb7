// Package fanout asks all probes at once, each under its own deadline. It spares a
// prompt those whose layer is absent or that keep failing. Protobuf ends here: the
// answers are plain values.
package fanout

import (
	"cmp"
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/registry"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/switches"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/guard"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/version"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

// DefaultTimeout is what one probe may take for a prompt or a command.
const DefaultTimeout = 3 * time.Second

// Session is the probes as seen from one folder, for one event or command.
type Session struct {
	Config  *config.Config
	Project project.Project
	Probes  []registry.Probe
	// Client is the agent that sent the event, or empty on the command line.
	Client string
	// Conversation is the id of the running conversation, if any.
	Conversation string
	// Timeout is for probes that have none in config.toml.
	Timeout time.Duration
	// Interactive is for a person at a terminal. The timeout then bounds each call
	// and not their sum, a first index is waited for, and no probe is backed off.
	Interactive bool
	// Off is true for a command in a project where the hook is off.
	Off bool
	// Redetect asks Detect again, whatever it answered before.
	Redetect bool
	// Scratch, if set, takes the probes' caches, and nothing else is written or
	// left running.
	Scratch string

	// key is Project.Key(), which reads the disk, and which every probe is told.
	key        string
	offFolders []string
}

// NewSession loads the config and the list of probes for a project. If the list of
// installed probes cannot be read, it returns the error beside a session that has
// the built-in ones.
func NewSession(p project.Project) (*Session, error) {
	key := p.Key()
	s := &Session{Config: config.Load().For(p), Project: p, key: key, offFolders: switches.OffInside(key)}
	var err error
	s.Probes, err = registry.List(s.Config)
	return s, err
}

// Answer is what one probe had to say, with what commands report of the probe itself.
type Answer struct {
	crumb.Answer
	Registered registry.Probe
	// Err is set for a probe that failed.
	Err     error
	Version string
	// Detected is true if the layer exists here. Reason says where, or why not.
	Detected bool
	Reason   string
	// Health is set by Check.
	Health Health
	// Forgotten holds the keys of items whose text the user has removed.
	Forgotten []string
	// Lessons are those that the request's Moment calls for, and Notices came with them.
	Lessons []crumb.Crumb
	Notices []string
	// Elapsed is zero if the probe was not called.
	Elapsed time.Duration

	about   *pb.About // nil if the probe never answered
	queried bool
}

// Health is the state of a layer's index.
type Health struct {
	Items, Pending int
	// Noun is what the probe calls one item. It may be empty.
	Noun string
	// Detail is what else the probe says of its layer.
	Detail string
	// Warnings say what a working layer had to leave out.
	Warnings []Problem
}

// Count is the number of items with their noun, such as "3,120 commits".
func (h Health) Count() string {
	noun := cmp.Or(render.Line(h.Noun, 30), "item")
	return render.Count(h.Items, noun, noun+"s")
}

// Problem is a probe's own account of what is wrong with its layer.
type Problem struct{ Summary, Fix string }

func (p *Problem) Error() string { return p.Summary }

// Enabled reports whether the probe takes part, by choice or by its default.
func (a Answer) Enabled() bool {
	if a.Registered.Enabled != nil {
		return *a.Registered.Enabled
	}
	return !a.about.GetOptIn()
}

// Status says in one line, for a person, where the probe stands. It quotes the
// probe, so it is untrusted text.
func (a Answer) Status() string {
	switch a.State {
	case crumb.Failed:
		if problem, ok := errors.AsType[*Problem](a.Err); ok && problem.Fix != "" {
			return problem.Summary + "; " + problem.Fix
		}
		return a.Err.Error()
	case crumb.Disabled:
		if a.Registered.Enabled == nil {
			return "off until enabled"
		}
		return "disabled"
	case crumb.Absent:
		return cmp.Or(a.Reason, "its layer is not here")
	}
	status := cmp.Or(a.Reason, "its layer is here")
	if a.Health.Items > 0 || a.Health.Noun != "" {
		status += " (" + a.Health.Count() + ")"
	}
	return status
}

// Warnings lists, for a person, the first things that a working layer left out.
func (a Answer) Warnings() (lines []string) {
	const most = 10
	for _, w := range a.Health.Warnings[:min(most, len(a.Health.Warnings))] {
		if w.Fix == "" {
			lines = append(lines, w.Summary)
		} else {
			lines = append(lines, w.Summary+" ("+w.Fix+")")
		}
	}
	return lines
}

// Plain drops what only commands need.
func Plain(answers []Answer) []crumb.Answer {
	plain := make([]crumb.Answer, len(answers))
	for i, a := range answers {
		plain[i] = a.Answer
	}
	return plain
}

// each visits every probe in parallel, and returns the answers in their order.
func (s *Session) each(ctx context.Context, j job) []Answer {
	cache := loadDetections(s.Project.Cwd)
	answers := make([]Answer, len(s.Probes))
	var wg sync.WaitGroup
	for i, probe := range s.Probes {
		a := &answers[i]
		a.Probe = probe.Name
		a.Registered = probe
		if j.onlyLessons && !mayHaveLessons(probe.Name, cache.get(probe.Name).About) {
			a.State = crumb.Absent
			continue
		}
		wg.Go(func() {
			v := visit{session: s, job: j, answer: a, cache: cache}
			a.Err = guard.Run(func() error { return v.run(ctx) })
			if a.Err != nil {
				a.State = crumb.Failed
				debuglog.Dropped("ask "+probe.Name, a.Err)
			}
		})
	}
	wg.Wait()
	if s.Scratch == "" {
		cache.save()
	}
	return answers
}

// scope is what the named probe is told about the request's surroundings.
func (s *Session) scope(name string) *pb.Scope {
	cacheDir := registry.CacheDir(name)
	if s.Scratch != "" {
		cacheDir = filepath.Join(s.Scratch, name)
	}
	// Protobuf cannot carry a path that is not UTF-8. With its bad bytes replaced,
	// such a path names nothing, and the layers are absent.
	valid := func(path string) string { return strings.ToValidUTF8(path, "\uFFFD") }
	return &pb.Scope{
		Cwd: valid(s.Project.Cwd), Root: valid(s.Project.Root), MainRoot: valid(s.Project.Main), CacheDir: valid(cacheDir),
		SettingsJson: s.Config.Probes[name].SettingsJSON(), HostCommand: valid(HostCommand()), HostVersion: version.Number,
		Isolate: s.Config.Isolate, ExcludeProjects: s.Config.Exclude, Off: s.Off || s.Scratch != "", Project: valid(s.key),
		OffFolders: s.offFolders,
	}
}

// ConfigProblems lists the mistakes in config.toml. It needs every probe's answer,
// because only a probe knows its own keys.
func (s *Session) ConfigProblems(answers []Answer) []error {
	keys := map[string][]string{}
	for _, a := range answers {
		keys[a.Probe] = nil
		if a.about != nil {
			keys[a.Probe] = append([]string{}, a.about.GetSettings()...)
		}
	}
	checked := *s.Config
	checked.CheckProbes(keys)
	return checked.Problems
}

// HostCommand is the shell word with which the agent can run this very host.
var HostCommand = sync.OnceValue(func() string {
	self, err := paths.Self()
	if err != nil {
		return "brainspike"
	}
	onPath, _ := exec.LookPath("brainspike")
	if resolved, _ := filepath.EvalSymlinks(onPath); resolved == self {
		return "brainspike"
	}
	return shellescape.Quote(self)
})
