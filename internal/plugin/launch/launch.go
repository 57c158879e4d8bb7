package launch

import (
	"context"
	"errors"
	"time"
)

// maxAttempts bounds the residents that one use may lose.
const maxAttempts = 4

// Spec names a probe and says how to run it.
type Spec struct {
	// Name is needed only for a resident.
	Name string
	// Command is the program's absolute path and its arguments.
	Command []string
	// Timeout bounds the start and each call.
	Timeout time.Duration
	// Idle, if set, lets the probe stay until it has been unused for that long.
	Idle time.Duration
	// Identity must change when the program does. A resident of the same Command
	// that was started under another is replaced.
	Identity string
}

// ProcessError is a failure of the probe's process, as opposed to an error that a
// working probe returned.
type ProcessError struct {
	Reason string
	// Cause is gRPC's error, if there is one.
	Cause error
	lost  bool // the connection broke
}

func (e *ProcessError) Error() string { return e.Reason }
func (e *ProcessError) Unwrap() error { return e.Cause }

// ProbeError is an error that a working probe returned.
type ProbeError struct {
	Reason string
	// Down means that the layer's server is unreachable or refuses us.
	Down  bool
	Cause error
}

func (e *ProbeError) Error() string { return e.Reason }
func (e *ProbeError) Unwrap() error { return e.Cause }

// Use connects to a probe, calls fn and lets the probe go. After a ProcessError nothing
// of the probe is left. fn runs again if a shared resident was lost under it,
// since it may have been killed, replaced or just leaving.
func Use(ctx context.Context, spec Spec, fn func(*Conn) error) error {
	for attempt := 1; ; attempt++ {
		conn, err := connect(ctx, spec)
		if err == nil {
			err = fn(conn)
		}
		failure, failed := errors.AsType[*ProcessError](err)
		if conn == nil {
			return err
		}
		retry := failed && conn.wasTakenAway(failure, attempt) && ctx.Err() == nil
		if failed {
			conn.kill()
		}
		conn.Close()
		if !retry {
			return err
		}
	}
}

// wasTakenAway reports whether a failure may be another host's doing.
func (c *Conn) wasTakenAway(failure *ProcessError, attempt int) bool {
	if c.process != nil {
		return attempt == 1 && c.process.wasStopped()
	}
	return attempt < maxAttempts && failure.lost
}

// Start runs a probe that will not stay. The caller must Close it.
func Start(ctx context.Context, spec Spec) (*Conn, error) {
	spec.Idle = 0
	conn, err := connect(ctx, spec)
	if err != nil && conn != nil {
		conn.Close()
		return nil, err
	}
	return conn, err
}

// connect may return a Conn beside an error, for the caller to end.
func connect(ctx context.Context, spec Spec) (*Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, spec.Timeout)
	defer cancel()
	if spec.Idle > 0 {
		return attachOrStart(ctx, spec)
	}
	return start(ctx, spec, nil)
}
