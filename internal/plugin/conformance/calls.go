package conformance

import (
	"context"
	"errors"
	"fmt"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/plugin/launch"
	"github.com/brainspike/brainspike/internal/plugin/wire"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

const (
	usualLimit = 20
	indexTime  = 2 * time.Minute
)

func (s *session) request(words string) *pb.QueryRequest {
	return &pb.QueryRequest{
		Scope: s.scope, Mode: pb.Mode_MODE_SEARCH, Event: "prompt", Limit: usualLimit,
		Text: words, Terms: wire.Terms(text.Terms(words)), Links: wire.Links(text.Links(words)),
	}
}

func (s *session) ask(words string) ([]*pb.Crumb, error) { return s.send(s.ctx, s.request(words)) }

func (s *session) send(ctx context.Context, req *pb.QueryRequest) ([]*pb.Crumb, error) {
	res, err := s.conn.Query(ctx, req)
	if err != nil {
		return nil, failed(fmt.Sprintf("Query(%.40q)", req.Text), err)
	}
	return res.Crumbs, nil
}

// warm polls TestQuery until nothing waits to be indexed.
func (s *session) warm() (*pb.TestQueryResponse, error) {
	for start := time.Now(); time.Since(start) < indexTime; time.Sleep(20 * time.Millisecond) {
		health, err := s.conn.TestQuery(s.ctx, &pb.TestQueryRequest{Scope: s.scope, Warm: true})
		if err != nil {
			return nil, failed("TestQuery", err)
		}
		if health.Pending == 0 {
			return health, nil
		}
	}
	return nil, fmt.Errorf("TestQuery still reports pending items after %v; pending must fall to 0 as the index is built", indexTime)
}

// failed adds the likely way out to a call's error.
func failed(call string, err error) error {
	fix := "run the probe by hand with these words to see why"
	if _, refused := errors.AsType[*launch.ProbeError](err); refused {
		fix = "an error means that the layer is broken, so return no crumbs where nothing matches"
	}
	switch status.Code(err) {
	case codes.DeadlineExceeded:
		fix = "return before the deadline, and do slow work such as indexing when TestQuery asks to warm"
	case codes.ResourceExhausted:
		fix = "return at most the query's limit of crumbs, with titles and never contents"
	case codes.Internal:
		fix = "every string must be valid UTF-8"
	case codes.Unimplemented:
		fix = "serve every call of brainspike.probe.v1.ProbeService; Show may be left out unless About.shows is set"
	}
	return fmt.Errorf("%s: %w; %s", call, err, fix)
}
