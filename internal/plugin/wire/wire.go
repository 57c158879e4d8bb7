// Package wire holds what both ends of a probe's connection must agree on,
// beyond the proto itself. docs/protocol.md describes it for other languages.
package wire

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/brainspike/brainspike/internal/engine/text"
	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/query"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

// Limits of the protocol, in bytes.
const (
	MaxReply = 1 << 20
	MaxText  = query.MaxText
)

// Buffer is the size of a connection's buffers. One carries a single small call,
// for which gRPC's own 32 KiB would be most of the garbage.
const Buffer = 4 << 10

// PluginName is the one entry in a probe's go-plugin set.
const PluginName = "probe"

// Handshake tells a probe from any other program. It is no security measure.
var Handshake = plugin.HandshakeConfig{
	ProtocolVersion:  1,
	MagicCookieKey:   "BRAINSPIKE_PROBE",
	MagicCookieValue: "breadcrumbs",
}

// Plugin adapts the service to go-plugin. Only a probe sets Service.
type Plugin struct {
	plugin.NetRPCUnsupportedPlugin
	Service pb.ProbeServiceServer
}

// GRPCServer implements plugin.GRPCPlugin.
func (p *Plugin) GRPCServer(_ *plugin.GRPCBroker, s *grpc.Server) error {
	pb.RegisterProbeServiceServer(s, p.Service)
	return nil
}

// GRPCClient implements plugin.GRPCPlugin.
func (*Plugin) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return pb.NewProbeServiceClient(conn), nil
}

// CheckName rejects a probe name that is unsafe as a file name, a TOML key or
// a shell word.
func CheckName(name string) error {
	const allowed = "abcdefghijklmnopqrstuvwxyz0123456789-_"
	if name == "" || len(name) > 40 || name[0] == '-' || name[0] == '_' || strings.Trim(name, allowed) != "" {
		return fmt.Errorf("unsafe probe name %.60q: use up to 40 lower-case letters, digits, - and _, starting with a letter or digit", name)
	}
	return nil
}

// SearchCommand is the breadcrumb of a probe that has no command of its own.
func SearchCommand(hostCommand, probe string) string {
	return fmt.Sprintf(`%s search --probe %s "<query>"`, cmp.Or(hostCommand, "brainspike"), probe)
}

// Terms converts a query's terms for the wire.
func Terms(terms []text.Term) []*pb.Term {
	out := make([]*pb.Term, len(terms))
	for i, t := range terms {
		out[i] = &pb.Term{Text: t.Text, Stem: t.Stem, Weight: t.Weight, Position: int32(t.Position)}
	}
	return out
}

// StemRules is About.stem_rules for probes that are built with this SDK.
const StemRules = 1

// TermsV1 gives the terms as the first release made them, for whatever still
// holds its stems: a probe built with it, and the team index.
func TermsV1(terms []text.Term) []text.Term {
	var old []text.Term
	for _, t := range terms {
		t.Stem = words.StemV1(t.Text)
		if t.Stem != "" && !slices.ContainsFunc(old, func(other text.Term) bool { return other.Stem == t.Stem }) {
			old = append(old, t)
		}
	}
	return old
}

// Links converts a query's links for the wire.
func Links(links []text.Link) []*pb.Link {
	out := make([]*pb.Link, len(links))
	for i, l := range links {
		out[i] = &pb.Link{Text: l.Text, Canonical: l.Canonical}
	}
	return out
}
