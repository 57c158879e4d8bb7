// Package githistory is git-history, which searches the messages and changed paths of
// the checked-out branch's commits.
package githistory

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/brainspike/brainspike/internal/history/speak"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/plugins/internal/history"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

// New returns the probe.
func New() sdk.Probe {
	return sdk.Probe{
		Name:        "git-history",
		Description: "this branch's commits",
		Version:     sdk.Version(),
		Modes:       []sdk.Mode{sdk.Search, sdk.Literal, sdk.File},
		Detect:      detect,
		TestQuery:   health,
		Query:       query,
		Show:        show,
	}
}

func detect(ctx context.Context, s sdk.Scope) (sdk.Layer, error) {
	r, err := openRepository(s.Root)
	if err != nil {
		return sdk.Layer{Reason: err.Error(), Watch: []string{filepath.Join(s.Root, ".git")}}, nil //nolint:nilerr // it is the reason
	}
	if _, err := exec.LookPath("git"); err != nil {
		return sdk.Layer{Reason: "git is not on PATH", TTL: time.Minute}, nil //nolint:nilerr // it is the reason
	}
	tip, err := r.resolve(ctx, "HEAD")
	if err != nil {
		// A folder named .git is not always a repository, and git may refuse one that is.
		return sdk.Layer{Reason: err.Error(), Watch: append(r.headFiles(), trustFiles()...), TTL: time.Minute}, nil //nolint:nilerr // it is the reason
	}
	if tip == "" {
		return sdk.Layer{Reason: "no commits yet", Watch: r.headFiles()}, nil
	}
	return sdk.Layer{Present: true, Reason: r.commonDir, Watch: append(trustFiles(), filepath.Join(r.gitDir, "HEAD"))}, nil
}

func (r repository) index(s sdk.Scope) index.Layer {
	return index.Layer{
		CacheDir: s.CacheDir, ID: "git-history 4 " + r.commonDir, Part: r.root + "\n" + r.gitDir, Only: r.sees,
		NewReader: func() index.Reader { return reader{r} },
	}
}

func health(ctx context.Context, c sdk.Check) (sdk.Health, error) {
	r, err := openRepository(c.Root)
	if err != nil {
		return sdk.Health{}, err
	}
	h, err := r.index(c.Scope).Health(ctx)
	h.Noun = "commit"
	return h, err
}

func query(ctx context.Context, q sdk.Query) (sdk.Result, error) {
	r, err := openRepository(q.Root)
	if err != nil {
		return sdk.Result{}, nil //nolint:nilerr // Detect gives the reason
	}
	if q.Mode == sdk.Literal && len(q.Links) == 0 {
		return r.literal(ctx, q)
	}
	// A question about the past may well mean a commit of an hour ago.
	seesOwnWork := q.Intent.Asks
	layer := history.Layer{
		Index: r.index(q.Scope), Explains: explains, Weights: speak.Commits,
		View: index.View{
			Skip: func(h index.Hit) bool { return !seesOwnWork && r.madeSince(q.Began, h) },
			Crumb: func(h index.Hit, c *sdk.Crumb) bool {
				finish(h, c)
				return true
			},
		},
	}
	layer.Rank = layer.RankItems
	named, err := r.namedCommits(ctx, q, layer)
	if err != nil || len(named) > 0 {
		return sdk.Result{Crumbs: named}, err
	}
	res, err := layer.Answer(ctx, q)
	// A link that a prompt only mentions has no notes, but one that is searched for is wanted.
	if err == nil && q.Mode == sdk.Search && q.Event == "" && len(q.Links) > 0 {
		var linked sdk.Result
		linked, err = layer.Index.Answer(ctx, sdk.Query{Mode: sdk.Literal, Links: q.Links, Within: q.Within}, layer.View)
		res.Crumbs = append(linked.Crumbs, res.Crumbs...)
	}
	res.Crumbs = r.withoutDropped(ctx, res.Crumbs)
	if err == nil && q.Explain && len(res.Crumbs) > 0 {
		err = r.addExcerpts(ctx, q, res.Crumbs[:min(len(res.Crumbs), q.Limit)])
	}
	return res, err
}

// addExcerpts gives each crumb the sentence of its commit's body that matches best.
func (r repository) addExcerpts(ctx context.Context, q sdk.Query, crumbs []sdk.Crumb) error {
	var keys []string
	for _, c := range crumbs {
		keys = append(keys, c.Key)
	}
	commits, err := r.readWith(ctx, keys, "log", "--no-walk=unsorted", "--no-notes", "--no-patch")
	for _, c := range commits {
		body := history.PassageOf(redact.Mask(c.explanation()))
		at, _ := body.Best(q.Terms)
		if i := slices.Index(keys, c.key()); i >= 0 {
			crumbs[i].Excerpt = body.From(at)
		}
	}
	return err
}

func finish(h index.Hit, c *sdk.Crumb) {
	c.Location = c.Key
	c.ByKey = true
	if h.Time.Unix() > 0 {
		c.Time = h.Time
	}
	if reason := reasonOf(h); reason != "" {
		c.Summary = "Commit: " + reason
	}
}

// madeSince reports whether a commit is newer than the running conversation, and so most
// likely its own work.
func (r repository) madeSince(began time.Time, h index.Hit) bool {
	if began.IsZero() {
		return false
	}
	if h.Time.Unix() != began.Unix() {
		return h.Time.After(began)
	}
	// A commit's date has whole seconds, but the time of its file is finer.
	object, err := r.looseObject(hashOf(h))
	return err == nil && object.ModTime().After(began)
}
