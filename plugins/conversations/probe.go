// Package conversations is conversations, which searches what the user and the coding
// agents said and did in a project's earlier conversations.
package conversations

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/brainspike/brainspike/internal/history/past"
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
		Modes:       []sdk.Mode{sdk.Search, sdk.Literal, sdk.Brief, sdk.File, sdk.Failure},
		Env:         append([]string{history.NowVariable}, transcripts.Variables...),
		OptIn:       true,
		Detect:      detect,
		TestQuery:   health,
		Query:       query,
		Show:        show,
	}
}

func detect(_ context.Context, s sdk.Scope) (sdk.Layer, error) {
	found := finder.First(projectOf(s))
	switch {
	// Transcripts change all the time and seldom all go, so none is watched.
	case len(found.Conversations) > 0:
		return sdk.Layer{Present: true, Reason: "transcripts of " + found.Conversations[0].Agent.Name + " and any other agent", TTL: time.Hour}, nil
	case len(found.Errors) > 0:
		return sdk.Layer{Present: true, Reason: "transcripts that cannot be read", TTL: time.Minute}, nil
	}
	return sdk.Layer{Reason: "no agent has a transcript of this project", Watch: toWatch(found), TTL: time.Hour}, nil
}

// toWatch gives the paths in which a project's first conversation may appear. The host
// looks at each of them on every event, so of many folders it gets the busiest.
func toWatch(found transcripts.Listing) []string {
	const most = 24
	changed := map[string]time.Time{}
	for _, dir := range found.Folders {
		if info, err := os.Stat(dir); err == nil {
			changed[dir] = info.ModTime()
		}
	}
	busiest := slices.SortedFunc(maps.Keys(changed), func(a, b string) int { return changed[b].Compare(changed[a]) })
	watched := slices.Concat(found.Missing[:min(len(found.Missing), most)], busiest[:min(len(busiest), most)])
	// The top of an agent's store matters however long it has been idle.
	for _, dir := range found.Folders {
		_, hasParent := changed[filepath.Dir(dir)]
		if !hasParent && !slices.Contains(watched, dir) {
			watched = append(watched, dir)
		}
	}
	return watched
}

func indexOf(s sdk.Scope) index.Layer {
	stores := []string{paths.Home()}
	for _, name := range transcripts.Variables {
		stores = append(stores, os.Getenv(name))
	}
	id := fmt.Sprintf("conversations 2 %q %q %t %q", s.MainRoot, stores, s.Isolate, s.ExcludeProjects)
	return index.Layer{CacheDir: s.CacheDir, ID: id, NewReader: func() index.Reader { return &reader{scope: s} }}
}

func health(ctx context.Context, c sdk.Check) (sdk.Health, error) {
	defer askers.enter("")()
	h, err := indexOf(c.Scope).Health(ctx)
	if err != nil {
		return h, err
	}
	// The index counts exchanges, and people count conversations.
	found := list(c.Scope)
	h.Noun = "conversation"
	h.Items = max(0, len(found.Conversations)-h.Pending)
	for _, err := range found.Errors {
		h.Problems = append(h.Problems, sdk.Problem{
			Warning: true, Summary: "some conversations are left out: " + err.Error(),
			Fix: "if it is not too large, check that you can read it, and that brainspike is as new as the agent that wrote it",
		})
	}
	return h, nil
}

func query(ctx context.Context, q sdk.Query) (sdk.Result, error) {
	if q.Mode == sdk.Literal && len(q.Links) == 0 {
		return literal(ctx, q)
	}
	defer askers.enter(q.SessionID)()
	q.Terms = baseTerms(q.Terms)
	var hits []index.Hit
	view := viewOf(q, func(h index.Hit) { hits = append(hits, h) })
	res, err := answer(ctx, q, view)
	if err != nil || len(hits) == 0 {
		return res, err
	}
	// Forks are rare and costly to look into, so that waits until there is something to show.
	inherited := inheritance(q, hits)
	if inherited == nil {
		return res, nil
	}
	view = viewOf(q, func(index.Hit) {})
	view.Skip = inherited
	return answer(ctx, q, view)
}

// viewOf leaves out the running conversation, and gives one crumb for each other. It calls
// shown for each crumb.
func viewOf(q sdk.Query, shown func(index.Hit)) index.View {
	var muted []string
	// `seen` answers a question of fact, so muting has no say in it.
	if q.Mode != sdk.Literal {
		muted = mutedSessions()
	}
	sessions := map[string]bool{}
	titles := map[string]bool{}
	return index.View{
		Group: func(session string) index.Visibility {
			if session == q.SessionID || slices.Contains(muted, session) {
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

func answer(ctx context.Context, q sdk.Query, view index.View) (sdk.Result, error) {
	layer := indexOf(q.Scope)
	switch {
	case q.Mode == sdk.Failure:
		return sameError(ctx, layer, q, view)
	case q.Mode == sdk.Search && q.Event == "" && !past.Parse(q.Text, time.Now()).Recap:
		return search(ctx, layer, q, view)
	case q.Mode == sdk.Search:
		q.Links = nil // a link that was only mentioned has no notes
	}
	return history.Layer{Index: layer, View: view, Episode: func(h index.Hit) string { return h.Group }}.Answer(ctx, q)
}
