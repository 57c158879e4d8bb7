// Package doctor checks that brainspike works here, from the settings file to
// the reply, and says how to mend what does not.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/brainspike/brainspike/host/internal/crumb"

	"golang.org/x/mod/semver"

	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/journal"
	"github.com/brainspike/brainspike/host/internal/registry"
	"github.com/brainspike/brainspike/host/internal/render"
	"github.com/brainspike/brainspike/host/internal/switches"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/plugin/launch"
	"github.com/brainspike/brainspike/internal/statefile"
)

// The verdicts of a Check. Only Fail makes the report fail.
const (
	OK   = "ok"
	Skip = "skip"
	Warn = "warn"
	Fail = "fail"
)

// Check is one finding.
type Check struct {
	Name   string `json:"name"`
	Status string `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// Report is all the findings.
type Report struct {
	OK     bool    `json:"ok"`
	Checks []Check `json:"checks"`
}

// probePrefix begins the name of each check of a probe.
const probePrefix = "probe "

// Print writes the report for a person. The layers that are absent or off share one line.
func (r Report) Print(out io.Writer) {
	var absent []string
	for _, c := range r.Checks {
		if name, isProbe := strings.CutPrefix(c.Name, probePrefix); isProbe && c.Status == Skip {
			absent = append(absent, name)
			continue
		}
		fmt.Fprintf(out, "%-6s %-22s %s\n", "["+c.Status+"]", c.Name, c.Detail)
		if c.Fix != "" {
			fmt.Fprintf(out, "%30sfix: %s\n", "", c.Fix)
		}
	}
	if absent != nil {
		fmt.Fprintf(out, "Absent or off: %s. `brainspike plugins list` says why.\n", strings.Join(absent, ", "))
	}
}

type checker struct {
	Report
	session *fanout.Session
}

func (c *checker) add(name, status, detail, fix string) {
	c.Checks = append(c.Checks, Check{name, status, render.Line(detail, 600), render.Line(fix, 600)})
	c.OK = c.OK && status != Fail
}

// Run examines the session's project, for one agent or, given nil, for each that has the
// hook. sideBinaries are expected beside the host.
func Run(ctx context.Context, session *fanout.Session, agent *client.Client, sideBinaries []string) Report {
	c := &checker{Report: Report{OK: true}, session: session}
	agents := c.agents(agent)
	for i := range agents {
		agents[i].command = agents[i].registration()
		agents[i].clientVersion(ctx)
	}
	c.binaries(sideBinaries)
	c.files()
	c.pushGate(ctx)
	answers := session.Check(ctx, nil)
	problems := session.ConfigProblems(answers)
	for _, problem := range problems {
		c.add("config", Fail, problem.Error(), "edit that line of config.toml")
	}
	if problems == nil {
		c.add("config", OK, "no mistakes in "+config.Path(), "")
	}
	last := journal.Latest()
	for _, a := range answers {
		c.probe(a, last[a.Probe])
	}
	if why, undo := switches.WhyOff(session.Project); why != "" {
		c.add("events", Warn, "not sent, since "+why, undo)
	} else {
		c.events(ctx, agents, answers)
	}
	return c.Report
}

func (c agentChecker) clientVersion(ctx context.Context) {
	name := c.agent.Program
	oldest := c.agent.OldestVersion
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, "--version")
	cmd.Env = launch.Environ()
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	version := regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(string(out))
	switch {
	case errors.Is(err, exec.ErrNotFound):
		c.add("client", Skip, "`"+name+"` is not on PATH, so its version is unknown", "")
	case version == "":
		c.add("client", Warn, "`"+name+" --version` printed no version", "check that the client starts")
	case oldest != "" && semver.Compare("v"+version, "v"+oldest) < 0:
		c.add("client", Fail, fmt.Sprintf("%s %s is older than %s, and drops the context of some hooks", name, version, oldest), "run `"+name+" update`")
	default:
		c.add("client", OK, name+" "+version, "")
	}
}

func (c *checker) binaries(side []string) {
	dir, _ := paths.Beside("")
	missing := slices.DeleteFunc(slices.Clone(side), func(name string) bool {
		_, err := exec.LookPath(dir + "/" + name)
		return err == nil
	})
	const fix = "install brainspike again, and keep all its binaries in one folder"
	switch {
	case len(c.session.Probes) == 0:
		c.add("binaries", Fail, "no "+registry.Prefix+"* is in "+dir, fix)
	case len(missing) > 0:
		c.add("binaries", Warn, "not in "+dir+": "+strings.Join(missing, ", "), fix)
	default:
		c.add("binaries", OK, dir, "")
	}
}

func (c *checker) files() {
	if _, err := registry.List(c.session.Config); err != nil {
		c.add("files", Fail, err.Error(), "")
	}
	if _, err := switches.LoadMuted(); err != nil {
		c.add("files", Fail, err.Error(), "mend or delete that file")
	}
	for _, path := range []string{paths.State(".write-test"), paths.Cache(".write-test")} {
		if err := statefile.CacheJSON(path, true); err != nil {
			c.add("files", Fail, "cannot write our own files, so crumbs repeat and indexes are rebuilt: "+err.Error(),
				"free some disk space, or point XDG_STATE_HOME and XDG_CACHE_HOME at writable folders")
			return
		}
		_ = os.Remove(path)
	}
}

// pushGate asks brainspike-repo whether git runs the push gate in this clone.
func (c *checker) pushGate(ctx context.Context) {
	program, err := paths.Beside("brainspike-repo")
	if err != nil || c.session.Project.GitDir == "" {
		return
	}
	out, err := exec.CommandContext(ctx, program, "doctor", "--git-hook", c.session.Project.Root).Output()
	detail := strings.TrimSpace(string(out))
	switch {
	case detail == "": // the repository has no gates
	case err != nil:
		c.add("push gate", Warn, detail, "run `brainspike repo doctor` afterwards")
	default:
		c.add("push gate", OK, detail, "")
	}
}

func (c *checker) probe(a fanout.Answer, last journal.Run) {
	name := a.Probe
	check := probePrefix + name
	disable := "`brainspike plugins disable " + name + "`"
	switch resting := c.session.BackedOff(a); {
	case a.State == crumb.Disabled:
		c.add(check, Skip, a.Status(), "")
	case a.State == crumb.Failed:
		detail := a.Err.Error()
		fix := "mend or reinstall it, or run " + disable
		if problem, ok := errors.AsType[*fanout.Problem](a.Err); ok && problem.Fix != "" {
			fix = problem.Fix
		}
		if resting != nil {
			detail += "; hooks are " + resting.Error()
		}
		c.add(check, Fail, detail, fix)
	case resting != nil:
		c.add(check, Fail, resting.Error(), "mend the cause and run `brainspike plugins enable "+name+"` to end the rest, or run "+disable)
	case a.State == crumb.Absent:
		c.add(check, Skip, a.Status(), "")
	case last.Error != "":
		c.add(check, Warn, "it passes its test, but its last query failed: "+last.Error, "if that happens again, see "+launch.LogPath(name))
	default:
		c.add(check, OK, a.Status(), "")
	}
	for _, warning := range a.Warnings() {
		c.add(check, Warn, warning, "")
	}
}
