package install

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/registry"
	"github.com/brainspike/brainspike/internal/launch"
	"github.com/brainspike/brainspike/internal/wire"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

// trialTimeout is longer than a prompt's, as a new binary's first start is slow.
const trialTimeout = 5 * time.Second

// Outcome describes a probe that passed its trial.
type Outcome struct {
	About    *pb.About
	Layer    *pb.Layer
	Upgraded bool
}

// Probe tries the probe at path and, unless this is a dry run, installs it. After
// an error nothing has changed.
func Probe(ctx context.Context, pool *fanout.Pool, path string, dryRun bool) (o Outcome, err error) {
	candidate, err := registry.Stage(ctx, path)
	if err != nil {
		return o, err
	}
	defer candidate.Discard()
	trial := *pool
	if trial.Scratch, err = os.MkdirTemp("", "brainspike-trial-"); err != nil {
		return o, err
	}
	defer os.RemoveAll(trial.Scratch)

	err = launch.Use(ctx, launch.Spec{Command: candidate.Command, Timeout: trialTimeout}, func(conn *launch.Conn) error {
		o, err = try(ctx, conn, &trial)
		return err
	})
	if err != nil {
		return o, fmt.Errorf("%s: %w", path, err)
	}
	if dryRun {
		return o, nil
	}
	name := o.About.GetName()
	if o.Upgraded, err = candidate.Install(name, o.About.GetVersion()); err == nil {
		fanout.Wake(name)
	}
	return o, err
}

func try(ctx context.Context, conn *launch.Conn, pool *fanout.Pool) (Outcome, error) {
	// The first answer gives the name, and with it the probe's settings.
	reply, err := conn.Detect(ctx, &pb.DetectRequest{Scope: pool.Scope(wire.PluginName)})
	if err != nil {
		return Outcome{}, fmt.Errorf("its Detect failed: %w", err)
	}
	name := reply.GetAbout().GetName()
	if err := registry.CheckName(name); err != nil {
		return Outcome{}, err
	}
	scope := pool.Scope(name)
	if reply, err = conn.Detect(ctx, &pb.DetectRequest{Scope: scope}); err == nil && reply.GetError() != "" {
		err = errors.New(reply.GetError())
	}
	if err != nil {
		return Outcome{}, fmt.Errorf("its Detect failed: %w", err)
	}
	if reply.GetLayer().GetPresent() {
		health, err := conn.TestQuery(ctx, &pb.TestQueryRequest{Scope: scope})
		if err = cmp.Or(err, fanout.Broken(health)); err != nil {
			return Outcome{}, fmt.Errorf("its test query failed: %w", err)
		}
	}
	return Outcome{About: reply.GetAbout(), Layer: reply.GetLayer()}, nil
}
