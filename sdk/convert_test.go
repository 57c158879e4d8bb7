package sdk

import (
	"context"
	"reflect"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"pgregory.net/rapid"

	"github.com/brainspike/brainspike/internal/plugin/wire"
	"github.com/brainspike/brainspike/internal/testkit"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
	"github.com/brainspike/brainspike/sdk/text"
)

// A field that is added on one side alone fails one of the first two tests.

func TestEveryFieldOfAnAnswerReachesTheWire(t *testing.T) {
	one := []string{"x"}
	show := func(context.Context, Scope, string) (string, error) { return "", nil }
	for _, m := range []proto.Message{
		crumbToWire(Crumb{"k", "g", "t", "l", true, 1, "s", one, "a", time.Unix(1, 0), new(0.5), "link", "e", "why", "summary", "agent"}),
		aboutToWire(Probe{Name: "n", Description: "d", Version: "v", Modes: []Mode{Brief}, Env: one, Settings: one, OptIn: true, Show: show}),
		layerToWire(Layer{true, "r", one, time.Second, Store{one, one, "how", one, "briefing"}, true, "notice"}),
		healthToWire(Health{1, 1, "item", "detail", []Problem{{true, "s", "f"}}}),
	} {
		fields := m.ProtoReflect().Descriptor().Fields()
		for i := range fields.Len() {
			if !m.ProtoReflect().Has(fields.Get(i)) {
				t.Errorf("%s is not set", fields.Get(i).FullName())
			}
		}
	}
}

func TestEveryFieldOfAQueryReachesTheProbe(t *testing.T) {
	terms, links := []text.Term{{Text: "Retries", Stem: "retri", Weight: 0.5, Position: 3}}, []text.Link{{Text: "t", Canonical: "c"}}
	req := &pb.QueryRequest{Scope: &pb.Scope{ExcludeProjects: []string{"x"}, OffFolders: []string{"x"}}, Mode: pb.Mode_MODE_BRIEF, Limit: 1, BeganUnixMs: 1, Terms: wire.Terms(terms), Links: wire.Links(links)}
	period := Period{Since: time.UnixMilli(2), Until: time.UnixMilli(3), AnyYear: true}
	intent := Intent{Now: time.UnixMilli(4), Question: true, Asks: true, Hints: true, Recap: true, Chore: true, Period: period, Keys: []string{"#1"}, Subject: terms}
	req.CompactedUnixMs, req.Within, req.Intent = 1, wire.Period(period), wire.Intent(intent)
	one := []string{"x"}
	req.Moment = &pb.Moment{Standing: true, Read: one, Written: one, Command: "x", Shown: one, Counted: one}
	for _, m := range []protoreflect.Message{req.ProtoReflect(), req.GetScope().ProtoReflect()} {
		for i := range m.Descriptor().Fields().Len() {
			if field := m.Descriptor().Fields().Get(i); field.Kind() == protoreflect.StringKind && !field.IsList() {
				m.Set(field, protoreflect.ValueOfString("x"))
			} else if field.Kind() == protoreflect.BoolKind {
				m.Set(field, protoreflect.ValueOfBool(true))
			}
		}
	}
	q := queryFromWire(req)
	for _, field := range reflect.VisibleFields(reflect.TypeOf(q)) {
		if reflect.ValueOf(q).FieldByIndex(field.Index).IsZero() {
			t.Errorf("%s is not set", field.Name)
		}
	}
	if q.Mode != Brief || !reflect.DeepEqual(q.Moment, Moment{true, one, one, "x", one, one}) || !reflect.DeepEqual(q.Terms, terms) || !reflect.DeepEqual(q.Links, links) || !reflect.DeepEqual(q.Intent, intent) {
		t.Errorf("got %+v", q)
	}
}

func TestAnyBytesCanBeSent(t *testing.T) {
	testkit.Property(t, func(t *rapid.T) {
		s := string(rapid.SliceOfN(rapid.Byte(), 0, 2*maxText).Draw(t, "bytes"))
		if _, err := proto.Marshal(crumbToWire(Crumb{Key: s, Title: s, Location: s, Section: s, Labels: []string{s}, Author: s, Link: s, Excerpt: s, Explanation: s, Summary: s, Agent: s})); err != nil {
			t.Fatal(err)
		}
	})
}
