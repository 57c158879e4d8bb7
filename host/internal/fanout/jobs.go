package fanout

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/scrub"
	"github.com/brainspike/brainspike/internal/debuglog"
	"github.com/brainspike/brainspike/internal/plugin/launch"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

const (
	pollPause = 20 * time.Millisecond
	// stalled is how long an index may make no progress before the wait ends.
	stalled = time.Minute
)

// job is what to do with each probe whose layer is present, if the job wants it.
type job struct {
	wants func(*pb.About) bool
	do    func(context.Context, *launch.Conn, *pb.Scope, *Answer) error
	// onlyLessons passes the other probes over, without even a Detect.
	onlyLessons bool
}

// takesMode reports whether a probe answers queries of that mode.
func takesMode(about *pb.About, mode Mode) bool {
	return slices.Contains(about.GetModes(), mode) || len(about.GetModes()) == 0 && mode == Search
}

// Detect finds out which layers are present.
func (s *Session) Detect(ctx context.Context) []Answer { return s.each(ctx, job{}) }

// Query asks every present layer that answers the request's mode. At the start of
// a conversation, it also has the other residents begin on their indexes.
func (s *Session) Query(ctx context.Context, r Request) []Answer {
	branch := s.Project.Branch()
	return s.each(ctx, job{
		onlyLessons: r.Mode == Lessons,
		wants: func(about *pb.About) bool {
			return takesMode(about, r.Mode) || r.Moment != nil && takesMode(about, Lessons) || r.Event == "start" && about.GetResident()
		},
		do: func(ctx context.Context, conn *launch.Conn, scope *pb.Scope, a *Answer) error {
			if r.Moment != nil && takesMode(a.about, Lessons) {
				if err := s.askLessons(ctx, conn, r, branch, scope, a); err != nil || r.Mode == Lessons || !takesMode(a.about, r.Mode) {
					return err
				}
			}
			if !takesMode(a.about, r.Mode) {
				return startIndex(ctx, conn, scope, a)
			}
			request := s.toWire(r, branch, scope, a.about)
			result, err := conn.Query(ctx, request)
			if err == nil && s.Interactive && result.GetPartial() {
				a.Forgotten = result.GetForgotten()
				result, err = finishQuery(ctx, conn, request, a)
			}
			if err == nil {
				a.setResult(result, r.Limit)
				debuglog.Dropped("remove what was forgotten from the logs", scrub.Item(a.Probe, a.Forgotten...))
			}
			return err
		},
	})
}

// finishQuery repeats a query whose answer was partial.
func finishQuery(ctx context.Context, conn *launch.Conn, request *pb.QueryRequest, a *Answer) (*pb.QueryResponse, error) {
	// A search for literal text may read the files themselves, and go on with each call.
	if request.GetMode() == Literal && len(request.GetLinks()) == 0 {
		for start := time.Now(); time.Since(start) < stalled; time.Sleep(pollPause) {
			result, err := conn.Query(ctx, request)
			if err != nil || !result.GetPartial() {
				return result, err
			}
		}
		return nil, fmt.Errorf("its search did not end within %v", stalled)
	}
	if err := finishIndex(ctx, conn, request.GetScope(), a, nil); err != nil {
		return nil, err
	}
	return conn.Query(ctx, request)
}

// ErrCannotShow is the error of a probe that has no Show.
var ErrCannotShow = errors.New("it cannot show its items; open the crumb's location instead")

// Show asks the session's first probe for the text of one item.
func (s *Session) Show(ctx context.Context, key string) (text string, answer Answer) {
	answers := s.each(ctx, job{
		wants: func(*pb.About) bool { return true },
		do: func(ctx context.Context, conn *launch.Conn, scope *pb.Scope, a *Answer) error {
			if !a.about.GetShows() {
				return ErrCannotShow
			}
			request := &pb.ShowRequest{Scope: scope, Key: strings.ToValidUTF8(key, "")}
			item, err := conn.Show(ctx, request)
			// The key may be one that the index has yet to reach.
			if status.Code(err) == codes.NotFound && finishIndex(ctx, conn, scope, a, nil) == nil {
				item, err = conn.Show(ctx, request)
			}
			text = item.GetText()
			return err
		},
	})
	return text, answers[0]
}

// Warm has the residents begin on their indexes.
func (s *Session) Warm(ctx context.Context) []Answer {
	return s.each(ctx, job{wants: (*pb.About).GetResident, do: startIndex})
}

// Progress is told, from several goroutines, how far each index has got.
type Progress func(probe string, items, pending int)

// Check runs TestQuery on every present layer. With progress it also builds
// their indexes to the end.
func (s *Session) Check(ctx context.Context, progress Progress) []Answer {
	return s.each(ctx, job{
		wants: func(*pb.About) bool { return true },
		do: func(ctx context.Context, conn *launch.Conn, scope *pb.Scope, a *Answer) error {
			if progress != nil {
				return finishIndex(ctx, conn, scope, a, progress)
			}
			return test(ctx, conn, &pb.TestQueryRequest{Scope: scope}, a)
		},
	})
}

func test(ctx context.Context, conn *launch.Conn, request *pb.TestQueryRequest, a *Answer) error {
	health, err := conn.TestQuery(ctx, request)
	if err != nil {
		return err
	}
	return a.setHealth(health)
}

func startIndex(ctx context.Context, conn *launch.Conn, scope *pb.Scope, a *Answer) error {
	a.State = crumb.Present
	_, err := conn.TestQuery(ctx, &pb.TestQueryRequest{Scope: scope, Warm: true})
	return err
}

func finishIndex(ctx context.Context, conn *launch.Conn, scope *pb.Scope, a *Answer, progress Progress) error {
	for moved := time.Now(); time.Since(moved) < stalled; time.Sleep(pollPause) {
		before := a.Health
		if err := test(ctx, conn, &pb.TestQueryRequest{Scope: scope, Warm: true}, a); err != nil {
			return err
		}
		if progress != nil {
			progress(a.Probe, a.Health.Items, a.Health.Pending)
		}
		if a.Health.Pending <= 0 {
			return nil
		}
		if a.Health.Items != before.Items || a.Health.Pending != before.Pending {
			moved = time.Now()
		}
	}
	return fmt.Errorf("its index has made no progress for %v", stalled)
}
