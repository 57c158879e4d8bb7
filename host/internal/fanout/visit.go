package fanout

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/registry"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/plugin/launch"
	"github.com/brainspike/brainspike/internal/plugin/wire"
	"github.com/brainspike/brainspike/internal/statefile"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

// visit takes one probe through Detect and a job. It starts the probe only if needed.
type visit struct {
	session *Session
	job     job
	answer  *Answer
	cache   *detectionCache

	program registry.Program
	scope   *pb.Scope
}

func (v *visit) run(ctx context.Context) (err error) {
	s := v.session
	a := v.answer
	if a.Registered.Enabled != nil && !*a.Registered.Enabled {
		a.State = crumb.Disabled
		return nil
	}
	v.program, err = a.Registered.Program()
	if err != nil {
		return err
	}
	v.scope = s.scope(a.Probe)
	last := v.cache.get(a.Probe)
	fresh := !s.Redetect && last.fresh(v.fingerprint(last.About), time.Now())
	if fresh {
		v.apply(last)
		if !v.hasJob() {
			return nil
		}
	}
	breaker := s.breaker(a.Probe, v.program.Identity)
	if backoff := breaker.check(last.About, time.Now()); backoff != nil && !s.Interactive {
		return backoff
	}
	spec := v.spec(last)
	if !s.Interactive {
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, spec.Timeout)
		defer cancel()
	}
	start := time.Now()
	err = launch.Use(ctx, spec, func(conn *launch.Conn) error {
		if !fresh {
			if err := v.detect(ctx, conn); err != nil || !v.hasJob() {
				return err
			}
		}
		a.State = crumb.Answered
		return v.job.do(ctx, conn, v.scope, a)
	})
	a.Elapsed = time.Since(start)
	switch {
	case err != nil && !s.Interactive:
		breaker.recordFailure(err, a.about, start, time.Now())
	case err == nil && a.queried && s.Scratch == "":
		// A Detect that works would prove nothing about a Query that hangs.
		breaker.recordSuccess()
	}
	return err
}

func (v *visit) spec(last detection) launch.Spec {
	probe := v.answer.Registered
	spec := launch.Spec{
		Name: probe.Name, Command: v.program.Command, Identity: v.program.Identity,
		Timeout: cmp.Or(probe.Config.Timeout, v.session.Timeout, DefaultTimeout),
	}
	mayStay := probe.Source != registry.Shell && (last.Identity != v.program.Identity || last.About.GetResident())
	if mayStay && v.session.Scratch == "" && config.Env("BRAINSPIKE_RESIDENT", true) {
		spec.Idle = v.session.Config.ResidentIdle
	}
	return spec
}

// apply copies what Detect said into the answer.
func (v *visit) apply(d detection) {
	a := v.answer
	a.setAbout(d.About)
	a.setLayer(d.Layer)
	a.Command = d.Command
	switch {
	case !a.Enabled():
		a.State = crumb.Disabled
	case !a.Detected:
		a.State = crumb.Absent
	default:
		a.State = crumb.Present
	}
}

func (v *visit) hasJob() bool {
	return v.answer.State == crumb.Present && v.job.wants != nil && v.job.wants(v.answer.about)
}

// detect asks the probe about its layer, and caches the answer.
func (v *visit) detect(ctx context.Context, conn *launch.Conn) error {
	asked := time.Now()
	reply, err := conn.Detect(ctx, &pb.DetectRequest{Scope: v.scope})
	if err != nil {
		return err
	}
	v.answer.setAbout(reply.GetAbout())
	d := detection{Identity: v.program.Identity, Fingerprint: v.fingerprint(reply.GetAbout()), About: reply.GetAbout(), Layer: reply.GetLayer()}
	// Even after a failure the cache keeps what the probe said about itself.
	defer func() { v.cache.put(v.answer.Probe, d) }()
	switch {
	case !v.answer.Enabled():
		d.Expires = asked.Add(maxAge)
	case reply.GetError() != "":
		return errors.New(reply.GetError())
	case d.Layer.GetPresent():
		v.noteSeen()
		more, err := conn.Breadcrumb(ctx, &pb.BreadcrumbRequest{Scope: v.scope})
		if err != nil {
			return err
		}
		d.Command = more.GetCommand()
		d.setExpiry(asked)
	default:
		d.setExpiry(asked)
	}
	v.apply(d)
	return nil
}

// fingerprint covers all that Detect may depend on, beside the watched paths.
func (v *visit) fingerprint(about *pb.About) string {
	s := v.scope
	return statefile.Digest(append([]string{
		v.program.Identity, wire.EnvHash(about.GetEnv()), strconv.FormatBool(v.answer.Registered.Enabled != nil), strconv.FormatBool(s.GetIsolate()),
		strconv.FormatBool(s.GetOff()), s.GetRoot(), s.GetMainRoot(), s.GetProject(), s.GetSettingsJson(), s.GetHostCommand(),
	}, s.GetExcludeProjects()...)...)
}
