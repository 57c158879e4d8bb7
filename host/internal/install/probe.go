package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/program"
	"github.com/brainspike/brainspike/host/internal/registry"
	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/project"
	"github.com/brainspike/brainspike/internal/statefile"
)

// Outcome describes a probe that passed its trial.
type Outcome struct {
	fanout.Answer
	Upgraded bool
	// Elsewhere is set if an upgrade was also tried in another project.
	Elsewhere *Elsewhere
}

// Elsewhere is the trial of an upgrade where its layer was last seen.
type Elsewhere struct {
	Dir      string
	Detected bool
}

// Probe tries the probe at path and, unless this is a dry run, installs it. After
// an error nothing has changed.
func Probe(ctx context.Context, session *fanout.Session, path string, dryRun bool) (Outcome, error) {
	return installProbe(ctx, session, path, false, dryRun)
}

// Source is Probe for a source probe.
func Source(ctx context.Context, session *fanout.Session, path string) (Outcome, error) {
	return installProbe(ctx, session, path, true, false)
}

func installProbe(ctx context.Context, session *fanout.Session, path string, asSource, dryRun bool) (o Outcome, err error) {
	candidate, err := registry.Stage(ctx, path, asSource)
	if err != nil {
		return o, err
	}
	defer candidate.Discard()
	// Only a whole listing shows whether a source works.
	trial := fanout.Trial{Command: candidate.Command, Finish: candidate.Kind == program.Source}
	if candidate.Kind == program.Source && !dryRun {
		trial.Scratch = scratchBesideCaches()
		defer os.RemoveAll(trial.Scratch)
	}
	o.Answer, err = session.Try(ctx, trial)
	if err != nil {
		return o, fmt.Errorf("%s: %w", path, program.WithHint(candidate.Kind, err))
	}
	if old, _ := registry.Find(session.Probes, o.Probe); old.Entry != nil {
		if o.Elsewhere, err = tryUpgrade(ctx, session, old, trial, o.Answer); err != nil {
			return o, fmt.Errorf("%s: %w; the installed %s stays", path, err, o.Probe)
		}
	}
	if dryRun {
		return o, nil
	}
	if o.Upgraded, err = candidate.Install(o.Probe, o.Version); err != nil {
		return o, err
	}
	fanout.ResetBackoff(o.Probe)
	if o.Detected {
		registry.NoteSeen(o.Probe, session.Project.Cwd)
	}
	if o.Detected && trial.Scratch != "" {
		keepIndex(ctx, session, o.Probe, trial.Scratch)
	}
	return o, nil
}

// scratchBesideCaches makes a folder from which a cache can be moved into place. It is
// empty if the user has no cache folder.
func scratchBesideCaches() string {
	prefix := registry.CacheDir(".trial-")
	if err := statefile.MkdirFor(prefix); err != nil {
		return ""
	}
	dir, err := os.MkdirTemp(filepath.Dir(prefix), filepath.Base(prefix))
	debuglog.Dropped("make a folder for the trial", err)
	return dir
}

// keepIndex readies a source's index for the next prompt. A new source takes the one
// from its trial. An upgraded one has its own, with other projects' beside it.
func keepIndex(ctx context.Context, session *fanout.Session, name, scratch string) {
	if err := os.Rename(filepath.Join(scratch, name), registry.CacheDir(name)); err == nil {
		return
	}
	probes, _ := registry.List(session.Config)
	only := *session
	only.Probes = slices.DeleteFunc(probes, func(p registry.Probe) bool { return p.Name != name })
	only.Check(ctx, func(string, int, int) {})
}

// tryUpgrade tests the new probe here and where the layer was last seen, since its
// author may well stand in the probe's own folder. here is its first trial.
func tryUpgrade(ctx context.Context, session *fanout.Session, old registry.Probe, trial fanout.Trial, here fanout.Answer) (*Elsewhere, error) {
	installed, err := old.Program()
	if err != nil {
		return nil, nil //nolint:nilerr // a probe that cannot be run needs no protection
	}
	trial.Ask = true
	before := fanout.Trial{Command: installed.Command, Finish: old.Source == registry.Source, Ask: true}
	compare := func(s *fanout.Session) (fanout.Answer, error) {
		a, err := s.Try(ctx, trial)
		listsNothing := trial.Finish && a.Detected && a.Health.Items == 0
		if err == nil && !listsNothing {
			return a, nil
		}
		// Where the installed probe fails too, the fault is the layer's.
		was, oldErr := s.Try(ctx, before)
		switch {
		case ctx.Err() != nil:
			return a, ctx.Err()
		case oldErr != nil:
			return a, nil //nolint:nilerr // the upgrade is no worse
		case err == nil && was.Health.Items > 0:
			return a, errors.New("it lists nothing, where the installed one has " + was.Health.Count())
		}
		return a, err
	}
	if here.Detected {
		if _, err := compare(session); err != nil {
			return nil, err
		}
	}
	there := lastSeen(ctx, session, old)
	if there == nil {
		return nil, nil
	}
	a, err := compare(there)
	if err != nil {
		return nil, fmt.Errorf("in %s, where its layer was last seen, %w", there.Project.Cwd, err)
	}
	return &Elsewhere{Dir: there.Project.Cwd, Detected: a.Detected}, nil
}

// lastSeen gives the latest other project that still has the probe's layer, or nil.
func lastSeen(ctx context.Context, session *fanout.Session, old registry.Probe) *fanout.Session {
	folders := registry.LastSeen(old.Name)
	const most = 10
	for _, dir := range folders[:min(len(folders), most)] {
		if _, err := os.Stat(dir); err != nil || dir == session.Project.Cwd {
			continue
		}
		there, _ := fanout.NewSession(project.Find(dir)) // the caller's session has had the same error
		there.Interactive = true
		old.Enabled = new(true)
		there.Probes = []registry.Probe{old}
		there.Scratch, _ = os.MkdirTemp("", "brainspike-trial-")
		detected := there.Detect(ctx)[0].Detected
		_ = os.RemoveAll(there.Scratch)
		if detected {
			return there
		}
	}
	return nil
}
