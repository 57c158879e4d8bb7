package sdk

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/brainspike/brainspike/internal/plugin/wire"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
	"github.com/brainspike/brainspike/sdk/text"
)

// Byte limits that keep a reply under the host's cap however long an author's
// strings are.
const (
	maxText = 512
	maxPath = 4096
	maxShow = 256 << 10
	// maxSentence holds 200 characters of any script.
	maxSentence = 1024
)

// wireText makes s fit for a protobuf string: one bad byte fails a whole reply.
func wireText(s string, limit int) string {
	if len(s) > limit {
		return strings.ToValidUTF8(s[:limit], "")
	}
	return strings.ToValidUTF8(s, "\uFFFD")
}

func wireTexts(list []string, limit int) []string {
	return each(list, func(s string) string { return wireText(s, limit) })
}

func each[A, B any](list []A, convert func(A) B) []B {
	var out []B
	for _, a := range list {
		out = append(out, convert(a))
	}
	return out
}

func scopeFromWire(s *pb.Scope) Scope {
	return Scope{
		Cwd: s.GetCwd(), Root: s.GetRoot(), MainRoot: s.GetMainRoot(), Project: cmp.Or(s.GetProject(), s.GetMainRoot()),
		CacheDir: s.GetCacheDir(),
		Settings: []byte(s.GetSettingsJson()), HostCommand: s.GetHostCommand(),
		Client: s.GetClient(), HostVersion: s.GetHostVersion(),
		Isolate: s.GetIsolate(), ExcludeProjects: s.GetExcludeProjects(), Off: s.GetOff(), OffFolders: s.GetOffFolders(),
	}
}

func queryFromWire(q *pb.QueryRequest) Query {
	return Query{
		Scope: scopeFromWire(q.GetScope()), Mode: Mode(q.GetMode()),
		Event: q.GetEvent(), Tool: q.GetTool(), Text: q.GetText(),
		Terms: wire.TermsFrom(q.GetTerms()),
		Links: each(q.GetLinks(), func(l *pb.Link) text.Link {
			return text.Link{Text: l.GetText(), Canonical: l.GetCanonical()}
		}),
		Branch: q.GetBranch(), Limit: int(q.GetLimit()), Explain: q.GetExplain(), Eager: q.GetEager(), SessionID: q.GetSessionId(),
		Path: q.GetPath(), Moment: momentFromWire(q.GetMoment()), Began: wire.TimeFrom(q.GetBeganUnixMs()), Opening: q.GetOpening(), Forked: q.GetForked(),
		Intent: wire.IntentFrom(q), Compacted: wire.TimeFrom(q.GetCompactedUnixMs()), Within: wire.PeriodFrom(q.GetWithin()), Agent: q.GetAgent(),
	}
}

func aboutToWire(p Probe) *pb.About {
	return &pb.About{
		Name: p.Name, Description: wireText(p.Description, maxText), Version: wireText(p.Version, maxText),
		Modes:    each(p.Modes, func(m Mode) pb.Mode { return pb.Mode(m) }),
		Resident: !p.OneShot, Env: p.Env, Settings: p.Settings, OptIn: p.OptIn, StemRules: wire.StemRules,
		Shows: p.Show != nil,
	}
}

func layerToWire(l Layer) *pb.Layer {
	return &pb.Layer{
		Present: l.Present, Personal: l.Personal, Reason: wireText(l.Reason, maxText), Notice: wireText(l.Notice, maxText),
		Watch: wireTexts(l.Watch, maxPath), TtlSeconds: uint32(max(0, l.TTL/time.Second)),
		Store: &pb.Store{
			Tools: wireTexts(l.Store.Tools, maxText), Paths: wireTexts(l.Store.Paths, maxPath),
			How: wireText(l.Store.How, maxText), Commands: wireTexts(l.Store.Commands, maxText), Briefing: wireText(l.Store.Briefing, maxPath),
		},
	}
}

func healthToWire(h Health) *pb.TestQueryResponse {
	return &pb.TestQueryResponse{
		Items: int64(h.Items), Pending: int64(h.Pending), Noun: wireText(h.Noun, maxText), Detail: wireText(h.Detail, maxText),
		Diagnostics: each(h.Problems, func(p Problem) *pb.Diagnostic {
			severity := pb.Severity_SEVERITY_ERROR
			if p.Warning {
				severity = pb.Severity_SEVERITY_WARNING
			}
			return &pb.Diagnostic{Severity: severity, Summary: wireText(p.Summary, maxPath), Fix: wireText(p.Fix, maxPath)}
		}),
	}
}

func crumbToWire(c Crumb) *pb.Crumb {
	out := &pb.Crumb{
		Key: wireText(c.Key, maxPath), Title: wireText(c.Title, maxSentence), Location: wireText(c.Location, maxPath),
		Line: uint32(max(0, c.Line)), Section: wireText(c.Section, maxText), Labels: wireTexts(c.Labels, maxText),
		Author: wireText(c.Author, maxText), Score: c.Score, Link: wireText(c.Link, maxPath),
		Excerpt: wireText(c.Excerpt, maxText), Explanation: wireText(c.Explanation, maxText), ByKey: c.ByKey,
		Group: wireText(c.Group, maxText), Summary: wireText(c.Summary, maxPath), Agent: wireText(c.Agent, maxText),
	}
	if !c.Time.IsZero() {
		out.TimeUnix = c.Time.Unix()
	}
	return out
}

// pagesToWire keeps the likeliest pages that fit into a quarter of a reply, which
// is far more than a map can name.
func pagesToWire(pages []Page) []*pb.Page {
	inFolder := map[string]uint32{}
	for _, p := range pages {
		inFolder[filepath.Dir(p.Location)]++
	}
	var out []*pb.Page
	size := 0
	for _, p := range slices.SortedStableFunc(slices.Values(pages), func(a, b Page) int { return cmp.Compare(b.Chance, a.Chance) }) {
		page := &pb.Page{
			Key: wireText(p.Key, maxPath), Location: wireText(p.Location, maxPath), Chance: p.Chance,
			FolderPages: inFolder[filepath.Dir(p.Location)],
		}
		size += proto.Size(page)
		if size > wire.MaxReply/4 {
			break
		}
		out = append(out, page)
	}
	return out
}
