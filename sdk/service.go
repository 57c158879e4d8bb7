package sdk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"runtime/debug"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/brainspike/brainspike/internal/plugin/wire"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
	"github.com/brainspike/brainspike/sdk/text"
)

// service serves a Probe over the wire protocol, with the defaults filled in.
type service struct {
	pb.UnimplementedProbeServiceServer
	probe Probe
}

func newService(p Probe) *service {
	if len(p.Modes) == 0 {
		p.Modes = []Mode{Search}
	}
	if p.Detect == nil {
		p.Detect = func(context.Context, Scope) (Layer, error) { return Layer{Present: true}, nil }
	}
	if p.TestQuery == nil {
		p.TestQuery = func(ctx context.Context, c Check) (Health, error) {
			const sample = "brainspike"
			_, err := p.Query(ctx, Query{Scope: c.Scope, Mode: p.Modes[0], Text: sample, Terms: text.Terms(sample), Limit: 1})
			return Health{}, err
		}
	}
	if p.Breadcrumb == nil {
		p.Breadcrumb = func(_ context.Context, s Scope) (string, error) {
			return wire.SearchCommand(s.HostCommand, p.Name), nil
		}
	}
	return &service{probe: p}
}

// call runs one of the author's functions. A panic fails that call alone.
func call[In, Out any](ctx context.Context, fn func(context.Context, In) (Out, error), in In) (out Out, err error) {
	defer func() {
		if r := recover(); r != nil {
			log.Printf("panic: %v\n%s", r, debug.Stack())
			err = fmt.Errorf("panic: %v", r)
		}
	}()
	return fn(ctx, in)
}

func statusOf(err error) error {
	code := codes.Unknown
	if errors.Is(err, ErrUnavailable) {
		code = codes.FailedPrecondition
	} else if errors.Is(err, ErrNoItem) {
		code = codes.NotFound
	}
	return status.Error(code, wireText(err.Error(), maxPath))
}

func (s *service) Detect(ctx context.Context, req *pb.DetectRequest) (*pb.DetectResponse, error) {
	layer, err := call(ctx, s.probe.Detect, scopeFromWire(req.GetScope()))
	if err != nil {
		return &pb.DetectResponse{About: aboutToWire(s.probe), Error: wireText(err.Error(), maxPath)}, nil
	}
	return &pb.DetectResponse{About: aboutToWire(s.probe), Layer: layerToWire(layer)}, nil
}

func (s *service) TestQuery(ctx context.Context, req *pb.TestQueryRequest) (*pb.TestQueryResponse, error) {
	health, err := call(ctx, s.probe.TestQuery, Check{Scope: scopeFromWire(req.GetScope()), Warm: req.GetWarm()})
	if err != nil {
		return nil, statusOf(err)
	}
	return healthToWire(health), nil
}

func (s *service) Breadcrumb(ctx context.Context, req *pb.BreadcrumbRequest) (*pb.BreadcrumbResponse, error) {
	command, err := call(ctx, s.probe.Breadcrumb, scopeFromWire(req.GetScope()))
	if err != nil {
		return nil, statusOf(err)
	}
	return &pb.BreadcrumbResponse{Command: wireText(command, maxPath)}, nil
}

func (s *service) Query(ctx context.Context, req *pb.QueryRequest) (*pb.QueryResponse, error) {
	q := queryFromWire(req)
	if !slices.Contains(s.probe.Modes, q.Mode) {
		return &pb.QueryResponse{}, nil
	}
	res, err := call(ctx, s.probe.Query, q)
	if err != nil {
		return nil, statusOf(err)
	}
	crumbs := slices.Clone(res.Crumbs) // the author may hand the same slice to overlapping calls
	slices.SortStableFunc(crumbs, func(a, b Crumb) int { return cmp.Compare(precedence(b), precedence(a)) })
	crumbs = crumbs[:min(len(crumbs), q.Limit)]
	for i, c := range crumbs {
		crumbs[i].Key = cmp.Or(c.Key, c.Location, c.Title)
	}
	return &pb.QueryResponse{
		Crumbs: each(crumbs, crumbToWire), Total: int64(max(res.Total, len(res.Crumbs))), Partial: res.Partial,
		Margin: res.Margin, Pages: pagesToWire(res.Pages), Forgotten: wireTexts(res.Forgotten, maxPath),
		Notices: noticesToWire(res.Notices),
	}, nil
}

func (s *service) Show(ctx context.Context, req *pb.ShowRequest) (*pb.ShowResponse, error) {
	if s.probe.Show == nil {
		return s.UnimplementedProbeServiceServer.Show(ctx, req)
	}
	show := func(ctx context.Context, scope Scope) (string, error) { return s.probe.Show(ctx, scope, req.GetKey()) }
	contents, err := call(ctx, show, scopeFromWire(req.GetScope()))
	if err != nil {
		return nil, statusOf(err)
	}
	return &pb.ShowResponse{Text: wireText(contents, maxShow)}, nil
}

// precedence orders crumbs for the cut: links, then by score, then the unscored. Where the
// unscored stand beside other layers' crumbs is for the host to decide.
func precedence(c Crumb) float64 {
	switch {
	case c.Link != "":
		return 2
	case c.Score != nil:
		return *c.Score
	}
	return -1
}
