package fanout

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/brainspike/brainspike/host/internal/registry"
	"github.com/brainspike/brainspike/host/internal/switches"
	"github.com/brainspike/brainspike/internal/launch"
	"github.com/brainspike/brainspike/internal/private"
	"github.com/brainspike/brainspike/internal/wire"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

// job is what to do with a probe whose layer is present.
type job struct {
	wants func(*pb.About) bool
	do    func(context.Context, *launch.Conn, *pb.Scope, *Answer) error
}

// visit takes one probe through Detect and a job, starting it only if needed.
type visit struct {
	pool   *Pool
	job    job
	answer *Answer
	known  *factFile

	program registry.Program
	scope   *pb.Scope
}

func (v *visit) run(ctx context.Context) (err error) {
	p, a, probe := v.pool, v.answer, v.answer.Probe
	if probe.Enabled != nil && !*probe.Enabled {
		a.State = Disabled
		return nil
	}
	if v.program, err = probe.Program(); err != nil {
		return err
	}
	v.scope = p.Scope(probe.Name)
	last := v.known.get(probe.Name)
	current := !p.Fresh && last.holds(v.fingerprint(last.About))
	if current && !v.adopt(last) {
		return nil
	}

	health := p.health(probe.Name, v.program.Identity)
	if resting := health.resting(last.About); resting != nil && !p.Patient {
		return resting
	}
	spec := launch.Spec{
		Name: probe.Name, Command: v.program.Command, Identity: v.program.Identity,
		Timeout: cmp.Or(probe.Config.Timeout, p.Timeout, DefaultTimeout),
	}
	mayStay := probe.Source != registry.Shell && (last.Identity != v.program.Identity || last.About.GetResident())
	if mayStay && p.Scratch == "" && switches.Env("BRAINSPIKE_RESIDENT", true) {
		spec.Idle = p.Config.ResidentIdle
	}
	if !p.Patient {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, spec.Timeout)
		defer cancel()
	}
	start := time.Now()
	err = launch.Use(ctx, spec, func(conn *launch.Conn) error {
		if !current {
			found, err := v.detect(ctx, conn)
			if err != nil || !v.adopt(found) {
				return err
			}
		}
		a.State = Answered
		return v.job.do(ctx, conn, v.scope, a)
	})
	a.Elapsed = time.Since(start)
	// Only hooks earn a probe its rest. Any answered query ends it, but a Detect
	// that works proves nothing about the Query that hangs.
	if err != nil && !p.Patient || err == nil && a.Result != nil && p.Scratch == "" {
		health.record(err, start, a.About)
	}
	return err
}

// adopt takes over what Detect said, and reports whether there is a job to do.
func (v *visit) adopt(f facts) bool {
	a := v.answer
	a.About, a.Layer, a.Command = f.About, f.Layer, f.Command
	switch {
	case !a.Enabled():
		a.State = Disabled
	case !f.Layer.GetPresent():
		a.State = Absent
	default:
		a.State = Present
	}
	return a.State == Present && v.job.wants != nil && v.job.wants(f.About)
}

func (v *visit) detect(ctx context.Context, conn *launch.Conn) (facts, error) {
	asked := time.Now()
	reply, err := conn.Detect(ctx, &pb.DetectRequest{Scope: v.scope})
	if err != nil {
		return facts{}, err
	}
	a := v.answer
	a.About = reply.GetAbout()
	f := facts{Identity: v.program.Identity, Fingerprint: v.fingerprint(a.About), About: a.About, Layer: reply.GetLayer()}
	switch {
	case !a.Enabled():
		f.Expires = asked.Add(maxAge)
	case reply.GetError() != "":
		err = errors.New(reply.GetError())
	case f.Layer.GetPresent():
		var crumb *pb.BreadcrumbResponse
		if crumb, err = conn.Breadcrumb(ctx, &pb.BreadcrumbRequest{Scope: v.scope}); err != nil {
			break
		}
		f.Command = crumb.GetCommand()
		fallthrough
	default:
		f.watch(asked)
	}
	v.known.put(a.Probe.Name, f)
	return f, err
}

// fingerprint covers all that Detect may depend on, beside the watched paths.
func (v *visit) fingerprint(about *pb.About) string {
	s, chosen := v.scope, "default"
	if v.answer.Probe.Enabled != nil {
		chosen = "enabled"
	}
	if s.GetIsolate() {
		chosen += ", isolated"
	}
	return private.Name(append([]string{
		v.program.Identity, wire.EnvHash(about.GetEnv()), chosen,
		s.GetRoot(), s.GetMainRoot(), s.GetSettingsJson(), s.GetHostCommand(),
	}, s.GetExcludeProjects()...)...)
}
