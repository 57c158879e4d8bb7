// Package conversations is the probe that searches what the user and the coding agents said
// and did in a project's earlier conversations. It imports their transcripts into the
// archive, and answers from that alone.
package conversations

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"time"

	"github.com/brainspike/brainspike/internal/clock"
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
	return fmt.Sprintf("conversations 4 %q %q %t %q", cmp.Or(s.Project, s.MainRoot), stores, s.Isolate, s.ExcludeProjects)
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
	defer askers.enter(q.SessionID)()
	q.Terms = baseTerms(q.Terms)
	q.Intent.Subject = baseTerms(q.Intent.Subject)
	var hits []index.Hit
	res, err = p.answer(ctx, q, viewOf(q, func(h index.Hit) { hits = append(hits, h) }))
	if err != nil || len(hits) == 0 {
		return res, err
	}
	// Forks are rare, so looking into them waits until there is something to show.
	inherited, err := p.inheritance(q, hits)
	if err != nil || inherited == nil {
		return res, err
	}
	view := viewOf(q, func(index.Hit) {})
	view.Skip = inherited
	return p.answer(ctx, q, view)
}

// endTurn imports the turn that has just ended, which may be the conversation's last.
func (p *project) endTurn(ctx context.Context) error {
	// Some agents write the last answer only after their hooks have run.
	const lateWrite = 2 * time.Second
	time.AfterFunc(lateWrite, func() {
		if exists(p.key) {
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

// viewOf leaves out the running conversation, and gives one crumb for each other. It calls
// shown for each crumb.
func viewOf(q sdk.Query, shown func(index.Hit)) index.View {
	sessions := map[string]bool{}
	titles := map[string]bool{}
	return index.View{
		Group: func(session string) index.Visibility {
			if session == q.SessionID {
				return index.Excluded
			}
			return index.Own
		},
		Crumb: func(h index.Hit, c *sdk.Crumb) bool {
			if sessions[h.Group] || titles[h.Title] {
				return false
			}
			sessions[h.Group] = true
			titles[h.Title] = true
			finish(h, c)
			shown(h)
			return true
		},
	}
}

func isOwnIn(view index.View) func(session string) bool {
	return func(session string) bool { return view.Group(session) == index.Own }
}

func (p *project) answer(ctx context.Context, q sdk.Query, view index.View) (sdk.Result, error) {
	switch {
	case q.Mode == sdk.Failure:
		return sameError(ctx, p.index, q, view)
	case q.Mode == sdk.Search && q.Event == "" && !q.Intent.Recap:
		return p.search(ctx, q, view)
	case q.Mode == sdk.Search:
		q.Links = nil // a link that was only mentioned has no notes
	}
	return history.Layer{Index: p.index, View: view, Episode: func(h index.Hit) string { return h.Group }}.Answer(ctx, q)
}
