package sdk

import (
	"context"
	"io"
	"log"
	"slices"
	"strings"
	"testing"

	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

func TestQueryIsSortedCutAndKeyed(t *testing.T) {
	s := newService(Probe{Query: func(context.Context, Query) (res Result, _ error) {
		res.Crumbs = []Crumb{{Title: "first unscored"}, {Title: "second unscored"}, {Location: "/link", Link: "l"}}
		res.Add(Crumb{Key: "low"}, 0.2)
		res.Add(Crumb{Key: "none"}, 0)
		res.Add(Crumb{Key: "high"}, 0.9)
		return res, nil
	}})
	reply, err := s.Query(t.Context(), &pb.QueryRequest{Mode: pb.Mode_MODE_SEARCH, Limit: 4})
	if keys := each(reply.GetCrumbs(), (*pb.Crumb).GetKey); err != nil || reply.GetTotal() != 5 || !slices.Equal(keys, []string{"/link", "high", "low", "first unscored"}) {
		t.Errorf("got %v of %d, %v", keys, reply.GetTotal(), err)
	}
	if reply, err := s.Query(t.Context(), &pb.QueryRequest{Mode: 99, Limit: 4}); err != nil || len(reply.GetCrumbs()) > 0 {
		t.Errorf("an unknown mode gave %v, %v", reply, err)
	}
}

func TestAPanicFailsOneCall(t *testing.T) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	s := newService(Probe{Query: func(context.Context, Query) (Result, error) { panic("oops") }})
	if _, err := s.TestQuery(t.Context(), &pb.TestQueryRequest{}); err == nil || !strings.Contains(err.Error(), "panic: oops") {
		t.Errorf("got %v", err)
	}
}

func TestAllowsOther(t *testing.T) {
	s := Scope{ExcludeProjects: []string{"Client-*"}}
	if s.AllowsOther("client-a") || !s.AllowsOther("shop") || (Scope{Isolate: true}).AllowsOther("shop") {
		t.Error("the wrong projects are allowed")
	}
}
