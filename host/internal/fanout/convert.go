package fanout

import (
	"math"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/history/past"
	"github.com/brainspike/brainspike/internal/plugin/wire"
	"github.com/brainspike/brainspike/internal/query"
	"github.com/brainspike/brainspike/internal/redact"
	pb "github.com/brainspike/brainspike/proto/brainspike/probe/v1"
)

// Mode is the kind of question that a Request asks.
type Mode = pb.Mode

// The modes are described in the proto.
const (
	Search  = pb.Mode_MODE_SEARCH
	Literal = pb.Mode_MODE_LITERAL
	Brief   = pb.Mode_MODE_BRIEF
	File    = pb.Mode_MODE_FILE
	Failure = pb.Mode_MODE_FAILURE
	TurnEnd = pb.Mode_MODE_TURN_END
)

// Request is one question for all probes.
type Request struct {
	Mode  Mode
	Query query.Query
	// Event is "prompt", "tool", "start", or empty on the command line. Tool is the
	// tool's name.
	Event, Tool string
	// Path is the file of the File mode.
	Path string
	// Began is when the conversation had its first event, and Opening is true until
	// a prompt has had a subject.
	Began   time.Time
	Opening bool
	// Forked is true if the conversation began as a copy of another.
	Forked bool
	// Moment, if set, is also put to the probes that keep lessons, whatever the Mode.
	Moment *Moment
	// Limit is the most crumbs from one probe.
	Limit int
	// Explain asks for excerpts and explanations.
	Explain bool
	// Intent is what the query wants of earlier work. Package search works it out.
	Intent past.Intent
	// Compacted is when the conversation was last compacted, if ever.
	Compacted time.Time
	// Since, Until and Agent are the filters of `search`. Until itself is left out.
	Since, Until time.Time
	Agent        string
}

// toWire is the request as one probe gets it.
func (s *Session) toWire(r Request, branch string, scope *pb.Scope, about *pb.About) *pb.QueryRequest {
	scope = proto.CloneOf(scope)
	scope.Client = s.Client
	terms := r.Query.Terms
	if about.GetStemRules() == 0 {
		terms = wire.TermsV1(terms)
		r.Intent.Subject = wire.TermsV1(r.Intent.Subject)
	}
	return &pb.QueryRequest{
		Scope: scope, Mode: r.Mode, Event: r.Event, Tool: r.Tool,
		Text: r.Query.Text, Terms: wire.Terms(terms), Links: wire.Links(r.Query.Links),
		Branch: branch, Limit: uint32(r.Limit), Explain: r.Explain, SessionId: strings.ToValidUTF8(s.Conversation, ""),
		Path: strings.ToValidUTF8(r.Path, ""), BeganUnixMs: wire.Millis(r.Began), Opening: r.Opening, Forked: r.Forked,
		Intent: wire.Intent(r.Intent), CompactedUnixMs: wire.Millis(r.Compacted),
		Within: wire.Period(past.Period{Since: r.Since, Until: r.Until}), Agent: strings.ToValidUTF8(r.Agent, ""),
		Eager: s.Config.Eagerness == config.Eager,
	}
}

func (a *Answer) setAbout(about *pb.About) {
	a.about = about
	a.Description = about.GetDescription()
	a.Version = about.GetVersion()
}

func (a *Answer) setLayer(layer *pb.Layer) {
	a.Detected = layer.GetPresent()
	a.Reason = layer.GetReason()
	a.Personal = layer.GetPersonal()
	a.Notice = layer.GetNotice()
	store := layer.GetStore()
	a.Store = crumb.Store{Tools: store.GetTools(), Paths: store.GetPaths(), How: store.GetHow(), Commands: store.GetCommands(), Briefing: store.GetBriefing()}
}

func (a *Answer) setResult(result *pb.QueryResponse, limit int) {
	a.queried = true
	a.Partial = result.GetPartial()
	a.Forgotten = append(a.Forgotten, result.GetForgotten()...)
	if margin := result.GetMargin(); result.Margin != nil && !math.IsNaN(margin) && !math.IsInf(margin, 0) {
		a.Margin = &margin
	}
	a.Crumbs = nil
	for _, c := range result.GetCrumbs()[:min(limit, len(result.GetCrumbs()))] {
		a.Crumbs = append(a.Crumbs, masked(crumb.Crumb{
			Probe: a.Probe, Key: c.GetKey(), Group: c.GetGroup(), Title: c.GetTitle(), Location: c.GetLocation(), Line: int(c.GetLine()), Section: c.GetSection(),
			Labels: c.GetLabels(), Author: c.GetAuthor(), Unix: c.GetTimeUnix(), Score: c.Score, Link: c.GetLink(),
			Excerpt: c.GetExcerpt(), Explanation: c.GetExplanation(), ByKey: c.GetByKey() && a.about.GetShows(), CanShow: a.about.GetShows(),
			Summary: c.GetSummary(), Agent: c.GetAgent(),
		}))
	}
	a.Pages = nil
	for _, p := range result.GetPages() {
		a.Pages = append(a.Pages, crumb.Page{
			Probe: a.Probe, Key: p.GetKey(), Location: p.GetLocation(), Chance: p.GetChance(), FolderPages: int(p.GetFolderPages()),
		})
	}
}

// masked hides the secrets in a crumb, whichever probe it came from. A path and an id stay
// whole, since they have to be opened.
func masked(c crumb.Crumb) crumb.Crumb {
	keyIsText := c.Key == c.Title || strings.Contains(c.Key, "://")
	if keyIsText && !c.ByKey {
		c.Key = redact.Mask(c.Key)
	}
	if strings.Contains(c.Location, "://") {
		c.Location = redact.Mask(c.Location)
	}
	for _, text := range []*string{&c.Title, &c.Section, &c.Author, &c.Excerpt, &c.Explanation, &c.Summary} {
		*text = redact.Mask(*text)
	}
	for i, label := range c.Labels {
		c.Labels[i] = redact.Mask(label)
	}
	return c
}

// setHealth returns the first diagnostic that stops the layer from working.
func (a *Answer) setHealth(health *pb.TestQueryResponse) (broken error) {
	a.Health = Health{Items: int(health.GetItems()), Pending: int(health.GetPending()), Noun: health.GetNoun(), Detail: health.GetDetail()}
	for _, d := range health.GetDiagnostics() {
		problem := Problem{Summary: d.GetSummary(), Fix: d.GetFix()}
		if d.GetSeverity() != pb.Severity_SEVERITY_ERROR {
			a.Health.Warnings = append(a.Health.Warnings, problem)
		} else if broken == nil {
			broken = &problem
		}
	}
	return broken
}
