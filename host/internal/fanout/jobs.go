package fanout

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/brainspike/brainspike/host/internal/query"
	"github.com/brainspike/brainspike/internal/launch"
	"github.com/brainspike/brainspike/internal/wire"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

const (
	pollPause = 20 * time.Millisecond
	// stalled is how long an index may make no progress before the wait ends.
	stalled = time.Minute
)

// Request is a question in the form that probes get it, but for the scope.
func (p *Pool) Request(mode pb.Mode, q query.Query, limit int) *pb.QueryRequest {
	return &pb.QueryRequest{
		Mode: mode, Text: q.Text, Terms: wire.Terms(q.Terms), Links: wire.Links(q.Links),
		Branch: p.Project.Branch(), Limit: uint32(limit), SessionId: strings.ToValidUTF8(p.Session, ""),
	}
}

// Answers reports whether a probe takes queries of that mode.
func Answers(about *pb.About, mode pb.Mode) bool {
	return slices.Contains(about.GetModes(), mode) || len(about.GetModes()) == 0 && mode == pb.Mode_MODE_SEARCH
}

// Detect finds out which layers are present.
func (p *Pool) Detect(ctx context.Context) []Answer { return p.each(ctx, job{}) }

// Query asks every present layer that answers the request's mode.
func (p *Pool) Query(ctx context.Context, req *pb.QueryRequest) []Answer {
	return p.each(ctx, p.queryJob(req))
}

func (p *Pool) queryJob(req *pb.QueryRequest) job {
	return job{
		wants: func(about *pb.About) bool { return Answers(about, req.GetMode()) },
		do: func(ctx context.Context, conn *launch.Conn, scope *pb.Scope, a *Answer) (err error) {
			own := proto.CloneOf(req)
			own.Scope = proto.CloneOf(scope)
			own.Scope.Client = p.Client
			if a.Result, err = conn.Query(ctx, own); err == nil && p.Patient && a.Result.GetPartial() {
				if err = warm(ctx, conn, scope, a, nil); err == nil {
					a.Result, err = conn.Query(ctx, own)
				}
			}
			if crumbs := a.Result.GetCrumbs(); len(crumbs) > int(req.GetLimit()) {
				a.Result.Crumbs = crumbs[:req.GetLimit()]
			}
			return err
		},
	}
}

// Start is for the start of a conversation. It asks for a briefing, if req is
// not nil, and has the other residents begin on their indexes.
func (p *Pool) Start(ctx context.Context, req *pb.QueryRequest) []Answer {
	brief := p.queryJob(req)
	briefs := func(about *pb.About) bool { return req != nil && brief.wants(about) }
	return p.each(ctx, job{
		wants: func(about *pb.About) bool { return briefs(about) || about.GetResident() },
		do: func(ctx context.Context, conn *launch.Conn, scope *pb.Scope, a *Answer) error {
			if briefs(a.About) {
				return brief.do(ctx, conn, scope, a)
			}
			a.State = Present
			_, err := conn.TestQuery(ctx, &pb.TestQueryRequest{Scope: scope, Warm: true})
			return err
		},
	})
}

// Progress is told, from several goroutines, how far each index has got.
type Progress func(probe string, items, pending int64)

// Check runs TestQuery on every present layer. With progress it also builds
// their indexes to the end.
func (p *Pool) Check(ctx context.Context, progress Progress) []Answer {
	return p.each(ctx, job{
		wants: func(*pb.About) bool { return true },
		do: func(ctx context.Context, conn *launch.Conn, scope *pb.Scope, a *Answer) (err error) {
			if progress != nil {
				return warm(ctx, conn, scope, a, progress)
			}
			a.Health, err = conn.TestQuery(ctx, &pb.TestQueryRequest{Scope: scope})
			return cmp.Or(err, Broken(a.Health))
		},
	})
}

// Broken gives the first diagnostic that stops a layer from working, as an error.
func Broken(health *pb.TestQueryResponse) error {
	for _, d := range health.GetDiagnostics() {
		if d.GetSeverity() == pb.Severity_SEVERITY_ERROR {
			return &Problem{Summary: d.GetSummary(), Fix: d.GetFix()}
		}
	}
	return nil
}

// Problem is a probe's own account of why its layer does not work.
type Problem struct{ Summary, Fix string }

func (p *Problem) Error() string { return p.Summary }

func warm(ctx context.Context, conn *launch.Conn, scope *pb.Scope, a *Answer, progress Progress) error {
	for moved := time.Now(); ; time.Sleep(pollPause) {
		health, err := conn.TestQuery(ctx, &pb.TestQueryRequest{Scope: scope, Warm: true})
		if err != nil {
			return err
		}
		if health.GetItems() != a.Health.GetItems() || health.GetPending() != a.Health.GetPending() {
			moved = time.Now()
		}
		if a.Health = health; progress != nil {
			progress(a.Probe.Name, health.GetItems(), health.GetPending())
		}
		if err := Broken(health); err != nil || health.GetPending() <= 0 {
			return err
		}
		if time.Since(moved) > stalled {
			return fmt.Errorf("its index has made no progress for %v", stalled)
		}
	}
}
