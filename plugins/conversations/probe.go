// Package conversations is the probe that searches what the user and the coding agents said
// and did in a project's earlier conversations. It imports their transcripts into the
// archive, and answers from that alone.
package conversations

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/brainspike/brainspike/internal/clock"
	"github.com/brainspike/brainspike/internal/history/archive"
	"github.com/brainspike/brainspike/internal/history/speak"
	"github.com/brainspike/brainspike/internal/history/transcripts"
	"github.com/brainspike/brainspike/internal/paths"
	"github.com/brainspike/brainspike/plugins/internal/history"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

// New returns the probe.
func New() sdk.Probe {
	return sdk.Probe{
		Name:        "conversations",
		Description: "this project's earlier conversations",
		Version:     sdk.Version(),
		Modes:       []sdk.Mode{sdk.Search, sdk.Literal, sdk.Brief, sdk.File, sdk.Failure, sdk.TurnEnd},
		Env:         append([]string{clock.Variable}, transcripts.Variables...),
		Settings:    []string{"keep"},
		OptIn:       true,
		Detect:      detect,
		TestQuery:   health,
		Query:       query,
		Show:        show,
	}
}

func indexID(s sdk.Scope) string {
	stores := []string{paths.Home()}
	for _, name := range transcripts.Variables {
		stores = append(stores, os.Getenv(name))
	}
	return fmt.Sprintf("conversations 5 %q %q %t %q", cmp.Or(s.Project, s.MainRoot), stores, s.Isolate, s.ExcludeProjects)
}

func query(ctx context.Context, q sdk.Query) (res sdk.Result, err error) {
	p, err := projectOf(q.Scope)
	if err != nil {
		return res, err
	}
	defer func() { res.Forgotten = p.takeRemoved() }()
	switch {
	case q.Mode == sdk.TurnEnd:
		return res, p.endTurn(ctx)
	case q.Mode == sdk.Literal && len(q.Links) == 0:
		return p.literal(ctx, q)
	}
	defer askers.enter(askerOf(q))()
	q.Terms = baseTerms(q.Terms)
	q.Intent.Subject = baseTerms(q.Intent.Subject)
	var hits []index.Hit
	view, err := p.viewOf(q, func(h index.Hit) { hits = append(hits, h) })
	if err != nil {
		return res, err
	}
	if res, err = p.answer(ctx, q, view); err != nil || !slices.ContainsFunc(res.Crumbs, func(c sdk.Crumb) bool { return mayBeShown(q, c) }) {
		return res, err
	}
	var a archive.Archive
	defer a.Close()
	// Forks are rare, so looking into them waits until there is something to show.
	inherited, err := p.inheritance(&a, q, hits)
	if inherited != nil {
		skip := view.Skip
		view.Skip = func(h index.Hit) bool { return inherited(h) || skip(h) }
		res, err = p.answer(ctx, q, view)
	}
	p.summarise(&a, q, res.Crumbs)
	return res, err
}

// askerOf is the conversation whose transcript need not be read for this query. There is none
// just after a compaction, when its own earlier exchanges are wanted.
func askerOf(q sdk.Query) string {
	if q.Opening && !q.Compacted.IsZero() {
		return ""
	}
	return q.SessionID
}

// endTurn imports the turn that has just ended, which may be the conversation's last.
func (p *project) endTurn(ctx context.Context) error {
	// Some agents write the last answer only after their hooks have run.
	const lateWrite = 2 * time.Second
	time.AfterFunc(lateWrite, func() {
		if paths.Exists(p.key) {
			_, _ = p.catchUp(context.Background()) // the next event meets any error again
		}
	})
	_, err := p.catchUp(ctx)
	return err
}

// catchUp waits for the archive and the index as a command does.
func (p *project) catchUp(ctx context.Context) (partial bool, err error) {
	defer askers.enter("")()
	_, partial, err = p.index.Lookup(ctx, index.Selection{Group: func(string) bool { return false }, Interactive: true})
	return partial, err
}

// viewOf leaves out what the running conversation still has in its context, and other agents
// than the one that a search asks for. It calls shown for each crumb.
func (p *project) viewOf(q sdk.Query, shown func(index.Hit)) (index.View, error) {
	excluded := map[string]bool{q.SessionID: q.Compacted.IsZero()}
	view := index.View{
		Group: func(session string) index.Visibility {
			if excluded[session] {
				return index.Excluded
			}
			return index.Own
		},
		Skip: func(h index.Hit) bool {
			return h.Group == q.SessionID && !metaOf(h).Began.Before(q.Compacted) || q.Agent != "" && metaOf(h).AgentID != q.Agent
		},
		Crumb: func(h index.Hit, c *sdk.Crumb) bool {
			finish(h, c)
			shown(h)
			return true
		},
	}
	if q.Agent == "" {
		return view, nil
	}
	// Other agents' conversations must not take the places of the few that are read in full.
	var a archive.Archive
	defer a.Close()
	heads, err := p.heads(&a)
	for _, h := range heads {
		excluded[h.Session] = excluded[h.Session] || h.Agent != q.Agent
	}
	return view, err
}

func (p *project) answer(ctx context.Context, q sdk.Query, view index.View) (sdk.Result, error) {
	layer := history.Layer{
		Index: p.index, View: view, Weights: speak.Conversations,
		Rank:    func(ctx context.Context, q sdk.Query) (history.Ranking, error) { return p.rank(ctx, q, view) },
		Episode: func(h index.Hit) string { return h.Group },
		IsIdle:  func(h index.Hit) bool { return metaOf(h).Idle },
	}
	switch q.Mode {
	case sdk.Failure:
		return sameError(ctx, layer, q)
	case sdk.Brief:
		return handoff(ctx, layer, q)
	case sdk.Literal:
		// A link is listed once for each conversation, and a fork's copy not at all.
		sessions, titles := map[string]bool{}, map[string]bool{}
		layer.View.Crumb = func(h index.Hit, c *sdk.Crumb) bool {
			if sessions[h.Group] || titles[h.Title] {
				return false
			}
			sessions[h.Group], titles[h.Title] = true, true
			return view.Crumb(h, c)
		}
	}
	return layer.Answer(ctx, q)
}
