package fanout

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/brainspike/brainspike/internal/launch"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/private"
	"github.com/brainspike/brainspike/internal/wire"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

// A probe rests after this many failures in a row. Each further one doubles the rest.
const (
	strikes   = 3
	firstRest = 30 * time.Second
	maxRest   = 15 * time.Minute
)

// Rest is the error for a probe that is not run because it kept failing.
type Rest struct {
	Until    time.Time
	Failures int
	Reason   string
}

func (r *Rest) Error() string {
	return fmt.Sprintf("resting for %v (failures in a row: %d): %s", time.Until(r.Until).Round(time.Second), r.Failures, r.Reason)
}

// streak is a probe's run of failures. Its file exists only while that lasts.
type streak struct {
	Rest
	Last time.Time
	// Setup and Env name the binary, settings and variables that failed. A change
	// to any of them ends the streak.
	Setup, Env string
	// Project is set if the probe only reported an error, which may be about that
	// project's files and so says nothing about the others.
	Project string
}

type health struct {
	path, setup, project string
	streak               streak
}

func healthPath(name string) string { return paths.State("health", name+".json") }

func (p *Pool) health(name, identity string) *health {
	h := &health{path: healthPath(name), setup: private.Name(identity, p.Config.Probes[name].SettingsJSON()), project: p.Project.Root}
	_ = private.ReadJSON(h.path, &h.streak) // a damaged file is no streak
	return h
}

func (h *health) applies(about *pb.About) bool {
	s := h.streak
	return s.Setup == h.setup && (s.Project == "" || s.Project == h.project) &&
		(about == nil || s.Env == "" || s.Env == wire.EnvHash(about.GetEnv()))
}

func (h *health) resting(about *pb.About) error {
	if left := time.Until(h.streak.Until); left > 0 && left <= maxRest && h.applies(about) {
		return &h.streak.Rest
	}
	return nil
}

func (h *health) record(err error, started time.Time, about *pb.About) {
	if err == nil {
		if h.streak.Project == h.project || h.streak.Project == "" && h.streak.Failures > 0 {
			_ = os.Remove(h.path)
		}
		return
	}
	s := &h.streak
	_ = private.ReadJSON(h.path, s)
	switch {
	case errors.Is(err, context.Canceled):
		return
	case !h.applies(about):
		*s = streak{Setup: h.setup}
	case s.Last.After(started):
		return // hooks that fail together count once
	}
	s.Failures, s.Reason, s.Last, s.Project = s.Failures+1, err.Error(), time.Now(), h.project
	if about != nil {
		s.Env = wire.EnvHash(about.GetEnv())
	}
	over := s.Failures - strikes
	if refusal, ok := errors.AsType[*launch.Refusal](err); ok && refusal.Down {
		s.Project, over = "", s.Failures-1
	} else if _, ok := errors.AsType[*launch.Fault](err); ok {
		s.Project = ""
	}
	if over >= 0 {
		s.Until = s.Last.Add(min(firstRest<<min(over, 10), maxRest))
	}
	_ = private.CacheJSON(h.path, s)
}

// Resting says why hooks in this project leave the probe out for now, or gives nil.
func (p *Pool) Resting(a Answer) error {
	program, err := a.Probe.Program()
	if err != nil {
		return nil //nolint:nilerr // such a probe is refused, not resting
	}
	return p.health(a.Probe.Name, program.Identity).resting(a.About)
}

// Wake ends a probe's rest.
func Wake(name string) { _ = os.Remove(healthPath(name)) }
