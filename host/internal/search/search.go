// Package search is the one way from a query to the crumbs that are worth showing.
// The hook, `search`, `seen` and `doctor` all take it.
package search

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/brainspike/brainspike/host/internal/conversation"
	"github.com/brainspike/brainspike/host/internal/crumb"
	"github.com/brainspike/brainspike/host/internal/fanout"
	"github.com/brainspike/brainspike/host/internal/pick"
	"github.com/brainspike/brainspike/host/internal/switches"
	"github.com/brainspike/brainspike/internal/client"
	"github.com/brainspike/brainspike/internal/clock"
	"github.com/brainspike/brainspike/internal/config"
	"github.com/brainspike/brainspike/internal/engine/score"
	"github.com/brainspike/brainspike/internal/history/past"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/internal/query"
)

// Result is what the probes found for one query.
type Result struct {
	// Intent is what the query wants of earlier work.
	Intent  past.Intent
	Answers []fanout.Answer
	// Crumbs holds every crumb, the muted ones marked as dropped.
	Crumbs pick.List
	// Pages are for the briefing's map.
	Pages []crumb.Page
	// MuteErr says why the list of muted crumbs could not be read.
	MuteErr error
}

// IsSmallTalk reports whether there is nothing to ask a probe. "Where did we leave
// off?" has no term either, but the history layers can answer it, as a source can "revert #13".
func IsSmallTalk(q query.Query) bool {
	return q.SmallTalk() && !q.NamesItem() && !past.Read(q, clock.Now(), true).Recap
}

// Run asks the probes. For small talk it asks none, and the result is empty.
func Run(ctx context.Context, s *fanout.Session, req fanout.Request) Result {
	if req.Mode == fanout.Search && IsSmallTalk(req.Query) {
		return Result{}
	}
	if s.Interactive && s.Conversation != "" {
		req.Compacted = conversation.ID{Session: s.Conversation}.Peek().Compacted
	}
	req.Intent = intentOf(req)
	r := Result{Intent: req.Intent, Answers: s.Query(ctx, req)}
	for i, a := range r.Answers {
		r.Answers[i].Crumbs = slices.DeleteFunc(a.Crumbs, func(c crumb.Crumb) bool {
			return !meetsFilters(c, req) || s.Interactive && isRunning(c) && (c.Group != s.Conversation || req.Compacted.IsZero())
		})
	}
	var muted switches.Muted
	// `seen` answers a question of fact, so muting has no say in it.
	if req.Mode != fanout.Literal {
		muted, r.MuteErr = switches.LoadMuted()
	}
	answers := fanout.Plain(r.Answers)
	r.Crumbs = pick.Gather(answers, req.Query.Links, muted.Has)
	r.Pages = pick.Pages(answers, s.Project.Root, muted.Has)
	return r
}

// intentOf reads only what a person or an agent asks. A briefing's words, an error and a
// tool's pattern ask nothing of the past.
func intentOf(req fanout.Request) past.Intent {
	if req.Mode != fanout.Search || req.Event == "tool" {
		return past.Intent{Now: clock.Now(), Subject: req.Query.Terms}
	}
	return past.Read(req.Query, clock.Now(), req.Event == "" || req.Opening && req.Compacted.IsZero())
}

// meetsFilters is false of a crumb with no time or no agent, if a filter asks for one.
func meetsFilters(c crumb.Crumb, req fanout.Request) bool {
	within := past.Period{Since: req.Since.Truncate(time.Second), Until: req.Until}
	return (within.IsZero() || c.Unix != 0 && within.Holds(time.Unix(c.Unix, 0))) && (req.Agent == "" || c.Agent == req.Agent)
}

// isRunning is for a command of an agent that another agent started. Nothing tells which of
// their conversations is the inner one, and a probe is told of only one.
func isRunning(c crumb.Crumb) bool { return slices.Contains(client.RunningConversations(), c.Group) }

// Turn describes the occasion to package pick, with the user's settings.
func (r Result) Turn(s *fanout.Session, kind pick.Kind, text string) pick.Turn {
	t := pick.Turn{Kind: kind, Text: text, Root: s.Project.Root, Params: &score.Fitted.Params, Limits: map[string]int{}}
	switch s.Config.Eagerness {
	case config.Quiet:
		t.Cut = t.Params.Cut.Quiet
	case config.Eager:
		t.Cut = t.Params.Cut.Eager
	}
	// A repository that is the home folder is one for dotfiles, and no project.
	t.InProject = s.Project.GitDir != "" && s.Project.Root != paths.Home() ||
		slices.ContainsFunc(r.Answers, func(a fanout.Answer) bool { return a.Detected && !a.Personal && len(a.Crumbs) > 0 })
	shared, err := strconv.Atoi(strings.TrimSpace(os.Getenv("MENTIS_MAX")))
	if err != nil || shared < 0 {
		shared = pick.MaxCrumbs
	}
	for _, a := range r.Answers {
		t.Limits[a.Probe] = min(shared, cmp.Or(s.Config.Probes[a.Probe].Limit, shared))
	}
	return t
}

// Choose decides as for the first turn of a conversation.
func (r Result) Choose(s *fanout.Session, kind pick.Kind, text string) pick.List {
	return pick.Choose(r.Crumbs, r.Turn(s, kind, text), pick.Memory{})
}

// Any reports whether some probe ended in that state.
func (r Result) Any(state crumb.State) bool {
	return slices.ContainsFunc(r.Answers, func(a fanout.Answer) bool { return a.State == state })
}
