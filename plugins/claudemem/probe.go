// Package claudemem is claude-mem, which searches the observations in claude-mem's
// database. It copies them into our own index, because claude-mem's does not
// stem, cannot split Chinese or Japanese, and may be missing.
package claudemem

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/brainspike/brainspike/internal/engine/words"
	"github.com/brainspike/brainspike/internal/redact"
	"github.com/brainspike/brainspike/plugins/internal/history"
	"github.com/brainspike/brainspike/sdk"
	"github.com/brainspike/brainspike/sdk/index"
)

// New returns the probe.
func New() sdk.Probe {
	return sdk.Probe{
		Name:        "claude-mem",
		Description: "claude-mem's observations, by id",
		Version:     sdk.Version(),
		Modes:       []sdk.Mode{sdk.Search, sdk.Literal, sdk.Brief, sdk.File},
		Env:         []string{dbVariable, dataDirVariable, injectedVariable},
		Show:        show,
		Detect:      detect,
		TestQuery: func(ctx context.Context, c sdk.Check) (sdk.Health, error) {
			h, err := indexOf(c.Scope, locate(c.Scope)).Health(ctx)
			h.Noun = "observation"
			return h, err
		},
		Query: func(ctx context.Context, q sdk.Query) (sdk.Result, error) {
			res, err := query(ctx, q, locate(q.Scope))
			if errors.Is(err, fs.ErrNotExist) {
				return sdk.Result{}, nil
			}
			if err == nil && q.Explain {
				err = addExcerpts(q, res.Crumbs[:min(len(res.Crumbs), q.Limit)])
			}
			return res, err
		},
	}
}

// addExcerpts gives each crumb the sentence of its observation that matches best.
func addExcerpts(q sdk.Query, crumbs []sdk.Crumb) error {
	if len(crumbs) == 0 {
		return nil
	}
	db, err := open(locate(q.Scope))
	if err != nil {
		return err
	}
	defer db.Close()
	for i, c := range crumbs {
		id, _ := strconv.ParseInt(c.Key, 10, 64) // item wrote it
		rows, err := db.observations("id = ?", id)
		if err != nil {
			return err
		}
		for _, o := range rows {
			body := history.PassageOf(redact.Mask(o.subtitle + "\n" + o.body()))
			at, _ := body.Best(q.Terms)
			crumbs[i].Excerpt = body.From(at)
		}
	}
	return nil
}

func indexOf(s sdk.Scope, path string) index.Layer {
	return index.Layer{CacheDir: s.CacheDir, ID: "claude-mem 4 " + path, NewReader: func() index.Reader { return &reader{path: path} }}
}

func query(ctx context.Context, q sdk.Query, path string) (res sdk.Result, err error) {
	var injected []int64
	switch {
	case q.Mode == sdk.Literal && len(q.Links) == 0:
		return literal(ctx, q, path)
	case q.Mode == sdk.File:
		return atFile(ctx, q, path)
	case q.Mode == sdk.Search:
		q.Links = nil // claude-mem records every page fetched, which is no note on it
	case q.Mode == sdk.Brief:
		if injected, err = injectedAtStart(q.Scope, path); err != nil {
			return res, err
		}
		q.Limit += len(injected)
	}
	a := newAudience(q.Scope)
	return indexOf(q.Scope, path).Answer(ctx, q, index.View{
		Group: a.visibility,
		Crumb: func(h index.Hit, c *sdk.Crumb) bool {
			a.finish(h, c)
			id, _ := strconv.ParseInt(h.Key, 10, 64)
			return !slices.Contains(injected, id)
		},
	})
}

// atFile gives a recent observation that changed the file. One that is newer than the
// running conversation is taken for its own work.
func atFile(ctx context.Context, q sdk.Query, path string) (sdk.Result, error) {
	a := newAudience(q.Scope)
	return history.Layer{
		Index:   indexOf(q.Scope, path),
		Episode: func(h index.Hit) string { return cmp.Or(h.Meta, h.Key) },
		View: index.View{
			Group: a.visibility,
			Skip:  func(h index.Hit) bool { return !q.Began.IsZero() && h.Time.After(q.Began) },
			Crumb: func(h index.Hit, c *sdk.Crumb) bool {
				a.finish(h, c)
				c.ByKey = true
				return true
			},
		},
	}.Answer(ctx, q)
}

func (a audience) finish(h index.Hit, c *sdk.Crumb) {
	c.Location = "#" + h.Key
	if h.Time.Unix() > 0 {
		c.Time = h.Time
	}
	if a.visibility(h.Group) == index.Other {
		c.Labels = []string{parseOrigin(h.Group).project}
	}
}

// injectedAtStart lists the project's newest observations, which claude-mem's
// own SessionStart hook shows.
func injectedAtStart(s sdk.Scope, path string) ([]int64, error) {
	count, err := strconv.Atoi(setting(injectedVariable))
	if err != nil || count < 0 {
		count = 50
	}
	db, err := open(path)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	parent := projectName(s)
	return db.numbers("SELECT id FROM observations WHERE project IN (?1, ?2) OR "+db.column("merged_into_project")+" IN (?1, ?2) ORDER BY "+
		db.column("created_at_epoch")+" DESC, id DESC LIMIT ?3", parent, parent+"/"+filepath.Base(s.Root), count)
}

// literal reads the database itself, newest first, until it has enough.
func literal(ctx context.Context, q sdk.Query, path string) (res sdk.Result, err error) {
	db, err := open(path)
	if err != nil {
		return res, err
	}
	defer db.Close()
	a := newAudience(q.Scope)
	for last := int64(math.MaxInt64); len(res.Crumbs) < q.Limit && ctx.Err() == nil; {
		rows, err := db.observations("id < ? ORDER BY id DESC LIMIT 1000", last)
		if err != nil || len(rows) == 0 {
			return res, err
		}
		for _, o := range rows {
			last = o.id
			if !words.ContainsLiteral(o.title+"\n"+o.subtitle+"\n"+o.body(), q.Text) || a.visibility(o.origin.String()) == index.Excluded {
				continue
			}
			item := o.item()
			c := sdk.Crumb{Key: item.Key, Title: item.Title}
			a.finish(index.Hit{Key: item.Key, Group: item.Group, Time: item.Time}, &c)
			res.Crumbs = append(res.Crumbs, c)
		}
	}
	return res, ctx.Err()
}
