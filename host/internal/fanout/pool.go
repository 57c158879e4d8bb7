// Package fanout asks all probes at once, each under its own deadline, and
// spares a prompt those whose layer is absent or that keep failing.
package fanout

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"al.essio.dev/pkg/shellescape"

	"github.com/brainspike/brainspike/host/internal/guard"
	"github.com/brainspike/brainspike/host/internal/registry"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/version"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

// DefaultTimeout is what one probe may take for a prompt or a command.
const DefaultTimeout = 3 * time.Second

// Pool is the probes as seen from one folder.
type Pool struct {
	Config  *config.Config
	Project project.Project
	Probes  []registry.Probe
	// Client is the agent that sent the event, or empty on the command line.
	Client string
	// Session is the running conversation, if any.
	Session string
	// Timeout is for probes that have none in config.toml.
	Timeout time.Duration
	// Patient is for a person at a terminal: the timeout bounds each call and not
	// their sum, a first index is waited for, and no probe is rested.
	Patient bool
	// Fresh asks Detect again, whatever it answered before.
	Fresh bool
	// Scratch, if set, takes the probes' caches, and nothing else is written or
	// left running.
	Scratch string
}

// State is how far a probe got.
type State int

// The states of an Answer.
const (
	// Failed has Err set. A resting probe counts as failed.
	Failed State = iota
	Disabled
	Absent
	// Present means that the layer exists and was asked nothing more.
	Present
	Answered
)

// Answer is what one probe had to say.
type Answer struct {
	Probe registry.Probe
	State State
	Err   error
	// About is nil if the probe never answered, and Layer also if Detect failed.
	About *pb.About
	Layer *pb.Layer
	// Command searches the layer further, and holds the text <query>.
	Command string
	// Result and Health are set by Query and Check.
	Result *pb.QueryResponse
	Health *pb.TestQueryResponse
	// Elapsed is zero if the probe was not called.
	Elapsed time.Duration
}

// Enabled reports whether the probe takes part, by choice or by its default.
func (a Answer) Enabled() bool {
	if a.Probe.Enabled != nil {
		return *a.Probe.Enabled
	}
	return !a.About.GetOptIn()
}

// each visits every probe in parallel, and returns the answers in their order.
func (p *Pool) each(ctx context.Context, j job) []Answer {
	known := loadFacts(p.Project.Cwd)
	answers := make([]Answer, len(p.Probes))
	var wg sync.WaitGroup
	for i, probe := range p.Probes {
		a := &answers[i]
		a.Probe = probe
		wg.Go(func() {
			v := visit{pool: p, job: j, answer: a, known: known}
			if a.Err = guard.Run(func() error { return v.run(ctx) }); a.Err != nil {
				a.State = Failed
			}
		})
	}
	wg.Wait()
	if p.Scratch == "" {
		known.save()
	}
	return answers
}

// Scope is what the named probe is told about the request's surroundings.
func (p *Pool) Scope(name string) *pb.Scope {
	cacheDir := registry.CacheDir(name)
	if p.Scratch != "" {
		cacheDir = filepath.Join(p.Scratch, name)
	}
	// protobuf cannot carry a path that is not UTF-8. Mended, it names no layer.
	valid := func(path string) string { return strings.ToValidUTF8(path, "\uFFFD") }
	return &pb.Scope{
		Cwd: valid(p.Project.Cwd), Root: valid(p.Project.Root), MainRoot: valid(p.Project.Main), CacheDir: valid(cacheDir),
		SettingsJson: p.Config.Probes[name].SettingsJSON(), HostCommand: valid(HostCommand()),
		HostVersion: version.Number,
		Isolate:     p.Config.Isolate, ExcludeProjects: p.Config.Exclude,
	}
}

// HostCommand is the shell word with which the agent can run this very host.
var HostCommand = sync.OnceValue(func() string {
	self, err := paths.Self()
	if err != nil {
		return "brainspike"
	}
	if found, err := exec.LookPath("brainspike"); err == nil {
		if found, _ = filepath.EvalSymlinks(found); found == self {
			return "brainspike"
		}
	}
	return shellescape.Quote(self)
})
